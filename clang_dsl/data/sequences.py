"""Telling sequences from other strings."""

from __future__ import annotations

from clang_dsl.core.arrays import Ints
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.payloads import Strings
from clang_dsl.records import record


@record
class Sequences(Strings):
    """Strings whose file format says that they are sequences."""

    def take(self, rows: Ints, n: int) -> Sequences:
        return Sequences(self.items[rows])


def is_alignment(dataset: Dataset) -> bool:
    """Whether the objects are sequences of one length, to be compared site by site."""
    if not dataset.holds(Strings) or len(set(map(len, dataset.strings))) > 1:
        return False
    from clang_dsl.core.distances.sequences import LONGEST_WORD, are_nucleotides, are_proteins

    strings = dataset.strings
    if dataset.holds(Sequences) or are_proteins(strings):
        return True
    return len(strings[0]) > LONGEST_WORD and are_nucleotides(strings)
