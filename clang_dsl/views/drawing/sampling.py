"""Which objects to draw when there is no room for them all."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.views.style.look import Look

LEAST_OF_A_CLUSTER = 20


def thinned(clustering: Clustering, look: Look, rows: Ints, most: int) -> Ints:
    """A seeded sample of `rows`. It keeps styled objects, and some of each small cluster."""
    if len(rows) <= most:
        return rows
    labels = clustering.labels[rows]
    sizes = np.bincount(labels)
    least = min(LEAST_OF_A_CLUSTER, most // (4 * np.count_nonzero(sizes)))
    chances = np.maximum(most / len(rows), least / np.maximum(sizes, 1))
    draws = clustering.rng().random(len(rows)) / chances[labels]
    draws[np.isin(rows, look.singled_out(most // 2))] = -1
    return rows[np.sort(np.argpartition(draws, most)[:most])]


def heaviest_edges(clustering: Clustering, rows: Ints, most: int) -> Ints:
    """The indices of up to `most` edges among `rows`, in their order. Ties are broken by chance."""
    edges = clustering.dataset.edges
    among = np.flatnonzero(np.isin(edges.sources, rows) & np.isin(edges.targets, rows))
    among = clustering.rng().permutation(among)
    return np.sort(among[np.argsort(-edges.weights[among], kind="stable")[:most]])


def fair_shares(sizes: Ints, total: int) -> Ints:
    """`total` shared out evenly, except that none gets more than its size."""
    caps = np.arange(min(total, int(sizes.max(initial=0))) + 1)
    taken = np.minimum(sizes, caps[:, None]).sum(axis=1)
    return np.minimum(sizes, caps[taken <= total][-1])


def sample_note(shown: int, total: int, things: str = "objects") -> str:
    return f"A random {shown:,} of {total:,} {things} are drawn." if shown < total else ""


def missing_note(count: int) -> str:
    return f"Not drawn: {counted(count, 'object')} with a missing value." if count else ""


def further_clusters_note(clustering: Clustering, numbers: list[int], noun: str = "object") -> str:
    objects = counted(int(clustering.sizes[numbers].sum()), noun)
    return f"Not drawn: {counted(len(numbers), 'more cluster')}, with {objects}." if numbers else ""
