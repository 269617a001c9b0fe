"""The numbers that a distance measures, where they are not simply the features."""

from __future__ import annotations

from collections.abc import Callable

from clang_dsl.catalog.entries import Distance
from clang_dsl.core.arrays import Floats
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.places import degrees
from clang_dsl.data.transforms.components import components_of


def measured(dataset: Dataset, distance: Distance, say: Callable[[str], None]) -> Floats | None:
    """Latitude and longitude, or principal components; None for the features themselves."""
    return degrees(dataset, say) if distance.name == "haversine" else components_of(dataset)
