"""The names of a heat map's rows and columns, which decide how thick those are."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.clustering import Clustering
from clang_dsl.views.heatmap_bands import Bands, Track
from clang_dsl.views.heatmap_grid import MOST_NAMED_COLUMNS, Grid
from clang_dsl.views.parts.appearance import Appearance
from clang_dsl.views.parts.canvas import Canvas
from clang_dsl.views.parts.measure import label_text
from clang_dsl.views.parts.names import name_of, name_size, place_name, singled_out
from clang_dsl.views.parts.spacing import spread
from clang_dsl.views.parts.text import LINE, SMALL_SIZE

MOST_NUMBERED = 60  # rows whose numbers are worth showing, for want of ids
MOST_CALLED_OUT = 40
CALLED_OUT_EACH = 5
CALL_OUT = 22.0  # the room for the lines that lead to them
USUAL_WIDTH = 640.0  # of all the columns
WIDEST = 920.0  # if that lets their names lie level
WIDEST_LEVEL = 96.0
SMALLEST_LEVEL = 8.0
LONGEST = 170.0  # of a turned name
MOST_STACKED = 9  # blocks that are wide enough for a list of level words
STACK_WIDTH = 70.0
TURNED_WORDS = 3


class RowNames:
    """Every name where they fit; otherwise a few, at the ends of leader lines."""

    def __init__(self, canvas: Canvas, appearance: Appearance, grid: Grid, most: int) -> None:
        self.canvas = canvas
        dataset, bands = canvas.clustering.dataset, grid.rows
        has_ids = dataset.given_ids is not None
        fits = dataset.n <= (most if has_ids else MOST_NUMBERED)
        self.are_all = fits and not bands.is_pooled
        self.places = np.arange(dataset.n)
        self.note = ""
        if not self.are_all:
            rows, kind = singled_out(canvas)[:MOST_CALLED_OUT], "Styled"
            if not len(rows) and has_ids and not grid.is_blocks:
                rows, kind = _typical_rows(canvas.clustering), "Typical"
            self.places = np.flatnonzero(np.isin(bands.order, rows))
            self.note = f"{kind} rows are named: {len(rows)} of {dataset.n:,}." if len(rows) else ""
        size = min(name_size(len(self.places)), SMALL_SIZE)
        named = bands.order[self.places].tolist()
        self.names = [name_of(canvas, appearance, row, size) for row in named]
        self.thickness: float | Floats
        if self.are_all:
            air = float(np.interp(dataset.n, [10, 40, 100], [12, 3, 0]))
            self.thickness = max(name.height for name in self.names) + air
        elif grid.is_blocks:
            self.thickness = _by_size(bands, 200, 34)
        else:
            self.thickness = float(np.clip(3.5 * len(bands.sizes), 400, 760)) / len(bands.sizes)

    def texts(self) -> list[str]:
        """The labels as they read, if every row has one."""
        nodes = [name.node for name in self.names] if self.are_all else []
        return [label_text(node.attributes, node.name) for node in nodes]

    def draw(self, track: Track, left: float) -> float:
        """Gives their right end."""
        if not self.names:
            return left
        wanted = places = track.middles[self.places]
        start = left + 2
        if not self.are_all:
            heights = np.array([name.height + 1 for name in self.names])
            places = spread(_inside_runs(wanted, track), heights, 0, track.length)
            start += CALL_OUT
            xs = left + 1, left + 4, start - 3, start
            for row, place in zip(-wanted, -places, strict=True):
                path = list(zip(xs, (row, row, place, place), strict=True))
                self.canvas.line(path, self.canvas.theme.rule, 0.5)
        for name, place in zip(self.names, places.tolist(), strict=True):
            place_name(self.canvas, name, start, -place)
        return start + max(name.width for name in self.names)


class ColumnNames:
    """Level where they fit, and turned where they do not. `names` are in the picture's order."""

    def __init__(self, canvas: Canvas, grid: Grid, names: Sequence[str]) -> None:
        self.canvas = canvas
        bands, count = grid.columns, len(grid.columns.sizes)
        self.size = min(name_size(count), SMALL_SIZE)
        self.note = ""
        self.stacks: Sequence[Sequence[str]] = []  # the lines under each band
        self.thickness: float | Floats = min(USUAL_WIDTH / count, 28)
        if grid.column_words and count <= MOST_STACKED:
            self.stacks, self.thickness = grid.column_words, _by_size(bands, 180, STACK_WIDTH)
        elif grid.column_words:
            self.stacks = [[", ".join(words[:TURNED_WORDS])] for words in grid.column_words]
            self.thickness = _by_size(bands, 220, 26)
        elif names and count <= MOST_NAMED_COLUMNS and not bands.is_pooled:
            self.stacks = [[name] for name in names]
            self.thickness = max(self.thickness, self._fit(count))
        elif names:
            self.note = f"The {len(bands.order):,} columns are too many to name."

    def draw(self, track: Track, top: float) -> None:
        if not self.stacks:
            return
        canvas, size, rooms = self.canvas, self.size, track.highs - track.lows
        is_level = max(map(len, self.stacks)) > 1 or rooms.min() >= self._level_room(size) - 0.01
        for lines, x, room in zip(self.stacks, (track.lows + track.highs) / 2, rooms, strict=True):
            if is_level:
                for line, text in enumerate(lines):
                    y = top - 4 - (line + 0.5) * size * LINE
                    canvas.text(x, y, text, size=size, anchor="middle", room=room)
            else:
                canvas.rotated_text(x, top - 5, lines[0], size=size, anchor="end", room=LONGEST)

    def _fit(self, count: int) -> float:
        """The thickness that the names need. They shrink a little if that lets them lie level."""
        for size in (self.size, min(self.size, SMALLEST_LEVEL)):
            if (room := self._level_room(size)) <= min(WIDEST_LEVEL, WIDEST / count):
                self.size = size
                return max(room, min(260 / count, 60))
        return 1.1 * self.size

    def _level_room(self, size: float) -> float:
        return max(self.canvas.width(lines[0], size) for lines in self.stacks) + size / 2


def _typical_rows(clustering: Clustering) -> Ints:
    numbers = clustering.numbers[:MOST_CALLED_OUT] or [0]
    each = min(CALLED_OUT_EACH, MOST_CALLED_OUT // len(numbers))
    return np.concatenate([clustering.members(number)[:each] for number in numbers])


def _inside_runs(places: Floats, track: Track) -> Floats:
    """Moved off the ends of their clusters, so that names do not spread into the next."""
    _, lows, highs = np.array(track.runs)[
        np.searchsorted([run.high for run in track.runs], places)
    ].T
    inset = np.minimum((highs - lows) / 2, CALLED_OUT_EACH * SMALL_SIZE * LINE / 2)
    return np.clip(places, lows + inset, highs - inset)


def _by_size(bands: Bands, shared: float, least: float) -> Floats:
    """Each band gets `least` if there is room, and its share of `shared`."""
    return min(least, 800 / len(bands.sizes)) + shared * bands.sizes / len(bands.order)
