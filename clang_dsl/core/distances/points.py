"""Distances that are Euclidean, or squared Euclidean, between some points."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows
from clang_dsl.core.distances.space import Space


class PointSpace(Space):
    points: Floats

    def __init__(self, points: Floats, power: int = 1) -> None:
        super().__init__(points.shape[0])
        self.points = points
        self.power = power

    def between(self, rows: Rows, columns: Rows) -> Floats:
        left, right = self.points[rows], self.points[columns]
        centre = right.mean(axis=0)
        left, right = left - centre, right - centre
        squares = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
        np.maximum(squares, 0, out=squares)
        return squares if self.power == 2 else np.sqrt(squares)

    def take(self, rows: Ints) -> Space:
        return PointSpace(self.points[rows], self.power)
