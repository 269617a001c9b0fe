"""A tree with a root and branch lengths, whichever method made it."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.fit import Phylogeny

NO_PARENT = -1


class Rooted(NamedTuple):
    """A rooted tree. Nodes numbered below `leaves` are the objects."""

    parents: Ints  # NO_PARENT for the root
    lengths: Floats  # of the branch above each node; 0 for the root, and may be negative
    leaves: int
    children: list[list[int]]
    preorder: Ints  # each node before its children, so every subtree is contiguous

    @property
    def root(self) -> int:
        return int(self.preorder[0])

    def leaf_order(self) -> Ints:
        return self.preorder[self.preorder < self.leaves]

    def depths(self) -> Floats:
        """Each node's distance from the root, with negative lengths as 0, as they are drawn."""
        parents, depths = self.parents.tolist(), np.maximum(self.lengths, 0).tolist()
        for node in self.preorder[1:].tolist():
            depths[node] += depths[parents[node]]
        return np.array(depths)

    def sizes(self) -> Ints:
        """How many leaves are at or under each node."""
        parents = self.parents.tolist()
        sizes = [int(node < self.leaves) for node in range(len(parents))]
        for node in self.preorder[:0:-1].tolist():
            sizes[parents[node]] += sizes[node]
        return np.array(sizes)

    def firsts(self) -> Ints:
        """Where each node's leaves start in `leaf_order`."""
        is_leaf = self.preorder < self.leaves
        firsts = np.empty_like(self.preorder)
        firsts[self.preorder] = np.cumsum(is_leaf) - is_leaf
        return firsts

    def path_lengths(self) -> Floats:
        """Between every two leaves, with negative lengths as 0."""
        order, depths, firsts, sizes = self.leaf_order(), self.depths(), self.firsts(), self.sizes()
        matrix, reach = np.zeros((self.leaves, self.leaves)), depths[order]
        for node in self.preorder[1:].tolist():
            fork = self.parents[node]
            elder = slice(firsts[fork], firsts[node])
            own = slice(firsts[node], firsts[node] + sizes[node])
            matrix[own, elder] = (reach[own] - depths[fork])[:, None] + (
                reach[elder] - depths[fork]
            )
            matrix[elder, own] = matrix[own, elder].T
        places = np.argsort(order)
        return matrix if np.array_equal(order, np.sort(order)) else matrix[np.ix_(places, places)]

    def ladderized(self) -> Rooted:
        """With the smaller subtree first at every fork."""
        sizes = self.sizes().tolist()
        children = [sorted(nodes, key=sizes.__getitem__) for nodes in self.children]
        return self._replace(children=children, preorder=_preorder(children, self.root))


def _preorder(children: list[list[int]], root: int) -> Ints:
    preorder, waiting = [], [root]
    while waiting:
        preorder.append(node := waiting.pop())
        waiting += children[node][::-1]
    return np.array(preorder)


def from_parents(parents: Ints, lengths: Floats, leaves: int, preorder: Ints) -> Rooted:
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in zip(preorder[1:].tolist(), parents[preorder[1:]].tolist(), strict=True):
        children[parent].append(node)
    return Rooted(parents, lengths, leaves, children, preorder)


def from_linkage(linkage: Floats) -> Rooted:
    """A linkage as a tree with SciPy's node numbers. Two leaves are their join's height apart."""
    n = len(linkage) + 1
    pairs, parents = linkage[:, :2].astype(int), np.full(2 * n - 1, NO_PARENT)
    parents[pairs] = np.arange(n, 2 * n - 1)[:, None]
    levels = np.concatenate([np.zeros(n), linkage[:, 2] / 2])
    children = [[] for _ in range(n)] + pairs.tolist()
    # The root comes last, so NO_PARENT points at itself and gives it a length of 0.
    return Rooted(parents, levels[parents] - levels, n, children, _preorder(children, 2 * n - 2))


def from_phylogeny(phylogeny: Phylogeny, root: Literal["midpoint"] | None = None) -> Rooted:
    """Root at the longest path's midpoint, or (None) at a central node.

    A root on a branch is one more node, numbered last.
    """
    if not len(phylogeny.ends):
        return _rooted_at(phylogeny, 0)
    if root is None and phylogeny.leaves > 2:
        return _rooted_at(phylogeny, _central_node(phylogeny))
    return _rooted_at_midpoint(phylogeny)


