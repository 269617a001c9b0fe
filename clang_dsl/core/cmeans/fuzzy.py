"""Fuzzy c-means: on vectors, on a Euclidean relation, and on any relation."""

from __future__ import annotations

from collections import deque

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.descent import Rules, descend, states
from clang_dsl.core.cmeans.forms import Form
from clang_dsl.core.cmeans.hard import unsettled
from clang_dsl.core.cmeans.memberships import Blend, Fuzziness, blends, collapsed, weighted
from clang_dsl.core.cmeans.partition import smallest
from clang_dsl.core.cmeans.prepare import (
    quickest,
    relation_of,
    require_clusters,
    vectors_of,
    with_own_threads,
)
from clang_dsl.core.cmeans.search import best_opening, sample_size
from clang_dsl.core.cmeans.spread import require_euclidean
from clang_dsl.core.cmeans.starts import given
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import FirstLabels, Fit, Round, Seeds, Start
from clang_dsl.limits import require_memory

EXPONENTS = (2.0, 1.5, 1.2, 1.1)  # tried in turn, until the clusters stay apart
WATCH_EVERY = 10  # rounds
ROUGH = 1e-4  # a change in membership that is small enough for a trial


@with_own_threads
def fcm(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    m: float | None,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
) -> Fit:
    return _cluster(vectors_of(space), c, m, init, restarts, Rules(rounds, epsilon), rng)


@with_own_threads
def rfcm(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    m: float | None,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
    square: bool,
) -> Fit:
    form, rules = relation_of(space, square), Rules(rounds, epsilon, cure="nerfcm")
    require_euclidean(form, rules.cure)
    return _cluster(form, c, m, init, restarts, rules, rng)


@with_own_threads
def nerfcm(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    m: float | None,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
    square: bool,
) -> Fit:
    form, rules = relation_of(space, square), Rules(rounds, epsilon)
    return _cluster(form, c, m, init, restarts, rules, rng, shows_beta=True)


def _cluster(
    whole: Form,
    c: int,
    m: float | None,
    init: Start,
    restarts: int,
    rules: Rules,
    rng: np.random.Generator,
    shows_beta: bool = False,
) -> Fit:
    require_clusters(whole, c)
    require_memory(
        32 * c * whole.n,
        f"the memberships of {whole.n:,} objects in {c:,} clusters",
        ["lower c, or use kmeans or nerhcm"],
    )
    form = quickest(whole)
    labels = _first_labels(form, c, init, restarts, rules.cure, rng)
    exponents = EXPONENTS if m is None else (m,)
    options = [Fuzziness(each, rules.rounds, rules.epsilon, rules.cure) for each in exponents]
    if len(options) > 1 and form.n > 4 * sample_size(c):
        options = options[_first_promising(form, labels, c, options, rng) :]
    fuzziness, end = _first_apart(form, labels, c, options)

    def place(blend: Blend) -> Floats | None:
        if form is whole:
            return whole.place(blend.centres)
        weights = weighted(blend.memberships, fuzziness.m)
        means = weights @ whole.data / weights.sum(axis=1)[:, None]
        return whole.place(whole.soft_centres(means, lambda: weights))

    def objective(blend: Blend) -> float:
        return form.soft_objective(blend.centres, weighted(blend.memberships, fuzziness.m))

    def replay() -> list[Round]:
        steps: list[Round] = []
        before, centres = labels, None
        for blend in blends(form, labels, c, fuzziness):
            after, placed = _hardened(blend), place(blend)
            moves, beta = int((after != before).sum()), blend.beta if shows_beta else None
            phase, centres = ("round", centres) if steps else ("start", placed)
            steps.append(Round(phase, after, objective(blend), moves, centres, beta))
            before, centres = after, placed
        return steps

    return Fit(
        _hardened(end),
        objective(end),
        end.rounds,
        scores={"beta": end.beta} if shows_beta else {},
        memberships=end.memberships.T,
        centres=place(end),
        replay=replay,
        used={"m": fuzziness.m},
        notes=_notes(end, fuzziness, lowered=fuzziness.m != exponents[0]),
    )


def _first_labels(
    form: Form, c: int, init: Start, restarts: int, cure: str, rng: np.random.Generator
) -> Ints:
    """The user's start as it is, or else the result of hard c-means."""
    rules = Rules(cure=cure)
    if isinstance(init, Seeds | FirstLabels):
        return next(states(form, given(form, c, init), rules)).partition.labels
    opening = best_opening(form, c, init, restarts, rules, rng)
    if form.n > sample_size(c):  # the fuzzy rounds will move the centres anyway
        rules = rules._replace(rounds=3, refine=False)
    return descend(form, opening, rules).partition.labels


def _first_apart(
    form: Form, labels: Ints, c: int, options: list[Fuzziness]
) -> tuple[Fuzziness, Blend]:
    """The first of the options whose clusters do not collapse, or else the last."""
    for fuzziness in options[:-1]:
        if end := _unless_collapsed(form, labels, c, fuzziness):
            return fuzziness, end
    return options[-1], deque(blends(form, labels, c, options[-1]), maxlen=1)[0]


def _first_promising(
    form: Form, labels: Ints, c: int, options: list[Fuzziness], rng: np.random.Generator
) -> int:
    """How many of the options collapse even on a sample, which holds some of every cluster."""
    chosen = rng.random(form.n) < sample_size(c) / form.n
    chosen[np.unique(labels.astype(np.min_scalar_type(c)), return_index=True)[1]] = True
    rows = np.flatnonzero(chosen)
    sample = form.take(rows, form.mass[rows])
    for place, fuzziness in enumerate(options[:-1]):
        if _unless_collapsed(sample, labels[rows], c, fuzziness._replace(epsilon=ROUGH)):
            return place
    return len(options) - 1


def _unless_collapsed(form: Form, labels: Ints, c: int, fuzziness: Fuzziness) -> Blend | None:
    for blend in blends(form, labels, c, fuzziness):
        if blend.rounds % WATCH_EVERY == WATCH_EVERY - 1 and collapsed(blend.memberships):
            return None
    return None if collapsed(blend.memberships) else blend


def _hardened(blend: Blend) -> Ints:
    return smallest(-blend.memberships)[1]


def _notes(end: Blend, fuzziness: Fuzziness, lowered: bool) -> tuple[str, ...]:
    notes = []
    if lowered:
        notes.append(f"clusters collapsed into each other at m=2, so m={fuzziness.m:g} was used")
    if collapsed(end.memberships):
        notes.append(
            f"at m={fuzziness.m:g} some clusters have collapsed into one, with equal memberships;"
            " lower m or c"
        )
    elif end.change >= fuzziness.epsilon > 0:
        notes.append(unsettled(end.rounds))
    return tuple(notes)
