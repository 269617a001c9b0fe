"""Distances on numbers and categories together. A category's code is −1 in a gap."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse
from clang_dsl.core.distances.blocks import absolute, dense, dots
from clang_dsl.core.distances.gaps import folded, in_common, require_values, with_mean_fallback
from clang_dsl.core.distances.space import MeasuredSpace, Space

FEW_LETTERS = 32  # up to this many distinct values, one matrix product per value is quickest
GAP = 0


def hamming(values: Floats | Sparse, category_codes: Ints, weights: Floats | None = None) -> Space:
    def differs(differences: Floats) -> Floats:
        return np.greater(absolute(differences), 0, out=differences)

    table = _side_by_side(dense(values) / 2, category_codes)  # halved, so no difference overflows
    present = ~np.isnan(table)
    alphabet = np.unique(table[present])
    if len(alphabet) > FEW_LETTERS or weights is not None:
        return folded(table, differs, mean=True, weights=weights)
    return differing_letters(np.where(present, np.searchsorted(alphabet, table) + 1, GAP))


def differing_letters(letters: Ints) -> Space:
    """Hamming distances between rows of positive codes, with GAP for a gap."""
    require_values(letters != GAP)
    letters = letters.astype(np.min_scalar_type(letters.max()))
    alphabet = np.flatnonzero(np.bincount(letters.ravel())[1:]) + 1

    def measure(left: Ints, right: Ints) -> Floats:
        compared = in_common(left != GAP, right != GAP)
        differing = compared.copy()
        for letter in alphabet.tolist():
            differing -= dots(
                (left == letter).astype(np.float32), (right == letter).astype(np.float32)
            )
        return differing / compared

    speed = 1 / (len(alphabet) * (1e-9 + 3e-11 * letters.shape[1]))
    return MeasuredSpace(letters, with_mean_fallback(measure, letters), speed)


def gower(
    values: Floats | Sparse,
    category_codes: Ints,
    weights: Floats | None = None,
    limits: Floats | None = None,
) -> Space:
    """Gower (1971). Numbers are scaled to 0..1 between their `limits`; no difference is above 1.

    `limits` holds the lowest and the highest values of other rows, if not those of these.
    """

    def capped(differences: Floats) -> Floats:
        return np.minimum(absolute(differences), 1, out=differences)

    halves = dense(values) / 2
    low, high = column_limits(halves) if limits is None else limits / 2
    scaled = (halves - low) / np.where(high > low, high - low, 1)
    return folded(_side_by_side(scaled, category_codes), capped, mean=True, weights=weights)


def column_limits(values: Floats) -> Floats:
    """Two rows: the lowest and the highest value of each column."""
    return np.array([np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)])


def _side_by_side(values: Floats, category_codes: Ints) -> Floats:
    return np.hstack([values, np.where(category_codes < 0, np.nan, category_codes)])
