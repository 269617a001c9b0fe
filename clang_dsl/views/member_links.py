"""The edges of `view clusters edges=mst|knn`, and seats in a box that keep them short."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.graphs.neighbours import neighbour_graph
from clang_dsl.core.projection import principal_axes
from clang_dsl.core.trees.spanning import spanning_tree
from clang_dsl.data.clustering import Clustering
from clang_dsl.render.scene import Edge
from clang_dsl.views.parts.canvas import Canvas
from clang_dsl.views.parts.geometry import Box
from clang_dsl.views.parts.text import SMALL_SIZE
from clang_dsl.views.parts.ticks import Scale, number

NEIGHBOURS = 2
SWAPPING_ROUNDS = 6


class Links(NamedTuple):
    clustering: Clustering
    sources: Ints  # rows
    targets: Ints
    distances: Floats
    meaning: str

    def seats(self, rows: Ints, cells: list[Box]) -> list[Box]:
        """A cell for each of `rows`: by its principal axes, then nearer its neighbours."""
        from scipy.optimize import linear_sum_assignment

        if len(rows) < 3:
            return cells[: len(rows)]
        spots = np.array([cell.centre for cell in cells])
        points = principal_axes(self.clustering.space.take(rows), 2).coordinates
        ideal = [
            Scale(along.min(), along.max(), room.min(), room.max())(along)
            for along, room in zip(points.T, spots.T, strict=True)
        ]
        seats = linear_sum_assignment(_squares(np.transpose(ideal), spots))[1]
        seats = np.r_[seats, np.setdiff1d(np.arange(len(cells)), seats)]  # the empty ones too
        linked = np.zeros((len(cells), len(cells)))
        linked[: len(rows), : len(rows)] = (rows[:, None] == self.sources) @ (
            rows == self.targets[:, None]
        )
        _shorten(seats, linked + linked.T, _squares(spots, spots) ** 0.75)
        return [cells[seat] for seat in seats[: len(rows)].tolist()]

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
        among = " among the most typical members" if abridged else ""
        dashes = "; dashed ones join two clusters" if crossing.any() else ""
        return f"Lines {self.meaning}{among}{dashes}."


def among(clustering: Clustering, rows: Ints, kind: str) -> Links:
    """The minimum spanning tree (`mst`) or the nearest neighbours (`knn`) of these objects."""
    space = clustering.space.take(rows)
    if kind == "mst":
        sources, targets, _ = spanning_tree(space)
        meaning = "show the minimum spanning tree"
    else:
        _, sources, targets, _ = neighbour_graph(space, NEIGHBOURS)
        meaning = f"join each object to its {NEIGHBOURS} nearest neighbours"
    distances = space.matrix()[sources, targets]
    return Links(clustering, rows[sources], rows[targets], distances, meaning)


def _squares(a: Floats, b: Floats) -> Floats:
    return ((a[:, None] - b) ** 2).sum(axis=2)


def _shorten(seats: Ints, linked: Floats, lengths: Floats) -> None:
    """Let each member trade seats with the one that shortens the edges most."""
    for member in np.tile(np.flatnonzero(linked.any(axis=1)), SWAPPING_ROUNDS).tolist():
        apart = lengths[np.ix_(seats, seats)]
        costs = linked @ apart  # of each member's edges, were it in each other's seat
        change = costs[member] + costs[:, member] - costs[member, member] - costs.diagonal()
        change += 2 * linked[member] * apart[member]
        if change[other := int(change.argmin())] < -1e-6:
            seats[[member, other]] = seats[[other, member]]
