"""ISODATA (after Ball and Hall 1967): hard c-means that splits and merges its clusters."""

from __future__ import annotations

from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.cmeans.descent import INNER_RUN, Initialisation, RunSettings, descend
from clang_dsl.core.cmeans.forms import Vectors
from clang_dsl.core.cmeans.partition import Partition
from clang_dsl.core.cmeans.prepare import (
    count_distinct,
    require_clusters,
    vectors_of,
    with_one_blas_thread,
)
from clang_dsl.core.cmeans.search import best_start, importance_sample, sample_size
from clang_dsl.core.cmeans.starts import around, given
from clang_dsl.core.distances.blocks import dense
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import FirstLabels, Fit, Round, Seeds, Start
from clang_dsl.errors import counted
from clang_dsl.progress import track

SPLIT, MERGE = 2.0, 3.5  # the default thresholds, in typical spreads
EXCHANGED = 10_000  # objects; above this, exchange moves are skipped


class IsodataLimits(NamedTuple):
    split: float
    merge: float
    min_size: int
    fewest: int
    most: int


@with_one_blas_thread
def isodata(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    split: float | None,
    merge: float | None,
    min_size: int | None,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
) -> Fit:
    form = vectors_of(space)
    require_clusters(form, c)
    settings = INNER_RUN._replace(epsilon=epsilon, refine=form.n <= EXCHANGED)
    most = count_distinct(form.data, 2 * c)
    if split is None or merge is None:
        spread = _typical_spread(form, most, restarts, rng)
        split = SPLIT * spread if split is None else split
        merge = MERGE * spread if merge is None else merge
    limits = IsodataLimits(split, merge, min_size or max(2, form.n // (10 * c)), -(-c // 2), most)
    if isinstance(init, Seeds | FirstLabels):
        start = given(form, c, init)
    else:
        start = best_start(form, c, init, restarts, settings._replace(refine=True), rng)

    def replay() -> list[Round]:
        steps: list[Round] = []
        for phase, partition in _history(form, start, limits, rounds, settings):
            moves = int((partition.labels != steps[-1].labels).sum()) if steps else 0
            centres = form.place(partition.centres)
            steps.append(Round(phase, partition.labels, partition.objective, moves, centres))
        return steps

    *earlier, (_, end) = _history(form, start, limits, rounds, settings)
    changed = f"isodata began with {counted(c, 'cluster')} and ended with {end.c}"
    return Fit(
        end.labels,
        end.objective,
        len(earlier),
        centres=form.place(end.centres),
        replay=replay,
        used={"split": split, "merge": merge, "min_size": limits.min_size},
        notes=(changed,) if end.c != c else (),
    )


def _typical_spread(form: Vectors, c: int, restarts: int, rng: np.random.Generator) -> float:
    """The median spread of a c-means fit. Callers pass a c high enough to part all groups."""
    if form.n > 2 * sample_size(c):
        form = form.take(*importance_sample(form, form.norms, sample_size(c), rng))
    start = best_start(form, c, None, restarts, INNER_RUN, rng)
    spreads = _deviations(descend(form, start, INNER_RUN).partition).max(axis=1)
    return float(np.sort(spreads)[[(c - 1) // 2, c // 2]].mean())


def _history(
    form: Vectors, start: Initialisation, limits: IsodataLimits, rounds: int, settings: RunSettings
) -> Iterator[tuple[str, Partition]]:
    """The first clusters, and those after each round, until two rounds change nothing."""

    def settled(partition: Partition, means: Floats) -> Partition:
        if len(means) == partition.c:
            return partition
        return descend(form, around(form, form.at(means)), settings).partition

    earlier = partition = descend(form, start, settings).partition
    yield "start", partition
    for done in track("isodata", range(rounds)):
        phase, change = ("merge", _merged) if done % 2 else ("split", _split)
        partition = settled(partition, _without_small(partition, limits))
        partition = settled(partition, change(partition, limits))
        yield phase, partition
        if phase == "merge":  # a merge may only have undone the last split
            if partition.c == earlier.c and isclose(partition.objective, earlier.objective):
                return
            earlier = partition


def _without_small(partition: Partition, limits: IsodataLimits) -> Floats:
    kept = partition.sizes >= limits.min_size
    kept[np.argsort(-partition.sizes, kind="stable")[: limits.fewest]] = True
    return partition.centres.means[kept]


def _split(partition: Partition, limits: IsodataLimits) -> Floats:
    """Split wide clusters: two centres, one standard deviation each way on the widest feature."""
    means, deviations = partition.centres.means.copy(), _deviations(partition)
    spreads = deviations.max(axis=1)
    wide = np.flatnonzero((spreads > limits.split) & (partition.sizes >= 2 * limits.min_size))
    wide = wide[np.argsort(-spreads[wide], kind="stable")][: limits.most - partition.c]
    steps = np.zeros((len(wide), means.shape[1]))
    steps[np.arange(len(wide)), deviations[wide].argmax(axis=1)] = spreads[wide]
    added = means[wide] + steps
    means[wide] -= steps
    return np.concatenate([means, added])


def _merged(partition: Partition, limits: IsodataLimits) -> Floats:
    """Merge close pairs of centres into their weighted mean, closest first and each only once."""
    means, sizes = partition.centres.means.copy(), partition.sizes
    gaps = PointSpace(means).new_matrix()
    np.fill_diagonal(gaps, np.inf)
    kept = np.ones(partition.c, bool)
    while kept.sum() > limits.fewest and gaps.min() < limits.merge:
        pair = list(np.unravel_index(gaps.argmin(), gaps.shape))
        means[pair[0]] = sizes[pair] @ means[pair] / sizes[pair].sum()
        kept[pair[1]] = False
        gaps[pair] = gaps[:, pair] = np.inf
    return means[kept]


def _deviations(partition: Partition) -> Floats:
    """The standard deviation of each feature in each cluster, as clusters × features."""
    form, variances = partition.form, np.empty_like(partition.sums)
    for cluster, mean in enumerate(partition.centres.means):
        rows = np.flatnonzero(partition.labels == cluster)
        errors = dense(form.data[rows]) - mean
        variances[cluster] = np.einsum("k,kj,kj->j", form.mass[rows], errors, errors)
    return np.sqrt(variances / partition.sizes[:, None])
