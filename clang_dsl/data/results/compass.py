"""Places on the earth, in words. Across the date line, "high longitude" would mislead."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Bools, Floats
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.places import coordinate_names


def degrees_of(dataset: Dataset) -> Floats | None:
    """Each object's longitude and latitude, if these are its only features."""
    names = coordinate_names(dataset.features) if len(dataset.features) == 2 else None
    if names is None or dataset.is_sparse:
        return None
    points = dataset.loaded_values[:, [dataset.features.index(name) for name in names[::-1]]]
    return points if are_degrees(points) else None


def are_degrees(points: Floats) -> bool:
    """The columns are longitude and latitude."""
    return not (np.abs(points) > (360, 90)).any() and bool(np.isfinite(points).all(axis=1).any())


def mean_place(dataset: Dataset, members: Bools) -> str:
    """`18.1°S 178°E`; empty unless the objects are places."""
    if (points := degrees_of(dataset)) is None:
        return ""
    here = points[members & np.isfinite(points).all(axis=1)]
    if not len(here):
        return ""
    east = np.angle(np.exp(1j * np.radians(here[:, 0])).sum(), deg=True)
    digits = int(
        np.clip(2 - np.log10(np.nanmax(points[:, 1]) - np.nanmin(points[:, 1]) + 1e-9), 0, 5)
    )
    return f"{bearing(round(here[:, 1].mean(), digits), 'NS')} {bearing(round(east, digits), 'EW')}"


def bearing(degrees: float, sides: str) -> str:
    """`170°W`; `0°` and `180°` have no side."""
    degrees = round((degrees + 180) % 360 - 180, 9)
    return f"{abs(degrees):.9g}°" + ("" if degrees in (0, -180) else sides[int(degrees < 0)])
