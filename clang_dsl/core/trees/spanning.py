"""The minimum spanning tree, by Prim's method, without a matrix of distances."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.nearest import Nearest, nearest
from clang_dsl.core.distances.screens import is_narrow, places, screen
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.core.threads import one_blas_thread, parallel_map, slices
from clang_dsl.limits import memory_limit
from clang_dsl.progress import track

NEIGHBOURS = 12  # beyond those that set the core distance
HANDY_MATRIX = 1e9  # bytes
LEAST_COMPACTED = 256
ROWS_AT_ONCE = 256


class SpanningTree(NamedTuple):
    """Edge i brings `targets[i]` into a tree that starts from object 0."""

    sources: Ints
    targets: Ints
    lengths: Floats


def spanning_tree(space: Space, core: int = 1) -> SpanningTree:
    """No edge counts as shorter than the distance from either end to its `core`-th nearest.

    Of tied edges, the tree takes the one to the earliest object, from its oldest member.
    """
    handy = 8 * space.n**2 <= min(HANDY_MATRIX, memory_limit() / 2)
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
    """Where no core distance needs them, neighbours must be cheap to repay their search."""
    cheap = isinstance(space.points, np.ndarray) or isinstance(space.quickest(), MatrixSpace)
    if core > 1 or cheap:
        return nearest(space, min(core + NEIGHBOURS, space.n))
    return Nearest(np.arange(space.n)[:, None], np.zeros((space.n, 1)))


class _Frontier:
    """The objects outside the tree, each with its shortest edge into it.

    A new member offers edges only to its neighbours. Its other edges wait until one of them could
    be the shortest, and by then many members can be scanned in one matrix product.
    """

    def __init__(self, space: Space, core: int) -> None:
        n = space.n
        self.neighbours, distances = _neighbourhoods(space, core)
        self.cores = np.partition(distances, core - 1, axis=1)[:, core - 1].copy()
        self.reaches = distances.max(axis=1).tolist()  # no other edge is shorter
        self.offers = self._reachability(np.arange(n)[:, None], self.neighbours, distances)
        self.copies_add_nothing = space.points is not None
        self.waiting: list[int] = []
        self.horizon = np.inf  # no waiting edge is shorter

        self.screen, self.tile = screen(space), space.tile() ** 2
        self.ids, self.place_of, self.inside = np.arange(n), np.arange(n), bytearray(n)
        self.outside = n
        # By place: the shortest edges known, and the shortest from the members scanned so far.
        self.lengths, self.sources = np.full(n, np.inf), np.zeros(n, int)
        self.scanned = self.lengths.copy()
        self.levels = self.screen.level(self.lengths.copy())  # a higher floor gives no better edge

    def absorb(self, member: int, length: float) -> None:
        # Single numbers come several times quicker through a memoryview.
        lengths: Any = self.lengths.data
        inside, place_of = self.inside, self.place_of.data
        inside[member] = True
        lengths[place_of[member]], self.levels[place_of[member]] = np.inf, -np.inf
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
        floors = self.screen.floors(members, columns)
        near = np.flatnonzero(floors.min(axis=0) < self.levels[columns])
        if not len(near):
            return
        floors, near = floors.take(near, axis=1), near + columns.start
        targets = self.ids[near]
        lengths, rows = self._best_edges(members, targets, floors)
        shorter = lengths < self.scanned[near]
        near, lengths = near[shorter], lengths[shorter]
        self.lengths[near] = self.scanned[near] = lengths
        self.sources[near] = members[rows[shorter]]
        improvable = lengths > self.cores[targets[shorter]]
        self.levels[near] = np.where(improvable, self.screen.level(lengths), -np.inf)

    def _best_edges(self, members: Ints, targets: Ints, floors: Floats) -> tuple[Floats, Ints]:
        """For each target, its shortest edge, and the first row of `floors` that gives it."""

        def measured(a: Ints, b: Ints) -> Floats:
            ends = members[a], targets[b]
            return self._reachability(*ends, self.screen.exact(*ends, floors[a, b]))

        rows = floors.argmin(axis=0)
        lengths = measured(rows, np.arange(len(targets)))
        if len(members) > 1:  # a higher floor may hide a better edge
            a, b = places(floors <= self.screen.level(lengths))
            found = measured(a, b)
            np.minimum.at(lengths, b, found)
            rows.fill(len(members))
            np.minimum.at(rows, b, np.where(found == lengths[b], a, len(members)))
        return lengths, rows

    def _reachability(self, a: Ints, b: Ints, distances: Floats) -> Floats:
        return np.maximum(np.maximum(distances, self.cores[a]), self.cores[b])

    def _compact(self) -> None:
        kept = np.flatnonzero(~np.frombuffer(self.inside, bool)[self.ids])
        self.ids, self.levels, self.scanned = self.ids[kept], self.levels[kept], self.scanned[kept]
        self.lengths, self.sources = self.lengths[kept], self.sources[kept]
        self.place_of[self.ids] = np.arange(len(kept))
        self.screen = self.screen.towards(self.ids)
