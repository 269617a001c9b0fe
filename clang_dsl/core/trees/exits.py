"""Finds the shortest edge out of each part of a forest, for Borůvka's rounds."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.distances.blocks import CACHED
from clang_dsl.core.distances.bounds import DistanceBounds, bounds_for, true_cells
from clang_dsl.core.distances.coordinates import Coordinates
from clang_dsl.core.distances.space import Space
from clang_dsl.core.threads import parallel_map, slices

TREE_CELL = 50  # a k-d tree pays from this many objects times 2 ** columns

Edges = tuple[Ints, Ints, Floats]


class Exits:
    """The shortest edge known so far from each part to another. `parts` gives each object's."""

    def __init__(self, parts: Ints, count: int) -> None:
        self.parts = parts
        self.sources, self.targets = np.zeros(count, int), np.zeros(count, int)
        self.lengths = np.full(count, np.inf)

    def offer(self, a: Ints, b: Ints, lengths: Floats) -> None:
        """Consider these edges between different parts, from both ends."""
        for sources, targets in (a, b), (b, a):
            parts = self.parts[sources]
            np.minimum.at(self.lengths, parts, lengths)
            best = np.flatnonzero(lengths == self.lengths[parts])
            self.sources[parts[best]], self.targets[parts[best]] = sources[best], targets[best]


#: Takes the exits, a floor under each object's unknown edges, and which objects to search from.
Search = Callable[[Exits, Floats, Bools], None]


def search_for(space: Space, cores: Floats) -> Search:
    """The quickest search in this space. No edge is shorter than the `cores` of its ends."""
    if space.coordinates and space.n >= TREE_CELL << space.coordinates.points.shape[1]:
        return _Boxes(space.coordinates, cores).search
    return partial(_search_all, bounds_for(space), cores)


def _search_all(
    bounds: DistanceBounds, cores: Floats, exits: Exits, floors: Floats, asking: Bools
) -> None:
    """Compare the objects with all others, and measure only the likely edges exactly."""
    parts = exits.parts
    targets = np.argsort(parts, kind="stable")  # so that each part is a range of columns
    bounds = bounds.towards(targets)
    ends = np.cumsum(np.bincount(parts)).tolist()
    starts = [0, *ends]

    def scan(rows: Ints) -> Edges:
        def measured(a: Ints, b: Ints) -> Edges:
            i, j = rows[a], targets[b]
            lengths = bounds.exact(i, j, lower[a, b])
            return i, j, np.maximum(lengths, np.maximum(cores[i], cores[j]))

        lower = np.require(bounds.lower(rows, slice(None)), requirements=["OWNDATA", "WRITEABLE"])
        own, places = np.unique(parts[rows], return_inverse=True)
        for place, part in enumerate(own.tolist()):
            lower[places == place, starts[part] : ends[part]] = np.inf
        closest = lower.argmin(axis=1)
        likely = measured(np.arange(len(rows)), closest)
        limits = exits.lengths[own]
        np.minimum.at(limits, places, likely[2])
        cutoffs = bounds.as_bound(limits[places])
        near = np.flatnonzero(
            (lower[np.arange(len(rows)), closest] <= cutoffs) & (floors[rows] < limits[places])
        )
        a, b = true_cells(lower[near] <= cutoffs[near, None])
        i, j, lengths = map(np.concatenate, zip(likely, measured(near[a], b), strict=True))
        order = np.lexsort((lengths, parts[i]))
        best = order[np.unique(parts[i[order]], return_index=True)[1]]
        return i[best], j[best], lengths[best]

    rows = targets[asking[targets]]
    for edges in parallel_map(scan, [rows[it] for it in slices(len(rows), bounds.rows_at_once)]):
        exits.offer(*edges)


