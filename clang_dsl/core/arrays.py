"""Type aliases for the arrays that the core takes and returns."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

Floats: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"
Ints: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"
Bools: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"
Rows: TypeAlias = "Ints | slice"
Sparse: TypeAlias = Any  # scipy.sparse.csr_array; naming it would import scipy


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocsr")


def smallest(distances: Floats) -> tuple[Floats, Ints]:
    """Each column's minimum and its first row. numpy's argmin is slow down short columns."""
    c = len(distances)
    least = distances.min(axis=0)
    countdown = np.arange(c, 0, -1, dtype=np.min_scalar_type(c))[:, None]
    return least, c - ((distances == least) * countdown).max(axis=0).astype(int)


def stable_order(numbers: Ints) -> Ints:
    """The stable `argsort` of whole numbers from 0 up. numpy's own is several times slower."""
    shift = len(numbers).bit_length()
    if int(numbers.max(initial=0)) << shift >= 1 << 63:
        return np.argsort(numbers, kind="stable")
    keys = np.left_shift(numbers, shift, dtype=np.int64)
    keys |= np.arange(len(keys))
    keys.sort()
    keys &= (1 << shift) - 1
    return keys
