"""Hard c-means: on vectors, on a Euclidean relation, and on any relation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.cmeans.apart import Apart
from clang_dsl.core.cmeans.descent import Opening, Rules, State, descend, states
from clang_dsl.core.cmeans.forms import Form
from clang_dsl.core.cmeans.partition import Partition, fill_empty
from clang_dsl.core.cmeans.prepare import quickest, relation_of, require_clusters, vectors_of
from clang_dsl.core.cmeans.search import Effort, best_opening, is_large
from clang_dsl.core.cmeans.spread import require_euclidean
from clang_dsl.core.cmeans.starts import given
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import FirstLabels, Fit, Seeds, Start, Step
from clang_dsl.core.pairs import Pair
from clang_dsl.errors import counted


def hcm(space: Space, **options: Any) -> Fit:
    """Takes the options of `cluster`."""
    return cluster(vectors_of(space), **options)


def rhcm(space: Space, *, square: bool = False, **options: Any) -> Fit:
    form = relation_of(space, square)
    require_euclidean(form, "nerhcm")
    return cluster(form, cure="nerhcm", **options)


def nerhcm(space: Space, *, square: bool = False, **options: Any) -> Fit:
    return cluster(relation_of(space, square), shows_beta=True, **options)


def cluster(
    form: Form,
    *,
    c: int,
    rng: np.random.Generator,
    init: Start = None,
    restarts: int = 10,
    rounds: int = 100,
    epsilon: float = 0.0,
    refine: bool = True,
    pairs: Sequence[Pair] = (),
    cure: str = "",
    shows_beta: bool = False,
) -> Fit:
    require_clusters(form, c)
    rules = Rules(rounds, epsilon, refine, cure)
    whole, groups = form, None
    if pairs:
        from clang_dsl.core.constraints import hard_groups

        found = hard_groups(form.n, pairs, c)
        rules = rules._replace(apart=Apart(found.apart, c) if len(found.apart) else None)
        if found.count < form.n:
            form, groups = form.merged(found.of, found.count), found.of
    if isinstance(init, Seeds | FirstLabels):
        opening = _among_groups(given(whole, c, init), form, groups)
    else:
        opening = best_opening(quickest(form), c, Effort(restarts, init), rules, rng)
    if is_large(form, c):
        rules = rules._replace(refine=False)
    return fit_from(opening, form, rules, shows_beta, whole, groups)


def fit_from(
    opening: Opening,
    form: Form,
    rules: Rules,
    shows_beta: bool = False,
    whole: Form | None = None,
    groups: Ints | None = None,
) -> Fit:
    """Run one start to its end. If must-links merged the objects, `form` holds their groups."""

    def ungrouped(state: State) -> Partition:
        if whole is None or groups is None:
            return state.partition
        return Partition(whole, state.partition.labels[groups], state.partition.c)

    def step(state: State) -> Step:
        partition, beta = ungrouped(state), state.beta if shows_beta else None
        centres = form.place(state.centres)
        return Step(state.phase, partition.labels, partition.objective, state.moves, centres, beta)

    end = descend(form, opening, rules)
    partition = ungrouped(end)
    return Fit(
        partition.labels,
        partition.objective,
        end.rounds,
        scores={"beta": end.beta} if shows_beta else {},
        centres=form.place(partition.centres),
        replay=lambda: [step(state) for state in states(form, opening, rules)],
        notes=(_cut_short(end),) if end.cut_short else (),
    )


def _among_groups(opening: Opening, form: Form, groups: Ints | None) -> Opening:
    """A seed stands for its group, and a group takes its last member's label."""
    if groups is None:
        return opening
    members = opening.members
    if not opening.labelled:
        return Opening(members._replace(rows=groups[members.rows]))
    labels = np.empty(form.n, int)
    labels[groups] = members.labels
    fill_empty(labels, members.c, lambda: -form.mass)
    return Opening(form.everyone(labels, members.c), labelled=True)


def _cut_short(end: State) -> str:
    return (
        f"stopped after {counted(end.rounds, 'round')} with {counted(end.moves, 'object')} still"
        " moving; raise rounds= to go on"
    )
