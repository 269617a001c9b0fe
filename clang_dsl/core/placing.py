"""The rules that put new objects into existing clusters. Labels count from 0.

A rule sees a space in which the new objects come first, and then any members that it compares with.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse, smallest
from clang_dsl.core.cmeans.forms import Vectors
from clang_dsl.core.cmeans.memberships import LEAST_DISTANCE
from clang_dsl.core.distances.blocks import dense
from clang_dsl.core.distances.space import Space
from clang_dsl.core.mixtures.mixture import Mixture
from clang_dsl.core.threads import parallel_map, slices

CELLS_AT_ONCE = 1 << 19
FAR = 100  # centres this many times their spread from the origin would cost dot products digits
TREE_COLUMNS, TREE_PAIRS = 10, 1e7  # a k-d tree pays in few columns, and for many pairs
USUAL_SHARE = 0.99
ENOUGH_MEMBERS = 100  # with fewer, a cluster's own 99th percentile is only its farthest member


class Verdict(NamedTuple):
    labels: Ints
    remoteness: Floats  # how far each object is from its cluster, in the rule's own measure
    memberships: Floats | None = None  # n × c


class NearestCentre(NamedTuple):
    centres: Floats  # c × s, among the space's points
    fuzziness: float | None = None
    prices: Floats | None = None  # added to the squared distances, by bounds on the clusters' sizes

    def place(self, space: Space, count: int) -> Verdict:
        points, centres = space.points, self.centres
        assert points is not None
        middle = centres.mean(axis=0)
        if not is_sparse(points) and np.abs(middle).max() > FAR * np.abs(centres - middle).max():
            points, centres = points - middle, centres - middle
        form = Vectors(points)
        placed = form.at(centres)

        def of(rows: slice) -> Verdict:
            return _by_squares(form.distances(placed, rows), self.fuzziness, self.prices)

        return _in_blocks(of, count, len(centres))


class RelationalCentre(NamedTuple):
    """A relational centre is a weighted mean of members, known only through distances to them."""

    weights: Floats  # c × members; each row adds up to 1
    offsets: Floats
    power: int  # makes the space's distances the relation
    beta: float
    fuzziness: float | None = None
    prices: Floats | None = None

    @staticmethod
    def of(
        space: Space, weights: Floats, power: int, beta: float, fuzziness: float | None
    ) -> RelationalCentre:
        rule = RelationalCentre(weights, np.zeros(len(weights)), power, 0.0, fuzziness)
        means = [rule._means(space, rows, 0) for rows in slices(space.n, space.tile())]
        inner = np.einsum("ij,ij->i", np.hstack(means), weights)
        inner += beta * (1 - np.einsum("ij,ij->i", weights, weights))
        return rule._replace(offsets=-inner / 2, beta=beta)

    def place(self, space: Space, count: int) -> Verdict:
        def of(rows: slice) -> Verdict:
            squares = self._means(space, rows, count) + self.offsets[:, None]
            return _by_squares(squares, self.fuzziness, self.prices)

        return _in_blocks(of, count, space.n - count)

    def _means(self, space: Space, rows: slice, first_member: int) -> Floats:
        relation = space.between(rows, slice(first_member, space.n)) ** self.power
        # The β-spread is added between different objects. Of several equal members, one is itself.
        same = relation == 0
        relation += self.beta * (1 - same / np.maximum(same.sum(axis=1, keepdims=True), 1))
        return self.weights @ relation.T


class LikeliestComponent(NamedTuple):
    """A Gaussian mixture. Remoteness is the Mahalanobis distance."""

    weights: Floats
    means: Floats
    covariances: Floats

    def place(self, space: Space, count: int) -> Verdict:
        points = space.points
        assert points is not None

        def of(rows: slice) -> Verdict:
            joint, squares = Mixture(*self).measure(dense(points[rows]))
            labels = joint.argmax(axis=1)
            shares = np.exp(joint - joint.max(axis=1, keepdims=True))
            shares /= shares.sum(axis=1, keepdims=True)
            return Verdict(labels, np.sqrt(squares[np.arange(len(labels)), labels]), shares)

        return _in_blocks(of, count, max(self.means.shape))


class NearestMembers(NamedTuple):
    """The nearest members vote, each by the inverse square of its distance.

    A cluster's votes are divided by as many as it could have had, so that a small one can win.
    """

    labels: Ints  # of the members; those in no cluster vote too
    voters: int

    def place(self, space: Space, count: int, selves: Ints | None = None) -> Verdict:
        """`selves` gives each object's own place among the members, if it has one, or else −1."""
        voters = min(self.voters, len(self.labels))
        most_votes = np.minimum(np.bincount(self.labels + 1), voters)
        search = _searcher(space, count, voters)

        def of(rows: slice) -> Verdict:
            members, distances = search(rows)
            labels = self.labels[members]
            floored = np.maximum(distances, LEAST_DISTANCE)
            votes = (floored[:, :1] / floored) ** 2 / most_votes[labels + 1]
            totals = np.einsum("ijk,ik->ij", labels[:, :, None] == labels[:, None, :], votes)
            winners = labels[np.arange(len(labels)), totals.argmax(axis=1)]
            fellows = labels == winners[:, None]
            if selves is not None:
                fellows &= members != selves[rows, None]
            return Verdict(winners, np.fmin.reduce(np.where(fellows, distances, np.nan), axis=1))

        return _in_blocks(of, count, min(len(self.labels), CELLS_AT_ONCE // 64))


Rule: TypeAlias = NearestCentre | RelationalCentre | LikeliestComponent | NearestMembers


def usual_limits(verdict: Verdict, c: int) -> Floats:
    """For each cluster, the remoteness that 99% of its members stay within.

    A small cluster gets at least the limit of all the members together.
    """
    known = (verdict.labels >= 0) & ~np.isnan(verdict.remoteness)
    labels, remoteness = verdict.labels[known], verdict.remoteness[known]
    if not len(labels):
        return np.zeros(c)
    sizes = np.bincount(labels, minlength=c)
    ranked = remoteness[np.lexsort((remoteness, labels))]
    places = np.cumsum(sizes) - sizes + np.ceil(USUAL_SHARE * sizes).astype(int) - 1
    own = np.where(sizes > 0, ranked[places], 0)
    pooled = np.quantile(remoteness, USUAL_SHARE, method="inverted_cdf")
    # The member that sets a limit must not pass it by a rounding error.
    return np.where(sizes >= ENOUGH_MEMBERS, own, np.maximum(own, pooled)) * (1 + 1e-9)


def _by_squares(squares: Floats, fuzziness: float | None, prices: Floats | None) -> Verdict:
    """From the c × n squared distances to the centres."""
    least, labels = smallest(squares if prices is None else squares + prices[:, None])
    if prices is not None:
        least -= prices[labels]
    remoteness = np.sqrt(np.maximum(least, 0))
    if fuzziness is None:
        return Verdict(labels, remoteness)
    floored = np.maximum(squares, LEAST_DISTANCE)
    shares = (floored.min(axis=0) / floored) ** (1 / (fuzziness - 1))
    return Verdict(labels, remoteness, (shares / shares.sum(axis=0)).T)


def _searcher(space: Space, count: int, k: int) -> Callable[[slice], tuple[Ints, Floats]]:
    """A function from some of the new objects to their k nearest members, the nearest first."""
    points, members = space.points, slice(count, space.n)
    is_narrow = isinstance(points, np.ndarray) and points.shape[1] <= TREE_COLUMNS
    if points is not None and is_narrow and k > 1 and count * (space.n - count) > TREE_PAIRS:
        from scipy.spatial import KDTree

        tree = KDTree(points[members])

        def by_tree(rows: slice) -> tuple[Ints, Floats]:
            lengths, found = tree.query(points[rows], [*range(1, k + 1)])
            return found, lengths**space.power

        return by_tree

    def by_all_pairs(rows: slice) -> tuple[Ints, Floats]:
        block = space.between(rows, members)
        if k == 1:
            found = block.argmin(axis=1)[:, None]
        else:
            found = np.sort(np.argpartition(block, k - 1, axis=1)[:, :k], axis=1)
        distances = np.take_along_axis(block, found, axis=1)
        order = distances.argsort(axis=1, kind="stable")
        return np.take_along_axis(found, order, 1), np.take_along_axis(distances, order, 1)

    return by_all_pairs


def _in_blocks(place: Callable[[slice], Verdict], count: int, width: int) -> Verdict:
    blocks = parallel_map(place, slices(count, CELLS_AT_ONCE // max(width, 64)), "placing")
    labels, remoteness, memberships = zip(*blocks, strict=True)
    soft = None if memberships[0] is None else np.vstack(memberships)
    return Verdict(np.concatenate(labels), np.concatenate(remoteness), soft)