def on_outgroup(phylogeny: Phylogeny, rows: Ints) -> tuple[Rooted, Ints]:
    """Root halfway along the branch that parts `rows` from the most other leaves.

    Also gives the leaves that are on their side of it without being among them.
    """
    tree = from_phylogeny(phylogeny)
    is_out = np.isin(np.arange(tree.leaves), rows)
    order, firsts, sizes = tree.leaf_order(), tree.firsts(), tree.sizes()
    running = np.r_[0, np.cumsum(is_out[order])]
    held = running[firsts + sizes] - running[firsts]
    sides = np.where(held == running[-1], sizes, np.where(held, tree.leaves, tree.leaves - sizes))
    sides[tree.root] = tree.leaves + 1
    node = int(sides.argmin())
    is_under = np.isin(np.arange(tree.leaves), order[firsts[node] : firsts[node] + sizes[node]])
    side = is_under if held[node] == running[-1] else ~is_under | (held[node] > 0)
    parent = int(tree.parents[node])
    ends = np.isin(phylogeny.ends, (node, parent)).all(axis=1)
    branch = int(ends.argmax())  # of two leaves, the only one
    near = node if held[node] else int(phylogeny.ends[branch].sum() - node)
    rooted = _rooted_on_branch(phylogeny, branch, near, phylogeny.lengths[branch] / 2)
    return rooted, np.flatnonzero(side & ~is_out)


def unrooted(tree: Rooted) -> Phylogeny:
    """If the root has two branches, they become one."""
    top = tree.children[tree.root]
    below = np.flatnonzero(tree.parents != NO_PARENT)
    if len(top) != 2:
        return Phylogeny(tree.leaves, np.c_[tree.parents[below], below], tree.lengths[below])
    lower = below[tree.parents[below] != tree.root]
    ends = np.vstack([np.c_[tree.parents[lower], lower], top])
    lengths = np.append(tree.lengths[lower], tree.lengths[top].sum())
    return Phylogeny(tree.leaves, ends - (ends > tree.root), lengths)


def _rooted_at(phylogeny: Phylogeny, root: int) -> Rooted:
    """Root the tree at the node `root`. Children come in the order of their branches."""
    count = len(phylogeny.ends) + 1
    neighbours: list[list[tuple[int, float]]] = [[] for _ in range(count)]
    for (a, b), length in zip(phylogeny.ends.tolist(), phylogeny.lengths.tolist(), strict=True):
        neighbours[a].append((b, length))
        neighbours[b].append((a, length))
    parents, lengths = [NO_PARENT] * count, [0.0] * count
    children: list[list[int]] = [[] for _ in range(count)]
    preorder, waiting = [], [root]
    while waiting:
        preorder.append(node := waiting.pop())
        for other, length in neighbours[node]:
            if other != parents[node]:
                parents[other], lengths[other] = node, length
                children[node].append(other)
        waiting += reversed(children[node])
    return Rooted(
        np.array(parents), np.array(lengths), phylogeny.leaves, children, np.array(preorder)
    )


def _rooted_on_branch(phylogeny: Phylogeny, branch: int, end: int, along: float) -> Rooted:
    """Root the tree at a new node on `branch`, at distance `along` from its `end`."""
    root, other = len(phylogeny.ends) + 1, phylogeny.ends[branch].sum() - end
    ends = np.vstack([np.delete(phylogeny.ends, branch, 0), [root, end], [root, other]])
    halves = [along, phylogeny.lengths[branch] - along]
    lengths = np.append(np.delete(phylogeny.lengths, branch), halves)
    return _rooted_at(Phylogeny(phylogeny.leaves, ends, lengths), root)


def _rooted_at_midpoint(phylogeny: Phylogeny) -> Rooted:
    start = int(_rooted_at(phylogeny, 0).depths()[: phylogeny.leaves].argmax())
    tree = _rooted_at(phylogeny, start)
    depths = tree.depths()
    others = np.delete(np.arange(phylogeny.leaves), start)
    node = int(others[depths[others].argmax()])
    half = depths[node] / 2
    while depths[tree.parents[node]] > half:
        node = int(tree.parents[node])
    branch = np.isin(phylogeny.ends, (node, tree.parents[node])).all(axis=1).argmax()
    return _rooted_on_branch(phylogeny, int(branch), node, depths[node] - half)


def _central_node(phylogeny: Phylogeny) -> int:
    """The inner node that has at most half of the leaves on any side."""
    tree = _rooted_at(phylogeny, phylogeny.leaves)
    heavy = tree.sizes()[tree.preorder] > phylogeny.leaves / 2
    return int(tree.preorder[heavy][-1])
