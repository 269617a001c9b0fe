"""The table that a page holds: which rows and columns, and how they are fitted into a mail."""

from __future__ import annotations

import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, Dataset, is_text, texts
from clang_dsl.data.payloads import Edges, Features
from clang_dsl.data.results.titles import titled
from clang_dsl.data.transforms.fitted import RowShift
from clang_dsl.errors import counted, listing
from clang_dsl.interpreter.commands.objects import dataset_of, labels_of
from clang_dsl.interpreter.commands.saving.table import table
from clang_dsl.interpreter.state import State
from clang_dsl.interpreter.viewer.places import LaidOut
from clang_dsl.views.heatmap.grid import quantity
from clang_dsl.views.scatter.plane import cells_of

MOST_ROWS = 200_000
MOST_COLUMNS = 200
LEAST_OF_A_CLUSTER = 20  # in a sample
MOST_DESCRIBED = 100  # clusters whose leading columns are held first
MOST_LEVELS = 50  # of text that is compared as a category
TEXT_START = 300  # characters
DIGITS = 5  # of a fraction, where whole numbers would not fit
TRIED_ROWS = 4000  # are compressed, to tell a column's size


class Holdings(NamedTuple):
    """What a page holds, in sentences."""

    sentences: str
    sample: str = ""  # a notice, if it is one
    has_columns: bool = False


