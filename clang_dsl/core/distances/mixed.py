"""Distances on numbers and categories together. A category's code is −1 in a gap."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse
from clang_dsl.core.distances.blocks import CACHED, absolute, dense
from clang_dsl.core.distances.gaps import folded, require_values, with_mean_fallback
from clang_dsl.core.distances.space import MeasuredSpace, Space
from clang_dsl.core.threads import slices

GAP = 0


def hamming(values: Floats | Sparse, category_codes: Ints, weights: Floats | None = None) -> Space:
    def differs(differences: Floats) -> Floats:
        return np.greater(absolute(differences), 0, out=differences)

    table = _side_by_side(dense(values) / 2, category_codes)  # halved, so no difference overflows
    if weights is not None:
        return folded(table, differs, mean=True, weights=weights)
    present = ~np.isnan(table)
    alphabet = np.unique(table[present])
    return differing_letters(np.where(present, np.searchsorted(alphabet, table) + 1, GAP))


def differing_letters(letters: Ints) -> Space:
    """Hamming distances between rows of positive codes, with GAP for a gap.

    A row is stored as planes of bits, 64 columns to a word: where it has a letter, and then each
    bit of the letters.
    """
    require_values(letters != GAP)
    n, width = letters.shape
    planes = np.zeros((n, 1 + int(letters.max()).bit_length(), -(-width // 64)), np.uint64)
    for plane in range(planes.shape[1]):
        bits = (letters & (1 << plane - 1) if plane else letters) != 0
        planes[:, plane].view(np.uint8)[:, : -(-width // 8)] = np.packbits(bits, axis=1)
    speed = 1 / (3e-9 + 7e-10 * planes[0].size)
    return MeasuredSpace(planes, with_mean_fallback(_share_differing, planes), speed)


@np.errstate(invalid="ignore")  # rows with no column in common
def _share_differing(left: Ints, right: Ints) -> Floats:
    block = np.empty((len(left), len(right)))
    across = np.ascontiguousarray(right.transpose(1, 2, 0))[:, :, None]
    for rows in slices(len(left), CACHED // 4 // max(across[0].size, 1)):
        down = left[rows].transpose(1, 2, 0)[..., None]
        compared, differing = down[0] & across[0], down[1] ^ across[1]
        for a, b in zip(down[2:], across[2:], strict=True):
            differing |= a ^ b
        differing &= compared
        np.divide(_set_bits(differing), _set_bits(compared), out=block[rows])
    return block


def _set_bits(words: Ints) -> Ints:
    return np.bitwise_count(words).sum(axis=0, dtype=np.int32)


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
