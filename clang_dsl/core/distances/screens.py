"""Searches for near objects: a cheap floor under every distance, and exact ones for the few."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import reduce

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints, Rows
from clang_dsl.core.distances.blocks import CACHED, middle, squared
from clang_dsl.core.distances.points import lifted, mirrored
from clang_dsl.core.distances.space import Space
from clang_dsl.core.threads import slices

FEW_OBJECTS = 1000  # their matrix is quicker than any search
NARROW = 128  # columns
STRIP = 1 << 21  # floors held at a time by each thread


class Screen:
    """The floors are the distances themselves."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._between: Callable[[Rows, slice], Floats] = space.between
        self.rows_at_once = min(space.tile(), STRIP // space.n)

    def floors(self, rows: Rows, columns: slice) -> Floats:
        """From objects to a range of the targets. None is above the `level` of its distance."""
        return self._between(rows, columns)

    def level(self, distances: Floats) -> Floats:
        return distances

    def exact(self, a: Ints, b: Ints, floors: Floats) -> Floats:
        """The distances between the objects a[i] and b[i], whose floors are given."""
        return floors

    def towards(self, targets: Ints) -> Screen:
        """The search for these objects alone, in place of all."""
        part = copy(self)
        part._between = self.space.towards(targets)
        return part


class PointScreen(Screen):
    """The floors are squared distances from a float32 product, less its worst rounding."""

    def __init__(self, points: Floats, power: int) -> None:
        self.points, self.power = points, power
        self.rows_at_once = max(48, min(points.shape[1], 4 * STRIP // len(points)))
        centred = points - middle(points)
        self.unit = np.abs(centred).max(initial=0) or 1.0
        rows = lifted(centred / self.unit, np.zeros(1))
        limits = np.finfo(np.float32)
        rows[:, -2] *= 1 - 4 * rows.shape[1] * float(limits.eps)
        rows[:, -2] -= rows.shape[1] * float(limits.tiny)
        self.left = mirrored(rows).astype(np.float32)
        self.right = self.every = np.ascontiguousarray(rows.T, np.float32)

    def floors(self, rows: Rows, columns: slice) -> Floats:
        return self.left[rows] @ self.right[:, columns]

    def level(self, distances: Floats) -> Floats:
        squares = distances if self.power == 2 else distances * distances
        return (squares / self.unit**2).astype(np.float32)

    def exact(self, a: Ints, b: Ints, floors: Floats) -> Floats:
        squares = np.empty(len(a))
        for part in slices(len(a), CACHED // self.points.shape[1]):
            terms = squared(self.points.take(b[part], axis=0) - self.points.take(a[part], axis=0))
            # Narrow rows are summed from left to right, as in SciPy, so that ties fall alike.
            squares[part] = reduce(np.add, terms.T) if terms.shape[1] <= NARROW else terms.sum(1)
        return squares if self.power == 2 else np.sqrt(squares)

    def towards(self, targets: Ints) -> Screen:
        part = copy(self)
        part.right = self.every.take(targets, axis=1)
        return part


def screen(space: Space) -> Screen:
    """The quickest way to search `space`."""
    if space.n <= FEW_OBJECTS:
        space.matrix()  # here, on every core, and not in whichever thread asks first
    elif isinstance(space.points, np.ndarray) and (is_narrow(space) or space.quickest() is space):
        return PointScreen(space.points, space.power)
    return Screen(space.quickest())


def is_narrow(space: Space) -> bool:
    """Whether it has points whose distances are as quick to screen as to look up."""
    return isinstance(space.points, np.ndarray) and space.points.shape[1] <= NARROW


def places(marks: Bools) -> tuple[Ints, Ints]:
    """The rows and columns of the true entries; many times quicker than `nonzero` on two axes."""
    return np.divmod(np.flatnonzero(marks), marks.shape[1])
