"""Shortest paths as distances, so that any method can run on a graph."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows, Sparse
from clang_dsl.core.distances.space import Space
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.threads import slices
from clang_dsl.progress import track

BLOCK = 2_000_000  # path lengths found at a time
LONGEST = 1e100  # an edge's length; sums and squares of lengths stay finite
STEPS_PER_SECOND = 2e7  # nodes and edges that a search passes


class PathSpace(Space):
    """An edge's length is 1 / weight. Nodes that no path joins are farther apart than any others.

    Their distance is twice the longest path from a component's first node, plus a median edge.
    """

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.n)
        self._paths = _Paths(graph)
        self._nodes = np.arange(graph.n)
        self.pairs_per_second = self._paths.searches_per_second * self.n

    def between(self, rows: Rows, columns: Rows) -> Floats:
        sources, targets = self._nodes[rows], self._nodes[columns]
        if len(sources) > len(targets):
            return self._paths.lengths(targets, sources).T
        return self._paths.lengths(sources, targets)

    def take(self, rows: Ints) -> Space:
        """Paths may still pass through the nodes that were left out."""
        part = PathSpace(self._paths.graph)
        part._paths, part._nodes, part.n = self._paths, self._nodes[rows], len(rows)
        part.pairs_per_second = self._paths.searches_per_second * max(part.n, 1)
        return part


class _Paths:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.searches_per_second = STEPS_PER_SECOND / (3 * graph.n + len(graph.weights) + 1)

    @cached_property
    def _edges(self) -> Sparse:
        return self.graph._replace(weights=1 / np.maximum(self.graph.weights, 1 / LONGEST)).matrix()

    @cached_property
    def _unreachable(self) -> float:
        from scipy.sparse.csgraph import dijkstra

        if not self._edges.nnz:
            return 1.0
        firsts = np.unique(self.graph.components(), return_index=True)[1]
        reach = dijkstra(self._edges, indices=firsts, min_only=True).max()
        return float(2 * reach + np.median(self._edges.data))

    def lengths(self, sources: Ints, targets: Ints) -> Floats:
        from scipy.sparse.csgraph import dijkstra

        lengths = np.empty((len(sources), len(targets)))
        for rows in track("shortest paths", slices(len(sources), BLOCK // max(self.graph.n, 1))):
            block = dijkstra(self._edges, indices=sources[rows])[:, targets]
            if (missing := np.isinf(block)).any():
                block[missing] = self._unreachable
            lengths[rows] = block
        return lengths
