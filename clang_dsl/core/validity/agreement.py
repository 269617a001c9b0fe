"""How well two partitions of the same objects agree."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.limits import require_memory


class Contingency(NamedTuple):
    """The non-zero cells of the cross table, and its margins."""

    rows: Ints
    columns: Ints
    counts: Ints
    row_totals: Ints
    column_totals: Ints


def contingency(first: Ints, second: Ints) -> Contingency:
    _, left, row_totals = np.unique(first, return_inverse=True, return_counts=True)
    _, right, column_totals = np.unique(second, return_inverse=True, return_counts=True)
    width = len(column_totals)
    cells, counts = np.unique(left * width + right, return_counts=True)
    return Contingency(cells // width, cells % width, counts, row_totals, column_totals)


def adjusted_rand(first: Ints, second: Ints) -> float:
    def pairs(counts: Ints) -> int:
        return int((counts * (counts - 1) // 2).sum())

    table = contingency(first, second)
    both, left, right = pairs(table.counts), pairs(table.row_totals), pairs(table.column_totals)
    if both == left == right:
        return 1.0
    expected = left * right / (len(first) * (len(first) - 1) // 2)
    return (both - expected) / ((left + right) / 2 - expected)


def normalized_mutual_information(first: Ints, second: Ints) -> float:
    """Mutual information, divided by the arithmetic mean of the two entropies."""

    def entropy(counts: Ints) -> float:
        shares = counts / len(first)
        return float(-(shares * np.log(shares)).sum())

    table = contingency(first, second)
    apart = entropy(table.row_totals) + entropy(table.column_totals)
    return 1.0 if apart == 0 else max(0.0, 2 * (apart - entropy(table.counts)) / apart)


def accuracy(labels: Ints, classes: Ints) -> float:
    """The share right under the best one-to-one match. An object in no cluster is wrong."""
    return matched(labels[labels != NO_CLUSTER], classes[labels != NO_CLUSTER]) / len(labels)


def matched(first: Ints, second: Ints) -> int:
    """How many objects stay together under the best one-to-one match of the two sets of labels."""
    if len(first) == 0:
        return 0
    table = contingency(first, second)
    shape = len(table.row_totals), len(table.column_totals)
    # Where each cluster's largest class is a different one, no solver (and no scipy) is needed.
    by_count = np.lexsort((-table.counts, table.rows))
    best = by_count[np.searchsorted(table.rows, np.arange(shape[0]))]
    if len(set(table.columns[best].tolist())) == len(best):
        return int(table.counts[best].sum())
    from scipy.optimize import linear_sum_assignment

    require_memory(16 * shape[0] * shape[1], f"matching {shape[0]:,} clusters to {shape[1]:,}")
    dense = np.zeros(shape)
    dense[table.rows, table.columns] = table.counts
    return int(dense[linear_sum_assignment(dense, maximize=True)].sum())
