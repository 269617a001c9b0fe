"""Choosing c for a cut, by modularity."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from clang_dsl.core.constraints import require_objects
from clang_dsl.core.fit import Choice, Fit
from clang_dsl.core.graphs.chance import beats_chance
from clang_dsl.core.graphs.eigenvectors import embedding
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.parts import whole_components
from clang_dsl.core.graphs.quality import cut_scores
from clang_dsl.core.graphs.spectral import by_direction
from clang_dsl.core.pairs import Conflict
from clang_dsl.progress import track

MOST_CLUSTERS = 10  # for c=auto
FULL_SEARCH = 200_000  # the sum of c × edges, up to which the method itself runs at every c
FIT_EDGES = 1000  # a run's fixed cost, in edges
PLATEAU = 0.95  # of the best modularity
JUMP = 3.0  # in the mean cut of a cluster
MODULAR = 0.3

Method = Callable[[Graph, int], Fit]
Scores = Mapping[int, Mapping[str, float]]  # by c, then by name


def by_modularity(
    fit: Method, graph: Graph, counts: range | None, *, rng: np.random.Generator, may_sample: bool
) -> Fit:
    """Skips each c that the constraints rule out. A graph is never sampled: that would cut it."""
    if counts is None:
        counts = range(min(2, graph.n), max(min(MOST_CLUSTERS, graph.n // 2), 2) + 1)
    require_objects(graph.n, counts[0])
    counts = range(counts.start, min(counts.stop, graph.n + 1))
    runs = _Runs(fit, graph)
    linked = graph.among(~graph.isolated())
    work = sum(counts) * (len(graph.weights) + FIT_EDGES)
    estimated = work > FULL_SEARCH and counts[0] < min(counts[-1], linked.n)
    if estimated:
        scores = _spectral_scores(linked, range(counts.start, min(counts.stop, linked.n + 1)), rng)
    else:
        scores = {c: found.scores for c in track("choosing c", counts) if (found := runs.at(c))}
    while scores:
        c, reason = _pick(scores)
        if found := runs.at(c):
            if estimated:
                reason += " (each c was scored by a quick spectral cut, without constraints)"
            table = {name: {k: scores[k][name] for k in scores} for name in ("modularity", "ncut")}
            clear = c > 1 and beats_chance(graph, rng)
            return found._replace(choice=Choice("modularity", table, reason, clear))
        del scores[c]
    raise runs.conflicts[min(runs.conflicts)]


class _Runs:
    """The method's result at each c, found once."""

    def __init__(self, fit: Method, graph: Graph) -> None:
        self._fit, self._graph = fit, graph
        self._fits: dict[int, Fit] = {}
        self.conflicts: dict[int, Conflict] = {}

    def at(self, c: int) -> Fit | None:
        if c not in self._fits and c not in self.conflicts:
            try:
                self._fits[c] = self._fit(self._graph, c)
            except Conflict as conflict:
                self.conflicts[c] = conflict
        return self._fits.get(c)


def _spectral_scores(
    graph: Graph, counts: range, rng: np.random.Generator
) -> dict[int, Mapping[str, float]]:
    vectors = embedding(graph, counts[-1], rng)
    scores: dict[int, Mapping[str, float]] = {}
    for c in track("choosing c", counts):
        labels = whole_components(graph, c)
        scores[c] = cut_scores(
            graph, by_direction(vectors[:, :c], rng, 3) if labels is None else labels
        )
    return scores


def _pick(scores: Scores) -> tuple[int, str]:
    modularity = {c: round(scores[c]["modularity"], 12) for c in scores}  # ties go to the lower c
    best, last = max(modularity, key=modularity.__getitem__), max(scores)
    # Slicing compact groups keeps adding a little modularity, but at a sharply higher cut.
    if modularity[last] >= PLATEAU * modularity[best]:
        for c in range(best, 1, -1):
            if c in scores and c + 1 in scores and modularity[c] >= MODULAR:
                jumps = scores[c + 1]["ncut"] / (c + 1) > JUMP * scores[c]["ncut"] / c
                if jumps and c < best:
                    return c, f"modularity has no clear peak, and after c={c} the cut jumps"
                if jumps:
                    break
    reason = f"c={best} has the highest modularity, {modularity[best]:.3f}"
    if best == last and len(scores) > 1:
        reason += "; it is the largest c tried, and leiden may find more clusters"
    return best, reason
