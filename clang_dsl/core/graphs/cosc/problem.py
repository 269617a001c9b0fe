"""The constrained normalised cut problem, with each must-link group merged into one vertex."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.constraints.groups import Groups
from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.quality import outer_degrees

# Searches keep running sums, whose rounding would swamp weights beyond these.
LIGHTEST = 1e-9  # of the mean edge or vertex weight
HEAVIEST = 1e8  # for a soft pair, in mean edge weights
FIRST_PENALTY = 0.2  # for a hard pair, in mean edge weights: more would freeze the first guess
GAIN = 1e-9  # the least share of a cost that counts as progress


class CutProblem(NamedTuple):
    """Minimise Σ (cut_k + 2U / c) / volume_k, where U is the weight of broken soft cannot-links.

    Weights are in units of the mean edge, and volumes in units of the mean vertex.
    """

    graph: Graph  # edges, and soft must-links
    volumes: Floats
    soft: Graph  # soft cannot-links
    hard: Graph  # hard cannot-links, each of weight 1
    lost: float  # the weight of soft cannot-links inside a group
    unit: float = 1.0  # multiplies a cost to give it in the user's units

    @classmethod
    def build(
        cls, graph: Graph, balance: Floats | None, pairs: Sequence[Pair], groups: Groups
    ) -> CutProblem:
        """`balance` holds the vertex weights; None is the degrees."""
        edge_unit = _mean(graph.weights)
        weights = np.maximum(graph.weights / edge_unit, LIGHTEST)
        if balance is None:
            volumes = np.maximum(graph._replace(weights=weights).degrees(), weights.min(initial=1))
            unit = 1 / _mean(volumes)
            volumes = volumes * unit
        else:
            unit = edge_unit / _mean(balance)
            volumes = np.maximum(balance / _mean(balance), LIGHTEST)
        soft = np.array([pair for pair in pairs if pair.weight is not None], float).reshape(-1, 4)
        a, b = groups.of[soft[:, :2].astype(int)].T
        strength = np.minimum(soft[:, 3], HEAVIEST * edge_unit) / edge_unit
        must, cannot = strength * soft[:, 2], strength * (1 - soft[:, 2])
        edges = graph._replace(weights=weights).merged(groups.of, groups.count)
        return cls(
            _added(edges, Graph.from_edges(groups.count, a, b, must)),
            np.bincount(groups.of, volumes),
            Graph.from_edges(groups.count, a, b, cannot),
            Graph(groups.count, groups.apart[:, 0], groups.apart[:, 1], np.ones(len(groups.apart))),
            float(cannot[a == b].sum()),
            unit,
        )

    def cost(self, labels: Ints, c: int) -> float:
        """The objective, ignoring hard pairs. It is infinite if a cluster is empty."""
        volumes = np.bincount(labels, self.volumes, c)
        if not volumes.all():
            return np.inf
        cuts = np.bincount(labels, outer_degrees(self.graph, labels), c)
        return float(((cuts + 2 * self.broken(labels) / c) / volumes).sum())

    def broken(self, labels: Ints) -> float:
        return self.lost + _unsplit(self.soft, labels)

    def clashes(self, labels: Ints) -> int:
        """How many hard pairs share a label."""
        return int(_unsplit(self.hard, labels))

    def softened(self, penalty: float) -> CutProblem:
        """The problem in which hard cannot-links are soft ones of this weight."""
        soft = _added(self.soft, self.hard._replace(weights=penalty * self.hard.weights))
        none = Graph(self.hard.n, self.hard.low[:0], self.hard.high[:0], self.hard.weights[:0])
        return self._replace(soft=soft, hard=none)

    def among(self, inside: Bools) -> CutProblem:
        graph, soft, hard = (part.among(inside) for part in (self.graph, self.soft, self.hard))
        return CutProblem(graph, self.volumes[inside], soft, hard, 0.0)


def _mean(values: Floats) -> float:
    """The mean, computed without overflow; 1 if there are no values."""
    return float((values / values.max()).mean() * values.max()) if len(values) else 1.0


def _added(first: Graph, second: Graph) -> Graph:
    if not len(second.weights):
        return first
    return Graph.from_edges(first.n, *map(np.concatenate, zip(first[1:], second[1:], strict=True)))


def _unsplit(links: Graph, labels: Ints) -> float:
    return float(links.weights[labels[links.low] == labels[links.high]].sum())
