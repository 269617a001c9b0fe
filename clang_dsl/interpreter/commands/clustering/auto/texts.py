"""Advice for strings, documents and other counts."""

from __future__ import annotations

from collections.abc import Sequence

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.payloads import LinkTypes
from clang_dsl.interpreter.commands.clustering.auto.advice import Advice

FEW_NAMES = 50  # up to here strings are grouped; beyond, near-duplicates are sought
SEQUENCE_LETTERS = 28


def for_counts(dataset: Dataset) -> Advice:
    if dataset.holds(LinkTypes) and not dataset.scalings:
        return Advice("cluster linktype", "RDF links, with the types that they reach")
    if dataset.values.min() < 0:
        return Advice("cluster kmeans", "sparse, signed features, by their cosine")
    return Advice("cluster itcc", "counts: rows and columns are grouped together")


def for_strings(
    strings: Sequence[str], may_choose_distance: bool, wants_count: bool
) -> list[Advice]:
    letters, lengths = set("".join(strings[:FEW_NAMES])), {len(string) for string in strings}
    is_sequence = min(lengths) > 20 and len(letters) <= SEQUENCE_LETTERS and " " not in letters
    tree = Advice("cluster average", "a tree of the strings")
    if not may_choose_distance:
        return [tree]
    if is_sequence and len(lengths) == 1:
        return [Advice("distance hamming", "aligned sequences"), tree]
    if is_sequence or (len(strings) <= FEW_NAMES and " " not in letters):
        return [Advice("distance edit", "single words or sequences"), tree]
    fuzzy = Advice("distance fuzzy", "names, whatever their case and word order")
    if wants_count:
        return [fuzzy, tree]
    return [fuzzy, Advice("cluster complete height=0.12", "joins only near-duplicates")]
