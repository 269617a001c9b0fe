"""One start of hard c-means, run to its end: the rounds, then the exchange moves."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows
from clang_dsl.core.cmeans.constrained import Apart
from clang_dsl.core.cmeans.forms import EVERY_ROW, Centres, Form, Members
from clang_dsl.core.cmeans.partition import Adjust, Partition, fill_empty, nearest, rivals, smallest
from clang_dsl.core.cmeans.spread import widened
from clang_dsl.progress import track

TIE = 1e-12  # of the mean squared distance


class Rules(NamedTuple):
    """How a start runs."""

    rounds: int = 100
    epsilon: float = 0.0
    refine: bool = True
    cure: str = ""  # if set, a negative distance is an error that names this method
    apart: Apart | None = None


USUAL = Rules()


class Opening(NamedTuple):
    """A start: every object goes to the nearest of the members' centres, or keeps its label."""

    members: Members
    labelled: bool = False
    exchange_only: bool = False


class Iterate(NamedTuple):
    phase: str
    partition: Partition
    centres: Centres  # those that the objects were assigned to
    moves: int = 0
    beta: float = 0.0
    rounds: int = 0
    cut_short: bool = False  # objects were still moving at the last round allowed

    @property
    def objective(self) -> float:
        return self.partition.objective


def descend(form: Form, opening: Opening, rules: Rules) -> Iterate:
    return deque(states(form, opening, rules), maxlen=1)[0]


def states(form: Form, opening: Opening, rules: Rules) -> Iterator[Iterate]:
    """The start, and the state after each round and each sweep of exchange moves."""
    state, leeway = _open(form, opening, rules.apart)
    yield state
    if not (opening.exchange_only and rules.refine):
        for state in _rounds(state, leeway, rules):  # noqa: B020
            yield state
    if rules.refine:
        yield from _exchanges(state, rules)


def _open(form: Form, opening: Opening, apart: Apart | None) -> tuple[Iterate, Floats]:
    members, c = opening.members, opening.members.c
    if opening.labelled and not apart:
        partition = Partition(form, members.labels, c)
        return Iterate("start", partition, partition.centres), np.zeros(form.n)
    centres = form.centres_of(members)
    labels, own, other = nearest(form, centres)
    leeway = _leeway(own, other)
    if opening.labelled:
        labels, leeway = members.labels.copy(), np.zeros(form.n)
    if apart:
        costs = form.distances(centres, apart.rows) * form.mass[apart.rows]
        if opening.labelled:
            costs = 1.0 * (np.arange(c)[:, None] != labels[apart.rows])
        labels[apart.rows] = apart.colour(costs)
    leeway[fill_empty(labels, c, lambda: own)] = 0
    return Iterate("start", Partition(form, labels, c), centres), leeway


def _rounds(state: Iterate, leeway: Floats, rules: Rules) -> Iterator[Iterate]:
    """Move every object to its nearest centre, and the centres to their members, in turn.

    An object's `leeway` is how much nearer its own centre is than any other. Until the centres
    have drifted that far it cannot move, and is not measured (after Hamerly 2010).
    """
    form, beta = state.partition.form, state.beta
    for done in track("rounds", range(1, rules.rounds + 1)):
        before = state.partition
        rows = None
        if (drift := form.drift(state.centres, before.centres)) is not None:
            leeway -= (drift + drift.max())[before.labels]
            stale = leeway <= 0
            rows = np.flatnonzero(stale) if 2 * np.count_nonzero(stale) < form.n else None
        if not form.euclidean:
            distances = form.distances(before.centres)
            beta = widened(form, distances, partial(_reach, before), beta, rules.cure)
        labels = _reassign(before, rows, leeway, beta, rules.apart)
        moved = np.flatnonzero(labels != before.labels)
        after = before.relabelled(labels, moved) if len(moved) else before
        settled = not len(moved) or _stalled(before, after, rules)
        state = Iterate("round", after, before.centres, len(moved), beta, done, not settled)
        yield state
        if settled:
            return


