"""Distances on numbers and categories together. A category's code is −1 in a gap."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse
from clang_dsl.core.distances.blocks import absolute, dense
from clang_dsl.core.distances.gaps import folded
from clang_dsl.core.distances.space import Space


def hamming(values: Floats | Sparse, category_codes: Ints) -> Space:
    def differs(differences: Floats) -> Floats:
        return np.greater(absolute(differences), 0, out=differences)

    halves = dense(values) / 2  # whose differences cannot overflow
    return folded(_side_by_side(halves, category_codes), differs, mean=True)


def gower(values: Floats | Sparse, category_codes: Ints) -> Space:
    """Gower (1971). With numbers scaled to 0..1, only different codes can be over 1 apart."""

    def capped(differences: Floats) -> Floats:
        return np.minimum(absolute(differences), 1, out=differences)

    halves = dense(values) / 2
    shifted = halves - np.fmin.reduce(halves, axis=0)
    ranges = np.fmax.reduce(shifted, axis=0)
    scaled = shifted / np.where(ranges > 0, ranges, 1)
    return folded(_side_by_side(scaled, category_codes), capped, mean=True)


def _side_by_side(values: Floats, category_codes: Ints) -> Floats:
    return np.hstack([values, np.where(category_codes < 0, np.nan, category_codes)])
