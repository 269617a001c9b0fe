"""Constrained spectral clustering: the least normalised cut that honours the user's pairs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.constraints.groups import Groups, hard_groups
from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.core.fit import Fit
from clang_dsl.core.graphs.cosc.multiway import cut_in_many
from clang_dsl.core.graphs.cosc.problem import CutProblem
from clang_dsl.core.graphs.cosc.twoway import cut_in_two
from clang_dsl.core.graphs.disconnected import cut_without_isolated, whole_components
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.quality import cut_scores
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
    # With weights of their own, nodes without edges are an ordinary part of the problem.
    isolated = graph.isolated() & (sizes is None)
    isolated[[end for pair in pairs for end in pair[:2]]] = False
    place = (np.cumsum(~isolated) - 1).tolist()
    renumbered = [pair._replace(a=place[pair.a], b=place[pair.b]) for pair in pairs]

    def cut(part: Graph, count: int) -> Fit:
        merged = hard_groups(part.n, renumbered, count) if isolated.any() else groups
        problem = CutProblem.build(part, sizes, renumbered, merged)
        labels = _solve(problem, merged, count, rng, restarts)
        return Fit(labels[merged.of], problem.cost(labels, count) * problem.unit)

    found = cut_without_isolated(graph, isolated, c, groups.count - int(isolated.sum()), cut)
    labels = found.labels.tolist()
    violations = sum((labels[pair.a] == labels[pair.b]) != pair.together for pair in pairs)
    return found._replace(scores={**cut_scores(graph, found.labels), "violations": violations})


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
