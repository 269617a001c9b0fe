"""Initial row and column labels for `itcc`."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.coclustering.embedding import embed
from clang_dsl.core.coclustering.gpcc import group
from clang_dsl.core.coclustering.joint import JointDistribution, cluster_masses, filled
from clang_dsl.core.fit import NO_CLUSTER, FirstLabels, Seeds, Start
from clang_dsl.errors import CdotError, RowError

Labels = tuple[Ints, Ints]  # of the rows and of the columns


def starts(
    joint: JointDistribution, c: int, l: int, init: Start, restarts: int, rng: np.random.Generator
) -> list[Labels]:
    """By default, one start from the spectral cut, and the others random."""
    if isinstance(init, Seeds | FirstLabels):
        return [_with_columns(joint, _given(joint, c, init, rng), l, rng)]
    informed = []
    if init is None:
        informed = [group(_row_points(joint, c), c, rng)[0]]
    elif init == "plusplus":
        points = _row_points(joint, c)
        informed = [group(points, c, rng, init, restarts=1)[0] for _ in range(restarts)]
    n, width = joint.p.shape
    return [_with_columns(joint, rows, l, rng) for rows in informed] + [
        (rng.permutation(n) % c, rng.permutation(width) % l) for _ in range(len(informed), restarts)
    ]


def _given(
    joint: JointDistribution, c: int, init: Seeds | FirstLabels, rng: np.random.Generator
) -> Ints:
    if isinstance(init, FirstLabels):
        labels = init.labels[joint.rows]
        if labels.max() >= c:
            groups = labels.max() + 1
            raise CdotError(f"init= gives {groups} groups for c={c}", hints=[f"use c={groups}"])
        return filled(np.maximum(labels, 0), c, labels == NO_CLUSTER)
    places = joint.all_rows(np.arange(len(joint.rows)))[init.rows]
    if empty := init.rows[places == NO_CLUSTER].tolist():
        raise RowError(empty, "an empty row cannot start a cluster", ["name another in init="])
    return group(_row_points(joint, c), c, rng, Seeds(places))[0]


def _row_points(joint: JointDistribution, c: int) -> Floats:
    """The rows' spectral points. Stray components get the origin, which favours no cluster."""
    found = embed(joint, c)
    points = found.points(c)[: len(found.joint.rows)]
    every = np.zeros((joint.shape[0], points.shape[1]))
    every[found.joint.rows] = points
    return every[joint.rows]


def _with_columns(joint: JointDistribution, rows: Ints, l: int, rng: np.random.Generator) -> Labels:
    """Add column labels, by k-means on each column's distribution over the row clusters."""
    mass = cluster_masses(joint.p, rows, rows.max() + 1)
    profiles = (mass / joint.column_sums).T.round(6)
    distinct = len(np.unique((profiles * rng.random(len(mass))).sum(axis=1)))
    columns, misfit = group(profiles, min(l, distinct), rng, "plusplus", restarts=1)
    return rows, filled(columns, l, misfit)
