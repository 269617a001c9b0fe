"""Cuts a linkage into flat clusters."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.errors import CdotError, counted

TIE = 1e-10  # heights this close, relatively, differ only by rounding


def cut(linkage: Floats, c: int | None, height: float | None, min_size: int) -> Fit:
    """Exactly c clusters of `min_size` or more, or else those that form up to `height`."""
    if height is not None:
        kept = _highest_below(linkage) <= height * (1 + TIE)
        fit = Fit(labels_of(linkage, kept), cut_height=height)
    else:
        assert c is not None
        fit = _cut_after(linkage, _joins_kept(linkage, c, min_size))
    return without_small(fit._replace(linkage=linkage), min_size)


def labels_of(linkage: Floats, kept: Bools) -> Ints:
    """The clusters that the `kept` joins make."""
    n = len(linkage) + 1
    parents = np.arange(2 * n - 1)
    parents[linkage[kept, :2].astype(int)] = n + np.flatnonzero(kept)[:, None]
    return np.unique(roots(parents)[:n], return_inverse=True)[1]


def roots(parents: Ints) -> Ints:
    """Each node's root in a forest, where a root is its own parent."""
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents


def without_small(fit: Fit, min_size: int) -> Fit:
    """Dissolve the clusters that are smaller than `min_size`."""
    large = np.bincount(fit.labels) >= min_size
    if large.all():
        return fit
    if not large.any():
        raise CdotError(
            f"no cluster has min_size={min_size} members;"
            f" the largest has {np.bincount(fit.labels).max():,}",
            hints=["lower min_size, or raise height"],
        )
    labels = np.where(large, np.cumsum(large) - 1, NO_CLUSTER)[fit.labels]
    strays = counted(int(np.count_nonzero(labels == NO_CLUSTER)), "object")
    note = f"cluster 0 holds {strays} from groups smaller than min_size={min_size}"
    return fit._replace(labels=labels, notes=(*fit.notes, note))


def too_few_groups(c: int, min_size: int, most: int) -> CdotError:
    if min_size == 1:
        return CdotError(f"c={c} is more than the {counted(most, 'object')}", hints=["lower c"])
    return CdotError(
        f"no cut of this tree gives {counted(c, 'cluster')} of {min_size} or more members;"
        f" the most is {most:,}",
        hints=["lower c or min_size", "ward tends to give clusters of more even size"],
    )


def _joins_kept(linkage: Floats, c: int, min_size: int) -> int:
    """The most joins that leave exactly c clusters of at least `min_size` members."""
    n = len(linkage) + 1
    large = (np.concatenate([np.ones(n), linkage[:, 3]]) >= min_size).astype(int)
    changes = large[n:] - large[linkage[:, :2].astype(int)].sum(axis=1)
    counts = np.cumsum(np.concatenate([[large[:n].sum()], changes]))
    if counts.max() < c:
        raise too_few_groups(c, min_size, int(counts.max()))
    return int(np.flatnonzero(counts == c)[-1])


def _cut_after(linkage: Floats, joins: int) -> Fit:
    heights = linkage[:, 2]
    fit = Fit(labels_of(linkage, np.arange(len(linkage)) < joins))
    if joins == len(linkage):
        return fit
    below, above = heights[:joins].max(initial=0), heights[joins:].min()
    if below > above * (1 + TIE):
        note = "a later join is lower than an earlier one here, so no single height gives this cut"
        return fit._replace(notes=(note,))
    if joins and below >= above * (1 - TIE):
        tied = np.count_nonzero(np.abs(heights - above) <= TIE * above)
        note = (
            f"{tied:,} joins tie at height {above:.4g} and the cut falls among them,"
            " so other clusters would be as good"
        )
        fit = fit._replace(notes=(note,))
    return fit._replace(cut_height=float(below + above) / 2)


def _highest_below(linkage: Floats) -> Floats:
    """The greatest height within each join's subtree, for heights that may fall."""
    highest = [0.0] * (len(linkage) + 1)
    for a, b, height, _ in linkage.tolist():
        highest.append(max(height, highest[int(a)], highest[int(b)]))
    return np.array(highest[len(linkage) + 1 :])
