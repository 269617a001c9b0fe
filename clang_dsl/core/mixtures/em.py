"""Expectation–maximisation (Dempster, Laird and Rubin 1977), for many starts at once.

A Gaussian's log density is linear in the terms 1, xᵢ and xᵢxⱼ, and its estimate needs only the
weighted sums of the same terms. So each half of a round is one matrix product for all starts.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats
from clang_dsl.core.mixtures.mixture import Mixture
from clang_dsl.core.threads import slices
from clang_dsl.limits import require_memory
from clang_dsl.progress import track

FULL, TIED, DIAGONAL, SPHERICAL = FORMS = ("full", "tied", "diagonal", "spherical")
FLOOR = 1e-9  # of a column's variance; added to every component's, so that none is singular
FLAT = 100 * FLOOR  # a variance below this is the floor's, not the data's
KEPT_TERMS = 1 << 25  # numbers; more are computed again in each round
BLOCK_CELLS = 1 << 16  # a block of memberships stays in the processor's cache
LEAST_BLOCK = 256
HOPELESS = 30  # a start is given up if it would need this many rounds to catch the leader
UNDERFLOW = -60.0  # the logarithm of a share that counts for nothing; lower ones are slow


class Components(NamedTuple):
    """Mixtures in standard units. The first axis is the start, and the second the component."""

    weights: Floats
    means: Floats
    covariances: Floats  # matrices or diagonals; a tied one is there once


class Runs(NamedTuple):
    """Where each start has got to."""

    components: Components
    likelihoods: Floats  # the mean log-likelihood of an object, in standard units
    rounds: Floats
    settled: Bools

    def take(self, starts: Floats) -> Runs:
        components = Components(*(part[starts] for part in self.components))
        return Runs(components, *(part[starts] for part in self[1:]))


class StandardUnits(NamedTuple):
    """Each column's mean and spread. Sums of squares keep their digits only in these units."""

    origin: Floats
    spreads: Floats

    @classmethod
    def of(cls, points: Floats) -> StandardUnits:
        spreads = (points - points[0]).std(axis=0)
        return cls(points.mean(axis=0), np.where(spreads > 0, spreads, spreads.max() or 1))


