"""The cheapest assignment of objects to clusters whose sizes are bounded.

It is a minimum-cost flow. Each cluster has a price, which is added to the cost of joining it: full
clusters charge and short ones pay. Costs are c × n.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, smallest
from clang_dsl.errors import CdotError

DAMPING = 0.7  # all prices move at once, so a full step would overshoot
MOST_PRICE_STEPS = 40


class SizeBounds(NamedTuple):
    """Every cluster holds from `least` to `most` of `total` objects."""

    least: int
    most: int
    total: int

    def among(self, n: int) -> SizeBounds:
        """The same shares of a sample."""
        return SizeBounds(max(self.least * n // self.total, 1), -(-self.most * n // self.total), n)

    def counts(self) -> range:
        """The numbers of clusters that can meet the bounds."""
        return range(-(-self.total // self.most), self.total // self.least + 1)

    def require(self, c: int) -> None:
        if c in (counts := self.counts()):
            return
        word, size, verb = (
            ("most", self.most, "hold only") if c < counts.start else ("least", self.least, "need")
        )
        low, high = self.total // c, -(-self.total // c)
        raise CdotError(
            f"{c:,} clusters of at {word} {size:,} {verb} {c:,} × {size:,} = {c * size:,} objects,"
            f" and there are {self.total:,}",
            hints=[
                f"widen size= to take in {low}..{high}"
                + (f", or choose c from {counts[0]} to {counts[-1]}" if counts else "")
            ],
        )


def better_prices(costs: Floats, prices: Floats, least: Ints, most: Ints) -> tuple[Floats, Ints]:
    """One step towards the prices that meet the bounds, and the labels before that step."""
    n = costs.shape[1]
    priced = costs + prices[:, None]
    best, labels = smallest(priced)
    own = labels, np.arange(n)
    priced[own] = np.inf
    margins = best - costs  # the highest price at which each object would choose each cluster
    margins[own] = priced.min(axis=0) - costs[own]
    wanted = np.zeros(len(costs))
    for cluster, takers in enumerate(np.count_nonzero(margins > 0, axis=1).tolist()):
        size = min(max(takers, least[cluster]), most[cluster])
        if size != takers:
            edge = min(n - size, n - 1)
            ordered = np.partition(margins[cluster], edge)
            wanted[cluster] = (ordered[edge] + ordered[: edge or 1].max()) / 2
    return np.where(wanted == 0, 0, prices + DAMPING * (wanted - prices)), labels


def assign(costs: Floats, prices: Floats, least: Ints, most: Ints) -> tuple[Ints, Floats]:
    """The exact optimum, and its prices. Good first `prices` make it quicker to find."""
    for _ in range(MOST_PRICE_STEPS):
        better, labels = better_prices(costs, prices, least, most)
        sizes = np.bincount(labels, minlength=len(costs))
        quotas = np.where(prices > 0, most, np.where(prices < 0, least, sizes.clip(least, most)))
        flow = _Flow(costs, labels, prices, quotas, least, most)
        if np.abs(sizes - quotas).sum() <= 4 * len(costs):
            break
        prices = better
    return flow.solved()


class _Flow:
    """Successive shortest paths, on a graph of the clusters and one sink.

    A cluster passes its quota of objects to the sink. An edge between two clusters is the cheapest
    move of one object.
    """

    def __init__(
        self, costs: Floats, labels: Ints, prices: Floats, quotas: Ints, least: Ints, most: Ints
    ) -> None:
        self.costs, self.labels, self.quotas = costs, labels, quotas
        self.least, self.most = least, most
        self.sink = len(costs)
        self.prices = np.append(prices, 0.0)
        self.moves = np.full((self.sink + 1, self.sink + 1), np.inf)

    def solved(self) -> tuple[Ints, Floats]:
        sink, sizes = self.sink, np.bincount(self.labels, minlength=self.sink)
        excess = np.append(sizes - self.quotas, self.quotas.sum() - len(self.labels))
        path = list(range(sink))
        while True:
            self._measure(path)
            if not excess.any():
                return self.labels, self._off_the_ties(self.prices[:sink] - self.prices[sink])
            path = self._shortest_path(excess)
            amount = self._push(path, min(excess[path[0]], -excess[path[-1]]))
            excess[path[0]] -= amount
            excess[path[-1]] += amount

    def _measure(self, clusters: list[int]) -> None:
        sink = self.sink
        for cluster in set(clusters) - {sink}:
            members = self.costs[:, self.labels == cluster]
            self.moves[cluster, :sink] = (members - members[cluster]).min(axis=1, initial=np.inf)
        self.moves[:sink, sink] = np.where(self.quotas < self.most, 0, np.inf)
        self.moves[sink, :sink] = np.where(self.quotas > self.least, 0, np.inf)

    def _shortest_path(self, excess: Ints) -> list[int]:
        """Dijkstra's, from any node with too many objects to the nearest with too few."""
        lengths = np.maximum(self.moves + self.prices - self.prices[:, None], 0)
        reach, before = np.where(excess > 0, 0.0, np.inf), np.full(len(excess), -1)
        waiting = reach.copy()
        while excess[node := int(waiting.argmin())] >= 0:
            waiting[node] = np.inf
            through = reach[node] + lengths[node]
            closer = through < reach
            reach[closer] = waiting[closer] = through[closer]
            before[closer] = node
        self.prices -= np.minimum(reach, reach[node])
        path = [node]
        while before[path[0]] >= 0:
            path.insert(0, int(before[path[0]]))
        return path

    def _push(self, path: list[int], amount: int) -> int:
        """Move objects along the path. Equal objects go together."""
        movers = {}
        for tail, head in pairwise(path):
            if head == self.sink:
                amount = min(amount, self.most[tail] - self.quotas[tail])
            elif tail == self.sink:
                amount = min(amount, self.quotas[head] - self.least[head])
            else:
                rows = np.flatnonzero(self.labels == tail)
                extra = self.costs[head, rows] - self.costs[tail, rows]
                movers[head] = rows[extra == self.moves[tail, head]]
                amount = min(amount, len(movers[head]))
        for tail, head in pairwise(path):
            if head == self.sink:
                self.quotas[tail] += amount
            elif tail == self.sink:
                self.quotas[head] -= amount
            else:
                self.labels[movers[head][:amount]] = head
        return amount

    def _off_the_ties(self, prices: Floats) -> Floats:
        """The prices leave some objects undecided. Nudged, they give the labels by themselves."""
        paths = self.moves[: self.sink, : self.sink].copy()
        for via in range(self.sink):
            paths = np.minimum(paths, paths[:, [via]] + paths[via])
        inner = -paths.mean(axis=0)  # each row's negative is valid prices, so this lies between
        return prices + 1e-6 * (inner - prices) if np.isfinite(inner).all() else prices
