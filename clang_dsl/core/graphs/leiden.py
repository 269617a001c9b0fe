"""Communities by the Leiden algorithm (Traag, Waltman and van Eck 2019)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from graspologic_native import leiden_csr

from clang_dsl.core.arrays import Bools, Ints
from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.core.graphs import hubs as hub_rules
from clang_dsl.core.graphs.disconnected import isolated_note
from clang_dsl.core.graphs.graph import Graph, WholeGraph
from clang_dsl.core.graphs.quality import cut_scores
from clang_dsl.errors import CdotError

MOST_TRIALS = 10
TRIAL_EDGES = 4000  # over all trials: small graphs can afford several
LARGE = 30_000  # nodes; on more, the library's one move at a time waits on memory
LIGHT_LOOPS = 0.01  # loops with less than this share of the weight do not steer the search


def fit(
    graph: Graph,
    *,
    rng: np.random.Generator,
    resolution: float,
    restarts: int | None,
    hubs: int | str,
    pairs: Sequence[Pair] = (),
) -> Fit:
    whole = WholeGraph.around(graph)
    trials = restarts or min(max(TRIAL_EDGES // max(len(graph.weights), 1), 1), MOST_TRIALS)
    free = np.ones(graph.n, bool)  # a node with a constraint stays in a cluster
    free[[end for pair in pairs for end in pair[:2]]] = False
    aside = _hubs(graph, hubs, free, rng)
    if aside.any():
        place = (np.cumsum(~aside) - 1).tolist()
        pairs = [pair._replace(a=place[pair.a], b=place[pair.b]) for pair in pairs]
        labels = np.full(graph.n, NO_CLUSTER)
        labels[~aside] = _search(whole.part(~aside), pairs, rng, resolution, trials)
        labels = hub_rules.with_dependants_placed(graph, labels, free)
    else:
        labels = _search(whole, pairs, rng, resolution, trials)
    scores = cut_scores(graph, labels)
    isolated = graph.isolated() & whole.negative.isolated() & free & ~aside
    notes = (isolated_note(isolated, "a cluster for each"),) if isolated.any() else ()
    used = {"restarts": trials, "hubs": int(aside.sum()) or "none"}
    return Fit(labels, scores["modularity"], scores=scores, used=used, notes=notes)


def communities(graph: Graph, rng: np.random.Generator, resolution: float, trials: int) -> Ints:
    if not len(graph.weights):
        return np.arange(graph.n)
    if graph.n > LARGE:
        from clang_dsl.core.graphs.regrouping import Units, improved

        units = Units.of(WholeGraph.around(Graph(*graph)), resolution, np.empty((0, 2), int))
        runs = (improved(units, np.arange(graph.n), rng) for _ in range(trials))
        return max(runs, key=units.quality)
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


def _hubs(graph: Graph, hubs: int | str, free: Bools, rng: np.random.Generator) -> Bools:
    if isinstance(hubs, int):
        if hubs > (most := min(int(free.sum()), graph.n - 1)):
            raise CdotError(
                f"cannot set {hubs:,} of {graph.n:,} nodes aside as hubs",
                hints=[f"use hubs=auto, or at most {most:,}"],
            )
        return hub_rules.most_connected(graph, hubs, free)
    found = hub_rules.well_connected(graph) & free & (hubs == "auto")
    if found.any():
        # With a generator of its own, finding no hub gives the result of hubs=none.
        first = communities(graph, rng.spawn(1)[0], resolution=1.0, trials=1)
        found &= hub_rules.shared_among(graph, first)
    return found


def _search(
    graph: WholeGraph,
    pairs: Sequence[Pair],
    rng: np.random.Generator,
    resolution: float,
    trials: int,
) -> Ints:
    (edges, loops), _ = graph.sides()
    has_loops = loops.sum() > LIGHT_LOOPS * edges.weights.sum()
    if not (pairs or len(graph.negative.weights) or has_loops):
        return communities(graph, rng, resolution, trials)
    from clang_dsl.core.graphs.regrouping import Units, improved

    group, apart = _linked_groups(graph.n, pairs)
    units = Units.of(graph, resolution, apart).merged(group)
    firsts = np.unique(group, return_index=True)[1]
    # Cannot-links can trap the search, so every second start is at random.
    starts = (
        rng.integers(1 + trial, size=len(firsts))
        if trial % 2
        else communities(graph, rng, resolution, 1)[firsts]
        for trial in range(trials)
    )
    runs = (improved(units, _parted(start, group[apart], rng), rng) for start in starts)
    return max(runs, key=units.quality)[group]


def _parted(labels: Ints, apart: Ints, rng: np.random.Generator) -> Ints:
    """One end of each broken cannot-link gets a cluster of its own."""
    clashes = rng.permuted(apart[np.equal(*labels[apart.T])], axis=1)[:, 0]
    labels[clashes] = labels.max() + 1 + np.arange(len(clashes))
    return labels


def _linked_groups(n: int, pairs: Sequence[Pair]) -> tuple[Ints, Ints]:
    """Each node's must-link group, and the cannot-links. With any number of clusters, only a
    cannot-link inside a group is a conflict."""
    from clang_dsl.core.components import components
    from clang_dsl.core.constraints.conflicts import ConflictExplainer

    links = np.array([pair[:3] for pair in pairs], int).reshape(-1, 3)
    must, cannot = links[links[:, 2] == 1, :2], links[links[:, 2] == 0, :2]
    group = components(n, must[:, 0], must[:, 1])
    if np.equal(*group[cannot.T]).any():
        raise ConflictExplainer(pairs, group.tolist()).contradiction()
    return group, cannot
