"""Leiden's search, for what its library cannot take: constraints, negative edges and loops.

It raises the signed modularity of Gómez, Jensen and Arenas (2009), which is the usual one when
no edge is negative. Must-links make one node of several, and no move breaks a cannot-link.
"""

from __future__ import annotations

from collections import deque
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.graphs.graph import Graph, WholeGraph

ROUNDS = 2  # as in the library
ROUNDING = 1e-10  # of a node's weight; a smaller gain is none


class Units(NamedTuple):
    """Nodes that move as one."""

    graph: Graph  # with the weights added up, whatever their sign
    strengths: Floats  # units × 2: positive and negative degree, scaled so that chance is a product
    apart: Ints  # k × 2: units that must not share a cluster

    @classmethod
    def of(cls, graph: WholeGraph, resolution: float, apart: Ints) -> Units:
        sides = graph.sides()
        degrees = np.column_stack([side.degrees() + 2 * loops for side, loops in sides])
        (positive, _), (negative, _) = sides
        ends = np.append(positive.low, negative.low), np.append(positive.high, negative.high)
        net = Graph(graph.n, *ends, np.append(positive.weights, -negative.weights))
        totals = degrees.sum(axis=0)
        return cls(net, degrees * np.sqrt(resolution / np.where(totals, totals, 1)), apart)

    def merged(self, group: Ints) -> Units:
        count = int(group.max()) + 1
        strengths = [np.bincount(group, each, count) for each in self.strengths.T]
        return Units(self.graph.merged(group, count), np.column_stack(strengths), group[self.apart])

    def quality(self, labels: Ints) -> float:
        """Modularity, but for a constant term and factor."""
        _, low, high, weights = self.graph
        chance = [(np.bincount(labels, each) ** 2).sum() for each in self.strengths.T]
        return float(2 * weights[labels[low] == labels[high]].sum() - chance[0] + chance[1])


def improved(units: Units, labels: Ints, rng: np.random.Generator) -> Ints:
    """A better partition, in which no cannot-link is broken."""
    labels = labels.copy()
    clashes = rng.permuted(units.apart[np.equal(*labels[units.apart.T])], axis=1)[:, 0]
    labels[clashes] = labels.max() + 1 + np.arange(len(clashes))
    for _ in range(ROUNDS):
        labels = _on_all_levels(units, _compact(labels), rng)
    return _compact(labels)


def _on_all_levels(units: Units, labels: Ints, rng: np.random.Generator) -> Ints:
    """Move units, split each cluster into tight parts, and go on with the parts as units."""
    unit_of = np.arange(units.graph.n)
    while True:
        mover = _Mover(units)
        labels = mover.moved(labels, rng)
        parts = mover.parts(labels, rng)
        if parts.max() + 1 == units.graph.n:
            return labels[unit_of]
        firsts = np.unique(parts, return_index=True)[1]
        units, labels, unit_of = units.merged(parts), labels[firsts], parts[unit_of]


class _Mover:
    def __init__(self, units: Units) -> None:
        weights, columns, starts = (each.tolist() for each in units.graph.rows())
        self._edges = [
            list(zip(columns[a:b], weights[a:b], strict=True)) for a, b in pairwise(starts)
        ]
        self._units = units
        self._strengths = units.strengths.tolist()
        self._least = (ROUNDING * np.abs(units.graph.degrees())).tolist()
        self._apart: dict[int, set[int]] = {}
        for a, b in units.apart.tolist():
            self._apart.setdefault(a, set()).add(b)
            self._apart.setdefault(b, set()).add(a)

    def moved(self, start: Ints, rng: np.random.Generator) -> Ints:
        """Move each unit to its best cluster, or to a new one, until none gains."""
        self._begin(start)
        labels, n = self._labels, len(start)
        queue, waiting = deque(rng.permutation(n).tolist()), [True] * n
        while queue:
            unit = queue.popleft()
            waiting[unit] = False
            if self._move(unit, self._edges[unit]):
                for other, weight in self._edges[unit]:
                    if not waiting[other] and (labels[other] != labels[unit]) == (weight > 0):
                        waiting[other] = True
                        queue.append(other)
        return _compact(np.array(labels))

    def parts(self, clusters: Ints, rng: np.random.Generator) -> Ints:
        """Each unit that is still alone joins the best part of its own cluster."""
        n, cluster = len(clusters), clusters.tolist()
        self._begin(np.arange(n))
        joined = set()
        for unit in rng.permutation(n).tolist():
            if unit not in joined:
                inner = [edge for edge in self._edges[unit] if cluster[edge[0]] == cluster[unit]]
                if self._move(unit, inner):
                    joined.add(self._labels[unit])
        return _compact(np.array(self._labels))

    def _begin(self, labels: Ints) -> None:
        self._labels: list[int] = labels.tolist()
        self._totals = [np.bincount(labels, each).tolist() for each in self._units.strengths.T]

    def _move(self, unit: int, edges: list[tuple[int, float]]) -> bool:
        labels, (positives, negatives) = self._labels, self._totals
        own, (positive, negative) = labels[unit], self._strengths[unit]
        ties = {own: self._least[unit]}
        for other, weight in edges:
            ties[labels[other]] = ties.get(labels[other], 0.0) + weight
        for other in self._apart.get(unit, ()):
            ties.pop(labels[other], None)
        positives[own] -= positive
        negatives[own] -= negative
        best, most = -1, -ROUNDING * (positive + negative) ** 2
        for label, tie in ties.items():
            gain = tie - positive * positives[label] + negative * negatives[label]
            if gain > most:
                best, most = label, gain
        if best < 0:
            best = len(positives)
            positives.append(0.0)
            negatives.append(0.0)
        positives[best] += positive
        negatives[best] += negative
        labels[unit] = best
        return best != own


def _compact(labels: Ints) -> Ints:
    return np.unique(labels, return_inverse=True)[1]
