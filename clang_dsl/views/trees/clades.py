"""What lies under each node of a tree, and which subtrees to fold when it is too large to draw."""

from __future__ import annotations

import heapq
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.trees.rooted import Rooted

MIXED = -1  # in place of a cluster's number


class Folded(NamedTuple):
    tips: list[int]  # leaves and folded subtrees, in the order of the leaves
    forks: list[int]  # the nodes above them, each after its children


class Clades:
    """The leaves under a node are `order[firsts[node] : firsts[node] + sizes[node]]`."""

    def __init__(self, tree: Rooted, labels: Ints) -> None:
        self.tree = tree
        self.order = tree.leaf_order()
        self.sizes = tree.sizes()
        self.firsts = tree.firsts()
        ordered = labels[self.order]
        changes = np.r_[0, np.cumsum(np.diff(ordered) != 0)]
        is_pure = changes[self.firsts] == changes[self.firsts + self.sizes - 1]
        #: The cluster that holds all of a node's leaves.
        self.clusters = np.where(is_pure, ordered[self.firsts], MIXED)
        #: The cluster that the branch above a node belongs to.
        self.owners: list[int] = np.where(is_pure, self.clusters, _spanning(tree, labels)).tolist()

    def places(self, node: int) -> slice:
        return slice(self.firsts[node], self.firsts[node] + self.sizes[node])

    def rows(self, node: int) -> Ints:
        return self.order[self.places(node)]

    def folded(self, most: int) -> Folded:
        """About `most` tips. Subtrees of several clusters open first, and then the largest."""
        tree, forks = self.tree, []

        def entry(node: int) -> tuple[bool, int, int]:
            return bool(self.clusters[node] != MIXED), -int(self.sizes[node]), node

        tips = [entry(tree.root)]
        while len(tips) < most and tips[0][2] >= tree.leaves:
            forks.append(node := heapq.heappop(tips)[2])
            for child in tree.children[node]:
                heapq.heappush(tips, entry(child))
        return Folded(sorted((tip[2] for tip in tips), key=self.firsts.__getitem__), forks[::-1])


def _spanning(tree: Rooted, labels: Ints) -> Ints:
    """For each node, the cluster that has members both under it and elsewhere."""
    totals, parents = np.bincount(labels).tolist(), tree.parents.tolist()
    inner = [0] * (len(parents) - tree.leaves)
    owners, held = labels.tolist() + inner, [1] * tree.leaves + inner
    spanning = [MIXED] * len(parents)
    for node in tree.preorder[:0:-1].tolist():
        if (number := owners[node]) and held[node] < totals[number]:
            spanning[node] = owners[parents[node]] = number
            held[parents[node]] += held[node]
    return np.array(spanning)
