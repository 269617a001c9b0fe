"""The names of a heat map's rows and columns, which decide how thick those are."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Sequence

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.series import series_of
from clang_dsl.render.geometry import Box
from clang_dsl.render.outlines import can_turn
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.names import (
    MOST_NAMES,
    NAME_SHARE,
    NameLabel,
    are_worth_naming,
    name_of,
    name_size,
    place_name,
    singled_out,
)
from clang_dsl.views.heatmap.bands import Bands, Track
from clang_dsl.views.heatmap.grid import MOST_NAMED_COLUMNS, Grid
from clang_dsl.views.layout.column_names import thinned_names
from clang_dsl.views.layout.measure import label_text
from clang_dsl.views.layout.spacing import spread
from clang_dsl.views.layout.text import LINE, SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance

MOST_NAMED_ROWS = 100  # more could not be read on a page
MOST_CALLED_OUT = 40
CALLED_OUT_SHARE = 0.8  # of the rows' height, that the names of typical ones take
TALLEST = 500.0  # of all the rows, unless each is named
CALL_OUT = 16.0  # the room for the lines that lead to them
USUAL_WIDTH = 420.0  # of all the columns
WIDEST = 620.0  # if that lets their names lie level
WIDEST_LEVEL = 96.0
SMALLEST_LEVEL = 8.0
LONGEST = 150.0  # of a turned name
MOST_STACKED = 9  # blocks that are wide enough for a list of level words
STACK_WIDTH = 70.0
TURNED_WORDS = 3
TURNED_PITCH = 0.95  # the least between turned names, in font sizes
THINNED_AIR = 1.3  # names that are thinned anyway get more
NAMED_SHARE = 0.85  # of a page's height, that the rows may take for the sake of their names
SQUEEZED = 0.88  # of its height, in which a name can still be read
LEAST_FOR_TYPICAL = 220.0  # in a narrower view, a few names are not worth their room


class RowNames:
    """Every name where they fit; otherwise a few, at the ends of leader lines.

    `fit` gives the height of the rows, from the height that they would like.
    """

    def __init__(
        self, canvas: Canvas, appearance: Appearance, grid: Grid, fit: Callable[[float], float]
    ) -> None:
        self.canvas = canvas
        self.appearance = appearance
        dataset, bands, room = canvas.clustering.dataset, grid.rows, canvas.room
        most = MOST_NAMES if "fontsize" in canvas.look.node_defaults else MOST_NAMED_ROWS
        self.are_all = dataset.n <= most and are_worth_naming(canvas) and not bands.is_pooled
        self.places = np.arange(dataset.n)
        self.note = ""
        self.names = self._named(bands.order) if self.are_all else []
        pitch = max((name.height for name in self.names), default=0)
        tallest = room.height if dataset.has_ids else min(room.height, room.width)
        self.are_all &= dataset.n * pitch <= NAMED_SHARE * tallest
        if self.are_all:
            air = float(np.interp(dataset.n, [10, 30, 60], [12, 3, 0]))
            wish = np.full(dataset.n, pitch + (air / 2 if room.is_set else air))
        elif grid.is_blocks:
            wish = _by_size(bands, 200, 34)
        else:
            height = min(np.clip(3.5 * len(bands.sizes), 400, TALLEST), 0.85 * room.width)
            wish = np.full(len(bands.sizes), height / len(bands.sizes))
        height = fit(float(wish.sum()))
        self.thickness: Floats = wish * (height / wish.sum())
        self.are_all &= bool(self.thickness[0] >= SQUEEZED * pitch)
        if not self.are_all:
            self._call_out(grid, height)

    def _call_out(self, grid: Grid, height: float) -> None:
        canvas, order, dataset = self.canvas, grid.rows.order, self.canvas.clustering.dataset
        most = min(MOST_CALLED_OUT, max(int(height / (SMALL_SIZE * LINE)), 1))
        rows, kind = (
            singled_out(canvas)[: most if canvas.room.is_set else MOST_CALLED_OUT],
            "Styled",
        )
        is_roomy = canvas.room.width >= LEAST_FOR_TYPICAL
        if not rows and dataset.has_ids and not grid.is_blocks and is_roomy:
            rows, kind = _typical_rows(canvas.clustering, height)[:most], "Typical"
        self.places = np.flatnonzero(np.isin(order, rows))
        self.names = self._named(order[self.places])
        if rows:
            self.note = f"{kind} rows are named: {len(rows)} of {dataset.n:,}."
        elif dataset.has_ids and not grid.is_blocks:
            self.note = f"The {dataset.n:,} rows are too many to name."

    def _named(self, rows: Ints) -> list[NameLabel]:
        size = min(name_size(len(rows)), SMALL_SIZE)
        return [name_of(self.canvas, self.appearance, row, size) for row in rows.tolist()]

    def texts(self) -> list[str]:
        """The labels as they read, if every row has one."""
        nodes = [name.node for name in self.names] if self.are_all else []
        return [label_text(node.attributes, node.name) for node in nodes]

    def draw(self, track: Track, left: float) -> float:
        """Draw the names from `left`. Gives the x at which they end."""
        if not self.are_all and len(track.middles) <= MOST_NAMES and not track.bands.is_pooled:
            self._add_tooltips(track, left)
        if not self.names:
            return left
        wanted = places = track.middles[self.places]
        start = left + 2
        if not self.are_all:
            heights = np.array([name.height + 1 for name in self.names])
            places = spread(_inside_runs(wanted, heights, track), heights, 0, track.length)
            start += CALL_OUT
            xs = left + 1, left + 4, start - 3, start
            for row, place in zip(-wanted, -places, strict=True):
                path = list(zip(xs, (row, row, place, place), strict=True))
                self.canvas.line(path, self.canvas.theme.rule, 0.5)
        for name, place in zip(self.names, places.tolist(), strict=True):
            place_name(self.canvas, name, start, -place)
        return start + max(name.width for name in self.names)

    def _add_tooltips(self, track: Track, width: float) -> None:
        for row, low, high in zip(track.bands.order.tolist(), track.lows, track.highs, strict=True):
            self.canvas.hotspot(Box(0, -high, width, -low), self.appearance.tooltip(row))


class ColumnNames:
    """Level where they fit, else turned, and else thinned. `names` are in the picture's order."""

    def __init__(self, canvas: Canvas, grid: Grid, names: Sequence[str]) -> None:
        self.canvas = canvas
        bands, count = grid.columns, len(grid.columns.sizes)
        self.size = canvas.room.font_size(min(name_size(count), SMALL_SIZE))
        self.longest = min(LONGEST, NAME_SHARE * canvas.room.width)
        #: Between the names of a series, the reader can tell what the others are.
        self.is_series = not grid.has_column_tree and bool(series_of(canvas.clustering.dataset))
        self.are_words = bool(grid.column_words)
        self.stacks: Sequence[Sequence[str]] = [[name] for name in names]  # the lines under each
        self.thickness: Floats = np.full(count, min(USUAL_WIDTH / count, 28))
        if grid.column_words and count <= min(MOST_STACKED, canvas.room.width / STACK_WIDTH - 1):
            self.stacks, self.thickness = grid.column_words, _by_size(bands, 180, STACK_WIDTH)
        elif grid.column_words:
            self.stacks = [[", ".join(words[:TURNED_WORDS])] for words in grid.column_words]
            self.thickness = _by_size(bands, 220, 26)
        elif names and count <= MOST_NAMED_COLUMNS and not bands.is_pooled:
            self.thickness = np.maximum(self.thickness, self._fit(count))
        else:
            self.size = canvas.room.font_size(SMALL_SIZE - 1)

    @property
    def least_width(self) -> float:
        """In which all can be named. A series needs few of its names."""
        return 0 if self.is_series else TURNED_PITCH * self.size * len(self.stacks)

    def draw(self, track: Track, top: float) -> str:
        """Gives a note on what is left out."""
        if not self.stacks:
            return ""
        canvas, size, rooms = self.canvas, self.size, track.highs - track.lows
        middles = (track.lows + track.highs) / 2 if self.are_words else track.middles
        if max(map(len, self.stacks)) > 1:
            for lines, x, room in zip(self.stacks, middles, rooms, strict=True):
                for line, text in enumerate(lines):
                    y = top - 4 - (line + 0.5) * size * LINE
                    canvas.text(x, y, text, size=size, anchor="middle", room=room)
            return ""
        names, level_room = [lines[0] for lines in self.stacks], self._level_room(size)
        pitch = float(np.diff(middles).min(initial=track.length))
        is_crowded = pitch < TURNED_PITCH * size - 0.01
        is_level = pitch >= level_room - 0.01
        if self.is_series and is_crowded and level_room < track.length / 4:
            is_level = True
        elif not is_level and not all(can_turn(name.replace("\n", " ")) for name in names):
            if not is_crowded:
                self._draw_staggered(middles, top, pitch)
                return ""
            is_level, level_room = True, min(level_room, WIDEST_LEVEL)
        wanted = level_room if is_level else TURNED_PITCH * size
        kept = thinned_names(names, middles, wanted * (THINNED_AIR if is_crowded else 1))
        for index in kept:
            x, name = middles[index], names[index]
            if len(kept) < len(names):
                canvas.line([(x, top), (x, top - 3)], canvas.theme.rule, 0.5)
            if is_level:
                y = top - 4 - size * LINE / 2
                canvas.text(x, y, name, size=size, anchor="middle", room=level_room)
            else:
                canvas.rotated_text(x, top - 5, name, size=size, anchor="end", room=self.longest)
        if len(kept) == len(names) or self.is_series:
            return ""
        return f"{len(kept)} of the {len(names):,} columns are named."

    def _draw_staggered(self, middles: Floats, top: float, pitch: float) -> None:
        """Level names on alternating lines, for scripts that cannot be turned, such as Arabic."""
        canvas, size = self.canvas, self.size
        room = min(self._level_room(size), WIDEST_LEVEL)
        count, faint = math.ceil(room / pitch), canvas.theme.tint(canvas.theme.rule, 0.4)
        for place, (lines, x) in enumerate(zip(self.stacks, middles, strict=True)):
            y = top - 6 - (place % count + 0.5) * size * LINE
            canvas.line([(x, top), (x, y + size / 2)], faint, 0.5)
            canvas.text(x, y, lines[0], size=size, anchor="middle", room=room - size / 4)

    def _fit(self, count: int) -> float:
        """The thickness that the names need. They shrink a little if that lets them lie level."""
        font_size = self.canvas.room.font_size
        for size in (self.size, font_size(min(self.size, SMALLEST_LEVEL))):
            if (room := self._level_room(size)) <= min(WIDEST_LEVEL, WIDEST / count):
                self.size = size
                return max(room, min(260 / count, 60))
        self.size = font_size(min(self.size, max(WIDEST / count / 1.1, 6)))
        return 1.1 * self.size

    def _level_room(self, size: float) -> float:
        longest = heapq.nlargest(MOST_NAMED_COLUMNS, (lines[0] for lines in self.stacks), key=len)
        return max(self.canvas.width(name, size) for name in longest) + size / 2


