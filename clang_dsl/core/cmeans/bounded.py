"""Hard c-means with bounds on every cluster's size (Bradley, Bennett and Demiriz 2000)."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.constrained import Grouping
from clang_dsl.core.cmeans.descent import RunSettings, descend
from clang_dsl.core.cmeans.forms import Centres, Form
from clang_dsl.core.cmeans.partition import Partition, fill_empty
from clang_dsl.core.cmeans.search import best_start, sample_size
from clang_dsl.core.cmeans.starts import drawn, given
from clang_dsl.core.constraints.sizes import SizeBounds, assign, better_prices
from clang_dsl.core.fit import FirstLabels, Fit, Round, Seeds, Start
from clang_dsl.errors import CdotError
from clang_dsl.progress import track

FINALISTS_ROWS = 80_000  # in all the trials on the whole data
ROUGH = 2e-5  # a trial stops once the centres' round changes its objective by less
TRIAL_ROUNDS = 20  # between groups that lie far apart, prices may swing for ever


class PricedPartition(NamedTuple):
    partition: Partition
    prices: Floats
    cost: float  # its objective, plus what the prices say that meeting the bounds would add


def bounded_fit(
    grouping: Grouping,
    c: int,
    init: Start,
    restarts: int,
    bounds: SizeBounds,
    settings: RunSettings,
    rng: np.random.Generator,
) -> Fit:
    """Trials meet the bounds roughly, as prices and centres settle together. The best goes on."""
    form = grouping.whole
    bounds = bounds.among(form.n)
    bounds.require(c)
    if isinstance(init, Seeds | FirstLabels):
        start = given(form, c, init)
        finalists = [
            _trial(form, form.centres_of(start.members), np.zeros(c), bounds, TRIAL_ROUNDS)
        ]
    else:
        finalists = _search(form, c, init or "plusplus", restarts, bounds, settings, rng)

    def rounds(start: PricedPartition) -> Iterator[tuple[Round, PricedPartition]]:
        return _exact_rounds(start, grouping, bounds, settings)

    def finished(start: PricedPartition) -> tuple[PricedPartition, int, PricedPartition]:
        done, (_, end) = deque(enumerate(rounds(start), 1), maxlen=1)[0]
        return end, done, start

    (partition, prices, _), done, best = min(map(finished, finalists), key=lambda it: it[0].cost)
    return Fit(
        partition.labels,
        partition.objective,
        done,
        centres=form.place(partition.centres),
        prices=prices,
        replay=lambda: [step for step, _ in rounds(best)],
    )


def _search(
    form: Form,
    c: int,
    kind: str,
    restarts: int,
    bounds: SizeBounds,
    settings: RunSettings,
    rng: np.random.Generator,
) -> list[PricedPartition]:
    """Many trials on a sample. The best go on to all the objects, with the best unbounded start."""
    rows = np.sort(rng.permutation(form.n)[: sample_size(c)])
    sample = form if len(rows) == form.n else form.take(rows, form.mass[rows])
    unpriced = np.zeros(c)
    trials = [
        _trial(
            sample,
            sample.centres_of(drawn(sample, c, kind, rng).members),
            unpriced,
            bounds,
            TRIAL_ROUNDS,
        )
        for _ in track("starts", range(2 * restarts))
    ]
    trials.sort(key=lambda it: it.cost)
    settings = settings._replace(apart=None)
    free = descend(form, best_start(form, c, kind, restarts, settings, rng), settings).partition
    best = trials[: max(min(restarts, FINALISTS_ROWS // form.n), 1)]
    starts = [(form.centres_of(it.members._replace(rows=rows)), prices) for it, prices, _ in best]
    finalists = [
        _trial(form, centres, prices, bounds, 2 * TRIAL_ROUNDS)
        for centres, prices in track("starts", [(free.centres, unpriced), *starts])
    ]
    return sorted(finalists, key=lambda it: it.cost)[:3]


def _trial(
    form: Form, centres: Centres, prices: Floats, bounds: SizeBounds, rounds: int
) -> PricedPartition:
    c, bounds, last = len(prices), bounds.among(form.n), np.inf
    least, most = np.full(c, bounds.least), np.full(c, bounds.most)
    for _ in range(rounds):
        costs = form.distances(centres)
        prices, _ = better_prices(costs, prices, least, most)
        better, labels = better_prices(costs, prices, least, most)
        fill_empty(labels, c, lambda: costs.min(axis=0))  # noqa: B023
        partition = Partition(form, labels, c)
        cost = partition.objective + float(
            prices @ (partition.sizes - np.where(prices > 0, most, least))
        )
        centres, prices = partition.centres, better
        if abs(last - cost) <= ROUGH * abs(cost):
            break
        last = cost
    return PricedPartition(partition, prices, cost)


def _exact_rounds(
    start: PricedPartition, grouping: Grouping, bounds: SizeBounds, settings: RunSettings
) -> Iterator[tuple[Round, PricedPartition]]:
    """Lloyd's rounds, in which the assignment is the cheapest that meets the bounds."""
    (partition, prices, _), form, best = start, grouping.whole, np.inf
    for done in track("rounds", range(settings.rounds)):
        labels, prices = _assigned(form.distances(partition.centres), prices, grouping, bounds)
        after = Partition(form, labels, partition.c)
        # A rise is possible only with pairs, or on distances that are not Euclid's.
        if after.objective > best:
            return
        moves = int(np.count_nonzero(labels != partition.labels))
        phase, centres = "round" if done else "start", form.place(partition.centres)
        yield (
            Round(phase, labels, after.objective, moves, centres),
            PricedPartition(after, prices, after.objective),
        )
        if not moves or best - after.objective < settings.epsilon * after.objective:
            return
        partition, best = after, after.objective


