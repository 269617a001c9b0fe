"""Whether the columns' names say that they share a unit, so that their spreads should stand."""

from __future__ import annotations

import re

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.series import series_of

UNITS = frozenset(
    "nm um µm mm cm m km in ft mg g kg lb ml l ms s sec min px ppm pct percent % usd eur gbp"
    " tpm fpkm rpkm cpm count counts".split()
)
AXES = ({"x", "y"}, {"x", "y", "z"}, {"easting", "northing"})
#: Words that number any columns, and say nothing about them.
PLACEHOLDERS = frozenset("a attr c col column f feat feature v var variable x".split())


def share_a_unit(dataset: Dataset) -> bool:
    """`length_mm` and `width_mm`, or a series such as `1990`, `1995`, `2000`."""
    endings = {words[-1] if len(words) > 1 else "" for words in _words(dataset)}
    return (len(endings) == 1 and endings <= UNITS) or series_of(dataset) is not None


def are_named_alike(dataset: Dataset) -> bool:
    """`x` and `y`, or numbered repeats such as `gut1`, `gut2`, `skin1`, `skin2`."""
    names = _words(dataset)
    common = set(names[0]).intersection(*names)
    if {"".join(it for it in words if it not in common) for words in names} in AXES:
        return True
    stems = [" ".join(words[:-1]) if words and words[-1].isdigit() else "" for words in names]
    return 2 * len(set(stems)) <= len(stems) and not set(stems) & {"", *PLACEHOLDERS}


def _words(dataset: Dataset) -> list[list[str]]:
    return [re.findall(r"[^\W\d_]+|\d+|%", name.lower()) for name in dataset.features]
