"""A tree with its root on the left and a column of names on the right. Large ones are folded."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.trees.rooted import Rooted
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Node
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.names import (
    MOST_NAMES,
    NAME_PITCH,
    TIGHT_LINE,
    NameLabel,
    are_worth_naming,
    name_of,
    name_size,
    names_that_fit,
    place_name,
    singled_out,
)
from clang_dsl.views.drawing.panel import Legend
from clang_dsl.views.drawing.titles import cluster_titles, run_starts, runs_of
from clang_dsl.views.drawing.whereabouts import Region, Shown, Spots, Whereabouts
from clang_dsl.views.layout.spacing import spread
from clang_dsl.views.layout.text import LINE, SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.colouring import ColumnColours
from clang_dsl.views.trees.branches import branch_colour, connect_branches, elbows, is_undivided
from clang_dsl.views.trees.clades import MIXED, Clades
from clang_dsl.views.trees.strips import draw_strips, legends_of
from clang_dsl.views.trees.support import MOST_WRITTEN, ForkLabels

FOLDED_TIPS = 40
MOST_UNFOLDED = 1500  # leaves that can be told apart without their names
BARE_HEIGHT = 480.0  # of all the leaves, if they have no names
TALLEST = 880.0  # on a page of a set width: at 7 pt, the height of a journal's page
WEDGE_ROOM = 140.0  # shared out among the wedges by their sizes
WEDGE_PITCH = 16.0
SPARSE_PITCH = 24.0  # of names that stand for the leaves around them
KNEE = 8.0  # the part of a leader that bends towards its name
LONG_NAMES = 1.4  # as of strains; branches give way to them more easily than cells do
LEAST_FOR_LONG_NAMES = 320.0  # of the room's width
SUPPORT_AIR = 4.0  # between names, for the numbers at the forks


class RootedTree:
    """The tips run down from y = 0 to `-height`. The caller scales the levels to `width`.

    With `keeps_leaves`, a tree too large for its names loses names before it loses leaves.
    """

    def __init__(
        self,
        canvas: Canvas,
        appearance: Appearance,
        tree: Rooted,
        labels: Sequence[str],
        strips: Sequence[ColumnColours] = (),
        keeps_leaves: bool = False,
    ) -> None:
        self.canvas, self.appearance = canvas, appearance
        self.labels, self.strips = labels, strips
        self.clades = Clades(tree, canvas.clustering.labels)
        self.is_named = are_worth_naming(canvas)
        self.styled = singled_out(canvas)
        self.legends: list[Legend] = []
        room, n = canvas.room, tree.leaves
        height = room.down(self._wish()) if room.is_set else BARE_HEIGHT
        all_fit = n <= names_that_fit(canvas, height)
        unfolded = MOST_UNFOLDED if keeps_leaves else 0 if self.is_named else MOST_NAMES
        self.folded = self.clades.folded(n if all_fit or n <= unfolded else self._most_tips(height))
        tips = self.folded.tips
        #: Whether only some of the tips have names, which then stand in a column of their own.
        self.is_bare = len(tips) == n and not (all_fit and self.is_named)
        self.size = room.font_size(SMALL_SIZE if self.is_bare else name_size(len(tips)))
        if self.is_bare:
            height = height if room.is_set else float(np.clip(1.5 * n, height, TALLEST))
            chosen = set(self._chosen_rows(height))
            self.names = [self._name(row, row in chosen) for row in tips]
            self.rooms = np.full(n, height / n)
        else:
            rows = self._naming_rows()
            self.names = [self._name(row, self.is_named or row in self.styled) for row in rows]
            self.rooms = self._named_rooms(height if room.is_set else None)
        self.lows = np.cumsum(self.rooms) - self.rooms
        self.height = float(self.rooms.sum())
        self.width = room.across(float(np.clip(0.55 * self.height, 380, 720)))

    def draw(self, xs: Floats, lengths: Floats) -> list[str]:
        """`xs` and `lengths` are by node. Gives the notes for the caption."""
        canvas, clades, tips = self.canvas, self.clades, self.folded.tips
        leaves, middles = clades.tree.leaves, -(self.lows + self.rooms / 2)
        edges = np.interp(
            np.arange(leaves + 1), [*clades.firsts[tips], leaves], [*self.lows, self.height]
        )
        ends = np.array([xs[clades.rows(tip)].max() for tip in tips])
        for place in np.flatnonzero(np.array(tips) >= leaves).tolist():
            self._draw_wedge(place, xs[tips[place]], xs[clades.rows(tips[place])], middles[place])
        right = self._draw_names(ends, middles, edges)
        canvas.finders.append(partial(self._whereabouts, xs, ends, middles))
        named = {
            tip: it.node.name for tip, it in zip(tips, self.names, strict=True) if tip < leaves
        }
        paths = elbows(clades, self.folded, xs, middles)
        pen = float(np.interp(self.height / len(tips), [0.6, 3, 8, 20], [0.4, 0.8, 1.0, 1.2]))
        connect_branches(canvas, self.appearance, clades, paths, named, lengths, round(pen, 1))
        forks = ForkLabels(canvas, clades, paths, self.labels)
        notes = forks.draw()
        self.legends = [*legends_of(self.strips), *forks.legends]
        if not is_undivided(self.appearance):
            runs = runs_of(canvas.clustering.labels[clades.order], edges[:-1], edges[1:])
            notes.append(cluster_titles(canvas, self.appearance, runs, right + 6))
        return [*notes, *(it.note for it in self.strips), self._what_is_left_out(len(named))]

    def _whereabouts(self, xs: Floats, ends: Floats, middles: Floats) -> Iterator[Whereabouts]:
        """The wedges. Leaves have markers, and a cluster has the branches that are its alone."""
        clades = self.clades
        for tip, end, y, room in zip(self.folded.tips, ends, middles, self.rooms, strict=True):
            box = Box(xs[tip], y - room / 2, end, y + room / 2)
            if tip >= clades.tree.leaves:
                yield Spots.within(box, clades.rows(tip), Shown.FOLDED)
        owners = clades.clusters[self.folded.tips]
        for start, stop in pairwise(run_starts(owners).tolist()):
            tips = self.folded.tips[start:stop]
            if owners[start] != MIXED:
                left = max(xs[clades.tree.parents[tips]].min(), 0) if len(tips) > 1 else xs[tips[0]]
                bottom = -self.lows[stop - 1] - self.rooms[stop - 1]
                box = Box(left - 2, bottom, ends[start:stop].max() + 2, -self.lows[start])
                yield Region(int(owners[start]), box.corners)

    def _wish(self) -> float:
        """The height for a page of a set size."""
        n, tallest = self.clades.tree.leaves, min(TALLEST, 2.5 * self.canvas.room.width)
        if self.is_named and n * NAME_PITCH < tallest:
            return min(n * (NAME_PITCH + 0.6 * self._air(n) + 0.1), tallest)
        return min(BARE_HEIGHT, self.canvas.room.width)

    def _air(self, count: int) -> float:
        air = float(np.interp(count, [8, 30, 100, MOST_NAMES], [10, 3.5, 0.5, 0]))
        return air + SUPPORT_AIR * (any(self.labels) and count <= MOST_WRITTEN)

    def _most_tips(self, height: float) -> int:
        most = min(max(FOLDED_TIPS, 2 * len(self.canvas.clustering.numbers)), MOST_NAMES)
        return min(most, max(int(height / WEDGE_PITCH), 2)) if self.canvas.room.is_set else most

    def _named_rooms(self, height: float | None) -> Floats:
        """Each tip's share of the height. If that is fixed, the air between the names gives way."""
        tips, heights = self.folded.tips, [name.height for name in self.names]
        least = np.maximum(heights, self.size * LINE * TIGHT_LINE)
        folded = WEDGE_ROOM * (self.clades.sizes[tips] - 1) / self.clades.tree.leaves
        air = folded + self._air(len(tips))
        if height is None:
            return least + air
        return least + (air + 0.01) * max(height - least.sum(), 0) / (air + 0.01).sum()

    def _chosen_rows(self, height: float) -> list[int]:
        """The leaves to name when few can be: the styled ones, or else evenly spaced ones."""
        if self.styled or self.strips or not self.is_named:
            return self.styled[: int(height / NAME_PITCH)]
        step = math.ceil(len(self.clades.order) * SPARSE_PITCH / height)
        return self.clades.order[step // 2 :: step].tolist()

    def _what_is_left_out(self, unfolded: int) -> str:
        leaves = self.clades.tree.leaves
        if wedges := len(self.folded.tips) - unfolded:
            share = f"{leaves - unfolded:,} of the" if unfolded else "The"
            naming = ", each named after a member" if self.is_named else ""
            return f"{share} {leaves:,} leaves are folded into {counted(wedges, 'wedge')}{naming}."
        count = sum(map(_has_text, self.names))
        if not self.is_named or not self.is_bare:
            return ""
        if count:
            return f"Of the {leaves:,} leaves, {count:,} {'is' if count == 1 else 'are'} named."
        return f"The {leaves:,} leaves are too many to name."

    def _name(self, row: int, is_shown: bool) -> NameLabel:
        """A leaf with no name is still a node, for its tooltip and its styles."""
        blank = {} if is_shown else {"label": ""}
        stretch = LONG_NAMES if self.canvas.room.width >= LEAST_FOR_LONG_NAMES else 1
        name = name_of(self.canvas, self.appearance, row, self.size, stretch, **blank)
        if is_shown or not _has_text(name):
            return name
        return NameLabel(
            Node(name.node.name, {**name.node.attributes, "label": ""}), 1, name.height
        )

    def _naming_rows(self) -> list[int]:
        """The row that names each tip: one that the user styled, or else the most typical."""
        clades, tips = self.clades, self.folded.tips
        if len(tips) == clades.tree.leaves:
            return tips
        rank = np.argsort(self.canvas.clustering.typical_order)
        rank[self.styled] -= len(rank)
        return [int(rows[rank[rows].argmin()]) for rows in map(clades.rows, tips)]

    def _draw_names(self, ends: Floats, middles: Floats, edges: Floats) -> float:
        """At the tips, or in a column after the strips. Gives their right end."""
        canvas, xs, ys = self.canvas, ends + 2, middles.copy()
        shown = np.flatnonzero(list(map(_has_text, self.names)))
        right = column = float(ends.max()) + 4
        if self.strips:
            right = draw_strips(canvas, self.strips, column + 2, edges)
        if self.is_bare:
            heights = np.array([self.names[place].height for place in shown])
            ys[shown] = -spread(-middles[shown], heights, 0, self.height) if len(shown) else 0
        if self.strips or self.is_bare:
            xs[shown] = right + (KNEE if self.is_bare else 1)
            faint = canvas.theme.tint(canvas.theme.rule, 0.55)
            for place in shown.tolist() if self.is_bare else range(len(ends)):
                if column - ends[place] > 6:
                    leader = [(ends[place] + 2.5, middles[place]), (column, middles[place])]
                    canvas.line(leader, faint, 0.4, dashed=True)
                if self.is_bare:
                    canvas.line([(right, middles[place]), (xs[place], ys[place])], faint, 0.4)
        for place, name in enumerate(self.names):
            place_name(canvas, name, xs[place], ys[place])
            end = xs[place] + name.width
            if self.folded.tips[place] >= self.clades.tree.leaves:
                start = max(xs[place] + name.seen_width - 1, right * bool(self.strips))
                end = self._draw_count(place, start, ys[place])
            right = right if self.is_bare and not _has_text(name) else max(right, end)
        return right

    def _draw_wedge(self, place: int, x: float, leaf_xs: Floats, y: float) -> None:
        """It reaches the nearest and the farthest leaf."""
        canvas, cluster = self.canvas, int(self.clades.clusters[self.folded.tips[place]])
        colour, half = branch_colour(self.appearance, cluster), self.rooms[place] / 2 - 1.25
        corners = [(x, y), (float(leaf_xs.min()), y + half), (float(leaf_xs.max()), y - half)]
        canvas.polygon(corners, canvas.theme.tint(colour, 0.3))
        canvas.line(corners, colour, 0.8)
        canvas.line(corners[::2], colour, 0.8)  # as one outline, a sharp tip would come out pale

    def _draw_count(self, place: int, x: float, y: float) -> float:
        """What else a wedge holds. Gives the right end."""
        canvas, tip = self.canvas, self.folded.tips[place]
        rows = self.clades.rows(tip)
        more = f"+ {len(rows) - 1:,}" if _has_text(self.names[place]) else f" n = {len(rows):,}"
        if self.clades.clusters[tip] == MIXED:
            numbers = np.unique(canvas.clustering.labels[rows])
            more += f", in {counted(int((numbers > 0).sum()), 'cluster')}"
        return canvas.text(x, y, more, size=self.size, colour=canvas.theme.muted).right


def _has_text(name: NameLabel) -> bool:
    return name.node.attributes["label"] != ""
