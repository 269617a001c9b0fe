"""`distance names`: names, or records of several columns, the first of which is the name."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows
from clang_dsl.core.distances.space import Space
from clang_dsl.core.matching.candidates import candidates
from clang_dsl.core.matching.close import ClosePairs, PairSpace
from clang_dsl.core.matching.field import NameColumn
from clang_dsl.core.matching.words import Frequencies
from clang_dsl.core.threads import parallel_map, slices

GAP = 0.4  # the doubt from a column that only one of two records has
LEAST_SHARED = 1 / 3  # of the columns' weight, which two records must both have to match at all
NAME_WEIGHT = 1.5  # neighbours and families share all the other columns
PAIRS_AT_ONCE = 100_000


def names(
    cells: Sequence[Sequence[str]], known: Sequence[Frequencies] = (), weights: Sequence[float] = ()
) -> NameSpace:
    """`cells` holds each column, with "" for a gap."""
    fields = [NameColumn(it, not at, known[at] if known else None) for at, it in enumerate(cells)]
    parts = np.array([it.frequencies.information or 1e-9 for it in fields]) * (weights or 1)
    parts[0] *= NAME_WEIGHT
    codes = np.column_stack([it.codes for it in fields])
    return NameSpace(fields, parts / parts.sum(), codes, np.arange(len(codes)))


class NameSpace(PairSpace):
    """The root mean square of the columns' distances, so that one wholly different column
    counts for more than a typo in each."""

    def __init__(
        self, fields: Sequence[NameColumn], weights: Floats, codes: Ints, rows: Ints
    ) -> None:
        super().__init__(len(codes))
        self.fields, self.weights, self.codes, self.rows = fields, weights, codes, rows
        self.pairs_per_second = 2e7 / len(fields)

    def take(self, rows: Ints) -> Space:
        return NameSpace(self.fields, self.weights, self.codes[rows], self.rows[rows])

    def between(self, rows: Rows, columns: Rows) -> Floats:
        a, b = np.arange(self.n)[rows], np.arange(self.n)[columns]
        cells = zip(self.fields, self.codes[a].T, self.codes[b].T, strict=True)
        return self._combined([it.between(x, y) for it, x, y in cells], a[:, None], b)

    def paired(self, a: Ints, b: Ints) -> Floats:
        def of(part: slice) -> Floats:
            cells = zip(self.fields, self.codes[a[part]].T, self.codes[b[part]].T, strict=True)
            return self._combined([it.paired(x, y) for it, x, y in cells], a[part], b[part])

        return np.concatenate([np.zeros(0), *parallel_map(of, slices(len(a), PAIRS_AT_ONCE))])

    def _combined(self, distances: Sequence[Floats], a: Ints, b: Ints) -> Floats:
        squares, shared, lacking = np.zeros((3, *distances[0].shape))
        for codes, weight, own in zip(self.codes.T, self.weights, distances, strict=True):
            has_a, has_b = codes[a] > 0, codes[b] > 0
            squares += weight * (has_a & has_b) * own**2
            shared += weight * (has_a & has_b)
            lacking += weight * (has_a != has_b)
        squares /= np.maximum(shared, LEAST_SHARED)
        squares += (1 - squares) * lacking * GAP**2
        x, y = self.codes[a, 0], self.codes[b, 0]
        is_apart = (shared < LEAST_SHARED) | (self.fields[0].clash(x, y) & (x > 0) & (y > 0))
        return np.where(is_apart, 1, np.sqrt(squares).round(12)) * (self.rows[a] != self.rows[b])

    def _close_pairs(self, height: float) -> ClosePairs:
        originals = self._originals()
        rows = np.flatnonzero(originals == np.arange(self.n))

        def close(a: Ints, b: Ints) -> tuple[Ints, Ints, Floats]:
            distances = self.paired(rows[a], rows[b])
            kept = distances <= height
            return rows[a[kept]], rows[b[kept]], distances[kept]

        found = candidates(self.fields, self.weights, self.codes[rows], height, close)
        return ClosePairs(originals, *found)

    def _originals(self) -> Ints:
        keys = self.codes[:, 0]
        for codes in self.codes.T[1:]:
            keys = np.unique(keys * (codes.max() + 1) + codes, return_inverse=True)[1]
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        says_enough = (self.codes > 0) @ self.weights >= LEAST_SHARED
        return np.where(says_enough, firsts[places], np.arange(self.n))
