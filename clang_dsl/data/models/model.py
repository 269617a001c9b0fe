"""A model, and how it places new objects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.catalog.distances import DISTANCES
from clang_dsl.core.arrays import Bools, Floats, Ints, is_sparse
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.matching.placing import NearestMatch
from clang_dsl.core.placing import LikeliestComponent, Rule
from clang_dsl.data.dataset import Column, Dataset, gaps, is_text, texts
from clang_dsl.data.geometry import Geometry, Learnt
from clang_dsl.data.models.fingerprints import Pins, fingerprints
from clang_dsl.data.models.recipe import Recipe, shaped
from clang_dsl.data.payloads import Features, Strings
from clang_dsl.data.transforms.fitted import CategoryCodes
from clang_dsl.errors import counted, listing

MOST_REMEMBERED = 50  # unseen categories of one column that are named


class Metric(NamedTuple):
    """The distance, with all that it took from the fitted data."""

    distance: str
    weights: Mapping[str, float]
    fills_gaps: bool
    learnt: Learnt

    def on(self, dataset: Dataset) -> Geometry:
        distance = DISTANCES[self.distance]
        return Geometry(dataset, lambda _: None, distance, None, self.weights, self.learnt)


class KeptRows(NamedTuple):
    """The members that a rule compares with: their scaled features or strings, and categories."""

    values: Any
    categories: Mapping[str, Sequence[Any]]

    @staticmethod
    def of(dataset: Dataset, rows: Ints, categories: Sequence[str]) -> KeptRows:
        values = dataset.strings[rows].tolist() if dataset.holds(Strings) else dataset.values[rows]
        values = values if dataset.text_vectors is None else dataset.text_vectors[rows]
        return KeptRows(values, {name: dataset.columns[name][rows].tolist() for name in categories})

    @property
    def n(self) -> int:
        return len(self.values) if isinstance(self.values, list) else self.values.shape[0]

    def after(self, dataset: Dataset) -> Dataset:
        """The new objects, and then these."""
        if dataset.holds(Strings):
            items = texts([*dataset.strings, *self.values])
            both = replace(dataset, payload=replace(dataset.require(Strings), items=items))
        elif dataset.prose and dataset.prose.vectors is not None:
            vectors = np.vstack([dataset.prose.vectors, self.values])
            both = replace(dataset, prose=replace(dataset.prose, vectors=vectors))
        elif is_sparse(self.values):
            from scipy.sparse import vstack

            both = dataset.with_features(values=vstack([dataset.values, self.values], "csr"))
        else:
            both = dataset.with_features(values=np.vstack([dataset.values, self.values]))
        columns = {
            name: np.append(dataset.columns[name], texts(cells))
            for name, cells in self.categories.items()
        }
        ids = dataset.given_ids
        ids = None if ids is None else np.append(ids, texts(["a member of the model"] * self.n))
        return replace(both, n=dataset.n + self.n, given_ids=ids, columns=columns)


class Tally(NamedTuple):
    """What there is to say about some placed objects. Tallies of batches add up."""

    sizes: Counter[int]  # by cluster number
    unusual: int = 0
    gaps: int = 0
    unplaced: int = 0
    unseen: Mapping[str, Counter[Any]] = {}  # by column; None counts those that are not named

    def plus(self, other: Tally) -> Tally:
        unseen = dict(self.unseen)
        for name, counts in other.unseen.items():
            unseen[name] = _capped(unseen.get(name, Counter()) + counts)
        return Tally(
            self.sizes + other.sizes,
            self.unusual + other.unusual,
            self.gaps + other.gaps,
            self.unplaced + other.unplaced,
            unseen,
        )

    def notes(self, model: Model) -> list[str]:
        notes = []
        if model.canonical:
            known = self.sizes.total() - self.sizes[0]
            return [f"{known:,} match a known name; cluster 0 takes the other {self.sizes[0]:,}"]
        if empty := [str(number) for number in range(1, model.c + 1) if not self.sizes[number]]:
            notes.append(f"no object went to cluster{'s' * (len(empty) > 1)} {listing(empty, 12)}")
        if self.gaps:
            way = "the fitted mean stands in for" if model.metric.fills_gaps else "distances skip"
            notes.append(f"{way} {counted(self.gaps, 'missing value')}")
        if self.unplaced:
            notes.append(f"cluster 0 takes {counted(self.unplaced, 'row')} {model.unplaceable}")
        for name, counts in self.unseen.items():
            named = [f"{cell} ({n:,})" for cell, n in counts.most_common() if cell is not None]
            notes.append(
                f"{name}: {counted(counts.total(), 'row')} with an unseen category,"
                f" which counts as a gap: {listing(named)}"
            )
        total = self.sizes.total()
        notes.append(
            f"unusual: {self.unusual:,} of {counted(total, 'object')} ({self.unusual / total:.1%});"
            " about 1% of the fitted members were as far from their cluster"
        )
        return notes


class Placement(NamedTuple):
    dataset: Dataset  # with the model's features
    rows: Ints  # those that could be measured
    labels: Ints  # from 0, for all the objects, like the next two
    unusual: Bools
    memberships: Floats | None
    tally: Tally


class Model(NamedTuple):
    method: str
    c: int
    names: Mapping[int, str]  # in the order that gives their colours
    cautions: Sequence[Sequence[str]]  # each with its kind and its sentence
    recipe: Recipe
    metric: Metric
    rule: Rule | NearestMatch
    members: KeptRows | None
    limits: Floats  # for each cluster, the remoteness past which an object is unusual
    pins: Pins | None
    column_labels: Ints | None = None  # of a co-clustering
    paired: bool = False
    canonical: Sequence[str] = ()  # for duplicates, each cluster's name

    @property
    def fuzziness(self) -> float | None:
        return getattr(self.rule, "fuzziness", None)

    @property
    def is_soft(self) -> bool:
        return self.fuzziness is not None or isinstance(self.rule, LikeliestComponent)

    @property
    def reads_ids(self) -> bool:
        known = ("id", (self.recipe.id_column or "").casefold())
        reads = (name.casefold() for it in self.recipe.derivations for name in it.reads)
        return any(name in known for name in reads) or bool(self.pins and self.pins.by_id)

    @property
    def unplaceable(self) -> str:
        if self.recipe.options.get("missing") == "drop":
            return "with gaps, as the model was fitted with missing=drop"
        return "with no value that the model knows"

    def name(self, number: int) -> str:
        return self.names.get(number) or (f"Cluster {number}" if number else "No cluster")

    def place(self, loaded: Dataset, first_row: int = 0) -> Placement:
        """`first_row` is where these objects start, if they are a batch of more."""
        with np.errstate(all="ignore"):
            dataset, unseen = _respelled(shaped(self.recipe, loaded), self.metric.learnt)
        geometry = self.metric.on(dataset)
        rows = np.flatnonzero(~self._unmeasurable(geometry))
        labels, unusual = np.full(dataset.n, NO_CLUSTER), np.ones(dataset.n, bool)
        memberships = np.zeros((dataset.n, self.c)) if self.is_soft else None
        gap_count = 0
        if len(rows):
            some: Any = slice(None) if len(rows) == dataset.n else rows
            geometry = geometry if len(rows) == dataset.n else geometry.of(dataset.take(rows))
            usable, gap_count = geometry.dataset, geometry.gap_count
            verdict = self.rule.place(self.space(geometry), usable.n)
            labels[some] = self._pinned(verdict.labels, usable, loaded, rows, first_row)
            unusual[some] = verdict.remoteness > self.limits[verdict.labels]
            unusual |= labels == NO_CLUSTER
            if memberships is not None:
                memberships[some] = verdict.memberships
        sizes = +Counter(dict(enumerate(np.bincount(labels + 1).tolist())))
        tally = Tally(
            sizes, int(np.count_nonzero(unusual)), gap_count, dataset.n - len(rows), unseen
        )
        return Placement(dataset, rows, labels, unusual, memberships, tally)

    def space(self, geometry: Geometry) -> Space:
        """The space that the rule sees. `geometry` is from `metric.on`."""
        if self.members:
            geometry = geometry.of(self.members.after(geometry.dataset))
        return geometry.space(whole=self.metric.fills_gaps)

    def _unmeasurable(self, geometry: Geometry) -> Bools:
        """The rows with no values and, if the fit dropped such rows, those with a gap."""
        dataset, empty = geometry.dataset, geometry.empty_rows()
        if self.recipe.options.get("missing") == "drop" and dataset.holds(Features):
            derived = {it.name for it in self.recipe.derivations}
            counting = self.recipe.first_features or self.metric.learnt.category_codes
            for name in {*counting, *self.recipe.strict} & self.recipe.needs.keys() - derived:
                empty |= gaps(dataset.columns[name])
        return empty

    def _pinned(
        self, labels: Ints, usable: Dataset, loaded: Dataset, rows: Ints, first_row: int
    ) -> Ints:
        if self.pins is None:
            return labels

        def ids(some: Ints) -> Column:
            if loaded.given_ids is not None:
                return loaded.given_ids[rows[some]]
            return texts(list(map(str, (first_row + 1 + rows[some]).tolist())))

        return self.pins.apply(labels, fingerprints(usable, self.metric.learnt.category_codes), ids)


def _respelled(dataset: Dataset, learnt: Learnt) -> tuple[Dataset, dict[str, Counter[Any]]]:
    """The categories as the model spells them, and a count of those that it never saw."""
    columns, unseen = dict(dataset.columns), {}
    for name, coding in learnt.category_codes.items():
        cells = columns[name].tolist()
        strange = {cell for cell in set(cells).difference(coding.levels) if cell and cell == cell}
        if strange and is_text(columns[name]) and (spellings := _spellings(strange, coding)):
            cells = [spellings.get(cell, cell) for cell in cells]
            columns[name], strange = texts(cells), strange - spellings.keys()
        if strange:
            unseen[name] = _capped(Counter(filter(strange.__contains__, cells)))
    return replace(dataset, columns=columns), unseen


def _spellings(cells: set[str], coding: CategoryCodes) -> dict[str, str]:
    """One program writes a category as 7 and TRUE, and another as 007 or 7.0 and true."""

    def meaning(cell: str) -> object:
        try:
            return float(cell) if len(cell) < 16 else cell
        except ValueError:
            return cell.lower() if cell.lower() in ("true", "false") else cell

    uses = Counter(map(meaning, coding.levels))
    level = {meaning(it): it for it in coding.levels if uses[meaning(it)] == 1}
    return {cell: level[meaning(cell)] for cell in cells if meaning(cell) in level}


def _capped(counts: Counter[Any]) -> Counter[Any]:
    kept = Counter(dict(counts.most_common(MOST_REMEMBERED)))
    kept[None] += counts.total() - kept.total()
    return +kept
