"""Clustering disconnected graphs: separate components, and isolated nodes."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from clang_dsl.core.arrays import Bools, Ints
from clang_dsl.core.constraints.pairs import Conflict
from clang_dsl.core.fit import Fit
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.quality import modularity
from clang_dsl.errors import counted


def whole_components(graph: Graph, c: int) -> Ints | None:
    """c clusters of about equal size that cut no edge, if the graph has enough components."""
    if c == 1:
        return np.zeros(graph.n, int)
    component = graph.components()
    sizes = np.bincount(component)
    if len(sizes) < c:
        return None
    labels = np.empty(len(sizes), int)
    clusters = [(0, label) for label in range(c)]
    for index in np.argsort(-sizes, kind="stable"):
        size, labels[index] = clusters[0]
        heapq.heapreplace(clusters, (size + sizes[index], labels[index]))
    return labels[component]


def cut_without_isolated(
    graph: Graph, isolated: Bools, c: int, most: int, cut: Callable[[Graph, int], Fit]
) -> Fit:
    """Cut the graph without its `isolated` nodes into at most `most` clusters, then label those.

    An isolated node costs nothing to split off, so a few of them would take all the clusters.
    """
    rest, count = graph.among(~isolated), min(c, most)
    fit = cut(rest, count) if count else Fit(np.zeros(0, int), 0.0)
    if isolated.any() and count == c and _two_belong_together(rest, fit.labels, c):
        with suppress(Conflict):
            fewer = cut(rest, c - 1)
            if modularity(rest, fewer.labels) > modularity(rest, fit.labels):
                fit, count = fewer, c - 1
    notes = []
    if 1 < count < (parts := len(np.bincount(rest.components()))):
        notes.append(
            f"the graph falls into {parts:,} unconnected parts, and no edge says which of them"
            " should share a cluster; leiden keeps them all apart"
        )
    labels = np.empty(graph.n, int)
    labels[~isolated] = fit.labels
    if isolated.any() and count < c:
        labels[isolated] = count + np.arange(isolated.sum()) % (c - count)
        notes.append(isolated_note(isolated, "kept apart from the rest"))
    elif isolated.any():
        labels[isolated] = np.bincount(fit.labels).argmin()
        notes.append(isolated_note(isolated, "put with the smallest cluster"))
    return fit._replace(labels=labels, notes=tuple(notes))


def isolated_note(isolated: Bools, fate: str) -> str:
    nodes = counted(int(isolated.sum()), "node")
    return f"{nodes} without edges: {fate}; keep where (degree > 0) leaves such nodes out"


def _two_belong_together(graph: Graph, labels: Ints, c: int) -> bool:
    """Whether some two clusters share more weight than chance would give them."""
    graph = graph.rescaled()
    volumes = np.bincount(labels, graph.degrees())
    _, low, high, weights = graph.merged(labels, c)
    return bool((weights * volumes.sum() > volumes[low] * volumes[high]).any())
