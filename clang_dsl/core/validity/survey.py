"""A quick look at the data: a sample, its k-means at every c, and a mixture."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.forms import Vectors
from clang_dsl.core.cmeans.starts import plusplus
from clang_dsl.core.distances.sampling import smooth_sample, unit_sized
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import Fit
from clang_dsl.core.mixtures.em import FULL, TIED
from clang_dsl.core.mixtures.gmm import COLLAPSED, estimable, from_labels
from clang_dsl.core.mixtures.sphering import least_peaked_axis
from clang_dsl.core.projection import principal_axes
from clang_dsl.core.threads import one_blas_thread

MOST_PAIRS = 600**2  # where the objects' places must be found from their distances
MOST_AXES = 20
OBJECTS_PER_AXIS = 10  # with fewer, some direction parts any two groups
LEAST_AXES = 3
FINEST = 150  # clusters
OBJECTS_PER_CLUSTER = 4
MOST_LAYERS = 6
WIDEST_MIXTURE = 30  # columns
MOST_COMPONENTS = 11
PATIENCE = 3  # further components that are tried after the best
FEW = 20  # up to this many clusters, k-means gets more rounds


class Survey(NamedTuple):
    rows: Ints  # the sample
    points: Floats  # its places on a few principal axes
    partitions: dict[int, Ints]  # by c, from 1
    scatters: dict[int, float]  # inside the clusters of each
    layers: dict[int, Ints]  # like `partitions`, but across clusters that lie side by side


def survey(space: Space) -> Survey:
    """It has a seed of its own, so that what it finds is a property of the data."""
    return space.remember("survey", lambda: _survey(space, np.random.default_rng(0)))


def best_mixture(space: Space) -> Fit | None:
    """The sample's best rough mixture, of about ten components at most; None for unfit data."""
    points = space.points
    if not isinstance(points, np.ndarray) or points.shape[1] > WIDEST_MIXTURE:
        return None
    return space.remember("best mixture", lambda: _best_mixture(survey(space), points.shape[1]))


def _best_mixture(found: Survey, columns: int) -> Fit | None:
    """It goes by ICL (Biernacki et al. 2000): the BIC, plus a cost for unsure memberships."""
    best, lowest, best_c = None, np.inf, 1
    with one_blas_thread():
        for c in sorted(found.partitions)[:MOST_COMPONENTS]:
            starts = [it[c] for it in (found.partitions, found.layers) if c in it]
            for form in sorted({TIED, FULL}.intersection(estimable(len(found.rows), columns, c))):
                fit = from_labels(found.points, starts, form)
                assert fit.memberships is not None
                cost = fit.scores["bic"] - 2 * np.log(fit.memberships.max(axis=1)).sum()
                if cost < lowest and COLLAPSED not in fit.notes:
                    best, lowest, best_c = fit, cost, c
            if c >= best_c + PATIENCE:
                break
    return best


def _survey(space: Space, rng: np.random.Generator) -> Survey:
    rows, sample = smooth_sample(space, rng, MOST_PAIRS)
    count = min(max(len(rows) // OBJECTS_PER_AXIS, LEAST_AXES), MOST_AXES)
    with one_blas_thread():
        axes = principal_axes(sample, count)
        points = unit_sized(axes.coordinates[:, : max(np.count_nonzero(axes.variances), 1)])
        points -= points.mean(axis=0)
        finest = min(max(len(rows) // OBJECTS_PER_CLUSTER, min(len(rows), 4)), FINEST)
        partitions, scatters = _merging_path(points, finest, rng)
        layers = _merging_path(least_peaked_axis(points), min(finest, MOST_LAYERS), rng)[0]
    return Survey(rows, points, partitions, scatters, layers)


def _merging_path(
    points: Floats, finest: int, rng: np.random.Generator
) -> tuple[dict[int, Ints], dict[int, float]]:
    """Start with many centres, and merge the cheapest two until one is left."""
    centres = points[plusplus(Vectors(points), finest, rng)]
    rows, total = np.c_[points, np.ones(len(points))], float((points**2).sum())
    partitions, scatters = {}, {}
    while True:
        for _ in range(1 if FEW < len(centres) < finest else 4):
            labels = (rows @ np.c_[-2 * centres, (centres**2).sum(axis=1)].T).argmin(axis=1)
            sums = np.column_stack([np.bincount(labels, column) for column in rows.T])
            used = sums[:, -1] > 0
            labels, sizes = (used.cumsum() - 1)[labels], sums[used, -1]
            centres = sums[used, :-1] / sizes[:, None]
        c, lengths = len(centres), (centres**2).sum(axis=1)
        partitions[c], scatters[c] = labels, max(total - float(sizes @ lengths), 1e-12 * total)
        if c == 1:
            return partitions, scatters
        costs = (lengths + lengths[:, None] - 2 * centres @ centres.T) / (
            1 / sizes + 1 / sizes[:, None]
        )
        np.fill_diagonal(costs, np.inf)
        a, b = divmod(int(costs.argmin()), c)
        centres[a] = (sizes[a] * centres[a] + sizes[b] * centres[b]) / (sizes[a] + sizes[b])
        centres = np.delete(centres, b, axis=0)
