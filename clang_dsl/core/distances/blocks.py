"""Arithmetic on every pair of rows from two tables, in pieces that stay in the cache."""

from __future__ import annotations

import sys
from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse, is_sparse
from clang_dsl.core.threads import slices
from clang_dsl.limits import require_memory

CACHED = 1 << 17  # how many numbers fit in the processor's cache
#: Above this much work (rows² × columns), SciPy's faster loop is worth the time to import it.
WORTH_SCIPY = 5e8
#: A squared distance below this share of the squared lengths has lost too many digits.
CANCELLED = 1e-6

Term = Callable[[Floats], Floats]  # may overwrite the differences that it is given


def fold(left: Floats, right: Floats, term: Term, combine: np.ufunc = np.add) -> Floats:
    """For each pair of rows, apply `term` to their differences and reduce them by `combine`."""
    if len(left) > len(right):  # numpy is quick only along a long last axis
        return np.ascontiguousarray(fold(right, left, term, combine).T)
    block = np.empty((len(left), len(right)))
    features = max(left.shape[1], 1)
    for columns in slices(len(right), max(CACHED // features, 64)):
        across = np.ascontiguousarray(right[columns].T)[:, None, :]
        for rows in slices(len(left), CACHED // max(across.size, 1)):
            differences = np.subtract(left[rows].T[:, :, None], across, order="C")
            combine.reduce(term(differences), axis=0, initial=0, out=block[rows, columns])
    return block


def squared(differences: Floats) -> Floats:
    return np.square(differences, out=differences)


def absolute(differences: Floats) -> Floats:
    return np.abs(differences, out=differences)


FOLDS: dict[str, tuple[Term, np.ufunc]] = {
    "sqeuclidean": (squared, np.add),
    "cityblock": (absolute, np.add),
    "chebyshev": (absolute, np.maximum),
}


def from_differences(metric: str, table: Floats) -> Callable[[Floats, Floats], Floats]:
    """SciPy's `metric` as a function. numpy gives the same bits, if SciPy is not worth loading."""
    if len(table) * table.size <= WORTH_SCIPY and "scipy.spatial" not in sys.modules:
        return lambda left, right: fold(left, right, *FOLDS[metric])
    from scipy.spatial.distance import cdist

    return lambda left, right: cdist(left, right, metric)


def dots(left: Floats | Sparse, right: Floats | Sparse) -> Floats:
    product: Sparse = left @ right.T
    return product.toarray() if is_sparse(product) else product


def squared_lengths(rows: Sparse) -> Floats:
    if is_sparse(rows):
        return np.asarray(rows.power(2).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", rows, rows)


def paired_squares(left: Floats | Sparse, right: Floats | Sparse, a: Ints, b: Ints) -> Floats:
    """‖left[a[i]] − right[b[i]]‖² from the differences themselves, skipping gaps."""
    squares = np.empty(len(a))
    per_row = left.size // max(left.shape[0], 1)  # a sparse matrix's size is what it stores
    for part in slices(len(a), CACHED // max(per_row, 1)):
        differences = left[a[part]] - right[b[part]]
        if not is_sparse(differences):
            differences[np.isnan(differences)] = 0
        squares[part] = squared_lengths(differences)
    return squares


def recompute_close(
    squares: Floats, left: Floats | Sparse, right: Floats | Sparse, lengths: Floats
) -> None:
    """Recompute the close pairs, which a matrix product leaves with few correct digits.

    `lengths` are the squared lengths of the left rows as they went into the product.
    """
    if len(close := np.flatnonzero(squares < CANCELLED * lengths[:, None])):
        a, b = np.divmod(close, squares.shape[1])
        squares[a, b] = paired_squares(left, right, a, b)


def evenly_spaced(n: int, most: int) -> Ints:
    """At most `most` of the numbers below n, evenly spaced."""
    count = min(n, most)
    return np.arange(count) * n // max(count, 1)


def sample_median(values: Floats) -> Floats:
    """Each column's median in a sample. It is a value of the column, so integers stay exact."""
    sample = np.sort(values[evenly_spaced(len(values), 101)], axis=0)  # gaps sort last
    present = np.count_nonzero(~np.isnan(sample), axis=0)
    return np.nan_to_num(sample[present // 2, np.arange(values.shape[1])])


def dense(values: Sparse) -> Floats:
    if not is_sparse(values):
        return values
    n, s = values.shape
    hint = "euclidean, manhattan, cosine and jaccard keep a sparse table sparse"
    require_memory(3 * 8 * n * s, f"this distance on {n:,} rows of {s:,} columns", [hint])
    return values.toarray().astype(float, copy=False)
