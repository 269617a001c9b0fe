"""The order in which a tree's leaves are drawn."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints


def leaf_order(linkage: Floats) -> Ints:
    """From left to right, with each join's first node on the left, as in SciPy."""
    n = len(linkage) + 1
    children = linkage[:, :2].astype(int).tolist()
    leaves, waiting = [], [2 * n - 2]
    while waiting:
        node = waiting.pop()
        if node < n:
            leaves.append(node)
        else:
            waiting += reversed(children[node - n])
    return np.array(leaves)
