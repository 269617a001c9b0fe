"""Constrained spectral clustering: the least normalised cut that honours the user's pairs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.constraints import Groups, hard_groups
from clang_dsl.core.fit import Fit
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.multiway import cut_in_many
from clang_dsl.core.graphs.problem import CutProblem
from clang_dsl.core.graphs.quality import cut_scores
from clang_dsl.core.graphs.spectral import component_notes, whole_components
from clang_dsl.core.graphs.twoway import cut_in_two
from clang_dsl.core.pairs import Pair
from clang_dsl.limits import require_memory

BYTES_PER_MOVE = 80  # the search weighs moving every node to every cluster


def fit(
    graph: Graph,
    *,
    rng: np.random.Generator,
    c: int,
    balance: str | Floats,
    restarts: int,
    pairs: Sequence[Pair] = (),
) -> Fit:
    groups = hard_groups(graph.n, pairs, c)
    job = f"cutting {graph.n:,} nodes into {c:,} clusters"
    require_memory(BYTES_PER_MOVE * groups.count * c, job, ["use a smaller c, or leiden"])
    if isinstance(balance, str):
        sizes = np.ones(graph.n) if balance == "ratio" else None
    else:
        sizes = np.asarray(balance, float)
    problem = CutProblem.build(graph, sizes, pairs, groups)
    found = _solve(problem, groups, c, rng, restarts)
    labels = found[groups.of]
    violations = sum(bool(labels[pair.a] == labels[pair.b]) != pair.together for pair in pairs)
    return Fit(
        labels,
        problem.cost(found, c) * problem.unit,
        scores={**cut_scores(graph, labels), "violations": violations},
        notes=component_notes(graph, c),
    )


def _solve(
    problem: CutProblem, groups: Groups, c: int, rng: np.random.Generator, restarts: int
) -> Ints:
    if c == groups.count:
        return np.arange(c)
    labels = whole_components(problem.graph, c)
    if (
        labels is not None
        and not problem.clashes(labels)
        and (c == 1 or not problem.broken(labels))
    ):
        return labels
    if c == 2:
        return cut_in_two(problem, groups, rng, restarts)
    return cut_in_many(problem, groups, c, rng, restarts)
