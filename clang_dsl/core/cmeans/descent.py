"""One run of hard c-means: Lloyd's rounds, then Hartigan's exchange moves."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows, smallest
from clang_dsl.core.cmeans.beta_spread import required_beta
from clang_dsl.core.cmeans.constrained import CannotLinks
from clang_dsl.core.cmeans.forms import EVERY_ROW, NO_ROWS, Centres, Form, Members
from clang_dsl.core.cmeans.partition import Adjust, Partition, fill_empty, nearest, rivals
from clang_dsl.core.constraints.sizes import SizeBounds
from clang_dsl.progress import track

TIE = 1e-12  # a gain below this share of the mean squared distance is a tie


class RunSettings(NamedTuple):
    """When a run stops, and what it may do on the way."""

    rounds: int
    epsilon: float  # stop at a smaller relative gain
    refine: bool  # whether exchange moves follow the rounds
    alternative: str = ""  # if set, a negative distance is an error that suggests this method
    apart: CannotLinks | None = None
    size: SizeBounds | None = None


# For c-means as one step of another method, where the user's options do not apply.
INNER_RUN = RunSettings(rounds=100, epsilon=0.0, refine=True)


class Initialisation(NamedTuple):
    """A run's start. Objects take the nearest centre of `members`, unless `labelled` already."""

    members: Members
    labelled: bool = False
    exchange_only: bool = False
    partition: Partition | None = None  # of a `labelled` start, if it is known


class Iterate(NamedTuple):
    phase: str
    partition: Partition
    centres: Centres  # the centres that the objects were assigned to
    moves: int = 0
    beta: float = 0.0
    rounds: int = 0
    cut_short: bool = False  # objects were still moving at the last round allowed

    @property
    def objective(self) -> float:
        return self.partition.objective


def descend(form: Form, start: Initialisation, settings: RunSettings) -> Iterate:
    return deque(states(form, start, settings), maxlen=1)[0]


def states(form: Form, start: Initialisation, settings: RunSettings) -> Iterator[Iterate]:
    """The start, and the state after each round and each sweep of exchange moves."""
    state, slack = _open(form, start, settings.apart)
    yield state
    if not (start.exchange_only and settings.refine):
        for state in _rounds(state, slack, settings):  # noqa: B020
            yield state
    if settings.refine:
        yield from _exchanges(state, settings)


def _open(form: Form, start: Initialisation, apart: CannotLinks | None) -> tuple[Iterate, Floats]:
    members, c = start.members, start.members.c
    if start.labelled and not apart:
        partition = start.partition or Partition(form, members.labels, c)
        return Iterate("start", partition, partition.centres), np.zeros(form.n)
    centres = form.centres_of(members)
    labels, own, other = nearest(form, centres)
    slack = _slack(own, other)
    if start.labelled:
        labels, slack = members.labels.copy(), np.zeros(form.n)
    if apart:
        costs = form.distances(centres, apart.rows) * form.mass[apart.rows]
        if start.labelled:
            costs = 1.0 * (np.arange(c)[:, None] != labels[apart.rows])
        labels[apart.rows] = apart.colour(costs)
    slack[fill_empty(labels, c, lambda: own)] = 0
    return Iterate("start", Partition(form, labels, c), centres), slack


def _rounds(state: Iterate, slack: Floats, settings: RunSettings) -> Iterator[Iterate]:
    """Lloyd's algorithm: assign objects to their nearest centres, then recompute the centres.

    An object's `slack` is how much nearer its own centre is than any other. Until the centres have
    drifted that far it cannot move, so its distances are skipped (after Hamerly 2010).
    """
    form, beta = state.partition.form, state.beta
    for done in track("rounds", range(1, settings.rounds + 1)):
        before = state.partition
        rows = None
        if (drift := form.drift(state.centres, before.centres)) is not None:
            slack -= (drift + drift.max()).take(before.labels)
            stale = slack <= 0
            rows = np.flatnonzero(stale) if 2 * np.count_nonzero(stale) < form.n else None
        if not form.euclidean:
            distances = form.distances(before.centres)
            beta = required_beta(
                form, distances, partial(_spread_factors, before), beta, settings.alternative
            )
        labels, moved = _reassign(before, rows, slack, beta, settings.apart)
        after = before.relabelled(labels, moved) if len(moved) else before
        settled = not len(moved) or _stalled(before, after, settings)
        state = Iterate("round", after, before.centres, len(moved), beta, done, not settled)
        yield state
        if settled:
            return


