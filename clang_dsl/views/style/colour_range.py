"""The range of a colour bar, which a few extreme values must not stretch."""

from __future__ import annotations

import math

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.views.drawing.ticks import number, round_step
from clang_dsl.views.style.colormaps import ColourMap, diverging, sequential
from clang_dsl.views.style.theme import Theme

TRIMMED = 0.01  # of the values at each end, and at least one
FENCE = 1.5  # widths of the middle three quarters, beyond which even many values are extreme
FEWEST = 6  # among fewer values, none stands out
#: Extremes are kept unless they widen the range by this much, among few values and among many.
STRETCHES = {50: 2.5, 500: 1.3}


def usual_range(values: Floats) -> tuple[float, float]:
    """The whole range; or, if extremes would stretch it, round limits that leave them out."""
    known = np.sort(values[np.isfinite(values)])
    if not len(known):
        return 0.0, 1.0
    least, most = float(known[0]), float(known[-1])
    if least == most:
        return min(least, 0.0), max(most, 0.0) if least else 1.0
    skipped = math.ceil(TRIMMED * len(known)) if len(known) >= FEWEST else 0
    low, high = float(known[skipped]), float(known[-1 - skipped])
    if low == high:  # nearly all are alike, so judge by the others
        others = usual_range(known[known != low])
        return min(low, others[0]), max(low, others[1])
    lower, upper = float(known[len(known) // 8]), float(known[-1 - len(known) // 8])
    if reach := FENCE * (upper - lower):
        low, high = max(low, lower - reach), min(high, upper + reach)
    stretch = float(np.interp(len(known), list(STRETCHES), list(STRETCHES.values())))
    if most / 2 - least / 2 <= stretch * (high / 2 - low / 2):
        return least, most
    step = round_step(high / 12 - low / 12)
    return max(least, math.floor(low / step) * step), min(most, math.ceil(high / step) * step)


def colours_for(values: Floats, theme: Theme) -> ColourMap:
    """Blue to red around 0 if there are both signs, and otherwise viridis."""
    low, high = usual_range(values)
    if (values < 0).any() and (values > 0).any():
        return diverging(theme, max(-low, high))
    return sequential(theme, low, high)


def clipping_note(values: Floats, colours: ColourMap, things: str = "Values") -> str:
    beyond = []
    if (values < colours.low).any():
        beyond.append(f"below {number(colours.low)}")
    if (values > colours.high).any():
        beyond.append(f"above {number(colours.high)}")
    return f"{things} {' or '.join(beyond)} take the end colour." if beyond else ""
