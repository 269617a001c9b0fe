"""Hard c-means: on vectors, on a Euclidean relation, and on any relation."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.cmeans.beta_spread import require_euclidean
from clang_dsl.core.cmeans.constrained import Grouping
from clang_dsl.core.cmeans.descent import (
    INNER_RUN,
    Initialisation,
    Iterate,
    RunSettings,
    descend,
    states,
)
from clang_dsl.core.cmeans.forms import Form
from clang_dsl.core.cmeans.prepare import (
    relation_if_wide,
    relation_of,
    require_clusters,
    vectors_of,
    with_one_blas_thread,
)
from clang_dsl.core.cmeans.search import best_start, is_large
from clang_dsl.core.cmeans.starts import given
from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.core.constraints.sizes import SizeBounds
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import FirstLabels, Fit, Round, Seeds, Start
from clang_dsl.errors import counted

SETTLED = 1e-5  # on large data, the last of thousands of border objects take many rounds to rest


@with_one_blas_thread
def hcm(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
    refine: bool,
    size: SizeBounds | None,
    pairs: Sequence[Pair] = (),
) -> Fit:
    settings = RunSettings(rounds, epsilon, refine, size=size)
    return _cluster(vectors_of(space), c, init, restarts, settings, pairs, rng)


@with_one_blas_thread
def inner_kmeans(
    space: Space,
    c: int,
    rng: np.random.Generator,
    restarts: int,
    init: Start = None,
    settings: RunSettings = INNER_RUN,
) -> Fit:
    """K-means as one step of another method, such as spectral clustering."""
    return _cluster(vectors_of(space), c, init, restarts, settings, (), rng)


@with_one_blas_thread
def rhcm(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
    refine: bool,
    square: bool,
    size: SizeBounds | None,
    pairs: Sequence[Pair] = (),
) -> Fit:
    form = relation_of(space, square)
    settings = RunSettings(rounds, epsilon, refine, alternative="nerhcm", size=size)
    require_euclidean(form, settings.alternative)
    return _cluster(form, c, init, restarts, settings, pairs, rng)


@with_one_blas_thread
def nerhcm(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
    refine: bool,
    square: bool,
    size: SizeBounds | None,
    pairs: Sequence[Pair] = (),
) -> Fit:
    form, settings = relation_of(space, square), RunSettings(rounds, epsilon, refine, size=size)
    return _cluster(form, c, init, restarts, settings, pairs, rng, shows_beta=True)


def _cluster(
    form: Form,
    c: int,
    init: Start,
    restarts: int,
    settings: RunSettings,
    pairs: Sequence[Pair],
    rng: np.random.Generator,
    shows_beta: bool = False,
) -> Fit:
    require_clusters(form, c)
    grouping = Grouping.of(form, pairs, c)
    settings = settings._replace(apart=grouping.apart)
    if settings.size:
        from clang_dsl.core.cmeans.bounded import bounded_fit

        return bounded_fit(grouping, c, init, restarts, settings.size, settings, rng)
    if isinstance(init, Seeds | FirstLabels):
        start = given(grouping.merged, c, init, grouping.groups)
    else:
        start = best_start(relation_if_wide(grouping.merged), c, init, restarts, settings, rng)
    return fit_from(start, grouping, settings, shows_beta)


def fit_from(
    start: Initialisation, grouping: Grouping, settings: RunSettings, shows_beta: bool = False
) -> Fit:
    """Run c-means from `start` on all the objects, and return the result as a `Fit`."""
    form = grouping.merged
    if large := is_large(form, start.members.c):  # exchange moves gain nothing: centres hardly move
        settings = settings._replace(refine=False, epsilon=settings.epsilon or SETTLED)

    def step(state: Iterate) -> Round:
        partition, beta = grouping.unmerged(state.partition), state.beta if shows_beta else None
        centres = form.place(state.centres)
        return Round(state.phase, partition.labels, partition.objective, state.moves, centres, beta)

    end = descend(form, start, settings)
    partition = grouping.unmerged(end.partition)
    return Fit(
        partition.labels,
        partition.objective,
        end.rounds,
        scores={"beta": end.beta} if shows_beta else {},
        # Rounds that stop early keep their last centres, so that each object is with its nearest.
        centres=form.place(end.centres if large else partition.centres),
        replay=lambda: [step(state) for state in states(form, start, settings)],
        notes=(unconverged_note(end.rounds),) if end.cut_short else (),
    )


def unconverged_note(rounds: int) -> str:
    return f"the clusters were still changing after {counted(rounds, 'round')}; rounds= allows more"
