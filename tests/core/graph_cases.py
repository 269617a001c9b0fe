"""Small graphs, and answers found by trying everything."""

import networkx as nx
import numpy as np

from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.core.graphs.graph import Graph


def graph_of(n, edges):
    """From (a, b) or (a, b, weight)."""
    table = np.array([(*edge, 1)[:3] for edge in edges], float).reshape(-1, 3)
    return Graph.from_edges(n, table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2])


def from_networkx(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    return graph_of(len(graph), graph.edges(data="weight", default=1))


def to_networkx(graph):
    result = nx.empty_graph(graph.n)
    result.add_weighted_edges_from(zip(*(part.tolist() for part in graph[1:]), strict=True))
    return result


def planted(groups, size, inside, outside, seed=0):
    graph = nx.planted_partition_graph(groups, size, inside, outside, seed=seed)
    return from_networkx(graph), np.repeat(np.arange(groups), size)


def random_connected(n, rng):
    edges = [(node, rng.integers(node)) for node in range(1, n)]
    edges += rng.integers(n, size=(rng.integers(2 * n), 2)).tolist()
    return graph_of(n, [(*edge, rng.uniform(0.1, 1)) for edge in edges])


def random_pairs(n, count, rng, together=0.4):
    ends = (rng.choice(n, 2, replace=False).tolist() for _ in range(count))
    return [Pair(a, b, bool(rng.random() < together)) for a, b in ends]


def sets(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)}


def labellings(n, c, pairs=()):
    """Every labelling that keeps the hard pairs."""
    table = np.indices([c] * n).reshape(n, -1).T
    for pair in pairs:
        if pair.weight is None:
            table = table[(table[:, pair.a] == table[:, pair.b]) == pair.together]
    return table


def cut_costs(graph, table, c, pairs=(), sizes=None):
    """cosc's objective for each row of labels, straight from its definition."""
    sizes = graph.degrees() if sizes is None else sizes
    soft = [pair for pair in pairs if pair.weight is not None]
    edges = [*zip(*graph[1:], strict=True), *((p.a, p.b, p.weight) for p in soft if p.together)]
    broken = sum(p.weight * (table[:, p.a] == table[:, p.b]) for p in soft if not p.together)
    costs = np.zeros(len(table))
    for label in range(c):
        inside = table == label
        cut = sum(weight * (inside[:, a] != inside[:, b]) for a, b, weight in edges)
        volume = inside @ sizes
        costs += np.divide(
            cut + 2 * broken / c, volume, out=np.full(len(table), np.inf), where=volume > 0
        )
    return costs
