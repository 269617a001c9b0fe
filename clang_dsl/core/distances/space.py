"""Objects and the dissimilarities between them, computed only as far as they are asked for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from typing import Any, TypeVar

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows, Sparse
from clang_dsl.core.distances.blocks import from_differences
from clang_dsl.core.distances.coordinates import Coordinates
from clang_dsl.core.threads import one_blas_thread, parallel_map, slices
from clang_dsl.errors import CdotError
from clang_dsl.limits import memory_limit, require_memory

T = TypeVar("T")

TILE = 600  # a block's side: it fits the cache, and avoids the cache conflicts of a power of two
STRIP = 4  # a flat block is this many times as wide, since long rows are quicker to copy
WORTH_THREADS = 0.01  # seconds
SLOW = 1e7  # pairs a second
LARGEST_DISTANCE = 1e150  # sums of squares of these do not overflow
WITHOUT_A_MATRIX = (
    "kmeans, hdbscan and single can do without them, and so can ward on a full table of numbers",
    "or keep fewer objects, as in: keep top 5000 by variance",
)


class Space(ABC):
    """n objects with a symmetric, non-negative dissimilarity that is 0 on the diagonal."""

    #: Where not None, the dissimilarity is ‖a − b‖ ** `power` between these rows (no gaps).
    points: Floats | Sparse | None = None
    power: int = 1
    coordinates: Coordinates | None = None
    #: Roughly how many distances are computed in a second. Callers size their samples by it.
    pairs_per_second: float = 1e8

    def __init__(self, n: int) -> None:
        self.n = n
        self._remembered: dict[Hashable, Any] = {}

    @abstractmethod
    def between(self, rows: Rows, columns: Rows) -> Floats:
        """The float64 block of dissimilarities. Callers must not write to it."""

    @abstractmethod
    def take(self, rows: Ints) -> Space:
        """The space of these objects alone."""

    def towards(self, targets: Ints) -> Callable[[Rows, slice], Floats]:
        """Like `between`, with columns as ranges of `targets`. It is quicker for repeated calls."""
        return lambda rows, columns: self.between(rows, targets[columns])

    def unsquared(self) -> Space:
        """The space for silhouettes and pictures: `euclidean` in place of `sqeuclidean`."""
        return self

    def tile(self) -> int:
        """The side of a block that is quick enough for Ctrl-C and the progress bar."""
        return max(8, min(TILE, int((self.pairs_per_second / 10) ** 0.5)))

    def new_matrix(self) -> Floats:
        """All n × n dissimilarities, exactly symmetric, for the caller to keep or overwrite."""
        self.require_matrices(1)
        if "matrix" in self._remembered:
            return self.matrix().copy()
        return self._computed_matrix()

    def _computed_matrix(self) -> Floats:
        matrix = np.empty((self.n, self.n))
        tile = self.tile()

        def fill(rows: slice) -> None:
            corner = np.triu(self.between(rows, rows), 1)
            matrix[rows, rows] = corner + corner.T
            for columns in slices(self.n, tile, rows.stop):
                block = self.between(rows, columns)
                matrix[rows, columns] = block
                matrix[columns, rows] = block.T

        parallel_map(fill, slices(self.n, tile), "distances")
        return matrix

    def condensed(self, order: Ints) -> Floats:
        """The upper triangle of the objects in this order, by rows, for the caller to overwrite."""
        n = self.n
        self.require_matrices(0.5)
        if self.pairs_per_second < SLOW and 8 * n**2 < memory_limit() / 8:
            self.matrix()  # the scores will reuse it
        if (stored := self.quickest()) is not self:
            return stored.condensed(order)
        tile = self.tile()
        between, triangle = self.towards(order), np.empty(n * (n - 1) // 2)

        def fill(rows: slice) -> None:
            for columns in slices(n, STRIP * tile, rows.start):
                # Unlike numpy, a memoryview copies a row without handing the lock to a thread.
                block = np.ascontiguousarray(between(order[rows], columns), float).ravel().data
                width = columns.stop - columns.start
                for end, row in enumerate(range(rows.start, rows.stop), 1):
                    count = min(width, columns.stop - row - 1)
                    stop = row * (2 * n - row - 3) // 2 - 1 + columns.stop
                    triangle.data[stop - count : stop] = block[end * width - count : end * width]

        strips = slices(n, tile // STRIP)
        if n**2 / self.pairs_per_second > WORTH_THREADS:
            parallel_map(fill, strips, "distances")
        else:
            with one_blas_thread() if n > 2 * TILE else nullcontext():
                for rows in strips:
                    fill(rows)
        return triangle

    def require_matrices(self, count: float) -> None:
        """Refuse a job that holds `count` n × n matrices, if they cannot fit."""
        job = f"the distances between {self.n:,} objects"
        require_memory(8 * count * self.n**2, job, WITHOUT_A_MATRIX)

    def quickest(self) -> Space:
        """This space, or its matrix if that has been computed."""
        if "matrix" not in self._remembered:
            return self
        return self.remember("stored", lambda: MatrixSpace(self.matrix()))

    def matrix(self) -> Floats:
        """All n × n dissimilarities, kept for the next caller. Do not write to it."""
        return self.remember("matrix", self.new_matrix)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Cache work derived from this space, such as its tree, under `key`."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return self._remembered[key]


class MatrixSpace(Space):
    """Dissimilarities stored as a full matrix."""

    pairs_per_second = 3e8

    def __init__(self, matrix: Floats) -> None:
        super().__init__(len(matrix))
        largest = matrix.max(initial=0)
        if largest > LARGEST_DISTANCE or 0 < largest < 1 / LARGEST_DISTANCE:
            raise CdotError(
                f"the distances reach {largest:.3g}, which is too extreme to compute with",
                hints=["give them in another unit"],
            )
        self._matrix = matrix

    def between(self, rows: Rows, columns: Rows) -> Floats:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return self._matrix[rows, columns]
        if 8 * len(columns) > self.n and len(rows) <= TILE:  # whole rows are quicker to fetch
            return self._matrix[rows].take(columns, axis=1)
        return self._matrix[np.ix_(rows, columns)]

    def condensed(self, order: Ints) -> Floats:
        self.require_matrices(0.5)
        triangle, stop = np.empty(self.n * (self.n - 1) // 2), 0
        for place, row in enumerate(order.tolist(), 1):
            start, stop = stop, stop + self.n - place
            triangle[start:stop] = self._matrix[row].take(order[place:])
        return triangle

    def take(self, rows: Ints) -> Space:
        return MatrixSpace(self.between(rows, rows))

    def matrix(self) -> Floats:
        return self._matrix

    def new_matrix(self) -> Floats:
        self.require_matrices(2)
        return np.array(self._matrix, dtype=float, order="C")


def take_rows(table: Any, rows: Rows) -> Any:
    """`table[rows]`, through numpy's `take` where possible, which is several times faster."""
    by_take = (
        isinstance(table, np.ndarray) and isinstance(rows, np.ndarray) and table.flags.c_contiguous
    )
    return table.take(rows, axis=0) if by_take else table[rows]


