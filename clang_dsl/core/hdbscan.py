"""HDBSCAN (Campello, Moulavi and Sander 2013): dense regions, and noise between them."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.core.trees.joins import as_linkage
from clang_dsl.core.trees.spanning import spanning_tree
from clang_dsl.errors import CdotError, counted

ROOT = 0


def fit(space: Space, *, rng: np.random.Generator, min_size: int) -> Fit:
    if min_size > space.n:
        raise CdotError(
            f"min_size={min_size} is more than the {counted(space.n, 'object')}",
            hints=["lower min_size, or use a method that takes c, such as average"],
        )
    tree = spanning_tree(space, core=min_size)
    # Edges tie all the time here, and their order places a few objects on the borders.
    # The default, unstable sort gives the same order as scikit-learn.
    order = np.argsort(tree.lengths)
    joins = zip(*(part[order].tolist() for part in tree), strict=True)
    labels = _most_stable(as_linkage(joins, space.n), min_size)
    noise = int(np.count_nonzero(labels == NO_CLUSTER))
    if noise == space.n:
        note = (
            f"no two dense groups of min_size={min_size} stand apart, so all objects are noise,"
            " in cluster 0; try a lower min_size, or a method that takes c"
        )
    else:
        note = f"cluster 0 holds {counted(noise, 'object')} of noise"
    return Fit(labels, notes=(note,) if noise else ())


def _most_stable(linkage: Floats, min_size: int) -> Ints:
    """Select clusters by excess of mass: those more stable than their parts, but never the root."""
    homes, parents, stabilities = _condensed(linkage, min_size)
    of_parts = [0.0] * len(parents)
    for cluster in range(len(parents) - 1, ROOT, -1):
        of_parts[parents[cluster]] += max(stabilities[cluster], of_parts[cluster])
    labels, chosen = [NO_CLUSTER] * len(parents), 0
    for cluster in range(ROOT + 1, len(parents)):
        labels[cluster] = labels[parents[cluster]]
        if labels[cluster] == NO_CLUSTER and stabilities[cluster] >= of_parts[cluster]:
            labels[cluster], chosen = chosen, chosen + 1
    return np.array(labels)[homes]


def _condensed(linkage: Floats, min_size: int) -> tuple[list[int], list[int], list[float]]:
    """The condensed tree: each object's last cluster, and each cluster's parent and stability.

    Going down the tree, a cluster loses small parts, and ends when it splits into two large ones.
    """
    n = len(linkage) + 1
    sizes = [1.0] * n + linkage[:, 3].tolist()
    homes = [ROOT] * (2 * n - 1)
    parents, births, stabilities = [ROOT], [0.0], [0.0]
    for node, (a, b, height, size) in reversed(list(enumerate(linkage.tolist(), n))):
        parts = int(a), int(b)
        homes[parts[0]] = homes[parts[1]] = home = homes[node]
        if size < min_size:
            continue
        density = 1 / height if height else np.inf
        # A join at height 0 holds identical objects, which are never split.
        large = [part for part in parts if height and sizes[part] >= min_size]
        leaving = size - sizes[large[0]] if len(large) == 1 else size
        stabilities[home] += leaving * (density - births[home])
        if len(large) == 2:
            for part in parts:
                homes[part] = len(parents)
                parents.append(home)
                births.append(density)
                stabilities.append(0.0)
    return homes[:n], parents, stabilities
