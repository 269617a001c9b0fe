"""The edges of `view clusters edges=mst|knn`, and places in a box that keep them short."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.graphs.neighbours import neighbour_graph
from clang_dsl.core.projection import principal_axes
from clang_dsl.core.trees.spanning import spanning_tree
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Edge
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.ticks import Scale, number
from clang_dsl.views.layout.text import SMALL_SIZE

NEIGHBOURS = 2
SWAPPING_ROUNDS = 6


class MemberLinks(NamedTuple):
    clustering: Clustering
    sources: Ints  # rows
    targets: Ints
    distances: Floats
    meaning: str

    def assign_cells(self, members: list[Ints], cells: list[list[Box]]) -> list[list[Box]]:
        """A cell of its box for each member: by principal axes, then by swaps to shorten edges."""
        spots = np.array([cell.centre for box in cells for cell in box])
        box_of = np.repeat(np.arange(len(cells)), list(map(len, cells)))
        occupants = np.full(len(spots), -1)  # the row in each cell
        for box, rows in enumerate(members):
            own = np.flatnonzero(box_of == box)
            occupants[own[self._first_cells(rows, spots[own])]] = rows
        lengths = _squares(spots, spots) ** 0.75
        for row in np.tile(np.concatenate(members), SWAPPING_ROUNDS).tolist():
            self._swap(int(np.argmax(occupants == row)), occupants, box_of, lengths)
        cell_of = dict(
            zip(occupants.tolist(), (cell for box in cells for cell in box), strict=True)
        )
        return [[cell_of[row] for row in rows.tolist()] for rows in members]

    def draw(self, canvas: Canvas, abridged: bool) -> str:
        """Gives the sentence that explains the edges."""
        look, theme, labels = canvas.look, canvas.theme, self.clustering.labels
        crossing = labels[self.sources] != labels[self.targets]
        edges = []
        for a, b, distance, crosses in zip(
            self.sources.tolist(), self.targets.tolist(), self.distances, crossing, strict=True
        ):
            base: dict[str, str | float] = {
                "color": theme.rule,
                "style": "dashed" if crosses else "solid",
                "fontname": canvas.font,
                "fontsize": SMALL_SIZE,
                "fontcolor": theme.muted,
                "tooltip": f"distance {number(distance)}",
            }
            edges.append(Edge(look.name(a), look.name(b), base))
        for edge in look.links(edges, self.distances, crossing):
            canvas.connect(edge)
        among = " among the members drawn" if abridged else ""
        dashes = "; dashed ones join two clusters" if crossing.any() else ""
        return f"Lines {self.meaning}{among}{dashes}."

    def _first_cells(self, rows: Ints, spots: Floats) -> Ints:
        if len(rows) < 3:
            return np.arange(len(rows))
        from scipy.optimize import linear_sum_assignment

        points = principal_axes(self.clustering.space.take(rows), 2).coordinates
        if np.ptp(spots[:, 0]) < np.ptp(spots[:, 1]):
            points = points[:, ::-1]
        ideal = [
            Scale(along.min(), along.max(), room.min(), room.max())(along)
            for along, room in zip(points.T, spots.T, strict=True)
        ]
        return linear_sum_assignment(_squares(np.transpose(ideal), spots))[1]

    def _swap(self, cell: int, occupants: Ints, box_of: Ints, lengths: Floats) -> None:
        """Swap this cell's member with the one in its box, if any, that most shortens the edges."""
        others = np.flatnonzero(box_of == box_of[cell])[:, None]
        ends = (np.array([self.sources, self.targets])[..., None] == occupants).argmax(axis=2)
        a, b = (np.where(end == cell, others, np.where(end == others, cell, end)) for end in ends)
        totals = lengths[a, b].sum(axis=1)
        if totals.min() < lengths[ends[0], ends[1]].sum() - 1e-6:
            other = others[totals.argmin(), 0]
            occupants[[cell, other]] = occupants[[other, cell]]


def among(clustering: Clustering, rows: Ints, kind: str) -> MemberLinks:
    """The minimum spanning tree (`mst`) or the nearest neighbours (`knn`) of these objects."""
    space = clustering.space.take(rows)
    if kind == "mst":
        sources, targets, _ = spanning_tree(space)
        meaning = "show the minimum spanning tree"
    else:
        _, sources, targets, _ = neighbour_graph(space, NEIGHBOURS)
        meaning = f"join each object to its {NEIGHBOURS} nearest neighbours"
    distances = space.matrix()[sources, targets]
    return MemberLinks(clustering, rows[sources], rows[targets], distances, meaning)


def _squares(a: Floats, b: Floats) -> Floats:
    return ((a[:, None] - b) ** 2).sum(axis=2)