class _Boxes:
    """A k-d tree, searched against itself (March, Ram and Gray 2010), many pairs of boxes at once.

    Each level is a list of boxes with equally many points, down to the points themselves. Pairs of
    boxes that lie in one part, or too far apart to give a shorter exit, are dropped.
    """

    def __init__(self, coordinates: Coordinates, cores: Floats) -> None:
        self.coordinates, self.cores, points = coordinates, cores, coordinates.points
        halvings = max(len(points).bit_length() - 3, 0)
        leaf = -(-len(points) >> halvings)
        self.counts = [1 << level for level in range(halvings + 1)] + [leaf << halvings]
        order = np.arange(self.counts[-1]) * len(points) // self.counts[-1]  # some come twice
        columns = np.ascontiguousarray(points.T)
        for count in self.counts[:-2]:
            boxes = order.reshape(count, -1)
            sample = columns[:, boxes[:, :: max(boxes.shape[1] // 16, 1)].T]
            along = columns[np.ptp(sample, axis=1).argmax(axis=0)[:, None], boxes]
            halves = np.argpartition(along, boxes.shape[1] // 2, axis=1)
            order = np.take_along_axis(boxes, halves, axis=1).ravel()
        self.order = order
        self.lows = self._by_level(np.minimum, points)
        self.highs = self._by_level(np.maximum, points)

    def _by_level(self, combine: np.ufunc, values: Floats | Ints) -> list:
        """The values of each box's points, combined."""
        levels = [values[self.order]]
        for count in reversed(self.counts[:-1]):
            step = len(levels[0]) // count
            levels.insert(0, combine.reduce([levels[0][first::step] for first in range(step)]))
        return levels

    def search(self, exits: Exits, floors: Floats, asking: Bools) -> None:
        parts, last = exits.parts, len(self.counts) - 1
        least, most = self._by_level(np.minimum, parts), self._by_level(np.maximum, parts)
        to_floors = self._by_level(np.minimum, floors)
        from_floors = self._by_level(np.minimum, np.where(asking, floors, np.inf))
        self._try(exits, self.order[:-1], self.order[1:])  # gives every part some exit
        work = len(parts)
        waiting = [(0, 0, np.zeros(1, int), np.zeros(1, int))]
        while waiting:
            here, there, a, b = waiting.pop()  # two levels, and a box of each for every pair
            if (work := work + len(a)) > len(parts):  # exits shorten as the search goes on
                limits = self._by_level(np.maximum, np.where(asking, exits.lengths[parts], 0))
                work = 0
            if here <= there:
                (a, b), here = self._opened(here, a, b), here + 1
            else:
                (b, a), there = self._opened(there, b, a), there + 1
            part = least[here][a]
            is_pure = part == most[here][a]
            limit = np.where(is_pure, exits.lengths[part], limits[here][a])
            apart = ~is_pure | (least[there][b] != part) | (most[there][b] != part)
            kept = apart & (np.maximum(from_floors[here][a], to_floors[there][b]) < limit)
            a, b, limit = a[kept], b[kept], limit[kept]
            gaps = self._gaps(here, a, there, b)
            kept = gaps < limit
            a, b, gaps = a[kept], b[kept], gaps[kept]
            if here == there:  # an edge between the boxes' first points may lower the limits
                step = self.counts[-1] // self.counts[here]
                self._try(exits, self.order[a * step], self.order[b * step])
            if there < last:
                runs = slices(len(a), CACHED // 8)
                waiting += [(here, there, a[run], b[run]) for run in reversed(runs)]

    def _opened(self, level: int, boxes: Ints, partners: Ints) -> tuple[Ints, Ints]:
        step = self.counts[level + 1] // self.counts[level]
        return (step * boxes + np.arange(step)[:, None]).T.ravel(), partners.repeat(step)

    def _gaps(self, here: int, a: Ints, there: int, b: Ints) -> Floats:
        below = self.lows[there].take(b, axis=0) - self.highs[here].take(a, axis=0)
        above = self.lows[here].take(a, axis=0) - self.highs[there].take(b, axis=0)
        gaps = np.maximum(np.maximum(below, above, out=below), 0, out=below)
        return self.coordinates.lengths(gaps)

    def _try(self, exits: Exits, a: Ints, b: Ints) -> None:
        leaving = exits.parts[a] != exits.parts[b]
        a, b = a[leaving], b[leaving]
        lengths = self.coordinates.paired(a, b)
        exits.offer(a, b, np.maximum(lengths, np.maximum(self.cores[a], self.cores[b])))
