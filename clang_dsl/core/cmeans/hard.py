"""Hard c-means: on vectors, on a Euclidean relation, and on any relation."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.cmeans.constrained import Grouping
from clang_dsl.core.cmeans.descent import USUAL, Iterate, Opening, Rules, descend, states
from clang_dsl.core.cmeans.forms import Form
from clang_dsl.core.cmeans.prepare import (
    quickest,
    relation_of,
    require_clusters,
    vectors_of,
    with_own_threads,
)
from clang_dsl.core.cmeans.search import best_opening, is_large
from clang_dsl.core.cmeans.spread import require_euclidean
from clang_dsl.core.cmeans.starts import given
from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import FirstLabels, Fit, Round, Seeds, Start
from clang_dsl.errors import counted


@with_own_threads
def hcm(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    restarts: int,
    init: Start = None,
    rounds: int = USUAL.rounds,
    epsilon: float = USUAL.epsilon,
    refine: bool = USUAL.refine,
    pairs: Sequence[Pair] = (),
) -> Fit:
    """The defaults are for other methods, which end by clustering points of their own."""
    rules = Rules(rounds, epsilon, refine)
    return _cluster(vectors_of(space), c, init, restarts, rules, pairs, rng)


@with_own_threads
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
    pairs: Sequence[Pair] = (),
) -> Fit:
    form, rules = relation_of(space, square), Rules(rounds, epsilon, refine, cure="nerhcm")
    require_euclidean(form, rules.cure)
    return _cluster(form, c, init, restarts, rules, pairs, rng)


@with_own_threads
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
    pairs: Sequence[Pair] = (),
) -> Fit:
    form, rules = relation_of(space, square), Rules(rounds, epsilon, refine)
    return _cluster(form, c, init, restarts, rules, pairs, rng, shows_beta=True)


def _cluster(
    form: Form,
    c: int,
    init: Start,
    restarts: int,
    rules: Rules,
    pairs: Sequence[Pair],
    rng: np.random.Generator,
    shows_beta: bool = False,
) -> Fit:
    require_clusters(form, c)
    grouping = Grouping.of(form, pairs, c)
    rules = rules._replace(apart=grouping.apart)
    if isinstance(init, Seeds | FirstLabels):
        opening = given(grouping.merged, c, init, grouping.groups)
    else:
        opening = best_opening(quickest(grouping.merged), c, init, restarts, rules, rng)
    return fit_from(opening, grouping, rules, shows_beta)


def fit_from(opening: Opening, grouping: Grouping, rules: Rules, shows_beta: bool = False) -> Fit:
    """Run one start to its end, on all the objects."""
    form = grouping.merged
    if is_large(form, opening.members.c):  # one object hardly moves a centre
        rules = rules._replace(refine=False)

    def step(state: Iterate) -> Round:
        partition, beta = grouping.unmerged(state.partition), state.beta if shows_beta else None
        centres = form.place(state.centres)
        return Round(state.phase, partition.labels, partition.objective, state.moves, centres, beta)

    end = descend(form, opening, rules)
    partition = grouping.unmerged(end.partition)
    return Fit(
        partition.labels,
        partition.objective,
        end.rounds,
        scores={"beta": end.beta} if shows_beta else {},
        centres=form.place(partition.centres),
        replay=lambda: [step(state) for state in states(form, opening, rules)],
        notes=(unsettled(end.rounds),) if end.cut_short else (),
    )


def unsettled(rounds: int) -> str:
    return f"the clusters were still changing after {counted(rounds, 'round')}; rounds= allows more"
