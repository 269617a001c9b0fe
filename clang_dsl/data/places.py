"""Latitude and longitude among a table's columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from clang_dsl.core.arrays import Floats
from clang_dsl.core.distances.blocks import dense
from clang_dsl.data.dataset import Dataset
from clang_dsl.errors import CdotError, listing

LATITUDE = {"lat", "latitude"}
LONGITUDE = {"lon", "long", "lng", "longitude"}


def coordinate_names(names: Iterable[str]) -> tuple[str, str] | None:
    """The latitude and the longitude, if one of each is named so: `lat`, `decimalLongitude`."""
    words = {name: set(map(str.lower, re.findall("[A-Z]?[a-z]+|[A-Z]+", name))) for name in names}
    north, east = ([name for name in words if words[name] & it] for it in (LATITUDE, LONGITUDE))
    return (north[0], east[0]) if len(north) == len(east) == 1 and north != east else None


def degrees(dataset: Dataset, say: Callable[[str], None]) -> Floats:
    """The two columns that `haversine` measures."""
    features = list(dataset.features)
    if dataset.scalings:
        raise CdotError("haversine needs degrees, which `scale` changes", hints=["remove `scale`"])
    names = coordinate_names(features)
    if names is None and len(features) != 2:
        raise CdotError(
            f"haversine cannot tell the latitude and longitude among {listing(features)}",
            hints=["name them on `data`, in that order: columns=[north, east]"],
        )
    if names is None:
        names = (features[0], features[1])
        say(f"{names[0]} is taken for the latitude, and {names[1]} for the longitude")
    elif others := [name for name in features if name not in names]:
        say(f"haversine uses {names[0]} and {names[1]}, and not {listing(others)}")
    return dense(dataset.values[:, list(map(features.index, names))])
