"""Choosing c for texts, by the modularity of their cosines.

Topics overlap, in many dimensions. There the Caliński–Harabasz index falls from c=2 on, and the
silhouette rises with c even in noise.
"""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.prepare import TooFewObjects
from clang_dsl.core.constraints.pairs import Conflict
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER, Choice, Fit
from clang_dsl.core.validity.choose import SAMPLE, FitAtC, by_variance, first_fits

LADDER = (range(2, 11), range(11, 17), range(17, 31))  # the next is tried while c is near the top
NEAR_TOP = 2
LEAST_GAIN = 0.003  # of the highest modularity: what each further cluster must add


def by_cosines(
    fit: FitAtC, space: Space, counts: range | None, *, rng: np.random.Generator, may_sample: bool
) -> Fit:
    if space.points is None:  # there are gaps
        return by_variance(fit, space, counts, rng=rng, may_sample=may_sample)
    rows = np.sort(rng.choice(space.n, min(space.n, SAMPLE), replace=False))
    scope = space.take(rows) if may_sample and len(rows) < space.n else space
    weights = likeness(space.points[rows])
    fits: dict[int, Fit] = {}
    scores: dict[int, float] = {}
    for rung in [counts] if counts else LADDER:
        tried = [c for c in rung if counts or c <= max(space.n // 2, 2)]
        if not tried:
            break
        try:
            fits |= first_fits(fit, [(scope, tried)], (TooFewObjects, Conflict))[1]
        except (TooFewObjects, Conflict):
            break
        for c in sorted(fits.keys() - scores.keys()):
            labels = fits[c].labels
            scores[c] = modularity(weights, labels[rows] if scope is space else labels)
        if _best(scores) <= rung[-1] - NEAR_TOP:
            break
    if not scores:  # the usual way knows what else to try, and what to say
        return by_variance(fit, space, counts, rng=rng, may_sample=may_sample)
    c = _best(scores)
    reason = f"c={c} has a modularity of {scores[c]:.3f}, to which more clusters add little or none"
    if c == max(scores):
        reason = f"c={c} has the highest modularity, {scores[c]:.3f}, and is the largest tried"
    choice = Choice("modularity", {"modularity": scores}, reason)
    return (fits[c] if scope is space else fit(space, c))._replace(choice=choice)


def likeness(points: Floats) -> Floats:
    """The cosines about the mean, as the weights of a graph. Those below 0 are no edge."""
    rows = points - points.mean(axis=0)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    weights = (rows @ rows.T).clip(0)
    np.fill_diagonal(weights, 0)
    return weights


def modularity(weights: Floats, labels: Ints) -> float:
    members = 1.0 * (np.unique(labels[labels != NO_CLUSTER])[:, None] == labels)
    shares = members @ weights @ members.T / (weights.sum() or 1)
    return float(shares.trace() - (shares.sum(axis=0) ** 2).sum())


def _best(scores: dict[int, float]) -> int:
    highest = max(scores.values())
    return max(scores, key=lambda c: scores[c] - c * LEAST_GAIN * highest)
