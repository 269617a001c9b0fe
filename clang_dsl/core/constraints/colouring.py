"""Graph colouring for cannot-links: whether c colours suffice, and a low-cost way to use them."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Mapping, Sequence
from math import fsum, inf

import numpy as np

from clang_dsl.core.arrays import Floats, Ints

Neighbours = Mapping[int, Sequence[int]]
Colours = dict[int, int]
STEPS = 20_000  # the most times that a search may backtrack
TABU_ROUNDS = 2  # rounds of tabu search for each backtracking step allowed


class Undecided(Exception):
    """The search ran out of steps."""


def neighbours_of(edges: Iterable[Sequence[int]]) -> Neighbours:
    neighbours: dict[int, list[int]] = {}
    for a, b in edges:
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    return neighbours


def reachable(neighbours: Neighbours, start: int, within: set[int]) -> list[int]:
    """Remove the connected component of `start` from `within`, and return it."""
    within.remove(start)
    found = [start]
    for vertex in found:
        fresh = [other for other in neighbours[vertex] if other in within]
        within.difference_update(fresh)
        found.extend(fresh)
    return found


def peel(neighbours: Neighbours, c: int) -> tuple[list[int], list[list[int]]]:
    """The vertices outside the c-core, which can be coloured last, and the core's components."""
    degree = {vertex: len(others) for vertex, others in neighbours.items()}
    peeled = [vertex for vertex in neighbours if degree[vertex] < c]
    for vertex in peeled:
        for other in neighbours[vertex]:
            degree[other] -= 1
            if degree[other] == c - 1:
                peeled.append(other)
    rest = set(neighbours).difference(peeled)
    return peeled, [reachable(neighbours, vertex, rest) for vertex in neighbours if vertex in rest]


def any_colouring(neighbours: Neighbours, c: int, steps: int = STEPS) -> Colours | None:
    """One way to use at most c colours, or None if there is none."""
    peeled, cores = peel(neighbours, c)
    colours: Colours = {}
    for core in cores:
        try:
            found = backtrack(neighbours, core, c, steps)
        except Undecided:
            found = _tabu_search(_around(neighbours, core), c, TABU_ROUNDS * steps)
        if found is None:
            return None
        colours.update(zip(core, found.tolist(), strict=True))
    for vertex in reversed(peeled):
        taken = {colours.get(other) for other in neighbours[vertex]}
        colours[vertex] = next(colour for colour in range(c) if colour not in taken)
    return colours


def backtrack(neighbours: Neighbours, core: list[int], c: int, steps: int) -> Ints | None:
    """DSATUR (Brélaz 1979): always colour the vertex that has the fewest colours left."""
    around = _around(neighbours, core)
    blocked = np.zeros((c, len(core)), int)
    urgency = np.array([len(others) for others in around])  # degree breaks ties
    colours = np.full(len(core), -1)

    def paint(vertex: int, colour: int, change: int) -> None:
        others = around[vertex]
        was_free = blocked[colour, others] == 0
        blocked[colour, others] += change
        urgency[others[was_free | (blocked[colour, others] == 0)]] += change * len(core)
        urgency[vertex] -= change * (c + 1) * len(core)
        colours[vertex] = colour if change > 0 else -1

    trail: list[tuple[int, list[int], int]] = []  # vertex, colours yet to try, colours in use
    used = 0
    while len(trail) < len(core):
        vertex = int(urgency.argmax())
        # Unused colours are interchangeable, so only one of them is tried.
        options = np.flatnonzero(blocked[: used + 1, vertex] == 0).tolist()
        while not options:
            if not trail:
                return None
            vertex, options, used = trail.pop()
            paint(vertex, colours[vertex], -1)
            steps -= 1
        if steps < 0 and c > 2:  # with two colours every choice is forced
            raise Undecided
        paint(vertex, options[0], +1)
        trail.append((vertex, options[1:], used))
        used = max(used, options[0] + 1)
    return colours


