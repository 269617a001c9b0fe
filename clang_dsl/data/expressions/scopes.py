"""What the names in an expression stand for: among objects, edges, clusters or scores."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints, is_sparse
from clang_dsl.data.dataset import Column, Dataset, texts
from clang_dsl.data.moments import moments
from clang_dsl.data.payloads import Edges, Features
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.labeling import Labeling, medoid_ids
from clang_dsl.data.results.scores import AGAINST_TRUTH, Scores

Lazy = Mapping[str, Callable[[], Any]]
EMPTY: Mapping[str, Any] = MappingProxyType({})
CURRENT = "cluster"  # the key of the latest labeling, beside those named with `as`


class Scope(NamedTuple):
    size: int
    builtins: Lazy
    columns: Lazy = EMPTY
    conditions: Lazy = EMPTY  # built-ins that mean something else as a condition
    absent: Mapping[str, str] = EMPTY  # built-ins that are not here, and why
    members: Scope | None = None  # what mean() and the like run over, if not this scope
    groups: Ints | None = None  # each member's place in this scope

    def take(self, rows: Ints) -> Scope:
        """These entries alone. Each keeps its values, and mean() still runs over all."""

        def taken(lazy: Lazy) -> Lazy:
            return {name: partial(_rows_of, read, rows) for name, read in lazy.items()}

        parts = taken(self.builtins), taken(self.columns), taken(self.conditions)
        return Scope(len(rows), *parts, self.absent, members=self)


def object_scope(dataset: Dataset, labelings: Mapping[str, Labeling]) -> Scope:
    builtins: dict[str, Callable[[], Any]] = {"id": lambda: dataset.ids}
    if dataset.holds(Edges):
        ends = dataset.edges.sources, dataset.edges.targets
        builtins["degree"] = lambda: np.bincount(np.concatenate(ends), minlength=dataset.n)
    if dataset.holds(Features):
        builtins["variance"] = partial(_variances, dataset.values)
    builtins |= {name: labeling.labels for name, labeling in labelings.items()}
    conditions = {}
    if current := labelings.get(CURRENT):
        builtins["membership"] = current.own_memberships
        builtins["silhouette"] = current.silhouettes
        builtins["medoid"] = current.medoids
        conditions["medoid"] = current.is_medoid
    columns = _lazy(dataset.columns)
    if dataset.id_column:
        columns.setdefault(dataset.id_column, builtins["id"])
    if dataset.features and is_sparse(dataset.loaded_values):
        for place, name in enumerate(dataset.features):
            columns.setdefault(name, partial(_sparse_column, dataset.loaded_values, place))
    absent = dict.fromkeys(
        ["cluster", "membership", "silhouette", "medoid"], "`cluster` comes first"
    )
    absent |= {"degree": "only graphs have it", "variance": "only data with features has it"}
    return Scope(dataset.n, builtins, columns, conditions, absent)


def cluster_scope(clustering: Clustering, members: Scope) -> Scope:
    """An entry for each cluster number, 0 included."""
    numbers = range(len(clustering.sizes))
    builtins: Lazy = {
        "cluster": lambda: np.array(numbers),
        "name": lambda: texts([clustering.name(number) for number in numbers]),
        "size": lambda: clustering.sizes,
        "medoid": partial(medoid_ids, clustering),
        "top": lambda: texts([clustering.top(k) if clustering.sizes[k] else "" for k in numbers]),
    }
    return Scope(len(numbers), builtins, members=members, groups=clustering.labels)


def edge_scope(dataset: Dataset, labels: Ints | None) -> Scope:
    edges = dataset.edges
    builtins = {
        "source": lambda: dataset.ids[edges.sources],
        "target": lambda: dataset.ids[edges.targets],
        "weight": lambda: edges.weights,
    }
    if labels is not None:
        builtins["crossing"] = lambda: labels[edges.sources] != labels[edges.targets]
    absent = {"crossing": "`cluster` comes first"}
    return Scope(len(edges.weights), builtins, _lazy(edges.columns), absent=absent)


def link_scope(
    sources: Sequence[str], targets: Sequence[str], weights: Floats, crossing: Bools | bool
) -> Scope:
    """Edges that a view made."""
    known = {"source": texts(sources), "target": texts(targets), "weight": weights}
    return Scope(len(weights), _lazy({**known, "crossing": np.asarray(crossing)}))


def score_scope(scores: Scores, members: Scope) -> Scope:
    absent = dict.fromkeys(AGAINST_TRUTH, "name the known classes with truth= in `data` or `join`")
    others = ["objective", "rounds", "beta", "ncut", "modularity", "violations"]
    absent |= dict.fromkeys(others, f"this clustering has {', '.join(scores)}")
    groups = np.zeros(members.size, np.intp)
    return Scope(1, _lazy(scores), absent=absent, members=members, groups=groups)


def _lazy(values: Mapping[str, Any]) -> dict[str, Callable[[], Any]]:
    return {name: partial(values.__getitem__, name) for name in values}


def _rows_of(read: Callable[[], Column], rows: Ints) -> Column:
    return read()[rows]


def _sparse_column(matrix: Any, place: int) -> Column:
    return matrix[:, [place]].toarray().ravel()


def _variances(values: Any) -> Floats:
    """Over n − 1, as R and pandas have it."""
    if is_sparse(values):
        count = values.shape[1]
        plain = values.power(2).mean(axis=1) - values.mean(axis=1) ** 2
    else:
        count = (~np.isnan(values)).sum(axis=1)
        plain = moments(values, axis=1)[1] ** 2
    return np.maximum(plain, 0) * count / np.maximum(count - 1, 1)
