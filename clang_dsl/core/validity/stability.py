"""How well each cluster survives resampling (Hennig 2007).

A run is the labels that one resample gave, with ABSENT for the objects that it left out.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.fit import NO_CLUSTER

ABSENT = -2
DISSOLVED = 0.5  # a Jaccard index at or below which a cluster counts as lost


class Stability(NamedTuple):
    """NaN where there is nothing to judge: no cluster, or never drawn."""

    clusters: Floats  # the mean Jaccard index with the best match
    dissolved: Floats  # for each cluster, the share of runs that lost it
    objects: Floats  # the share of runs in which each stays with its cluster's best match
    mean: float  # over the clusters, by size


def stability(labels: Ints, runs: Sequence[Ints]) -> Stability:
    count = int(labels.max()) + 1
    jaccards = np.full((len(runs), count), np.nan)
    stayed, drawn = np.zeros(len(labels)), np.zeros(len(labels))
    for place, run in enumerate(runs):
        present = run != ABSENT
        jaccards[place], matches = _best_matches(labels[present], run[present], count)
        judged = present & (labels != NO_CLUSTER)
        drawn += judged
        stayed += judged & (run >= 0) & (run == np.append(matches, ABSENT)[labels])
    seen = (~np.isnan(jaccards)).sum(axis=0)
    sizes = np.bincount(labels[labels != NO_CLUSTER], minlength=count) * (seen > 0)
    with np.errstate(invalid="ignore"):
        means, lost = np.nansum(jaccards, axis=0) / seen, (jaccards <= DISSOLVED).sum(axis=0) / seen
        return Stability(means, lost, stayed / drawn, float(np.nansum(means * sizes) / sizes.sum()))


def consensus(runs: Sequence[Ints], groups: Ints, count: int) -> Floats:
    """For each two of `count` groups of objects, how often a pair drawn from them shared a cluster.

    With a group for each object, this is the consensus matrix of Monti and others (2003).
    """
    together, drawn = np.zeros((count, count)), np.zeros((count, count))
    for run in runs:
        present = np.bincount(groups[run != ABSENT], minlength=count).astype(float)
        placed = run >= 0
        members = np.zeros((count, int(run.max(initial=0)) + 1))
        np.add.at(members, (groups[placed], run[placed]), 1)
        together += members @ members.T - np.diag(members.sum(axis=1))  # none pairs with itself
        drawn += np.outer(present, present) - np.diag(present)
    with np.errstate(invalid="ignore"):
        shares = together / drawn
    shares[np.diag(np.bincount(groups, minlength=count) == 1)] = 1
    return shares


def _best_matches(labels: Ints, run: Ints, count: int) -> tuple[Floats, Ints]:
    """Each cluster's highest Jaccard index with a cluster of the run, and which that is."""
    width = int(run.max(initial=0)) + 1
    sizes = np.bincount(labels[labels >= 0], minlength=count)
    run_sizes = np.bincount(run[run >= 0], minlength=width)
    both = (labels >= 0) & (run >= 0)
    cells, shared = np.unique(labels[both] * width + run[both], return_counts=True)
    ours, theirs = np.divmod(cells, width)
    indices = shared / (sizes[ours] + run_sizes[theirs] - shared)
    order = np.lexsort((-indices, ours))
    best = order[np.flatnonzero(np.diff(ours[order], prepend=-1))]
    jaccards, matches = np.where(sizes > 0, 0.0, np.nan), np.full(count, ABSENT)
    jaccards[ours[best]], matches[ours[best]] = indices[best], theirs[best]
    return jaccards, matches
