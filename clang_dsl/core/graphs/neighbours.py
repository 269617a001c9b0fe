"""The nearest-neighbour graph of any space, with self-tuning weights."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.space import Space
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.threads import parallel_map, slices
from clang_dsl.limits import require_memory

BLOCK = 4_000_000  # distances held at a time, per thread
TREE_OBJECTS = 4000  # below this, comparing all pairs is quicker than importing a tree
TREE_FEATURES = 10
BYTES_PER_LINK = 120
ROUNDING = 1e-10  # distances that differ by less than this share are tied
FARTHEST = 5.0  # in units of σ: an outlier's edges are faint, but they stay


def neighbour_graph(space: Space, neighbors: int) -> Graph:
    """Joins i and j if either is among the other's nearest, with weight exp(−d² / σi σj).

    σ is the distance to the last of an object's neighbours. Ties go to the earlier object.
    """
    k = min(neighbors, space.n - 1)
    return space.remember(("neighbour graph", k), lambda: _graph(space.unsquared(), k))


def _graph(space: Space, k: int) -> Graph:
    n = space.n
    if k < 1:
        return Graph(n, np.zeros(0, int), np.zeros(0, int), np.zeros(0))
    job = f"a graph of {n:,} objects with {k:,} neighbours each"
    require_memory(BYTES_PER_LINK * n * k, job, ["lower neighbors="])
    nearest, distances = _nearest(space, k)
    reach = distances.max(axis=1)
    positive = reach[reach > 0]
    root = np.sqrt(np.maximum(reach, positive.min() if len(positive) else 1.0))
    weights = np.exp(-(np.minimum(distances / root[:, None] / root[nearest], FARTHEST) ** 2))
    objects = np.arange(n)[:, None]
    links = np.minimum(objects, nearest) * n + np.maximum(objects, nearest)
    pairs, first = np.unique(links, return_index=True)
    return Graph(n, pairs // n, pairs % n, weights.ravel()[first])


def _nearest(space: Space, k: int) -> tuple[Ints, Floats]:
    """Each object's k neighbours, and their distances up to a common factor."""
    points = space.points
    if (
        isinstance(points, np.ndarray)
        and space.n >= TREE_OBJECTS
        and points.shape[1] <= TREE_FEATURES
    ):
        nearest, distances = _by_tree(points, k)
        return nearest, distances**space.power
    blocks = slices(space.n, BLOCK // space.n)
    found = parallel_map(lambda rows: _in_block(space, rows, k), blocks, "nearest neighbours")
    return np.vstack([part[0] for part in found]), np.vstack([part[1] for part in found])


def _in_block(space: Space, rows: slice, k: int) -> tuple[Ints, Floats]:
    block = np.array(space.between(rows, slice(None)), order="C")
    np.fill_diagonal(block[:, rows], np.inf)
    last = np.partition(block, k - 1, axis=1)[:, k - 1 : k]
    chosen = block <= last * (1 + ROUNDING)
    crowded = np.flatnonzero(np.count_nonzero(chosen, axis=1) > k)
    tied = chosen[crowded] & (block[crowded] >= last[crowded] * (1 - ROUNDING))
    room = k - np.count_nonzero(chosen[crowded] & ~tied, axis=1)
    chosen[crowded] &= ~tied | (tied.cumsum(axis=1, dtype=np.int32) <= room[:, None])
    places = np.flatnonzero(chosen).reshape(-1, k)
    return places % space.n, block.ravel()[places]


def _by_tree(points: Floats, k: int) -> tuple[Ints, Floats]:
    points = np.ldexp(points, -np.frexp(np.abs(points).max())[1])  # exact, so ties stay ties
    order = np.lexsort(points.T)
    new = np.append(True, (points[order[1:]] != points[order[:-1]]).any(axis=1))
    spot = np.cumsum(new) - 1
    # Of many equal points, only the first k + 1 can be anyone's neighbour.
    copy = np.arange(len(points)) - np.flatnonzero(new)[spot]
    candidates = np.sort(order[copy <= k])
    nearest, distances = _query(points[candidates], points[order[new]], k + 1)
    spot_of = spot[np.argsort(order)]
    nearest, distances = candidates[nearest[spot_of]], distances[spot_of]
    others = nearest != np.arange(len(points))[:, None]
    others[others.all(axis=1), -1] = False
    return nearest[others].reshape(-1, k), distances[others].reshape(-1, k)


def _query(points: Floats, spots: Floats, k: int) -> tuple[Ints, Floats]:
    """The k points nearest to each spot. Where the last place is tied, it looks further."""
    from scipy.spatial import KDTree

    tree = KDTree(points)
    nearest, distances = np.empty((len(spots), k), int), np.empty((len(spots), k))
    unsure, width = np.arange(len(spots)), k + 1
    while len(unsure):
        lengths, found = tree.query(spots[unsure], width, workers=-1)
        best = np.lexsort((found, lengths))[:, :k]
        nearest[unsure] = np.take_along_axis(found, best, axis=1)
        distances[unsure] = lengths[:, :k]
        unsure, width = unsure[lengths[:, k - 1] == lengths[:, -1]], 2 * width
    return nearest, distances
