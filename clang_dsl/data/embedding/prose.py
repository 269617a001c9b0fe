"""The texts behind a dataset. They title its clusters, and two distances measure them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from clang_dsl.core.arrays import Floats, Ints, Sparse
from clang_dsl.data.payloads import Column
from clang_dsl.records import record

if TYPE_CHECKING:
    from clang_dsl.data.embedding.fitted import Embedding

EXCERPT = 72  # characters


@record
class Prose:
    texts: Column  # "" for a gap
    column: str | None  # None: they came from files or a list
    languages: Sequence[str]  # the commonest first; none if they could not be told
    words: Sequence[str]  # the rare ones too, but not the ignored
    counts: Sparse  # texts × words
    ignored: Collection[str]  # stop words, and those under a `min_count=` that was given
    common: Sequence[str]  # the words that were loaded as features
    #: While `distance words` or `distance semantic` is in force: how, and with what result.
    embedding: Embedding | None = None
    vectors: Floats | None = None

    def take(self, rows: Ints) -> Prose:
        vectors = None if self.vectors is None else self.vectors[rows]
        return replace(self, texts=self.texts[rows], counts=self.counts[rows], vectors=vectors)

    def excerpt(self, row: int) -> str:
        """The start of a text, on one line."""
        whole = self.texts[row].lstrip()
        start = " ".join(whole[: 20 * EXCERPT].split())
        if len(start) <= EXCERPT:
            return start
        cut = start.rfind(" ", EXCERPT * 2 // 3, EXCERPT)
        return start[: cut if cut > 0 else EXCERPT - 1].rstrip(",;:.") + "…"
