"""The minimum spanning tree, by Prim's method, without a matrix of distances."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.screens import screen
from clang_dsl.core.distances.space import Space
from clang_dsl.core.threads import one_blas_thread
from clang_dsl.progress import track

LEAST_COMPACTED = 256


class SpanningTree(NamedTuple):
    """Edge i brings `targets[i]` into a tree that starts from object 0."""

    sources: Ints
    targets: Ints
    lengths: Floats


def spanning_tree(space: Space, cores: Floats | None = None) -> SpanningTree:
    """With `cores`, no edge counts as shorter than the core distance of either end."""
    n = space.n
    tree = SpanningTree(np.empty(n - 1, int), np.empty(n - 1, int), np.empty(n - 1))
    frontier = _Frontier(space, np.zeros(n) if cores is None else cores)
    newest = 0
    with one_blas_thread():
        for edge in track("spanning tree", range(n - 1)):
            frontier.absorb(newest)
            if len(frontier.ids) > max(1.1 * (n - edge), LEAST_COMPACTED):
                frontier.compact()
            newest = int(frontier.lengths.argmin())
            tree.sources[edge], tree.targets[edge] = frontier.sources[newest], frontier.ids[newest]
            tree.lengths[edge] = frontier.lengths[newest]
    return tree


class _Frontier:
    """The objects outside the tree, each with its shortest edge into it."""

    def __init__(self, space: Space, cores: Floats) -> None:
        self.screen = screen(space)
        self.ids = np.arange(space.n)
        self.cores = cores
        self.sources = np.zeros(space.n, int)
        self.lengths = np.full(space.n, np.inf)  # infinite again once in the tree
        # Only a floor below its object's level can mean a shorter edge.
        self.levels = np.full(space.n, np.inf, self.screen.floors(slice(0, 1)).dtype)

    def absorb(self, place: int) -> None:
        self.lengths[place], self.levels[place] = np.inf, -np.inf
        floors = self.screen.floors(slice(place, place + 1))[0]
        near = (floors < self.levels).nonzero()[0]
        if not len(near):
            return
        cores = self.cores[near]
        lengths = np.maximum(self.screen.exact(place, near, floors[near]), cores)
        np.maximum(lengths, self.cores[place], out=lengths)
        shorter = (lengths < self.lengths[near]).nonzero()[0]
        if len(shorter):
            near, lengths = near[shorter], lengths[shorter]
            self.lengths[near], self.sources[near] = lengths, self.ids[place]
            improvable = lengths > cores[shorter]
            self.levels[near] = np.where(improvable, self.screen.level(lengths), -np.inf)

    def compact(self) -> None:
        outside = np.flatnonzero(self.lengths < np.inf)
        self.screen = self.screen.take(outside)
        self.ids, self.cores = self.ids[outside], self.cores[outside]
        self.sources, self.lengths = self.sources[outside], self.lengths[outside]
        self.levels = self.levels[outside]
