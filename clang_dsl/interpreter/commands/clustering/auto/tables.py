"""Advice on how to scale a table, and on which of its categories count."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.geometry import GLANCE, Geometry, column_spreads
from clang_dsl.data.moments import moments
from clang_dsl.interpreter.commands.clustering.auto.advice import Advice
from clang_dsl.syntax.values import quoted

UNEVEN = 5  # a ratio of spreads that suggests different units
SKEWED = 3  # a long tail, whose few largest values would take clusters of their own
MOST_LEVELS = 20


def for_table(geometry: Geometry) -> list[Advice]:
    dataset, distance = geometry.dataset, geometry.distance
    if distance and distance.mixed:
        return []
    categories = [] if distance else _useful_categories(dataset)
    advice = []
    if dataset.features and not dataset.scalings:
        tailed = _long_tailed(dataset)
        if tailed:
            offset = 1 if any(np.nanmin(dataset.columns[name]) == 0 for name in tailed) else 0
            which = "" if len(tailed) == len(dataset.features) else f" columns={_list(tailed)}"
            statement = f"scale log{which}" + (" offset=1" if offset else "")
            advice.append(Advice(statement, "long tails, whose few large values would decide"))
        if (reason := _unevenness(dataset)) or tailed or categories:
            advice.append(Advice("scale zscore", reason or "so that every column counts alike"))
    if categories:
        statement = f"distance euclidean categorical={_list(categories)}"
        advice.append(Advice(statement, "these categories count beside the numbers"))
    return advice


def _useful_categories(dataset: Dataset) -> list[str]:
    def is_useful(name: str) -> bool:
        count = len(set(dataset.columns[name][:GLANCE].tolist()) - {None})
        return (
            name != dataset.truth and count > 1 and (count <= MOST_LEVELS or not dataset.features)
        )

    chosen = dataset.chosen_categories
    return [name for name in dataset.categories if name in chosen or is_useful(name)]


def _unevenness(dataset: Dataset) -> str:
    spreads = column_spreads(dataset)
    varied = np.sort(spreads[spreads > 0])
    if len(varied) < 2:
        return ""
    # Among many columns a few are always nearly constant, and that is no sign of other units.
    narrow = varied[len(varied) // 2 if len(varied) > 20 else 0]
    if varied[-1] <= UNEVEN * narrow:
        return ""
    widest, other = (dataset.features[spreads.tolist().index(it)] for it in (varied[-1], narrow))
    return f"{widest} varies {varied[-1] / narrow:,.0f} times as much as {other}"


def _long_tailed(dataset: Dataset) -> list[str]:
    """Columns such as income: never negative, strongly skewed, and symmetric after a log."""

    def skewness(values: np.ndarray) -> np.ndarray:
        mean, spread = moments(values, axis=0)
        return moments(((values - mean) / np.where(spread, spread, 1)) ** 3, axis=0)[0]

    values = dataset.values[:: dataset.n // GLANCE + 1]
    least = np.fmin.reduce(dataset.values, axis=0)
    logarithms = np.log(np.maximum(values, 0) + (least <= 0))
    tailed = (least >= 0) & (skewness(values) > SKEWED) & (abs(skewness(logarithms)) < 1)
    if len(tailed) > MOST_LEVELS and (least >= 0).all():
        tailed[:] = tailed.mean() > 0.5  # many like measurements are treated alike
    return [dataset.features[place] for place in np.flatnonzero(tailed).tolist()]


def _list(names: Sequence[str]) -> str:
    return f"[{', '.join(name if name.isidentifier() else quoted(name) for name in names)}]"
