"""Leiden's search, with many moves at a time. It serves large graphs, and what the library cannot
take: constraints, negative edges and loops.

It raises the signed modularity of Gómez, Jensen and Arenas (2009), which is the usual one when
no edge is negative. Must-links make one node of several, and no move breaks a cannot-link.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, stable_order
from clang_dsl.core.graphs.graph import Graph, WholeGraph
from clang_dsl.core.threads import parallel_map, slices

ROUNDS = 2  # as in the library
ROUNDING = 1e-10  # a smaller share of a gain's terms is no gain
SETTLED = 0.002  # moves stop when a sweep adds less than this share to their gain
BATCHES, LEAST_BATCH = 8, 16  # units in one batch do not see each other's moves
CACHED_EDGES = 1 << 16
NEW = -1


class Units(NamedTuple):
    """Nodes that move as one, with their edges in compressed rows."""

    weights: Floats  # added up, whatever their sign; a cannot-link outweighs all else
    columns: Ints
    starts: Ints
    #: Degrees, scaled so that the real part of a product is the weight that chance would give.
    #: Negative edges make the imaginary part.
    strengths: Floats

    @classmethod
    def of(cls, graph: WholeGraph, resolution: float, apart: Ints) -> Units:
        (positive, _), (negative, _) = sides = graph.sides()
        degrees = [side.degrees() + 2 * loops for side, loops in sides]
        pull, push = (each * np.sqrt(resolution / (each.sum() or 1)) for each in degrees)
        barrier = np.full(len(apart), -(1 + resolution) * (1 + np.sum(degrees)))
        net = Graph(
            graph.n,
            np.concatenate([positive.low, negative.low, apart[:, 0]]),
            np.concatenate([positive.high, negative.high, apart[:, 1]]),
            np.concatenate([positive.weights, -negative.weights, barrier]),
        )
        return cls(*net.rows(), pull + 1j * push if push.any() else pull)

    @property
    def n(self) -> int:
        return len(self.strengths)

    @property
    def cached(self) -> int:
        """How many units have their edges in the processor's cache at once."""
        return CACHED_EDGES * self.n // max(len(self.columns), 1) + 1

    def edges(self, units: Ints) -> tuple[Ints, Ints, Floats]:
        """For each edge of these units: the place of its unit, its other end, and its weight."""
        firsts = self.starts[units]
        counts = self.starts[units + 1] - firsts
        places = np.arange(len(units)).repeat(counts)
        edges = np.arange(len(places)) + (firsts - counts.cumsum() + counts).take(places)
        return places, self.columns.take(edges), self.weights.take(edges)

    def totals(self, labels: Ints) -> Floats:
        totals = np.zeros(labels.max() + 1, self.strengths.dtype)
        np.add.at(totals, labels, self.strengths)
        return totals

    def merged(self, group: Ints) -> Units:
        order, strengths = stable_order(group), self.totals(group)
        count, ranked = len(strengths), group[order]

        def edges_of(groups: slice) -> tuple[Ints, Ints, Floats]:
            first, stop = ranked.searchsorted([groups.start, groups.stop])
            places, others, weights = self.edges(order[first:stop])
            own, theirs = ranked[first:stop].take(places), group.take(others)
            out = np.flatnonzero(own != theirs)
            return _summed(own.take(out), theirs.take(out), weights.take(out))

        found = parallel_map(edges_of, slices(count, self.cached * count // self.n))
        rows, columns, weights = map(np.concatenate, zip(*found, strict=True))
        return Units(weights, columns, rows.searchsorted(np.arange(count + 1)), strengths)

    def quality(self, labels: Ints) -> float:
        """Modularity, but for a constant term and factor."""
        inside = labels.repeat(np.diff(self.starts)) == labels[self.columns]
        return float(self.weights[inside].sum() - (self.totals(labels) ** 2).real.sum())

    def batches(self, units: Ints, rng: np.random.Generator) -> list[Ints]:
        size, units = max(self.n // BATCHES, LEAST_BATCH), rng.permutation(units)
        return [np.sort(units[part]) for part in slices(len(units), size)]


def improved(units: Units, labels: Ints, rng: np.random.Generator) -> Ints:
    """A better partition. If `labels` break no cannot-link, neither does it."""
    for _ in range(ROUNDS):
        labels = _on_all_levels(units, labels, rng)
    return labels


def _on_all_levels(units: Units, labels: Ints, rng: np.random.Generator) -> Ints:
    """Move units, split each cluster into tight parts, and go on with the parts as units."""
    unit_of = np.arange(units.n)
    while True:
        labels = _moved(units, labels, rng)
        parts = _parts(units, labels, rng)
        if parts.max() + 1 == units.n:
            return labels[unit_of]
        coarse = np.empty(parts.max() + 1, int)
        coarse[parts] = labels
        units, labels, unit_of = units.merged(parts), coarse, parts[unit_of]


def _moved(units: Units, labels: Ints, rng: np.random.Generator) -> Ints:
    """Move each unit to its best cluster, or to a new one, until that gains little."""
    labels, totals, waiting = labels.copy(), units.totals(labels), np.ones(units.n, bool)
    gains: list[float] = []
    while not gains or gains[-1] > SETTLED * sum(gains):
        gains.append(0.0)
        for batch in units.batches(np.flatnonzero(waiting), rng):
            movers, targets = _best_moves(units, labels, totals, batch)
            waiting[batch], waiting[movers] = False, True
            if new := int(np.count_nonzero(targets == NEW)):
                targets[targets == NEW] = len(totals) + np.arange(new)
                totals = np.pad(totals, (0, new))
            # If together the moves lose, try the better half. The best one alone always gains.
            while len(movers):
                left, strengths = labels[movers], units.strengths[movers]
                places, others, weights = units.edges(movers)
                before, chance = labels.take(others), totals[targets] - totals[left]
                labels[movers] = targets
                np.add.at(totals, np.append(targets, left), np.append(strengths, -strengths))
                after, chance = labels.take(others), chance + totals[targets] - totals[left]
                joined = after == targets.take(places)
                change = np.subtract(joined, before == left.take(places), dtype=float)
                change[after != before] /= 2  # an edge between two movers comes twice
                gain = (weights * change).sum() - (strengths * chance).real.sum() / 2
                if gain > 0:
                    gains[-1] += gain
                    waiting[movers] = False
                    waiting[others[joined == (weights < 0)]] = True
                    break
                labels[movers] = left
                np.add.at(totals, np.append(left, targets), np.append(strengths, -strengths))
                movers, targets = movers[: len(movers) // 2], targets[: len(movers) // 2]
    return _compact(labels)


def _parts(units: Units, clusters: Ints, rng: np.random.Generator) -> Ints:
    """Each unit that is still alone joins the best part of its own cluster."""
    parts, totals, alone = np.arange(units.n), units.strengths.copy(), np.ones(units.n, bool)
    for batch in units.batches(parts, rng):
        movers, targets = _best_moves(units, parts, totals, batch[alone[batch]], clusters)
        # A unit may follow one that moves too, but only an earlier one, so there is no circle.
        parts[movers] = targets
        circling = movers[(parts[targets] != targets) & (targets > movers)]
        parts[circling] = circling
        while not np.array_equal(parts[parts[movers]], parts[movers]):
            parts[movers] = parts[parts[movers]]
        movers = movers[parts[movers] != movers]
        np.add.at(totals, parts[movers], units.strengths[movers])
        alone[parts[movers]] = False
    return _compact(parts)


def _best_moves(
    units: Units, labels: Ints, totals: Floats, batch: Ints, bounds: Ints | None = None
) -> tuple[Ints, Ints]:
    """The units that would gain by moving alone, best first, and their targets.

    With `bounds`, the units are alone, and see only the neighbours with their own label in it.
    """
    parts = [batch[part] for part in slices(max(len(batch), 1), units.cached)]
    found = [_gains(units, labels, totals, part, bounds) for part in parts]
    gains, targets = map(np.concatenate, zip(*found, strict=True))
    movers = np.flatnonzero(gains > 0)
    movers = movers[np.argsort(-gains[movers], kind="stable")]
    return batch[movers], targets[movers]


def _gains(
    units: Units, labels: Ints, totals: Floats, batch: Ints, bounds: Ints | None
) -> tuple[Floats, Ints]:
    """For each unit, what its best move gains beyond rounding, and that move's target."""
    places, others, weights = units.edges(batch)
    own, theirs, strengths = labels[batch], labels.take(others), units.strengths[batch]
    staying = -(strengths * (totals[own] - strengths)).real
    if bounds is None:
        inside = theirs == own.take(places)
        staying += np.bincount(places, weights * inside, len(batch))
        out = np.flatnonzero(~inside)
    else:
        out = np.flatnonzero(bounds.take(others) == bounds[batch].take(places))
    places, theirs, ties = _summed(places.take(out), theirs.take(out), weights.take(out))
    ties -= (strengths.take(places) * totals.take(theirs)).real
    best, targets = np.zeros(len(batch)), np.full(len(batch), NEW)
    np.maximum.at(best, places, ties)
    winners = np.flatnonzero(ties == best.take(places))
    targets[places[winners]] = theirs[winners]
    return best - staying - ROUNDING * (best + np.abs(strengths) ** 2), targets


def _summed(rows: Ints, columns: Ints, weights: Floats) -> tuple[Ints, Ints, Floats]:
    """Each different pair, in order, with the sum of its weights."""
    shift = int(columns.max(initial=0)).bit_length()
    order = stable_order(pairs := rows << shift | columns)
    pairs, new = pairs.take(order), np.ones(len(order), bool)
    np.not_equal(pairs[1:], pairs[:-1], out=new[1:])
    sums = np.bincount(new.cumsum() - 1, weights.take(order)).astype(float, copy=False)
    pairs = pairs.compress(new)
    return pairs >> shift, pairs & (1 << shift) - 1, sums


def _compact(labels: Ints) -> Ints:
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
