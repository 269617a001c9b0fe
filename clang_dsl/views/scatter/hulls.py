"""Rounded outlines around sets of points."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Bools, Floats

_ANGLES = np.linspace(0, 2 * np.pi, 96, endpoint=False)
DIRECTIONS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


def hull(points: Floats, margin: float) -> Floats:
    """The corners of the convex hull, grown by `margin`: the farthest point in each direction."""
    farthest = (points @ DIRECTIONS.T).argmax(axis=0)
    turning = (farthest != np.roll(farthest, 1)) | (farthest != np.roll(farthest, -1))
    kept = turning | (np.arange(len(farthest)) % 4 == 0)
    return (points[farthest] + margin * DIRECTIONS)[kept]


def within_hull(points: Floats, others: Floats) -> Bools:
    """Which of `others` lie inside the hull of `points`."""
    directions = DIRECTIONS[::4].T
    return (others @ directions <= (points @ directions).max(axis=0)).all(axis=1)


def innermost(points: Floats, share: float) -> Floats:
    """That share of the points which lies nearest to their mean, allowing for their shape."""
    centred = points - points.mean(axis=0)
    reach = ((centred @ np.linalg.pinv(centred.T @ centred)) * centred).sum(axis=1)
    return points[np.argsort(reach, kind="stable")[: round(share * len(points))]]


def is_hollow(points: Floats) -> bool:
    """Whether the gap around the points' mean is wider than chance would leave."""
    squares = ((points - points.mean(axis=0)) ** 2).sum(axis=1)
    return bool(squares.min() > max(0.03, 12 / len(points)) * squares.mean())
