"""The one line that says what was read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.given_tree import GivenTree
from clang_dsl.data.payloads import Dissimilarities, Edges, Records, Strings
from clang_dsl.data.sequences import Sequences
from clang_dsl.errors import counted, listing

LONGEST_NAME = 40
NOUNS = {
    "counts": ("row", "column"),
    "documents": ("document", "word"),
    "triples": ("link", "type"),
}


def summary(dataset: Dataset, notes: Sequence[str]) -> str:
    line = f"read {dataset.name}: {'; '.join([*_facts(dataset), *notes])}"
    return " ".join(line.split())


def _facts(dataset: Dataset) -> Iterator[str]:
    yield _size(dataset)
    is_own_id = dataset.holds(Strings) and dataset.strings is dataset.given_ids
    if dataset.id_column:
        source = (
            "the first column" if dataset.id_column == "column1" else _names([dataset.id_column])
        )
        yield f"headed {source}" if is_own_id else f"ids from {source}"
    if is_own_id and (unused := [it for it in dataset.columns if it != dataset.id_column]):
        yield f"not compared: {_names(unused)} (columns= adds them)"
    if dataset.kind == "table":
        if dataset.features:
            yield f"{counted(len(dataset.features), 'feature')}: {_names(dataset.features)}"
        if chosen := dataset.chosen_categories:
            yield f"categories as features: {_names(chosen)}"
        if others := [name for name in dataset.categories if name not in chosen]:
            yield f"categories: {_names(others)}"
        if gaps := int(np.count_nonzero(np.isnan(dataset.values))):
            yield counted(gaps, "missing value")
        if dataset.prose:
            yield f"titles from {dataset.prose.column}"
    if dataset.truth:
        yield f"truth from {dataset.truth}"
    named = dataset.given_ids is not None and not is_own_id
    if named and (repeats := dataset.n - len(set(dataset.ids.tolist()))):
        yield counted(repeats, "repeated id")


def _size(dataset: Dataset) -> str:
    n = dataset.n
    if dataset.kind == "similarity":
        return f"a similarity matrix of {counted(n, 'object')}"
    if dataset.holds(Edges):
        edge = "directed edge" if dataset.edges.directed else "edge"
        return f"a graph of {counted(n, 'node')} and {counted(len(dataset.edges.weights), edge)}"
    if dataset.holds(GivenTree):
        return f"a tree of {counted(n, 'leaf', 'leaves')}"
    if dataset.holds(Sequences):
        return counted(n, "sequence")
    if dataset.holds(Dissimilarities):
        return f"a dissimilarity matrix of {counted(n, 'object')}"
    if dataset.holds(Strings):
        return counted(n, "record" if dataset.holds(Records) else "string")
    if dataset.kind in NOUNS:
        row, column = NOUNS[dataset.kind]
        return f"{dataset.kind}, {counted(n, row)} by {counted(len(dataset.features), column)}"
    return f"a table of {counted(n, 'row')}"


def _names(names: Sequence[str]) -> str:
    return short_listing(names, 8 if len(names) <= 8 else 5)


def short_listing(names: Sequence[str], most: int) -> str:
    shown = list(names[:most])
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*shown, strict=False))
    shared = re.sub(r"(?<![^\W_])[^\W_]*+$", "", "".join(letters[0] for letters in alike))
    if len(shown) > 1 and len(shared) > LONGEST_NAME / 2:  # paths differ only near their ends
        shown = [f"…{name[len(shared) :]}" for name in shown]
    shown = [it if len(it) <= LONGEST_NAME else f"{it[:LONGEST_NAME]}…" for it in shown]
    return listing([*shown, *names[most:]], most)
