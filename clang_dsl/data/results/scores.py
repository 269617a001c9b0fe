"""The scores of a clustering, each computed when it is first read."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.validity import agreement
from clang_dsl.data.columns import levels
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering

Measure = Callable[[Ints, Ints], float]
AGAINST_TRUTH: dict[str, Measure] = {
    "ari": agreement.adjusted_rand,
    "nmi": agreement.normalized_mutual_information,
    "accuracy": agreement.accuracy,
}


class Scores(Mapping[str, float]):
    """`stability` is slow, so it can be read by name but is not listed."""

    def __init__(self, clustering: Clustering) -> None:
        self._scores = {name: cache(score) for name, score in _available(clustering).items()}
        self._clustering = clustering

    def __getitem__(self, name: str) -> float:
        if name == "stability":
            return self._clustering.resamples.stability().mean
        return self._scores[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._scores

    def __iter__(self) -> Iterator[str]:
        return iter(self._scores)

    def __len__(self) -> int:
        return len(self._scores)

    def __repr__(self) -> str:
        return repr(dict(self))


def mean_of_known(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def _available(clustering: Clustering) -> dict[str, Callable[[], float]]:
    fit, dataset = clustering.fit, clustering.dataset
    known = {
        "n": dataset.n + clustering.hidden,
        "c": len(clustering.numbers),
        "objective": fit.objective,
        "rounds": fit.rounds,
        **fit.scores,
    }
    if clustering.pairs:
        known["violations"] = len(clustering.broken())
    scores = {name: partial(_plain, value) for name, value in known.items() if value is not None}
    lazy: dict[str, Callable[[], float]] = {
        "silhouette": lambda: mean_of_known(clustering.cohesion.silhouettes)
    }
    if dataset.holds(Edges):
        from clang_dsl.core.graphs.quality import modularity, normalized_cut

        lazy["modularity"] = lambda: modularity(clustering.graph, fit.labels)
        lazy["ncut"] = lambda: normalized_cut(clustering.graph, fit.labels)
        if dataset.edges.directed:
            lazy["cycles"] = lambda: len(clustering.layering.cycles)
    if dataset.truth:
        lazy |= {name: partial(_agreement, clustering, it) for name, it in AGAINST_TRUTH.items()}
    if dataset.feature_truth and (columns := clustering.cut_columns):
        lazy |= {
            f"column_{name}": partial(_agreement, columns, it) for name, it in AGAINST_TRUTH.items()
        }
    return scores | {name: score for name, score in lazy.items() if name not in scores}


def _plain(value: float) -> float:
    return value.item() if isinstance(value, np.generic) else value


def _agreement(clustering: Clustering, measure: Measure) -> float:
    """Objects of unknown class are left out."""
    truth, labels = clustering.dataset.truth or "", clustering.fit.labels
    cells = clustering.dataset.columns[truth]
    if clustering.unplaced:
        cells = np.concatenate([cells, clustering.unplaced.columns[truth]])
        labels = np.append(labels, np.full(clustering.unplaced.n, NO_CLUSTER))
    classes = levels(cells).codes
    known = classes >= 0
    return measure(labels[known], classes[known]) if known.any() else np.nan
