"""A tree with its root on the left and a column of names on the right. Large ones are folded."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.trees.rooted import Rooted
from clang_dsl.errors import counted
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.names import (
    MOST_NAMES,
    TIGHT_LINE,
    NameLabel,
    are_worth_naming,
    name_of,
    name_size,
    place_name,
    singled_out,
)
from clang_dsl.views.drawing.titles import cluster_titles, runs_of
from clang_dsl.views.layout.text import LINE, SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.trees.branches import branch_colour, connect_branches, elbows
from clang_dsl.views.trees.clades import MIXED, Clades

FOLDED_TIPS = 40
BARE_HEIGHT = 480.0  # of all the leaves, if they have no names
WEDGE_ROOM = 140.0  # shared out among the wedges by their sizes


class RootedTree:
    """The tips run down from y = 0 to `-height`. The caller scales the levels to `width`."""

    def __init__(self, canvas: Canvas, appearance: Appearance, tree: Rooted) -> None:
        self.canvas = canvas
        self.appearance = appearance
        clustering = canvas.clustering
        self.clades = Clades(tree, clustering.labels)
        most = tree.leaves
        if most > MOST_NAMES:
            most = min(max(FOLDED_TIPS, 2 * len(clustering.numbers)), MOST_NAMES)
        self.folded = self.clades.folded(most)
        tips = self.folded.tips
        self.is_named = are_worth_naming(canvas)
        self.styled = singled_out(canvas)
        is_bare = not self.is_named and len(tips) == tree.leaves
        self.size = SMALL_SIZE if is_bare else name_size(len(tips))
        self.names = [self._name(row) for row in self._naming_rows()]
        heights = np.array([name.height for name in self.names])
        if is_bare:
            self.rooms = np.maximum(heights, BARE_HEIGHT / len(tips))
        else:
            air = np.interp(len(tips), [8, 30, 100, MOST_NAMES], [10, 3.5, 0.5, 0])
            self.rooms = np.maximum(heights, self.size * LINE * TIGHT_LINE) + air
        self.rooms += WEDGE_ROOM * (self.clades.sizes[tips] - 1) / tree.leaves
        self.lows = np.cumsum(self.rooms) - self.rooms
        self.height = float(self.rooms.sum())
        self.width = float(np.clip(0.55 * self.height, 380, 720))

    def draw(self, xs: Floats, lengths: Floats) -> list[str]:
        """`xs` and `lengths` are by node. Gives the notes for the caption."""
        canvas, clades, tips = self.canvas, self.clades, self.folded.tips
        middles = -(self.lows + self.rooms / 2)
        right = 0.0
        for place, tip in enumerate(tips):
            right = max(right, self._draw_tip(place, xs[tip], xs[clades.rows(tip)], middles[place]))
        leaves = clades.tree.leaves
        named = {
            tip: it.node.name for tip, it in zip(tips, self.names, strict=True) if tip < leaves
        }
        paths = elbows(clades, self.folded, xs, middles)
        pen = round(float(np.interp(len(tips), [20, 150], [1.5, 1.1])), 1)
        connect_branches(canvas, self.appearance, clades, paths, named, lengths, pen)

        edges = np.interp(
            np.arange(leaves + 1), [*clades.firsts[tips], leaves], [*self.lows, self.height]
        )
        runs = runs_of(canvas.clustering.labels[clades.order], edges[:-1], edges[1:])
        notes = [cluster_titles(canvas, self.appearance, runs, right + 6)]
        if wedges := len(tips) - len(named):
            share = f"{leaves - len(named):,} of the" if named else "The"
            naming = ", each named after a member" if self.is_named else ""
            folding = f"{leaves:,} leaves are folded into {counted(wedges, 'wedge')}"
            notes.append(f"{share} {folding}{naming}.")
        return notes

    def _name(self, row: int) -> NameLabel:
        """A bare row number would only crowd a large tree, unless the user asked for it."""
        base = {} if self.is_named or row in self.styled else {"label": ""}
        return name_of(self.canvas, self.appearance, row, self.size, **base)

    def _naming_rows(self) -> list[int]:
        """The row that names each tip: one that the user styled, or else the most typical."""
        clades, tips = self.clades, self.folded.tips
        if len(tips) == clades.tree.leaves:
            return tips
        rank = np.argsort(self.canvas.clustering.typical_order)
        rank[self.styled] -= len(rank)
        return [int(rows[rank[rows].argmin()]) for rows in map(clades.rows, tips)]

    def _draw_tip(self, place: int, x: float, leaf_xs: Floats, y: float) -> float:
        """A name, after a wedge that reaches the nearest and farthest leaf. Gives its right end."""
        canvas, name, tip = self.canvas, self.names[place], self.folded.tips[place]
        end = float(leaf_xs.max())
        place_name(canvas, name, end + 2, y)
        right = end + 2 + name.width
        if len(leaf_xs) == 1:
            return right
        cluster = int(self.clades.clusters[tip])
        colour, half = branch_colour(self.appearance, cluster), self.rooms[place] / 2 - 1.25
        corners = [(x, y), (float(leaf_xs.min()), y + half), (end, y - half)]
        canvas.polygon(corners, canvas.theme.tint(colour, 0.3))
        canvas.line(corners, colour, 0.8)
        canvas.line(corners[::2], colour, 0.8)  # as one outline, a sharp tip would come out pale
        has_name = name.node.attributes["label"] != ""
        more = f"+ {len(leaf_xs) - 1:,}" if has_name else f" n = {len(leaf_xs):,}"
        if cluster == MIXED:
            numbers = np.unique(canvas.clustering.labels[self.clades.rows(tip)])
            more += f", in {counted(int((numbers > 0).sum()), 'cluster')}"
        return canvas.text(right - 1, y, more, size=self.size, colour=canvas.theme.muted).right
