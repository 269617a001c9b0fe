"""Whether a graph has more community structure than its degrees alone would give it."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.leiden import communities
from clang_dsl.core.graphs.quality import modularity
from clang_dsl.progress import track

NULL_GRAPHS = 19  # beating them all by luck has a probability of 5%
NULL_EDGES = 60_000  # the budget of edges over all random graphs
MARGIN = 0.02  # the lead needed over fewer random graphs; graphs that large vary far less
SHUFFLES = 10
ROUNDING = 1e-9
LIKE_CHANCE = "no clear structure: random graphs with the same degrees have modules as good"


def beats_chance(graph: Graph, rng: np.random.Generator) -> bool:
    """Compare Leiden's modularity on the graph with that on degree-preserving rewirings."""

    def score(candidate: Graph) -> float:
        return modularity(candidate, communities(candidate, rng, resolution=1.0, trials=1))

    graph = Graph(*graph).rescaled()  # rewirings have no loops or negative edges
    own = score(graph)
    if own < ROUNDING:
        return False
    # Random graphs reach about 1 / √degree (Reichardt and Bornholdt 2006), and more if sparse.
    degree = 2 * graph.weights.sum() ** 2 / (graph.weights**2).sum() / graph.n
    if own > degree**-0.5 + 2 / degree:
        return True
    count = min(max(NULL_EDGES // len(graph.weights), 1), NULL_GRAPHS)
    null_scores = [score(rewired(graph, rng)) for _ in track("testing for structure", range(count))]
    if count < NULL_GRAPHS:
        return own > max(null_scores) + MARGIN
    # Rewiring a tiny graph often gives the same graph, so a tie with the best still passes.
    return bool(own > max(null_scores) - ROUNDING and own > np.median(null_scores) + ROUNDING)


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
