"""The search for a constrained cut into two clusters."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.constraints.groups import Groups
from clang_dsl.core.graphs.cosc.moves import repair
from clang_dsl.core.graphs.cosc.multilevel import resplit
from clang_dsl.core.graphs.cosc.problem import CutProblem
from clang_dsl.core.graphs.cosc.relaxation import penalised_splits
from clang_dsl.core.graphs.eigenvectors import embedding
from clang_dsl.progress import track

BOTH = (0, 1)
WORK = 1e8  # edges that RatioDCA may visit from one start


def cut_in_two(
    problem: CutProblem, groups: Groups, rng: np.random.Generator, restarts: int
) -> Ints:
    def cost(labels: Ints) -> float:
        return problem.cost(labels, 2)

    feasible = repair(problem, groups, np.zeros(groups.count, int), 2)
    fresh = (
        resplit(problem, feasible, BOTH, rng, from_scratch=True)
        for _ in track("cosc: starts", range(restarts))
    )
    best = min((resplit(problem, labels, BOTH, rng) for labels in fresh), key=cost)
    starts = [(best.astype(float), False), (embedding(problem.graph, 2, rng)[:, 1], True)]
    for f, free_first in track("cosc: relaxing", starts):
        splits = penalised_splits(problem, f, rng, WORK, free_first)
        found = [repair(problem, groups, labels, 2) for labels in splits]
        best = min(best, *found, resplit(problem, found[-1], BOTH, rng), key=cost)
    return best