def _reassign(
    partition: Partition, rows: Ints | None, leeway: Floats, beta: float, apart: Apart | None
) -> Ints:
    """New labels from measuring `rows`, or all objects; their `leeway` is renewed."""
    form, centres = partition.form, partition.centres
    labels = partition.labels.copy()
    margin = _margin(partition)
    spread: Adjust | None = partial(_spread, partition, beta) if beta else None
    if rows is None or len(rows):
        own, other, rival = rivals(form, centres, labels, rows, spread)
        chosen = EVERY_ROW if rows is None else rows
        labels[chosen] = np.where(other < own - margin, rival, labels[chosen])
        leeway[chosen] = _leeway(own, other)
    if apart:
        costs = form.distances(centres, apart.rows)
        if spread:
            spread(costs, apart.rows)
        costs *= form.mass[apart.rows]
        labels[apart.rows] = apart.recolour(costs, partition.labels[apart.rows], margin)
    taken = fill_empty(labels, partition.c, lambda: rivals(form, centres, labels, None, spread).own)
    leeway[taken] = 0
    return labels


def _exchanges(state: Iterate, rules: Rules) -> Iterator[Iterate]:
    """Make the moves that lower the objective once the two centres have followed the object.

    A sweep makes all such moves at once. If together they do harm, it makes the better half,
    and so on down to the best one, which cannot.
    """
    rounds = state.rounds
    for done in track("exchange moves", range(1, rules.rounds + 1)):
        before = state.partition
        movers, targets = _best_exchanges(before, rules.apart)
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
        settled = _stalled(before, after, rules)
        state = state._replace(
            phase="exchange",
            partition=after,
            centres=before.centres,
            moves=len(movers),
            rounds=rounds or done,
            cut_short=state.cut_short and done == rules.rounds and not settled,
        )
        yield state
        if settled:
            return


def _best_exchanges(partition: Partition, apart: Apart | None) -> tuple[Ints, Ints]:
    """The objects whose move alone would lower the objective, best first, and where to."""
    form, labels, sizes = partition.form, partition.labels, partition.sizes

    def cost_of_joining(distances: Floats, rows: Rows) -> None:
        distances /= 1 / sizes[:, None] + 1 / form.mass[rows]

    own, other, targets = rivals(form, partition.centres, labels, None, cost_of_joining)
    if apart:
        costs = form.distances(partition.centres, apart.rows)
        cost_of_joining(costs, apart.rows)
        costs[labels[apart.rows], np.arange(len(apart.rows))] = np.inf
        apart.forbid(costs, labels[apart.rows])
        other[apart.rows], targets[apart.rows] = smallest(costs)
    size = sizes[labels]
    rest = np.where(size > form.mass, size - form.mass, np.nan)  # nobody leaves a cluster empty
    gains = own * (size + form.mass) / rest - other
    if apart:
        bound = np.nan_to_num(gains[apart.rows], nan=-np.inf)
        gains[apart.rows[apart.yielding(targets[apart.rows], bound)]] = 0
    movers = np.flatnonzero(gains > _margin(partition))
    movers = movers[np.argsort(-gains[movers], kind="stable")]
    return movers, targets[movers]


def _reach(partition: Partition, rows: Rows = EVERY_ROW) -> Floats:
    """What a β of 2 adds to the distances from each centre to these objects."""
    inside = np.arange(partition.c)[:, None] == partition.labels[rows]
    return 1 / partition.form.mass[rows] + np.where(inside, -1, 1) / partition.sizes[:, None]


def _spread(partition: Partition, beta: float, distances: Floats, rows: Rows) -> None:
    distances += beta / 2 * _reach(partition, rows)


def _leeway(own: Floats, other: Floats) -> Floats:
    return np.sqrt(np.maximum(other, 0)) - np.sqrt(np.maximum(own, 0))


def _margin(partition: Partition) -> float:
    return TIE * abs(partition.objective) / partition.sizes.sum()


def _stalled(before: Partition, after: Partition, rules: Rules) -> bool:
    return abs(before.objective - after.objective) < rules.epsilon * before.objective