def _typical_rows(clustering: Clustering, height: float) -> list[int]:
    """The most typical row of each stretch of a cluster that has room for a name."""
    count = CALLED_OUT_SHARE * height / (SMALL_SIZE * LINE)
    rank, order = np.argsort(clustering.typical_order), clustering.order
    rows: list[int] = []
    for number in clustering.numbers[:MOST_CALLED_OUT] or [0]:
        members = order[clustering.labels[order] == number]
        stretches = np.array_split(members, max(int(count * len(members) / len(order)), 1))
        rows += [int(stretch[rank[stretch].argmin()]) for stretch in stretches]
    return rows[:MOST_CALLED_OUT]


def _inside_runs(places: Floats, heights: Floats, track: Track) -> Floats:
    """Spread out within each cluster, so that its names stay beside it."""
    runs = np.searchsorted([run.high for run in track.runs], places)
    moved = places.copy()
    for index in set(runs.tolist()):
        run, here = track.runs[index], runs == index
        moved[here] = spread(places[here], heights[here], run.low, run.high)
    return moved


def _by_size(bands: Bands, shared: float, least: float) -> Floats:
    """Each band gets `least` if there is room, and its share of `shared`."""
    return min(least, 800 / len(bands.sizes)) + shared * bands.sizes / len(bands.order)
