"""A model's rule for duplicates."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.matching.close import PairSpace
from clang_dsl.core.placing import Verdict

HIGHEST = 0.999  # names at 1 have nothing in common, whatever the height


class NearestMatch(NamedTuple):
    """The cluster of the nearest member within `height`. With none, a new object has no cluster."""

    labels: Ints  # of the members
    height: float

    def place(self, space: Space, count: int) -> Verdict:
        assert isinstance(space, PairSpace)
        originals, a, b, distances = space.close_pairs(min(self.height, HIGHEST))
        member_like = np.full(space.n, -1)  # for each original, a member that is a copy of it
        member_like[originals[count:]] = np.arange(space.n - count)
        own = np.arange(space.n)
        sources, members = np.concatenate([own, a, b]), member_like[np.concatenate([own, b, a])]
        distances = np.concatenate([np.zeros(space.n), distances, distances])
        order = np.lexsort((members, distances))
        order = order[members[order] >= 0]
        found, firsts = np.unique(sources[order], return_index=True)
        labels, remoteness = np.full(space.n, NO_CLUSTER), np.ones(space.n)
        labels[found] = self.labels[members[order[firsts]]]
        remoteness[found] = distances[order[firsts]]
        return Verdict(labels[originals[:count]], remoteness[originals[:count]])
