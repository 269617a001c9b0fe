"""How many trees of resampled data have each branch of a tree (Felsenstein 1985)."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.fit import Fit
from clang_dsl.core.trees.labels import LabelledTree, leaf_keys, signatures
from clang_dsl.core.trees.rooted import Rooted, from_linkage, from_phylogeny


def own_tree(fit: Fit) -> Rooted:
    """A linkage is rooted at its top join. An unrooted tree has three branches at the top."""
    if fit.phylogeny is not None:
        return from_phylogeny(fit.phylogeny)
    assert fit.linkage is not None
    return from_linkage(fit.linkage)


def support(fit: Fit, replicates: Iterable[tuple[Fit, Ints]]) -> LabelledTree:
    """In percent. Each replicate comes with the row of each of its leaves.

    A linkage's branch is a clade. An unrooted tree's is a split, whichever side lies under it.
    """
    tree = own_tree(fit)
    keys = leaf_keys(tree.leaves)

    def branches(tree: Rooted, keys: Ints) -> Ints:
        under = signatures(tree, keys)
        return under if fit.phylogeny is None else np.minimum(under, under[tree.root] - under)

    own = branches(tree, keys)
    found: Floats = np.zeros(len(own))
    count = 0
    for replicate, rows in replicates:
        found += np.isin(own, branches(own_tree(replicate), keys[rows]))
        count += 1
    # 100 stands for every replicate, and for nothing less.
    percents = np.where(found < count, np.minimum(np.floor(100 * found / count + 0.5), 99), 100)
    labels = [f"{percent:.0f}" * (node >= tree.leaves) for node, percent in enumerate(percents)]
    labels[tree.root] = ""
    return LabelledTree.of(tree, labels)
