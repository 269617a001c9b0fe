"""The kinds of report. Each is a function from the state to a table."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from clang_dsl.core.validity.agreement import adjusted_rand
from clang_dsl.data.expressions.scopes import CURRENT
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.scores import Scores, mean_of_known
from clang_dsl.errors import CdotError
from clang_dsl.interpreter.commands.objects import dataset_of
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Table


def scores(state: State) -> Table:
    clustering = state.current.clustering
    rows = list(Scores(clustering).items())
    return Table(f"scores{_sampling(clustering)}", ["score", "value"], rows)


def clusters(state: State) -> Table:
    clustering = state.current.clustering
    ids, silhouettes = clustering.dataset.ids, clustering.cohesion.silhouettes
    rows: list[list[object]] = [
        [
            number,
            clustering.name(number),
            int(clustering.sizes[number]),
            ids[clustering.medoid(number)],
            mean_of_known(silhouettes[clustering.members(number)]),
            clustering.top(number),
        ]
        for number in clustering.numbers
    ]
    if strays := int(clustering.sizes[0]) + clustering.hidden:
        rows.append([0, clustering.name(0), strays, None, None, None])
    header = ["cluster", "name", "size", "medoid", "silhouette", "top"]
    return Table(f"clusters{_sampling(clustering)}", header, rows)


def members(state: State) -> Table:
    labeling = state.current
    clustered = np.flatnonzero(labeling.rows >= 0)[labeling.clustering.typical_order]
    order = np.concatenate([clustered, np.flatnonzero(labeling.rows < 0)])
    columns = {
        "cluster": labeling.labels(),
        "id": dataset_of(state).ids,
        "silhouette": labeling.silhouettes(),
    }
    if labeling.clustering.fit.memberships is not None:
        columns["membership"] = labeling.own_memberships()
    rows = list(zip(*(column[order].tolist() for column in columns.values()), strict=True))
    return Table(f"members{_sampling(labeling.clustering)}", list(columns), rows)


def profiles(state: State) -> Table:
    clustering = state.current.clustering
    rows = [
        [k, it.text, "share" if it.is_share else "mean", it.inside, it.overall, it.effect]
        for k in clustering.numbers
        for it in clustering.profiles.traits(k)
    ]
    if not clustering.numbers:
        raise CdotError("no cluster was found, so there are no profiles")
    if not rows:
        raise CdotError(
            f"{clustering.dataset.name} has no columns or words that could set a cluster apart",
            hints=["`report clusters` and `report members` work on any data"],
        )
    header = ["cluster", "trait", "measure", "in cluster", "overall", "effect"]
    if clustering.profiles.are_words:  # they are ranked, and have no effect size
        return Table("profiles", header[:-1], [row[:-1] for row in rows])
    return Table("profiles (effect: standard deviations from the other clusters)", header, rows)


def links(state: State) -> Table:
    clustering = state.current.clustering
    ids, labels, edges = clustering.dataset.ids, clustering.labels, clustering.dataset.payload
    if isinstance(edges, Edges):
        title, sources, targets, weights = "links", edges.sources, edges.targets, edges.weights
    else:
        title, (_, sources, targets, weights) = "links between nearest neighbours", clustering.graph
    crossing = np.flatnonzero(labels[sources] != labels[targets])
    crossing = crossing[np.lexsort((labels[targets[crossing]], labels[sources[crossing]]))]
    columns = ids[sources], ids[targets], labels[sources], labels[targets], weights
    rows = list(zip(*(column[crossing].tolist() for column in columns), strict=True))
    return Table(title, ["source", "target", "source cluster", "target cluster", "weight"], rows)


def steps(state: State) -> Table:
    rounds = state.current.clustering.steps
    header = ["round", "phase", "objective", "moves", "beta"]
    width = len(header) - all(step.beta is None for step in rounds)
    rows = [
        [count, step.phase, float(step.objective), int(step.moves), step.beta][:width]
        for count, step in enumerate(rounds)
    ]
    return Table("steps", header[:width], rows)


def comparison(state: State) -> Table:
    named = {name: it for name, it in state.labelings.items() if name != CURRENT}
    latest = state.labelings.get(CURRENT)
    if latest and all(latest.clustering.fit is not it.clustering.fit for it in named.values()):
        named["latest"] = latest
    if len(named) < 2:
        hints = ["name them: cluster kmeans c=3 as km; cluster ward c=3 as tree"]
        raise CdotError("a comparison needs two clusterings", hints=hints)
    scored = {name: Scores(it.clustering) for name, it in named.items()}
    kinds = list(dict.fromkeys(kind for found in scored.values() for kind in found))
    labels = {name: labeling.labels() for name, labeling in named.items()}
    agreement = {frozenset([name]): 1.0 for name in named}
    for first, second in combinations(named, 2):
        agreement[frozenset([first, second])] = adjusted_rand(labels[first], labels[second])
    rows = [
        [
            name,
            labeling.clustering.method.name,
            *map(scored[name].get, kinds),
            *(agreement[frozenset([name, other])] for other in named),
        ]
        for name, labeling in named.items()
    ]
    return Table("comparison", ["name", "method", *kinds, *(f"ari with {n}" for n in named)], rows)


def _sampling(clustering: Clustering) -> str:
    return " (silhouettes are measured against a sample)" if clustering.cohesion.sampled else ""
