"""Co-clustering by a normalised cut of the row–column graph (Dhillon 2001)."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse
from clang_dsl.core.cmeans.descent import INNER_RUN
from clang_dsl.core.cmeans.hard import inner_kmeans
from clang_dsl.core.coclustering.embedding import embed
from clang_dsl.core.coclustering.joint import (
    JointDistribution,
    cluster_masses,
    filled,
    require_distinct,
    rounded,
)
from clang_dsl.core.coclustering.spectrum import Spectrum
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.fit import Fit, Start

INNER_RESTARTS = 6  # restarts where the result only scores a c or starts another method


def fit(counts: Sparse, *, c: int, rng: np.random.Generator, restarts: int) -> Fit:
    joint = JointDistribution(counts)
    require_distinct("c", c, joint.distinct_rows, "row")
    require_distinct("c", c, joint.distinct_columns, "column")
    found = embed(joint, c)
    return found.joint.restored(cut(found, c, rng, restarts))


def cut(found: Spectrum, c: int, rng: np.random.Generator, restarts: int = INNER_RESTARTS) -> Fit:
    """Cluster the spectral points of rows and columns together. Each cluster gets some of both."""
    joint = found.joint
    n = len(joint.rows)
    points = found.points(c)
    labels, misfit = group(points, c, rng, restarts=restarts)
    rows = filled(labels[:n], c, misfit[:n])
    columns = filled(labels[n:], c, misfit[n:])
    scores = _scores(joint, rows, columns, c)
    return Fit(rows, scores["ncut"], scores=scores, column_labels=columns, paired=True)


def group(
    points: Floats,
    c: int,
    rng: np.random.Generator,
    init: Start = None,
    restarts: int = INNER_RESTARTS,
) -> tuple[Ints, Floats]:
    """Labels from hard c-means, and each point's squared distance from its centre."""
    found = inner_kmeans(
        PointSpace(points), c, rng, restarts, init, INNER_RUN._replace(refine=False)
    )
    assert found.centres is not None
    return found.labels, ((points - found.centres[found.labels]) ** 2).sum(axis=1)


def _scores(joint: JointDistribution, rows: Ints, columns: Ints, c: int) -> dict[str, float]:
    sums = cluster_masses(joint.p, rows, c)
    within = np.bincount(columns, sums[columns, np.arange(len(columns))], c)
    row_mass = np.bincount(rows, joint.row_sums, c)
    column_mass = np.bincount(columns, joint.column_sums, c)
    return {
        "ncut": rounded((1 - 2 * within / (row_mass + column_mass)).sum()),
        "modularity": rounded(within.sum() - row_mass @ column_mass),
    }
