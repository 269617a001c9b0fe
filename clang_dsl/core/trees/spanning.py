"""The minimum spanning tree: by Prim's method on a matrix, or by Borůvka's rounds without one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import CACHED
from clang_dsl.core.distances.bounds import is_narrow
from clang_dsl.core.distances.nearest import nearest
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.core.threads import parallel_map, slices
from clang_dsl.core.trees.cut import roots
from clang_dsl.core.trees.exits import Exits, search_for
from clang_dsl.limits import memory_limit
from clang_dsl.progress import track

FEW_OBJECTS = 2000
STORED_MATRIX = 1e9  # the largest distance matrix, in bytes, that is stored for speed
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
    return _prim(space.matrix(), core) if _suits_a_matrix(space) else _boruvka(space, core)


def _suits_a_matrix(space: Space) -> bool:
    """Whether holding every distance is quicker than searching for the near ones."""
    if space.n <= FEW_OBJECTS or isinstance(space.quickest(), MatrixSpace):
        return True
    return not is_narrow(space) and 8 * space.n**2 <= min(STORED_MATRIX, memory_limit() / 2)


def _prim(matrix: Floats, core: int) -> SpanningTree:
    """Grow the tree from object 0. Ties, which are common, fall as in scikit-learn's HDBSCAN."""
    n = len(matrix)
    cores = np.empty(n)

    def find_cores(rows: slice) -> None:
        cores[rows] = np.partition(matrix[rows], core - 1, axis=1)[:, core - 1]

    parallel_map(find_cores, slices(n, 8 * CACHED // n))
    shortest, sources = np.full(n, np.inf), np.zeros(n, int)
    targets, lengths, newest = np.empty(n - 1, int), np.empty(n - 1), 0
    for edge in track("spanning tree", range(n - 1)):
        offers = np.maximum(matrix[newest], cores)
        np.maximum(offers, cores[newest], out=offers)
        cores[newest] = offers[newest] = shortest[newest] = np.inf  # no more offers reach it
        sources[offers < shortest] = newest
        newest = int(np.minimum(shortest, offers, out=shortest).argmin())
        targets[edge], lengths[edge] = newest, shortest[newest]
    order = np.argsort(lengths)  # scikit-learn's sort is not stable either
    return SpanningTree(sources[targets[order]], targets[order], lengths[order])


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
