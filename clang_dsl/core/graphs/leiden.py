"""Communities by the Leiden algorithm (Traag, Waltman and van Eck 2019)."""

from __future__ import annotations

import numpy as np
from graspologic_native import leiden_csr

from clang_dsl.core.arrays import Ints
from clang_dsl.core.fit import Fit
from clang_dsl.core.graphs.disconnected import isolated_note
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.quality import cut_scores

MOST_TRIALS = 10
TRIAL_EDGES = 4000  # over all trials: small graphs can afford several


def fit(graph: Graph, *, rng: np.random.Generator, resolution: float, restarts: int | None) -> Fit:
    trials = restarts or min(max(TRIAL_EDGES // max(len(graph.weights), 1), 1), MOST_TRIALS)
    labels = communities(graph, rng, resolution, trials)
    scores = cut_scores(graph, labels)
    isolated = graph.isolated()
    notes = (isolated_note(isolated, "a cluster for each"),) if isolated.any() else ()
    used = {"restarts": trials}
    return Fit(labels, scores["modularity"], scores=scores, used=used, notes=notes)


def communities(graph: Graph, rng: np.random.Generator, resolution: float, trials: int) -> Ints:
    if not len(graph.weights):
        return np.arange(graph.n)
    weights, columns, starts = graph.rescaled().rows()
    _, found = leiden_csr(
        starts.astype(np.int64),
        columns.astype(np.int32),
        weights / weights.mean(),  # the library's randomness is in units of weight
        graph.n,
        resolution=resolution,
        iterations=2,
        seed=int(rng.integers(2**63)),
        trials=trials,
    )
    return np.unique([found[node] for node in range(graph.n)], return_inverse=True)[1]
