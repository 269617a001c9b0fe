"""A matrix of counts as a joint distribution over its rows and columns."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints, Sparse
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.errors import CdotError, counted

NEGLIGIBLE = 1e-150  # a smaller share of the total would underflow in a product


class JointDistribution:
    """`p` sums to 1. It holds the `rows` and `columns` of the counts that are not empty."""

    def __init__(self, counts: Sparse) -> None:
        from scipy.sparse import csr_array

        largest = counts.data.max(initial=0)
        if largest == 0:
            raise CdotError("every count is 0, so there is nothing to cluster")
        shares = counts.data / largest  # first, so that the sum cannot overflow
        shares /= shares.sum()
        p = csr_array((shares, counts.indices, counts.indptr), shape=counts.shape)
        row_sums, column_sums = p @ np.ones(p.shape[1]), np.ones(p.shape[0]) @ p
        self.shape = counts.shape
        self.rows = np.flatnonzero(row_sums > NEGLIGIBLE)
        self.columns = np.flatnonzero(column_sums > NEGLIGIBLE)
        self.row_sums, self.column_sums = row_sums[self.rows], column_sums[self.columns]
        if len(self.rows) < p.shape[0]:
            p = p[self.rows]
        self.p = p[:, self.columns] if len(self.columns) < p.shape[1] else p
        empty = {"row": self.shape[0] - len(self.rows), "column": self.shape[1] - len(self.columns)}
        self.notes = tuple(
            f"{counted(count, f'empty {noun}')} left in cluster 0"
            for noun, count in empty.items()
            if count
        )

    @cached_property
    def distinct_rows(self) -> int:
        return _distinct(self.p, self.row_sums)

    @cached_property
    def distinct_columns(self) -> int:
        return _distinct(self.p.T, self.column_sums)

    def only(self, rows: Bools, columns: Bools) -> JointDistribution:
        """The distribution over some of the rows and columns of `p`."""
        part = JointDistribution(self.p[np.flatnonzero(rows)][:, np.flatnonzero(columns)])
        part.rows, part.columns = self.rows[rows][part.rows], self.columns[columns][part.columns]
        part.shape, part.notes = self.shape, self.notes
        return part

    def all_rows(self, labels: Ints) -> Ints:
        return _spread(labels, self.rows, self.shape[0])

    def restored(self, fit: Fit) -> Fit:
        """Extend a fit of `p` to the original matrix. Rows and columns left out get no cluster."""
        assert fit.column_labels is not None
        return fit._replace(
            labels=self.all_rows(fit.labels),
            column_labels=_spread(fit.column_labels, self.columns, self.shape[1]),
            notes=(*self.notes, *fit.notes),
        )


def require_distinct(option: str, wanted: int, distinct: int, noun: str) -> None:
    if wanted > distinct:
        held = counted(distinct, f"distinct {noun}")
        raise CdotError(
            f"{option}={wanted} is too many: the counts have {held}",
            hints=[
                f"use {option}={distinct}" + " or less" * (distinct > 1),
                f"empty {noun}s do not count, and {noun}s with the same proportions count as one",
            ],
        )


def cluster_sums(matrix: Sparse, labels: Ints, count: int) -> Sparse:
    """The sum of each cluster's rows."""
    sums = _concatenated(matrix, labels, count).tocsc()  # the conversion sorts in one pass
    sums.sum_duplicates()
    sums.eliminate_zeros()
    return sums.tocsr()


def cluster_masses(matrix: Sparse, labels: Ints, count: int) -> Floats:
    """The sum of each cluster's rows, as a dense array."""
    return _concatenated(matrix, labels, count).toarray()


def _concatenated(matrix: Sparse, labels: Ints, count: int) -> Sparse:
    """Concatenate each cluster's rows into one sparse row, whose repeated columns add up."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(labels != NO_CLUSTER)
    rows = rows[np.argsort(labels[rows], kind="stable")]
    grouped = matrix.tocsr()[rows].astype(float, copy=False)
    starts = grouped.indptr[np.searchsorted(labels[rows], np.arange(count + 1))]
    return csr_array((grouped.data, grouped.indices, starts), (count, matrix.shape[1]))


def filled(labels: Ints, count: int, misfit: Floats) -> Ints:
    """Each empty cluster takes the worst-fitting member of a cluster of two or more."""
    labels = labels.copy()
    sizes = np.bincount(labels, minlength=count)
    for cluster in np.flatnonzero(sizes == 0):
        member = np.where(sizes[labels] > 1, misfit, -np.inf).argmax()
        sizes[labels[member]] -= 1
        labels[member] = cluster
    return labels


def rounded(score: float) -> float:
    """Round off floating-point error, so that a perfect score reads exactly 0."""
    return round(float(score), 12) + 0.0


def _distinct(p: Sparse, sums: Floats) -> int:
    """Count the rows with different proportions, by projecting them on a random direction."""
    along = np.sort(p @ np.random.default_rng(0).random(p.shape[1]) / sums)
    return 1 + int((np.diff(along) > 1e-13).sum())


def _spread(labels: Ints, places: Ints, length: int) -> Ints:
    spread = np.full(length, NO_CLUSTER)
    spread[places] = labels
    return spread
