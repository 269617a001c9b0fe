"""What sets each cluster apart from the rest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse
from clang_dsl.data.columns import Levels, levels
from clang_dsl.data.dataset import Dataset, is_text
from clang_dsl.data.moments import moments
from clang_dsl.data.payloads import Features
from clang_dsl.data.results.compass import mean_place
from clang_dsl.data.results.effects import Spans, against_rest, means_of, presence_of, spreads_of
from clang_dsl.data.results.samples import SampleGroups, are_sample_codes, groupings_of, telling
from clang_dsl.data.series import Series, series_of
from clang_dsl.data.transforms.fitted import RowShift

MOST_TRAITS = 10
HEADLINE_WORDS = 4
HEADLINE_TRAITS = 2
NOTABLE = 0.5  # standard deviations between a cluster and the rest
RUNNER_UP = 0.55  # a second trait needs this share of the first one's effect
MAJORITY = 0.5
MOST_TOLD_APART = 50  # clusters; more are never all titled in one figure
MOST_OUTCOME_LEVELS = 20  # text with more values than this names things, and is no outcome
FEW_LEVELS = 4  # of an outcome; among more, those that a cluster lacks are not listed
MANY_ZEROS = 0.2  # of the cells, from which it matters who has a column at all


class Trait(NamedTuple):
    """For a number, `inside` and `overall` are means as loaded; for a category or word, shares."""

    text: str  # "high income", "plan = pro", or a word
    column: str
    inside: float
    overall: float
    effect: float  # the cluster against the rest, in standard deviations
    is_share: bool = False
    #: The shares of the members, and of the others, in which the column is not 0.
    present: tuple[float, float] = (np.nan, np.nan)


class Profiles:
    def __init__(self, dataset: Dataset, labels: Ints) -> None:
        if (prose := dataset.prose) and dataset.kind != "documents":  # "low v_33" says nothing
            dataset = replace(dataset, payload=Features(prose.words, prose.counts, "documents"))
        self._dataset = dataset
        self._labels = labels
        self._spans = Spans(dataset)
        self._traits: dict[int, list[Trait]] = {}
        #: Counts stay words, though a scaling may have filled the matrix in.
        self.are_words = bool(dataset.features) and is_sparse(dataset.loaded_values)

    def traits(self, number: int) -> list[Trait]:
        """The strongest few, for a figure. Words have an effect of NaN."""
        if number not in self._traits:
            self._traits[number] = self._ranked(number, MOST_TRAITS, in_full=False)
        return self._traits[number]

    def markers(self, number: int, most: int | None) -> list[Trait]:
        """Up to `most` of each kind, or all, with every figure."""
        return self._ranked(number, most, in_full=True)

    def outcomes(self, number: int) -> list[Trait]:
        """How the cluster stands in each column of `ignore=`."""
        rows, traits = self._rows(number), []
        for name in self._dataset.outcomes:
            if name in self._outcome_levels:
                shares = self._shares(rows, name, self._outcome_levels[name])
                traits += [it for it in shares if it.inside or len(shares) <= FEW_LEVELS]
            elif not is_text(cells := self._dataset.columns[name]):
                column = cells[:, None]
                inside, (overall, spread) = means_of(column, rows), moments(column, axis=0)
                known = ~np.isnan(cells)
                effect = against_rest(inside, overall, spread, known[rows].sum(), known.sum())
                traits.append(Trait(name, name, inside.item(), overall.item(), effect.item()))
        return traits

    def headline(self, number: int) -> str:
        """True of most members, and unlike the others' headlines. It may be empty."""
        if len(self._numbers_in_use) > MOST_TOLD_APART or self.are_words:
            return ", ".join(self._phrases(number))
        return self._headlines.get(number, "")

    @cached_property
    def _headlines(self) -> dict[int, str]:
        phrases = {number: self._phrases(number) for number in self._numbers_in_use}
        twins: dict[frozenset[str], list[int]] = {}
        for number, own in phrases.items():
            twins.setdefault(frozenset(own), []).append(number)
        for shared, numbers in twins.items():
            if shared and len(numbers) > 1:
                column, added = self._contrast([self._rows(it) for it in numbers])
                about = rf"(high|low) {re.escape(column)}|{re.escape(column)} mostly .*"
                for number, phrase in zip(numbers, added, strict=True):
                    kept = [it for it in phrases[number] if not re.fullmatch(about, it)]
                    phrases[number] = [*kept, phrase]
        return {number: ", ".join(filter(None, own)) for number, own in phrases.items()}

    def _phrases(self, number: int) -> list[str]:
        traits = self.traits(number)
        if pooled := [trait.text for trait in traits if not trait.column]:
            return _in_groups(pooled[:HEADLINE_TRAITS])
        if place := mean_place(self._dataset, self._labels == number):
            return [f"around {place}"]
        if self._series or self._are_samples:
            return self._pattern(self._rows(number))
        if self.are_words:
            return [trait.text for trait in traits[:HEADLINE_WORDS]]
        traits = [trait for trait in traits if not trait.is_share or trait.inside > MAJORITY]
        least = max([NOTABLE, *(RUNNER_UP * abs(trait.effect) for trait in traits)])
        traits, rows = [it for it in traits if abs(it.effect) >= least], self._rows(number)
        true = (
            it.text for it in traits if it.is_share or self._spans.lean(it.column, rows, it.effect)
        )
        return list(islice(true, HEADLINE_TRAITS)) or [
            f"{it.column} {self._spans.usual(it.column, rows)}" for it in traits[:1]
        ]

    def _contrast(self, members: Sequence[Ints]) -> tuple[str, list[str]]:
        """The column in which these clusters differ most, and a phrase for each."""
        found = [(0.0, "", [""] * len(members))]
        for name, column in self._categories.items():
            for own in zip(*(self._shares(rows, name, column) for rows in members), strict=True):
                apart = 2 * np.ptp([it.inside for it in own])  # a share's deviation is up to a half
                found.append((apart, name, [f"{it.text} in {it.inside:.0%}" for it in own]))
        if not (features := self._dataset.features):
            return max(found, key=lambda it: it[0])[1:]
        values, unit = self._dataset.values, np.where(self._overall[1], self._overall[1], 1)
        means = np.array([means_of(values, rows) for rows in members]) / unit
        if self._are_samples:  # to name one sample would mislead
            for grouping in self._groupings:
                pooled = np.transpose(list(map(grouping.pooled, means)))
                for title, own in zip(grouping.titles, pooled, strict=True):
                    phrases = [f"{'higher' if it else 'lower'} {title}" for it in own > own.mean()]
                    found.append((np.ptp(own), "", phrases))
        else:
            spreads = np.array([spreads_of(values[rows]) for rows in members]) / unit
            gaps = np.nan_to_num(np.hypot(np.ptp(means, axis=0), np.ptp(spreads, axis=0)))
            name = features[gaps.argmax()]
            usual = [self._spans.usual(name, rows) for rows in members]
            phrases = [f"{it} at {name}" if self._series else f"{name} {it}" for it in usual]
            found.append((gaps.max(), name, phrases))
        return max(found, key=lambda it: it[0])[1:]

    def _rows(self, number: int) -> Ints:
        return np.flatnonzero(self._labels == number)

    def _ranked(self, number: int, most: int | None, in_full: bool) -> list[Trait]:
        rows = self._rows(number)
        if self.are_words:
            return [*self._pooled(rows), *self._words(number, rows, most, in_full)]
        found = self._numbers(rows, most, in_full)
        for name, column in self._categories.items():
            shares = sorted(self._shares(rows, name, column), key=lambda trait: -trait.effect)
            found += [trait for trait in shares[:most] if trait.effect > 0 or most is None]
        found.sort(key=lambda trait: -round(abs(trait.effect), 9))
        return [*self._pooled(rows), *found]

    def _effects(self, rows: Ints) -> Floats:
        """By feature. They are those that the method saw, so after any scaling."""
        inside = means_of(self._dataset.values, rows)
        return against_rest(inside, *self._overall, len(rows), self._dataset.n)

    def _numbers(self, rows: Ints, most: int | None, in_full: bool) -> list[Trait]:
        if not self._dataset.features:
            return []
        effects = self._effects(rows)
        best = np.argsort(-np.abs(effects), kind="stable")[:most]
        names = [self._dataset.features[column] for column in best]
        texts = map("{} {}".format, map(_direction, effects[best]), names)
        means = means_of(self._dataset.loaded_values, rows), self._loaded_means
        figures = zip(*(it[best].tolist() for it in (*means, effects)), strict=True)
        found = [
            Trait(text, name, *it) for text, name, it in zip(texts, names, figures, strict=True)
        ]
        return self._with_presence(found, rows, best) if in_full else found

    def _shares(self, rows: Ints, name: str, column: _Category) -> list[Trait]:
        (values, codes), overall, known = column
        inside, count = _level_shares(codes[rows], len(values))
        effects = against_rest(inside, overall, np.sqrt(overall * (1 - overall)), count, known)
        figures = zip(values, inside.tolist(), overall.tolist(), effects.tolist(), strict=True)
        return [
            Trait(f"{name} = {value}", name, here, everywhere, effect, is_share=True)
            for value, here, everywhere, effect in figures
        ]

    def _words(self, number: int, rows: Ints, most: int | None, in_full: bool) -> list[Trait]:
        if not 0 < number <= len(self._distinctive):
            return []
        best, features = self._distinctive[number - 1][:most], self._dataset.features
        effects = self._effects(rows) if in_full else np.full(len(features), np.nan)
        if most is None:  # then those that are no more frequent here than elsewhere follow
            falling = np.argsort(-effects, kind="stable")
            best = np.r_[best, falling[~np.isin(falling, best)]]
        shares = self._word_shares(rows), self._overall_words
        figures = zip(*(it[best].tolist() for it in (*shares, effects)), strict=True)
        found = [
            Trait(features[column], features[column], here, overall, effect, is_share=True)
            for column, (here, overall, effect) in zip(best.tolist(), figures, strict=True)
        ]
        return self._with_presence(found, rows, best) if in_full else found

    def _with_presence(self, traits: list[Trait], rows: Ints, columns: Ints) -> list[Trait]:
        if self._presence is None:
            return traits
        has, known = (it[columns] for it in presence_of(self._dataset.loaded_values[rows]))
        all_have, all_known = (it[columns] for it in self._presence)
        with np.errstate(invalid="ignore"):
            here, elsewhere = has / known, (all_have - has) / (all_known - known)
        pairs = zip(here.tolist(), elsewhere.tolist(), strict=True)
        return [trait._replace(present=pair) for trait, pair in zip(traits, pairs, strict=True)]

    def _pooled(self, rows: Ints) -> list[Trait]:
        """`high in liver` compares the cluster's own groups of columns: none is higher than liver.

        These traits belong to no single column.
        """
        if not (self._groupings and len(rows)):
            return []
        dataset, traits = self._dataset, []
        seen, loaded = means_of(dataset.values, rows), means_of(dataset.loaded_values, rows)
        mean, spread = self._overall
        for grouping in telling(self._groupings, seen):
            means = grouping.pooled(seen)
            if np.nanmax(means) - np.nanmin(means) < NOTABLE * self._spread_in_rows(rows):
                continue
            overall = grouping.pooled(mean), grouping.pooled(spread)
            effects = against_rest(means, *overall, len(rows), dataset.n)
            figures = grouping.pooled(loaded), grouping.pooled(self._loaded_means), effects
            # Where groups differ for all objects, as heights do from weights, that is no trait.
            are_level = np.ptp(np.nan_to_num(overall[0])) < np.nanmin(overall[1])
            for code, sign in grouping.extremes(seen):
                if are_level or sign * effects[code] >= NOTABLE:
                    text = f"{_direction(sign)} {grouping.titles[code]}"
                    inside, everywhere, effect = (float(it[code]) for it in figures)
                    traits.append(Trait(text, "", inside, everywhere, effect))
        return traits

    def _spread_in_rows(self, rows: Ints) -> float:
        """How far a member's values usually lie from one another."""
        with np.errstate(all="ignore"):
            values = self._dataset.values[rows]
            squares = means_of(values * values)
            levels = means_of(values.T)
            return float(np.sqrt(max(np.nanmean(squares) - np.nanmean(levels**2), 0)))

    def _pattern(self, rows: Ints) -> list[str]:
        """For columns of which many are alike, so that to name any two would mislead."""
        effects, names = self._effects(rows), self._dataset.features
        least = max(NOTABLE, RUNNER_UP * np.abs(effects).max())
        phrases = []
        for sign in (1, -1):
            if not len(strong := np.flatnonzero(sign * effects >= least)):
                continue
            if len(strong) == len(names):
                return [f"{self._rank(effects, sign)} throughout"]
            if self._series:
                where = _stretch(self._series.order, sign * effects, least, names)
            elif len(strong) == 1:
                where = f"in {names[strong[0]]} alone"
            else:
                where = f"in {len(strong):,} of {len(names):,} columns"
            phrases.append(f"{_direction(sign)} {where}")
        return phrases

    def _rank(self, effects: Floats, sign: int) -> str:
        """`high`; or `highest`, where other clusters are high throughout too."""
        levels = sign * self._cluster_effects
        is_first = (sign * effects >= levels.max(axis=0) - 1e-9).all()
        return _direction(sign) + "est" * bool(is_first and (levels.min(axis=1) > 0).sum() > 1)

    @cached_property
    def _cluster_effects(self) -> Floats:
        return np.array([self._effects(self._rows(it)) for it in self._numbers_in_use])

    @cached_property
    def _numbers_in_use(self) -> list[int]:
        return (np.flatnonzero(np.bincount(self._labels)[1:]) + 1).tolist()

    def _word_shares(self, rows: Ints | slice) -> Floats:
        counts = self._dataset.loaded_values
        totals = np.asarray(counts[rows].sum(axis=0)).ravel()
        return totals / (totals.sum() or 1)

    @cached_property
    def _groupings(self) -> list[SampleGroups]:
        return [] if self._dataset.kind == "documents" else groupings_of(self._dataset)

    @cached_property
    def _series(self) -> Series | None:
        return None if self._dataset.kind == "documents" else series_of(self._dataset)

    @cached_property
    def _rows_are_scaled(self) -> bool:
        scalings = self._dataset.require(Features).scalings if self._dataset.features else ()
        return any(isinstance(scaling.transform, RowShift) for scaling in scalings)

    @cached_property
    def _are_samples(self) -> bool:
        """Whether the columns measure one thing, in several samples."""
        names = self._dataset.features
        if are_sample_codes(names):
            return True
        if self._rows_are_scaled and all(name[-1:].isdigit() for name in names):
            return True
        return bool(self._groupings) and any(
            not trait.column for number in range(1, MOST_TRAITS) for trait in self.traits(number)
        )

    @cached_property
    def _overall(self) -> tuple[Floats, Floats]:
        return means_of(self._dataset.values), spreads_of(self._dataset.values)

    @cached_property
    def _loaded_means(self) -> Floats:
        unscaled = self._dataset.require(Features).unscaled
        return self._overall[0] if unscaled is None else means_of(unscaled)

    @cached_property
    def _presence(self) -> tuple[Ints, Ints] | None:
        values = self._dataset.loaded_values
        has, known = presence_of(values)
        is_telling = self.are_words or has.sum() <= (1 - MANY_ZEROS) * known.sum()
        return (has, known) if is_telling else None

    @cached_property
    def _categories(self) -> Mapping[str, _Category]:
        dataset = self._dataset
        aside = {dataset.truth, *dataset.outcomes}
        return self._levelled(name for name in dataset.categories if name not in aside)

    @cached_property
    def _outcome_levels(self) -> Mapping[str, _Category]:
        columns = self._dataset.columns
        found = self._levelled(name for name in self._dataset.outcomes if is_text(columns[name]))
        return {
            name: it
            for name, it in found.items()
            if len(it.shares) <= min(MOST_OUTCOME_LEVELS, it.known - 1)
        }

    def _levelled(self, names: Iterable[str]) -> dict[str, _Category]:
        found = {name: levels(self._dataset.columns[name]) for name in names}
        return {
            k: _Category(it, *_level_shares(it.codes, len(it.names))) for k, it in found.items()
        }

    @cached_property
    def _distinctive(self) -> list[Ints]:
        from clang_dsl.core.coclustering.words import distinctive

        counts = self._dataset.loaded_values
        return distinctive(counts, self._labels - 1, counts.shape[1])

    @cached_property
    def _overall_words(self) -> Floats:
        return self._word_shares(slice(None))


