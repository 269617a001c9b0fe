"""Means and spreads that skip gaps, and stay finite for huge values."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats


def moments(values: Floats, axis: int) -> tuple[Floats, Floats]:
    """Mean and standard deviation (over n), skipping gaps. NaN and 0 where all are gaps."""
    known = ~np.isnan(values)
    count = known.sum(axis=axis, keepdims=True)
    # Dividing by a power of two is exact, and keeps the squares of huge values finite.
    peak = np.fmax.reduce(np.abs(values), axis=axis, keepdims=True, initial=0)
    unit = np.ldexp(1.0, np.frexp(peak)[1] - 1)
    small = np.where(known, values / unit, 0)
    with np.errstate(invalid="ignore"):
        mean = small.sum(axis=axis, keepdims=True) / count
    small -= mean
    small[~known] = 0
    spread = np.sqrt((small * small).sum(axis=axis, keepdims=True) / np.maximum(count, 1))
    spread[spread < 1e-14] = 0  # what rounding leaves of a constant
    return (mean * unit).squeeze(axis), (spread * unit).squeeze(axis)
