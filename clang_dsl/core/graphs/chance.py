"""Whether a graph has more community structure than its degrees alone would give it."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.leiden import communities
from clang_dsl.core.graphs.quality import modularity
from clang_dsl.progress import track

RIVALS = 19  # beating them all has a chance of 5%
RIVAL_EDGES = 60_000  # over all rivals
MARGIN = 0.02  # asked for when there are fewer rivals; graphs that large vary far less
SHUFFLES = 10
ROUNDING = 1e-9


def beats_chance(graph: Graph, rng: np.random.Generator) -> bool:
    """Even random graphs have modularity, so the same search runs on rewired copies."""

    def score(candidate: Graph) -> float:
        return modularity(candidate, communities(candidate, rng))

    own = score(graph)
    if own < ROUNDING:
        return False
    count = min(max(RIVAL_EDGES // len(graph.weights), 1), RIVALS)
    rivals = [score(rewired(graph, rng)) for _ in track("testing for structure", range(count))]
    if count < RIVALS:
        return own > max(rivals) + MARGIN
    # A tiny graph often comes out of the rewiring as itself, and that is no defeat.
    return bool(own > max(rivals) - ROUNDING and own > np.median(rivals) + ROUNDING)


def rewired(graph: Graph, rng: np.random.Generator) -> Graph:
    """A random graph with as many edges at each node, and the same weights in another order."""
    n, ends = graph.n, np.array([graph.low, graph.high], np.int64)
    half = ends.shape[1] // 2
    for _ in range(SHUFFLES):
        ends = rng.permuted(rng.permutation(ends, axis=1), axis=0)
        swapped = ends[:, : 2 * half].copy()
        swapped[1] = np.roll(swapped[1], half)  # edge i trades an end with edge i + half
        both = np.hstack([swapped, ends])
        keys = both.min(axis=0) * n + both.max(axis=0)
        _, which, copies = np.unique(keys, return_inverse=True, return_counts=True)
        new = (copies[which[: 2 * half]] == 1) & (swapped[0] != swapped[1])
        allowed = np.flatnonzero(new & np.roll(new, half))
        ends[:, allowed] = swapped[:, allowed]
    return Graph.from_edges(n, ends[0], ends[1], rng.permutation(graph.weights))
