"""A sample in which to judge density: rounded values no longer pile up."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import MatrixSpace, Space

PLAIN_COLUMNS = 3  # up to here, neighbours show fine shapes, and repay a larger sample
PLAIN_POINTS, MOST_POINTS = 5000, 3000
MOST_NUMBERS = 400_000  # wider data gets a smaller sample
LEAST_POINTS = 600


def smooth_sample(space: Space, rng: np.random.Generator, most_pairs: float) -> tuple[Ints, Space]:
    """Some rows and their space. `most_pairs` bounds it where it must be stored as a matrix.

    With equal generators, a smaller sample is part of a larger one.
    """
    points = space.points
    if isinstance(points, np.ndarray):
        s = points.shape[1]
        most = PLAIN_POINTS if s <= PLAIN_COLUMNS else MOST_POINTS
        size = int(np.clip(MOST_NUMBERS // s, LEAST_POINTS, most))
    else:
        size = int(min(most_pairs, space.pairs_per_second) ** 0.5)
    rows = np.sort(rng.permutation(space.n)[:size])
    if isinstance(points, np.ndarray):
        return rows, PointSpace(_unrounded(unit_sized(points[rows]), rng))
    sample = space if len(rows) == space.n else space.take(rows)
    return rows, MatrixSpace(sample.unsquared().matrix())


def unit_sized(points: Floats) -> Floats:
    points = points - points[0]
    return points / (np.abs(points).max() or 1)


def _unrounded(points: Floats, rng: np.random.Generator) -> Floats:
    """Spread equal values over their rounding step, or every step would look like a gap."""
    if points.shape[1] > len(points):
        return points  # no few columns decide
    for column in points.T:
        values, which, copies = np.unique(column, return_inverse=True, return_counts=True)
        if 1 < len(values) < len(column):
            gaps = np.diff(values)
            nearest = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
            steps = np.maximum(nearest, np.sort(gaps)[(len(gaps) - 1) // 2]) * (copies > 1)
            column += steps[which] * rng.uniform(-0.5, 0.5, len(column))
    return points
