"""Connected components by union-find, without importing SciPy."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Ints


def components(n: int, sources: Ints, targets: Ints) -> Ints:
    """Each node's connected component, numbered by first member."""
    root = np.arange(n)
    while len(sources):
        np.minimum.at(root, np.maximum(sources, targets), np.minimum(sources, targets))
        while not np.array_equal(above := root[root], root):
            root = above
        apart = root[sources] != root[targets]
        sources, targets = root[sources[apart]], root[targets[apart]]
    return (np.cumsum(root == np.arange(n)) - 1)[root]
