"""The rounds of fuzzy c-means, in either form."""

from __future__ import annotations

from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.forms import Centres, Form
from clang_dsl.core.cmeans.partition import Partition
from clang_dsl.core.cmeans.spread import widened
from clang_dsl.progress import track

NOTHING = 1e-300  # a distance; clusters this near share the object equally
LIGHTEST = 1e-200  # a weight, so that every cluster has a centre whatever m is
ALIKE = 0.01
GLANCE = 256  # objects


class Fuzziness(NamedTuple):
    m: float
    rounds: int
    epsilon: float
    cure: str = ""  # if set, a negative distance is an error that names this method


class Blend(NamedTuple):
    """The state after a round."""

    memberships: Floats  # c × n
    centres: Centres  # of those memberships
    beta: float = 0.0
    rounds: int = 0
    change: float = np.inf  # the largest, in any membership


def blends(form: Form, labels: Ints, c: int, fuzziness: Fuzziness) -> Iterator[Blend]:
    """The hard start, and the state after each round."""
    blend = Blend(1.0 * (np.arange(c)[:, None] == labels), Partition(form, labels, c).centres)
    yield blend
    for _ in track("fuzzy rounds", range(fuzziness.rounds)):
        blend = _round(form, blend, fuzziness)
        yield blend
        if blend.change < fuzziness.epsilon or not blend.change:
            return


def weighted(memberships: Floats, m: float) -> Floats:
    weights = np.square(memberships) if m == 2 else memberships**m
    return np.maximum(weights, LIGHTEST, out=weights)


def collapsed(memberships: Floats) -> bool:
    """Whether two clusters have nearly the same membership for every object."""
    glance = memberships[:, :: max(1, memberships.shape[1] // GLANCE)]
    return any(
        np.abs(memberships[cluster] - memberships[other]).max() < ALIKE
        for cluster in range(1, len(glance))
        for other in np.flatnonzero(np.abs(glance[:cluster] - glance[cluster]).max(axis=1) < ALIKE)
    )


def _round(form: Form, before: Blend, fuzziness: Fuzziness) -> Blend:
    m, beta, spread = fuzziness.m, before.beta, None
    if not form.euclidean:
        reach = _reach(weighted(before.memberships, m))
        beta = widened(form, form.distances(before.centres), lambda: reach, beta, fuzziness.cure)
        spread = beta / 2 * reach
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
    return Blend(memberships, centres, beta, before.rounds + 1, max(changes))


def _shares_and_weights(distances: Floats, m: float) -> tuple[Floats, Floats]:
    """Memberships, and their m-th powers in place of the distances."""
    np.maximum(distances, NOTHING, out=distances)
    ratios = np.divide(distances.min(axis=0), distances, out=distances)  # these cannot overflow
    shares = _power(ratios, 1 / (m - 1))
    scales = 1 / shares.sum(axis=0)
    shares = shares * scales
    ratios *= scales ** (m - 1)  # now the shares to the power m - 1, with no slow power of each
    ratios *= shares
    return shares, np.maximum(ratios, LIGHTEST, out=ratios)


def _power(values: Floats, exponent: float) -> Floats:
    """The usual values of m give whole exponents, where squaring is many times quicker."""
    whole = round(exponent)
    if not isclose(exponent, whole, rel_tol=1e-14):
        return values**exponent
    if whole == 1:
        return values
    result = np.square(_power(values, whole // 2))
    return np.multiply(result, values, out=result) if whole % 2 else result


def _reach(weights: Floats) -> Floats:
    """What a β of 2 adds to the distance from each centre to each object."""
    parts = weights / weights.sum(axis=1)[:, None]
    return np.einsum("ik,ik->i", parts, parts)[:, None] - 2 * parts + 1
