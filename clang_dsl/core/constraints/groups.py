"""Hard constraints, as groups that stay whole and pairs of groups that stay apart."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.components import components
from clang_dsl.core.constraints.colouring import (
    ColouringRepair,
    Colours,
    Neighbours,
    Undecided,
    any_colouring,
    neighbours_of,
)
from clang_dsl.core.constraints.conflicts import ConflictExplainer
from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.errors import CdotError, counted

LARGEST_COST = 1e290  # costs are capped: the repair adds them up, and infinity means "forbidden"


class Groups(NamedTuple):
    """Must-link groups and the cannot-links between them, known to be feasible for c clusters."""

    of: Ints  # each object's group, numbered by first member
    count: int  # type: ignore[assignment]
    apart: Ints  # k × 2: groups that must differ, each pair once and the lower first
    neighbours: Neighbours  # `apart` as adjacency lists; unconstrained groups are absent
    feasible: Colours  # one labelling of those groups that breaks no cannot-link

    def colour(self, costs: Floats) -> Ints:
        """A label per group that breaks no constraint, and is cheap by `costs` (count × c).

        It is the cheapest such labelling for c = 2. A label may go unused.
        """
        labels = costs.argmin(axis=1)
        clashes = self.apart[labels[self.apart[:, 0]] == labels[self.apart[:, 1]]]
        if len(clashes):
            repair = ColouringRepair(self.neighbours, np.fmin(costs, LARGEST_COST), labels)
            repair.fall_back(repair.resolve_clashes(set(clashes.ravel().tolist())), self.feasible)
            repair.improve()
            labels[list(repair.colours)] = list(repair.colours.values())
        return labels


def hard_groups(n: int, pairs: Sequence[Pair], c: int) -> Groups:
    """Merges must-links, and raises `Conflict` unless c clusters can meet every hard pair."""
    require_objects(n, c)
    hard = np.array([pair[:3] for pair in pairs if pair.weight is None], int).reshape(-1, 3)
    must, cannot = hard[hard[:, 2] == 1, :2], hard[hard[:, 2] == 0, :2]
    group = components(n, must[:, 0], must[:, 1])
    count = int(group.max()) + 1
    ends = np.sort(group[cannot], axis=1)
    if (ends[:, 0] == ends[:, 1]).any():
        raise ConflictExplainer(pairs, group.tolist()).contradiction()
    if count < c:
        raise ConflictExplainer(pairs, group.tolist()).too_few_groups(count, c)
    apart = np.array(sorted(set(map(tuple, ends.tolist()))), int).reshape(-1, 2)
    neighbours = neighbours_of(apart.tolist())
    try:
        feasible = any_colouring(neighbours, c)
    except Undecided:
        raise ConflictExplainer(pairs, group.tolist()).undecided(neighbours, c) from None
    if feasible is None:
        raise ConflictExplainer(pairs, group.tolist()).too_few_clusters(neighbours, c)
    return Groups(group, count, apart, neighbours, feasible)


def require_objects(n: int, c: int) -> None:
    if c > n:
        hints = [f"use c={n}" + " or less" * (n > 1)]
        raise CdotError(f"cannot make {c:,} clusters from {counted(n, 'object')}", hints=hints)
