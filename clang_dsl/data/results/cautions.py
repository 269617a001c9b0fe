"""Reasons not to trust a clustering. A good one has none, so that people read them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.moments import moments
from clang_dsl.data.payloads import Edges, Strings
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError, counted, listing
from clang_dsl.messages import Caution, CautionKind

if TYPE_CHECKING:
    from clang_dsl.core.validity.stability import Stability

DOMINANT_SHARE = 0.9  # of the variance, past which one column decides the distances
BY_DIFFERENCES = ("euclidean", "sqeuclidean", "manhattan", "chebyshev")
ROWS_JUDGED, CELLS_JUDGED, LEAST_ROWS_JUDGED = 10_000, 200_000, 200
OUTLIER_RATIO = 20  # how many times larger the other clusters are than one of outliers
LEAST_STABILITY = 0.6  # Hennig's bound, below which a cluster should not be trusted
QUICK_RESAMPLES, QUICK_ROWS, QUICK_EDGES, QUICK_MEMBERS = 8, 3000, 5000, 8


def cautions_of(clustering: Clustering) -> Iterator[Caution]:
    """The cautions that cost next to nothing to find."""
    choice = clustering.fit.choice
    if choice and not choice.clear:
        yield Caution(CautionKind.NO_STRUCTURE, choice.reason)
    if (prose := clustering.dataset.prose) and prose.embedding and prose.embedding.doubt:
        yield Caution(CautionKind.UNKNOWN_LANGUAGE, prose.embedding.doubt)
    if len(clustering.numbers) > 1:
        yield from _dominant_column(clustering)
        yield from _outlier_clusters(clustering)


def unstable(found: Stability) -> list[Caution]:
    numbers = np.flatnonzero(found.clusters < LEAST_STABILITY) + 1
    if len(numbers) == 0:
        return []
    sentence = (
        f"{_subject(numbers)} unstable: another sample of the data would give"
        f" {'another' if len(numbers) == 1 else 'others'} (Jaccard index under {LEAST_STABILITY})"
    )
    return [Caution(CautionKind.UNSTABLE, sentence)]


def quick_look(clustering: Clustering) -> list[Caution]:
    """The caution about unstable clusters, from a few small resamples, where those can tell."""
    dataset, sizes = clustering.dataset, clustering.sizes[clustering.numbers]
    if len(sizes) < 2 or clustering.resampling is None or dataset.holds(Strings):
        return []
    if any(it.kind is CautionKind.NO_STRUCTURE for it in clustering.cautions):
        return []  # that says it all
    is_large = dataset.holds(Edges) and len(dataset.edges.weights) > QUICK_EDGES
    if is_large or (dataset.is_sparse and dataset.text_vectors is None):
        return []
    try:
        found = clustering.resampling.stability(QUICK_RESAMPLES, QUICK_ROWS)
    except CdotError:
        return []  # too few rows to resample
    # A cluster that a small sample hardly holds cannot be judged by it.
    is_seen = clustering.sizes[1:] * min(QUICK_ROWS / dataset.n, 1) >= QUICK_MEMBERS
    return unstable(found._replace(clusters=np.where(is_seen, found.clusters, np.nan)))


def _subject(numbers: Ints) -> str:
    which = listing(list(map(str, numbers)))
    return f"cluster {which} is" if len(numbers) == 1 else f"clusters {which} are"


def _dominant_column(clustering: Clustering) -> Iterator[Caution]:
    dataset, distance = clustering.dataset, clustering.geometry.distance
    is_raw_table = len(dataset.features) > 1 and not (dataset.scalings or dataset.is_sparse)
    if not is_raw_table or (distance and distance.name not in BY_DIFFERENCES):
        return
    if clustering.fit.mixture and clustering.options.get("covariance") != "spherical":
        return  # a mixture learns each column's spread
    weights = [(clustering.geometry.weights or {}).get(name, 1) for name in dataset.features]
    judged = min(max(CELLS_JUDGED // len(weights), LEAST_ROWS_JUDGED), ROWS_JUDGED)
    rows = slice(None, None, dataset.n // judged + 1)
    values, labels = dataset.values[rows] * np.sqrt(weights), clustering.labels[rows]
    widest, share = _widest(values)
    if share <= DOMINANT_SHARE:
        return
    # Clusters that lie in a row along one column are real. A column in other units is the widest
    # inside the clusters too.
    parts = [values[labels == number] for number in np.unique(labels)]
    inside = _widest(np.vstack([part - moments(part, axis=0)[0] for part in parts]))
    if inside[0] == widest and inside[1] > DOMINANT_SHARE:
        amount = "over 99%" if share > 0.99 else f"{share:.0%}"
        yield Caution(
            CautionKind.DOMINANT_COLUMN,
            f"{dataset.features[widest]} makes {amount} of the distance;"
            " `scale zscore` lets every column count",
        )


def _widest(values: np.ndarray) -> tuple[int, float]:
    """The column of the largest variance, and its share of the total."""
    spread = moments(values, axis=0)[1]
    if not 0 < spread.max() < np.inf or np.count_nonzero(spread) < 2:
        return 0, 0.0
    return int(spread.argmax()), float(1 / ((spread / spread.max()) ** 2).sum())


def _outlier_clusters(clustering: Clustering) -> Iterator[Caution]:
    dataset, numbers = clustering.dataset, np.array(clustering.numbers)
    if dataset.holds(Edges) or dataset.holds(Strings):
        return  # a lone node, or a name with no twin, is an ordinary answer
    sizes = clustering.sizes[numbers]
    tiny = sizes <= max(2, dataset.n**0.5 / 4)
    if tiny.all():
        return
    tiny &= OUTLIER_RATIO * sizes <= sizes[~tiny].mean()
    if tiny.any():
        is_logged = any(it.startswith("log") for it in dataset.scalings)
        cure = "" if is_logged else ", or shorten long tails with `scale log`"
        yield Caution(
            CautionKind.OUTLIER_CLUSTERS,
            f"{_subject(numbers[tiny])} only {counted(int(sizes[tiny].sum()), 'outlier')};"
            f" leave them out with `keep`{cure}",
        )
