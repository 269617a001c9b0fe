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


def from_linkage(linkage: Floats) -> Rooted:
    """A linkage as a tree with SciPy's node numbers. Two leaves are their join's height apart."""
    n = len(linkage) + 1
    children = linkage[:, :2].astype(int).ravel()
    parents = np.repeat(np.arange(n, 2 * n - 1), 2)
    levels = np.concatenate([np.zeros(n), linkage[:, 2] / 2])
    branches = Phylogeny(n, np.stack([parents, children], 1), levels[parents] - levels[children])
    return _rooted_at(branches, 2 * n - 2)


def from_phylogeny(phylogeny: Phylogeny, root: int | Literal["midpoint"] | None = None) -> Rooted:
    """Root on leaf `root`'s branch, at the longest path's midpoint, or (None) at a central node.

    A root on a branch is one more node, numbered last.
    """
    if not len(phylogeny.ends):
        return _rooted_at(phylogeny, 0)
    if root is None and phylogeny.leaves > 2:
        return _rooted_at(phylogeny, _central_node(phylogeny))
    if root is None or root == "midpoint":
        return _rooted_at_midpoint(phylogeny)
    branch = int(np.flatnonzero((phylogeny.ends == root).any(axis=1))[0])
    return _rooted_on_branch(phylogeny, branch, int(root), phylogeny.lengths[branch] / 2)


def to_phylogeny(linkage: Floats) -> Phylogeny:
    """A linkage as an unrooted tree: the top join's two branches become one."""
    tree = from_linkage(linkage)
    if not len(linkage):
        return Phylogeny(1, np.empty((0, 2), int), np.empty(0))
    top = tree.children[tree.root]
    lower = np.flatnonzero((tree.parents != NO_PARENT) & (tree.parents != tree.root))
    ends = np.vstack([np.stack([tree.parents[lower], lower], 1), top])
    return Phylogeny(tree.leaves, ends, np.append(tree.lengths[lower], tree.lengths[top].sum()))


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
