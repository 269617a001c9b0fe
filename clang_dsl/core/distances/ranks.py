"""The ranks of the values within each row."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints


def rank_counts(values: Floats) -> tuple[Ints, Ints, Ints]:
    """Each row's argsort and, for each value, how many in its row are < it and ≤ it."""
    order = np.argsort(values, axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    below, through = np.empty_like(order), np.empty_like(order)
    np.put_along_axis(below, order, _run_starts(ordered), axis=1)
    np.put_along_axis(through, order[:, ::-1], order.shape[1] - _run_starts(ordered[:, ::-1]), 1)
    return order, below, through


def _run_starts(ordered: Floats) -> Ints:
    """For each place, the first place in its row that holds an equal value."""
    starts = np.zeros(ordered.shape, int)
    starts[:, 1:] = (ordered[:, 1:] != ordered[:, :-1]) * np.arange(1, ordered.shape[1])
    return np.maximum.accumulate(starts, axis=1)
