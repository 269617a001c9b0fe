"""Picking c for methods that make compact clusters: c-means, medoids and trees."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from math import log
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.prepare import TooFewObjects
from clang_dsl.core.constraints.pairs import Conflict
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.core.fit import NO_CLUSTER, Choice, Fit
from clang_dsl.core.validity.structure import (
    FEW,
    NO_STRUCTURE,
    ONE_CLUSTER,
    has_structure,
    many_clusters,
    mean_silhouette,
)
from clang_dsl.errors import CdotError
from clang_dsl.progress import track

FitAtC = Callable[[Space, int], Fit]
Skipped = tuple[type[CdotError], ...]

SAMPLE = 1500  # objects
SAMPLE_PER_CLUSTER = 20
SHARP_ELBOW = 2.5
CLEARLY_WIDER = 1.1  # the factor by which a silhouette must beat that of the index's c
FAR_WIDER = 1.3  # the same factor, for a weak silhouette
LEAST_SILHOUETTE = 0.18  # a lower silhouette never overrules the index
WEAK_SILHOUETTE = 0.25  # Kaufman and Rousseeuw (1990)
PERFECT = 1e-12  # less than this share of the scatter inside clusters counts as none
INDEX, SILHOUETTE, ELBOW = "calinski_harabasz", "silhouette", "elbow"


class Scored(NamedTuple):
    """One partition of the sample."""

    labels: Ints
    within: float  # the share of the scatter that lies inside the clusters
    variance_ratio: float  # the index of Caliński and Harabasz (1974)
    silhouette: float


def by_variance(
    fit: FitAtC, space: Space, counts: range | None, *, rng: np.random.Generator, may_sample: bool
) -> Fit:
    """The fit at the best of `counts`, or of 2 to 10 if that is None."""
    return _choose(fit, space, counts, rng, may_sample, nested=False)


def by_variance_of_cuts(
    fit: FitAtC, space: Space, counts: range | None, *, rng: np.random.Generator, may_sample: bool
) -> Fit:
    """`by_variance` for a tree, which is built once on all objects and may lack some cuts."""
    return _choose(fit, space, counts, rng, may_sample=False, nested=True)


def _choose(
    fit: FitAtC,
    space: Space,
    counts: range | None,
    rng: np.random.Generator,
    may_sample: bool,
    nested: bool,
) -> Fit:
    tried = list(counts or range(2, max(2, min(FEW, space.n // 2)) + 1))
    if many := many_clusters(space) if counts is None else None:
        tried = [c for c in (many - 1, many, many + 1) if c < space.n]
    size = min(SAMPLE, int(space.pairs_per_second**0.5))
    size = min(space.n, max(size, SAMPLE_PER_CLUSTER * tried[-1]))
    rows = np.sort(rng.choice(space.n, size, replace=False))
    sample = space if size == space.n else space.take(rows)

    # A sample may lack the rare objects. Constraints may need more clusters than were tried.
    attempts: list[tuple[Space, Iterable[int]]] = [(sample, tried)] if may_sample else []
    attempts += [] if may_sample and sample is space else [(space, tried)]
    if counts is None:
        attempts += [(space, [c]) for c in (*range(2, min(space.n, FEW) + 1), 1)]
    scope, fits = first_fits(fit, attempts, (CdotError,) if nested else (TooFewObjects, Conflict))

    distances = MatrixSpace(sample.unsquared().matrix())
    squares = np.square(distances.matrix() / (distances.matrix().max() or 1))
    scored = {
        c: _scored(found.labels[rows] if scope is space else found.labels, distances, squares, rng)
        for c, found in track("scoring", list(fits.items()))
    }
    # Trees get no elbows: their next cut often just removes an outlier, which looks like one.
    # Fits that ended with another number of clusters, as isodata's may, are left out too.
    exact = {c: each.within for c, each in scored.items() if fits[c].labels.max() + 1 == c}
    elbows = {} if nested else _elbows(exact | {1: 1.0})
    # At c = n every object is alone, so that c is not a candidate.
    scored = {c: each for c, each in scored.items() if c < space.n} or scored
    c, choice = _verdict(scored, elbows, space, many)
    if size < space.n and choice.clear:
        choice = choice._replace(reason=f"in a sample of {size:,} objects, {choice.reason}")
    return (fits[c] if scope is space else fit(space, c))._replace(choice=choice)


def first_fits(
    fit: FitAtC, attempts: list[tuple[Space, Iterable[int]]], skipped: Skipped
) -> tuple[Space, dict[int, Fit]]:
    """The fits of the first attempt that gives any. If none does, raise the first one's error."""
    errors: list[CdotError] = []
    for scope, counts in attempts:
        fits, failures = {}, []
        for c in track("choosing c", list(counts)):
            try:
                fits[c] = fit(scope, c)
            except skipped as error:
                failures.append(error)
        if fits:
            return scope, fits
        errors += failures[-1:]
    raise errors[0]


