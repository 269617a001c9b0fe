"""The minimum spanning tree: by Prim's method, or by Borůvka's where near pairs are cheap."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows
from clang_dsl.core.distances.blocks import CACHED
from clang_dsl.core.distances.bounds import is_narrow
from clang_dsl.core.distances.nearest import nearest, suits_a_tree
from clang_dsl.core.distances.space import CoordinateSpace, MatrixSpace, Space
from clang_dsl.core.threads import parallel_map, slices
from clang_dsl.core.trees.cut import roots
from clang_dsl.core.trees.exits import Exits, search_for
from clang_dsl.limits import memory_limit
from clang_dsl.progress import track

FEW_OBJECTS = 2000
STORED_MATRIX = 1e9  # the largest distance matrix, in bytes, that is stored for speed
STEPS_BETWEEN_SWEEPS = 256
NEIGHBOURS = 7  # found for each object, beyond those that set its core distance


class SpanningTree(NamedTuple):
    """Edges, from the shortest up."""

    sources: Ints
    targets: Ints
    lengths: Floats


def spanning_tree(space: Space, core: int = 1) -> SpanningTree:
    """The minimum spanning tree under HDBSCAN's mutual reachability; `core` = 1 is plain distance.

    An edge is at least as long as the distance from either end to its `core`-th nearest object.
    """
    if _suits_a_matrix(space):
        space.matrix()
        return _prim(space.quickest(), core)
    # With neither a k-d tree nor matrix products, Borůvka's rounds measure each pair many times.
    if core == 1 and isinstance(space, CoordinateSpace) and not suits_a_tree(space):
        return _prim(space, core)
    return _boruvka(space, core)


def _suits_a_matrix(space: Space) -> bool:
    """Whether holding every distance is quicker than searching for the near ones."""
    if space.n <= FEW_OBJECTS or isinstance(space.quickest(), MatrixSpace):
        return True
    fits = 8 * space.n**2 <= min(STORED_MATRIX, memory_limit() / 2)
    return fits and not (is_narrow(space) or suits_a_tree(space))


def _prim(space: Space, core: int) -> SpanningTree:
    """Grow the tree from object 0. Ties, which are common, fall as in scikit-learn's HDBSCAN."""
    n = space.n
    cores = np.zeros(n)

    def find_cores(rows: slice) -> None:
        cores[rows] = np.partition(space.between(rows, slice(None)), core - 1, axis=1)[:, core - 1]

    if core > 1:
        parallel_map(find_cores, slices(n, 8 * CACHED // n))
    objects, shortest, offering = np.arange(n), np.full(n, np.inf), np.zeros(n, int)
    between: Callable[[Rows, slice], Floats] = space.between
    sources, targets, lengths = np.empty(n - 1, int), np.empty(n - 1, int), np.empty(n - 1)
    place = 0
    for edge in track("spanning tree", range(n - 1)):
        newest = objects[place]
        offers = np.maximum(between(slice(newest, newest + 1), slice(None))[0], cores)
        np.maximum(offers, cores[place], out=offers)
        cores[place] = offers[place] = shortest[place] = np.inf  # no more offers reach it
        offering[offers < shortest] = newest
        np.minimum(shortest, offers, out=shortest)
        if edge % STEPS_BETWEEN_SWEEPS == 0 and not isinstance(space, MatrixSpace):
            outside = cores < np.inf  # only these need to be measured from now on
            objects, cores = objects[outside], cores[outside]
            shortest, offering = shortest[outside], offering[outside]
            between = space.towards(objects)
        place = int(shortest.argmin())
        sources[edge], targets[edge] = offering[place], objects[place]
        lengths[edge] = shortest[place]
    order = np.argsort(lengths)  # scikit-learn's sort is not stable either
    return SpanningTree(sources[order], targets[order], lengths[order])


def _boruvka(space: Space, core: int) -> SpanningTree:
    """In each round, the parts of the forest join along their shortest exits (Borůvka 1926).

    Most exits lead to a near neighbour. A search is needed only once no such exit is certain.
    """
    n = space.n
    neighbours, distances = nearest(space, min(core + NEIGHBOURS, n))
    cores = np.partition(distances, core - 1, axis=1)[:, core - 1].copy()
    floors = distances.max(axis=1)  # no edge to another object is shorter
    a, b = np.arange(n).repeat(neighbours.shape[1]), neighbours.ravel()
    lengths = np.maximum(np.maximum(distances, cores[:, None]), cores[neighbours]).ravel()
    del neighbours, distances  # with a large `core`, they take most of the memory
    search, parts, count = search_for(space, cores), np.arange(n), n
    edges = [(a[:0], b[:0], lengths[:0])]
    for halvings in track("spanning tree", range(n.bit_length() - 1, -1, -1)):
        while count > 1 << halvings:
            leaving = np.flatnonzero(parts[a] != parts[b])
            a, b, lengths = a[leaving], b[leaving], lengths[leaving]
            exits = Exits(parts, count)
            exits.offer(a, b, lengths)
            certain = np.ones(count, bool)
            certain[parts[floors < exits.lengths[parts]]] = False
            if 8 * np.count_nonzero(certain) < count:
                largest = np.bincount(parts).argmax()  # the others will come to it
                search(exits, floors, (floors < exits.lengths[parts]) & (parts != largest))
                certain = np.arange(count) != largest
                floors = np.where(certain[parts], np.maximum(floors, exits.lengths[parts]), floors)
            leads_to = _without_circles(np.where(certain, parts[exits.targets], np.arange(count)))
            taken = leads_to != np.arange(count)
            edges.append((exits.sources[taken], exits.targets[taken], exits.lengths[taken]))
            parts = (np.cumsum(~taken) - 1)[roots(leads_to)][parts]
            count -= int(np.count_nonzero(taken))
    a, b, lengths = map(np.concatenate, zip(*edges, strict=True))
    order = np.argsort(lengths, kind="stable")
    return SpanningTree(a[order], b[order], lengths[order])


def _without_circles(leads_to: Ints) -> Ints:
    """Make the lowest part of each circle lead to itself. A circle's exits are equally long."""
    lowest, ahead = np.arange(len(leads_to)), leads_to
    for _ in range(len(leads_to).bit_length()):
        lowest, ahead = np.minimum(lowest, lowest[ahead]), ahead[ahead]
    leads_to[lowest[ahead]] = lowest[ahead]
    return leads_to
