"""Runs a method again on one resample of its data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clang_dsl.catalog.entries import Method
from clang_dsl.core.arrays import Ints
from clang_dsl.core.fit import FirstLabels, Seeds
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.resamples import Resamples
from clang_dsl.interpreter.commands.clustering.fitting import fitted


def with_resamples(clustering: Clustering) -> Clustering:
    rerun = partial(_rerun, clustering)
    resamples = Resamples(clustering.fit.labels, rerun, clustering.options["seed"])
    return replace(clustering, resampling=resamples)


def _rerun(clustering: Clustering, rng: np.random.Generator, most: int) -> Ints:
    from clang_dsl.core.validity.stability import ABSENT

    dataset, method = clustering.dataset, clustering.method
    assert isinstance(method, Method)
    if isinstance(edges := dataset.payload, Edges):
        # Leaving nodes out would tear a graph apart. The Bayesian bootstrap varies the edges.
        rows = np.arange(dataset.n)
        weights = edges.weights * rng.exponential(size=len(edges.weights))
        sample = replace(dataset, payload=replace(edges, weights=weights))
    else:
        rows = _drawn_rows(clustering, rng, most)
        names = [*dataset.categories, *(clustering.geometry.categorical or ())]
        categories = {name: dataset.columns[name] for name in names}
        sample = replace(dataset, columns=categories).take(rows)
    places = np.full(dataset.n, -1)
    places[rows] = np.arange(len(rows))
    pairs = [it._replace(a=int(places[it.a]), b=int(places[it.b])) for it in clustering.pairs]
    options = _for_rows(clustering.options, rows, places) | {"seed": int(rng.integers(2**32))}
    geometry = clustering.geometry.of(sample, say=lambda _: None)
    labels = np.full(dataset.n, ABSENT)
    labels[rows] = fitted(method, geometry, options, pairs).fit.labels
    return labels


def _drawn_rows(clustering: Clustering, rng: np.random.Generator, most: int) -> Ints:
    """The distinct rows of a bootstrap sample, and all that constraints or `init=` name."""
    n, start = clustering.dataset.n, clustering.options.get("init")
    drawn = np.zeros(n, bool)
    drawn[rng.integers(n, size=min(n, most))] = True
    drawn[[end for pair in clustering.pairs for end in (pair.a, pair.b)]] = True
    if isinstance(start, Seeds):
        drawn[start.rows] = True
    return np.flatnonzero(drawn)


def _for_rows(options: Mapping[str, Any], rows: Ints, places: Ints) -> dict[str, Any]:
    """The options that speak of single objects, for these objects."""

    def taken(value: Any) -> Any:
        if isinstance(value, Seeds):
            return Seeds(places[value.rows])
        if isinstance(value, FirstLabels):
            return FirstLabels(np.unique(value.labels[rows], return_inverse=True)[1])
        return value[rows] if isinstance(value, np.ndarray) else value

    found = {name: taken(value) for name, value in options.items()}
    if isinstance(start := found.get("init"), FirstLabels):
        found["c"] = int(start.labels.max()) + 1
    elif isinstance(found.get("c"), int):
        found["c"] = min(found["c"], len(rows))
    return found
