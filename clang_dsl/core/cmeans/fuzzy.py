"""Fuzzy c-means: on vectors, on a Euclidean relation, and on any relation."""

from __future__ import annotations

from collections import deque

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.beta_spread import require_euclidean
from clang_dsl.core.cmeans.descent import INNER_RUN, descend, states
from clang_dsl.core.cmeans.forms import Form
from clang_dsl.core.cmeans.hard import unconverged_note
from clang_dsl.core.cmeans.memberships import (
    FuzzySettings,
    FuzzyState,
    collapsed,
    fuzzy_states,
    weighted,
)
from clang_dsl.core.cmeans.partition import smallest
from clang_dsl.core.cmeans.prepare import (
    relation_if_wide,
    relation_of,
    require_clusters,
    vectors_of,
    with_one_blas_thread,
)
from clang_dsl.core.cmeans.search import best_start, sample_size
from clang_dsl.core.cmeans.starts import given
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import FirstLabels, Fit, Round, Seeds, Start
from clang_dsl.limits import require_memory

EXPONENTS = (2.0, 1.5, 1.2, 1.1)  # values of m, tried in turn until the clusters do not collapse
WATCH_EVERY = 10  # rounds between checks for collapse
ROUGH = 1e-4  # the tolerance on memberships in a trial on a sample


@with_one_blas_thread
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
    return _cluster(vectors_of(space), c, m, init, restarts, rounds, epsilon, rng)


@with_one_blas_thread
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
    form, alternative = relation_of(space, square), "nerfcm"
    require_euclidean(form, alternative)
    return _cluster(form, c, m, init, restarts, rounds, epsilon, rng, alternative)


@with_one_blas_thread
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
    form = relation_of(space, square)
    return _cluster(form, c, m, init, restarts, rounds, epsilon, rng, shows_beta=True)


def _cluster(
    whole: Form,
    c: int,
    m: float | None,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
    rng: np.random.Generator,
    alternative: str = "",
    shows_beta: bool = False,
) -> Fit:
    require_clusters(whole, c)
    require_memory(
        32 * c * whole.n,
        f"the memberships of {whole.n:,} objects in {c:,} clusters",
        ["lower c, or use kmeans or nerhcm"],
    )
    form = relation_if_wide(whole)
    labels = _first_labels(form, c, init, restarts, alternative, rng)
    exponents = EXPONENTS if m is None else (m,)
    options = [FuzzySettings(each, rounds, epsilon, alternative) for each in exponents]
    if len(options) > 1 and form.n > 4 * sample_size(c):
        options = options[_first_promising(form, labels, c, options, rng) :]
    fuzziness, end = _first_uncollapsed(form, labels, c, options)

    def place(state: FuzzyState) -> Floats | None:
        if form is whole:
            return whole.place(state.centres)
        weights = weighted(state.memberships, fuzziness.m)
        means = weights @ whole.data / weights.sum(axis=1)[:, None]
        return whole.place(whole.soft_centres(means, lambda: weights))

    def objective(state: FuzzyState) -> float:
        return form.soft_objective(state.centres, weighted(state.memberships, fuzziness.m))

    def replay() -> list[Round]:
        steps: list[Round] = []
        before, centres = labels, None
        for state in fuzzy_states(form, labels, c, fuzziness):
            after, placed = _hardened(state), place(state)
            moves, beta = int((after != before).sum()), state.beta if shows_beta else None
            phase, centres = ("round", centres) if steps else ("start", placed)
            shares = state.memberships.T.astype(np.float16)
            steps.append(Round(phase, after, objective(state), moves, centres, beta, shares))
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
    form: Form, c: int, init: Start, restarts: int, alternative: str, rng: np.random.Generator
) -> Ints:
    """The user's start as it is, or else the result of hard c-means."""
    settings = INNER_RUN._replace(alternative=alternative)
    if isinstance(init, Seeds | FirstLabels):
        return next(states(form, given(form, c, init), settings)).partition.labels
    start = best_start(form, c, init, restarts, settings, rng)
    if form.n > sample_size(c):  # the fuzzy rounds will move the centres anyway
        settings = settings._replace(rounds=3, refine=False)
    return descend(form, start, settings).partition.labels


def _first_uncollapsed(
    form: Form, labels: Ints, c: int, options: list[FuzzySettings]
) -> tuple[FuzzySettings, FuzzyState]:
    """Run with each m in turn. Return the first run that does not collapse, or else the last."""
    for fuzziness in options[:-1]:
        if end := _unless_collapsed(form, labels, c, fuzziness):
            return fuzziness, end
    return options[-1], deque(fuzzy_states(form, labels, c, options[-1]), maxlen=1)[0]


def _first_promising(
    form: Form, labels: Ints, c: int, options: list[FuzzySettings], rng: np.random.Generator
) -> int:
    """The index of the first m that does not collapse on a sample drawn from every cluster."""
    chosen = rng.random(form.n) < sample_size(c) / form.n
    chosen[np.unique(labels.astype(np.min_scalar_type(c)), return_index=True)[1]] = True
    rows = np.flatnonzero(chosen)
    sample = form.take(rows, form.mass[rows])
    for place, fuzziness in enumerate(options[:-1]):
        if _unless_collapsed(sample, labels[rows], c, fuzziness._replace(epsilon=ROUGH)):
            return place
    return len(options) - 1


def _unless_collapsed(
    form: Form, labels: Ints, c: int, fuzziness: FuzzySettings
) -> FuzzyState | None:
    for state in fuzzy_states(form, labels, c, fuzziness):
        if state.rounds % WATCH_EVERY == WATCH_EVERY - 1 and collapsed(state.memberships):
            return None
    return None if collapsed(state.memberships) else state


def _hardened(state: FuzzyState) -> Ints:
    return smallest(-state.memberships)[1]


def _notes(end: FuzzyState, fuzziness: FuzzySettings, lowered: bool) -> tuple[str, ...]:
    notes = []
    if lowered:
        notes.append(f"clusters collapsed into each other at m=2, so m={fuzziness.m:g} was used")
    if collapsed(end.memberships):
        notes.append(
            f"at m={fuzziness.m:g} some clusters have collapsed into one, with equal memberships;"
            " lower m or c"
        )
    elif end.change >= fuzziness.epsilon > 0:
        notes.append(unconverged_note(end.rounds))
    return tuple(notes)
