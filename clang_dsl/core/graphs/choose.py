"""Choosing c for a graph cut: by modularity, or by the c after which the normalised cut jumps."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from clang_dsl.core.constraints.groups import require_objects
from clang_dsl.core.constraints.pairs import Conflict
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import Choice, Fit
from clang_dsl.core.graphs.disconnected import whole_components
from clang_dsl.core.graphs.eigenvectors import embedding
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.neighbours import NeighbourGraph
from clang_dsl.core.graphs.null_model import LIKE_CHANCE, beats_chance
from clang_dsl.core.graphs.quality import cut_scores
from clang_dsl.core.graphs.spectral import normalised_kmeans
from clang_dsl.core.validity.structure import (
    NO_STRUCTURE,
    has_structure,
    many_clusters,
    mean_silhouette,
)
from clang_dsl.progress import track

MOST_CLUSTERS = 10  # for c=auto
FULL_SEARCH = 200_000  # the sum of c × edges, up to which the method itself runs at every c
FIT_EDGES = 1000  # a run's fixed cost, in edges
PLATEAU = 0.95  # no clear peak if the last c has this share of the best modularity
JUMP = 2.5  # the growth in ncut / (c − 1) that counts as a jump
MODULAR = 0.3  # the least modularity at which a jump counts
SAMPLE = 1500  # objects, for silhouettes

FitAtC = Callable[[Graph, int], Fit]
Fits = Mapping[int, Fit]  # by c


def by_modularity(
    fit: FitAtC, graph: Graph, counts: range | None, *, rng: np.random.Generator, may_sample: bool
) -> Fit:
    """Fit at the best c that the constraints allow. It never samples, as that would cut edges."""
    space = graph.space if isinstance(graph, NeighbourGraph) else None
    if counts is None and space and (many := many_clusters(space)):
        counts = range(many - 1, many + 2)
    if counts is None:
        counts = range(min(2, graph.n), max(min(MOST_CLUSTERS, graph.n // 2), 2) + 1)
    require_objects(graph.n, counts[0])
    counts = range(counts.start, min(counts.stop, graph.n + 1))
    runs = _Runs(fit, graph)
    linked = graph.among(~graph.isolated())
    work = sum(counts) * (len(graph.weights) + FIT_EDGES)
    estimated = work > FULL_SEARCH and counts[0] < min(counts[-1], linked.n)
    if estimated:
        fits = _spectral_cuts(linked, range(counts.start, min(counts.stop, linked.n + 1)), rng)
    else:
        fits = {c: found for c in track("choosing c", counts) if (found := runs.at(c))}
    while fits:
        c, choice = _for_neighbours(fits, space, rng) if space else _for_edges(fits, graph, rng)
        if found := runs.at(c):
            reason = choice.reason
            if estimated and choice.clear:
                reason += " (each c was scored by a quick spectral cut, without constraints)"
            return found._replace(choice=choice._replace(reason=reason))
        del fits[c]
    raise runs.conflicts[min(runs.conflicts)]


class _Runs:
    """The method's result at each c, found once."""

    def __init__(self, fit: FitAtC, graph: Graph) -> None:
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


def _spectral_cuts(graph: Graph, counts: range, rng: np.random.Generator) -> dict[int, Fit]:
    vectors = embedding(graph, counts[-1], rng)
    fits = {}
    for c in track("choosing c", counts):
        labels = whole_components(graph, c)
        labels = normalised_kmeans(vectors[:, :c], rng, 3) if labels is None else labels
        fits[c] = Fit(labels, scores=cut_scores(graph, labels))
    return fits


def _for_edges(fits: Fits, graph: Graph, rng: np.random.Generator) -> tuple[int, Choice]:
    scores = _scores(fits)
    modularity = scores["modularity"]
    c, last = _best(modularity), max(fits)
    reason = f"c={c} has the highest modularity, {modularity[c]:.3f}"
    # Slicing compact groups keeps adding a little modularity, but at a sharply higher cut.
    jump = _last_jump({k: fit for k, fit in fits.items() if k <= c + 1})
    if jump and jump < c and modularity[last] >= PLATEAU * modularity[c]:
        c, reason = jump, f"modularity has no clear peak, and after c={jump} the cut jumps"
    clear = c > 1 and beats_chance(graph, rng)
    if clear and c == last and len(fits) > 1:
        reason += "; it is the largest c tried, and leiden may find more clusters"
    return c, Choice("modularity", scores, reason if clear else LIKE_CHANCE, clear)


def _for_neighbours(fits: Fits, space: Space, rng: np.random.Generator) -> tuple[int, Choice]:
    """Choose by the cut's jump or by silhouette: in a neighbour graph even noise is modular."""
    scores = _scores(fits)
    if (c := _last_jump(fits)) and has_structure(space):
        return c, Choice("ncut", scores, f"after c={c} the cut jumps")
    rows = np.sort(rng.choice(space.n, min(space.n, SAMPLE), replace=False))
    sample = space if len(rows) == space.n else space.take(rows)
    sample.matrix()
    widths = {c: mean_silhouette(sample, fit.labels[rows], rng) for c, fit in fits.items()}
    c = _best(widths)
    reason = f"the cut never jumps, and c={c} has the best silhouette"
    clear = has_structure(space)
    scores["silhouette"] = widths
    return c, Choice("silhouette", scores, reason if clear else NO_STRUCTURE, clear)


def _last_jump(fits: Fits) -> int | None:
    """The largest c after which a further cluster has to cut through a group."""
    cuts = {c: fit.scores["ncut"] / (c - 1) for c, fit in fits.items() if c > 1}
    jumps = (c for c in cuts if cuts.get(c + 1, 0) > JUMP * cuts[c])
    return max((c for c in jumps if fits[c].scores["modularity"] >= MODULAR), default=None)


def _scores(fits: Fits) -> dict[str, dict[int, float]]:
    return {name: {c: fits[c].scores[name] for c in fits} for name in ("modularity", "ncut")}


def _best(scores: Mapping[int, float]) -> int:
    return max(scores, key=lambda c: round(scores[c], 12))  # ties go to the lower c
