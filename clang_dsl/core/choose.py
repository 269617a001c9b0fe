"""Picking c for methods that make compact clusters: c-means, medoids and trees."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.prepare import TooFewObjects
from clang_dsl.core.cmeans.starts import WrongStart
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.core.fit import NO_CLUSTER, Choice, Fit
from clang_dsl.core.pairs import Conflict
from clang_dsl.core.silhouette import cohesion
from clang_dsl.progress import track

Method = Callable[[Space, int], Fit]

MOST = 10
SAMPLE = 1500
INDEX, SILHOUETTE = "calinski_harabasz", "silhouette"


def by_variance(
    fit: Method, space: Space, counts: range | None, *, rng: np.random.Generator, may_sample: bool
) -> Fit:
    """The fit at the best of `counts`, or of 2 to 10 if that is None."""
    counts = counts or range(2, max(2, min(MOST, space.n // 2)) + 1)
    rows = np.sort(rng.choice(space.n, min(space.n, SAMPLE), replace=False))
    sample = space if len(rows) == space.n else space.take(rows)
    distances = sample.unsquared().matrix()
    fits, error = {}, None
    for c in track("choosing c", counts):
        try:
            fits[c] = fit(sample if may_sample else space, c)
        except (TooFewObjects, WrongStart, Conflict) as failure:
            error = failure
    if not fits:
        assert error
        raise error
    labels = {c: f.labels if may_sample else f.labels[rows] for c, f in fits.items()}
    index = {c: _index(distances**2, part) for c, part in labels.items()}
    widths = {
        c: float(np.nanmean(cohesion(MatrixSpace(distances), part, rng).silhouettes))
        for c, part in labels.items()
    }
    name, scores = INDEX, {INDEX: index, SILHOUETTE: widths}
    if max(index, key=index.__getitem__) == max(index):
        name = SILHOUETTE
    c = max(scores[name], key=scores[name].__getitem__)
    winner = fit(space, c) if may_sample and sample is not space else fits[c]
    return winner._replace(choice=Choice(name, scores, f"c={c} has the best {name}"))


def by_variance_of_cuts(
    fit: Method, space: Space, counts: range | None, *, rng: np.random.Generator, may_sample: bool
) -> Fit:
    return by_variance(fit, space, counts, rng=rng, may_sample=False)


def _index(squares: Floats, labels: Ints) -> float:
    members = 1.0 * (np.unique(labels[labels != NO_CLUSTER])[:, None] == labels)
    sizes, sums = members.sum(axis=1), members @ squares @ members.T
    c, n = len(sizes), sizes.sum()
    if not 1 < c < n or not sums.any():
        return 0.0
    total = sums.sum() / (2 * n)
    within = max((sums.diagonal() / (2 * sizes)).sum(), 1e-12 * total)
    return float((total - within) / (c - 1) / (within / (n - c)))
