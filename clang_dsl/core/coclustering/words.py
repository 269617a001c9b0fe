"""The columns that set each cluster of rows apart."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from clang_dsl.core.arrays import Ints, Sparse
from clang_dsl.core.coclustering.joint import cluster_sums


def distinctive(counts: Sparse, labels: Ints, most: int) -> list[Ints]:
    """For each cluster, up to `most` columns that are frequent there and rare elsewhere.

    A column scores p·log(p / q), for its share p of the cluster and its share q of all clusters.
    Counts enter by their square roots, so that one row that repeats a word cannot name a cluster.
    Where no column is more frequent than elsewhere, as in a lone cluster, the most frequent lead.
    """
    count = int(labels.max(initial=-1)) + 1
    sums = cluster_sums(counts.maximum(0).sqrt(), labels, count)
    overall = sums.sum(axis=0)
    total = overall.sum()
    leading = []
    for start, end in pairwise(sums.indptr):
        columns, mass = sums.indices[start:end], sums.data[start:end]
        share = mass / mass.sum()
        lift = np.log(mass / overall[columns]) + np.log(total / mass.sum()) if end > start else mass
        raised = lift > 1e-9
        if raised.any():
            columns, share = columns[raised], (share * lift)[raised]
        leading.append(columns[np.lexsort((columns, -share))[:most]])
    return leading
