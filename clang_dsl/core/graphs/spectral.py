"""Spectral clustering (Ng, Jordan and Weiss 2002)."""

from __future__ import annotations

import heapq

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.hard import hcm
from clang_dsl.core.constraints import require_objects
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.fit import Fit
from clang_dsl.core.graphs.eigenvectors import embedding
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.quality import cut_scores
from clang_dsl.errors import counted


def fit(graph: Graph, *, rng: np.random.Generator, c: int, restarts: int) -> Fit:
    require_objects(graph.n, c)
    labels = whole_components(graph, c)
    if labels is None:
        labels = by_direction(embedding(graph, c, rng), rng, restarts)
    scores = cut_scores(graph, labels)
    return Fit(labels, scores["ncut"], scores=scores, notes=component_notes(graph, c))


def by_direction(vectors: Floats, rng: np.random.Generator, restarts: int) -> Ints:
    """k-means on the rows scaled to length 1, with a cluster per column."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    points = PointSpace(vectors / np.where(lengths > 0, lengths, 1))
    return hcm(points, c=vectors.shape[1], rng=rng, restarts=restarts).labels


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


def component_notes(graph: Graph, c: int) -> tuple[str, ...]:
    """Splitting off a component costs nothing, which surprises when it is a stray node."""
    sizes = np.bincount(graph.components())
    alone = int((sizes == 1).sum())
    if c > 1 and alone:
        return (
            f"{counted(alone, 'node')} without edges can take up clusters at no cost;"
            " keep where (degree > 0) leaves them out",
        )
    if len(sizes) > c > 1:
        return (
            f"the graph falls into {len(sizes):,} unconnected parts, so nothing in it says which"
            f" of them share a cluster; c={len(sizes)} keeps them apart",
        )
    return ()