def _assigned(
    costs: Floats, prices: Floats, grouping: Grouping, bounds: SizeBounds
) -> tuple[Ints, Floats]:
    """Objects in must-links and cannot-links are placed first, and the others fill up."""
    c, n = costs.shape
    labels = np.zeros(n, int) if c == 1 else _pinned(costs + prices[:, None], grouping, bounds)
    free, taken = labels < 0, np.bincount(labels[labels >= 0], minlength=c)
    if free.any():
        least, most = np.maximum(bounds.least - taken, 0), bounds.most - taken
        labels[free], prices = assign(costs if free.all() else costs[:, free], prices, least, most)
    return labels, prices


def _pinned(costs: Floats, grouping: Grouping, bounds: SizeBounds) -> Ints:
    """Labels for the constrained objects, by an integer program; -1 for the others."""
    (c, n), mass = costs.shape, grouping.merged.mass
    apart = grouping.apart.pairs if grouping.apart else np.empty((0, 2), int)
    bound = np.union1d(np.flatnonzero(mass > 1), apart)
    if len(bound) == 0:
        return np.full(n, -1)
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    groups = np.arange(n) if grouping.groups is None else grouping.groups
    paid = np.array([np.bincount(groups, row)[bound] for row in costs])
    count, eye = len(bound), sparse.eye_array(c)
    ends = np.searchsorted(bound, apart)
    together = sparse.coo_array(
        (np.ones(ends.size), (np.arange(ends.size) // 2, ends.ravel())), shape=(len(ends), count)
    )
    # The variables: each group's cluster, then how many free objects each cluster gets.
    rows = [
        ([sparse.kron(np.ones((1, c)), sparse.eye_array(count)), np.zeros((count, c))], 1, 1),
        ([sparse.kron(eye, mass[None, bound]), eye], bounds.least, bounds.most),
        (
            [np.zeros((1, c * count)), sparse.csr_array(np.ones((1, c)))],
            *[n - mass[bound].sum()] * 2,
        ),
        ([sparse.kron(eye, together), sparse.csr_array((c * len(ends), c))], 0, 1),
    ]
    found = milp(
        np.append(paid / (np.abs(paid).max() or 1), np.zeros(c)),
        constraints=[LinearConstraint(sparse.hstack(parts), *limits) for parts, *limits in rows],
        integrality=1,
        bounds=Bounds(0, np.inf),
    )
    if found.x is None:
        raise CdotError(
            f"no {c} clusters of {bounds.least:,} to {bounds.most:,} objects keep the constraints;"
            f" the largest group of must-links has {int(mass.max()):,}",
            hints=["widen size=, or remove a constraint"],
        )
    labels = np.full(len(mass), -1)
    labels[bound] = found.x[:-c].reshape(c, count).argmax(axis=0)
    return labels[groups]
