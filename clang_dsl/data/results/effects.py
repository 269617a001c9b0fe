"""The figures by which a cluster is compared with the rest. All skip gaps, and may be sparse."""

from __future__ import annotations

from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse
from clang_dsl.core.threads import slices
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.moments import moments

CHUNK = 1 << 16  # numbers measured at a time
MOST_MEMBERS = 0.75  # the share that must be high, for a cluster to be called so
ROWS_JUDGED = 2000


class Spans:
    """Where the members of a cluster lie in one dense column, which their mean may hide."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._everyone: dict[tuple[int, str], Floats] = {}

    def lean(self, column: str, rows: Ints, sign: float) -> bool:
        """Whether most lie on this side of the mean or the median. Those of a ring do not."""
        own, everyone = self._sampled(self._dataset.values, column, rows)
        bar = min(sign * everyone.mean(), sign * np.sort(everyone)[len(everyone) // 2])
        return bool(len(own) and (sign * own > bar).mean() >= MOST_MEMBERS)

    def usual(self, column: str, rows: Ints) -> str:
        """`mostly 20 to 35`: nine in ten are, as loaded."""
        own, everyone = self._sampled(self._dataset.loaded_values, column, rows)
        if not len(own):
            return "unknown"
        if np.isin(everyone, (0, 1)).all():
            return f"= 1 in {own.mean():.0%}"
        digits = 1 - int(np.floor(np.log10(np.ptp(everyone) / 4 or 1)))
        ends = np.sort(own)[[len(own) // 20, -1 - len(own) // 20]].tolist()
        low, high = (f"{round(it, digits) + 0.0:,.12g}" for it in ends)
        return f"mostly {low}" + f" to {high}" * (low != high)

    def _sampled(self, values: Floats, column: str, rows: Ints) -> tuple[Floats, Floats]:
        """Known values of `rows`, and of all."""
        cells, key = values[:, self._dataset.features.index(column)], (id(values), column)
        if key not in self._everyone:
            self._everyone[key] = _known_sample(cells)
        return _known_sample(cells[rows]), self._everyone[key]


def _known_sample(cells: Floats) -> Floats:
    known = cells[~np.isnan(cells)]
    return known[:: len(known) // ROWS_JUDGED + 1].copy()


def against_rest(inside: Floats, overall: Floats, spread: Floats, size: int, n: int) -> Floats:
    """The mean of `size` of the n objects less that of the others, in standard deviations."""
    with np.errstate(all="ignore"):
        rest = 1 - size / max(n, 1)
        return np.nan_to_num((inside - overall) / (rest * spread), posinf=0, neginf=0)


def means_of(values: Any, rows: Ints | slice = slice(None)) -> Floats:
    part = values[rows]
    if is_sparse(part):
        return np.asarray(part.sum(axis=0)).ravel() / max(part.shape[0], 1)
    with np.errstate(all="ignore"):
        means = part.sum(axis=0) / len(part)  # `mean` would warn of an empty cluster
        gapped = np.flatnonzero(np.isnan(means))
        part = part[:, gapped]
        means[gapped] = np.nansum(part, axis=0) / (~np.isnan(part)).sum(axis=0)
    return means


def spreads_of(values: Any) -> Floats:
    """Each column's standard deviation, measured in parts that fit the cache."""
    if is_sparse(values):
        squares, means = means_of(values * values), means_of(values)
        return np.sqrt(np.maximum(squares - means**2, 0))
    parts = slices(len(values), max(CHUNK // max(values.shape[1], 1), 64))
    means, spreads = np.nan_to_num([moments(values[it], axis=0) for it in parts]).swapaxes(0, 1)
    counts = np.array([np.count_nonzero(values[it] == values[it], axis=0) for it in parts])
    weights = counts / np.maximum(counts.sum(axis=0), 1)
    apart = np.hypot(spreads, means - (weights * means).sum(axis=0))
    found = np.hypot.reduce(np.sqrt(weights) * apart, axis=0)
    return np.where(found > 1e-14 * np.abs(means).max(axis=0), found, 0)


def presence_of(values: Any) -> tuple[Ints, Ints]:
    """For each column, how many values are not 0, and how many are known."""
    if is_sparse(values):
        n, width = values.shape
        return np.bincount(values.indices[values.data != 0], minlength=width), np.full(width, n)
    known = ~np.isnan(values)
    return (known & (values != 0)).sum(axis=0), known.sum(axis=0)
