"""The names of a heat map's rows and columns, which decide how thick those are."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.clustering import Clustering
from clang_dsl.views.heatmap_bands import Bands, Track
from clang_dsl.views.heatmap_grid import MOST_NAMED_COLUMNS, Grid
from clang_dsl.views.parts.appearance import Appearance
from clang_dsl.views.parts.canvas import Canvas
from clang_dsl.views.parts.names import name_of, name_size, place_name, singled_out
from clang_dsl.views.parts.spacing import spread
from clang_dsl.views.parts.text import LINE, SMALL_SIZE

MOST_NUMBERED = 60  # rows whose numbers are worth showing, for want of ids
MOST_CALLED_OUT = 40
CALLED_OUT_EACH = 5
CALL_OUT = 22.0  # the room for the lines that lead to them
WIDEST = 920.0  # of all the columns, if that lets their names lie level
WIDEST_LEVEL = 96.0
LONGEST_TURNED = 170.0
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

    def draw(self, track: Track, left: float) -> float:
        """Gives their right end."""
        if not self.names:
            return left
        wanted = places = track.middles[self.places]
        start = left + 2
        if not self.are_all:
            places = spread(wanted, np.array([it.height + 1 for it in self.names]), 0, track.length)
            start += CALL_OUT
            xs = left + 1, left + 4, start - 3, start
            for row, place in zip(-wanted, -places, strict=True):
                path = list(zip(xs, (row, row, place, place), strict=True))
                self.canvas.line(path, self.canvas.theme.rule, 0.5)
        for name, place in zip(self.names, places.tolist(), strict=True):
            place_name(self.canvas, name, start, -place)
        return start + max(name.width for name in self.names)


class ColumnNames:
    """Level where they fit, and turned where they do not."""

    def __init__(self, canvas: Canvas, grid: Grid, names: list[str]) -> None:
        self.canvas = canvas
        bands, count = grid.columns, len(grid.columns.sizes)
        self.size = min(name_size(count), SMALL_SIZE)
        self.note = ""
        self.stacks: list[list[str]] = []  # the lines under each band
        self.thickness: float | Floats = min(640 / count, 28)
        if grid.column_words and count <= MOST_STACKED:
            self.stacks = [list(words) for words in grid.column_words]
            self.thickness = _by_size(bands, 180, STACK_WIDTH)
        elif grid.column_words:
            self.stacks = [[", ".join(words[:TURNED_WORDS])] for words in grid.column_words]
            self.thickness = _by_size(bands, 220, 26)
        elif count <= MOST_NAMED_COLUMNS and not bands.is_pooled:
            self.stacks = [[names[column]] for column in bands.order.tolist()]
            level = self._widest + 5
            fits = level <= WIDEST_LEVEL and level * count <= WIDEST
            least = max(level, min(260 / count, 60)) if fits else 1.1 * self.size
            self.thickness = max(self.thickness, least)
        else:
            self.note = f"The {len(bands.order):,} columns are too many to name."

    @property
    def _widest(self) -> float:
        return max(self.canvas.width(lines[0], self.size) for lines in self.stacks)

    def draw(self, track: Track, top: float) -> None:
        if not self.stacks:
            return
        canvas, size, rooms = self.canvas, self.size, track.highs - track.lows
        is_level = len(max(self.stacks, key=len)) > 1 or rooms.min() >= self._widest + 4
        for lines, x, room in zip(self.stacks, (track.lows + track.highs) / 2, rooms, strict=True):
            if is_level:
                for line, text in enumerate(lines):
                    y = top - 4 - (line + 0.5) * size * LINE
                    canvas.text(x, y, text, size=size, anchor="middle", room=room)
            else:
                canvas.rotated_text(
                    x, top - 5, lines[0], size=size, anchor="end", room=LONGEST_TURNED
                )


def _typical_rows(clustering: Clustering) -> Ints:
    numbers = clustering.numbers[:MOST_CALLED_OUT] or [0]
    each = min(CALLED_OUT_EACH, MOST_CALLED_OUT // len(numbers))
    return np.concatenate([clustering.members(number)[:each] for number in numbers])


def _by_size(bands: Bands, shared: float, least: float) -> Floats:
    """Each band gets `least` if there is room, and its share of `shared`."""
    return min(least, 800 / len(bands.sizes)) + shared * bands.sizes / len(bands.order)
