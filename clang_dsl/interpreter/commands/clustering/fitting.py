"""Runs one method on one geometry: conversion, choosing c, renumbering, and the columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from clang_dsl.catalog.distances import DISTANCES
from clang_dsl.catalog.entries import ConstraintSupport, Entry, Input, Method, Output, load
from clang_dsl.catalog.methods import METHODS
from clang_dsl.catalog.methods.common import BY_VARIANCE
from clang_dsl.catalog.text_distances import COSINE
from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.geometry import Geometry, naming_rows
from clang_dsl.data.payloads import Features
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError
from clang_dsl.interpreter.commands.clustering.inputs import prepare
from clang_dsl.interpreter.options import AUTO

COLUMN_TREE = "average"  # orders a heat map's columns when the method builds no tree
BY_COSINES = "clang_dsl.core.validity.topics:by_cosines"
ON_CATEGORIES = "gower"
COLUMN_TREE_LIMIT = 10_000  # past this, a tree that nobody asked for costs too much


def fitted(
    method: Method, geometry: Geometry, options: Mapping[str, Any], pairs: Sequence[Pair] = ()
) -> Clustering:
    with naming_rows(geometry.dataset):
        prepared = prepare(method, geometry, options)
        if method.takes is Input.GRAPH and not pairs:
            _require_distinct(geometry.dataset, options.get("c"))
        suited = _for_texts(method, geometry)
        fit = _remembered_fit(suited, prepared.input, options, pairs).renumbered()
    used = {**options, **fit.used}
    if fit.choice:
        used["c"] = int(fit.labels.max()) + 1
    columns = cache(partial(_columns, method, geometry, options, fit))
    return Clustering(geometry, fit, method, used, prepared.measure, {}, pairs, 0, columns)


def known(entry: Entry, geometry: Geometry, options: Mapping[str, Any], fit: Fit) -> Clustering:
    """The clustering of `cluster by`. Data with only categories gets Gower's distance."""
    if geometry.distance is None and geometry.dataset.categories and not geometry.dataset.features:
        geometry = Geometry(geometry.dataset, geometry.say, DISTANCES[ON_CATEGORIES])
    columns = cache(partial(_columns, METHODS[COLUMN_TREE], geometry, options, fit))
    return Clustering(geometry, fit, entry, options, geometry.space, cluster_columns=columns)


def _for_texts(method: Method, geometry: Geometry) -> Method:
    """The method, with a way to choose c that suits topics."""
    dataset, distance = geometry.dataset, geometry.distance
    is_cosine = distance is not None and distance.run == COSINE
    has_vectors = dataset.text_vectors is not None or not dataset.is_sparse
    if dataset.prose and is_cosine and has_vectors and method.chooser == BY_VARIANCE:
        return replace(method, chooser=BY_COSINES)
    return method


def _require_distinct(dataset: Dataset, c: object) -> None:
    """Refuse more clusters than distinct rows: a graph cut would split equal rows at random."""
    if isinstance(c, int) and dataset.holds(Features) and not dataset.categories:
        from clang_dsl.core.cmeans.prepare import count_distinct, too_few

        if (distinct := count_distinct(dataset.values, c)) < c:
            raise too_few(distinct, c)


def _remembered_fit(
    method: Method, data: Any, options: Mapping[str, Any], pairs: Sequence[Pair]
) -> Fit:
    """`auto` tries a method before it runs its statement, which then costs nothing."""
    settings = tuple(options[name] for name in (*method.fit_options, "seed"))
    is_plain = all(isinstance(it, int | float | str | range | None) for it in settings)
    if pairs or not is_plain or not isinstance(data, Space):
        return _fit(method, data, options, pairs)
    return data.remember((method, settings), lambda: _fit(method, data, options, pairs))


def _fit(method: Method, data: Any, options: Mapping[str, Any], pairs: Sequence[Pair]) -> Fit:
    run, seed = load(method.run), options["seed"]
    arguments = {name: options[name] for name in method.fit_options}
    if method.honours is not ConstraintSupport.NONE:
        arguments["pairs"] = pairs

    # Each run gets a fresh generator, so that `c=auto` gives what its chosen c would.
    def fit(data: Any, **changes: int) -> Fit:
        return run(data, rng=np.random.default_rng(seed), **(arguments | changes))

    counts = options.get("c")
    if counts != AUTO and not isinstance(counts, range):
        return fit(data)
    by_row = pairs or any(isinstance(value, np.ndarray) for value in arguments.values())
    return load(method.chooser)(
        lambda data, c: fit(data, c=c),
        data,
        None if counts == AUTO else counts,
        rng=np.random.default_rng(seed),
        may_sample=not by_row,
    )


def _columns(
    method: Method, geometry: Geometry, options: Mapping[str, Any], fit: Fit
) -> Clustering | None:
    dataset, count = geometry.dataset, options.get("l")
    if not dataset.features:
        if count:
            raise CdotError(f"l= cuts the columns, and {dataset.name} ({dataset.kind}) has none")
        return None
    columns = Geometry(dataset.transposed(), lambda _: None, geometry.distance)
    if fit.column_labels is not None:
        return Clustering(columns, Fit(fit.column_labels), method, options, columns.padded_space)
    if Output.LINKAGE not in method.gives and not count:
        method = METHODS[COLUMN_TREE]
    cut = method.defaults() | {"c": count or 1, "seed": options["seed"]}
    if count or (columns.dataset.n <= COLUMN_TREE_LIMIT and not dataset.is_sparse):
        try:
            return _fitted_around_empty(method, columns, cut)
        except CdotError as error:
            if count:
                hint = "l= is the columns' c=: lower it, or leave columns out with ignore="
                raise CdotError(f"for the columns: {error.message}", None, [hint]) from None
            geometry.say(f"the columns keep their order, as no tree fits them: {error.message}")
    as_one = Fit(np.zeros(columns.dataset.n, np.intp))
    return Clustering(columns, as_one, method, {}, columns.padded_space, in_data_order=True)


def _fitted_around_empty(
    method: Method, columns: Geometry, options: Mapping[str, Any]
) -> Clustering:
    """Cluster the columns. Empty ones, which `keep` often leaves behind, go to cluster 0."""
    rows, usable = columns.usable
    found = fitted(method, usable, options)
    if usable is columns:
        return found
    labels, linkage = np.full(columns.dataset.n, NO_CLUSTER), found.fit.linkage
    labels[rows] = found.fit.labels
    if linkage is not None:
        linkage = _joined_last(linkage, rows, len(labels))
    fit = Fit(labels, linkage=linkage, cut_height=found.fit.cut_height)
    return Clustering(columns, fit, method, found.options, columns.padded_space)


def _joined_last(linkage: Floats, rows: Ints, total: int) -> Floats:
    """A tree over `rows` of `total` leaves, with the others joined at its top."""
    nodes = np.concatenate([rows, total + np.arange(len(linkage))])
    joins = [[*nodes[join[:2].astype(int)], *join[2:]] for join in linkage]
    root, height = nodes[-1], linkage[:, 2].max(initial=0)
    for leaf in np.setdiff1d(np.arange(total), rows):
        joins.append([root, leaf, height, len(joins) + 2])
        root = total + len(joins) - 1
    return np.array(joins, float)
