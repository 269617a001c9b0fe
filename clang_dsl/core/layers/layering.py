"""Which nodes depend on one another, which edges to cut so that none do, and the layers left."""

from __future__ import annotations

from functools import cached_property
from graphlib import TopologicalSorter

import numpy as np

from clang_dsl.core.arrays import Bools, Ints
from clang_dsl.core.layers.order import MOST_EXACT, Arcs, best_places

MOST_RESTORED = 2_000_000  # a cycle's nodes times its cut arcs, up to which each cut is checked


class Layering:
    """An edge leads from a node to one that it depends on. A loop is no cycle."""

    def __init__(self, n: int, sources: Ints, targets: Ints) -> None:
        self.arcs = Arcs.from_edges(n, sources, targets)

    @cached_property
    def cycle_of(self) -> Ints:
        """For each node its strongly connected component, the largest first; -1 if it is alone."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        n, tails, heads, counts = self.arcs
        matrix = csr_array((counts, (tails.astype(np.int32), heads.astype(np.int32))), (n, n))
        component = connected_components(matrix, connection="strong")[1]
        _, firsts, sizes = np.unique(component, return_index=True, return_counts=True)
        rank = np.argsort(np.lexsort((firsts, -sizes)))
        return np.where(sizes > 1, rank, -1)[component]

    @cached_property
    def cycles(self) -> list[Ints]:
        """The nodes of each group that depends on itself."""
        return _grouped(self.cycle_of, int(self.cycle_of.max(initial=-1)) + 1)

    @property
    def is_exact(self) -> bool:
        """Whether no fewer edges would break the cycles."""
        return all(len(nodes) <= MOST_EXACT for nodes in self.cycles)

    @cached_property
    def cut(self) -> Bools:
        """For each arc, whether it is among the fewest edges found that break every cycle."""
        _, tails, heads, counts = self.arcs
        inner = np.where(self.cycle_of[tails] == self.cycle_of[heads], self.cycle_of[tails], -1)
        cut = np.zeros(len(counts), bool)
        for nodes, among in zip(self.cycles, _grouped(inner, len(self.cycles)), strict=True):
            if len(nodes) == 2:  # the commonest by far
                cut[among[int(counts[among[1]] <= counts[among[0]])]] = True
                continue
            ends = np.searchsorted(nodes, tails[among]), np.searchsorted(nodes, heads[among])
            arcs = Arcs(len(nodes), *ends, counts[among])
            cut[among] = _needed(arcs, best_places(arcs))
        return cut

    def is_cut(self, sources: Ints, targets: Ints) -> Bools:
        return self._among(self.cut, sources, targets)

    def is_implied(self, sources: Ints, targets: Ints) -> Bools:
        return self._among(self.implied, sources, targets)

    @cached_property
    def layers(self) -> Ints:
        """0 for a node that depends on nothing, else one more than the highest that it needs."""
        n, tails, heads, _ = self.arcs
        # A cut arc is turned round, so that it is sure to point up.
        needs = _lists(n, np.where(self.cut, heads, tails), np.where(self.cut, tails, heads))
        layers = [0] * n
        for node in TopologicalSorter(dict(enumerate(needs))).static_order():
            layers[node] = max((layers[other] + 1 for other in needs[node]), default=0)
        return np.array(layers, int)

    @cached_property
    def implied(self) -> Bools:
        """For each arc that is not cut, whether a longer path of such arcs joins its ends too."""
        n, tails, heads, _ = self.arcs
        needs = _lists(n, tails[~self.cut], heads[~self.cut])
        reach = _reach(needs, np.argsort(self.layers))
        beyond = [0] * n
        for node, others in enumerate(needs):
            for other in others:
                beyond[node] |= reach[other] ^ 1 << other
        pairs = zip(tails.tolist(), heads.tolist(), strict=True)
        return np.array([beyond[tail] >> head & 1 for tail, head in pairs], bool) & ~self.cut

    def _among(self, chosen: Bools, sources: Ints, targets: Ints) -> Bools:
        n, tails, heads, _ = self.arcs
        return np.isin(sources.astype(np.int64) * n + targets, (tails * n + heads)[chosen])


def _needed(arcs: Arcs, places: Ints) -> Bools:
    """The arcs that run backwards, less those that would close no cycle after all."""
    n, tails, heads, counts = arcs
    cut = places[tails] > places[heads]
    if n <= MOST_EXACT or n * cut.sum() > MOST_RESTORED:
        return cut
    reach = _reach(_lists(n, tails[~cut], heads[~cut]), np.argsort(-places))
    for arc in np.flatnonzero(cut)[np.argsort(-counts[cut], kind="stable")].tolist():
        tail, below = 1 << int(tails[arc]), reach[heads[arc]]
        if not below & tail:
            cut[arc] = False
            reach = [each | below if each & tail else each for each in reach]
    return cut


def _reach(needs: list[list[int]], upwards: Ints) -> list[int]:
    """For each node, a bit for itself and for each node that a path leads to."""
    reach = [1 << node for node in range(len(needs))]
    for node in upwards.tolist():
        for other in needs[node]:
            reach[node] |= reach[other]
    return reach


def _lists(n: int, tails: Ints, heads: Ints) -> list[list[int]]:
    lists: list[list[int]] = [[] for _ in range(n)]
    for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
        lists[tail].append(head)
    return lists


def _grouped(groups: Ints, count: int) -> list[Ints]:
    """The places of each group from 0, in ascending order."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.searchsorted(groups[order], np.arange(count)))[1:]
