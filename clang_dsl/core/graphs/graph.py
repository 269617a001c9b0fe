"""The undirected, weighted graph that the cut methods take."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints, Sparse, stable_order
from clang_dsl.core.components import components

FAINTEST = 1e-100  # of the heaviest edge; products of two weights stay above zero


class Graph(NamedTuple):
    """Each joined pair appears once, with `low < high` and a positive weight."""

    n: int
    low: Ints
    high: Ints
    weights: Floats

    @classmethod
    def from_edges(cls, n: int, sources: Ints, targets: Ints, weights: Floats) -> Graph:
        """Ignores direction, drops loops, and adds up parallel edges."""
        real = weights > 0
        return _summed(n, sources[real], targets[real], weights[real])

    def degrees(self) -> Floats:
        forth = np.bincount(self.low, self.weights, self.n).astype(float)
        return forth + np.bincount(self.high, self.weights, self.n)

    def isolated(self) -> Bools:
        return np.bincount(np.append(self.low, self.high), minlength=self.n) == 0

    def rescaled(self) -> Graph:
        """The same graph with weights of at most 1, so that no sum of them overflows."""
        if not len(self.weights):
            return self
        return self._replace(weights=np.maximum(self.weights / self.weights.max(), FAINTEST))

    def components(self) -> Ints:
        """Each node's connected component, numbered by first member."""
        return components(self.n, self.low, self.high)

    def merged(self, group: Ints, count: int) -> Graph:
        """The graph between `count` groups of nodes."""
        return _summed(count, group[self.low], group[self.high], self.weights)

    def among(self, inside: Bools) -> Graph:
        """The graph of these nodes alone."""
        kept = np.flatnonzero(inside[self.low] & inside[self.high])
        place = np.cumsum(inside) - 1
        low, high = place[self.low[kept]], place[self.high[kept]]
        return Graph(int(inside.sum()), low, high, self.weights[kept])

    def rows(self) -> tuple[Floats, Ints, Ints]:
        """The symmetric matrix in compressed rows: weights, columns, and where each row starts."""
        sources = np.concatenate([self.high, self.low])
        order = stable_order(sources)
        starts = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=self.n))])
        return np.tile(self.weights, 2)[order], np.concatenate([self.low, self.high])[order], starts

    def matrix(self) -> Sparse:
        from scipy.sparse import csr_array

        weights, columns, starts = self.rows()
        indices = columns.astype(np.int32), starts.astype(np.int32)  # as SciPy's graph code needs
        return csr_array((weights, *indices), shape=(self.n, self.n))


class WholeGraph(Graph):
    """The data's own graph. Modularity counts its loops and negative edges; cuts see neither."""

    negative: Graph  # with the sizes of the negative weights
    loops: Floats  # 2 × n: the weights of each node's positive loops, then of its negative ones

    @classmethod
    def of(cls, n: int, sources: Ints, targets: Ints, weights: Floats) -> WholeGraph:
        graph = cls(*Graph.from_edges(n, sources, targets, weights))
        graph.negative = Graph.from_edges(n, sources, targets, -weights)
        own = sources == targets
        signed = np.maximum([weights[own], -weights[own]], 0)
        graph.loops = np.array([np.bincount(sources[own], each, n) for each in signed], float)
        return graph

    @classmethod
    def around(cls, graph: Graph) -> WholeGraph:
        """Any graph as a whole one."""
        if isinstance(graph, cls) and hasattr(graph, "loops"):  # `_replace` does not copy them
            return graph
        whole = cls(*graph)
        whole.negative = Graph(graph.n, graph.low[:0], graph.high[:0], graph.weights[:0])
        whole.loops = np.zeros((2, graph.n))
        return whole

    def part(self, inside: Bools) -> WholeGraph:
        part = WholeGraph(*self.among(inside))
        part.negative, part.loops = self.negative.among(inside), self.loops[:, inside]
        return part

    def sides(self) -> list[tuple[Graph, Floats]]:
        """The positive edges and loops, then the negative, rescaled so that no sum overflows."""
        graphs = Graph(*self), self.negative
        unit = (
            max(each.max(initial=0) for each in (self.loops, *(it.weights for it in graphs))) or 1
        )
        return [
            (graph._replace(weights=graph.weights / unit), loops / unit)
            for graph, loops in zip(graphs, self.loops, strict=True)
        ]


def _summed(n: int, sources: Ints, targets: Ints, weights: Floats) -> Graph:
    real = sources != targets
    low, high = np.minimum(sources, targets)[real], np.maximum(sources, targets)[real]
    pairs, pair_of = np.unique(low.astype(np.int64) * n + high, return_inverse=True)
    totals = np.bincount(pair_of, weights[real], len(pairs)).astype(float)
    return Graph(n, pairs // n, pairs % n, totals)
