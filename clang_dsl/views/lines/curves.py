"""The numbers that `view lines` draws."""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse
from clang_dsl.core.distances.blocks import dense
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.payloads import Features
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.series import series_of
from clang_dsl.data.transforms.fitted import Logarithm, RowShift, Shift
from clang_dsl.errors import CdotError
from clang_dsl.views.heatmap.bands import Bands
from clang_dsl.views.heatmap.grid import quantity
from clang_dsl.views.layout.column_names import differing_parts

MOST_POINTS = 600  # along a line
BAND = (0.1, 0.9)
MOST_UNEVEN = 60  # the span over the least step, past which a few columns are spaced evenly
FEW_COLUMNS = 30


class Summary(NamedTuple):
    mean: Floats
    band: Floats | None  # its lower and its upper edge


class Curves:
    """Each object is a curve over `xs`. With many columns, each x stands for a few neighbours."""

    def __init__(self, clustering: Clustering) -> None:
        dataset = clustering.dataset
        if len(dataset.features) < 2:
            raise CdotError(
                f"lines need two or more columns of numbers, and {dataset.name} has "
                + ("only one" if dataset.features else "none"),
                hints=["try `view scatter`"],
            )
        series, count = series_of(clustering.whole.dataset), len(dataset.features)
        order = column_order(clustering)
        self.is_series = series is not None
        self.names = differing_parts([dataset.features[column] for column in order.tolist()])
        self.places = np.arange(count, dtype=float) if series is None else series.positions[order]
        self.along = dataset.require(Features).across if dataset.holds(Features) else ""
        self.notes = []
        if count <= FEW_COLUMNS and np.ptp(self.places) > MOST_UNEVEN * np.diff(self.places).min():
            self.places = np.arange(count, dtype=float)
            self.notes.append("The columns are spaced evenly, not to scale.")
        self._values, self.title = _shown_values(dataset, self.is_series)
        self._bands = bands = Bands.of(order, np.ones(count, int), MOST_POINTS)
        self.xs = bands._replace(order=np.arange(count)).means(self.places)
        if bands.is_pooled:
            self.notes.append(f"Each point is the mean of up to {bands.sizes.max()} columns.")

    def of(self, rows: Ints) -> Floats:
        return self._bands.means(dense(self._values[rows]).T).T

    def summary(self, rows: Ints, with_band: bool = False) -> Summary:
        if is_sparse(self._values):  # which may be too large to fill in
            means = np.asarray(self._values[rows].sum(axis=0)).ravel() / len(rows)
            return Summary(self._bands.means(means), None)
        curves = self.of(rows)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of empty columns
            band = np.nanquantile(curves, BAND, axis=0) if with_band else None
            return Summary(np.nanmean(curves, axis=0), band)


def column_order(clustering: Clustering, **_: Any) -> Ints:
    """That of their series, or else of their clusters, or else the data's."""
    series = series_of(clustering.whole.dataset)
    if series is not None:
        return series.order
    side = clustering.cut_columns
    return np.arange(len(clustering.dataset.features)) if side is None else side.order


def _shown_values(dataset: Dataset, is_series: bool) -> tuple[Any, str]:
    """As scaled. But a series is drawn without scaling by column, which would take its shape."""
    scalings = dataset.require(Features).scalings
    if not (is_series and any(isinstance(it.transform, Shift) for it in scalings)):
        return dataset.values, quantity(dataset, dataset.scalings)
    values, applied = dense(dataset.loaded_values), []
    for scaling in scalings:
        if scaling.columns is not None or not isinstance(scaling.transform, Logarithm | RowShift):
            break
        values = scaling.transform.apply(values)
        applied.append(scaling.name)
    return values, quantity(dataset, applied)
