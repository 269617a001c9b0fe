"""The kinds of report. Each is a function from the state to a table."""

from __future__ import annotations

from itertools import combinations
from typing import Any

import numpy as np

from clang_dsl.core.validity.agreement import adjusted_rand
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, texts
from clang_dsl.data.expressions.evaluate import condition
from clang_dsl.data.expressions.scopes import CURRENT, cluster_scope, pair_scope
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.scores import Scores, mean_of_known
from clang_dsl.errors import CdotError
from clang_dsl.interpreter.commands.objects import dataset_of, labels_of, scope_of
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Table
from clang_dsl.syntax.values import Expression


def scores(state: State) -> Table:
    clustering = state.current.clustering
    rows = list(Scores(clustering).items())
    return _marked(Table("scores", ["score", "value"], rows), clustering)


def clusters(state: State, *, where: Expression | None) -> Table:
    clustering = state.current.clustering
    ids, silhouettes = clustering.dataset.ids, clustering.cohesion.silhouettes
    if (called := labels_of(clustering.dataset)) is not None:
        ids = called
    name_of = clustering.dataset.caption if clustering.dataset.prose else ids.__getitem__
    rows: list[list[Any]] = [
        [
            number,
            clustering.name(number),
            int(clustering.sizes[number]),
            name_of(clustering.medoid(number)),
            mean_of_known(silhouettes[clustering.members(number)]),
            clustering.top(number),
        ]
        for number in clustering.numbers
    ]
    if strays := int(clustering.sizes[0]) + clustering.hidden:
        rows.append([0, clustering.name(0), strays, None, None, None])
    header = ["cluster", "name", "size", "medoid", "silhouette", "top"]
    if where:
        objects = scope_of(state).take(np.flatnonzero(state.current.rows >= 0))
        holds = condition(where.term, cluster_scope(clustering, objects))
        rows = [row for row in rows if holds[row[0]]]
    return _marked(Table("clusters", header, rows), clustering)


def members(state: State, *, where: Expression | None) -> Table:
    labeling = state.current
    clustered = np.flatnonzero(labeling.rows >= 0)[labeling.clustering.typical_order]
    order = np.concatenate([clustered, np.flatnonzero(labeling.rows < 0)])
    if where:
        order = order[condition(where.term, scope_of(state))[order]]
    columns = {
        "cluster": labeling.labels(),
        "id": dataset_of(state).ids,
        "silhouette": labeling.silhouettes(),
    }
    if labeling.clustering.fit.memberships is not None:
        columns["membership"] = labeling.own_memberships()
    if labeling.clustering.names:
        columns["name"] = _names(labeling.clustering)[labeling.labels()]
    if (called := labels_of(dataset_of(state))) is not None:
        columns["label"] = called
    if prose := dataset_of(state).prose:
        columns["text"] = texts(list(map(prose.excerpt, range(len(prose.texts)))))
    rows = list(zip(*(column[order].tolist() for column in columns.values()), strict=True))
    return _marked(Table("members", list(columns), rows), labeling.clustering)


def links(state: State, *, where: Expression | None) -> Table:
    clustering, rows = state.current
    dataset, labels = clustering.dataset, clustering.labels
    if isinstance(edges := dataset.payload, Edges):
        title, sources, targets, weights = "links", edges.sources, edges.targets, edges.weights
    else:
        title, (_, sources, targets, weights) = "links between nearest neighbours", clustering.graph
    listed = labels[sources] != labels[targets]
    if where:
        objects = scope_of(state).take(np.flatnonzero(rows >= 0))
        own = edges.columns if isinstance(edges, Edges) else {}
        listed &= condition(
            where.term, pair_scope(dataset, objects, sources, targets, weights, own)
        )
    order = np.flatnonzero(listed)
    order = order[np.lexsort((labels[targets[order]], labels[sources[order]]))]
    ends = {"source": sources[order], "target": targets[order]}
    columns = {end: dataset.ids[at] for end, at in ends.items()}
    columns |= {f"{end} cluster": labels[at] for end, at in ends.items()}
    columns["weight"] = weights[order]
    if clustering.names:
        columns |= {f"{end} name": _names(clustering)[labels[at]] for end, at in ends.items()}
    if (called := labels_of(dataset)) is not None:
        columns |= {f"{end} label": called[at] for end, at in ends.items()}
    cells = zip(*(column.tolist() for column in columns.values()), strict=True)
    return Table(title, list(columns), list(cells))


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
    header = ["name", "method", *kinds, *(f"ari with {name}" for name in named)]
    return _marked(Table("comparison", header, rows), *(it.clustering for it in named.values()))


def _names(clustering: Clustering) -> Column:
    return texts([clustering.name(number) for number in range(len(clustering.sizes))])


def _marked(table: Table, *clusterings: Clustering) -> Table:
    """Marks sampled silhouettes in a column, because a saved table has no title."""
    if not any(it.cohesion.sampled for it in clusterings):
        return table
    is_by_score = table.header[0] == "score"
    rows = [[*it, as_text(not is_by_score or it[0] == "silhouette")] for it in table.rows]
    title = f"{table.title} (silhouettes are measured against a sample)"
    return Table(title, [*table.header, "sampled"], rows)
