"""Objects and the dissimilarities between them, computed only as far as they are asked for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows, Sparse
from clang_dsl.limits import require_memory

T = TypeVar("T")


class Space(ABC):
    """n objects with a symmetric, non-negative dissimilarity that is 0 on the diagonal."""

    #: Where not None, the dissimilarity is ‖a − b‖ ** `power` between these rows (no gaps).
    points: Floats | Sparse | None = None
    power: int = 1
    #: About how many distances cost a second; callers size their samples by it.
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

    def unsquared(self) -> Space:
        """What silhouettes and pictures measure: `euclidean` in place of `sqeuclidean`."""
        return self

    def new_matrix(self) -> Floats:
        """All n × n dissimilarities, for the caller to keep or overwrite."""
        require_memory(8 * self.n**2, f"the distances between {self.n:,} objects")
        return np.array(self.between(slice(None), slice(None)))

    def matrix(self) -> Floats:
        """All n × n dissimilarities, kept for the next caller. Do not write to it."""
        return self.remember("matrix", self.new_matrix)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work derived from this space, such as its tree, is done once."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return self._remembered[key]


class MatrixSpace(Space):
    """Dissimilarities that the user gave."""

    def __init__(self, matrix: Floats) -> None:
        super().__init__(len(matrix))
        self._matrix = matrix

    def between(self, rows: Rows, columns: Rows) -> Floats:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return self._matrix[rows, columns]
        return self._matrix[np.ix_(rows, columns)]

    def take(self, rows: Ints) -> Space:
        return MatrixSpace(self.between(rows, rows))

    def matrix(self) -> Floats:
        return self._matrix