def _reassign(
    partition: Partition, rows: Ints | None, slack: Floats, beta: float, apart: CannotLinks | None
) -> tuple[Ints, Ints]:
    """Assign `rows` (None: all) to their nearest centres, and update their `slack`.

    Returns the labels, and the objects that moved.
    """
    form, centres = partition.form, partition.centres
    labels = partition.labels.copy()
    margin = _margin(partition)
    spread: Adjust | None = partial(_spread, partition, beta) if beta else None
    moved = NO_ROWS
    if rows is None or len(rows):
        own, other, rival = rivals(form, centres, labels, rows, spread, movers_only=True)
        movers = np.flatnonzero(other < own - margin)
        moved = movers if rows is None else rows[movers]
        labels[moved] = rival[movers]
        slack[EVERY_ROW if rows is None else rows] = _slack(own, other)
    leaving = np.bincount(partition.labels[moved], form.mass[moved], partition.c)
    if not apart and (2 * leaving < partition.sizes).all():  # so no cluster is empty
        return labels, moved
    if apart:
        costs = form.distances(centres, apart.rows)
        if spread:
            spread(costs, apart.rows)
        costs *= form.mass[apart.rows]
        labels[apart.rows] = apart.recolour(costs, partition.labels[apart.rows], margin)
    taken = fill_empty(labels, partition.c, lambda: rivals(form, centres, labels, None, spread).own)
    slack[taken] = 0
    return labels, np.flatnonzero(labels != partition.labels)


def _exchanges(state: Iterate, settings: RunSettings) -> Iterator[Iterate]:
    """Hartigan's method: move objects where that pays once both centres are recomputed.

    A sweep makes all such moves at once. If together they do not lower the objective, it tries the
    better half, and so on down to the single best move, which always does.
    """
    rounds = state.rounds
    for done in track("exchange moves", range(1, settings.rounds + 1)):
        before = state.partition
        movers, targets = _best_exchanges(before, settings.apart)
        while len(movers):
            labels = before.labels.copy()
            labels[movers] = targets[: len(movers)]
            if np.bincount(labels, minlength=before.c).all():
                after = before.relabelled(labels, movers)
                if after.objective < before.objective - _margin(before):
                    break
            movers = movers[: len(movers) // 2]
        if not len(movers):
            return
        settled = _stalled(before, after, settings)
        state = state._replace(
            phase="exchange",
            partition=after,
            centres=before.centres,
            moves=len(movers),
            rounds=rounds or done,
            cut_short=state.cut_short and done == settings.rounds and not settled,
        )
        yield state
        if settled:
            return


def _best_exchanges(partition: Partition, apart: CannotLinks | None) -> tuple[Ints, Ints]:
    """The objects whose move alone would lower the objective, best first, and their targets."""
    form, labels, sizes = partition.form, partition.labels, partition.sizes

    mass = form.mass if form.mass.min() < form.mass.max() else form.mass[:1]

    def cost_of_joining(distances: Floats, rows: Rows) -> None:
        distances *= 1 / (1 / sizes[:, None] + 1 / (mass[rows] if len(mass) > 1 else mass))

    own, other, targets = rivals(form, partition.centres, labels, None, cost_of_joining)
    if apart:
        costs = form.distances(partition.centres, apart.rows)
        cost_of_joining(costs, apart.rows)
        costs[labels[apart.rows], np.arange(len(apart.rows))] = np.inf
        apart.forbid(costs, labels[apart.rows])
        other[apart.rows], targets[apart.rows] = smallest(costs)
    size = sizes[labels]
    rest = np.where(size > form.mass, size - form.mass, np.nan)  # the last member must stay
    gains = own * (size + form.mass) / rest - other
    if apart:
        bound = np.nan_to_num(gains[apart.rows], nan=-np.inf)
        gains[apart.rows[apart.losing(targets[apart.rows], bound)]] = 0
    movers = np.flatnonzero(gains > _margin(partition))
    movers = movers[np.argsort(-gains[movers], kind="stable")]
    return movers, targets[movers]


def _spread_factors(partition: Partition, rows: Rows = EVERY_ROW) -> Floats:
    """The β-spread adds β/2 times this to the distance from each centre to each of `rows`."""
    inside = np.arange(partition.c)[:, None] == partition.labels[rows]
    return 1 / partition.form.mass[rows] + np.where(inside, -1, 1) / partition.sizes[:, None]


def _spread(partition: Partition, beta: float, distances: Floats, rows: Rows) -> None:
    distances += beta / 2 * _spread_factors(partition, rows)


def _slack(own: Floats, other: Floats) -> Floats:
    return np.sqrt(np.maximum(other, 0)) - np.sqrt(np.maximum(own, 0))


def _margin(partition: Partition) -> float:
    return TIE * abs(partition.objective) / partition.sizes.sum()


def _stalled(before: Partition, after: Partition, settings: RunSettings) -> bool:
    return abs(before.objective - after.objective) < settings.epsilon * before.objective
