"""One interface to the two forms of c-means data: vectors, and a matrix of dissimilarities.

In both, a centre is stored as the weighted mean of its members' rows of `data` plus one offset, and
squared distances follow from those. So each algorithm is written once for both forms.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Rows, Sparse, is_sparse
from clang_dsl.core.distances.blocks import dense, squared_lengths
from clang_dsl.core.distances.space import take_rows
from clang_dsl.core.threads import parallel_map, slices

T = TypeVar("T")

BLOCK_CELLS = 1 << 17  # a block of distances stays in the processor's cache
GATHERED_CELLS = 1 << 20  # the same for rows of `data`, which may be long
THREADED_BLOCKS = 6
MANY_CENTRES = 64  # with more, counting sums up is quicker than a matrix product
NO_ROWS = np.empty(0, int)
EVERY_ROW = slice(None)


class Members(NamedTuple):
    """Some objects with a label and a weight each. They define c centres in either form."""

    rows: Ints
    labels: Ints
    mass: Floats
    c: int


class Centres(NamedTuple):
    means: Floats  # c rows as wide as `data`
    offsets: Floats  # the part of each squared distance that depends on the centre alone
    crowded: Ints = NO_ROWS  # centres too close to another for dot products to tell apart


class Form(ABC):
    """Objects as the rows of `data`. A row's `mass` is the number of objects that it represents."""

    euclidean = False  # if True, no distance is negative and the triangle inequality holds
    precision: Any = np.float64  # of the distances

    def __init__(self, data: Floats | Sparse, mass: Floats | None = None) -> None:
        self.data = data
        self.n: int = data.shape[0]
        self.mass = np.ones(self.n) if mass is None else mass

    @abstractmethod
    def distances(self, centres: Centres, rows: Rows = EVERY_ROW) -> Floats:
        """A new c × len(rows) block of squared distances."""

    @abstractmethod
    def at_objects(self, rows: Ints) -> Centres:
        """Centres that sit on these objects."""

    @abstractmethod
    def centres(self, means: Floats, members: Members) -> Centres:
        """The centres of hard clusters, given the means of their members' rows."""

    @abstractmethod
    def soft_centres(self, means: Floats, weights: Callable[[], Floats]) -> Centres:
        """The centres of fuzzy clusters. `weights` builds their c × n weights if needed."""

    @abstractmethod
    def soft_objective(self, centres: Centres, weights: Floats) -> float:
        """The fuzzy objective: the sum of squared distances to `centres`, times `weights`."""

    @abstractmethod
    def objective(self, centres: Centres, labels: Ints, sizes: Floats) -> float:
        """The sum of squared distances from every object to the centre of its own cluster."""

    @abstractmethod
    def take(self, rows: Ints, mass: Floats) -> Form:
        """The form that holds only `rows`, with new masses."""

    @abstractmethod
    def merged(self, groups: Ints, count: int) -> Form:
        """One object at the centre of each group. The objective changes only by a constant."""

    @abstractmethod
    def block_rows(self, c: int) -> int:
        """How many objects to work on at a time."""

    def drift(self, before: Centres, after: Centres) -> Floats | None:
        """How far each centre moved, or None if that gives no useful bound on distances."""
        return None

    def among(self, centres: Centres, rows: Ints) -> Centres:
        """The same centres, for the form that `take` makes of these rows."""
        return centres

    def place(self, centres: Centres) -> Floats | None:
        """The centres in the user's coordinates, or None for a relation."""
        return None

    def in_blocks(
        self, work: Callable[[slice], T], count: int, c: int, most: int = 1 << 30
    ) -> list[T]:
        """Call `work` on each block of `count` objects. The blocks are the same on any machine."""
        blocks = slices(count, min(self.block_rows(c), most))
        if len(blocks) < THREADED_BLOCKS:
            return [work(block) for block in blocks]
        return parallel_map(work, blocks)

    def sums(self, members: Members, leaving: Ints | None = None) -> Floats:
        """Each cluster's weighted sum of rows. Each is subtracted from its `leaving` cluster."""
        rows, labels, mass, c = members
        whole = len(rows) == self.n and bool((rows[1:] > rows[:-1]).all())

        def add_up(block: slice) -> Floats:
            data = take_rows(self.data, block if whole else rows[block])
            if c > MANY_CENTRES and data.shape[1] < c and not is_sparse(data):
                data = data * mass[block, None]
                arriving = _sums_by_label(data, labels[block], c)
                return (
                    arriving
                    if leaving is None
                    else arriving - _sums_by_label(data, leaving[block], c)
                )
            weights = np.zeros((c, len(mass[block])), self.precision)
            places = np.arange(weights.shape[1])
            weights[labels[block], places] = mass[block]
            if leaving is not None:
                weights[leaving[block], places] -= mass[block]
            return weights @ data

        most = max(GATHERED_CELLS * self.n // max(self.data.size, 1), 8 * c)
        return sum(self.in_blocks(add_up, len(rows), c, most), np.zeros((c, self.data.shape[1])))

    def centres_of(self, members: Members) -> Centres:
        sizes = np.bincount(members.labels, members.mass, members.c)
        return self.centres(self.sums(members) / sizes[:, None], members)

    def everyone(self, labels: Ints, c: int) -> Members:
        return Members(self._rows, labels, self.mass, c)

    @cached_property
    def _rows(self) -> Ints:
        return np.arange(self.n)


class Vectors(Form):
    """Points, dense or sparse, measured from `origin`."""

    euclidean = True
    CANCELLED = 1e-5  # a difference below this share of its terms has lost too many digits
    CROWDED = 1e-9
    WORTH_BOUNDING = 20_000  # with fewer distances in a round, bounds cost more than they save

    def __init__(
        self, data: Floats | Sparse, mass: Floats | None = None, origin: Floats | float = 0.0
    ) -> None:
        super().__init__(data, mass)
        self.origin = origin
        self.sparse = is_sparse(data)
        self.norms: Floats = squared_lengths(data)
        self.total = float(np.einsum("i,i", self.norms, self.mass))

    def distances(self, centres: Centres, rows: Rows = EVERY_ROW) -> Floats:
        points = self.data[rows] if self.sparse or isinstance(rows, slice) else self.rows(rows)
        if (
            not self.sparse
            and len(centres.means) > points.shape[1] + 2
            and not len(centres.crowded)
        ):
            # With the lengths as two more columns, the product is the only pass over the result.
            left = _widened(-2 * centres.means, centres.offsets, 1, self.precision)
            return left @ _widened(points, 1, self.norms[rows], self.precision).T
        squares = np.ascontiguousarray((-2 * centres.means).astype(self.precision) @ points.T)
        squares += centres.offsets[:, None].astype(self.precision)
        squares += self.norms[rows]
        for centre in centres.crowded:
            squares[centre] = squared_lengths(points - centres.means[centre])
        return squares

    def rows(self, rows: Ints) -> Floats:
        return dense(self.data[rows]) if self.sparse else self.data.take(rows, axis=0)

    def at(self, means: Floats) -> Centres:
        norms = squared_lengths(means)
        if self.sparse:
            return Centres(means, norms)
        overlaps = (2 * means) @ means.T
        overlaps -= norms[:, None]
        np.fill_diagonal(overlaps, -np.inf)
        crowded = overlaps.max(axis=0) > norms * (1 - self.CROWDED)
        return Centres(means, norms, np.flatnonzero(crowded))

    def at_objects(self, rows: Ints) -> Centres:
        return Centres(self.rows(rows), self.norms[rows])

    def centres(self, means: Floats, members: Members) -> Centres:
        return self.at(means)

    def soft_centres(self, means: Floats, weights: Callable[[], Floats]) -> Centres:
        return self.at(means)

    def soft_objective(self, centres: Centres, weights: Floats) -> float:
        total = float(np.einsum("ik,k->", weights, self.norms))
        scatter = total - float(weights.sum(axis=1) @ centres.offsets)
        if self.sparse or scatter >= self.CANCELLED * total:
            return max(scatter, 0.0)
        exact = self.distances(centres._replace(crowded=np.arange(len(weights))))
        return float(np.einsum("ik,ik->", weights, exact))

    def objective(self, centres: Centres, labels: Ints, sizes: Floats) -> float:
        scatter = self.total - float(sizes @ centres.offsets)
        if self.sparse or scatter >= self.CANCELLED * self.total:
            return max(scatter, 0.0)

        def add_up(block: slice) -> float:
            errors = squared_lengths(self.data[block] - centres.means[labels[block]])
            return float(np.einsum("i,i", errors, self.mass[block]))

        return sum(self.in_blocks(add_up, self.n, len(sizes)))

    def take(self, rows: Ints, mass: Floats) -> Vectors:
        return Vectors(self.data[rows], mass, self.origin)

    def rounded(self) -> Vectors:
        """The points in float32, which halves the time of a trial."""
        form = Vectors(self.data.astype(np.float32), self.mass, self.origin)
        form.precision = np.float32
        return form

    def merged(self, groups: Ints, count: int) -> Vectors:
        means = _group_means(self.data, groups, count)
        return Vectors(means, np.bincount(groups).astype(float), self.origin)

    def block_rows(self, c: int) -> int:
        if self.sparse:
            return 8 * max(256, BLOCK_CELLS // max(c, 8))
        # Many centres get larger blocks, since each block has to prepare them all.
        cells = max(8, min(c, MANY_CENTRES), c // 2, self.data.shape[1] // 2)
        return max(256, BLOCK_CELLS // cells) * 8 // self.data.itemsize

    def drift(self, before: Centres, after: Centres) -> Floats | None:
        if self.n * len(after.means) < self.WORTH_BOUNDING or len(after.crowded):
            return None
        return np.sqrt(squared_lengths(after.means - before.means))

    def place(self, centres: Centres) -> Floats:
        return centres.means + self.origin


class Relation(Form):
    """A matrix R of dissimilarities, which relational c-means treats as squared distances."""

    def __init__(self, data: Floats, mass: Floats | None = None, euclidean: bool = False) -> None:
        super().__init__(data, mass)
        self.euclidean = euclidean

    def distances(self, centres: Centres, rows: Rows = EVERY_ROW) -> Floats:
        return np.add(centres.means[:, rows], centres.offsets[:, None], order="C")

    def at_objects(self, rows: Ints) -> Centres:
        return Centres(self.data[rows], np.zeros(len(rows)))

    def centres(self, means: Floats, members: Members) -> Centres:
        rows, labels, mass, c = members
        inner = np.bincount(labels, mass * means[labels, rows], c)
        return Centres(means, -0.5 * inner / np.bincount(labels, mass, c))

    def soft_centres(self, means: Floats, weights: Callable[[], Floats]) -> Centres:
        shares = weights()
        return Centres(means, -0.5 * np.einsum("ik,ik->i", means, shares) / shares.sum(axis=1))

    def soft_objective(self, centres: Centres, weights: Floats) -> float:
        return 0.0 - float(weights.sum(axis=1) @ centres.offsets)

    def objective(self, centres: Centres, labels: Ints, sizes: Floats) -> float:
        return 0.0 - float(sizes @ centres.offsets)

    def take(self, rows: Ints, mass: Floats) -> Relation:
        return Relation(self.data[np.ix_(rows, rows)], mass, self.euclidean)

    def among(self, centres: Centres, rows: Ints) -> Centres:
        return centres._replace(means=centres.means[:, rows])

    def merged(self, groups: Ints, count: int) -> Relation:
        between = _group_means(_group_means(self.data, groups, count).T, groups, count)
        within = between.diagonal() / 2
        between -= within
        between -= within[:, None]
        return Relation(between, np.bincount(groups).astype(float), self.euclidean)

    def block_rows(self, c: int) -> int:
        return 2048

    @cached_property
    def largest(self) -> float:
        return float(self.data.max())


def _widened(rows: Floats, first: Floats | float, second: Floats | float, kind: Any) -> Floats:
    wide = np.empty((len(rows), rows.shape[1] + 2), kind)
    wide[:, :-2], wide[:, -2], wide[:, -1] = rows, first, second
    return wide


def _sums_by_label(data: Floats, labels: Ints, c: int) -> Floats:
    width = data.shape[1]
    cells = labels[:, None] * width + np.arange(width)
    return np.bincount(cells.ravel(), data.ravel(), c * width).reshape(c, width)


def _group_means(data: Floats | Sparse, groups: Ints, count: int) -> Floats | Sparse:
    sizes = np.bincount(groups)
    if is_sparse(data):
        from scipy.sparse import csr_array

        return csr_array((1 / sizes[groups], (groups, np.arange(len(groups))))) @ data
    joined = np.flatnonzero(sizes[groups] > 1)
    means = np.zeros((count, data.shape[1]))
    means[groups] = data
    means[groups[joined]] = 0
    np.add.at(means, groups[joined], data[joined] / sizes[groups[joined], None])
    return means
