"""An order of nodes in which few edges run backwards: a minimum feedback arc set."""

from __future__ import annotations

import heapq
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints

MOST_EXACT = 16  # nodes; every subset of them is tried
WORK = 200_000  # visits to an arc that the search may spend, beyond one pass
MOST_STARTS = 40

Neighbours = list[list[tuple[int, int]]]  # for each node: another, and a count of edges


class Arcs(NamedTuple):
    """Each pair of nodes that edges lead from and to, once, with how many edges do."""

    n: int
    tails: Ints
    heads: Ints
    counts: Ints

    @classmethod
    def from_edges(cls, n: int, sources: Ints, targets: Ints) -> Arcs:
        """Loops are dropped."""
        keys = (sources.astype(np.int64) * n + targets)[sources != targets]
        pairs, counts = np.unique(keys, return_counts=True)
        return cls(n, pairs // n, pairs % n, counts)

    def backwards(self, places: Ints) -> int:
        return int(self.counts[places[self.tails] > places[self.heads]].sum())


def best_places(arcs: Arcs) -> Ints:
    """Each node's place in the order. It is the best there is for up to `MOST_EXACT` nodes."""
    if arcs.n <= MOST_EXACT:
        return _exact(arcs)
    # Only the surplus of one direction over the other depends on the order.
    surplus: list[dict[int, int]] = [{} for _ in range(arcs.n)]
    for tail, head, count in zip(*(each.tolist() for each in arcs[1:]), strict=True):
        surplus[tail][head] = surplus[tail].get(head, 0) + count
        surplus[head][tail] = -surplus[tail][head]
    neighbours = [[pair for pair in each.items() if pair[1]] for each in surplus]
    passes = max(WORK // len(arcs.counts), 1)
    best, passes = _sifted(neighbours, _greedy(neighbours), passes)
    rng = np.random.default_rng(0)
    for _ in range(MOST_STARTS):
        if passes <= 0:
            break
        shaken = np.argsort(np.argsort(best + rng.normal(0, arcs.n / 3, arcs.n)))
        places, passes = _sifted(neighbours, shaken, passes)
        best = min(best, places, key=arcs.backwards)
    return best


def _exact(arcs: Arcs) -> Ints:
    """Dynamic programming over the set of nodes that come first."""
    n = arcs.n
    matrix = np.zeros((n, n), np.int64)
    matrix[arcs.tails, arcs.heads] = arcs.counts
    into = np.zeros((1, n), np.int64)  # by set: the edges from each node into it
    sizes = np.zeros(1, int)
    for column in matrix.T:
        into, sizes = np.vstack([into, into + column]), np.append(sizes, sizes + 1)
    bits = 1 << np.arange(n)
    costs, lasts = np.zeros(2**n), np.zeros(2**n, int)
    for size in range(1, n + 1):
        sets = np.flatnonzero(sizes == size)
        options = np.where(sets[:, None] & bits, costs[sets[:, None] ^ bits] + into[sets], np.inf)
        lasts[sets] = n - 1 - options[:, ::-1].argmin(axis=1)  # ties keep the given order
        costs[sets] = options.min(axis=1)
    places, left = np.empty(n, int), 2**n - 1
    for place in reversed(range(n)):
        places[lasts[left]] = place
        left ^= int(bits[lasts[left]])
    return places


def _greedy(neighbours: Neighbours) -> Ints:
    """Eades, Lin and Smyth (1993): sinks go last; sources, or else the nearest to one, go first."""
    n = len(neighbours)
    outs = [sum(count for _, count in each if count > 0) for each in neighbours]
    ins = [-sum(count for _, count in each if count < 0) for each in neighbours]

    def urgency(node: int) -> float:
        return ins[node] - outs[node] if ins[node] and outs[node] else -np.inf

    heap = [(urgency(node), node) for node in range(n)]
    heapq.heapify(heap)
    places, first, last = [-1] * n, 0, n - 1
    while first <= last:
        key, node = heapq.heappop(heap)
        if places[node] >= 0 or key != urgency(node):
            continue
        if outs[node]:
            places[node], first = first, first + 1
        else:
            places[node], last = last, last - 1
        for other, count in neighbours[node]:
            if places[other] < 0:
                (ins if count > 0 else outs)[other] -= abs(count)
                heapq.heappush(heap, (urgency(other), other))
    return np.array(places)


def _sifted(neighbours: Neighbours, start: Ints, passes: int) -> tuple[Ints, int]:
    """Move each node to its best place, until none gains. Also gives the passes that are left."""
    moved = True
    while moved and passes > 0:
        moved, passes, places = False, passes - 1, start.astype(float).tolist()
        for node, around in enumerate(neighbours):
            own = places[node]
            passed = sorted([(places[other], count) for other, count in around])
            cost = least = now = stop = 0
            for step, (place, count) in enumerate(passed, 1):
                cost += count
                if place < own:
                    now = cost
                if cost < least:
                    least, stop = cost, step
            if least < now:
                before = passed[stop - 1][0] if stop else passed[0][0] - 1
                after = passed[stop][0] if stop < len(passed) else before + 1
                # Nodes that move into one gap must not land on one place.
                places[node] = before + (after - before) * (node + 1) / (len(places) + 1)
                moved = True
        start = np.argsort(np.argsort(places, kind="stable"))
    return start, passes
