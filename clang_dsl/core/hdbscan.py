"""HDBSCAN (Campello, Moulavi and Sander 2013): dense regions, and noise between them."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.core.trees.cut import labels_of, roots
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
    linkage = as_linkage(*spanning_tree(space, core=min_size))
    labels = _most_stable(linkage, min_size)
    if (labels == NO_CLUSTER).all():
        labels = _identical_majority(linkage)
    noise = int(np.count_nonzero(labels == NO_CLUSTER))
    if noise == space.n:
        note = (
            f"no two dense groups of min_size={min_size} stand apart, so all objects are noise,"
            " in cluster 0; try a lower min_size, or a method that takes c"
        )
    else:
        note = f"cluster 0 holds {counted(noise, 'object')} of noise"
    return Fit(labels, notes=(note,) if noise else ())


def _identical_majority(linkage: Floats) -> Ints:
    """Nothing is denser than identical objects. If most are, they are a cluster even alone."""
    groups = labels_of(linkage, linkage[:, 2] == 0)
    return np.where(2 * np.bincount(groups)[groups] > len(groups), 0, NO_CLUSTER)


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


def _condensed(linkage: Floats, min_size: int) -> tuple[Ints, list[int], list[float]]:
    """The condensed tree: each object's last cluster, and each cluster's parent and stability.

    Going down the tree, a cluster loses small parts, and ends when it splits into two large ones.
    """
    n = len(linkage) + 1
    parts, heights, sizes = linkage[:, :2].astype(int), linkage[:, 2], linkage[:, 3]
    part_sizes = np.concatenate([np.ones(n), sizes])[parts]
    # A join at height 0 holds identical objects, which are never split.
    large = (part_sizes >= min_size) & (heights > 0)[:, None]
    splits = np.flatnonzero(large.all(axis=1))[::-1]
    tops = np.concatenate([[2 * n - 2], parts[splits].ravel()])  # each cluster's highest node
    above, clusters = np.empty(2 * n - 1, int), np.empty(2 * n - 1, int)
    above[parts] = np.arange(n, 2 * n - 1)[:, None]
    above[tops], clusters[tops] = tops, np.arange(len(tops))
    homes = clusters[roots(above)]

    with np.errstate(divide="ignore"):
        densities = 1 / heights
    births = np.concatenate([[0], densities[splits].repeat(2)])
    leaving = sizes - np.where(large[:, 0] != large[:, 1], (part_sizes * large).sum(axis=1), 0)
    gains = np.where(sizes >= min_size, leaving * (densities - births[homes[n:]]), 0)
    stabilities = np.bincount(homes[n:][::-1], gains[::-1], len(tops))
    return homes[:n], [ROOT, *homes[n + splits].repeat(2).tolist()], stabilities.tolist()
