"""Linkages by fastcluster's compiled loops (Müllner 2013), and SciPy's format for a tree."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import evenly_spaced
from clang_dsl.core.distances.space import Space

try:
    import _fastcluster as compiled  # `fastcluster` itself imports SciPy, which takes 0.3 s
except ImportError:  # it has no wheel for the newest Python
    compiled = None

METHODS = ("single", "complete", "average", "weighted", "ward", "centroid", "median")
EUCLIDEAN = 0  # fastcluster's number for it
CACHED_OBJECTS = 1000  # more are put in a quicker order, so ties fall otherwise than in SciPy
LANDMARKS = 16
MOST_POINTS = 100_000  # more take minutes in a loop that Ctrl-C cannot stop


def from_distances(space: Space, method: str) -> Floats:
    """The tree of any space, in memory for each pair's distance."""
    order = _by_locality(space) if space.n > CACHED_OBJECTS else np.arange(space.n)
    distances = space.condensed(order)
    if compiled is None:
        from scipy.cluster import hierarchy

        space.require_matrices(0.5)  # SciPy makes a copy
        linkage = hierarchy.linkage(distances, method)
    else:
        linkage = np.empty((space.n - 1, 4))
        compiled.linkage_wrap(space.n, distances, linkage, METHODS.index(method))
    nodes = np.append(order, np.arange(space.n, 2 * space.n - 1))
    linkage[:, :2] = np.sort(nodes[linkage[:, :2].astype(int)], axis=1)
    return linkage


def _by_locality(space: Space) -> Ints:
    """Near objects side by side, and central ones first. The loops then miss the cache far less."""
    distances = space.quickest().between(evenly_spaced(space.n, LANDMARKS), slice(None))
    remoteness = distances.mean(axis=0)
    nearest = distances.argmin(axis=0)
    return np.lexsort((remoteness, distances.mean(axis=1)[nearest]))


def takes_points(n: int) -> bool:
    """Whether `from_points` can build a tree of this size."""
    return compiled is not None and n <= MOST_POINTS


def from_points(points: Floats, method: str) -> Floats:
    """The tree of `single`, `ward`, `centroid` or `median`, in time n² and with no matrix."""
    linkage = np.empty((len(points) - 1, 4))
    compiled.linkage_vector_wrap(near_zero(points), linkage, METHODS.index(method), EUCLIDEAN, None)
    return linkage


def near_zero(points: Floats) -> Floats:
    """A copy without large offsets, which would cost centres their digits. It loses no bit."""
    is_offset = np.ptp(points, axis=0) <= np.abs(points).min(axis=0)
    return np.subtract(points, np.where(is_offset, points[0], 0), order="C")


def as_linkage(sources: Ints, targets: Ints, heights: Floats) -> Floats:
    """SciPy's format: join i makes node n + i from two nodes, at a height, with a size.

    The joins come in order, each as a member of either cluster.
    """
    n = len(heights) + 1
    leaders, nodes, sizes = list(range(n)), list(range(n)), [1] * n
    rows: list[int] = []
    for node, a, b in zip(range(n, 2 * n - 1), sources.tolist(), targets.tolist(), strict=True):
        while leaders[a] != a:
            a = leaders[a]
        while leaders[b] != b:
            b = leaders[b]
        if sizes[a] < sizes[b]:  # so that paths to a leader stay short
            a, b = b, a
        sizes[a] += sizes[b]
        rows += nodes[a], nodes[b], sizes[a]
        leaders[b], nodes[a] = a, node
    a, b, size = np.array(rows, float).reshape(-1, 3).T
    return np.column_stack([np.minimum(a, b), np.maximum(a, b), heights, size])