class PageColumn(NamedTuple):
    name: str
    role: str  # id, label, feature, other, or for a result its name or "result"
    cells: Column
    is_category: bool = False
    scaled: Column | None = None  # what the method saw, where the cells would not explain it

    def packed(self, rounds: bool = False) -> dict[str, Any]:
        cells = self.cells
        if cells.dtype == bool:
            cells = texts([as_text(it) for it in cells.tolist()])
        listed = cells.tolist() if is_text(cells) else _numbers(cells, rounds)
        kind = "category" if self.is_category else "text" if is_text(cells) else "number"
        packed = {"name": self.name, "role": self.role, "kind": kind, "cells": listed}
        return packed if self.scaled is None else packed | {"scaled": _numbers(self.scaled, False)}

    def take(self, rows: Ints | slice) -> PageColumn:
        scaled = None if self.scaled is None else self.scaled[rows]
        return self._replace(cells=self.cells[rows], scaled=scaled)

    def size(self, rounds: bool) -> float:
        """About how many bytes it takes."""
        some = self.take(slice(None, None, len(self.cells) // TRIED_ROWS + 1))
        content = as_json(some.packed(rounds))
        share = len(zlib.compress(content, 5)) / len(content)
        if not is_text(self.cells):
            return share * len(content) * len(self.cells) / len(some.cells)
        # A few long texts could slip through the sample.
        return share * sum(len((it or "").encode(errors="replace")) + 3 for it in self.cells)


class ObjectTable:
    """`drawn` are the objects that the figure shows, which a sample must keep."""

    def __init__(self, state: State, columns: Sequence[str] | None, drawn: Ints) -> None:
        self._state, self._dataset = state, _with_texts(dataset_of(state))
        self._is_chosen = columns is not None
        labeling, dataset = state.current, self._dataset
        named = table(state, columns=columns) if columns else {}
        originals = {id(cells): name for name, cells in dataset.columns.items()}
        self._results = self._result_fields() + [
            PageColumn(name, "result", cells)
            for name, cells in named.items()
            if id(cells) not in originals and name not in ("id", "cluster", "silhouette")
            if not (name == "unusual" and labeling.clustering.unusual is not None)
        ]
        chosen = [originals[id(it)] for it in named.values() if id(it) in originals]
        self._inputs = chosen if self._is_chosen else list(dataset.columns) + self._words()
        #: The columns that `columns=` lets in; None if it keeps nothing out.
        self.allowed = set(chosen) if self._is_chosen else None
        if self.allowed is not None and self.allowed >= {*dataset.columns, *dataset.features}:
            self.allowed = None
        self.rows = self._sample(drawn)
        self._called = None if self.allowed is not None else labels_of(dataset)

    def may_tell(self, column: str) -> bool:
        return bool(column) and (self.allowed is None or column in self.allowed)

    def typical(self, number: int) -> tuple[int, str] | None:
        """The place in the table, and the name, of the cluster's most typical member."""
        clustering, rows = self._state.current
        for row in np.flatnonzero(rows == clustering.medoid(number)).tolist():
            name = (self._dataset.ids if self._called is None else self._called)[row]
            prefix = "row " * (not self._dataset.has_ids)
            return int(np.searchsorted(self.rows, row)), prefix + name
        return None

    def packed(self, room: float) -> tuple[dict[str, Any], Holdings]:
        """All that fits into `room` bytes. Fractions lose digits before columns are left out."""
        dataset = self._dataset
        fixed = [PageColumn(dataset.id_column or "id", "id", dataset.ids), *self._results]
        if self._called is not None:
            fixed.insert(1, PageColumn("name", "label", self._called))
        fixed = [it.take(self.rows) for it in fixed]
        fields = self._input_fields([it.name for it in fixed])
        rounds = False
        if not self._is_chosen:
            room -= sum(it.size(False) for it in fixed)
            rounds = sum(it.size(False) for it in fields.values()) > room
            fields = _fitting(fields, room, rounds)
        held = [fields[name] for name in self._inputs if name in fields]
        rounds = rounds and any(_has_more_digits(it.cells) for it in held)
        content = {
            "columns": [it.packed() for it in fixed] + [it.packed(rounds) for it in held],
            "total": dataset.n,
            "numbered": not dataset.has_ids,
            "scaled": bool(dataset.scalings),
            "quantity": quantity(dataset, dataset.scalings),
            "named": bool(self._state.current.clustering.names),
        }
        return content, self._holdings(
            held, [it for it in self._inputs if it not in fields], rounds
        )

    def _holdings(self, held: list[PageColumn], left_out: list[str], rounds: bool) -> Holdings:
        count, total = len(self.rows), self._dataset.n
        rows, sample = counted(total, "object"), ""
        if count < total:
            rows = f"a sample of {count:,} of the {rows}"
            sample = f"The table and the search have {rows}. The cards and scores are of them all."
        names = [it.name for it in held]
        has_scores = any(it.role == "silhouette" for it in self._results)
        # Their column may have been guessed, and goes in whatever `columns=` says.
        ids = f"ids (from {source})" if (source := self._dataset.id_column) else "ids"
        results = f"{ids}, clusters and silhouettes" if has_scores else f"{ids} and clusters"
        contents = f"the data of {rows}: their {results}"
        contents += f", and {counted(len(names), 'column')} ({listing(names)})." if names else "."
        limits = [f"To keep it small, fractions are rounded to {DIGITS} digits."] * rounds
        if left_out:
            more = counted(len(left_out), "more column")
            limits.append(f"There is no room for {more} ({listing(left_out)}).")
        return Holdings(" ".join([contents, *limits]), sample, bool(held or left_out))

    def _result_fields(self) -> list[PageColumn]:
        labeling = self._state.current
        clustering = labeling.clustering
        fields = [PageColumn("cluster", "cluster", labeling.labels())]
        if len(clustering.numbers) > 1 and not np.isnan(clustering.cohesion.silhouettes).all():
            rivals = labeling.spread(clustering.cohesion.runner_up + 1.0, 0)
            fields.append(PageColumn("silhouette", "silhouette", labeling.silhouettes().round(3)))
            fields.append(
                PageColumn("runner_up", "runner_up", np.where(rivals > 0, rivals, np.nan))
            )
        if clustering.fit.memberships is not None:
            fields.append(
                PageColumn("membership", "membership", labeling.own_memberships().round(3))
            )
        if clustering.finds_duplicates and not self._is_chosen:
            (names,) = table(self._state, columns=["canonical"]).values()
            fields.append(PageColumn("canonical", "result", names))
        if clustering.unusual is not None:
            fields.append(
                PageColumn("unusual", "result", labeling.spread(clustering.unusual, True))
            )
        if isinstance(edges := clustering.dataset.payload, Edges):
            inside = clustering.labels[edges.sources] == clustering.labels[edges.targets]
            for name, chosen in (("edges_inside", inside), ("edges_outside", ~inside)):
                ends = np.r_[edges.sources[chosen], edges.targets[chosen]]
                counts = np.bincount(ends, minlength=clustering.dataset.n)
                fields.append(PageColumn(name, name, labeling.spread(counts, 0)))
        return fields

    def _telling(self) -> list[str]:
        """The columns that set the clusters apart, each cluster's best first."""
        clustering = self._state.current.clustering
        each = [clustering.profiles.traits(it) for it in clustering.numbers[:MOST_DESCRIBED]]
        ranked = sorted((rank, it.column) for traits in each for rank, it in enumerate(traits))
        return list(dict.fromkeys(name for _, name in ranked if name))

    def _words(self) -> list[str]:
        """Sparse data has no column for each feature, so the telling ones get theirs."""
        bare = set(self._dataset.features).difference(self._dataset.columns)
        return [name for name in self._telling() if name in bare][: MOST_COLUMNS // 2]

    def _input_fields(self, taken: list[str]) -> dict[str, PageColumn]:
        """By their names in the data, the most useful first."""
        dataset, names = self._dataset, self._inputs
        features = {*dataset.features, *dataset.chosen_categories}
        if not self._is_chosen:
            others = [it for it in names if it not in features][: MOST_COLUMNS // 2]
            ranked = dict.fromkeys([*self._telling()[: MOST_COLUMNS // 2], *others, *names])
            names = list(filter(set(names).__contains__, ranked))[:MOST_COLUMNS]
        return {
            name: PageColumn(
                title,
                "feature" if name in features else "other",
                cells := cells_of(dataset, name),
                is_text(cells) and (name in dataset.categories or _has_few_values(cells)),
                self._scaled(name),
            ).take(self.rows)
            for title, name in titled(names, taken).items()
        }

    def _scaled(self, name: str) -> Column | None:
        """Once each row is scaled by itself, its own values no longer explain its cluster."""
        labeling = self._state.current
        seen = labeling.clustering.dataset
        if seen.is_sparse or name not in seen.features or self.allowed is not None:
            return None
        if not any(isinstance(it.transform, RowShift) for it in seen.require(Features).scalings):
            return None
        return labeling.spread(_rounded(seen.values[:, seen.features.index(name)], 3), np.nan)

    def _sample(self, drawn: Ints) -> Ints:
        labeling = self._state.current
        labels = labeling.labels()
        if len(labels) <= MOST_ROWS:
            return np.arange(len(labels))
        chances = np.maximum(
            MOST_ROWS / len(labels), LEAST_OF_A_CLUSTER / np.bincount(labels)[labels]
        )
        draws = labeling.clustering.rng().random(len(labels)) / chances
        draws[drawn] = -1
        draws[labeling.is_medoid()] = -2
        return np.sort(np.argpartition(draws, MOST_ROWS)[:MOST_ROWS])


def checked_column(state: State, name: str) -> str:
    """A name in `columns=`, which must be one of the saved table."""
    table(state, columns=[name])
    return name


def table_of_nodes(laid_out: LaidOut) -> tuple[dict[str, Any], Holdings]:
    """For a graph with no clustering: the nodes that are drawn, by name and by label."""
    names, labels = [it.name for it in laid_out.nodes], [it.label for it in laid_out.nodes]
    fields = [PageColumn("id", "id", texts(names))]
    if labels != names:
        fields.append(PageColumn("label", "label", texts(labels)))
    content = {"columns": [it.packed() for it in fields], "total": len(names)}
    return content, Holdings(f"the names of {counted(len(names), 'node')}.")


def as_json(content: object) -> bytes:
    text = json.dumps(content, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode(errors="replace")


def _with_texts(dataset: Dataset) -> Dataset:
    """Texts that came from files are in no column, and their starts tell a reader what they are."""
    if dataset.prose is None or dataset.prose.column is not None:
        return dataset
    starts = texts([" ".join(it[:TEXT_START].split()) for it in dataset.prose.texts.tolist()])
    return replace(dataset, columns={"text_start": starts, **dataset.columns})


def _has_few_values(cells: Column) -> bool:
    return len(set(cells.tolist())) <= min(MOST_LEVELS, len(cells) / 2)


def _fitting(fields: dict[str, PageColumn], room: float, rounds: bool) -> dict[str, PageColumn]:
    kept = {}
    for name, field in fields.items():
        if (size := field.size(rounds)) <= room:
            kept[name] = field
            room -= size
    return kept


def _numbers(cells: Column, rounds: bool) -> list[Any]:
    known = np.isfinite(cells)
    numbers = np.where(known, cells, 0)
    if rounds:
        numbers = _rounded(numbers)
    is_whole = (np.abs(numbers) < 2**53).all() and (np.rint(numbers) == numbers).all()
    listed: list[Any] = (numbers.astype(np.int64) if is_whole else numbers).tolist()
    for row in np.flatnonzero(~known).tolist():
        listed[row] = None
    return listed


def _rounded(numbers: Column, digits: int = DIGITS) -> Column:
    """Digits before the point are never lost."""
    with np.errstate(all="ignore"):
        scale = 10 ** np.clip(digits - 1 - np.floor(np.log10(np.abs(numbers))), 0, 300)
    return np.rint(numbers * scale) / scale


def _has_more_digits(cells: Column) -> bool:
    return not is_text(cells) and not np.array_equal(_rounded(cells), cells, equal_nan=True)
