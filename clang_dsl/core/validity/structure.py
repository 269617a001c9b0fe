"""Whether the data has clusters at all, and whether it has many. No method's result is used."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.islands import Islands, islands
from clang_dsl.core.validity.moat import sides_of_moat
from clang_dsl.core.validity.silhouette import cohesion
from clang_dsl.core.validity.survey import Survey, best_mixture, survey
from clang_dsl.core.validity.valleys import DEEP, borders

FEW = 10  # clusters
REACH = 1.25  # a peak of the index is the highest within this factor of its c
FEWEST = 10  # objects; with fewer the test could tell nothing, so it doubts only equal ones
TINY, STRONG = 30, 0.7  # so few objects show no valley, but may have a strong silhouette
LINE = 0.03  # of its length: data that is narrower is a line
PEAKS = 3  # that are tested
PROMINENT = 1.04  # how far a peak must stand above the mean within its reach
LAYERED = 4.2  # a direction that was sought for its valleys needs deeper ones
FAINT, MOST = 2.0, 0.7  # valleys this deep must divide this share of many clusters
NO_STRUCTURE = "no clear structure: no valley or gap divides the data, so these clusters are slices"
ONE_CLUSTER = "no clear structure: no valley or gap divides the data, so it stays one cluster"


def has_structure(space: Space) -> bool:
    """Whether a valley or a gap divides the objects anywhere."""
    return space.remember("has structure", lambda: _has_structure(space))


def _has_structure(space: Space) -> bool:
    found = survey(space)
    if space.n < FEWEST:
        return len(found.partitions) > 1
    for partitions, deep in ((found.partitions, DEEP), (found.layers, LAYERED)):
        for c in range(2, FEW + 1):
            if c in partitions and borders(found.points, partitions[c]).groups(deep) > 1:
                return True
    if space.n <= TINY and _has_strong_silhouette(found):
        return True
    if many_clusters(space) or islands_of(space) or sides_of_moat(found.points) is not None:
        return True
    mixture = best_mixture(space)
    return mixture is not None and borders(found.points, mixture.labels).groups() > 1


def _has_strong_silhouette(found: Survey) -> bool:
    space, rng = PointSpace(found.points), np.random.default_rng(0)
    divided = (it for it in found.partitions.values() if np.bincount(it).max() <= 0.8 * space.n)
    return any(mean_silhouette(space, labels, rng) > STRONG for labels in divided)


def islands_of(space: Space) -> Islands | None:
    """What `cluster islands` finds, if that is more than one."""
    spreads = np.ptp(np.quantile(survey(space).points, [0.05, 0.95], axis=0), axis=0)
    if spreads[1:].sum() < LINE * spreads[0]:
        return None  # along a line chance leaves gaps, and valleys tell all
    found = space.remember("islands", lambda: islands(space, np.random.default_rng(0), None))
    return found if found.evidence else None


def many_clusters(space: Space) -> int | None:
    """A c above ten at which the Caliński–Harabasz index peaks, with valleys to confirm it."""
    return space.remember("many clusters", lambda: _confirmed_peak(survey(space)))


def _confirmed_peak(found: Survey) -> int | None:
    counts = np.array(sorted(found.scatters)[1:], int)
    scatters = np.array([found.scatters[c] for c in counts.tolist()])
    indices = (found.scatters[1] / scatters - 1) * (len(found.rows) - counts) / (counts - 1)
    heights = {}
    for c, index in zip(counts.tolist(), indices.tolist(), strict=True):
        around = indices[(counts * REACH >= c) & (counts <= c * REACH)]
        if FEW < c < counts[-1] and index == around.max() > PROMINENT * around.mean():
            heights[c] = index / around.mean()
    for c in sorted(sorted(heights, key=heights.__getitem__)[-PEAKS:], reverse=True):
        if borders(found.points, found.partitions[c]).groups(FAINT) >= MOST * c:
            return c
    return None


def mean_silhouette(space: Space, labels: Ints, rng: np.random.Generator) -> float:
    silhouettes = cohesion(space, labels, rng).silhouettes
    return float(np.nan_to_num(silhouettes[labels != NO_CLUSTER]).mean())
