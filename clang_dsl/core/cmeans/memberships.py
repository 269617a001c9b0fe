"""The rounds of fuzzy c-means (Bezdek 1981), on vectors or on a relation."""

from __future__ import annotations

from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.beta_spread import required_beta
from clang_dsl.core.cmeans.forms import Centres, Form, Vectors
from clang_dsl.core.cmeans.partition import Partition
from clang_dsl.progress import track

LEAST_DISTANCE = 1e-300  # distances are raised to this, to avoid dividing by zero
LEAST_WEIGHT = 1e-200  # the least weight, so that every cluster has a centre whatever m is
PLAIN_OBJECTS, PLAIN_ROUNDS = 1000, 20  # past both, the centres get momentum
ALIKE = 0.01  # clusters whose memberships all differ by less have collapsed
PROBED = 256  # objects compared first, to rule out a collapse quickly


class FuzzySettings(NamedTuple):
    m: float
    rounds: int
    epsilon: float
    alternative: str = ""  # if set, a negative distance is an error that suggests this method


class FuzzyState(NamedTuple):
    """The state after a round."""

    memberships: Floats  # c × n
    centres: Centres  # computed from those memberships
    beta: float = 0.0
    rounds: int = 0
    change: float = np.inf  # the largest change of any membership in this round


def fuzzy_states(
    form: Form, labels: Ints, c: int, fuzziness: FuzzySettings
) -> Iterator[FuzzyState]:
    """The hard start, and the state after each round."""
    state = FuzzyState(1.0 * (np.arange(c)[:, None] == labels), Partition(form, labels, c).centres)
    yield state
    momentum = _Momentum(form) if isinstance(form, Vectors) and form.n > PLAIN_OBJECTS else None
    for done in track("fuzzy rounds", range(fuzziness.rounds)):
        if momentum and done >= PLAIN_ROUNDS:
            state = state._replace(centres=momentum.ahead(state.centres))
        state = _round(form, state, fuzziness)
        yield state
        if state.change < fuzziness.epsilon or not state.change:
            return


class _Momentum:
    """Carries slow centres on in their direction (Nesterov 1983), until a round pulls them back."""

    def __init__(self, form: Vectors) -> None:
        self._form, self._streak = form, 0
        self._last: Floats | None = None
        self._guess: Floats | None = None

    def ahead(self, centres: Centres) -> Centres:
        means = centres.means
        step = means - (means if self._last is None else self._last)
        agrees = self._guess is not None and np.vdot(means - self._guess, step) > 0
        self._streak = self._streak + 1 if agrees else 0
        self._last, self._guess = means, means + self._streak / (self._streak + 3) * step
        return self._form.at(self._guess)


def weighted(memberships: Floats, m: float) -> Floats:
    weights = np.square(memberships) if m == 2 else memberships**m
    return np.maximum(weights, LEAST_WEIGHT, out=weights)


def collapsed(memberships: Floats) -> bool:
    """Whether two clusters have nearly the same membership for every object."""
    probe = memberships[:, :: max(1, memberships.shape[1] // PROBED)]
    return any(
        np.abs(memberships[cluster] - memberships[other]).max() < ALIKE
        for cluster in range(1, len(probe))
        for other in np.flatnonzero(np.abs(probe[:cluster] - probe[cluster]).max(axis=1) < ALIKE)
    )


def _round(form: Form, before: FuzzyState, fuzziness: FuzzySettings) -> FuzzyState:
    m, beta, spread = fuzziness.m, before.beta, None
    if not form.euclidean:
        factors = _spread_factors(weighted(before.memberships, m))
        beta = required_beta(
            form, form.distances(before.centres), lambda: factors, beta, fuzziness.alternative
        )
        spread = beta / 2 * factors
    memberships = np.empty_like(before.memberships)

    def update(block: slice) -> tuple[float, Floats, Floats]:
        distances = form.distances(before.centres, block)
        if spread is not None:
            distances += spread[:, block]
        shares, weights = _shares_and_weights(distances, m)
        memberships[:, block] = shares
        shares -= before.memberships[:, block]
        return max(shares.max(), -shares.min()), weights @ form.data[block], weights.sum(axis=1)

    changes, sums, sizes = zip(*form.in_blocks(update, form.n, len(memberships)), strict=True)
    means = np.sum(sums, axis=0) / np.sum(sizes, axis=0)[:, None]
    centres = form.soft_centres(means, lambda: weighted(memberships, m))
    return FuzzyState(memberships, centres, beta, before.rounds + 1, max(changes))


def _shares_and_weights(distances: Floats, m: float) -> tuple[Floats, Floats]:
    """Return the memberships and their m-th powers. The powers overwrite `distances`."""
    np.maximum(distances, LEAST_DISTANCE, out=distances)
    ratios = np.divide(distances.min(axis=0), distances, out=distances)  # these cannot overflow
    shares = _power(ratios, 1 / (m - 1))
    scales = 1 / shares.sum(axis=0)
    shares = shares * scales
    ratios *= scales ** (m - 1)  # now shares ** (m - 1), without a slow power of each entry
    ratios *= shares
    return shares, np.maximum(ratios, LEAST_WEIGHT, out=ratios)


def _power(values: Floats, exponent: float) -> Floats:
    """The usual values of m give whole exponents, where squaring is many times quicker."""
    whole = round(exponent)
    if not isclose(exponent, whole, rel_tol=1e-14):
        return values**exponent
    if whole == 1:
        return values
    result = np.square(_power(values, whole // 2))
    return np.multiply(result, values, out=result) if whole % 2 else result


def _spread_factors(weights: Floats) -> Floats:
    """The β-spread adds β/2 times this to the distance from each centre to each object."""
    parts = weights / weights.sum(axis=1)[:, None]
    return np.einsum("ik,ik->i", parts, parts)[:, None] - 2 * parts + 1
