"""Multilevel local search between two clusters, by moves that keep every hard constraint.

A *unit* is a set of vertices that changes sides (*flips*) as a whole. The ends of a cannot-link
form one unit, so they stay on opposite sides. Coarser levels merge units further.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.graphs.cosc.problem import GAIN, CutProblem
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.quality import outer_degrees

COARSEST = 8  # coarsening stops at this many units
LEAST_SHRINKAGE = 0.05
MATCHING_ROUNDS = 3
PATIENCE = 25  # a pass ends after this many flips without a new best cost
CANDIDATES = 200  # units that one pass may flip
LOCKED = np.array([np.inf, np.inf, 1e300, 1e300])


def resplit(
    problem: CutProblem,
    labels: Ints,
    pair: tuple[int, int],
    rng: np.random.Generator,
    from_scratch: bool = False,
) -> Ints:
    """Improve the split between the two clusters of `pair`, or find a new one `from_scratch`.

    Neither cluster may hold both ends of a hard cannot-link, and neither will afterwards.
    """
    inside = (labels == pair[0]) | (labels == pair[1])
    level = _finest(problem, labels, inside, pair)
    unit = problem.hard.among(inside).components()
    flips = _cycle(level.joined(unit), rng, from_scratch)[unit]
    labels = labels.copy()
    moved = np.flatnonzero(inside)[flips]
    labels[moved] = sum(pair) - labels[moved]
    return labels


class Level(NamedTuple):
    """Units, and what flipping them would change. The cost is cut₁/volume₁ + cut₂/volume₂."""

    links: Graph  # signed: what flipping just one end adds to both cuts
    shifts: Floats  # 2 × n: the outside cut and the volume that a flip takes to the second side
    sizes: Floats
    totals: Floats  # cut₁, cut₂, volume₁, volume₂
    empty: float  # a side with less volume than this holds nothing

    def cost(self) -> float:
        cut1, cut2, volume1, volume2 = self.totals.tolist()
        return cut1 / volume1 + cut2 / volume2 if min(volume1, volume2) > self.empty else np.inf

    def flipped(self, flips: Bools) -> Level:
        if not flips.any():
            return self
        _, low, high, weights = self.links
        parted = flips[low] != flips[high]
        added = weights[parted].sum()
        outside, volume = self.shifts[:, flips].sum(axis=1)
        return self._replace(
            links=self.links._replace(weights=np.where(parted, -weights, weights)),
            shifts=np.where(flips, -self.shifts, self.shifts),
            totals=self.totals + np.array([added - outside, added + outside, -volume, volume]),
        )

    def joined(self, parent: Ints) -> Level:
        count = int(parent.max()) + 1
        return self._replace(
            links=self.links.merged(parent, count),
            shifts=np.array([np.bincount(parent, row, count) for row in self.shifts]),
            sizes=np.bincount(parent, self.sizes, count),
        )


def _finest(problem: CutProblem, labels: Ints, inside: Bools, pair: tuple[int, int]) -> Level:
    second = labels[inside] == pair[1]
    sides = np.where(second, -1.0, 1.0)
    edges, soft = problem.graph.among(inside), problem.soft.among(inside)
    sizes = problem.volumes[inside]
    outside = outer_degrees(problem.graph, inside)[inside]
    # A broken soft pair costs every cluster. Scale its weight so that these two bear it all.
    volumes = np.bincount(labels, problem.volumes, max(pair) + 1)
    inverses = 1 / np.where(volumes > 0, volumes, sizes.min())
    charge = 2 / len(volumes) * inverses.sum() / inverses[list(pair)].sum()
    low, high = np.append(edges.low, soft.low), np.append(edges.high, soft.high)
    weights = np.append(edges.weights, -charge * soft.weights) * sides[low] * sides[high]
    shared = edges.weights[second[edges.low] != second[edges.high]].sum()
    shared += charge * problem.broken(labels)
    totals = np.append(shared + np.bincount(second, outside, 2), volumes[list(pair)])
    shifts = np.array([outside, sizes]) * sides
    return Level(Graph(edges.n, low, high, weights), shifts, sizes, totals, sizes.min() / 2)


def _cycle(level: Level, rng: np.random.Generator, from_scratch: bool) -> Bools:
    """One V-cycle: solve a coarser level, then refine on this one. Returns the units to flip."""
    n = level.links.n
    flips = rng.random(n) < 0.5 * from_scratch
    if n > COARSEST:
        parent, turned = _match(level, rng, from_scratch)
        if parent.max() < (1 - LEAST_SHRINKAGE) * n - 1:
            flips = turned ^ _cycle(level.flipped(turned).joined(parent), rng, from_scratch)[parent]
    level = level.flipped(flips)
    while (more := _pass(level)).any():
        after = level.flipped(more)
        if not after.cost() < level.cost():
            break
        level, flips = after, flips ^ more
    return flips


def _match(level: Level, rng: np.random.Generator, from_scratch: bool) -> tuple[Ints, Bools]:
    """Coarsen by heavy-edge matching. Returns each unit's parent, and which to flip first.

    Only `from_scratch` may units on opposite sides be merged, by flipping one of them.
    """
    n, low, high, weights = level.links
    ties = (np.abs(weights) if from_scratch else weights) * (
        1 / level.sizes[low] + 1 / level.sizes[high]
    )
    ties *= 1 + rng.random(len(ties))
    leader, turned, free = np.arange(n), np.zeros(n, bool), np.ones(n, bool)
    edges = np.flatnonzero(ties > 0)
    favourite = _strongest(n, low, high, ties, edges)
    choice = favourite
    for _ in range(MATCHING_ROUNDS):
        mutual = edges[(choice[low[edges]] == edges) & (choice[high[edges]] == edges)]
        leader[high[mutual]], turned[high[mutual]] = low[mutual], weights[mutual] < 0
        free[low[mutual]] = free[high[mutual]] = False
        edges = edges[free[low[edges]] & free[high[edges]]]
        choice = _strongest(n, low, high, ties, edges)
    # Unmatched units join their strongest neighbour's pair, or a star would never get coarser.
    units = np.flatnonzero(free & (favourite >= 0))
    hosts = low[favourite[units]] + high[favourite[units]] - units
    units, hosts = units[~free[hosts]], hosts[~free[hosts]]
    leader[units], turned[units] = leader[hosts], turned[hosts] ^ (weights[favourite[units]] < 0)
    return (np.cumsum(leader == np.arange(n)) - 1)[leader], turned


def _strongest(n: int, low: Ints, high: Ints, ties: Floats, edges: Ints) -> Ints:
    """For each unit, its strongest edge among `edges`, or −1 if it has none."""
    ends, ties = (low[edges], high[edges]), ties[edges]
    best, choice = np.zeros(n), np.full(n, -1)
    for end in ends:
        np.maximum.at(best, end, ties)
    for end in ends:
        winners = np.flatnonzero(ties == best[end])
        choice[end[winners]] = edges[winners]
    return choice


@np.errstate(divide="ignore", invalid="ignore", over="ignore")  # for flips that empty a side
def _pass(level: Level) -> Bools:
    """Fiduccia–Mattheyses: flip the best unit left, even uphill, and keep the best prefix."""
    links, (outside, volume) = level.links, level.shifts
    added = links.degrees()
    state, record = level.totals, level.cost()
    after = state[:, None] + np.array([added - outside, added + outside, -volume, volume])
    active = np.ones(links.n, bool)
    if links.n > CANDIDATES:
        strength = links._replace(weights=np.abs(links.weights)).degrees() + level.sizes
        loss = ((after[:2] / after[2:]).sum(axis=0) - min(record, 1e300)) / strength
        active[np.argpartition(loss, CANDIDATES)[CANDIDATES:]] = False
        links, after = links.among(active), np.ascontiguousarray(after[:, active])
    twice = np.zeros((links.n, links.n))
    twice[links.low, links.high] = twice[links.high, links.low] = 2 * links.weights
    cuts, volumes = after[:2], after[2:]
    order: list[int] = []
    kept = 0
    while len(order) < min(kept + PATIENCE, links.n):
        ratios = cuts / volumes
        costs = ratios[0] + ratios[1]
        unit = int(costs.argmin())
        while min(after[2, unit], after[3, unit]) <= level.empty and costs[unit] != np.inf:
            costs[unit] = np.inf
            unit = int(costs.argmin())
        if costs[unit] == np.inf:
            break
        order.append(unit)
        if costs[unit] < record * (1 - GAIN):
            record, kept = costs[unit], len(order)
        reached = after[:, unit].copy()
        after += (reached - state)[:, None]
        cuts -= twice[unit]
        after[:, unit], state = LOCKED, reached
    flips = np.zeros(level.links.n, bool)
    flips[np.flatnonzero(active)[order[:kept]]] = True
    return flips
