"""The search for a constrained cut into three or more clusters."""

from __future__ import annotations

from functools import partial

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.constraints.groups import Groups
from clang_dsl.core.graphs.cosc.moves import settle
from clang_dsl.core.graphs.cosc.multilevel import resplit
from clang_dsl.core.graphs.cosc.problem import CutProblem
from clang_dsl.core.graphs.cosc.starts import Starts
from clang_dsl.progress import track

SWEEPS = 5
BORDERS = 3  # a sweep redraws each cluster's heaviest borders
SWEEP_EDGES = 150_000  # edges refined in the first sweep, over all candidates; it then halves
FINALISTS = 2

Border = frozenset[bytes]  # the members on either side


def cut_in_many(
    problem: CutProblem, groups: Groups, c: int, rng: np.random.Generator, restarts: int
) -> Ints:
    cost = partial(problem.cost, c=c)
    starts = Starts(problem, c, rng)
    candidates = [
        settle(problem, groups, starts.make(index), c)
        for index in track("cosc: starts", range(restarts))
    ]
    tried: set[Border] = set()
    for sweep in track("cosc: refining", range(SWEEPS)):
        places = max(SWEEP_EDGES // 2**sweep // (len(problem.graph.weights) + 1), FINALISTS)
        distinct = {_members(labels): labels for labels in candidates}.values()
        leaders = sorted(distinct, key=cost)[:places]
        candidates = [_redraw_borders(problem, labels, c, rng, tried) for labels in leaders]
    return min(candidates, key=cost)


def _redraw_borders(
    problem: CutProblem, labels: Ints, c: int, rng: np.random.Generator, tried: set[Border]
) -> Ints:
    """Re-split pairs of adjacent clusters. `tried` holds the pairs that could not be improved."""
    cost = problem.cost(labels, c)
    _, low, high, weights = problem.graph.merged(labels, c)
    visits = np.zeros(c, int)
    for border in np.argsort(-weights, kind="stable"):
        a, b = int(low[border]), int(high[border])
        if min(visits[a], visits[b]) >= BORDERS:
            continue
        visits[[a, b]] += 1
        key = frozenset(np.flatnonzero(labels == side).tobytes() for side in (a, b))
        if key not in tried:
            redrawn = resplit(problem, labels, (a, b), rng)
            if (lower := problem.cost(redrawn, c)) < cost:
                labels, cost = redrawn, lower
            else:
                tried.add(key)
    return labels


def _members(labels: Ints) -> bytes:
    """A key that is equal for two labellings of the same partition."""
    return np.unique(labels, return_index=True)[1][labels].tobytes()
