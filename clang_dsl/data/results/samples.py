"""Columns that are samples of a few groups, such as tissues, and where a cluster stands in them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.columns import Levels, levels
from clang_dsl.data.dataset import Dataset, is_text, texts
from clang_dsl.data.expressions.operands import NO, YES

#: `liver_16`, `liver.rep2`, `WT3`, `ctl_1.sorted.bam`.
REPLICATE = r"(?i)(.*?[^\W_])(?:[\W_]+(?:rep(?:licate)?|r)?[\W_]*|(?<=\D))\d+\D*"
SAMPLE = r"(?i)(sample|patient|subject|donor|lib|gsm|[sed]rr)[\W_]*\d+|s\d\d+"
EXPLAINED = 0.5  # of the differences among a cluster's columns, that groups must account for
STANDS_OUT = 0.55  # as a share of the farthest group's distance from the cluster's usual level


class SampleGroups(NamedTuple):
    """One way to sort the columns into groups."""

    titles: list[str]  # "in liver", "where dose = 5"
    codes: Ints  # by column; -1 for none

    def pooled(self, by_column: Floats) -> Floats:
        """Each group's mean."""
        known = (self.codes >= 0) & np.isfinite(by_column)
        codes, count = self.codes[known], len(self.titles)
        with np.errstate(invalid="ignore"):
            return np.bincount(codes, by_column[known], count) / np.bincount(codes, None, count)

    def explained(self, by_column: Floats) -> float:
        """The share of the variance among the columns that lies between groups, beyond chance."""
        known = (self.codes >= 0) & np.isfinite(by_column)
        values, means = by_column[known], self.pooled(by_column)
        freedom = len(values) - np.count_nonzero(np.isfinite(means))
        if freedom < 1 or not values.var():
            return 0
        within = ((values - means[self.codes[known]]) ** 2).sum() / freedom
        return float(1 - within / values.var(ddof=1))

    def extremes(self, by_column: Floats) -> Iterator[tuple[int, int]]:
        """The groups that stand out, each with its sign: the highest first, then the lowest."""
        means = self.pooled(by_column)
        apart = np.nan_to_num(means - np.nanmedian(means))
        for sign in (1, -1):
            for code in np.argsort(-sign * apart, kind="stable").tolist():
                if sign * apart[code] > STANDS_OUT * np.abs(apart).max():
                    yield code, sign


def groupings_of(dataset: Dataset) -> list[SampleGroups]:
    """From the text of `join … axis=columns`, or else from names such as `liver_1`, `liver_2`."""
    found = {name: levels(it) for name, it in dataset.feature_columns.items() if is_text(it)}
    found = {name: it for name, it in found.items() if _has_repeats(it)}
    if not found and (stems := _stems(dataset.features)):
        return [SampleGroups([f"in {name}" for name in stems.names], stems.codes)]
    return [
        SampleGroups([_title(column, name) for name in names], codes)
        for column, (names, codes) in found.items()
    ]


def telling(groupings: Sequence[SampleGroups], by_column: Floats) -> list[SampleGroups]:
    """Those that account for a cluster's means, the best first."""
    with np.errstate(all="ignore"):
        scored = [(grouping.explained(by_column), grouping) for grouping in groupings]
    return [it for share, it in sorted(scored, key=lambda it: -it[0]) if share >= EXPLAINED]


def are_sample_codes(names: Sequence[str]) -> bool:
    """`S01`, `patient_7`, `GSM1234`."""
    return _are_numbered(names) and all(re.fullmatch(SAMPLE, name) for name in names)


def _are_numbered(names: Sequence[str]) -> bool:
    return bool(names) and all(any(map(str.isdigit, name)) for name in names)


def _has_repeats(found: Levels) -> bool:
    return 1 < len(found.names) <= len(found.codes) / 2


def _title(column: str, name: str) -> str:
    is_telling = len(name) > 2 and name.lower() not in YES | NO
    return f"in {name}" if is_telling else f"where {column} = {name}"


def _stems(names: Sequence[str]) -> Levels | None:
    if not _are_numbered(names):
        return None
    stems = []
    for name in names:
        if not (found := re.fullmatch(REPLICATE, name.rpartition("/")[2])):
            return None
        stems.append(found[1])
    found_levels = levels(texts(stems))
    is_even = _has_repeats(found_levels) and np.bincount(found_levels.codes).min() > 1
    return found_levels if is_even else None
