"""Cuts an unrooted tree into clusters, by removing one branch at a time.

K is a cluster's scatter: the sum of squared distances between pairs of members, over its size.
"""

from __future__ import annotations

import heapq
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import Fit, Phylogeny
from clang_dsl.core.trees.cut import too_few_groups, without_small
from clang_dsl.core.trees.rooted import from_phylogeny


class _Group(NamedTuple):
    """Some connected leaves, and the best branch to remove among them."""

    change: float  # what removing that branch adds to K; infinite for a single leaf
    first: int  # settles ties
    scatter: float  # K
    places: Ints  # the members' positions in the leaf order
    parted: slice  # those of `places` that are under the branch


def split(space: Space, phylogeny: Phylogeny, c: int, min_size: int) -> Fit:
    """Remove the branch that lowers K most, until c groups have `min_size` members."""
    if min_size == 1 and c > space.n:
        raise too_few_groups(c, min_size, space.n)
    splitter = space.remember(_Splitter, lambda: _Splitter(space.matrix(), phylogeny))
    groups = [splitter.group(np.arange(space.n))]
    large = most = int(space.n >= min_size)
    while large < c:
        if not large:
            raise too_few_groups(c, min_size, most)
        whole = heapq.heappop(groups)
        large -= len(whole.places) >= min_size
        for places in (whole.places[whole.parted], np.delete(whole.places, whole.parted)):
            heapq.heappush(groups, splitter.group(places))
            large += len(places) >= min_size
        most = max(most, large)
    labels = np.empty(space.n, int)
    for label, group in enumerate(groups):
        labels[splitter.order[group.places]] = label
    objective = sum(group.scatter for group in groups if len(group.places) >= min_size)
    return without_small(Fit(labels, objective, phylogeny=phylogeny), min_size)


class _Splitter:
    """Scores every branch by prefix sums: in leaf order, the leaves under it are contiguous."""

    def __init__(self, matrix: Floats, phylogeny: Phylogeny) -> None:
        tree = from_phylogeny(phylogeny)
        starts = tree.firsts()[tree.preorder]
        self.runs = np.stack([starts, starts + tree.sizes()[tree.preorder]])
        self.matrix, self.order = matrix, tree.leaf_order()
        self.known: dict[bytes, _Group] = {}  # choosing c asks for the same groups again

    def group(self, places: Ints) -> _Group:
        key = places.tobytes()
        if key not in self.known:
            self.known[key] = self._measure(places)
        return self.known[key]

    def _measure(self, places: Ints) -> _Group:
        size, rows = len(places), self.order[places]
        if size == 1:
            return _Group(np.inf, int(places[0]), 0.0, places, slice(0))
        sums = np.zeros((size + 1, size + 1))  # 2-D prefix sums of the squared distances
        for place, row in enumerate(rows):
            np.add(sums[place, 1:], np.cumsum(self.matrix[row][rows] ** 2), out=sums[place + 1, 1:])
        runs = np.searchsorted(places, self.runs)
        a, b = runs[:, (runs[0] < runs[1]) & (runs[1] - runs[0] < size)]
        total = sums[-1, -1]
        inside = sums[b, b] - sums[a, b] - sums[b, a] + sums[a, a]
        outside = total - 2 * (sums[b, -1] - sums[a, -1]) + inside
        scatters = (inside / (b - a) + outside / (size - (b - a))) / 2
        best, scatter = scatters.argmin(), float(total / (2 * size))
        parted = slice(a[best], b[best])
        return _Group(scatters[best] - scatter, int(places[0]), scatter, places, parted)
