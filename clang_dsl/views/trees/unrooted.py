"""An unrooted tree by Felsenstein's equal-angle rule, under which no branches cross."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.trees.rooted import Rooted
from clang_dsl.render.geometry import Box, Point
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.names import (
    MOST_NAMES,
    NAME_PITCH,
    NameLabel,
    are_worth_naming,
    name_of,
    name_size,
    place_name,
    singled_out,
)
from clang_dsl.views.drawing.panel import Legend
from clang_dsl.views.drawing.whereabouts import Shown, Spots
from clang_dsl.views.layout.labelling import leader, place_labels
from clang_dsl.views.layout.spacing import spread
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.trees.branches import branch_colour, connect_branches, is_undivided
from clang_dsl.views.trees.clades import Clades
from clang_dsl.views.trees.support import ForkLabels

MOST_AT_TIPS = 60  # more names than this go around the rim
MOST_SAMPLED = 60  # names on a tree that is too large to name every leaf
MOST_TIPS = 1500
TIP = 2.2  # the radius of a named leaf's dot
RIM_GAP = 10.0
SIDE_WITHIN_RIM = 500.0
MARGIN_SHARE = 0.16  # of the room's width, on each side
RIM_SHARE = 1.3  # of the room's height, that the names on both sides of the rim may take together
LEAST_WITHIN_RIM = 150.0
NEAR, FAR = 25.0, 65.0  # of a name from its leaf; the second only if all can then be named


class UnrootedTree:
    """Places are complex numbers. The farthest leaf is `span` points along the tree from 0."""

    def __init__(
        self, canvas: Canvas, appearance: Appearance, tree: Rooted, labels: Sequence[str]
    ) -> None:
        self.canvas, self.labels = canvas, labels
        self.legends: list[Legend] = []
        self.appearance = appearance
        self.clades = clades = Clades(tree, canvas.clustering.labels)
        turns = (clades.firsts + clades.sizes / 2) / tree.leaves
        self.directions = 1j * np.exp(-2j * np.pi * turns)  # clockwise from the top
        steps = self.directions * np.maximum(tree.lengths, 0) / (tree.depths().max() or 1)
        places, parents = steps.tolist(), tree.parents.tolist()
        for node in tree.preorder[1:].tolist():
            places[node] += places[parents[node]]
        side = float(np.interp(tree.leaves, [2, 15, 30, MOST_AT_TIPS], [260, 440, 500, 620]))
        side = side if tree.leaves <= MOST_AT_TIPS else SIDE_WITHIN_RIM
        across, up = np.ptp(np.real(places)), np.ptp(np.imag(places))
        longer = max(across, up) or 1
        across, up = max(across, longer / 10), max(up, longer / 10)
        width = canvas.room.across(side * across / longer)
        self.height = canvas.room.down(min(width * up / across, max(side, width)))
        self.span = float(min(width / across, self.height / up))
        self.places = self.span * np.array(places)

    def draw(self) -> list[str]:
        """Gives the notes for the caption."""
        canvas, tree, notes = self.canvas, self.clades.tree, []
        rows = self._rows_to_name()
        size = canvas.room.font_size(name_size(len(rows) // 2))
        names = [name_of(canvas, self.appearance, row, size) for row in rows.tolist()]
        points = _points(self.places)
        canvas.cover(Box(*points.min(axis=0), *points.max(axis=0)))
        shown = Shown.FOLDED if tree.leaves > MOST_TIPS else Shown.ITSELF
        x, y = points[: tree.leaves].T
        canvas.finders.append(lambda: [Spots(np.arange(tree.leaves), x, y, 6, 6, shown)])
        if names:
            rows, names = self._name(rows, names)
        if len(rows) < tree.leaves:
            some = f"Of the {tree.leaves:,} leaves, {len(rows):,} are named."
            notes.append(
                some if len(rows) else f"The {tree.leaves:,} leaves are too many to number."
            )
        dotted = range(tree.leaves) if tree.leaves <= MOST_NAMES else rows.tolist()
        for row in () if any(self.labels) else dotted:  # there, a dot means support
            colour = branch_colour(self.appearance, self.clades.owners[row])
            canvas.marker(points[row, 0], points[row, 1], TIP, colour)

        folded = self.clades.folded(MOST_TIPS)
        wedges = [tip for tip in folded.tips if tip >= tree.leaves]
        for tip in wedges:
            self._draw_wedge(tip)
        if wedges:
            notes.append("Wedges stand for small subtrees.")
        at = [(x, y) for x, y in points.tolist()]
        paths = {
            node: [at[fork], at[node]] for fork in folded.forks for node in tree.children[fork]
        }
        named = {row: name.node.name for row, name in zip(rows.tolist(), names, strict=True)}
        pen = round(float(np.interp(tree.leaves, [20, 150, 1000], [1.5, 1.2, 0.7])), 1)
        connect_branches(canvas, self.appearance, self.clades, paths, named, tree.lengths, pen)
        forks = ForkLabels(canvas, self.clades, paths, self.labels)
        notes += forks.draw()
        clusters = [] if is_undivided(self.appearance) else [Legend("", self.appearance.keys())]
        self.legends = [*clusters, *forks.legends]
        return notes

    def _draw_wedge(self, node: int) -> None:
        """From the node to its first, farthest and last leaf."""
        apex, leaves = self.places[node], self.places[self.clades.rows(node)]
        corners = np.array([apex, leaves[0], leaves[np.abs(leaves - apex).argmax()], leaves[-1]])
        colour = branch_colour(self.appearance, self.clades.owners[node])
        self.canvas.polygon(_points(corners).tolist(), colour, colour, 0.5)

    def _rows_to_name(self) -> Ints:
        """All if they can be; else the styled ones, or evenly spaced ones."""
        canvas, rows = self.canvas, self.clades.order
        most = max(min(RIM_SHARE * canvas.room.height / NAME_PITCH, MOST_NAMES), MOST_AT_TIPS)
        if len(rows) <= most and are_worth_naming(canvas):
            return rows
        step = -(-len(rows) // MOST_SAMPLED)
        sampled = rows[::step] if are_worth_naming(canvas) else rows[:0]
        return rows[np.isin(rows, singled_out(canvas)[:MOST_NAMES] or sampled)]

    def _name(self, rows: Ints, names: list[NameLabel]) -> tuple[Ints, list[NameLabel]]:
        """At the tips if all fit there, or else around the rim. Gives those that found room."""
        room, widest = self.canvas.room, max(name.width for name in names)
        rim_fits = room.width - 2 * widest >= LEAST_WITHIN_RIM
        rim_fits &= sum(name.height for name in names) <= RIM_SHARE * room.height
        if self.clades.tree.leaves <= MOST_AT_TIPS or not rim_fits:
            area, reach = self.canvas.bounds.grown(400), 0.0
            if room.is_set:  # names keep to a fixed margin, or the tree would shrink for them
                reach = FAR if rim_fits else NEAR
                drawn, side = self.canvas.bounds, min(widest + 4, MARGIN_SHARE * room.width)
                area = Box(drawn.left - side, drawn.bottom - 14, drawn.right + side, drawn.top + 14)
            boxes = self._boxes_for(rows, names, area, reach)
            if len(boxes) == len(rows) or not rim_fits:
                if room.is_set:
                    self.canvas.cover(area)
                for index, box in boxes.items():
                    self._place(int(rows[index]), names[index], box)
                return rows[list(boxes)], [names[index] for index in boxes]
        self._name_around_rim(rows, names)
        return rows, names

    @cached_property
    def _along_branches(self) -> Floats:
        """Points a few apart."""
        tree = self.clades.tree
        below = tree.preorder[1:]
        along = np.concatenate(
            [self.places[:1]]
            + [
                np.linspace(start, end, 2 + int(abs(end - start) / 4))
                for start, end in zip(
                    self.places[tree.parents[below]], self.places[below], strict=True
                )
            ]
        )
        return _points(along)

    def _boxes_for(
        self, rows: Ints, names: list[NameLabel], area: Box, reach: float
    ) -> dict[int, Box]:
        """By place in `rows`."""
        obstacles = np.c_[self._along_branches, np.ones(len(self._along_branches))]
        anchors = np.c_[_points(self.places[rows]), np.full(len(rows), TIP)]
        sizes = [(name.width, name.height) for name in names]
        boxes = place_labels(anchors, sizes, obstacles, area, reach)
        return {index: box for index, box in enumerate(boxes) if box}

    def _leader(self, row: int, box: Box) -> Sequence[Point] | None:
        return leader(self.places[row].real, self.places[row].imag, TIP, box)

    def _place(self, row: int, name: NameLabel, box: Box) -> None:
        canvas, x = self.canvas, self.places[row].real
        if box.right <= x:
            place_name(canvas, name, box.right, box.centre[1], "end")
        elif box.left >= x:
            place_name(canvas, name, box.left, box.centre[1])
        else:
            place_name(canvas, name, *box.centre, "middle")
        if line := self._leader(row, box):
            canvas.line(line, canvas.theme.rule, 0.5)

    def _name_around_rim(self, rows: Ints, names: list[NameLabel]) -> None:
        """Put the names on a circle, each joined to its leaf by a faint line."""
        canvas = self.canvas
        centre = complex(*canvas.bounds.centre)
        radius = np.abs(self.places - centre).max() + RIM_GAP
        tips, directions = self.places[rows] - centre, self.directions[rows]
        ahead = (tips * directions.conj()).real
        rim = tips + directions * (np.sqrt(ahead**2 + radius**2 - np.abs(tips) ** 2) - ahead)
        faint = canvas.theme.tint(canvas.theme.rule, 0.7)
        heights = np.array([name.height + 0.5 for name in names])
        for side, anchor in ((1, "start"), (-1, "end")):
            here = np.flatnonzero((rim.real >= 0) == (side > 0))
            here = here[np.argsort(rim.imag[here], kind="stable")]
            ys = spread(rim.imag[here] * (1 + RIM_GAP / radius), heights[here])
            outer = max(radius + RIM_GAP, np.abs(ys).max(initial=0) + 1)
            xs = side * (radius + RIM_GAP) * np.sqrt(1 - (ys / outer) ** 2)
            xs = side * (np.maximum(np.abs(xs), np.abs(rim.real[here])) + RIM_GAP)
            for index, end in zip(here.tolist(), centre + xs + 1j * ys, strict=True):
                path = np.array([centre + tips[index], centre + rim[index], end])
                canvas.line(_points(path).tolist(), faint, 0.4, dashed=True)
                colour = branch_colour(self.appearance, self.clades.owners[rows[index]])
                canvas.marker(end.real - side * TIP, end.imag, TIP, colour)
                place_name(canvas, names[index], end.real, end.imag, anchor)


def _points(places: np.ndarray) -> Floats:
    return np.c_[places.real, places.imag]
