"""Distances between rows of numbers: dense with NaN for a gap, or sparse."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Sparse, is_sparse
from clang_dsl.core.distances import gaps
from clang_dsl.core.distances.blocks import (
    CACHED,
    FOLDS,
    dense,
    dots,
    fold,
    squared_lengths,
)
from clang_dsl.core.distances.points import AngleSpace, PointSpace
from clang_dsl.core.distances.ranks import rank_counts
from clang_dsl.core.distances.space import CoordinateSpace, MeasuredSpace, Space
from clang_dsl.core.threads import slices
from clang_dsl.errors import CdotError, RowError

LARGEST_VALUE = 1e70  # `ward` on `sqeuclidean` takes fourth powers


def euclidean(values: Floats | Sparse) -> Space:
    return sqeuclidean(values).unsquared()


def sqeuclidean(values: Floats | Sparse) -> Space:
    values = _dense_if_gaps(values)
    _require_moderate(values)
    if is_sparse(values) or not gaps.has_gaps(values):
        return PointSpace(values.astype(float, copy=False), power=2)
    return gaps.squares(values)


def manhattan(values: Floats | Sparse) -> Space:
    values = _dense_if_gaps(values)
    _require_moderate(values)
    if is_sparse(values):
        return MeasuredSpace(values.astype(float), _sparse_manhattan, _sparse_speed(values) / 5)
    return _from_differences("cityblock", values)


def chebyshev(values: Floats | Sparse) -> Space:
    _require_moderate(values)
    return _from_differences("chebyshev", dense(values))


def pearson(values: Floats | Sparse) -> Space:
    values = dense(values)
    _require_varying(values)
    rows = _near_one(values)
    rows -= np.fmin.reduce(rows, axis=1, keepdims=True)  # exact, unlike the mean of a large offset
    if gaps.has_gaps(rows):
        return gaps.angles(rows - np.nanmean(rows, axis=1, keepdims=True), centred=True)
    rows -= rows.mean(axis=1, keepdims=True)
    return _on_a_sphere(rows)


def spearman(values: Floats | Sparse) -> Space:
    values = dense(values)
    _require_varying(values)
    order, below, through = rank_counts(values)
    if gaps.has_gaps(values):
        return gaps.rank_angles(np.stack([~np.isnan(values), order, below, through], axis=1))
    return pearson((below + through).astype(float))


def cosine(values: Floats | Sparse) -> Space:
    values = _dense_if_gaps(values)
    if len(zero := np.flatnonzero(~(_row_peaks(values) > 0))):
        raise RowError(
            zero.tolist(),
            "it is all zeros, so it has no direction for cosine to compare",
            ["leave such rows out with: keep where (variance > 0)", "or use: distance euclidean"],
        )
    rows = _near_one(values)
    if not is_sparse(rows) and gaps.has_gaps(rows):
        return gaps.angles(rows, centred=False)
    return _on_a_sphere(rows)


def jaccard(values: Floats | Sparse) -> Space:
    values = _dense_if_gaps(values)
    if is_sparse(values):
        return MeasuredSpace((values != 0).astype(float), _jaccard, _sparse_speed(values))
    marks = np.abs(np.sign(values)).astype(np.float32)
    speed = 1 / (3e-9 + 1e-11 * values.shape[1])
    if not gaps.has_gaps(marks):
        return MeasuredSpace(marks, _jaccard, speed)
    gaps.require_values(~np.isnan(marks))
    return MeasuredSpace(marks, gaps.with_mean_fallback(_jaccard_with_gaps, marks), speed / 4)


def braycurtis(values: Floats | Sparse) -> Space:
    """Bray and Curtis (1957): the sum of the differences over the sum of both rows."""
    values = _dense_if_gaps(values)
    _require_moderate(values)
    if len(negative := np.flatnonzero((values < 0).sum(axis=1))):
        hints = ["it suits counts, shares and their `scale log offset=1`, but not `scale zscore`"]
        raise RowError(negative.tolist(), "braycurtis needs amounts of 0 or more", hints)
    if not is_sparse(values) and gaps.has_gaps(values):
        gaps.require_values(~np.isnan(values))
        measure = gaps.with_mean_fallback(_braycurtis_with_gaps, values)
        return MeasuredSpace(values, measure, 1 / (8e-9 + 1.5e-9 * values.shape[1]))
    differences = manhattan(values)
    assert isinstance(differences, MeasuredSpace)

    def shares(left: Sparse, right: Sparse) -> Floats:
        totals = left.sum(axis=1)[:, None] + right.sum(axis=1)
        return differences.measure(left, right) / np.where(totals > 0, totals, 1)

    return MeasuredSpace(differences.table, shares, differences.pairs_per_second)


def _braycurtis_with_gaps(left: Floats, right: Floats) -> Floats:
    in_a, in_b = left >= 0, right >= 0
    totals = dots(np.nan_to_num(left), in_b) + dots(in_a, np.nan_to_num(right))
    block = fold(left, right, lambda gap: np.fmax(np.abs(gap), 0)) / np.where(totals > 0, totals, 1)
    return np.where(np.isnan(gaps.in_common(in_a, in_b)), np.nan, block)


def _dense_if_gaps(values: Sparse) -> Floats | Sparse:
    return dense(values) if is_sparse(values) and gaps.has_gaps(values.data) else values


def _from_differences(metric: str, values: Floats) -> Space:
    if gaps.has_gaps(values):
        return gaps.folded(values, *FOLDS[metric])
    return CoordinateSpace(values, metric)


def _jaccard(left: Floats | Sparse, right: Floats | Sparse) -> Floats:
    both = dots(left, right)
    return _share_apart(both, squared_lengths(left)[:, None] + squared_lengths(right) - both)


def _jaccard_with_gaps(left: Floats, right: Floats) -> Floats:
    a, b, in_a, in_b = np.nan_to_num(left), np.nan_to_num(right), left >= 0, right >= 0
    both = dots(a, b)
    block = _share_apart(both, dots(a, in_b) + dots(in_a, b) - both)
    return np.where(np.isnan(gaps.in_common(in_a, in_b)), np.nan, block)


def _share_apart(both: Floats, either: Floats) -> Floats:
    return np.divide(either - both, np.maximum(either, 1), dtype=float)


def _sparse_manhattan(left: Sparse, right: Sparse) -> Floats:
    """‖a‖₁ + ‖b‖₁, corrected in the columns where both rows are non-zero."""
    sizes_left, sizes_right = (np.asarray(abs(part).sum(axis=1)).ravel() for part in (left, right))
    sizes = sizes_left[:, None] + sizes_right
    block = sizes.copy()
    by_column = right.tocsc()
    for rows in slices(left.shape[0], 8 * CACHED // max(right.nnz, 1) + 8):
        part = left[rows].tocoo()
        shared = by_column[:, part.col]  # for each entry of these rows, its column on the right
        counts = np.diff(shared.indptr)
        a, b = np.repeat(part.data, counts), shared.data
        cells = np.repeat(part.row, counts) * right.shape[0] + shared.indices
        saved = np.bincount(cells, abs(a) + abs(b) - abs(a - b), block[rows].size)
        block[rows] -= saved.reshape(block[rows].shape)
    block[block < gaps.ROUNDING * sizes] = 0
    return block


def _sparse_speed(values: Sparse) -> float:
    return 1 / (5e-9 + 3e-10 * values.nnz / max(values.shape[0], 1))


def _row_peaks(values: Sparse) -> Floats:
    """The largest absolute value in each row."""
    if is_sparse(values):
        return abs(values).max(axis=1).toarray().ravel().astype(float)
    return np.fmax.reduce(np.abs(values), axis=1, initial=0)


def _divided(values: Sparse, divisors: Floats) -> Floats | Sparse:
    """Divide each row by its divisor."""
    if not is_sparse(values):
        return values / divisors[:, None]
    rows = values.astype(float)
    rows.data /= np.repeat(divisors, np.diff(rows.indptr))
    return rows


def _near_one(values: Floats | Sparse) -> Floats | Sparse:
    """Scale each row by a power of two, which is exact, so that its squares cannot overflow."""
    return _divided(values, np.ldexp(0.5, np.frexp(_row_peaks(values))[1]))


def _on_a_sphere(rows: Floats | Sparse) -> Space:
    rows = _divided(rows, _row_peaks(rows))  # multiples of one row become the same row
    return AngleSpace(_divided(rows, np.sqrt(2 * squared_lengths(rows))), power=2)


def _require_varying(values: Floats) -> None:
    if values.shape[1] == 1:
        raise CdotError(
            "a correlation needs two columns or more", hints=["use: distance euclidean"]
        )
    if len(lone := np.flatnonzero(np.count_nonzero(values == values, axis=1) == 1)):
        raise RowError(
            lone.tolist(),
            "it has only one value, and a correlation needs two or more",
            ["leave such rows out with: keep where (variance > 0)"],
        )
    highest = np.fmax.reduce(values, axis=1, initial=-np.inf)
    lowest = np.fmin.reduce(values, axis=1, initial=np.inf)
    if len(constant := np.flatnonzero(highest <= lowest)):
        raise RowError(
            constant.tolist(),
            "it is constant, so it has no correlation with any other row",
            ["leave such rows out with: keep where (variance > 0)"],
        )


def _require_moderate(values: Sparse) -> None:
    stored = values.data if is_sparse(values) else values
    peak = max(np.fmax.reduce(stored, None, initial=0), -np.fmin.reduce(stored, None, initial=0))
    hints = ["bring the columns into range first, with: scale minmax"]
    if peak > LARGEST_VALUE:
        rows = np.flatnonzero(_row_peaks(values) > LARGEST_VALUE).tolist()
        raise RowError(rows, f"values as large as {peak:.3g} overflow in this distance", hints)
    if 0 < peak < 1 / LARGEST_VALUE:
        raise CdotError(f"values as small as {peak:.3g} vanish in this distance", hints=hints)
