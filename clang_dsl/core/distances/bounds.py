"""Cheap lower bounds on distances, so that a search computes exact ones only for close pairs."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints, Rows
from clang_dsl.core.distances.blocks import sample_median
from clang_dsl.core.distances.coordinates import Coordinates
from clang_dsl.core.distances.points import augmented, partners
from clang_dsl.core.distances.space import Space

FEW_OBJECTS = 1000  # up to this many, computing the whole matrix is quickest
NARROW = 128  # up to this many columns, computing a bound is as quick as looking a distance up
STRIP = 1 << 21  # bounds held at a time by each thread


class DistanceBounds:
    """For any space: the lower bound is the exact distance."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._between: Callable[[Rows, slice], Floats] = space.between
        self.rows_at_once = min(space.tile(), STRIP // space.n)

    def lower(self, rows: Rows, columns: slice) -> Floats:
        """Bounds from `rows` to a range of the targets, in the units of `as_bound`."""
        return self._between(rows, columns)

    def as_bound(self, distances: Floats) -> Floats:
        """Convert distances to the units of the bounds, so that the two can be compared."""
        return distances

    def upper(self, rows: Rows, lower: Floats) -> Floats:
        """For each row, the longest distance that can have this lower bound."""
        return lower

    def exact(self, a: Ints, b: Ints, lower: Floats) -> Floats:
        """The distances between the objects a[i] and b[i], given their lower bounds."""
        return lower

    def towards(self, targets: Ints) -> DistanceBounds:
        """A copy whose columns are `targets` instead of all the objects."""
        part = copy(self)
        part._between = self.space.towards(targets)
        return part


class PointBounds(DistanceBounds):
    """For points: squared distances from a float32 product, minus its worst rounding error."""

    def __init__(self, points: Floats, power: int) -> None:
        self.coordinates, self.power = Coordinates(points, "sqeuclidean", power == 1), power
        self.rows_at_once = max(48, min(points.shape[1], 4 * STRIP // len(points)))
        centred = points - sample_median(points)
        self.unit = max(centred.max(initial=0), -centred.min(initial=0)) or 1.0
        rows = augmented(np.divide(centred, self.unit, out=centred), np.zeros(1))
        limits, terms = np.finfo(np.float32), 1.1 * rows.shape[1] + 4
        self.share = terms * float(limits.eps)
        self.errors = self.share * rows[:, -2] + terms * float(limits.tiny)  # two add up in a pair
        rows[:, -2] -= self.errors
        self.right = self.every = rows.astype(np.float32)
        self.left = partners(self.every)

    def lower(self, rows: Rows, columns: slice) -> Floats:
        return self.left[rows] @ self.right[columns].T

    def as_bound(self, distances: Floats) -> Floats:
        squares = distances if self.power == 2 else distances * distances
        return (squares / self.unit**2).astype(np.float32)

    def upper(self, rows: Rows, lower: Floats) -> Floats:
        # The bound is short by at most twice both errors, and ‖b‖² ≤ 2‖a‖² + 2‖a − b‖².
        squares = (lower + 6 * self.errors[rows]) / max(1 - 4 * self.share, 1e-20) * self.unit**2
        return squares if self.power == 2 else np.sqrt(squares)

    def exact(self, a: Ints, b: Ints, lower: Floats) -> Floats:
        return self.coordinates.paired(a, b)

    def towards(self, targets: Ints) -> DistanceBounds:
        part = copy(self)
        part.right = self.every.take(targets, axis=0)
        return part


def bounds_for(space: Space) -> DistanceBounds:
    """The bounds that make searching `space` quickest."""
    if space.n <= FEW_OBJECTS:
        space.matrix()  # compute it now on every core, not later inside one worker thread
    elif isinstance(space.points, np.ndarray) and (is_narrow(space) or space.quickest() is space):
        return PointBounds(space.points, space.power)
    return DistanceBounds(space.quickest())


def is_narrow(space: Space) -> bool:
    """Whether the space has dense points in at most `NARROW` columns."""
    return isinstance(space.points, np.ndarray) and space.points.shape[1] <= NARROW


def true_cells(marks: Bools) -> tuple[Ints, Ints]:
    """The rows and columns of the true entries; many times quicker than `nonzero` on two axes."""
    return np.divmod(np.flatnonzero(marks), marks.shape[1])