class _Category(NamedTuple):
    levels: Levels
    shares: Floats
    known: int  # the objects that have a value


def _stretch(order: Ints, effects: Floats, least: float, names: Sequence[str]) -> str:
    """`from 1982 to 2007`: the run of a series' strong columns that holds the strongest."""
    along = effects[order]
    weak, peak = np.flatnonzero(np.r_[True, along < least, True]) - 1, along.argmax()
    first, last = order[weak[weak < peak].max() + 1], order[weak[weak > peak].min() - 1]
    return f"at {names[first]}" if first == last else f"from {names[first]} to {names[last]}"


def _in_groups(phrases: list[str]) -> list[str]:
    """`high in colon and ovary`, where both are high."""
    starts, _, groups = zip(*(phrase.partition(" in ") for phrase in phrases), strict=True)
    if len(set(starts)) == 1 and all(groups):
        return [f"{starts[0]} in {' and '.join(groups)}"]
    return phrases


def _direction(effect: float) -> str:
    return "usual" if abs(effect) < NOTABLE / 2 else "high" if effect > 0 else "low"


def _level_shares(codes: Ints, count: int) -> tuple[Floats, int]:
    """Each level's share of the known codes, and how many those are."""
    counts = np.bincount(codes[codes >= 0], minlength=count)
    return counts / max(counts.sum(), 1), int(counts.sum())
