"""Information-theoretic co-clustering (Dhillon, Mallela and Modha 2003)."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse
from clang_dsl.core.coclustering.joint import (
    JointDistribution,
    cluster_masses,
    filled,
    require_distinct,
    rounded,
)
from clang_dsl.core.coclustering.starts import Labels, starts
from clang_dsl.core.distances.blocks import CACHED
from clang_dsl.core.fit import NO_CLUSTER, Fit, Round, Start
from clang_dsl.core.threads import one_blas_thread, parallel_map, slices
from clang_dsl.errors import counted
from clang_dsl.limits import require_memory
from clang_dsl.progress import track

FLOOR = 1e-300  # stands for a probability of 0 under a logarithm
TIE = 1e-12
AT_ONCE = 4  # starts that run in parallel; each needs its own tables


class ClusteredAxis(NamedTuple):
    """One axis of the distribution: `p` for the rows, or its transpose for the columns."""

    p: Sparse
    sums: Floats
    clusters: int


class CoPartition(NamedTuple):
    rows: Ints
    columns: Ints
    kept: float  # the mutual information between the row and the column clusters, in bits
    rounds: int = 0
    gain: float = 0.0  # in the last round


def fit(
    counts: Sparse,
    *,
    c: int,
    l: int | None,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
    rng: np.random.Generator,
) -> Fit:
    joint = JointDistribution(counts)
    require_distinct("c", c, joint.distinct_rows, "row")
    notes = []
    if l and l > len(joint.columns):
        require_distinct("l", l, joint.distinct_columns, "column")
    if l and l > joint.distinct_columns:
        notes.append(f"used l={joint.distinct_columns}: only so many columns differ in proportions")
    l = min(l or c, joint.distinct_columns)
    require_memory(
        32 * sum(joint.p.shape) * max(c, l) * min(restarts, AT_ONCE),
        f"itcc with c={c} and l={l}",
        ["ask for fewer clusters, or keep fewer words with min_count="],
    )
    sides = (
        ClusteredAxis(joint.p, joint.row_sums, c),
        ClusteredAxis(joint.p.T.tocsr(), joint.column_sums, l),
    )
    information = _information(joint)

    def loss(state: CoPartition) -> float:
        return rounded(information - state.kept)

    def finish(start: Labels, rival: float) -> CoPartition:
        return deque(_descend(sides, start, rounds, epsilon, rival), maxlen=1)[0]

    openings = starts(joint, c, l, init, restarts, rng)
    with one_blas_thread():
        first = finish(openings[0], rival=0.0)
    ends = [first]
    for batch in track("starts", slices(len(openings), AT_ONCE, start=1)):
        ends += parallel_map(lambda start: finish(start, first.kept), openings[batch])
    winner, best = max(zip(openings, ends, strict=True), key=lambda run: round(run[1].kept, 10))

    def replay() -> list[Round]:
        with one_blas_thread():
            states = list(_descend(sides, winner, rounds, epsilon))
        return [
            Round(
                "round" if state.rounds else "start",
                joint.all_rows(state.rows),
                loss(state),
                int((state.rows != before.rows).sum() + (state.columns != before.columns).sum()),
            )
            for before, state in zip([states[0], *states], states, strict=False)
        ]

    if best.rounds == rounds and best.gain > epsilon:
        notes.append(f"stopped after {counted(rounds, 'round')}, still gaining; raise rounds=")
    return joint.restored(
        Fit(
            best.rows,
            loss(best),
            best.rounds,
            {"information": rounded(information)},
            column_labels=best.columns,
            replay=replay,
            used={"l": l},
            notes=tuple(notes),
        )
    )


def _descend(
    sides: tuple[ClusteredAxis, ClusteredAxis],
    start: Labels,
    rounds: int,
    epsilon: float,
    rival: float = 0.0,
) -> Iterator[CoPartition]:
    """Yield the start and each round's state. Give up early if it cannot reach `rival` bits."""
    labels = list(start)
    # For each axis: the mass of each of its clusters in each row or column of the other axis.
    masses = [
        cluster_masses(side.p, own, side.clusters) for side, own in zip(sides, labels, strict=True)
    ]
    shorter = int(len(labels[1]) < len(labels[0]))

    def blocks_for(this: int) -> Floats:
        """The mass in each co-cluster, with a column for each cluster of axis `this`."""
        count = sides[shorter].clusters
        blocks = np.array([np.bincount(labels[shorter], row, count) for row in masses[1 - shorter]])
        return blocks if this == shorter else blocks.T

    state = CoPartition(*start, _mutual_information(blocks_for(0)))
    yield state
    for number in track("rounds", range(1, rounds + 1)):
        for this, side in enumerate(sides):
            old, new = (
                labels[this],
                _reassigned(side, labels[this], masses[1 - this], blocks_for(this)),
            )
            for sign, own in (-1, old), (1, new):
                moved = np.where(old != new, own, NO_CLUSTER)
                masses[this] += sign * cluster_masses(side.p, moved, side.clusters)
            labels[this] = new
        kept = _mutual_information(blocks_for(0))
        gain, earlier_gain = kept - state.kept, state.gain
        state = CoPartition(labels[0], labels[1], kept, number, gain)
        yield state
        hopeless = gain < earlier_gain and kept + gain * (rounds - number) < rival
        if gain <= epsilon or hopeless:
            return


def _reassigned(side: ClusteredAxis, labels: Ints, mass: Floats, blocks: Floats) -> Ints:
    """Move each row of `side` to the cluster of least KL divergence. On a tie it stays."""
    logs = _log2(blocks / np.maximum(blocks.sum(axis=0), FLOOR)).T
    labels, fits = labels.copy(), np.empty(len(labels))
    for lines in slices(len(labels), CACHED // side.clusters):
        likelihood = logs @ mass[:, lines]
        own, best = (
            likelihood[labels[lines], np.arange(likelihood.shape[1])],
            likelihood.max(axis=0),
        )
        moving = np.flatnonzero(best - own > TIE * side.sums[lines])
        labels[lines][moving], own[moving] = likelihood[:, moving].argmax(axis=0), best[moving]
        fits[lines] = own
    if np.bincount(labels, minlength=side.clusters).all():
        return labels
    alone = (mass * _log2(mass / side.sums)).sum(axis=0)
    return filled(labels, side.clusters, alone - fits)


def _mutual_information(blocks: Floats) -> float:
    return _entropy(blocks.sum(axis=0)) + _entropy(blocks.sum(axis=1)) - _entropy(blocks.ravel())


def _information(joint: JointDistribution) -> float:
    return _entropy(joint.row_sums) + _entropy(joint.column_sums) - _entropy(joint.p.data)


def _entropy(p: Floats) -> float:
    return -float((p * _log2(p)).sum())


def _log2(p: Floats) -> Floats:
    return np.log2(np.maximum(p, FLOOR))
