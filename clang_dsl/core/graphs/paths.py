"""Shortest paths as distances, so that any method can run on a graph."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows, Sparse
from clang_dsl.core.components import components
from clang_dsl.core.distances.space import Space
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.threads import slices
from clang_dsl.progress import track

BLOCK = 2_000_000  # path lengths found at a time
LONGEST = 1e100  # an edge's length; sums and squares of lengths stay finite
STEPS_PER_SECOND = 2e7  # nodes and edges that a search passes
WORD = 64  # searches that advance together, each as one bit of a word
DEEPEST = 60  # levels; in a deeper graph, single searches are quicker
SMALL_PART = 500  # nodes


class PathSpace(Space):
    """An edge's length is 1 / weight. Nodes that no path joins are farther apart than any others.

    Their distance is twice the longest path from a component's first node, plus a median edge.
    """

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.n)
        self._paths = _Paths(graph)
        self._nodes = np.arange(graph.n)

    @property
    def pairs_per_second(self) -> float:  # type: ignore[override]
        return self._paths.searches_per_second * max(self.n, 1)

    @property
    def edge_count(self) -> int:
        return len(self._paths.graph.weights)

    def between(self, rows: Rows, columns: Rows) -> Floats:
        sources, targets = self._nodes[rows], self._nodes[columns]
        if len(sources) > len(targets):
            return self._paths.lengths(targets, sources).T
        return self._paths.lengths(sources, targets)

    def take(self, rows: Ints) -> Space:
        """Paths may still pass through the nodes that were left out."""
        return self._of(self._paths, self._nodes[rows])

    def parts(self, labels: Ints) -> Iterator[tuple[Ints, Space]]:
        """Sets of clustered rows that no path or cluster joins, each in a graph of its own.

        Small sets are put together. Where there are several, each ends with a row of another.
        """
        rows = np.flatnonzero(labels >= 0)
        graph, pieces = self._paths.graph, self._paths.components
        ends = pieces[self._nodes[rows]], graph.n + labels[rows]
        group = components(graph.n + labels.max(initial=0) + 1, *ends)[pieces]
        sizes = np.bincount(group)
        small = (sizes * (sizes < SMALL_PART)).cumsum() // SMALL_PART
        part_of = np.where(sizes < SMALL_PART, -1 - small, np.arange(len(sizes)))[group]
        row_parts = part_of[self._nodes[rows]]
        for part in np.unique(row_parts):
            inside = part_of == part
            if inside.all():
                yield np.arange(self.n), self
                continue
            own = np.append(rows[row_parts == part], rows[row_parts != part][:1])
            inside[self._nodes[own]] = True
            paths = _Paths(graph.among(inside))
            paths.unreachable = self._paths.unreachable
            yield own, self._of(paths, (inside.cumsum() - 1)[self._nodes[own]])

    @staticmethod
    def _of(paths: _Paths, nodes: Ints) -> PathSpace:
        space = PathSpace(paths.graph)
        space._paths, space._nodes, space.n = paths, nodes, len(nodes)
        return space


class _Paths:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._lengths = graph._replace(weights=1 / np.maximum(graph.weights, 1 / LONGEST))

    @cached_property
    def searches_per_second(self) -> float:
        single = STEPS_PER_SECOND / (3 * self.graph.n + len(self.graph.weights) + 1)
        return single * 400 / (self._depth + 10) if self._depth else single

    @cached_property
    def components(self) -> Ints:
        return self.graph.components()

    @cached_property
    def unreachable(self) -> float:
        lengths = self._lengths.weights
        if not len(lengths):
            return 1.0
        if self._depth:
            return float((2 * self._depth + 1) * lengths[0])
        from scipy.sparse.csgraph import dijkstra

        reach = dijkstra(self._matrix, indices=self._firsts, min_only=True).max()
        return float(2 * reach + np.median(lengths))

    def lengths(self, sources: Ints, targets: Ints) -> Floats:
        search = self._by_levels if self._depth else self._by_dijkstra
        step = WORD if self._depth else BLOCK // max(self.graph.n, 1)
        lengths = np.empty((len(sources), len(targets)))
        for rows in track("shortest paths", slices(len(sources), step)):
            lengths[rows] = search(sources[rows], targets)
            if self.components.any():
                apart = self.components[sources[rows], None] != self.components[targets]
                lengths[rows][apart] = self.unreachable
        return lengths

    def _by_dijkstra(self, sources: Ints, targets: Ints) -> Floats:
        from scipy.sparse.csgraph import dijkstra

        return dijkstra(self._matrix, indices=sources).take(targets, axis=1)

    def _by_levels(self, sources: Ints, targets: Ints) -> Floats:
        """Breadth-first searches from a word of sources at once (after Then and others 2014)."""
        start = np.zeros(self.graph.n, "<u8")
        np.bitwise_or.at(start, sources, np.uint64(1) << np.arange(len(sources), dtype=np.uint64))
        digits = np.zeros(((2 * self._depth).bit_length(), len(targets)), "<u8")
        for level, reached in enumerate(self._levels(start), 1):
            digits[np.flatnonzero(level >> np.arange(len(digits)) & 1)] |= reached[targets]
        steps = np.zeros(WORD * len(targets), np.uint8)
        for digit in digits[::-1]:
            steps += steps
            steps += np.unpackbits(digit.view(np.uint8), bitorder="little")
        by_source = np.ascontiguousarray(steps.reshape(-1, WORD)[:, : len(sources)].T)
        return by_source * self._lengths.weights[0]

    def _levels(self, start: Ints) -> Iterator[Ints]:
        """For each level, a word for each node, with a bit for each search that arrives there."""
        _, neighbours, starts = self._rows
        linked = np.flatnonzero(np.diff(starts))
        firsts, front, unseen = starts[linked], start, ~start
        while True:
            passed, front = front.take(neighbours), np.zeros_like(front)
            front[linked] = np.bitwise_or.reduceat(passed, firsts)
            front &= unseen
            if not front.any():
                return
            unseen ^= front
            yield front

    @cached_property
    def _depth(self) -> int:
        """The most edges from a component's first node; 0 unless a search by levels suits."""
        weights = self.graph.weights
        if not len(weights) or weights.min() < weights.max():
            return 0
        start = np.zeros(self.graph.n, bool)
        start[self._firsts] = True
        depth = sum(1 for _ in islice(self._levels(start), DEEPEST + 1))
        return depth if depth <= DEEPEST else 0

    @cached_property
    def _firsts(self) -> Ints:
        return np.unique(self.components, return_index=True)[1]

    @cached_property
    def _rows(self) -> tuple[Floats, Ints, Ints]:
        return self.graph.rows()

    @cached_property
    def _matrix(self) -> Sparse:
        return self._lengths.matrix()
