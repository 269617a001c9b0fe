"""Prunes a tree to the leaves in `rows`, which are renumbered by their position there."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.fit import Phylogeny
from clang_dsl.core.trees.rooted import NO_PARENT, Rooted, from_parents, from_phylogeny, unrooted


def prune_linkage(linkage: Floats, rows: Ints) -> Floats:
    """The linkage of `rows` alone, with the same heights and order of leaves."""
    becomes = {row: place for place, row in enumerate(np.asarray(rows).tolist())}
    sizes, joins = [1] * len(rows), []
    for node, (first, second, height, _) in enumerate(linkage.tolist(), len(linkage) + 1):
        kept = [becomes[int(child)] for child in (first, second) if int(child) in becomes]
        if len(kept) == 2:
            becomes[node] = len(sizes)
            sizes.append(sizes[kept[0]] + sizes[kept[1]])
            joins.append((*kept, height, sizes[-1]))
        elif kept:
            becomes[node] = kept[0]
    return np.array(joins, float).reshape(-1, 4)


def prune(tree: Rooted, rows: Ints) -> Rooted:
    """The tree of `rows` alone, with the same paths between them and no fork of one child."""
    # For each node above a kept leaf: the nearest new node below it.
    below = {row: place for place, row in enumerate(np.asarray(rows).tolist())}
    parents, lengths = [NO_PARENT] * len(rows), [0.0] * len(rows)
    reversed_preorder, own_lengths = [], tree.lengths.tolist()
    for node in tree.preorder[::-1].tolist():
        kept = [below[child] for child in tree.children[node] if child in below]
        if len(kept) > 1:
            below[node] = len(parents)
            for child in kept:
                parents[child] = below[node]
            parents.append(NO_PARENT)
            lengths.append(0.0)
        elif kept:
            below[node] = kept[0]
        if node in below:
            lengths[below[node]] += own_lengths[node]
            reversed_preorder += [below[node]] * (len(kept) != 1)
    lengths[reversed_preorder[-1]] = 0
    preorder = np.array(reversed_preorder[::-1])
    return from_parents(np.array(parents), np.array(lengths), len(rows), preorder)


def prune_phylogeny(phylogeny: Phylogeny, rows: Ints) -> Phylogeny:
    return unrooted(prune(from_phylogeny(phylogeny), rows))
