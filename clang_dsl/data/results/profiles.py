"""What sets each cluster apart from the rest."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse
from clang_dsl.data.columns import Levels, levels
from clang_dsl.data.dataset import Dataset, is_text
from clang_dsl.data.expressions.operands import NO, YES
from clang_dsl.data.geometry import column_spreads
from clang_dsl.data.payloads import Features

MOST_TRAITS = 10
HEADLINE_WORDS = 4
HEADLINE_TRAITS = 2
NOTABLE = 0.5  # standard deviations between a cluster and the rest
RUNNER_UP = 0.55  # a second trait needs this share of the first one's effect
MAJORITY = 0.5


class Trait(NamedTuple):
    """For a number, `inside` and `overall` are means as loaded; for a category or word, shares."""

    text: str  # "high income", "plan = pro", or a word
    column: str
    inside: float
    overall: float
    effect: float  # the cluster against the rest, in standard deviations; NaN for a word
    is_share: bool = False


class Profiles:
    def __init__(self, dataset: Dataset, labels: Ints) -> None:
        self._dataset = dataset
        self._labels = labels
        self._traits: dict[int, list[Trait]] = {}
        #: Counts stay words, though a scaling may have filled the matrix in.
        self.are_words = bool(dataset.features) and is_sparse(dataset.loaded_values)

    def traits(self, number: int) -> list[Trait]:
        """The strongest first."""
        if number not in self._traits:
            rows = np.flatnonzero(self._labels == number)
            if self.are_words:
                found = self._words(number, rows)
            else:
                found = [*self._numbers(rows), *self._shares(rows)]
                found.sort(key=lambda trait: -round(abs(trait.effect), 9))
                if self._pooled:  # "high in liver" says more than "high S07"
                    pooled = [it for it in self._pooled.traits(number) if abs(it.effect) >= 1]
                    found[:0] = sorted(pooled, key=lambda trait: trait.effect < 0)
            self._traits[number] = found
        return self._traits[number]

    def headline(self, number: int) -> str:
        traits = self.traits(number)
        if self.are_words:
            return ", ".join(trait.text for trait in traits[:HEADLINE_WORDS])
        traits = [trait for trait in traits if not trait.is_share or trait.inside > MAJORITY]
        least = max([NOTABLE, *(RUNNER_UP * abs(trait.effect) for trait in traits)])
        return ", ".join(it.text for it in traits[:HEADLINE_TRAITS] if abs(it.effect) >= least)

    def _numbers(self, rows: Ints) -> list[Trait]:
        if not self._dataset.features:
            return []
        values, loaded = self._dataset.values, self._dataset.loaded_values
        # Effects are those that the method saw; the figures shown are in the original units.
        mean, spread = self._overall
        effects = self._against_rest(_means(values, rows), mean, spread, len(rows))
        best = np.argsort(-np.abs(effects), kind="stable")[:MOST_TRAITS]
        inside = _means(loaded, rows)[best]
        names = [self._dataset.features[column] for column in best]
        return [
            Trait(f"{_direction(effect)} {name}", name, here, overall, effect)
            for name, here, overall, effect in zip(
                names,
                inside.tolist(),
                self._loaded_means[best].tolist(),
                effects[best].tolist(),
                strict=True,
            )
        ]

    def _shares(self, rows: Ints) -> list[Trait]:
        traits = []
        for name, ((values, codes), overall) in self._categories.items():
            inside = _level_shares(codes[rows], len(values))
            spread = np.sqrt(overall * (1 - overall))
            effects = self._against_rest(inside, overall, spread, len(rows))
            for code in np.argsort(-effects, kind="stable")[:MOST_TRAITS].tolist():
                if effects[code] > 0:
                    figures = float(inside[code]), float(overall[code]), float(effects[code])
                    traits.append(Trait(f"{name} = {values[code]}", name, *figures, is_share=True))
        return traits

    def _words(self, number: int, rows: Ints) -> list[Trait]:
        if not 0 < number <= len(self._distinctive):
            return []
        best = self._distinctive[number - 1]
        words = [self._dataset.features[column] for column in best]
        shares = self._word_shares(rows)[best].tolist(), self._overall_words[best].tolist()
        return [
            Trait(word, word, inside, overall, np.nan, is_share=True)
            for word, inside, overall in zip(words, *shares, strict=True)
        ]

    def _against_rest(self, inside: Floats, overall: Floats, spread: Floats, size: int) -> Floats:
        rest = 1 - size / self._dataset.n
        with np.errstate(all="ignore"):
            return np.nan_to_num((inside - overall) / (rest * spread), posinf=0, neginf=0)

    def _word_shares(self, rows: Ints | slice) -> Floats:
        counts = self._dataset.loaded_values
        totals = np.asarray(counts[rows].sum(axis=0)).ravel()
        return totals / (totals.sum() or 1)

    @cached_property
    def _pooled(self) -> Profiles | None:
        """Over the means of the features that share a category, by `join … axis=columns`."""
        dataset, pools = self._dataset, {}
        for column, cells in dataset.feature_columns.items():
            names, codes = levels(cells)
            if is_text(cells) and 1 < len(names) <= len(cells) / 2:
                for code, name in enumerate(names):
                    is_telling = len(name) > 2 and name.lower() not in YES | NO
                    title = f"in {name}" if is_telling else f"where {column} = {name}"
                    pools[title] = np.flatnonzero(codes == code)
        if not pools:
            return None
        values, loaded = (
            np.column_stack([_means(matrix.T, columns) for columns in pools.values()])
            for matrix in (dataset.values, dataset.loaded_values)
        )
        pooled = Features(list(pools), values, unscaled=loaded)
        return Profiles(replace(dataset, payload=pooled, categories=()), self._labels)

    @cached_property
    def _overall(self) -> tuple[Floats, Floats]:
        return _means(self._dataset.values, slice(None)), column_spreads(self._dataset)

    @cached_property
    def _loaded_means(self) -> Floats:
        unscaled = self._dataset.require(Features).unscaled
        return self._overall[0] if unscaled is None else _means(unscaled, slice(None))

    @cached_property
    def _categories(self) -> dict[str, tuple[Levels, Floats]]:
        dataset = self._dataset
        names = [name for name in dataset.categories if name != dataset.truth]
        found = {name: levels(dataset.columns[name]) for name in names}
        return {name: (it, _level_shares(it.codes, len(it.names))) for name, it in found.items()}

    @cached_property
    def _distinctive(self) -> list[Ints]:
        from clang_dsl.core.coclustering.words import distinctive

        return distinctive(self._dataset.loaded_values, self._labels - 1, MOST_TRAITS)

    @cached_property
    def _overall_words(self) -> Floats:
        return self._word_shares(slice(None))


def _means(values: Floats, rows: Ints | slice) -> Floats:
    part = values[rows]
    with np.errstate(all="ignore"):
        means = part.mean(axis=0)
        gapped = np.flatnonzero(np.isnan(means))
        part = part[:, gapped]
        means[gapped] = np.nansum(part, axis=0) / (~np.isnan(part)).sum(axis=0)
    return means


def _direction(effect: float) -> str:
    return "usual" if abs(effect) < NOTABLE / 2 else "high" if effect > 0 else "low"


def _level_shares(codes: Ints, count: int) -> Floats:
    counts = np.bincount(codes[codes >= 0], minlength=count)
    return counts / max(counts.sum(), 1)
