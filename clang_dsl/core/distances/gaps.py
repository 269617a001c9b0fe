"""Distances with missing values (gaps): each pair is compared on the columns that both have."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.distances.blocks import (
    CACHED,
    Term,
    dots,
    evenly_spaced,
    fold,
    recompute_close,
    sample_median,
    squared_lengths,
)
from clang_dsl.core.distances.space import Measure, MeasuredSpace, Space
from clang_dsl.core.threads import slices
from clang_dsl.errors import RowError

ROUNDING = 1e-13


def has_gaps(values: Floats) -> bool:
    return bool(values.size) and bool(np.isnan(values.min()))


def require_values(present: Bools) -> None:
    if len(empty := np.flatnonzero(~present.any(axis=1))):
        raise RowError(empty.tolist(), "it has nothing but gaps, so it cannot be compared")


def in_common(left: Bools, right: Bools, weights: Floats | None = None) -> Floats:
    """For each pair of rows, the number or weight of the columns true in both. Zero becomes NaN."""
    if weights is None:
        counts = dots(left.astype(np.float32), right.astype(np.float32)).astype(float)
    else:
        counts = dots(left * weights, right.astype(float))
    counts[counts == 0] = np.nan
    return counts


def with_mean_fallback(measure: Measure, table: Floats) -> Measure:
    """Wrap `measure` so that rows with no column in common get the mean distance, not NaN."""
    sample = table[evenly_spaced(len(table), 128)]
    known = measure(sample, sample)[np.triu_indices(len(sample), 1)]
    known = known[~np.isnan(known)]
    typical = known.mean() if len(known) else 1.0

    def completed(left: Floats, right: Floats) -> Floats:
        block = measure(left, right)
        block[np.isnan(block)] = typical
        return block

    return completed


def folded(
    values: Floats,
    term: Term,
    combine: np.ufunc = np.add,
    mean: bool = False,
    weights: Floats | None = None,
) -> Space:
    """The sum, mean or maximum of a non-negative `term` of the differences."""
    require_values(~np.isnan(values))
    s = values.shape[1]
    total = s if weights is None else weights.sum()

    def skipping(differences: Floats) -> Floats:
        terms = np.fmax(term(differences), 0, out=differences)
        return terms if weights is None else np.multiply(terms, weights[:, None, None], out=terms)

    def measure(left: Floats, right: Floats) -> Floats:
        block = fold(left, right, skipping, combine)
        counts = in_common(~np.isnan(left), ~np.isnan(right), weights)
        if combine is not np.add:
            return np.where(np.isnan(counts), np.nan, block)
        return block / (counts if mean else counts / total)

    return MeasuredSpace(values, with_mean_fallback(measure, values), 1 / (4e-9 + 1.2e-9 * s))


class SquaresSpace(MeasuredSpace):
    """Squared Euclidean distances between rows with gaps."""

    def unsquared(self) -> Space:
        def roots(left: Floats, right: Floats) -> Floats:
            return np.sqrt(self.measure(left, right))

        return self.remember(
            "unsquared", lambda: MeasuredSpace(self.table, roots, self.pairs_per_second)
        )


def squares(values: Floats, weights: Floats | None = None) -> Space:
    """With `weights`, the columns come stretched by their roots."""
    require_values(~np.isnan(values))
    origin = sample_median(values)
    total = len(origin) if weights is None else weights.sum()

    def measure(left: Floats, right: Floats) -> Floats:
        (a, in_a), (b, in_b) = _filled(left - origin), _filled(right - origin)
        block = dots(np.hstack([a * a, in_a, -2 * a]), np.hstack([in_b, b * b, b]))
        recompute_close(block, left, right, squared_lengths(a))
        return block / (in_common(in_a, in_b, weights) / total)

    return SquaresSpace(
        values, with_mean_fallback(measure, values), 1 / (8e-9 + 2e-10 * len(origin))
    )


def angles(values: Floats, centred: bool) -> Space:
    """1 − cos, or 1 − r if `centred`. The rows come scaled, and centred on their own means."""

    def measure(left: Floats, right: Floats) -> Floats:
        (a, in_a), (b, in_b) = _filled(left), _filled(right)
        ab, aa, bb = dots(a, b), dots(a * a, in_b), dots(in_a, b * b)
        if centred:
            counts, sum_a, sum_b = in_common(in_a, in_b), dots(a, in_b), dots(in_a, b)
            ab -= sum_a * sum_b / counts
            aa, bb = _scatter(aa, sum_a, counts), _scatter(bb, sum_b, counts)
        return _one_less_cosine(ab, aa, bb)

    return MeasuredSpace(values, measure, 1 / (2e-8 + 3e-10 * values.shape[1]))


def rank_angles(rank_counts: Ints) -> Space:
    """Spearman distance with gaps: each pair of rows is ranked on the columns that both have.

    `rank_counts` is n × 4 × s: whether a value is present, then the arrays of `ranks.rank_counts`.
    """
    s = rank_counts.shape[2]

    def measure(left: Ints, right: Ints) -> Floats:
        in_left, in_right = left[:, 0].astype(bool), right[:, 0].astype(bool)
        block = np.empty((len(left), len(right)))
        for rows in slices(len(left), 8 * CACHED // max(in_right.size, 1)):
            a = _ranks_among(left[rows], in_right)
            b = _ranks_among(right, in_left[rows]).transpose(2, 1, 0)
            ab, aa, bb = (np.einsum("ikj,ikj->ij", x, y) for x, y in ((a, b), (a, a), (b, b)))
            block[rows] = _one_less_cosine(ab, aa, bb)
        return block

    return MeasuredSpace(rank_counts, measure, 1 / (1e-8 + 1.5e-8 * s))


def _ranks_among(rank_counts: Ints, others: Bools) -> Floats:
    """Rows × s × others: twice each centred rank among the columns shared with another row."""
    present, order, below, through = rank_counts.transpose(1, 0, 2)
    shared = np.ascontiguousarray(others.T)
    passed = np.zeros((len(order), order.shape[1] + 1, len(others)), np.int32)
    np.cumsum(shared[order], axis=1, out=passed[:, 1:])
    row = np.arange(len(order))[:, None]
    counts = passed[row, present.sum(axis=1, keepdims=True)]  # gaps sort last
    ranks = passed[row, below] + passed[row, through] - counts
    return np.multiply(ranks, shared & (present[:, :, None] > 0), dtype=float)


def _filled(values: Floats) -> tuple[Floats, Floats]:
    """The values with 0 in the gaps, and 1 wherever there is a value."""
    gaps = np.isnan(values)
    return np.where(gaps, 0, values), 1.0 - gaps


def _scatter(sum_of_squares: Floats, total: Floats, counts: Floats) -> Floats:
    scatter = sum_of_squares - total * total / counts
    return np.where(scatter > ROUNDING * sum_of_squares, scatter, 0)


def _one_less_cosine(ab: Floats, aa: Floats, bb: Floats) -> Floats:
    """1 − cos from dot products. Where the shared columns define no angle, the distance is 1."""
    lengths = np.sqrt(aa * bb)
    block = 1 - np.divide(ab, lengths, out=np.zeros_like(ab), where=lengths > 0)
    block[block < ROUNDING] = 0
    return np.minimum(block, 2, out=block)
