"""Explains why hard constraints cannot be met, by listing as few of them as possible."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations

from clang_dsl.core.constraints.colouring import (
    STEPS,
    Neighbours,
    Undecided,
    any_colouring,
    backtrack,
    neighbours_of,
    peel,
)
from clang_dsl.core.constraints.pairs import Conflict, Pair
from clang_dsl.errors import counted

SOFTEN = "remove one of these constraints, or make it soft with weight= (cosc honours that)"
SEARCH_STEPS = 300_000  # spent on finding a shorter conflict than the one at hand
PRUNING_STEPS = 300  # for each of the many colourings that shorten a conflict
HINT_STEPS = 2000

GroupPair = tuple[int, int]
PathState = tuple[
    int, bool
]  # an object, and whether the path to it has an odd number of cannot-links


class ConflictExplainer:
    """Builds the error for each kind of conflict. `group` holds each object's must-link group."""

    def __init__(self, pairs: Sequence[Pair], group: Sequence[int]) -> None:
        self._pairs = pairs
        self._group = group
        self._links: dict[int, list[tuple[int, int]]] = {}  # (other object, index of the pair)
        self._cannot: list[int] = []
        self._steps = 0
        for place, pair in enumerate(pairs):
            if pair.weight is None:
                self._links.setdefault(pair.a, []).append((pair.b, place))
                self._links.setdefault(pair.b, []).append((pair.a, place))
                if not pair.together:
                    self._cannot.append(place)

    def contradiction(self) -> Conflict:
        """A cannot-link between objects that must-links join."""
        inside = [place for place in self._cannot if len(set(self._groups(place))) == 1]
        chain = self._shortest_cycle(inside, through_cannot_links=False)
        if len(chain) == 1:
            return Conflict("an object cannot be kept apart from itself", chain, [SOFTEN])
        return Conflict("these constraints contradict each other", chain, [SOFTEN])

    def too_few_groups(self, count: int, c: int) -> Conflict:
        seen: set[int] = set()
        joins: list[int] = []
        for start in self._links:
            if start not in seen:
                tree = self._walk(start, None, through_cannot_links=False)
                seen.update(item for item, _ in tree)
                joins += [step[1] for step in tree.values() if step]
        return Conflict(
            f"the must-links leave {counted(count, 'group')}, too few for {c} clusters",
            sorted(joins[: len(self._group) - c + 1]),
            [f"use c={count}" + " or less" * (count > 1), SOFTEN],
        )

    def too_few_clusters(self, neighbours: Neighbours, c: int) -> Conflict:
        core = _failing_core(neighbours, c, STEPS)
        if c == 2:
            members = set(core)
            suspects = [place for place in self._cannot if members.issuperset(self._groups(place))]
            culprits = self._shortest_cycle(suspects, through_cannot_links=True)
        else:
            culprits = self._pairs_behind(
                _clique(neighbours, core, c) or _prune(neighbours, core, c)
            )
        message = f"these constraints cannot be met with {counted(c, 'cluster')}"
        return Conflict(message, culprits, [_larger_c(neighbours, c), SOFTEN])

    def undecided(self, neighbours: Neighbours, c: int) -> Conflict:
        return Conflict(
            f"could not decide whether the cannot-links can be met with {c} clusters",
            (),
            [_larger_c(neighbours, c), "or make them soft with weight= (cosc honours that)"],
        )

    def _groups(self, place: int) -> GroupPair:
        pair = self._pairs[place]
        return self._group[pair.a], self._group[pair.b]

    def _shortest_cycle(self, closers: Iterable[int], through_cannot_links: bool) -> list[int]:
        """The shortest chain of pairs that forces two objects together, then their cannot-link."""
        best: list[int] = []
        for place in closers:
            pair = self._pairs[place]
            goal = (pair.b, False)
            tree = self._walk(pair.a, goal, through_cannot_links)
            if goal in tree and (not best or len(_path(tree, goal)) + 1 < len(best)):
                best = [*_path(tree, goal), place]
            if best and self._steps > SEARCH_STEPS:
                break
        return list(dict.fromkeys(best))

    def _walk(
        self, start: int, goal: PathState | None, through_cannot_links: bool
    ) -> dict[PathState, tuple[PathState, int] | None]:
        """Breadth-first search up to `goal`. Maps each state to the state and pair before it."""
        queue = [(start, False)]
        tree: dict[PathState, tuple[PathState, int] | None] = {queue[0]: None}
        for item, apart in queue:
            if goal in tree:
                break
            self._steps += len(self._links[item])
            for other, place in self._links[item]:
                together = self._pairs[place].together
                state = (other, apart == together)
                if (together or through_cannot_links) and state not in tree:
                    tree[state] = ((item, apart), place)
                    queue.append(state)
        return tree

    def _pairs_behind(self, edges: list[GroupPair]) -> list[int]:
        """The user's pairs behind these edges: must-links within groups, then cannot-links."""
        first = {frozenset(self._groups(place)): place for place in reversed(self._cannot)}
        cannot = sorted(first[frozenset(edge)] for edge in edges)
        roots: dict[int, int] = {}
        must: set[int] = set()
        for place in cannot:
            for end in self._pairs[place][:2]:
                root = roots.setdefault(self._group[end], end)
                tree = self._walk(root, (end, False), through_cannot_links=False)
                must.update(_path(tree, (end, False)))
        return [*sorted(must), *cannot]


def _path(tree: dict[PathState, tuple[PathState, int] | None], state: PathState) -> list[int]:
    places = []
    while step := tree[state]:
        state, place = step
        places.append(place)
    return places[::-1]


def _failing_core(neighbours: Neighbours, c: int, steps: int) -> list[int]:
    """The smallest core that is proved to need more than c colours, or nothing."""
    for core in sorted(peel(neighbours, c)[1], key=len):
        with suppress(Undecided):
            if backtrack(neighbours, core, c, steps) is None:
                return core
    return []


def _clique(neighbours: Neighbours, core: list[int], c: int) -> list[GroupPair]:
    """The edges of a clique of c + 1 groups, the smallest conflict, if greedy search finds one."""
    around = {vertex: set(neighbours[vertex]) for vertex in core}
    for vertex in core:
        clique, common = [vertex], around[vertex] & around.keys()
        while common and len(clique) <= c:
            clique.append(max((len(around[other] & common), other) for other in common)[1])
            common &= around[clique[-1]]
        if len(clique) > c:
            return list(combinations(clique, 2))
    return []


def _prune(neighbours: Neighbours, core: list[int], c: int) -> list[GroupPair]:
    """Drops edges, in ever smaller batches, while the rest still cannot be coloured."""
    members = set(core)
    edges = [(a, b) for a in core for b in neighbours[a] if a < b and b in members]
    batch, effort = len(edges), 0
    while batch > 1:
        batch, start = (batch + 1) // 2, 0
        while start < len(edges) and effort < SEARCH_STEPS:
            rest = edges[:start] + edges[start + batch :]
            effort += len(rest) + PRUNING_STEPS
            if _failing_core(neighbours_of(rest), c, PRUNING_STEPS):
                edges = rest
            else:
                start += batch
    return edges


def _surely_colourable(neighbours: Neighbours, c: int) -> bool:
    try:
        return any_colouring(neighbours, c, HINT_STEPS) is not None
    except Undecided:
        return False


def _larger_c(neighbours: Neighbours, c: int) -> str:
    low, high = c, max(len(others) for others in neighbours.values()) + 1  # always enough
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if _surely_colourable(neighbours, middle) else (middle, high)
    return f"c={high} would work"
