"""A hierarchy of terms, and the relevance of one term to another (Wu and Palmer 1994)."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from graphlib import TopologicalSorter

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.limits import require_memory


class Hierarchy:
    """Built from (child, parent) pairs. The terms of a cycle share one node."""

    def __init__(self, pairs: Collection[tuple[str, str]]) -> None:
        self._node = _nodes(pairs)
        self._parents: dict[int, set[int]] = {node: set() for node in self._node.values()}
        for child, parent in pairs:
            self._parents[self._node[child]] |= {self._node[parent]} - {self._node[child]}
        self._depth: dict[int, int] = {}  # parents come before their children
        for node in TopologicalSorter(self._parents).static_order():
            self._depth[node] = 1 + max((self._depth[p] for p in self._parents[node]), default=0)

    def most_specific(self, terms: Collection[str]) -> list[str]:
        """The terms that are not an ancestor of another."""
        nodes = [self._node[term] for term in terms if term in self._node]
        above = self._lineage(parent for node in nodes for parent in self._parents[node])
        return [term for term in terms if self._node.get(term) not in above]

    def spread(self, weights: Floats, terms: Sequence[str]) -> Floats:
        """Multiply `weights`, which has a column per term, by the terms' Wu–Palmer similarities."""
        related = [place for place, term in enumerate(terms) if term in self._node]
        spread = weights.copy()  # any other term is relevant to itself alone
        if related:
            nodes = [self._node[terms[place]] for place in related]
            spread[:, related] = weights[:, related] @ self._relevance(nodes)
        return spread

    def _relevance(self, nodes: Sequence[int]) -> Floats:
        """Twice the depth of the deepest common ancestor, over the sum of the two depths."""
        lineage = sorted(self._lineage(nodes), key=self._depth.__getitem__)
        require_memory(
            len(nodes) * (5 * len(lineage) + 16 * len(nodes)),
            f"the relevance between {len(nodes):,} terms of a hierarchy",
            ["keep the triples of fewer types"],
        )
        covers = {node: np.zeros(len(nodes), dtype=bool) for node in lineage}
        for place, node in enumerate(nodes):
            covers[node][place] = True
        for node in reversed(lineage):
            for parent in self._parents[node]:
                covers[parent] |= covers[node]
        # A node's common ancestor with a term is the node itself, or else one of a parent's.
        shared: dict[int, Floats] = {}
        for node in lineage:
            shared[node] = covers[node] * np.float32(self._depth[node])
            for parent in self._parents[node]:
                np.maximum(shared[node], shared[parent], out=shared[node])
        depths = np.array([self._depth[node] for node in nodes], dtype=float)
        return np.array([2 * shared[node] / (self._depth[node] + depths) for node in nodes])

    def _lineage(self, nodes: Iterable[int]) -> set[int]:
        """These nodes and their ancestors."""
        found: set[int] = set()
        fresh = set(nodes)
        while fresh:
            found |= fresh
            fresh = {parent for node in fresh for parent in self._parents[node]} - found
        return found


def _nodes(pairs: Collection[tuple[str, str]]) -> dict[str, int]:
    if not pairs:
        return {}
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    number: dict[str, int] = {}
    ends = np.array([[number.setdefault(term, len(number)) for term in pair] for pair in pairs])
    graph = coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(number), len(number)))
    _, nodes = connected_components(graph, connection="strong")
    return dict(zip(number, nodes.tolist(), strict=True))
