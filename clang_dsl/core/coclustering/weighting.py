"""Weights for counts of words."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Sparse


def tfidf(counts: Sparse) -> Sparse:
    """Each count times 1 + ln((1 + n) / (1 + rows with its column)); then rows of length 1."""
    weights = counts.astype(float)
    weights.eliminate_zeros()
    n, width = weights.shape
    rarity = 1 + np.log((1 + n) / (1 + np.bincount(weights.indices, minlength=width)))
    sizes = np.diff(weights.indptr)
    starts, sizes = weights.indptr[:-1][sizes > 0], sizes[sizes > 0]
    # Dividing by each row's largest count first keeps the squares in range.
    weights.data /= np.repeat(np.maximum.reduceat(weights.data, starts), sizes)
    weights.data *= rarity[weights.indices]
    weights.data /= np.repeat(np.sqrt(np.add.reduceat(weights.data**2, starts)), sizes)
    return weights
