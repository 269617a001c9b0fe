"""Distances that are Euclidean, or squared Euclidean, between some points."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import cached_property

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows, Sparse, is_sparse
from clang_dsl.core.distances.blocks import (
    dots,
    from_differences,
    recompute_close,
    sample_median,
    squared_lengths,
)
from clang_dsl.core.distances.coordinates import Coordinates
from clang_dsl.core.distances.space import Space, take_rows

# Matrix products are quicker than differences, but round differently. On rounded measurements in
# few columns the last bit decides which of two equally near pairs joins first, so the square
# matrix comes from differences there, like SciPy's. So does everything on small data.
FEW_COLUMNS = 16
SMALL_WORK = 1.5e7  # n² × s


class PointSpace(Space):
    """‖a − b‖ ** `power`, on dense or sparse rows with no gaps."""

    points: Floats

    def __init__(self, points: Floats | Sparse, power: int = 1) -> None:
        super().__init__(points.shape[0])
        self.points = points
        self.power = power
        if not is_sparse(points):
            self.coordinates = Coordinates(points, "sqeuclidean", root=power == 1)
        self._by_differences = self.n * points.size <= SMALL_WORK
        per_row = points.size / max(self.n, 1)
        seconds = 5e-9 + 3e-10 * per_row if is_sparse(points) else 2e-9 + 5e-11 * per_row
        self.pairs_per_second = 1 / seconds

    @cached_property
    def origin(self) -> Floats:
        return sample_median(self.points)

    def between(self, rows: Rows, columns: Rows) -> Floats:
        left, right = take_rows(self.points, rows), take_rows(self.points, columns)
        if is_sparse(left):
            squares = _sparse_squares(left, right)
        elif self._by_differences:
            squares = from_differences("sqeuclidean", self.points)(left, right)
        else:
            squares = _dense_squares(left, right, augmented(right, self.origin), self.origin)
        return self._from_squares(squares)

    def towards(self, targets: Ints) -> Callable[[Rows, slice], Floats]:
        if is_sparse(self.points) or self._by_differences:
            return super().towards(targets)
        right = take_rows(self.points, targets)
        extended = augmented(right, self.origin)

        def between(rows: Rows, columns: slice) -> Floats:
            left = take_rows(self.points, rows)
            return self._from_squares(
                _dense_squares(left, right[columns], extended[columns], self.origin)
            )

        return between

    def _from_squares(self, squares: Floats) -> Floats:
        return squares if self.power == 2 else np.sqrt(squares, out=squares)

    def _computed_matrix(self) -> Floats:
        twin = copy(self)
        twin._by_differences |= self.points.shape[1] <= FEW_COLUMNS
        return Space._computed_matrix(twin)

    def take(self, rows: Ints) -> Space:
        return type(self)(self.points[rows], self.power)

    def unsquared(self) -> Space:
        if self.power == 1:
            return self
        return self.remember("unsquared", lambda: PointSpace(self.points))


class AngleSpace(PointSpace):
    """1 − cos, as the squared distance between rows of length √½. `unsquared` takes no root."""

    def unsquared(self) -> Space:
        return self


def augmented(points: Floats, origin: Floats) -> Floats:
    """Rows (x, ‖x‖², 1) about `origin`. Their product with `partners` gives squared distances."""
    rows = np.empty((len(points), points.shape[1] + 2))
    rows[:, -2] = squared_lengths(np.subtract(points, origin, out=rows[:, :-2]))
    rows[:, -1] = 1
    return rows


def partners(rows: Floats) -> Floats:
    """Turn each `augmented` row into (−2x, 1, ‖x‖²)."""
    mirror = -2 * rows
    mirror[:, -2], mirror[:, -1] = rows[:, -1], rows[:, -2]
    return mirror


def _dense_squares(left: Floats, right: Floats, extended: Floats, origin: Floats) -> Floats:
    """`extended` is `right`, augmented."""
    rows = augmented(left, origin)
    squares = dots(partners(rows), extended)
    recompute_close(squares, left, right, rows[:, -2])
    return squares


def _sparse_squares(left: Sparse, right: Sparse) -> Floats:
    lengths = squared_lengths(left)
    squares = dots(-2.0 * left, right)
    squares += lengths[:, None] + squared_lengths(right)
    recompute_close(squares, left, right, lengths)
    return squares
