"""Labels on a tree's branches, which follow them when it is pruned or rooted elsewhere.

A branch is known by its clade's signature: the sum of a random 64-bit key for each leaf under it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.trees.rooted import Rooted

NUMBER = r"(?:\d++\.?+\d*+|\.\d++)(?:[eE]-\d+)?"
SUPPORT = re.compile(rf"(?:{NUMBER}/)*{NUMBER}")  # 95, 0.98, or IQ-TREE's 88.1/97


def leaf_keys(count: int) -> Ints:
    return np.random.default_rng(0).integers(1, 2**63, count)


def signatures(tree: Rooted, keys: Ints) -> Ints:
    """By node. The sums wrap around, so the leaves outside a clade have the total less its sum."""
    firsts = tree.firsts()
    running = np.concatenate([np.zeros(1, np.int64), np.cumsum(keys[tree.leaf_order()])])
    return running[firsts + tree.sizes()] - running[firsts]


class LabelledTree(NamedTuple):
    tree: Rooted
    labels: Sequence[str]  # by node; empty for none
    rows: Ints  # the leaves that are still there

    @staticmethod
    def of(tree: Rooted, labels: Sequence[str]) -> LabelledTree:
        return LabelledTree(tree, labels, np.arange(tree.leaves))

    def take(self, rows: Ints) -> LabelledTree:
        return self._replace(rows=self.rows[rows])

    def on(self, other: Rooted) -> list[str]:
        """The label for each node of a tree of the same leaves.

        Support belongs to a branch, from either side. A name belongs only to its clade.
        """
        keys, own_keys = leaf_keys(len(self.rows)), np.zeros(self.tree.leaves, np.int64)
        own_keys[self.rows] = keys
        own = signatures(self.tree, own_keys)
        inside, outside = own.tolist(), (own[self.tree.root] - own).tolist()
        nodes = [node for node in self.tree.preorder.tolist() if self.labels[node]]
        found = {outside[it]: self.labels[it] for it in nodes if SUPPORT.fullmatch(self.labels[it])}
        found |= {inside[node]: self.labels[node] for node in nodes}
        labels = [found.get(signature, "") for signature in signatures(other, keys).tolist()]
        sizes = other.sizes().tolist()
        for node, size in enumerate(sizes):
            is_certain = size == other.leaves and len(self.rows) < self.tree.leaves
            if size == 1 or (is_certain and SUPPORT.fullmatch(labels[node])):
                labels[node] = ""
        return labels
