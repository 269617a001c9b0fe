"""Spectral clustering (Shi and Malik 2000; Ng, Jordan and Weiss 2002)."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.hard import inner_kmeans
from clang_dsl.core.constraints.groups import require_objects
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.fit import Fit
from clang_dsl.core.graphs.disconnected import cut_without_isolated, whole_components
from clang_dsl.core.graphs.eigenvectors import embedding
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.quality import cut_scores, normalized_cut

UNEVEN = 1e3  # if rows differ this much in length, k-means cannot tell the short ones apart


def fit(graph: Graph, *, rng: np.random.Generator, c: int, restarts: int) -> Fit:
    def cut(part: Graph, count: int) -> Fit:
        labels = whole_components(part, count)
        return Fit(_by_eigenvectors(part, count, rng, restarts) if labels is None else labels)

    require_objects(graph.n, c)
    isolated = graph.isolated()
    found = cut_without_isolated(graph, isolated, c, graph.n - int(isolated.sum()), cut)
    scores = cut_scores(graph, found.labels)
    return found._replace(objective=scores["ncut"], scores=scores)


def normalised_kmeans(vectors: Floats, rng: np.random.Generator, restarts: int) -> Ints:
    """k-means on the rows scaled to length 1, with a cluster per column."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return _kmeans(vectors / np.where(lengths > 0, lengths, 1), rng, restarts)


def _by_eigenvectors(graph: Graph, c: int, rng: np.random.Generator, restarts: int) -> Ints:
    """Run k-means on the embedding with and without normalised rows, and keep the lower cut."""
    vectors = embedding(graph, c, rng)
    found = [normalised_kmeans(vectors, rng, restarts)]
    sizes = np.abs(vectors).max(axis=1)
    if sizes.max() < UNEVEN * sizes.min():
        found.append(_kmeans(vectors / sizes.max(), rng, restarts))
    return min(found, key=lambda labels: normalized_cut(graph, labels))


def _kmeans(rows: Floats, rng: np.random.Generator, restarts: int) -> Ints:
    return inner_kmeans(PointSpace(rows), rows.shape[1], rng, restarts).labels
