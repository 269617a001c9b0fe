"""Colours for numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.catalog.colormaps import COLORMAPS
from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.views.style.theme import Theme, mix

LEVELS = 65  # odd, so that a diverging map has a middle
FROM_PAPER = {
    "light": "#f7f9fb #cfe3ee #8fbfdc #4e93c6 #2a62a8 #1d3573 #101a3d",
    "dark": "#1a2028 #1d3557 #235a8c #2f86b8 #63b3d6 #a9dbea #f0fbff",
}
DIVERGING = {
    "light": "#0b3d7a #2b74b4 #79b0d6 #c9dfed #f7f7f7 #f9d2bb #e88f6f #c2403a #78101f",
    "dark": "#b5e2ff #5fb0ec #2f7cbb #234a70 #1e2228 #6b3328 #b34f2e #ec8750 #ffd0a3",
}


class ColourMap(NamedTuple):
    """Even steps of colour from `low` to `high`. Values beyond them take the end colours."""

    low: float
    high: float
    colours: tuple[str, ...]
    missing: str
    is_diverging: bool = False  # its middle colour stands for 0

    def levels(self, values: Floats) -> Ints:
        """Each value's place in `colours`, and -1 for NaN."""
        shares = (np.asarray(values) / 2 - self.low / 2) / (self.high / 2 - self.low / 2 or 1)
        places = np.rint(np.clip(shares, 0, 1) * (len(self.colours) - 1))
        return np.nan_to_num(places, nan=-1).astype(int)

    def paint(self, values: Floats) -> np.ndarray:
        """The colour of each value, in an array of the same shape."""
        return np.array([*self.colours, self.missing], dtype=object)[self.levels(values)]

    def reversed(self) -> ColourMap:
        return self._replace(colours=self.colours[::-1])


def sequential(theme: Theme, low: float, high: float) -> ColourMap:
    """Viridis, for measurements."""
    return through(named_stops("viridis"), theme, low, high)


def from_paper(theme: Theme, low: float, high: float) -> ColourMap:
    """From the page's own colour to a strong blue, for counts and whatever is mostly 0."""
    return through(FROM_PAPER[theme.name].split(), theme, low, high)


def diverging(theme: Theme, reach: float) -> ColourMap:
    """Blue below 0 and red above it, at full strength `reach` away."""
    return through(DIVERGING[theme.name].split(), theme, -reach, reach)._replace(is_diverging=True)


def named_stops(name: str) -> list[str]:
    return [f"#{stop}" for stop in COLORMAPS[name].split()]


def through(anchors: Sequence[str], theme: Theme, low: float, high: float) -> ColourMap:
    colours = []
    for level in range(LEVELS):
        place = level / (LEVELS - 1) * (len(anchors) - 1)
        before = min(int(place), len(anchors) - 2)
        colours.append(mix(anchors[before], anchors[before + 1], place - before))
    return ColourMap(float(low), float(high), tuple(colours), theme.grey)
