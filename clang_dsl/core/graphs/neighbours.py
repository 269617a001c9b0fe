"""The nearest-neighbour graph of any space, with self-tuning weights."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.nearest import nearest
from clang_dsl.core.distances.space import Space
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.limits import require_memory

BYTES_PER_LINK = 120
EXACT_OBJECTS = 30_000  # among more points, neighbours are approximate
TREE_COLUMNS = 5  # unless they have so few columns that a k-d tree is as quick
ROUNDING = 1e-10  # distances that differ by less than this share are tied
FARTHEST = 5.0  # in units of σ: an outlier's edges are faint, but they stay


class NeighbourGraph(Graph):
    """A nearest-neighbour graph. It keeps its `space`, so that choosing c can use silhouettes."""

    space: Space | None = None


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
    others, distances = _others(space, k)
    reach = distances.max(axis=1)
    positive = reach[reach > 0]
    root = np.sqrt(np.maximum(reach, positive.min() if len(positive) else 1.0))
    weights = np.exp(-(np.minimum(distances / root[:, None] / root[others], FARTHEST) ** 2))
    objects = np.arange(n)[:, None]
    links = np.minimum(objects, others) * n + np.maximum(objects, others)
    pairs, first = np.unique(links, return_index=True)
    graph = NeighbourGraph(n, pairs // n, pairs % n, weights.ravel()[first])
    graph.space = space
    return graph


def _others(space: Space, k: int) -> tuple[Ints, Floats]:
    """Each object's k neighbours, and their distances."""
    points, search = space.points, None
    is_wide = isinstance(points, np.ndarray) and points.shape[1] > TREE_COLUMNS
    if is_wide and space.n > EXACT_OBJECTS:
        from clang_dsl.core.graphs import cells

        search = cells.by_cells
    objects, distances = nearest(space, k + 1, ROUNDING, search)
    others = objects != np.arange(space.n)[:, None]
    others[others.all(axis=1), -1] = False  # earlier copies of an object may crowd it out
    return objects[others].reshape(-1, k), distances[others].reshape(-1, k)
