"""Searches for near objects: a cheap floor under every distance, and exact ones for the few."""

from __future__ import annotations

from copy import copy
from functools import reduce

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse
from clang_dsl.core.distances.blocks import middle, squared
from clang_dsl.core.distances.points import lifted, mirrored
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.limits import memory_limit

FEW_OBJECTS = 1000  # their matrix is quicker than any search
NARROW = 128  # columns; wider rows are too slow to pass over once for each object
FEW_TERMS = 4  # numpy is slow along so short an axis
HANDY_MATRIX = 1e9  # bytes


class Screen:
    """The floors are the distances themselves."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.rows_at_once = space.tile()

    def floors(self, rows: slice) -> Floats:
        """Rows × n. No floor is above the `level` of its distance."""
        return self.space.between(rows, slice(None))

    def level(self, distances: Floats) -> Floats:
        return distances

    def exact(self, a: Ints | int, b: Ints, floors: Floats) -> Floats:
        """The distances of the pairs (a[i], b[i]), whose floors are given; a broadcasts."""
        return floors

    def take(self, rows: Ints) -> Screen:
        return Screen(self.space.take(rows))


class MatrixScreen(Screen):
    """Leaves objects out without copying the matrix."""

    def __init__(self, space: Space, kept: Ints) -> None:
        super().__init__(space)
        self.kept = kept

    def floors(self, rows: slice) -> Floats:
        return self.space.matrix()[self.kept[rows]].take(self.kept, axis=1)

    def take(self, rows: Ints) -> Screen:
        return MatrixScreen(self.space, self.kept[rows])


class PointScreen(Screen):
    """The floors are squared distances from a float32 product, less its worst rounding."""

    def __init__(self, points: Floats, power: int) -> None:
        self.points, self.power = points, power
        self.rows_at_once = 48
        centred = points - middle(points)
        self.unit = np.abs(centred).max(initial=0) or 1.0
        rows = lifted(centred / self.unit, np.zeros(1))
        limits = np.finfo(np.float32)
        rows[:, -2] *= 1 - 4 * rows.shape[1] * float(limits.eps)
        rows[:, -2] -= rows.shape[1] * float(limits.tiny)
        self.left = mirrored(rows).astype(np.float32)
        self.right = np.ascontiguousarray(rows.T, np.float32)

    def floors(self, rows: slice) -> Floats:
        return self.left[rows] @ self.right

    def level(self, distances: Floats) -> Floats:
        return (distances if self.power == 2 else distances * distances) / self.unit**2

    def exact(self, a: Ints | int, b: Ints, floors: Floats) -> Floats:
        terms = squared(self.points.take(b, axis=0) - self.points[a])
        # Summed from left to right, as in the matrix, so that ties fall the same way.
        if terms.shape[-1] <= FEW_TERMS:
            squares = reduce(np.add, terms.T).T
        else:
            squares = np.add.accumulate(terms, axis=-1)[..., -1]
        return squares if self.power == 2 else np.sqrt(squares)

    def take(self, rows: Ints) -> Screen:
        part = copy(self)
        part.points, part.left = self.points[rows], self.left[rows]
        part.right = self.right.take(rows, axis=1)
        return part


def screen(space: Space) -> Screen:
    """The quickest way to search `space`."""
    points = None if is_sparse(space.points) else space.points
    narrow = points is not None and points.shape[1] <= NARROW
    handy = 8 * space.n**2 <= min(HANDY_MATRIX, memory_limit() / 2)
    if space.n <= FEW_OBJECTS or (handy and not narrow) or isinstance(space, MatrixSpace):
        space.matrix()  # here, on every core, and not in whichever thread asks first
        return MatrixScreen(space, np.arange(space.n))
    return Screen(space) if points is None else PointScreen(points, space.power)
