"""A Monte Carlo test of whether a partition is better than partitions of uniform noise."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.descent import INNER_RUN
from clang_dsl.core.cmeans.hard import inner_kmeans
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.projection import principal_axes
from clang_dsl.core.validity.silhouette import cohesion
from clang_dsl.progress import track

DRAWS = 19  # beating them all is a test at the 5% level
ENOUGH_DRAWS = 5  # the test may stop after this many, if the data is far ahead
FAR_AHEAD = 8  # standard deviations
OBJECTS = 500
OBJECTS_PER_CLUSTER = 10


def mean_silhouette(space: Space, labels: Ints, rng: np.random.Generator) -> float:
    silhouettes = cohesion(space, labels, rng).silhouettes
    return float(np.nan_to_num(silhouettes[labels != NO_CLUSTER]).mean())


def beats_noise(space: Space, labels: Ints, rng: np.random.Generator) -> bool:
    """Whether the silhouette beats that of k-means on uniform data of the same shape."""
    rows = np.flatnonzero(labels != NO_CLUSTER)
    most = max(OBJECTS, OBJECTS_PER_CLUSTER * (labels.max() + 1))
    if len(rows) > most:
        rows = np.sort(rng.choice(rows, most, replace=False))
    if len(rows) < space.n:
        space, labels = space.take(rows), labels[rows]
    c = len(set(labels.tolist()))
    if not 1 < c < space.n or not space.matrix().any():
        return False
    placed = _on_axes(space)
    placed = placed / np.abs(placed).max()
    deviations = placed.std(axis=0)
    silhouette, noise = mean_silhouette(PointSpace(placed), labels, rng), []
    settings = INNER_RUN._replace(epsilon=1e-3, refine=space.n <= 100)
    for _ in track("comparing with noise", range(DRAWS)):
        points = PointSpace(rng.random((space.n, len(deviations))) * deviations)
        found = inner_kmeans(points, c, rng, restarts=2, settings=settings)
        noise.append(mean_silhouette(points, found.labels, rng))
        if noise[-1] >= silhouette:
            return False
        if len(noise) >= ENOUGH_DRAWS and silhouette > np.mean(noise) + FAR_AHEAD * np.std(noise):
            break
    return True


def _on_axes(space: Space) -> Floats:
    """The objects as points, so that they and the noise are measured in the same way."""
    if space.points is None or space.points.shape[1] > space.n:
        axes = principal_axes(MatrixSpace(space.unsquared().matrix()), space.n - 1)
    else:
        axes = principal_axes(space, space.points.shape[1])
    return axes.coordinates[:, axes.variances > 0]
