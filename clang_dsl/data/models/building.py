"""A model from a clustering: the method's own rule where it has centres, or else its members."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from clang_dsl.catalog.entries import Input, Method, Output
from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import dense, evenly_spaced
from clang_dsl.core.matching.placing import NearestMatch
from clang_dsl.core.placing import (
    LikeliestComponent,
    NearestCentre,
    NearestMembers,
    RelationalCentre,
    Rule,
    usual_limits,
)
from clang_dsl.data.geometry import naming_rows
from clang_dsl.data.models.fingerprints import Pins, fingerprints
from clang_dsl.data.models.model import KeptRows, Metric, Model
from clang_dsl.data.models.recipe import recipe_of
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.duplicates import canonical_names
from clang_dsl.errors import CdotError

VOTERS = 10
MOST_MEMBERS = 2000  # of one cluster; more would add little to its outline


def model_of(
    clustering: Clustering, data_options: Mapping[str, Any], *, squared: bool, whole: bool
) -> Model:
    """`squared` and `whole` are what the method asked of `Geometry.space`."""
    if clustering.model is not None:
        return clustering.model._replace(names=dict(clustering.names))
    geometry, dataset, labels = clustering.geometry, clustering.dataset, clustering.fit.labels
    recipe = recipe_of(geometry, data_options)
    if not clustering.numbers:
        raise CdotError("no cluster was found, so there is none to put new objects into")
    distance = geometry.distance_for(squared=squared)
    assert distance is not None
    metric = Metric(distance.name, geometry.weights, whole, geometry.learn())
    with naming_rows(dataset):
        rule, rows = _rule(clustering)
    categories = metric.learnt.category_codes
    members = None if rows is None else KeptRows.of(dataset, rows, list(categories))
    cautions = [(it.kind.value, it.sentence) for it in clustering.cautions]
    memberships = clustering.fit.memberships
    c = len(clustering.sizes) - 1 if memberships is None else memberships.shape[1]
    names, method = dict(clustering.names), clustering.method.name
    model = Model(method, c, names, cautions, recipe, metric, rule, members, np.zeros(c), None)

    if isinstance(rule, NearestMembers) and rows is not None and clustering.fit.medoids is None:
        selves = np.full(dataset.n, -1)
        selves[rows] = np.arange(len(rows))
        verdict = rule.place(model.space(metric.on(dataset)), dataset.n, selves)
    else:
        verdict = rule.place(model.space(metric.on(dataset)), dataset.n)
    if len(misplaced := np.flatnonzero(verdict.labels != labels)):
        pins = Pins.of(fingerprints(dataset, categories), dataset.ids, labels, misplaced)
        model = model._replace(pins=pins)
    if isinstance(rule, NearestMatch):
        medoids = [clustering.medoid(number) for number in range(1, c + 1)]
        canonical = canonical_names(clustering)[medoids].tolist()
        return model._replace(limits=np.full(c, rule.height), canonical=canonical)
    fit, limits = clustering.fit, usual_limits(verdict, c)
    return model._replace(limits=limits, column_labels=fit.column_labels, paired=fit.paired)


def _rule(clustering: Clustering) -> tuple[Rule | NearestMatch, Ints | None]:
    """The rule, and the rows that it compares with."""
    fit, method = clustering.fit, clustering.method
    if clustering.finds_duplicates:
        return NearestMatch(fit.labels, clustering.options["height"]), np.arange(len(fit.labels))
    if fit.mixture is not None:
        return LikeliestComponent(*fit.mixture), None
    if fit.medoids is not None:
        return NearestMembers(fit.labels[fit.medoids], 1), fit.medoids
    if isinstance(method, Method) and (
        method.takes is Input.RELATION or Output.CENTRES in method.gives
    ):
        return _by_centres(clustering, method)
    order = np.argsort(fit.labels, kind="stable")
    clusters = np.split(order, np.cumsum(clustering.sizes)[:-1])
    rows = np.sort(np.concatenate([it[evenly_spaced(len(it), MOST_MEMBERS)] for it in clusters]))
    return NearestMembers(fit.labels[rows], VOTERS), rows


def _by_centres(clustering: Clustering, method: Method) -> tuple[Rule, Ints | None]:
    fit, space = clustering.fit, clustering.measure()
    fuzziness = None if fit.memberships is None else float(method.fuzziness(clustering.options))
    if fit.centres is not None:
        return NearestCentre(fit.centres, fuzziness, fit.prices), None
    weights = _weights(clustering, fuzziness)
    power = 2 if clustering.options.get("square") else 1
    if space.points is not None and (method.takes is Input.VECTORS or space.power * power == 2):
        return NearestCentre(dense(weights @ space.points), fuzziness, fit.prices), None
    beta = float(fit.scores.get("beta", 0))
    rule = RelationalCentre.of(space.quickest(), weights, power, beta, fuzziness)
    return rule._replace(prices=fit.prices), np.arange(space.n)


def _weights(clustering: Clustering, fuzziness: float | None) -> Floats:
    """c × n: how much of each centre an object makes."""
    memberships = clustering.fit.memberships
    if memberships is None or fuzziness is None:
        weights = 1.0 * (np.array(clustering.numbers)[:, None] == clustering.labels)
    else:
        weights = memberships.T**fuzziness
    return weights / weights.sum(axis=1, keepdims=True)
