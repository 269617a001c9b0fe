"""One column of names, compared word by word."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from clang_dsl.core.arrays import Bools, Floats, Ints, Sparse
from clang_dsl.core.matching.runs import spans
from clang_dsl.core.matching.typos import typos
from clang_dsl.core.matching.words import Frequencies, words_of

NO_NUMBER = 0


class NameColumn:
    """The distinct names of a column. `codes` gives each row's, and name 0 is the blank."""

    def __init__(self, cells: Sequence[str], is_name: bool, known: Frequencies | None) -> None:
        spellings, spelling_of = _distinct(cells, "")
        names, name_of = _distinct(words_of(spellings), ())
        self.codes = name_of[spelling_of]
        self.is_name = is_name
        vocabulary, words = _distinct([*chain(*names), *(known.counts if known else ())], "")
        rows = np.repeat(np.arange(len(names)), list(map(len, names)))
        words, shape = words[: len(rows)], (len(names), len(vocabulary))
        holds = _highest(rows, words, np.ones(len(rows)), shape)
        self.frequencies = known or _frequencies(holds, vocabulary, self.codes)
        #: For each name, how unusual its words are. Of two spellings, the less unusual is right.
        self.oddness = holds @ (1 / np.bincount(holds.indices, minlength=shape[1]).clip(1))
        alike = _alike(vocabulary)
        #: names × words: the share of the name's weight that each of its words has.
        self.shares = _shares(holds, _weights(self.frequencies, vocabulary, alike))
        #: names × words: its words, and those that two of them make without the space.
        #: words × words: how well each word stands for another, from 0 to 1.
        self.terms, self.stands_for = _with_compounds(rows, words, vocabulary, alike, shape)
        numbers = (
            [it for it in name if it.isdecimal()][: None if is_name else 1] for name in names
        )
        self.numbers = _distinct(list(map(tuple, numbers)), ())[1]

    def paired(self, a: Ints, b: Ints) -> Floats:
        """The distance from each of the names `a` to its partner in `b`."""
        distances = np.zeros(len(a))
        differ = np.flatnonzero(a != b)
        a, b = a[differ], b[differ]
        distances[differ] = self._distances(self._found(a, b) * self._found(b, a), a, b)
        return distances

    def between(self, a: Ints, b: Ints) -> Floats:
        found = (self.shares[a] @ self._reach(b).T) * (self._reach(a) @ self.shares[b].T)
        return self._distances(found.toarray(), a[:, None], b)

    def clash(self, a: Ints, b: Ints) -> Bools:
        """Names must have all the same numbers. An address need only not start with another."""
        left, right = self.numbers[a], self.numbers[b]
        return (left != right) & (self.is_name | ((left != NO_NUMBER) & (right != NO_NUMBER)))

    def _found(self, a: Ints, b: Ints) -> Floats:
        """The share of each of the names `a` that its partner stands for."""
        own, counts = self.shares[a], np.diff(self.terms.indptr)[b]
        pairs = np.repeat(np.arange(len(a)), np.diff(own.indptr))
        counts = counts[pairs]
        theirs = self.terms.indices[spans(self.terms.indptr[b[pairs]], counts)]
        if not len(theirs):
            return np.zeros(len(a))
        likeness = np.append(self.stands_for[theirs, np.repeat(own.indices, counts)], 0)
        best = np.maximum.reduceat(likeness, np.cumsum(counts) - counts) * (counts > 0)
        return np.bincount(pairs, own.data * best, len(a))

    def _reach(self, names: Ints) -> Sparse:
        """How well each name stands for each word. For all the names, this would be large."""
        terms = self.terms[names].tocoo()
        near = self.stands_for[terms.col].tocoo()
        return _highest(terms.row[near.row], near.col, near.data, terms.shape)

    def _distances(self, likeness: Floats, a: Ints, b: Ints) -> Floats:
        return np.where(self.clash(a, b), 1, np.abs(1 - likeness).round(12))


def _distinct(items: Sequence[Any], blank: Any) -> tuple[list[Any], Ints]:
    """The distinct items, `blank` first, and each item's place among them."""
    places = {blank: 0}
    codes = [places.setdefault(item, len(places)) for item in items]
    return list(places), np.array(codes, np.intp)


def _frequencies(holds: Sparse, vocabulary: Sequence[str], codes: Ints) -> Frequencies:
    counts = np.bincount(holds.indices, minlength=len(vocabulary))
    several = {vocabulary[word]: int(counts[word]) for word in np.flatnonzero(counts > 1).tolist()}
    uses = np.bincount(codes)[codes[codes > 0]]
    information = np.log1p(len(uses) / uses).sum() / len(codes)
    return Frequencies(several, holds.shape[0] - 1, float(information))


def _alike(vocabulary: Sequence[str]) -> Sparse:
    """words × words: 1 on the diagonal, and less for a typo."""
    a, b, likeness = typos(vocabulary)
    own = np.arange(len(vocabulary))
    cells = np.concatenate([a, b, own]), np.concatenate([b, a, own])
    return csr_array((np.concatenate([likeness, likeness, np.ones(len(own))]), cells))


def _weights(known: Frequencies, vocabulary: Sequence[str], alike: Sparse) -> Floats:
    """Inverse document frequency. A misspelt common word is no rare word."""
    counts = np.array([known.counts.get(word, 1) for word in vocabulary])
    commonest = np.maximum.reduceat(counts[alike.indices], alike.indptr[:-1])
    return np.log1p(max(known.names, 1) / commonest)


def _shares(holds: Sparse, weights: Floats) -> Sparse:
    totals = np.repeat(holds @ weights, np.diff(holds.indptr))
    return csr_array((weights[holds.indices] / totals, holds.indices, holds.indptr), holds.shape)


def _with_compounds(
    rows: Ints, words: Ints, vocabulary: Sequence[str], alike: Sparse, shape: tuple[int, int]
) -> tuple[Sparse, Sparse]:
    """Wal-Mart holds the word walmart, which stands for wal and for mart."""
    place = {word: column for column, word in enumerate(vocabulary)}
    firsts = np.flatnonzero(rows[1:] == rows[:-1])
    spelled = np.array(vocabulary, object)
    joined = (spelled[words[firsts]] + spelled[words[firsts + 1]]).tolist()
    wholes = np.array([place.get(it, 0) for it in joined], np.intp)
    firsts, wholes = firsts[wholes > 0], wholes[wholes > 0]
    parts = np.concatenate([words[firsts], words[firsts + 1]])
    splits = _highest(np.tile(wholes, 2), parts, np.ones(len(parts)), alike.shape)
    rows, words = np.append(rows, rows[firsts]), np.append(words, wholes)
    return _highest(rows, words, np.ones(len(rows)), shape), alike.maximum(splits)


def _highest(rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> Sparse:
    """A matrix with the highest of the values that are given for each cell."""
    cells, places = np.unique(rows.astype(np.int64) * shape[1] + columns, return_inverse=True)
    highest = np.zeros(len(cells))
    np.maximum.at(highest, places, values)
    return csr_array((highest, np.divmod(cells, shape[1])), shape)
