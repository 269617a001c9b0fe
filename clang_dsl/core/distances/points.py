"""Distances that are Euclidean, or squared Euclidean, between some points."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows, Sparse, is_sparse
from clang_dsl.core.distances.blocks import dots, fold, middle, repair, squared, squared_lengths
from clang_dsl.core.distances.space import Space

#: Up to this n² × s, every distance comes from the differences. On rounded measurements the
#: last bit decides which of two equally near pairs joins first, and this is how SciPy rounds.
DIRECT_WORK = 2e7


class PointSpace(Space):
    """‖a − b‖ ** `power`, on dense or sparse rows with no gaps."""

    points: Floats

    def __init__(self, points: Floats | Sparse, power: int = 1) -> None:
        super().__init__(points.shape[0])
        self.points = points
        self.power = power
        per_row = points.size / max(self.n, 1)
        seconds = 5e-9 + 3e-10 * per_row if is_sparse(points) else 1e-9 + 2e-11 * per_row
        self.pairs_per_second = 1 / seconds

    @cached_property
    def origin(self) -> Floats:
        return middle(self.points)

    def between(self, rows: Rows, columns: Rows) -> Floats:
        left, right = self.points[rows], self.points[columns]
        if is_sparse(left):
            squares = _sparse_squares(left, right)
        elif self.n * self.points.size <= DIRECT_WORK:
            squares = fold(left, right, squared)
        else:
            squares = _dense_squares(left, right, self.origin)
        return squares if self.power == 2 else np.sqrt(squares, out=squares)

    def take(self, rows: Ints) -> Space:
        return type(self)(self.points[rows], self.power)

    def unsquared(self) -> Space:
        if self.power == 1:
            return self
        return self.remember("unsquared", lambda: PointSpace(self.points))


class AngleSpace(PointSpace):
    """1 − cos, which is the squared distance between rows of length √½ but is shown as it is."""

    def unsquared(self) -> Space:
        return self


def lifted(points: Floats, origin: Floats) -> Floats:
    """Rows (x, ‖x‖², 1) about `origin`. A product with `mirrored` ones is a squared distance."""
    rows = np.empty((len(points), points.shape[1] + 2))
    rows[:, -2] = squared_lengths(np.subtract(points, origin, out=rows[:, :-2]))
    rows[:, -1] = 1
    return rows


def mirrored(rows: Floats) -> Floats:
    """(−2x, 1, ‖x‖²) for each of the `lifted` rows."""
    mirror = -2 * rows
    mirror[:, -2], mirror[:, -1] = rows[:, -1], rows[:, -2]
    return mirror


def _dense_squares(left: Floats, right: Floats, origin: Floats) -> Floats:
    rows = lifted(left, origin)
    squares = dots(mirrored(rows), lifted(right, origin))
    repair(squares, left, right, rows[:, -2])
    return squares


def _sparse_squares(left: Sparse, right: Sparse) -> Floats:
    lengths = squared_lengths(left)
    squares = dots(-2.0 * left, right)
    squares += lengths[:, None] + squared_lengths(right)
    repair(squares, left, right, lengths)
    return squares
