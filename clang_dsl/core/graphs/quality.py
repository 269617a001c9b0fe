"""How well a partition fits a graph. Nodes in no cluster belong to no term of a score."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.graphs.graph import Graph, WholeGraph


def inner_degrees(graph: Graph, labels: Ints) -> Floats:
    """Each node's weight to its own cluster."""
    inside = (labels[graph.low] == labels[graph.high]) & (labels[graph.low] != NO_CLUSTER)
    return graph._replace(weights=graph.weights * inside).degrees()


def outer_degrees(graph: Graph, labels: Ints) -> Floats:
    """Each node's weight to other clusters."""
    crossing = labels[graph.low] != labels[graph.high]
    return graph._replace(weights=graph.weights * crossing).degrees()


def modularity(graph: Graph, labels: Ints) -> float:
    """The share of weight inside clusters, less what chance would put there; 0 without edges.

    A loop counts twice in its node's degree. Negative edges have a modularity of their own, which
    is taken off in proportion to their weight (Gómez, Jensen and Arenas 2009).
    """
    surplus = total = 0.0
    for sign, (side, loops) in zip((1, -1), WholeGraph.around(graph).sides(), strict=True):
        degrees = side.degrees() + 2 * loops
        if volume := degrees.sum():
            inside = inner_degrees(side, labels).sum() + 2 * loops[labels != NO_CLUSTER].sum()
            surplus += sign * (inside - (_by_cluster(degrees, labels) ** 2).sum() / volume)
            total += volume
    return float(surplus / total) if total else 0.0


def normalized_cut(graph: Graph, labels: Ints) -> float:
    """The sum of each cluster's cut over its volume. A cluster without edges adds nothing."""
    graph = graph.rescaled()
    cuts = _by_cluster(outer_degrees(graph, labels), labels)
    volumes = _by_cluster(graph.degrees(), labels)
    return float((cuts[volumes > 0] / volumes[volumes > 0]).sum())


def cut_scores(graph: Graph, labels: Ints) -> dict[str, float]:
    return {"ncut": normalized_cut(graph, labels), "modularity": modularity(graph, labels)}


def _by_cluster(values: Floats, labels: Ints) -> Floats:
    placed = labels != NO_CLUSTER
    return np.bincount(labels[placed], values[placed])
