"""The undirected, weighted graph that the cut methods take."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints


class Graph(NamedTuple):
    """Each joined pair appears once, with `low < high` and a positive weight."""

    n: int
    low: Ints
    high: Ints
    weights: Floats

    @classmethod
    def from_edges(cls, n: int, sources: Ints, targets: Ints, weights: Floats) -> Graph:
        """Ignores direction, drops loops, and adds up parallel edges."""
        real = (sources != targets) & (weights > 0)
        low, high = np.minimum(sources, targets)[real], np.maximum(sources, targets)[real]
        pairs, pair_of = np.unique(low.astype(np.int64) * n + high, return_inverse=True)
        totals = np.bincount(pair_of, weights[real], len(pairs)).astype(float)
        return cls(n, pairs // n, pairs % n, totals)

    def degrees(self) -> Floats:
        ends = np.concatenate([self.low, self.high])
        return np.bincount(ends, np.tile(self.weights, 2), self.n).astype(float)
