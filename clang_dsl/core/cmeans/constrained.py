"""Hard constraints in c-means: must-links merge objects, and cannot-links limit their moves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.cmeans.forms import Form
from clang_dsl.core.cmeans.partition import Partition
from clang_dsl.core.constraints.pairs import Pair


class CannotLinks:
    """Pairs that may not share a cluster. `costs` has a column for each object in `rows`."""

    def __init__(self, pairs: Ints, c: int) -> None:
        from clang_dsl.core.constraints.groups import hard_groups

        self.pairs = pairs
        self.rows, places = np.unique(pairs, return_inverse=True)
        self._a, self._b = places.reshape(-1, 2).T
        links = [Pair(a, b, together=False) for a, b in places.reshape(-1, 2).tolist()]
        self._size = max(len(self.rows), c)
        self._groups = hard_groups(self._size, links, c)

    def colour(self, costs: Floats) -> Ints:
        """Low-cost labels that break no cannot-link, found by graph colouring."""
        padded = np.zeros((self._size, len(costs)))
        padded[: len(self.rows)] = costs.T
        return self._groups.colour(padded)[: len(self.rows)]

    def recolour(self, costs: Floats, labels: Ints, margin: float) -> Ints:
        """New labels from `colour` if they save more than `margin`; otherwise `labels`."""
        places = np.arange(len(labels))
        fresh = self.colour(costs)
        gain = (costs[labels, places] - costs[fresh, places]).sum()
        return fresh if gain > margin else labels

    def forbid(self, costs: Floats, labels: Ints) -> None:
        """Set to infinity each object's cost of joining a cannot-link partner's cluster."""
        costs[labels[self._a], self._b] = np.inf
        costs[labels[self._b], self._a] = np.inf

    def losing(self, targets: Ints, gains: Floats) -> Bools:
        """Where two partners would move to the same cluster, mark the one that gains less."""
        a, b = self._a, self._b
        losers = np.where(gains[a] < gains[b], a, b)[targets[a] == targets[b]]
        return np.bincount(losers, minlength=len(targets)) > 0


class Grouping(NamedTuple):
    """The data as given, and with each group of must-linked objects merged into one object."""

    whole: Form
    merged: Form
    groups: Ints | None = None  # None where nothing is merged
    apart: CannotLinks | None = None

    @classmethod
    def of(cls, form: Form, pairs: Sequence[Pair] = (), c: int = 1) -> Grouping:
        if not pairs:
            return cls(form, form)
        from clang_dsl.core.constraints.groups import hard_groups

        found = hard_groups(form.n, pairs, c)
        apart = CannotLinks(found.apart, c) if len(found.apart) else None
        if found.count == form.n:
            return cls(form, form, None, apart)
        return cls(form, form.merged(found.of, found.count), found.of, apart)

    def unmerged(self, partition: Partition) -> Partition:
        if self.groups is None:
            return partition
        return Partition(self.whole, partition.labels[self.groups], partition.c)