def _tabu_search(around: list[Ints], c: int, rounds: int) -> Ints:
    """TabuCol (Hertz and de Werra 1987): local search, for cores too large for backtracking."""
    rng = np.random.default_rng(0)
    vertices = np.arange(len(around))
    colours = rng.integers(c, size=len(around))
    rivals = np.array([np.bincount(colours[others], minlength=c) for others in around])
    barred_until = np.zeros_like(rivals)
    for now in range(rounds):
        own = rivals[vertices, colours]
        clashing = np.flatnonzero(own)
        if not len(clashing):
            return colours
        change = rivals[clashing] - own[clashing, None] + rng.random((len(clashing), c))
        change[barred_until[clashing] > now] = len(around)
        change[vertices[: len(clashing)], colours[clashing]] = inf
        index, colour = divmod(int(change.argmin()), c)
        vertex = clashing[index]
        barred_until[vertex, colours[vertex]] = now + 0.6 * len(clashing) + 10 * rng.random()
        rivals[around[vertex], colours[vertex]] -= 1
        rivals[around[vertex], colour] += 1
        colours[vertex] = colour
    raise Undecided


def _around(neighbours: Neighbours, core: list[int]) -> list[Ints]:
    """Each core vertex's neighbours in the core, as indices into `core`."""
    place = {vertex: index for index, vertex in enumerate(core)}
    return [np.array([place[v] for v in neighbours[vertex] if v in place]) for vertex in core]


class ColouringRepair:
    """Starts from each vertex's cheapest colour, and removes the clashes at little extra cost."""

    def __init__(self, neighbours: Neighbours, costs: Floats, cheapest: Ints) -> None:
        self._neighbours = neighbours
        vertices = list(neighbours)
        self._costs = dict(zip(vertices, costs[vertices].tolist(), strict=True))
        self.colours: Colours = dict(zip(vertices, cheapest[vertices].tolist(), strict=True))

    def resolve_clashes(self, clashing: Iterable[int]) -> list[int]:
        """In a clash, the vertex with most to lose keeps its colour. Returns those left stuck."""
        colours, neighbours = self.colours, self._neighbours
        open_costs: dict[int, list[float]] = {}
        settled: set[int] = set()
        stuck = []

        def turn(vertex: int) -> tuple[float, int]:
            best, second, *_ = sorted(open_costs.get(vertex, self._costs[vertex]))
            return best - second, vertex

        queue = sorted(turn(vertex) for vertex in clashing)
        while queue:
            vertex = heapq.heappop(queue)[1]
            if vertex in settled:
                continue
            settled.add(vertex)
            for other in neighbours[vertex]:
                if other in settled:
                    continue
                costs = open_costs.setdefault(other, self._costs[other].copy())
                costs[colours[vertex]] = inf
                if min(costs) == inf:
                    stuck.append(other)
                    settled.add(other)
                elif colours[other] == colours[vertex]:
                    colour = colours[other] = costs.index(min(costs))
                    for rival in (other, *(v for v in neighbours[other] if colours[v] == colour)):
                        heapq.heappush(queue, turn(rival))
        return stuck

    def fall_back(self, stuck: Iterable[int], proper: Colours) -> None:
        """Copy the valid colouring `proper` to every component that holds a stuck vertex."""
        rest = set(self._neighbours)
        for vertex in stuck:
            if vertex in rest:
                component = reachable(self._neighbours, vertex, rest)
                self.colours.update((member, proper[member]) for member in component)

    def improve(self) -> None:
        """Swap two colours along Kempe chains, which causes no clash, while the cost falls."""
        colours, improved = self.colours, True
        while improved:
            improved = False
            tried: set[tuple[int, int]] = set()
            for vertex, costs in self._costs.items():
                if costs[colours[vertex]] == min(costs):
                    continue
                for colour in sorted(range(len(costs)), key=costs.__getitem__):
                    if costs[colour] < costs[colours[vertex]] and (vertex, colour) not in tried:
                        improved |= self._swap_if_cheaper(vertex, colour, tried)

    def _swap_if_cheaper(self, start: int, colour: int, tried: set[tuple[int, int]]) -> bool:
        colours, costs = self.colours, self._costs
        swapped, chain = {start: colour}, [start]
        for vertex in chain:
            for other in self._neighbours[vertex]:
                if colours[other] == swapped[vertex] and other not in swapped:
                    swapped[other] = colours[vertex]
                    chain.append(other)
        tried.update(swapped.items())
        before = fsum(costs[vertex][colours[vertex]] for vertex in chain)
        if fsum(costs[vertex][swapped[vertex]] for vertex in chain) >= before:
            return False
        colours.update(swapped)
        return True
