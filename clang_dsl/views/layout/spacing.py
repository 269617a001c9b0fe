"""Spreads labels along a line so that none overlap."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats


def spread(wanted: Floats, sizes: Floats, low: float = -np.inf, high: float = np.inf) -> Floats:
    """Centres for labels of these `sizes`, nearest by least squares to the ascending `wanted`.

    They stay between `low` and `high`, or else run over at the high end.
    """
    packed = np.cumsum(sizes) - sizes / 2
    pools: list[tuple[float, int]] = []  # neighbours that touch: their shifts' sum, and how many
    for total in (wanted - packed).tolist():
        count = 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            before, more = pools.pop()
            total, count = total + before, count + more
        pools.append((total, count))
    shifts = np.array([total / count for total, count in pools for _ in range(count)])
    return packed + np.maximum(np.minimum(shifts, high - sizes.sum()), low)
