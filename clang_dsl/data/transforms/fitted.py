"""Each transform keeps what it learnt from the data, so it treats new rows as it did the first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse, is_sparse
from clang_dsl.data.moments import moments


class Shift(NamedTuple):
    """`(values × factor − origin) / unit`. A unit of 0 gives 0."""

    origin: Floats
    unit: Floats
    factor: float = 1.0

    @staticmethod
    def zscore(values: Floats) -> Shift:
        return Shift(*moments(values, axis=0))

    @staticmethod
    def minmax(values: Floats) -> Shift:
        low, high = np.fmin.reduce(values) / 2, np.fmax.reduce(values) / 2
        return Shift(low, high - low, 0.5)  # halved, so that the range of huge values stays finite

    def apply(self, values: Floats) -> Floats:
        result = (values if self.factor == 1 else values * self.factor) - self.origin
        result /= np.where(self.unit == 0, np.inf, self.unit)
        return result


class RowShift(NamedTuple):
    """Each row is shifted by its own values, so there is nothing to learn."""

    rule: str  # "zscore" or "minmax"

    def shift(self, values: Floats) -> Shift:
        return getattr(Shift, self.rule)(values.T)

    def apply(self, values: Floats) -> Floats:
        return self.shift(values).apply(values.T).T


class Logarithm(NamedTuple):
    function: str  # numpy's name for it
    offset: float

    def keeps_zeros(self, values: Any) -> bool:
        return is_sparse(values) and self.offset == 1 and values.data.min(initial=0) > -1

    def apply(self, values: Any) -> Floats | Sparse:
        function = getattr(np, self.function)
        if not is_sparse(values):
            return function(values + self.offset)
        result = values.copy()
        result.data = function(result.data + 1)
        return result


class TfIdf(NamedTuple):
    """Each count times its column's rarity; then rows of length 1. No zero may be stored."""

    rarity: Floats

    @staticmethod
    def of(counts: Sparse) -> TfIdf:
        rows_with = np.bincount(counts.indices, minlength=counts.shape[1])
        return TfIdf(1 + np.log((1 + counts.shape[0]) / (1 + rows_with)))

    def apply(self, counts: Sparse) -> Sparse:
        weights, sizes = counts.astype(float), np.diff(counts.indptr)
        starts, sizes = weights.indptr[:-1][sizes > 0], sizes[sizes > 0]
        # Dividing by each row's largest count first keeps the squares in range.
        weights.data /= np.repeat(np.maximum.reduceat(weights.data, starts), sizes)
        weights.data *= self.rarity[weights.indices]
        weights.data /= np.repeat(np.sqrt(np.add.reduceat(weights.data**2, starts)), sizes)
        return weights


class Projection(NamedTuple):
    """Rows as coordinates on principal axes. A gap counts as its column's mean."""

    means: Floats
    directions: Floats  # features × components

    def apply(self, values: Any) -> Floats:
        if is_sparse(values):
            return values @ self.directions - self.means @ self.directions
        return np.nan_to_num(values - self.means, copy=False) @ self.directions


Transform: TypeAlias = Shift | RowShift | Logarithm | TfIdf | Projection


class Scaling(NamedTuple):
    """One `scale` statement."""

    name: str
    transform: Transform
    columns: list[str] | None = None  # None: all the features
    features: Sequence[str] = ()  # those that there were, of which `keep` may drop some later


class GapFill(NamedTuple):
    """A gap gets its column's mean."""

    means: Floats

    @staticmethod
    def of(values: Floats) -> GapFill:
        return GapFill(np.nansum(values, axis=0) / np.maximum((values == values).sum(axis=0), 1))

    def apply(self, values: Floats) -> Floats:
        return np.where(np.isnan(values), self.means, values)


class CategoryCodes(NamedTuple):
    """The categories of one column, and the share of the rows that each has."""

    levels: list[Any]
    shares: Floats

    @staticmethod
    def of(cells: list[Any]) -> CategoryCodes:
        known = [cell for cell in cells if cell is not None and cell == cell]
        unweighed = CategoryCodes(sorted(set(known)), np.zeros(0))
        return unweighed._replace(shares=np.bincount(unweighed.codes(known)) / max(len(known), 1))

    def codes(self, cells: Iterable[Any]) -> Ints:
        """Each cell's place among the levels; -1 for a gap, or a category that was never seen."""
        place = {level: code for code, level in enumerate(self.levels)}
        return np.array([place.get(cell, -1) for cell in cells], np.intp)

    def indicators(self, cells: Iterable[Any]) -> Floats:
        """A column per category, such that two categories are 1 apart. A gap gets the mean."""
        codes = self.codes(cells)[:, None]
        return np.where(codes < 0, self.shares, codes == np.arange(len(self.levels))) * np.sqrt(0.5)


def to_plain(value: Any) -> Any:
    """A transform as lists and dictionaries, for JSON."""
    if type(value).__name__ in _SAVED:
        return {"type": type(value).__name__} | {k: to_plain(v) for k, v in value._asdict().items()}
    return {"array": value.tolist()} if isinstance(value, np.ndarray) else value


def from_plain(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return np.array(value["array"], float)
    return _SAVED[value["type"]](**{k: from_plain(v) for k, v in value.items() if k != "type"})


_SAVED = {
    it.__name__: it
    for it in (Shift, RowShift, Logarithm, TfIdf, Projection, Scaling, GapFill, CategoryCodes)
}
