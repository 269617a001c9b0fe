"""Index arithmetic on runs of equal keys."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Ints


def spans(starts: Ints, counts: Ints) -> Ints:
    """The ranges of `counts` numbers from each of `starts`, end to end."""
    return np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts)


def pairs_within(keys: np.ndarray) -> tuple[Ints, Ints]:
    """Every two places that hold the same key, once."""
    order = np.argsort(keys)
    ranked, places = keys[order], np.arange(len(keys))
    later = np.searchsorted(ranked, ranked, "right") - places - 1
    return np.repeat(order, later), order[spans(places + 1, later)]


class RowsByLabel:
    """Some rows, by their labels, which are below `count`."""

    def __init__(self, rows: Ints, labels: Ints, count: int) -> None:
        self.rows = rows[np.argsort(labels, kind="stable")]
        self.sizes = np.bincount(labels, minlength=count)
        self.starts = np.cumsum(self.sizes) - self.sizes

    def members(self, labels: Ints, most: int | None = None) -> tuple[Ints, Ints]:
        """The first `most` rows of each of `labels`, after their places in `labels`."""
        counts = np.minimum(self.sizes[labels], most or len(self.rows))
        places = np.repeat(np.arange(len(labels)), counts)
        return places, self.rows[spans(self.starts[labels], counts)]
