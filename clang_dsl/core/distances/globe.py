"""Distances over the Earth's surface."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.distances.blocks import fold, squared
from clang_dsl.core.distances.space import MeasuredSpace, Space
from clang_dsl.errors import RowError

EARTH_RADIUS = 6371.0088  # the mean, in kilometres


def haversine(degrees: Floats) -> Space:
    """Kilometres along great circles, between rows of latitude and longitude."""
    _require_places(degrees)
    latitudes, longitudes = np.radians(degrees).T
    across = np.cos(latitudes)
    points = np.c_[across * np.cos(longitudes), across * np.sin(longitudes), np.sin(latitudes)]

    def measure(left: Floats, right: Floats) -> Floats:
        half_chords = np.sqrt(fold(left, right, squared)) / 2
        return 2 * EARTH_RADIUS * np.arcsin(np.minimum(half_chords, 1))

    return MeasuredSpace(points, measure, 5e7)


def _require_places(degrees: Floats) -> None:
    if len(rows := np.flatnonzero(np.isnan(degrees).any(axis=1))):
        problem = "a place needs both a latitude and a longitude"
        raise RowError(rows.tolist(), problem, ["add missing=drop to `data`"])
    bounds = (("latitude", -90, 90), ("longitude", -180, 360))
    for column, (name, low, high) in zip(degrees.T, bounds, strict=True):
        if len(rows := np.flatnonzero((column < low) | (column > high))):
            raise RowError(
                rows.tolist(),
                f"{column[rows[0]]:g} is not a {name}, which runs from {low} to {high} degrees",
                ["check that the two columns are not swapped; for metres on a map, use euclidean"],
            )
