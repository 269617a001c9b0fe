"""Silhouettes (Rousseeuw 1987): how much nearer an object is to its own cluster than the next."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints, smallest
from clang_dsl.core.distances.blocks import CACHED, sample_median, squared_lengths
from clang_dsl.core.distances.points import augmented, partners
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.graphs.paths import BLOCK, WORD, PathSpace
from clang_dsl.core.threads import parallel_map, slices

EXACT_OBJECTS = 20_000
EXACT_NODES = 1000
#: Time budgets, estimated from `Space.pairs_per_second`. No clock is read, so results repeat.
EXACT_SECONDS = 60
SAMPLED_SECONDS = 1.5
OWN_SECONDS = 0.3
GRAPH_SECONDS, EDGE_SECONDS = 0.2, 1.5e-6  # about half of what finding communities takes
LEAST_SAMPLE, LEAST_SEARCHES = 16, 8  # of each cluster: in a table, and in a graph
POOL = 400  # members drawn from a cluster, from which herding picks a few
PICKED_WORTH = 3  # one picked member does at least as well as this many drawn at random
LEAST_PICKED, MOST_PICKED = 8, 40
REPAYS_PICKING = 40_000  # herding pays once this many objects are measured against each cluster
FEW_RUNS = 40  # up to this many, a matrix product adds up runs of rows quickest
MOST_SUMS = 1e7  # the largest n × c table of sums that is held at once


class Cohesion(NamedTuple):
    """Arrays with an entry per object, which is NaN or NO_CLUSTER where it is undefined."""

    silhouettes: Floats
    own: Floats  # the mean distance to the rest of its cluster
    runner_up: Ints  # the nearest other cluster
    sampled: bool


class _ReferenceMembers(NamedTuple):
    """The objects that are in a cluster, sorted by cluster."""

    rows: Ints
    names: Ints  # the labels in use
    sizes: Ints

    @classmethod
    def of(cls, labels: Ints) -> _ReferenceMembers:
        rows = np.flatnonzero(labels != NO_CLUSTER)
        sizes = np.bincount(labels[rows])
        names = np.flatnonzero(sizes)
        keys = labels[rows].astype(np.min_scalar_type(len(sizes)))  # small types sort faster
        return cls(rows[np.argsort(keys, kind="stable")], names, sizes[names])

    def references(
        self, space: Space, seconds: float, queries: Ints | int, rng: np.random.Generator
    ) -> tuple[Bools, Ints]:
        """Choose the members to measure against. Returns a mask on `rows`, and cluster counts."""
        least = LEAST_SEARCHES if isinstance(space, PathSpace) else LEAST_SAMPLE
        quota = self._quota(seconds * space.pairs_per_second, queries, least)
        few = max(quota // PICKED_WORTH, LEAST_PICKED)
        repaid = np.sum(queries) >= REPAYS_PICKING * max(np.size(queries), 1)
        if few > MOST_PICKED or not repaid or isinstance(space, PathSpace):
            return self._sample(quota, rng), np.minimum(self.sizes, quota)
        chosen = self._sample(POOL, rng)
        for pool in np.split(np.flatnonzero(chosen), np.minimum(self.sizes, POOL).cumsum()[:-1]):
            if len(pool) > few:
                rows = self.rows[pool]
                chosen[pool] = _representatives(space.between(rows, rows), few)
        return chosen, np.minimum(self.sizes, few)

    def slices(self, step: int) -> list[slice]:
        """Ranges of `rows`, each within one cluster."""
        stops = np.cumsum(self.sizes).tolist()
        return [part for a, b in pairwise([0, *stops]) for part in slices(b, step, a)]

    def _sample(self, quota: int, rng: np.random.Generator) -> Bools:
        """Marks at most `quota` of each cluster among `rows`."""
        chosen = np.repeat(self.sizes <= quota, self.sizes)
        starts = np.cumsum(self.sizes) - self.sizes
        for large in np.flatnonzero(self.sizes > quota):
            chosen[starts[large] + rng.choice(self.sizes[large], quota, replace=False)] = True
        return chosen

    def _quota(self, pairs: float, queries: Ints | int, least: int) -> int:
        """The largest sample per cluster that keeps its `queries` within `pairs` distances."""
        low, high = least, int(self.sizes.max(initial=0))
        while low < high:
            middle = (low + high + 1) // 2
            fits = (np.minimum(self.sizes, middle) * queries).sum() <= pairs
            low, high = (middle, high) if fits else (low, middle - 1)
        return low


def cohesion(space: Space, labels: Ints, rng: np.random.Generator) -> Cohesion:
    """Silhouettes: exact up to 20,000 objects, and then against a sample of each cluster."""
    space = space.unsquared()
    if not isinstance(space, PathSpace) or space.n <= EXACT_NODES:
        few = np.count_nonzero(labels != NO_CLUSTER) <= EXACT_OBJECTS
        return _cohesion(space, labels, EXACT_SECONDS if few else SAMPLED_SECONDS, rng)
    whole, seconds = _undefined(space.n), GRAPH_SECONDS + EDGE_SECONDS * space.edge_count
    parts = list(space.parts(labels))
    for rows, part in parts:
        found = _cohesion(part, labels[rows], seconds * len(rows) / space.n, rng)
        own = slice(-1 if len(parts) > 1 else None)
        for values, measured in zip(whole[:3], found[:3], strict=True):
            values[rows[own]] = measured[own]  # type: ignore[index]
        whole = whole._replace(sampled=whole.sampled or found.sampled)
    return whole


def _undefined(n: int) -> Cohesion:
    return Cohesion(np.full(n, np.nan), np.full(n, np.nan), np.full(n, NO_CLUSTER), False)


def _cohesion(space: Space, labels: Ints, seconds: float, rng: np.random.Generator) -> Cohesion:
    clusters = _ReferenceMembers.of(labels)
    n = len(clusters.rows)
    chosen, counts = clusters.references(space, seconds, n, rng)
    references = clusters.rows[chosen]
    homes = np.repeat(np.arange(len(counts)), clusters.sizes)
    reference_homes = homes[chosen]
    silhouettes, own, runner_up, _ = _undefined(space.n)
    space = space.quickest()
    symmetric = len(references) == n and 0 < n * len(counts) <= MOST_SUMS
    symmetric &= not isinstance(space, PathSpace)
    all_sums = _all_sums(space, references, homes) if symmetric else None
    sums_of = _rough_sums if _may_round(space, clusters.sizes, len(references)) else _sums

    def measure(part: slice) -> None:
        rows, home = clusters.rows[part], homes[part]
        inside, outside = np.zeros(len(rows)), np.full(len(rows), np.inf)
        for some in slices(len(counts), int(MOST_SUMS) // len(rows)):
            among = slice(*reference_homes.searchsorted([some.start, some.stop]))
            if all_sums is None:
                sums = sums_of(space, rows, references[among], reference_homes[among] - some.start)
            else:
                sums = all_sums[part, some]
            at_home = np.arange(*home.searchsorted([some.start, some.stop]))
            cells = at_home, home[at_home] - some.start
            inside[at_home] = sums[cells]
            means = sums / counts[some]
            means[cells] = np.inf
            least, nearest = smallest(means.T)
            nearer = least < outside
            outside[nearer] = least[nearer]
            runner_up[rows[nearer]] = clusters.names[some][nearest[nearer]]
        own[rows] = inside = inside / np.maximum(counts[home] - chosen[part], 1)
        if len(counts) > 1:
            larger = np.maximum(inside, outside)
            defined = (larger > 0) & (counts[home] > 1)
            silhouettes[rows] = np.where(defined, outside - inside, 0) / np.where(
                defined, larger, 1
            )

    step = _rows_at_once(space, references)
    parts = clusters.slices(step) if sums_of is _rough_sums else slices(n, step)
    parallel_map(measure, parts, "silhouettes")
    return Cohesion(silhouettes, own, runner_up, len(references) < n)


def own_distances(space: Space, labels: Ints, rng: np.random.Generator) -> Floats:
    """Each object's mean distance to the rest of its cluster, or to a sample of a large one."""
    space = space.unsquared()
    clusters = _ReferenceMembers.of(labels)
    chosen, _ = clusters.references(space, OWN_SECONDS, clusters.sizes, rng)
    own = np.where(labels == NO_CLUSTER, np.nan, 0)
    space = space.quickest()
    sums_of = _rough_sums if _may_round(space, clusters.sizes, int(chosen.sum())) else _sums

    def measure(batch: slice) -> None:
        for part, references in tasks[batch]:
            rows = clusters.rows[part]
            sums = sums_of(space, rows, references, np.zeros(len(references), int))
            own[rows] = sums[:, 0] / (len(references) - chosen[part])

    tasks: list[tuple[slice, Ints]] = []
    for stop, size in zip(np.cumsum(clusters.sizes).tolist(), clusters.sizes.tolist(), strict=True):
        if size > 1:
            references = clusters.rows[stop - size : stop][chosen[stop - size : stop]]
            step = _rows_at_once(space, references)
            tasks += [(part, references) for part in slices(stop, step, stop - size)]
    # Threads gain nothing on small clusters, whose time goes to the interpreter.
    batches = slices(len(tasks), len(tasks) * space.tile() // max(len(clusters.rows), 1))
    parallel_map(measure, batches, "medoids")
    return own


def _representatives(distances: Floats, count: int) -> Bools:
    """Herding (after Welling 2009): mark objects whose mean distances match the whole set's.

    Each pick is the object that best cancels the errors of the earlier picks.
    """
    errors = distances - distances.sum(axis=0) / (len(distances) - 1)
    np.fill_diagonal(errors, 0)
    errors /= np.abs(errors).max() or 1
    costs = np.einsum("ij,ij->i", errors, errors)
    for _ in range(count):
        best = costs.argmin()
        costs += 2 * np.einsum("ij,j->i", errors, errors[best])
        costs[best] = np.inf
    return np.isinf(costs)


def _rows_at_once(space: Space, references: Ints) -> int:
    if isinstance(space, PathSpace):  # a search from a reference reaches every row anyway
        return space.n
    return space.tile() * min(max(space.tile() // max(len(references), 1), 1), 6)


def _sums(space: Space, rows: Ints, references: Ints, homes: Ints) -> Floats:
    """Each row's total distance to each cluster's references. `homes` are their sorted labels."""
    sums = np.zeros((homes[-1] + 1, len(rows)))
    step = WORD * max(BLOCK // (WORD * space.n), 1) if isinstance(space, PathSpace) else 0
    for part in slices(len(references), step or space.tile()):
        _add_runs(sums, space.between(references[part], rows), homes[part])
    return sums.T


def _may_round(space: Space, sizes: Ints, references: int) -> bool:
    """Whether many points have so few references that rounding is the lesser error."""
    many = sizes.sum() >= max(REPAYS_PICKING, 10 * references)
    return bool(many) and isinstance(space.points, np.ndarray)


def _rough_sums(space: Space, rows: Ints, references: Ints, homes: Ints) -> Floats:
    """`_sums` in float32, for points of one cluster. Measuring from among them keeps the digits."""
    assert isinstance(space.points, np.ndarray)
    points, targets = space.points.take(rows, axis=0), space.points.take(references, axis=0)
    origin = sample_median(points)
    points -= origin
    targets -= origin
    lengths = np.append(squared_lengths(points), squared_lengths(targets))
    if not 1e-30 < lengths.max() < 1e30:
        return _sums(space, rows, references, homes)
    left = partners(augmented(targets, np.zeros(1))).astype(np.float32)
    right = np.ones((len(rows), left.shape[1]), np.float32)
    right[:, :-2], right[:, -2] = points, lengths[: len(rows)]
    sums = np.zeros((homes[-1] + 1, len(rows)))
    for part in slices(len(references), 4 * CACHED // len(rows)):
        squares = left[part] @ right.T
        np.abs(squares, out=squares)
        _add_runs(sums, squares if space.power == 2 else np.sqrt(squares, out=squares), homes[part])
    return sums.T


def _add_runs(sums: Floats, block: Floats, homes: Ints) -> None:
    """Add each row of `block` to the row of `sums` for its home."""
    clusters, starts = _runs(homes)
    if len(starts) > FEW_RUNS:
        sums[clusters] += np.add.reduceat(block, starts)
    else:
        sums[clusters] += (homes[starts, None] == homes).astype(block.dtype) @ block


def _all_sums(space: Space, rows: Ints, homes: Ints) -> Floats:
    """`_sums` of `rows` against themselves, using symmetry to compute each distance once."""
    n, tile = len(rows), space.tile()
    sums = np.zeros((n, homes[-1] + 1))

    def measure(strip: slice) -> Floats:
        _, own_starts = _runs(homes[strip])
        for_later = np.empty((n - strip.stop, len(own_starts)))
        for part in slices(n, tile, strip.start):
            block = space.between(rows[strip], rows[part])
            clusters, starts = _runs(homes[part])
            sums[strip, clusters] += np.add.reduceat(block, starts, axis=1)
            if part != strip:
                later = slice(part.start - strip.stop, part.stop - strip.stop)
                for_later[later] = np.transpose(
                    [run.sum(0) for run in np.split(block, own_starts[1:])]
                )
        return for_later

    strips = slices(n, tile)
    for strip, for_later in zip(strips, parallel_map(measure, strips, "silhouettes"), strict=True):
        sums[strip.stop :, _runs(homes[strip])[0]] += for_later
    return sums


def _runs(homes: Ints) -> tuple[slice, Ints]:
    """The clusters among some sorted `homes`, and where each starts."""
    return slice(homes[0], homes[-1] + 1), homes.searchsorted(np.arange(homes[0], homes[-1] + 1))
