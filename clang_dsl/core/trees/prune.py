"""Prunes a tree to the leaves in `rows`, which are renumbered by their position there."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.fit import Phylogeny
from clang_dsl.core.trees.rooted import from_phylogeny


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


def prune_phylogeny(phylogeny: Phylogeny, rows: Ints) -> Phylogeny:
    """The unrooted tree of `rows` alone, with the same path lengths between them."""
    ends, lengths = [], []
    if len(rows) > 1:
        tree = from_phylogeny(phylogeny, int(rows[0]))
        # For each node above a kept leaf: the nearest new node below it, and the distance to that.
        below = {row: (place, 0.0) for place, row in enumerate(np.asarray(rows).tolist())}
        inner = len(rows)
        for node in tree.preorder[::-1].tolist():
            kept = [
                (below[child][0], below[child][1] + float(tree.lengths[child]))
                for child in tree.children[node]
                if child in below
            ]
            if node == tree.root:  # it lies on the branch of the first leaf
                ends.append((kept[0][0], kept[1][0]))
                lengths.append(kept[0][1] + kept[1][1])
            elif len(kept) > 1:
                ends += [(inner, child) for child, _ in kept]
                lengths += [length for _, length in kept]
                below[node], inner = (inner, 0.0), inner + 1
            elif kept:
                below[node] = kept[0]
    return Phylogeny(len(rows), np.array(ends, int).reshape(-1, 2), np.array(lengths, float))
