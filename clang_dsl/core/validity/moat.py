"""One long, clear gap. It shows in data too sparse for densities, such as rings of fifty points."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.components import components
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.sampling import PLAIN_COLUMNS
from clang_dsl.core.trees.spanning import spanning_tree

LEAST_OBJECTS, MOST_OBJECTS = 50, 400
LEAST_SHARE = 0.25  # on each side
WIDER = 1.05  # than the next gap
SHORE, ON_SHORE = 2, 0.7  # this share of one side lies within so many widths of the other


def sides_of_moat(points: Floats) -> Ints | None:
    """The two sides of the widest gap, if both are large and it runs all along one of them.

    In one cloud the widest gap cuts off an outlier, and in one chain it touches only two ends.
    """
    n, s = points.shape
    if not (LEAST_OBJECTS <= n <= MOST_OBJECTS and s <= PLAIN_COLUMNS):
        return None
    space = PointSpace(points)
    tree = spanning_tree(space)
    *narrower, widest = np.argsort(tree.lengths)
    width = tree.lengths[widest]
    sides = components(n, tree.sources[narrower], tree.targets[narrower])
    if np.bincount(sides).min() < LEAST_SHARE * n or width <= WIDER * tree.lengths[narrower[-1]]:
        return None
    is_near = space.matrix()[sides == 0][:, sides == 1] <= SHORE * width
    return sides if max(is_near.any(axis=axis).mean() for axis in (0, 1)) >= ON_SHORE else None