class Estimator:
    """Mixtures of one `form` on some points."""

    def __init__(self, points: Floats, units: StandardUnits, form: str) -> None:
        self.form, self.units = form, units
        self.n, self.s = points.shape
        self.columns = np.ascontiguousarray(((points - units.origin) / units.spreads).T)
        self.has_matrices = form in (FULL, TIED)
        if self.has_matrices:
            self.scatter = self.columns @ self.columns.T / self.n
        self.width = 1 + self.s + {FULL: self.s * (self.s + 1) // 2, TIED: 0}.get(form, self.s)
        self.pairs = np.triu_indices(self.s if form == FULL else 0)
        self._kept = self._terms(slice(None)) if self.n * self.width <= KEPT_TERMS else None

    def parameters(self, c: int) -> int:
        matrix = self.s * (self.s + 1) // 2
        spreads = {FULL: c * matrix, TIED: matrix, DIAGONAL: c * self.s, SPHERICAL: c}
        return c - 1 + c * self.s + spreads[self.form]

    def started(self, labels: Floats, c: int) -> Components:
        """The components of hard partitions, one in each row of `labels`."""
        count = len(labels) * c
        job = f"{count:,} {self.form} covariances of {self.s:,} columns"
        hints = ["use covariance=diagonal, or put `scale pca` before `cluster`"]
        require_memory(8 * self.width * (12 * count + LEAST_BLOCK), job, hints)
        sums = np.zeros((count, self.width))
        for rows, terms in self._blocks(count):
            inside = labels[:, None, rows] == np.arange(c)[:, None]
            sums += inside.reshape(count, -1).astype(float) @ terms.T
        return self._maximised(sums.reshape(len(labels), c, -1))

    def climb(self, components: Components, rounds: int, epsilon: float) -> Runs:
        """Run each start until a round gains less than `epsilon` in mean log-likelihood."""
        count = len(components.weights)
        state = Components(*(part.copy() for part in components))
        runs = Runs(state, np.full(count, -np.inf), np.zeros(count, int), np.zeros(count, bool))
        active = np.arange(count)
        for done in track("rounds", range(rounds + 1)):
            sums, likelihoods = self._expected(Components(*(part[active] for part in state)))
            gains = likelihoods - runs.likelihoods[active]
            moving = gains > epsilon
            runs.likelihoods[active], runs.rounds[active] = likelihoods, done
            runs.settled[active] = ~moving
            if count > 1 and done:
                leader = runs.likelihoods[~self.collapsed(state)].max(initial=-np.inf)
                moving &= leader - likelihoods < HOPELESS * gains
            active = active[moving]
            if not len(active) or done == rounds:
                break
            for part, new in zip(state, self._maximised(sums[moving]), strict=True):
                part[active] = new
        return runs

    def memberships(self, components: Components) -> Floats:
        """n × c, for the first start."""
        coefficients = self._coefficients(components)[:1]
        blocks = self._blocks(coefficients.shape[1])
        return np.vstack([_shares(coefficients, terms)[0][0].T for _, terms in blocks])

    def collapsed(self, components: Components) -> Bools:
        """For each start, whether a component is flat in more directions than the data is."""
        if self.has_matrices:
            whole = self.scatter + FLOOR * np.eye(self.s)
            own, allowed = (_pivots(it) ** 2 for it in (components.covariances, whole))
        else:
            own, allowed = components.covariances, self.columns.var(axis=1)
        return (own < FLAT).sum(axis=2).max(axis=1) > (allowed < FLAT).sum()

    def mixture(self, components: Components) -> Mixture:
        """The first start, in the data's units."""
        weights, means, covariances = (part[0] for part in components)
        origin, spreads = self.units
        covariances = covariances * (
            np.outer(spreads, spreads) if self.has_matrices else spreads**2
        )
        covariances = np.broadcast_to(covariances, (len(weights), *covariances.shape[1:]))
        return Mixture(weights, origin + means * spreads, covariances)

    def _terms(self, rows: slice) -> Floats:
        columns = self.columns[:, rows]
        terms, at = np.empty((self.width, columns.shape[1])), 1 + self.s
        terms[0], terms[1:at] = 1, columns
        if self.form == FULL:
            for first in range(self.s):
                np.multiply(columns[first], columns[first:], out=terms[at : at + self.s - first])
                at += self.s - first
        elif self.form != TIED:
            np.square(columns, out=terms[at:])
        return terms

    def _blocks(self, count: int) -> Iterator[tuple[slice, Floats]]:
        for rows in slices(self.n, max(BLOCK_CELLS // max(count, self.width // 8), LEAST_BLOCK)):
            yield rows, self._terms(rows) if self._kept is None else self._kept[:, rows]

    def _expected(self, components: Components) -> tuple[Floats, Floats]:
        """Each component's weighted sums of the terms, and each start's likelihood."""
        coefficients = self._coefficients(components)
        starts, c, _ = coefficients.shape
        sums, total = np.zeros((starts * c, self.width)), np.zeros(starts)
        for _, terms in self._blocks(starts * c):
            shares, likelihoods = _shares(coefficients, terms)
            sums += shares.reshape(starts * c, -1) @ terms.T
            total += likelihoods
        return sums.reshape(starts, c, -1), total / self.n

    def _coefficients(self, components: Components) -> Floats:
        """The factor of each term in log(weight × density)."""
        weights, means, covariances = components
        if self.has_matrices:
            log_volumes = np.log(_pivots(covariances)).sum(axis=2)
            precisions = np.linalg.inv(covariances)
            linear = (precisions @ means[..., None])[..., 0]
        else:
            log_volumes, linear = np.log(covariances).sum(axis=2) / 2, means / covariances
        constant = np.log(weights) - log_volumes - (linear * means + np.log(2 * np.pi)).sum(2) / 2
        if self.form == TIED:  # the squares are the same for every component: their mean will do
            constant -= (precisions * self.scatter).sum(axis=(2, 3)) / 2
            return np.dstack([constant, linear])
        if self.form == FULL:
            first, second = self.pairs
            squares = precisions[:, :, first, second] * np.where(first == second, -0.5, -1)
        else:
            squares = -0.5 / covariances
        return np.dstack([constant, linear, squares])

    def _maximised(self, sums: Floats) -> Components:
        s, sizes = self.s, sums[..., :1] + 1e-12
        weights, means = sizes[..., 0] / self.n, sums[..., 1 : 1 + s] / sizes
        squares = sums[..., 1 + s :] / sizes
        if self.form == TIED:
            between = (means * weights[..., None]).swapaxes(1, 2) @ means
            return Components(weights, means, (self.scatter - between + FLOOR * np.eye(s))[:, None])
        if self.form == FULL:
            first, second = self.pairs
            products = np.empty((*means.shape, s))
            products[:, :, first, second] = products[:, :, second, first] = squares
            products -= means[..., None] * means[:, :, None]
            return Components(weights, means, products + FLOOR * np.eye(s))
        variances = np.maximum(squares - means**2, 0) + FLOOR
        if self.form == SPHERICAL:  # round in the data's units
            scales = (self.units.spreads / self.units.spreads.max()) ** 2
            variances = (variances * scales).mean(axis=2, keepdims=True) / scales
        return Components(weights, means, variances)


def _shares(coefficients: Floats, terms: Floats) -> tuple[Floats, Floats]:
    """The memberships, starts × c × objects, and each start's sum of log-likelihoods."""
    starts, c, width = coefficients.shape
    shares = (coefficients.reshape(-1, width) @ terms).reshape(starts, c, -1)
    highest = shares.max(axis=1, keepdims=True)
    shares -= highest
    np.exp(np.maximum(shares, UNDERFLOW, out=shares), out=shares)
    totals = shares.sum(axis=1, keepdims=True)
    shares *= 1 / totals
    return shares, (np.log(totals) + highest).sum(axis=(1, 2))


def _pivots(covariances: Floats) -> Floats:
    """Each column's spread, given the columns before it."""
    return np.linalg.cholesky(covariances).diagonal(axis1=-2, axis2=-1)
