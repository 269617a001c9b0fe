"""Distances that follow from the differences in each column, so that a k-d tree can search them."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import CACHED, FOLDS
from clang_dsl.core.threads import slices

NORMS = {"cityblock": 1, "sqeuclidean": 2, "chebyshev": np.inf}
SHORT_ROW = 128


class Coordinates(NamedTuple):
    points: Floats  # dense, with no gaps
    metric: str  # one of `NORMS`
    root: bool = False  # whether the distance is the metric's square root

    def lengths(self, differences: Floats) -> Floats:
        """The distance for each row of `differences`, which are overwritten."""
        term, combine = FOLDS[self.metric]
        terms = term(differences)
        # Short rows are summed from left to right, as in SciPy, so that ties fall alike.
        is_short = terms.shape[1] <= SHORT_ROW
        totals = reduce(combine, terms.T) if is_short else combine.reduce(terms, axis=1)
        return np.sqrt(totals) if self.root else totals

    def paired(self, a: Ints, b: Ints) -> Floats:
        """The distances between the objects a[i] and b[i]."""
        points, distances = self.points, np.empty(len(a))
        for part in slices(len(a), CACHED // points.shape[1]):
            ends = points.take(a[part], axis=0), points.take(b[part], axis=0)
            distances[part] = self.lengths(np.subtract(*ends, dtype=float))
        return distances
