"""K-medoids: c objects that minimise the total distance from each object to its nearest medoid."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.forms import EVERY_ROW, Relation
from clang_dsl.core.cmeans.hard import unconverged_note
from clang_dsl.core.cmeans.partition import smallest
from clang_dsl.core.cmeans.prepare import count_distinct, too_few
from clang_dsl.core.cmeans.starts import checked_labels, checked_seeds, draw, plusplus
from clang_dsl.core.distances.blocks import dense
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.core.fit import FirstLabels, Fit, Round, Seeds, Start
from clang_dsl.core.threads import slices
from clang_dsl.core.validity.silhouette import own_distances
from clang_dsl.limits import require_memory
from clang_dsl.progress import track

SAMPLE = 600  # objects on which restarts compete
SAMPLE_PER_CLUSTER = 5
STORED = 4000  # up to this many objects, the distance matrix is stored
EVERY_CANDIDATE = 5000  # above this many objects, only a shortlist may become medoids
SHORTLIST = 12  # candidates from each cluster, at the least
SHORTLIST_CELLS = 8_000_000  # candidates × objects, where only shortlists are tried
SHORTLISTS = 4
MANY_CLUSTERS = 16  # with more, restarts on a sample differ too little to repay them all
AGREEING = 3  # restarts on a sample end when this many reach the lowest loss
ROUGH = 2e-3  # and each stops at a smaller relative gain
BLOCK_CELLS = 1 << 17
BLOCK_SWAPS = 4000  # candidates × clusters
BETTER = 1 - 1e-12


class Medoids:
    """The c medoids, and each object's distance to its nearest and second nearest medoid."""

    def __init__(self, space: Space, rows: Ints) -> None:
        self.space = space
        self.rows = rows.copy()
        self.distances = np.array(space.between(rows, EVERY_ROW))
        self.labels = np.empty(space.n, np.min_scalar_type(len(rows)))
        self.first, self.second = np.empty(space.n), np.empty(space.n)
        self._assign(np.arange(space.n))

    def sweep(self, candidates: Ints) -> int:
        """Swap in each candidate that lowers the loss, as in FasterPAM. Returns how many.

        The candidates come in order.
        """
        swaps = 0
        if not self.loss:
            return swaps
        # After each swap the rest of its block is scored again, so a large c gets small blocks.
        step = max(16, min(BLOCK_CELLS // self.space.n, BLOCK_SWAPS // len(self.rows)))
        for block in track("medoids", slices(len(candidates), step)):
            rows = candidates[block]
            is_everyone = len(candidates) == self.space.n  # then a stored matrix needs no copy
            distances = self.space.between(block if is_everyone else rows, EVERY_ROW)
            while len(rows):
                losses = self._losses_after(distances)
                losses[(rows[:, None] == self.rows).any(axis=1)] = np.inf
                best, cluster = np.unravel_index(losses.argmin(), losses.shape)
                useful = losses.min(axis=1) < BETTER * self.loss
                if useful[best]:
                    self._swap(int(cluster), rows[best], distances[best])
                    swaps += 1
                rows, distances = rows[useful], distances[useful]
        return swaps

    def _losses_after(self, distances: Floats) -> Floats:
        """Candidates × clusters: the loss if the candidate replaced that cluster's medoid."""
        ordered = distances.take(self._order, axis=1, mode="clip")  # unchecked, so quicker
        np.minimum(ordered, self._second, out=ordered)
        without = np.add.reduceat(ordered, self._starts, axis=1)
        np.minimum(ordered, self._first, out=ordered)
        beside = np.add.reduceat(ordered, self._starts, axis=1)
        return beside.sum(axis=1)[:, None] + (without - beside)

    def _swap(self, cluster: int, row: int, distances: Floats) -> None:
        touched = np.minimum(self.distances[cluster], distances) <= self.second
        self.rows[cluster], self.distances[cluster] = row, distances
        self._assign(np.flatnonzero(touched))

    def _assign(self, objects: Ints) -> None:
        distances = self.distances.take(objects, axis=1)
        self.first[objects], labels = smallest(distances)
        distances[labels, np.arange(len(objects))] = np.inf
        self.labels[objects], self.second[objects] = labels, distances.min(axis=0)
        self.labels[self.rows] = np.arange(len(self.rows))  # even if another medoid is identical
        self.loss = float(self.first.sum())
        self._order = np.argsort(self.labels, kind="stable")
        self._first, self._second = self.first[self._order], self.second[self._order]
        self._starts = self.labels[self._order].searchsorted(np.arange(len(self.rows)))


def kmedoids(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
) -> Fit:
    points = space.points
    space = MatrixSpace(space.matrix()) if space.n <= STORED else space.quickest()
    if c > space.n:
        raise too_few(count_distinct(space.matrix(), c) if space.n <= STORED else space.n, c)
    require_memory(
        8 * space.n * (2 * c + 64), f"the distances from {c:,} medoids to all objects", ["lower c"]
    )
    if isinstance(init, Seeds):
        first = checked_seeds(init, c)
    elif isinstance(init, FirstLabels):
        first = _most_central(space, checked_labels(init, c), 1, rng)
    else:
        first = _best_start(space, c, init, restarts, rounds, rng)
    seed = rng.integers(1 << 62)

    def run() -> Iterator[tuple[Medoids, int]]:
        return _rounds(Medoids(space, first), rounds, epsilon, np.random.default_rng(seed))

    def place(medoids: Medoids) -> Floats | None:
        return None if points is None else dense(points[medoids.rows])

    def replay() -> list[Round]:
        steps: list[Round] = []
        for medoids, _ in run():
            labels = medoids.labels.astype(int)
            moves = int((labels != steps[-1].labels).sum()) if steps else 0
            phase = "round" if steps else "start"
            steps.append(Round(phase, labels, medoids.loss, moves, place(medoids)))
        return steps

    *earlier, (end, swaps) = run()
    if not end.loss and (distinct := count_distinct(end.distances, c)) < c:
        raise too_few(distinct, c)
    return Fit(
        end.labels.astype(int),
        end.loss,
        len(earlier),
        medoids=end.rows,
        centres=place(end),
        replay=replay,
        notes=(unconverged_note(rounds),) if swaps and len(earlier) == rounds else (),
    )


def _sample_size(c: int) -> int:
    return max(SAMPLE, SAMPLE_PER_CLUSTER * c)


def _best_start(
    space: Space, c: int, init: str | None, restarts: int, rounds: int, rng: np.random.Generator
) -> Ints:
    """The best restart's initial medoids or, if restarts ran on a sample, its final ones."""
    rows = np.sort(rng.choice(space.n, min(space.n, _sample_size(c)), replace=False))
    sample = MatrixSpace(space.take(rows).matrix())
    outcomes, sampled = [], sample.n < space.n
    if sampled:
        restarts = min(restarts, -(-restarts * MANY_CLUSTERS // c))
    for attempt in track("restarts", range(restarts)):
        first = rng.choice(sample.n, c, replace=False)
        if init == "plusplus" or (init is None and attempt % 2 == 0):
            seeds = plusplus(Relation(sample.matrix()), c, rng)
            first = seeds if len(set(seeds.tolist())) == c else first
        *_, (end, _) = _rounds(Medoids(sample, first), rounds, ROUGH * sampled, rng)
        outcomes.append((end.loss, end.rows if sampled else first))
        losses = np.array([loss for loss, _ in outcomes])
        if sampled and np.count_nonzero(BETTER * losses <= losses.min()) >= AGREEING:
            break
    return rows[min(outcomes, key=lambda outcome: outcome[0])[1]]


def _rounds(
    medoids: Medoids, rounds: int, epsilon: float, rng: np.random.Generator
) -> Iterator[tuple[Medoids, int]]:
    """Yield the medoids (changed in place) and the number of swaps: first, and after each sweep."""
    n = medoids.space.n
    yield medoids, 0
    # Try likely candidates first, so that the sweep over all objects seldom needs repeating.
    shortlists = SHORTLISTS if n > EVERY_CANDIDATE else int(n > _sample_size(len(medoids.rows)))
    for done in range(min(rounds, shortlists) if n > EVERY_CANDIDATE else rounds):
        loss, swaps = medoids.loss, 0
        if done < shortlists and loss:
            swaps = medoids.sweep(_shortlist(medoids, rng))
        if n <= EVERY_CANDIDATE:
            swaps = medoids.sweep(np.arange(n))
        yield medoids, swaps
        if not swaps or loss - medoids.loss < epsilon * loss:
            return


def _shortlist(medoids: Medoids, rng: np.random.Generator) -> Ints:
    """The most central members of each cluster, and some objects far from every medoid."""
    n, count = medoids.space.n, SHORTLIST
    if n > EVERY_CANDIDATE:  # the list shrinks as n grows, so the time has no step
        count = max(count, SHORTLIST_CELLS // (n * len(medoids.rows)))
    central = _most_central(medoids.space, medoids.labels.astype(int), count, rng)
    return np.union1d(central, draw(medoids.first, 32 + len(medoids.rows), rng))


def _most_central(space: Space, labels: Ints, count: int, rng: np.random.Generator) -> Ints:
    order = np.lexsort((own_distances(space, labels, rng), labels))
    return order[np.arange(space.n) - labels[order].searchsorted(labels[order]) < count]
