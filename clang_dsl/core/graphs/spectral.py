"""Spectral clustering (Ng, Jordan and Weiss 2002)."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.hard import hcm
from clang_dsl.core.constraints import require_objects
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.fit import Fit
from clang_dsl.core.graphs.eigenvectors import embedding
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.parts import around_strays, whole_components
from clang_dsl.core.graphs.quality import cut_scores


def fit(graph: Graph, *, rng: np.random.Generator, c: int, restarts: int) -> Fit:
    def cut(part: Graph, count: int) -> Fit:
        labels = whole_components(part, count)
        if labels is None:
            labels = by_direction(embedding(part, count, rng), rng, restarts)
        return Fit(labels)

    require_objects(graph.n, c)
    strays = graph.isolated()
    found = around_strays(graph, strays, c, graph.n - int(strays.sum()), cut)
    scores = cut_scores(graph, found.labels)
    return found._replace(objective=scores["ncut"], scores=scores)


def by_direction(vectors: Floats, rng: np.random.Generator, restarts: int) -> Ints:
    """k-means on the rows scaled to length 1, with a cluster per column."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    points = PointSpace(vectors / np.where(lengths > 0, lengths, 1))
    return hcm(points, c=vectors.shape[1], rng=rng, restarts=restarts).labels
