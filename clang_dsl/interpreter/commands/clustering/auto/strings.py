"""Advice for names and sequences."""

from __future__ import annotations

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.sequences import is_alignment
from clang_dsl.interpreter.commands.clustering.auto.advice import Advice

FEW_NAMES = 50  # up to here strings are grouped; beyond, near-duplicates are sought
SEQUENCE_LETTERS = 28


def for_strings(dataset: Dataset, may_choose_distance: bool, wants_count: bool) -> list[Advice]:
    strings = dataset.strings.tolist()
    letters, lengths = set("".join(strings[:FEW_NAMES])), {len(string) for string in strings}
    is_sequence = min(lengths) > 20 and len(letters) <= SEQUENCE_LETTERS and " " not in letters
    tree = Advice("cluster average", "a tree of the strings")
    if not may_choose_distance:
        return [tree]
    if is_alignment(dataset) or (is_sequence and len(lengths) == 1):
        return [Advice("distance hamming", "aligned sequences"), tree]
    if is_sequence or (len(strings) <= FEW_NAMES and " " not in letters):
        return [Advice("distance edit", "single words or sequences"), tree]
    fuzzy = Advice("distance fuzzy", "names, whatever their case and word order")
    if wants_count:
        return [fuzzy, tree]
    return [fuzzy, Advice("cluster complete height=0.12", "joins only near-duplicates")]
