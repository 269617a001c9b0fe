"""Exact k-nearest-neighbour search, without a matrix of distances."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows
from clang_dsl.core.distances.bounds import DistanceBounds, bounds_for, true_cells
from clang_dsl.core.distances.coordinates import NORMS, Coordinates
from clang_dsl.core.distances.space import Space
from clang_dsl.core.threads import cores, parallel_map, slices
from clang_dsl.limits import require_memory

BUNDLE = 16  # columns that the first pass reduces to their minimum
TREE_OBJECTS = 4000  # below this, comparing all pairs is quicker than importing a tree
TREE_CELL = 200  # a k-d tree pays from this many objects times 2 ** dimensions
BYTES_PER_NEIGHBOUR = 64


class Nearest(NamedTuple):
    """Both are n × k, with neighbours in order of index. An object is its own neighbour."""

    objects: Ints
    distances: Floats


PointSearch = Callable[[Floats, int, int, float], Nearest]  # of points, power, k and tolerance


def nearest(
    space: Space, k: int, tolerance: float = 0.0, search: PointSearch | None = None
) -> Nearest:
    """The k nearest objects to each. Distances within a relative `tolerance` go by lower index.

    A `search` replaces the exact one for dense points.
    """
    job = f"the {k:,} nearest of each of {space.n:,} objects"
    require_memory(BYTES_PER_NEIGHBOUR * space.n * k, job, ["ask for fewer"])
    if space.coordinates is None:
        return _by_bounds(bounds_for(space), space.n, k, tolerance)
    kept, stand_ins = _first_copies(space.coordinates.points, k)
    if len(kept) < space.n:
        space = space.take(kept)
    assert space.coordinates
    if search:
        found = search(space.coordinates.points, space.power, k, tolerance)
    elif suits_a_tree(space):
        found = _by_tree(space.coordinates, k, tolerance)
    else:
        found = _by_bounds(bounds_for(space), space.n, k, tolerance)
    return Nearest(kept[found.objects[stand_ins]], found.distances[stand_ins])


def suits_a_tree(space: Space) -> bool:
    """Whether a k-d tree is quicker than comparing all pairs."""
    if space.coordinates is None or space.n < TREE_OBJECTS:
        return False
    return space.n // TREE_CELL >= 1 << space.coordinates.points.shape[1]


def _first_copies(points: Floats, k: int) -> tuple[Ints, Ints]:
    """Drop duplicates past the k-th. Return the rows kept, and each point's copy among them."""
    along = np.einsum("ij,j->i", points, np.sin(np.arange(1, points.shape[1] + 1)))
    order = np.argsort(along, kind="stable")
    repeats = np.flatnonzero(along[order[1:]] == along[order[:-1]]) + 1
    new = np.ones(len(points), bool)
    new[repeats] = (points[order[repeats]] != points[order[repeats - 1]]).any(axis=1)
    first = np.flatnonzero(new)[np.cumsum(new) - 1]
    kept = np.sort(order[np.arange(len(points)) - first < k])
    stand_ins = np.empty(len(points), int)
    stand_ins[order] = np.searchsorted(kept, order[first])
    return kept, stand_ins


def _by_bounds(search: DistanceBounds, n: int, k: int, tolerance: float) -> Nearest:
    def of(rows: slice) -> Nearest:
        return nearest_of(search, rows, k, tolerance)

    found = parallel_map(of, slices(n, search.rows_at_once), "nearest neighbours")
    return Nearest(*map(np.vstack, zip(*found, strict=True)))


def nearest_of(
    search: DistanceBounds, rows: Rows, k: int, tolerance: float, targets: Ints | None = None
) -> Nearest:
    """The k nearest to each of `rows`. `targets` are those that `search` was turned towards."""
    lower = np.ascontiguousarray(search.lower(rows, slice(None)))
    count, n = lower.shape
    size = min(BUNDLE, n // (BUNDLE * k) + 1)
    bundles, rest = divmod(n, size)  # bundle j holds the columns j, j + bundles and so on
    least = lower[:, : n - rest].reshape(count, size, bundles).min(axis=1)
    np.minimum(least[:, :rest], lower[:, n - rest :], out=least[:, :rest])
    far_enough = search.upper(rows, np.partition(least, k - 1, axis=1)[:, k - 1])
    limits = search.as_bound(far_enough * (1 + tolerance))
    a, b = true_cells(least <= limits[:, None])
    columns = b[:, None] + np.arange(0, n, bundles)
    cells = columns + n * a[:, None]
    near = (lower.take(cells, mode="clip") <= limits[a, None]) & (columns < n)
    a, b = np.divmod(np.sort(cells[near]), n)
    others, counts = b if targets is None else targets[b], np.bincount(a)
    filled = np.arange(counts.max()) < counts[:, None]
    objects, distances = np.zeros(filled.shape, int), np.full(filled.shape, np.inf)
    objects[filled], distances[filled] = others, search.exact(np.r_[rows][a], others, lower[a, b])
    return _first(Nearest(objects, distances), k, tolerance)


def _by_tree(coordinates: Coordinates, k: int, tolerance: float) -> Nearest:
    """Search a k-d tree, asking for more neighbours wherever the k-th is tied."""
    from scipy.spatial import KDTree

    points, norm = coordinates.points, NORMS[coordinates.metric]
    n, tree = len(points), KDTree(points)
    found = Nearest(np.empty((n, k), int), np.empty((n, k)))
    unsure, width = tree.indices, k + 1  # in the tree's order, which suits the cache
    while len(unsure):
        lengths, objects = tree.query(
            points[unsure], [*range(1, min(width, n) + 1)], p=norm, workers=cores()
        )
        sure = (lengths[:, -1] > lengths[:, k - 1] * (1 + tolerance)) | (width >= n)
        rows, objects = unsure[sure], np.sort(objects[sure], axis=1)
        distances = coordinates.paired(rows.repeat(objects.shape[1]), objects.ravel())
        best = _first(Nearest(objects, distances.reshape(objects.shape)), k, tolerance)
        found.objects[rows], found.distances[rows] = best
        unsure, width = unsure[~sure], 2 * width
    return found


def _first(candidates: Nearest, k: int, tolerance: float) -> Nearest:
    """The k nearest in each row; of tied ones, the leftmost."""
    objects, distances = candidates
    last = np.partition(distances, k - 1, axis=1)[:, k - 1 : k]
    nearer = distances < last * (1 - tolerance)
    tied = (distances <= last * (1 + tolerance)) & ~nearer
    room = k - np.count_nonzero(nearer, axis=1, keepdims=True)
    chosen = nearer | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= room))
    return Nearest(objects[chosen].reshape(-1, k), distances[chosen].reshape(-1, k))
