"""Hubs: nodes such as `utils`, which all parts of a graph use, and which so tie them together."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Bools, Ints
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.graphs.graph import Graph

TIMES_MEAN = 4  # a hub has this many times the mean number of neighbours
LEAST_NEIGHBOURS = 8
LEAST_DEPENDANTS = 3
MOST_AT_HOME = 0.6  # the share of a hub's neighbours that may be in its own community


def neighbour_counts(graph: Graph) -> Ints:
    return np.bincount(np.append(graph.low, graph.high), minlength=graph.n)


def most_connected(graph: Graph, count: int, free: Bools) -> Bools:
    """The `count` nodes with the most neighbours among the `free`. Weight breaks ties."""
    order = np.lexsort((-graph.rescaled().degrees(), -neighbour_counts(graph)))
    return np.isin(np.arange(graph.n), order[free[order]][:count])


def well_connected(graph: Graph) -> Bools:
    counts = neighbour_counts(graph)
    mean = counts.sum() / max(np.count_nonzero(counts), 1)
    return counts >= max(TIMES_MEAN * mean, LEAST_NEIGHBOURS)


def shared_among(graph: Graph, labels: Ints) -> Bools:
    """The nodes that serve many communities, unlike the leader of one."""
    inside = labels[graph.low] == labels[graph.high]
    at_home = graph._replace(weights=inside.astype(float)).degrees()
    return at_home <= MOST_AT_HOME * neighbour_counts(graph)


def with_dependants_placed(graph: Graph, labels: Ints, free: Bools) -> Ints:
    """Nodes whose only neighbours are hubs get a cluster for each hub, and not one each.

    If a hub has only a few of them, they join the cluster that uses it most.
    """
    hubs = labels == NO_CLUSTER
    nodes, others = np.append(graph.low, graph.high), np.append(graph.high, graph.low)
    left_alone = free & ~hubs & (np.bincount(nodes[~hubs[others]], minlength=graph.n) == 0)
    edges = np.flatnonzero(left_alone[nodes])
    # The heaviest edge decides, and then the rarest hub, which says most about the node.
    keys = neighbour_counts(graph)[others[edges]], -np.tile(graph.weights, 2)[edges]
    edges = edges[np.lexsort(keys)]
    dependants, firsts = np.unique(nodes[edges], return_index=True)
    hub_of, placed = others[edges[firsts]], labels.copy()
    placed[dependants] = labels.max() + 1 + hub_of
    for hub, count in zip(*np.unique(hub_of, return_counts=True), strict=True):
        users = labels[nodes[(others == hub) & ~(hubs | left_alone)[nodes]]]
        if count < LEAST_DEPENDANTS and len(users):
            placed[dependants[hub_of == hub]] = np.bincount(users).argmax()
    placed[~hubs] = np.unique(placed[~hubs], return_inverse=True)[1]
    return placed
