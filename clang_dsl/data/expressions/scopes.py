"""What the names in an expression stand for: among objects, edges, clusters or scores."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from clang_dsl.catalog.functions import OF_CLUSTERING
from clang_dsl.core.arrays import Bools, Floats, Ints, is_sparse
from clang_dsl.data.dataset import Column, Dataset, texts
from clang_dsl.data.moments import moments
from clang_dsl.data.payloads import Edges, Features
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.labeling import Labeling, medoid_ids
from clang_dsl.syntax.written import object_id

if TYPE_CHECKING:
    from clang_dsl.data.results.scores import Scores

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

    #: Scopes that `source.NAME` reads, each with every entry's place in it.
    related: Mapping[str, tuple[Scope, Ints]] = EMPTY
    #: The names that hold ids, each with a check that a typed id exists.
    ids: Mapping[str, Callable[[str], None]] = EMPTY

    def take(self, rows: Ints) -> Scope:
        """These entries alone. Each keeps its values, and mean() still runs over all."""

        def taken(lazy: Lazy) -> Lazy:
            return {name: partial(_rows_of, read, rows) for name, read in lazy.items()}

        parts = taken(self.builtins), taken(self.columns), taken(self.conditions)
        return Scope(len(rows), *parts, self.absent, members=self, ids=self.ids)


def object_scope(
    dataset: Dataset,
    labelings: Mapping[str, Labeling],
    check_id: Callable[[str], None] | None = None,
) -> Scope:
    columns = _lazy(dataset.columns)
    if dataset.id_column:
        columns.setdefault(dataset.id_column, lambda: dataset.ids)
    own: dict[str, Callable[[], Any]] = {"id": lambda: dataset.ids}
    if dataset.holds(Edges):
        own |= _graph_names(dataset)
    if dataset.holds(Features):
        own["variance"] = partial(_variances, dataset.values)
    builtins, conditions = _unshadowed(own, columns), {}
    holders = ["id"] * ("id" in builtins) + [dataset.id_column or ""]
    if dataset.features and is_sparse(dataset.loaded_values):
        for place, name in enumerate(dataset.features):  # a word hides neither id nor variance
            columns.setdefault(name, partial(_sparse_column, dataset.loaded_values, place))
    if current := labelings.get(CURRENT):
        clusters = _cluster_names(current.clustering)
        of_own = {name: partial(_of_own, clusters[name], current) for name in ("name", "size")}
        of_own["stability"] = partial(Labeling.stabilities, current)
        if (unusual := current.clustering.unusual) is not None:
            of_own["unusual"] = partial(current.spread, unusual, True)
        builtins |= _unshadowed(of_own, columns)
        builtins["membership"] = current.own_memberships
        builtins["silhouette"] = current.silhouettes
        builtins["medoid"] = current.medoids
        conditions["medoid"] = current.is_medoid
    builtins |= {name: labeling.labels for name, labeling in labelings.items()}
    absent = dict.fromkeys([*OF_CLUSTERING, "name", "size", "stability"], "`cluster` comes first")
    absent |= dict.fromkeys(
        ["degree", "in_degree", "out_degree", "subgraph"], "only graphs have it"
    )
    absent["unusual"] = "`cluster like` gives it"
    absent["variance"] = "only data with features has it"
    ids = {name.casefold(): check_id for name in holders} if check_id else {}
    return Scope(dataset.n, builtins, columns, conditions, absent, ids=ids)


def _graph_names(dataset: Dataset) -> Lazy:
    edges = dataset.edges

    def count(*ends: Ints) -> Ints:
        return np.bincount(np.concatenate(ends), minlength=dataset.n)

    both = partial(count, edges.sources, edges.targets)
    return {
        "degree": both,
        "in_degree": partial(count, edges.targets) if edges.directed else both,
        "out_degree": partial(count, edges.sources) if edges.directed else both,
        "subgraph": partial(_innermost_boxes, dataset),
    }


def _innermost_boxes(dataset: Dataset) -> Column:
    subgraphs = dataset.edges.dot.subgraphs if dataset.edges.dot else ()
    boxes = sorted((it for it in subgraphs if it.is_box), key=lambda box: len(box.path))
    titles = {object_id(node): title for it in boxes for title in [it.title] for node in it.nodes}
    return texts([titles.get(name) for name in dataset.ids.tolist()])


def _unshadowed(builtins: Lazy, columns: Lazy) -> dict[str, Callable[[], Any]]:
    """A column wins over a built-in, so that a new built-in never changes what a script means."""
    taken = set(map(str.casefold, columns))
    return {name: read for name, read in builtins.items() if name not in taken}


def _of_own(by_cluster: Callable[[], Column], labeling: Labeling) -> Column:
    return by_cluster()[labeling.labels()]


def cluster_scope(clustering: Clustering, members: Scope) -> Scope:
    """An entry for each cluster number, 0 included."""
    names = _cluster_names(clustering)
    return Scope(len(clustering.sizes), names, members=members, groups=clustering.labels)


def _cluster_names(clustering: Clustering) -> Lazy:
    numbers = range(len(clustering.sizes))
    return {
        "cluster": lambda: np.array(numbers),
        "name": lambda: texts([clustering.name(number) for number in numbers]),
        "size": lambda: clustering.sizes,
        "stability": lambda: np.append(np.nan, clustering.resamples.stability().clusters)[numbers],
        "medoid": partial(medoid_ids, clustering),
        "top": lambda: texts([clustering.top(k) if clustering.sizes[k] else "" for k in numbers]),
    }


def edge_scope(dataset: Dataset, objects: Scope) -> Scope:
    edges = dataset.edges
    return pair_scope(dataset, objects, edges.sources, edges.targets, edges.weights, edges.columns)


def pair_scope(
    dataset: Dataset,
    objects: Scope,
    sources: Ints,
    targets: Ints,
    weights: Floats,
    columns: Mapping[str, Column] = EMPTY,
) -> Scope:
    """Any pairs of objects, read as edges."""
    builtins = {
        "source": lambda: dataset.ids[sources],
        "target": lambda: dataset.ids[targets],
        "weight": lambda: weights,
    }
    if labels := objects.builtins.get(CURRENT):
        builtins["crossing"] = lambda: labels()[sources] != labels()[targets]
    check_id = next(iter(objects.ids.values()), None)
    builtins = _unshadowed(builtins, _lazy(columns))
    return Scope(
        len(weights),
        builtins,
        _lazy(columns),
        absent={"crossing": "`cluster` comes first"},
        related={"source": (objects, sources), "target": (objects, targets)},
        ids={end: check_id for end in ("source", "target") if check_id and end in builtins},
    )


def link_scope(
    sources: Sequence[str], targets: Sequence[str], weights: Floats, crossing: Bools | bool
) -> Scope:
    """Edges that a view made."""
    known = {"source": texts(sources), "target": texts(targets), "weight": weights}
    return Scope(len(weights), _lazy({**known, "crossing": np.asarray(crossing)}))


def score_scope(scores: Scores, members: Scope) -> Scope:
    from clang_dsl.data.results.scores import AGAINST_TRUTH

    absent = dict.fromkeys(AGAINST_TRUTH, "name the known classes with truth= in `data` or `join`")
    others = ["objective", "rounds", "beta", "ncut", "modularity", "cycles", "violations"]
    absent |= dict.fromkeys(others, f"this clustering has {', '.join(scores)}")
    groups = np.zeros(members.size, np.intp)
    builtins = _lazy(scores) | {"stability": lambda: scores["stability"]}
    return Scope(1, builtins, absent=absent, members=members, groups=groups)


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
