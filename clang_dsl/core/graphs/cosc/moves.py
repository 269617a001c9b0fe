"""Moving single vertices among all clusters, until no hard constraint is broken."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.constraints.groups import Groups
from clang_dsl.core.graphs.cosc.problem import FIRST_PENALTY, GAIN, CutProblem
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.quality import outer_degrees

PENALTIES = 12
SWEEPS = 50


def settle(problem: CutProblem, groups: Groups, labels: Ints, c: int) -> Ints:
    """Local search with a doubling penalty on hard pairs, then `repair` if any is still broken."""
    labels = refill(problem, labels, c)
    for doublings in range(PENALTIES):
        labels = descend(problem.softened(FIRST_PENALTY * 2**doublings), labels, c)
        if not problem.clashes(labels):
            return labels
    return repair(problem, groups, labels, c)


def repair(problem: CutProblem, groups: Groups, labels: Ints, c: int) -> Ints:
    """Labels that break no hard pair and leave no cluster empty, moving little volume."""
    moved = problem.volumes[:, None] * (labels[:, None] != np.arange(c))
    return refill(problem, groups.colour(moved), c)


def refill(problem: CutProblem, labels: Ints, c: int) -> Ints:
    """Fill each empty cluster with the vertex that is most weakly tied to its own."""
    labels = labels.copy()
    for cluster in np.flatnonzero(np.bincount(labels, minlength=c) == 0):
        looseness = outer_degrees(problem.graph, labels) / problem.volumes
        labels[np.where(np.bincount(labels)[labels] > 1, looseness, -1).argmax()] = cluster
    return labels


def descend(problem: CutProblem, labels: Ints, c: int) -> Ints:
    """Make all improving moves at once. If the cost does not fall, try the better half."""
    cost = problem.cost(labels, c)
    for _ in range(SWEEPS):
        costs = _costs_after_moves(problem, labels, c)
        targets, lowest = costs.argmin(axis=1), costs.min(axis=1)
        movers = np.flatnonzero(lowest < cost * (1 - GAIN))
        movers = movers[np.argsort(lowest[movers], kind="stable")]
        while len(movers):
            moved = labels.copy()
            moved[movers] = targets[movers]
            if (lower := problem.cost(moved, c)) < cost:
                labels, cost = moved, lower
                break
            movers = movers[: len(movers) // 2]
        else:
            break
    return labels


def _costs_after_moves(problem: CutProblem, labels: Ints, c: int) -> Floats:
    """n × c: the cost once that vertex alone has moved to that cluster."""
    vertices = np.arange(len(labels))
    ties, repulsion = _to_clusters(problem.graph, labels, c), _to_clusters(problem.soft, labels, c)
    degrees, own_ties = ties.sum(axis=1), ties[vertices, labels]
    cuts = np.bincount(labels, degrees - own_ties, c)
    volumes = np.bincount(labels, problem.volumes, c)
    alone = np.bincount(labels)[labels] == 1
    left_cut = cuts[labels] - degrees + 2 * own_ties
    left_volume = np.where(alone, 1.0, volumes[labels] - problem.volumes)
    joined_volume = volumes + problem.volumes[:, None]

    def total(numerators: Floats, left: Floats | float, joined: Floats | float) -> Floats:
        terms = numerators / volumes
        rest = terms.sum() - terms[labels] + left / left_volume
        return rest[:, None] - terms + joined / joined_volume

    costs = total(cuts, left_cut, cuts + degrees[:, None] - 2 * ties)
    if len(problem.soft.weights) or problem.lost:
        broken = problem.broken(labels) + repulsion - repulsion[vertices, labels, None]
        costs += 2 / c * broken * total(np.ones(c), 1.0, 1.0)
    costs[vertices, labels] = costs[alone] = np.inf
    return costs


def _to_clusters(graph: Graph, labels: Ints, c: int) -> Floats:
    """n × c: each vertex's weight to each cluster."""
    n, low, high, weights = graph
    forth = np.bincount(low * c + labels[high], weights, n * c)
    return (forth + np.bincount(high * c + labels[low], weights, n * c)).reshape(n, c)
