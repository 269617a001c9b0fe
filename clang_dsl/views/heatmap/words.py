"""The columns that a heat map of large, sparse data names."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Ints, Sparse
from clang_dsl.core.coclustering.joint import cluster_sums
from clang_dsl.core.coclustering.words import distinctive
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.views.heatmap.bands import Bands

MOST_COLUMNS = 60
WORDS_EACH = 8


def block_words(present: Sparse, rows: Bands, columns: Bands) -> list[Ints]:
    """For each band of columns, those that say most about which band a row is in."""
    count, width = present.shape
    found = cluster_sums(present, rows.band_of(count), len(rows.sizes)).tocoo()
    frequency = np.bincount(found.col, found.data, width)
    expected = frequency[found.col] * rows.sizes[found.row] / count
    telling = np.bincount(found.col, found.data * np.log(found.data / expected), width).round(9)
    return [
        members[np.lexsort((members, -frequency[members], -telling[members]))[:WORDS_EACH]]
        for members in np.split(columns.order, columns.starts[1:-1])
    ]


def leading_columns(clustering: Clustering, counts: Sparse) -> Bands:
    """The distinctive columns of the largest clusters, grouped in the order of the rows."""
    labels = clustering.labels if clustering.numbers else np.ones(counts.shape[0], int)
    numbers = clustering.numbers[:MOST_COLUMNS] or [1]
    leading = distinctive(counts, labels - 1, min(MOST_COLUMNS // len(numbers), WORDS_EACH))
    owners: dict[int, int] = {}
    for number in dict.fromkeys(labels[clustering.order].tolist()):
        for column in leading[number - 1].tolist() if number in numbers else ():
            owners.setdefault(column, number)
    by_column = np.zeros(counts.shape[1], int)
    by_column[list(owners)] = list(owners.values())
    return Bands.of(np.array(list(owners)), by_column, len(owners))
