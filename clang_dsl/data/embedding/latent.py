"""Latent semantic analysis (Deerwester and others, 1990) of the pieces of words.

Pieces of four letters let "brake", "brakes" and "handbrake" meet, in any language.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse
from clang_dsl.core.distances.blocks import evenly_spaced, squared_lengths
from clang_dsl.data.readers.texts.wordcounts import tally

PIECE = 4  # letters; the start and the end of a word count as one each
AXES = 50
SPARE_AXES, ROUNDS = 20, 6  # for the subspace iteration
MOST_PIECES = 30_000
MOST_TEXTS, MOST_ENTRIES = 20_000, 1_000_000  # that decide the axes
DECIMALS = 4  # keeps a saved model small


class CountedWords(Protocol):
    @property
    def words(self) -> Sequence[str]: ...

    @property
    def counts(self) -> Sparse: ...  # texts × words


class LatentWords(NamedTuple):
    ignored: Sequence[str]
    pieces: Sequence[str]
    directions: Floats  # pieces × axes

    @staticmethod
    def of(texts: CountedWords, ignored: Collection[str]) -> LatentWords:
        n = texts.counts.shape[0]
        size = min(MOST_TEXTS, max(n * MOST_ENTRIES // max(texts.counts.nnz, 1), 10 * AXES))
        by_word, pieces = tally(_pieces(texts.words, ignored))
        by_text = _damped(texts.counts[evenly_spaced(n, size)]) @ by_word
        holders = np.bincount(by_text.indices, minlength=len(pieces))
        kept = _shared(holders, pieces)
        # Pieces are commoner than words, so their rarity needs more weight than in tf-idf.
        weights = (1 + np.log((1 + by_text.shape[0]) / (1 + holders[kept]))) ** 2
        rows = by_text[:, kept] * weights
        rows = (rows / np.sqrt(np.maximum(squared_lengths(rows.tocsr()), 1))[:, None]).tocsr()
        directions = weights[:, None] * _leading_axes(rows)
        directions = (directions / np.abs(directions).max(initial=1e-300)).round(DECIMALS)
        return LatentWords(sorted(ignored), [pieces[at] for at in kept], directions)

    def apply(self, texts: CountedWords) -> Floats:
        by_word, pieces = tally(_pieces(texts.words, set(self.ignored)))
        place = {piece: row for row, piece in enumerate(self.pieces)}
        rows = np.array([place.get(piece, -1) for piece in pieces], np.intp)
        known = np.flatnonzero(rows >= 0)
        return _damped(texts.counts) @ (by_word[:, known] @ self.directions[rows[known]])


def _pieces(words: Sequence[str], ignored: Collection[str]) -> Iterator[list[str]]:
    for word in words:
        starts = () if word in ignored else range(len(word) + 3 - PIECE)
        marked = f"<{word}>"
        yield [marked[start : start + PIECE] for start in starts]


def _damped(counts: Sparse) -> Sparse:
    """A word's tenth use says less than its first."""
    damped = counts.copy()
    damped.data = 1 + np.log(damped.data)
    return damped


def _shared(holders: Ints, pieces: Sequence[str]) -> list[int]:
    """The commonest pieces. One that a single text has cannot bring two texts together."""
    counts = holders.tolist()
    found = np.flatnonzero(holders >= min(2, holders.max(initial=1))).tolist()
    return sorted(found, key=lambda at: (-counts[at], pieces[at]))[:MOST_PIECES]


def _leading_axes(rows: Sparse) -> Floats:
    """The right singular vectors, each times its value, so that the later ones fade out."""
    width = min(AXES + SPARE_AXES, *rows.shape)
    basis = rows @ np.random.default_rng(0).standard_normal((rows.shape[1], width))
    for _ in range(ROUNDS):
        axes = rows.T @ np.linalg.qr(basis)[0]
        basis = rows @ axes
    return axes @ np.linalg.eigh(axes.T @ axes)[1][:, ::-1][:, :AXES]
