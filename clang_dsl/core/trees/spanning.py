"""The minimum spanning tree, by Prim's method, without a matrix of distances."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.bounds import bounds_for, is_narrow, true_cells
from clang_dsl.core.distances.nearest import Nearest, nearest
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.core.threads import one_blas_thread, parallel_map, slices
from clang_dsl.limits import memory_limit
from clang_dsl.progress import track

NEIGHBOURS = 12  # neighbours found for each object, beyond those that set its core distance
STORED_MATRIX = 1e9  # the largest distance matrix, in bytes, that is stored for speed
LEAST_COMPACTED = 256
ROWS_AT_ONCE = 256


class SpanningTree(NamedTuple):
    """Edges in the order that Prim's algorithm adds them from object 0; `targets` are new."""

    sources: Ints
    targets: Ints
    lengths: Floats


def spanning_tree(space: Space, core: int = 1) -> SpanningTree:
    """The minimum spanning tree under HDBSCAN's mutual reachability; `core` = 1 is plain distance.

    An edge is at least as long as the distance from either end to its `core`-th nearest object.
    Ties go to the earliest object outside the tree, and then to the member that was added first.
    """
    handy = 8 * space.n**2 <= min(STORED_MATRIX, memory_limit() / 2)
    if handy and not is_narrow(space):
        space.matrix()  # the search reads most distances thrice
    frontier = _Frontier(space, core)
    edges = [(0, 0, np.inf)]
    with one_blas_thread():
        for _ in track("spanning tree", range(space.n - 1)):
            frontier.absorb(*edges[-1][1:])
            edges.append(frontier.shortest())
    sources, targets, lengths = (np.array(part)[1:] for part in zip(*edges, strict=True))
    return SpanningTree(sources, targets, lengths)


def _neighbourhoods(space: Space, core: int) -> Nearest:
    """Each object's nearest neighbours, if core distances need them or they are cheap to find."""
    cheap = isinstance(space.points, np.ndarray) or isinstance(space.quickest(), MatrixSpace)
    if core > 1 or cheap:
        return nearest(space, min(core + NEIGHBOURS, space.n))
    return Nearest(np.arange(space.n)[:, None], np.zeros((space.n, 1)))


class _Frontier:
    """The objects outside the tree, each with its shortest edge into it.

    A new member updates only its nearest neighbours. Its other edges are deferred until one of them
    could be the shortest; by then many members can be scanned in one matrix product.
    """

    def __init__(self, space: Space, core: int) -> None:
        n = space.n
        self.neighbours, distances = _neighbourhoods(space, core)
        self.cores = np.partition(distances, core - 1, axis=1)[:, core - 1].copy()
        self.reaches = distances.max(axis=1).tolist()  # a lower bound on edges to non-neighbours
        self.offers = self._reachability(np.arange(n)[:, None], self.neighbours, distances)
        self.copies_add_nothing = space.points is not None
        self.waiting: list[int] = []
        self.horizon = np.inf  # a lower bound on all deferred edges

        self.bounds, self.tile = bounds_for(space), space.tile() ** 2
        self.ids, self.place_of, self.inside = np.arange(n), np.arange(n), bytearray(n)
        self.outside = n
        # Indexed like `ids`: the shortest edge known, and the shortest from fully scanned members.
        self.lengths, self.sources = np.full(n, np.inf), np.zeros(n, int)
        self.scanned = self.lengths.copy()
        self.cutoffs = self.bounds.as_bound(self.lengths.copy())  # bounds above these cannot help

    def absorb(self, member: int, length: float) -> None:
        # Single numbers come several times quicker through a memoryview.
        lengths: Any = self.lengths.data
        inside, place_of = self.inside, self.place_of.data
        inside[member] = True
        lengths[place_of[member]], self.cutoffs[place_of[member]] = np.inf, -np.inf
        self.outside -= 1
        if length == 0 and self.copies_add_nothing:
            return
        offers = zip(self.neighbours[member].tolist(), self.offers[member].tolist(), strict=True)
        for other, offer in offers:
            if not inside[other] and offer < lengths[place := place_of[other]]:
                lengths[place], self.sources[place] = offer, member
        self.waiting.append(member)
        self.horizon = min(self.horizon, self.reaches[member])

    def shortest(self) -> tuple[int, int, float]:
        if len(self.ids) > max(1.1 * self.outside, LEAST_COMPACTED):
            self._compact()
        place = self.lengths.argmin()
        if self.lengths[place] >= self.horizon:
            self._scan_waiting()
            place = self.lengths.argmin()
        return self.sources.item(place), self.ids.item(place), self.lengths.item(place)

    def _scan_waiting(self) -> None:
        members = np.array(self.waiting)
        self.waiting, self.horizon = [], np.inf

        def scan(columns: slice) -> None:
            for rows in slices(len(members), ROWS_AT_ONCE):
                self._scan(members[rows], columns)

        parallel_map(scan, slices(len(self.ids), self.tile // min(len(members), ROWS_AT_ONCE)))

    def _scan(self, members: Ints, columns: slice) -> None:
        lower = self.bounds.lower(members, columns)
        near = np.flatnonzero(lower.min(axis=0) < self.cutoffs[columns])
        if not len(near):
            return
        lower, near = lower.take(near, axis=1), near + columns.start
        targets = self.ids[near]
        lengths, rows = self._best_edges(members, targets, lower)
        shorter = lengths < self.scanned[near]
        near, lengths = near[shorter], lengths[shorter]
        self.lengths[near] = self.scanned[near] = lengths
        self.sources[near] = members[rows[shorter]]
        improvable = lengths > self.cores[targets[shorter]]
        self.cutoffs[near] = np.where(improvable, self.bounds.as_bound(lengths), -np.inf)

    def _best_edges(self, members: Ints, targets: Ints, lower: Floats) -> tuple[Floats, Ints]:
        """For each target, its shortest edge's length and the first of `members` that has it."""

        def measured(a: Ints, b: Ints) -> Floats:
            ends = members[a], targets[b]
            return self._reachability(*ends, self.bounds.exact(*ends, lower[a, b]))

        rows = lower.argmin(axis=0)
        lengths = measured(rows, np.arange(len(targets)))
        if len(members) > 1:  # the lowest bound need not be the shortest edge
            a, b = true_cells(lower <= self.bounds.as_bound(lengths))
            found = measured(a, b)
            np.minimum.at(lengths, b, found)
            rows.fill(len(members))
            np.minimum.at(rows, b, np.where(found == lengths[b], a, len(members)))
        return lengths, rows

    def _reachability(self, a: Ints, b: Ints, distances: Floats) -> Floats:
        return np.maximum(np.maximum(distances, self.cores[a]), self.cores[b])

    def _compact(self) -> None:
        kept = np.flatnonzero(~np.frombuffer(self.inside, bool)[self.ids])
        self.ids, self.cutoffs = self.ids[kept], self.cutoffs[kept]
        self.lengths, self.scanned = self.lengths[kept], self.scanned[kept]
        self.sources = self.sources[kept]
        self.place_of[self.ids] = np.arange(len(kept))
        self.bounds = self.bounds.towards(self.ids)
