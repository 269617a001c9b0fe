"""Many trials of k-means at once. On small data, one alone spends its time in the interpreter."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.forms import Form, Vectors
from clang_dsl.core.distances.points import augmented, partners

MOST_CLUSTERS, MOST_COLUMNS = 16, 100
MOST_CELLS = 2_000_000  # trials × clusters × objects
CATCHING_UP = 12  # rounds at its present gain in which a trial must be able to reach the leader


class Trials(NamedTuple):
    """Each array has an entry for each trial."""

    starts: Floats  # c centres
    ends: Floats
    objectives: Floats


class Abreast:
    def __init__(self, form: Vectors, rounds: int, epsilon: float) -> None:
        self.form, self.rounds, self.epsilon = form, rounds, epsilon
        rows = augmented(form.data, np.zeros(1))
        self._columns, self._partners = np.ascontiguousarray(rows.T), partners(rows)
        self._weighted = np.delete(rows, -2, axis=1) * form.mass[:, None]

    @staticmethod
    def suits(form: Form, c: int, count: int) -> bool:
        dense = isinstance(form, Vectors) and not form.sparse and form.data.shape[1] <= MOST_COLUMNS
        return dense and c <= MOST_CLUSTERS and count * c * form.n <= MOST_CELLS

    def seeded(self, c: int, count: int, rng: np.random.Generator) -> Trials:
        """Trials from greedy k-means++."""
        rows = np.empty((count, c), int)
        rows[:, :1] = _drawn(np.tile(self.form.mass, (count, 1)), 1, rng)
        closest = self._partners[rows[:, 0]] @ self._columns
        for centre in range(1, c):
            rows[:, centre], closest = self._best_addition(closest, 2 + int(np.log(c)), rng)
        return self._run(self.form.data[rows])

    def relocated(self, centres: Floats, count: int, rng: np.random.Generator) -> Trials:
        """Trials that each move one of the centres, the least useful first, far from all others."""
        distances = self._distances(centres[None])[0]
        first, second = np.partition(distances, 1, axis=0)[:2]
        missed = (distances == first) @ ((second - first) * self.form.mass)
        starts = np.tile(centres, (count, 1, 1))
        moved = np.resize(missed.argsort(kind="stable")[: (count + 1) // 2], count)
        starts[np.arange(count), moved] = self.form.data[
            self._best_addition(np.tile(first, (count, 1)), 2, rng)[0]
        ]
        return self._run(starts)

    def _best_addition(
        self, closest: Floats, draws: int, rng: np.random.Generator
    ) -> tuple[Ints, Floats]:
        """For each trial, the best of a few objects as a further centre, and the new `closest`."""
        rows = _drawn(np.maximum(closest, 0) * self.form.mass, draws, rng)
        distances = (self._partners[rows.ravel()] @ self._columns).reshape(*rows.shape, -1)
        np.minimum(distances, closest[:, None], out=distances)
        best = np.arange(len(rows)), (distances @ self.form.mass).argmin(axis=1)
        return rows[best], distances[best]

    def _distances(self, centres: Floats) -> Floats:
        flat = centres.reshape(-1, centres.shape[2])
        left = np.ones((len(flat), flat.shape[1] + 2))
        left[:, :-2], left[:, -1] = -2 * flat, np.einsum("ij,ij->i", flat, flat)
        return (left @ self._columns).reshape(*centres.shape[:2], -1)

    def _run(self, starts: Floats) -> Trials:
        """Lloyd's rounds. A trial stops when it gains little, or too little to catch the leader."""
        ends, objectives = starts.copy(), np.full(len(starts), np.inf)
        active = np.arange(len(starts))
        for _ in range(self.rounds):
            centres = ends[active]
            distances = self._distances(centres)
            least = distances.min(axis=1)
            members = np.equal(distances, least[:, None]).reshape(-1, self.form.n)
            sums = (members.astype(float) @ self._weighted).reshape(*centres.shape[:2], -1)
            np.divide(sums[..., :-1], sums[..., -1:], out=centres, where=sums[..., -1:] > 0)
            found = least @ self.form.mass
            gains = objectives[active] - found
            ends[active], objectives[active] = centres, found
            behind = (found - objectives.min()) / CATCHING_UP
            active = active[gains > np.maximum(self.epsilon * np.abs(found), behind)]
            if not len(active):
                break
        return Trials(starts, ends, objectives)


def _drawn(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """For each row of `weights`, columns drawn in proportion to them."""
    n, totals = weights.shape[1], weights.cumsum()
    bounds = np.append(0, totals[n - 1 :: n])[:, None]
    targets = bounds[:-1] + rng.random((len(weights), count)) * np.diff(bounds, axis=0)
    return totals.searchsorted(targets, "right") % n
