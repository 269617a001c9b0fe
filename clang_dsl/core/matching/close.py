"""Spaces that can list their close pairs, and so need no matrix of distances."""

from __future__ import annotations

from abc import abstractmethod
from typing import NamedTuple

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.space import Space


class ClosePairs(NamedTuple):
    """Pairs up to some height. They are listed among originals, so copies cost nothing."""

    originals: Ints  # for each object, the first that is a copy of it, or else itself
    a: Ints
    b: Ints
    distances: Floats

    def up_to(self, height: float) -> ClosePairs:
        kept = self.distances <= height
        return ClosePairs(self.originals, self.a[kept], self.b[kept], self.distances[kept])


class PairSpace(Space):
    """Distances from 0 to 1, of which nearly all are near 1."""

    _listed: tuple[float, ClosePairs] | None = None

    @abstractmethod
    def paired(self, a: Ints, b: Ints) -> Floats:
        """The distance from each of `a` to its partner in `b`."""

    @abstractmethod
    def _close_pairs(self, height: float) -> ClosePairs: ...

    def close_pairs(self, height: float) -> ClosePairs:
        """Each pair at `height` or less, once. The height is below 1."""
        if self._listed is None or self._listed[0] < height:
            self._listed = height, self._close_pairs(height)
        return self._listed[1].up_to(height)
