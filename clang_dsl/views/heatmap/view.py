"""`view heatmap`: the reordered matrix, with its trees, clusters, annotations and keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.legends import BAR_LENGTH, colour_bar, key_line
from clang_dsl.views.drawing.panel import Legend, Panel
from clang_dsl.views.drawing.ticks import number
from clang_dsl.views.drawing.titles import NARROW, cluster_titles
from clang_dsl.views.drawing.whereabouts import CellValues, Region, Shown, Spots, Whereabouts
from clang_dsl.views.heatmap.bands import Track
from clang_dsl.views.heatmap.cells import paint_cells
from clang_dsl.views.heatmap.grid import Grid, grid_of
from clang_dsl.views.heatmap.margins import AIR, SLIM_STRIP, Margin
from clang_dsl.views.heatmap.names import CALL_OUT, ColumnNames, RowNames
from clang_dsl.views.heatmap.strips import Strip, strips_of
from clang_dsl.views.layout.column_names import differing_parts
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.colour_range import clipping_note
from clang_dsl.views.style.colouring import Colouring
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.theme import text_on, theme_of

TITLE_WIDTH = 150.0
TITLES = TITLE_WIDTH + 40  # with their bar
KEY_WIDTH = 280.0  # the least that a line of keys gets
KEY_GAP = 28.0
TREE_SHARE = 0.1  # of the width of a page of a set size
MOST_COLOURS = 12  # of clusters on both axes together
MOST_WRITTEN = 500  # blocks that have their density written in them


def draw(
    clustering: Clustering,
    look: Look,
    *,
    annotate: Sequence[str] | None = None,
    cells: str | None = None,
    order: str | None = None,
    **colours: Any,
) -> Panel:
    if _is_dependencies(clustering, annotate, cells, order, *colours.values()):
        from clang_dsl.views.summary import matrix

        return matrix.draw(clustering, look)
    theme = theme_of(look)
    grid = look.once("grid", lambda: grid_of(clustering, theme, cells, order))
    colouring = Colouring(clustering, theme, **colours, painted=look.painted)
    grid = grid._replace(colours=colouring.ramp(grid.colours))
    dataset = clustering.dataset
    if annotate:
        dataset = replace(dataset, columns={**dataset.columns, **look.label_columns()})
    strips = strips_of(dataset, annotate or (), grid.rows, grid.columns, theme, colouring)
    return _Heatmap(Appearance(clustering, look, colouring.clusters()), grid, strips).panel()


def row_order(clustering: Clustering, **options: Any) -> Ints:
    if _is_dependencies(clustering, *options.values()):
        from clang_dsl.views.summary import matrix

        return matrix.order(clustering)
    return clustering.order


def _is_dependencies(clustering: Clustering, *options: Any) -> bool:
    """A directed graph has a matrix of its own, which takes none of the options."""
    dataset = clustering.dataset
    return dataset.holds(Edges) and dataset.edges.directed and not any(options)


class _Heatmap:
    """The cells' top left corner is (0, 0)."""

    def __init__(self, appearance: Appearance, grid: Grid, strips: Sequence[Strip]) -> None:
        self.clustering = clustering = appearance.clustering
        self.canvas = canvas = Canvas(clustering, appearance.look)
        self.appearance = appearance
        self.grid = grid
        self.strips = strips
        title = appearance.title(appearance.numbers[0], with_top=False)
        is_named = bool(clustering.names) or not title.size
        #: A nameless cluster that holds everything needs no colour or title.
        self.shows_clusters = len(appearance.numbers) > 1 or clustering.hidden > 0 or is_named
        self.is_square = grid.column_clustering is clustering
        room = canvas.room
        if self.is_square:
            self.row_names = RowNames(
                canvas, appearance, grid, lambda it: room.down(room.across(it))
            )
            names, wish = self.row_names.texts(), self.row_names.thickness
            self.column_names = ColumnNames(canvas, grid, names)
        else:
            self.row_names = RowNames(canvas, appearance, grid, room.down)
            features = differing_parts(clustering.dataset.features)
            names = [features[column] for column in grid.columns.order.tolist()]
            self.column_names = ColumnNames(canvas, grid, names)
            wish = self.column_names.thickness
        self.rows = Track(grid.rows, self.row_names.thickness)
        self.columns = Track(grid.columns, wish * (room.across(float(wish.sum())) / wish.sum()))

    def panel(self) -> Panel:
        canvas, grid, rows, columns = self.canvas, self.grid, self.rows, self.columns
        levels, colours = grid.colours.levels(grid.values), grid.colours
        across, down = (columns.lows, columns.highs), (-rows.lows, -rows.highs)
        paint_cells(canvas, levels, [*colours.colours, colours.missing], across, down)
        canvas.finders.append(self.whereabouts)
        if grid.is_blocks and grid.rows.is_pooled and levels.size <= MOST_WRITTEN:
            self.write_values()
        notes = [*grid.notes, clipping_note(grid.values, colours), self.row_names.note]
        notes += [self.column_names.draw(columns, -rows.length), *(it.note for it in self.strips)]
        if self.draw_margins():
            notes.append("Wedges in a tree stand for subtrees.")
        right = self.row_names.draw(rows, columns.length)
        if self.shows_clusters and not self.titles_are_a_legend():
            width = TITLE_WIDTH * (1.4 if grid.is_blocks else 1)
            notes.append(cluster_titles(canvas, self.appearance, rows.runs, right + 5, width))
        elif self.shows_clusters:
            canvas.legends.append(Legend("", self.appearance.keys()))
        self.draw_keys()
        description = f"Heat map of {self.appearance.subject()}, coloured by {grid.title}."
        return canvas.panel(description, *dict.fromkeys(notes))

    def whereabouts(self) -> Iterator[Whereabouts]:
        grid, rows, columns, dataset = self.grid, self.rows, self.columns, self.clustering.dataset
        shown = Shown.BINNED if grid.rows.is_pooled else Shown.ITSELF
        width, heights = columns.length, 2 * (rows.ends - rows.middles)
        yield Spots(grid.rows.order, width / 2, -rows.middles, width, heights, shown)
        for run in rows.runs:
            yield Region(run.number, Box(0, -run.high, width, -run.low).corners)
        called = dataset.ids if self.is_square else dataset.features
        names = [
            called[first] + (f" and {size - 1:,} more" if size > 1 else "")
            for first, size in zip(
                grid.columns.order[grid.columns.starts[:-1]], grid.columns.sizes, strict=True
            )
        ]
        across, down = (columns.lows, columns.highs), (-rows.highs, -rows.lows)
        yield CellValues(across, down, grid.values, grid.title, names, grid.rows.sizes)

    def titles_are_a_legend(self) -> bool:
        """They are in a narrow or a shared figure, and where that lets every column be named."""
        room, names = self.canvas.room, self.row_names.names
        beside = max((CALL_OUT + name.width for name in names), default=0)
        beside += (SLIM_STRIP + AIR) * (1 + sum(strip.on_rows for strip in self.strips))
        spare = (1 - TREE_SHARE) * room.width - beside - self.column_names.least_width
        return room.is_set and (room.shares_clusters or room.width < NARROW or 0 < spare < TITLES)

    def write_values(self) -> None:
        grid, rows, columns = self.grid, self.rows, self.columns
        fills = grid.colours.paint(grid.values).tolist()
        size = SMALL_SIZE if (columns.highs - columns.lows).min() > 24 else 8
        size = self.canvas.room.font_size(size)
        for (row, column), value in np.ndenumerate(grid.values):
            text = number(float(value), 2 if value >= 1 else 1)
            top, bottom = rows.lows[row], rows.highs[row]
            left, right = columns.lows[column], columns.highs[column]
            if self.canvas.width(text, size) < right - left and size < bottom - top:
                x, y, ink = (left + right) / 2, -(top + bottom) / 2, text_on(fills[row][column])
                self.canvas.text(x, y, text, size=size, anchor="middle", colour=ink)

    def draw_margins(self) -> bool:
        """Draw the strips, cluster bars and trees. Gives whether a tree has wedges."""
        canvas, side = self.canvas, self.grid.column_clustering
        left, top = Margin(canvas, self.rows, True), Margin(canvas, self.columns, False)
        for strip in reversed(self.strips):
            (left if strip.on_rows else top).add_strip(strip)
        depth = float(np.clip(0.16 * self.rows.length, 70, 150))
        if canvas.room.is_set:
            depth = min(depth, TREE_SHARE * canvas.room.width)
        if self.shows_clusters and self.titles_are_a_legend():
            left.add_bar(self.appearance.colour, numbered=not self.clustering.names)
        elif self.shows_clusters and self.row_names.names:  # which part the titles from the cells
            left.add_bar(self.appearance.colour)
        has_wedges = left.add_tree(self.clustering, self.row_colour, depth)
        if side is not None and len(self.columns.runs) > 1:
            title = "Column cluster" if canvas.room.width >= NARROW else "Cluster"
            top.add_bar(self.column_colour, "" if self.is_square else title, not self.is_square)
        if side is not None and self.grid.has_column_tree:
            has_wedges |= top.add_tree(side, self.column_colour, 0.6 * depth)
        return has_wedges

    def row_colour(self, number: int) -> str:
        return self.appearance.colour(number) if self.shows_clusters else self.canvas.theme.rule

    def column_colour(self, number: int) -> str:
        """A column cluster's colour: that of its paired rows, or else one that no rows have."""
        clustering, theme = self.clustering, self.canvas.theme
        if self.is_square or clustering.fit.paired:
            return self.row_colour(number)
        if len(self.columns.runs) == 1:
            return theme.rule
        free = theme.palette[len(clustering.whole.sizes) - 1 : MOST_COLOURS]
        if not number or self.grid.columns.labels.max() > len(free):
            return theme.rule if number else theme.grey
        return free[number - 1]

    def draw_keys(self) -> None:
        """Under the picture: the colour bars, and beside or below them a line for each strip."""
        canvas, grid, drawn = self.canvas, self.grid, self.canvas.bounds
        ramps = [(grid.title, grid.colours)]
        ramps += [(strip.title, strip.ramp) for strip in self.strips if strip.ramp]
        lines = [(strip.title, strip.keys) for strip in self.strips if strip.keys]
        if np.isnan(grid.values).any():
            lines.insert(0, (grid.title, [Key("missing", grid.colours.missing)]))
        left, top = 0.0, drawn.bottom - 14
        for title, ramp in ramps:
            if left and left + BAR_LENGTH > drawn.right:
                left, top = 0.0, canvas.bounds.bottom - 8
            left = colour_bar(canvas, left, top, ramp, title).right + KEY_GAP
        if left + KEY_WIDTH > drawn.right:
            left, top = 0.0, canvas.bounds.bottom - 8
        for title, keys in lines:
            width = max(drawn.right - left, KEY_WIDTH)
            top = key_line(canvas, left, top, keys, title, width).bottom - 2