Measure = Callable[[Any, Any], Floats]


class MeasuredSpace(Space):
    """Objects that are the rows of `table`; `measure` compares two sets of rows."""

    def __init__(self, table: Any, measure: Measure, pairs_per_second: float) -> None:
        super().__init__(table.shape[0])
        self.table = table
        self.measure = measure
        self.pairs_per_second = pairs_per_second

    def between(self, rows: Rows, columns: Rows) -> Floats:
        return self.measure(take_rows(self.table, rows), take_rows(self.table, columns))

    def towards(self, targets: Ints) -> Callable[[Rows, slice], Floats]:
        gathered = take_rows(self.table, targets)
        return lambda rows, columns: self.measure(take_rows(self.table, rows), gathered[columns])

    def take(self, rows: Ints) -> Space:
        return type(self)(self.table[rows], self.measure, self.pairs_per_second)


class CoordinateSpace(MeasuredSpace):
    """`cityblock` or `chebyshev` between dense rows with no gaps."""

    coordinates: Coordinates

    def __init__(self, values: Floats, metric: str) -> None:
        speed = 1 / (1e-9 + 3e-10 * values.shape[1])
        super().__init__(values, from_differences(metric, values), speed)
        self.coordinates = Coordinates(values, metric)

    def take(self, rows: Ints) -> Space:
        return CoordinateSpace(self.table[rows], self.coordinates.metric)