def _scored(labels: Ints, distances: Space, squares: Floats, rng: np.random.Generator) -> Scored:
    members = 1.0 * (np.unique(labels[labels != NO_CLUSTER])[:, None] == labels)
    sizes, sums = members.sum(axis=1), members @ squares @ members.T
    c, n = len(sizes), sizes.sum()
    if c < 2 or not sums.any():
        return Scored(labels, 1.0, 0.0, 0.0)
    within = max(float((sums.diagonal() / sizes).sum() / (sums.sum() / n)), PERFECT)
    index = (1 - within) / (c - 1) / within * (n - c)
    return Scored(labels, within, float(index), mean_silhouette(distances, labels, rng))


def _verdict(
    scored: Mapping[int, Scored], elbows: dict[int, float], space: Space, many: int | None
) -> tuple[int, Choice]:
    several = {c: each for c, each in scored.items() if c > 1} or scored
    scores = {
        INDEX: {c: each.variance_ratio for c, each in several.items()},
        SILHOUETTE: {c: each.silhouette for c, each in several.items()},
    }
    c, criterion, reason = _pick(scores[INDEX], scores[SILHOUETTE], elbows)
    if many and many in several:
        c, criterion = _best(scores[INDEX]), INDEX
        reason = f"c={c} is a peak of the Caliński–Harabasz index, and valleys confirm it"
    if criterion == ELBOW:
        scores[ELBOW] = elbows
    if not has_structure(space):
        c = 1 if 1 in scored else c
        return c, Choice(criterion, scores, NO_STRUCTURE if c > 1 else ONE_CLUSTER, clear=False)
    if c > 1 and scored[c].silhouette < WEAK_SILHOUETTE:
        reason += f", but the structure is weak (silhouette {scored[c].silhouette:.2f})"
    is_last = c == max(several) and len(several) > 2 and not many
    if is_last and 4 * c <= space.n and scored[c].within > PERFECT:
        reason += f"; it is the largest tried, so try c={c}..{2 * c} too"
    return c, Choice(criterion, scores, reason)


def _pick(
    indices: Mapping[int, float], silhouettes: Mapping[int, float], elbows: Mapping[int, float]
) -> tuple[int, str, str]:
    """Return the chosen c, the name of the score that decided, and the reason.

    The Caliński–Harabasz index picks too few clusters in many dimensions and too many where they
    are elongated, so a sharp elbow or a clearly higher silhouette overrules it.
    """
    by_index, by_silhouette = _best(indices), _best(silhouettes)
    if len(indices) == 1:
        return by_index, INDEX, f"c={by_index} is the only choice"
    if by_index == by_silhouette > 2:
        return by_index, INDEX, f"c={by_index} has the best Caliński–Harabasz index and silhouette"
    if sharp := {c: ratio for c, ratio in elbows.items() if c > 2 and ratio > SHARP_ELBOW}:
        c = _best(sharp)
        return c, ELBOW, f"c={c} is a sharp elbow: no further cluster gains nearly as much"
    wide = f"c={by_silhouette} has the best silhouette"
    if by_index == max(indices):
        return by_silhouette, SILHOUETTE, f"{wide}, and the Caliński–Harabasz index has no peak"
    margin = FAR_WIDER if silhouettes[by_silhouette] < WEAK_SILHOUETTE else CLEARLY_WIDER
    to_beat = max(margin * silhouettes[by_index], LEAST_SILHOUETTE)
    if by_silhouette > by_index and silhouettes[by_silhouette] > to_beat:
        return by_silhouette, SILHOUETTE, f"{wide}, clearly above that of c={by_index}"
    return by_index, INDEX, f"c={by_index} has the best Caliński–Harabasz index"


def _elbows(within: Mapping[int, float]) -> dict[int, float]:
    """For each c, its gain in log scatter divided by the largest gain of any later c."""
    gains = {c: log(within[c - 1] / within[c]) for c in within if c - 1 in within}
    later = {c: max(gains[k] for k in gains if k > c) for c in gains if c + 1 in gains}
    return {c: gains[c] / max(gain, 1e-3) for c, gain in later.items()}


def _best(scores: Mapping[int, float]) -> int:
    return max(scores, key=scores.__getitem__)
