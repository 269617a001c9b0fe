"""Advice on how to scale a table, and on which of its categories count."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.moments import moments
from clang_dsl.data.payloads import Features
from clang_dsl.data.places import coordinate_names
from clang_dsl.interpreter.commands.clustering.auto.advice import Advice
from clang_dsl.interpreter.commands.clustering.auto.units import are_named_alike, share_a_unit
from clang_dsl.syntax.values import quoted

GLANCE = 10_000  # rows enough to judge a column's spread
UNEVEN = 5  # a ratio of spreads that suggests different units
UNEVEN_ALIKE = 50  # the same, where the names suggest one unit
SKEWED = 3  # a long tail, whose few largest values would take clusters of their own
MANY_COLUMNS = 20
FEW_DECIDE = 5  # the effective number of columns, by their variances
MOST_LEVELS = 20
UNSCALED = ("haversine", "braycurtis")  # distances that need the values as they are
ZSCORE = Advice("scale zscore", "so that every column counts alike")


def for_places(geometry: Geometry) -> list[Advice]:
    dataset = geometry.dataset
    if geometry.distance or dataset.scalings or dataset.chosen_categories or dataset.is_sparse:
        return []
    if len(dataset.features) != 2 or not (names := coordinate_names(dataset.features)):
        return []
    north, east = (abs(dataset.values[:, dataset.features.index(name)]) for name in names)
    if not ((north <= 90) & (east <= 360)).all():
        return []  # not degrees, or with gaps
    return [Advice("distance haversine", "latitude and longitude: kilometres over the globe")]


def for_numbers(geometry: Geometry) -> list[Advice]:
    dataset, distance = geometry.dataset, geometry.distance
    if not dataset.features or dataset.is_sparse or dataset.scalings:
        return []
    if distance and (distance.mixed or distance.name in UNSCALED):
        return []
    is_one_unit = share_a_unit(dataset)
    is_alike = is_one_unit or are_named_alike(dataset)
    values, advice = dataset.values[:: dataset.n // GLANCE + 1], []
    if tailed := _long_tailed(dataset, values, is_alike):
        offset = 1 if any(np.nanmin(dataset.columns[name]) == 0 for name in tailed) else 0
        which = "" if len(tailed) == len(dataset.features) else f" columns={_list(tailed)}"
        statement = f"scale log{which}" + (" offset=1" if offset else "")
        advice.append(Advice(statement, "long tails, whose few large values would decide"))
        if which:
            return [*advice, ZSCORE]
        values = np.log(values + offset)
    most = np.inf if is_one_unit else UNEVEN_ALIKE if is_alike else UNEVEN
    if reason := _unevenness(dataset.features, moments(values, axis=0)[1], most):
        advice.append(ZSCORE._replace(reason=reason))
    return advice


def for_categories(geometry: Geometry, scalings: Sequence[Advice]) -> list[Advice]:
    """What follows `scalings`, so that the categories count too."""
    dataset = geometry.dataset
    if geometry.distance or not dataset.holds(Features) or dataset.is_sparse:
        return []
    if not (names := _useful_categories(dataset)):
        return []
    statement = f"distance euclidean categorical={_list(names)}"
    advice = Advice(statement, "these categories count beside the numbers")
    is_scaled = dataset.scalings or any(it.statement == ZSCORE.statement for it in scalings)
    return [ZSCORE, advice] if dataset.features and not is_scaled else [advice]


def _useful_categories(dataset: Dataset) -> list[str]:
    def is_useful(name: str) -> bool:
        count = len(set(dataset.columns[name][:GLANCE].tolist()) - {None})
        return (
            name != dataset.truth and count > 1 and (count <= MOST_LEVELS or not dataset.features)
        )

    chosen = dataset.chosen_categories
    return [name for name in dataset.categories if name in chosen or is_useful(name)]


def _unevenness(names: Sequence[str], spreads: Floats, most: float) -> str:
    varied = np.sort(spreads[spreads > 0])
    if len(varied) < 2:
        return ""
    narrow = varied[0]
    if len(varied) > MANY_COLUMNS:
        # Among many columns a few are always wide or flat. Other units show when a few decide.
        shares, narrow = (varied / varied[-1]) ** 2, varied[len(varied) // 2]
        if shares.sum() ** 2 / (shares**2).sum() > FEW_DECIDE:
            return ""
    if varied[-1] / most <= narrow:
        return ""
    widest, other = (names[spreads.tolist().index(it)] for it in (varied[-1], narrow))
    return f"{widest} varies {varied[-1] / narrow:,.0f} times as much as {other}"


def _long_tailed(dataset: Dataset, values: Floats, is_alike: bool) -> list[str]:
    """Columns such as income: never negative, strongly skewed, and symmetric after a log."""

    def skewness(values: Floats) -> Floats:
        mean, spread = moments(values, axis=0)
        return moments(((values - mean) / np.where(spread, spread, 1)) ** 3, axis=0)[0]

    least = np.fmin.reduce(dataset.values, axis=0)
    is_even = abs(skewness(np.log(np.maximum(values, 0) + (least <= 0)))) < 1
    present = np.where(values > 0, values, np.nan)  # counts may be mostly zeros
    is_even |= (skewness(present) > SKEWED / 2) & (abs(skewness(np.log(present))) < 1)
    tailed = (least >= 0) & (skewness(values) > SKEWED) & is_even
    if (is_alike or len(tailed) > MANY_COLUMNS) and (least >= 0).all():
        tailed[:] = tailed.mean() >= 0.5  # like measurements are treated alike
    return [dataset.features[place] for place in np.flatnonzero(tailed).tolist()]


def _list(names: Sequence[str]) -> str:
    return f"[{', '.join(name if name.isidentifier() else quoted(name) for name in names)}]"
