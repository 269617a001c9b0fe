"""Approximate nearest neighbours: points fall into cells, and each cell searches those near it."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.partition import Partition
from clang_dsl.core.cmeans.prepare import vectors
from clang_dsl.core.cmeans.starts import around
from clang_dsl.core.distances.bounds import PointBounds
from clang_dsl.core.distances.nearest import Nearest, nearest_of
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.threads import one_blas_thread, parallel_map, slices

RECALL = 0.975  # aimed at, so that the true share is above 0.95 beyond doubt
PROBES = 400  # points whose exact neighbours show how far a search must reach
CELL, MOST_CELLS = 200, 2500
TRAINING = 32  # points for each cell
PAIRS_AT_ONCE = 1 << 20


def by_cells(points: Floats, power: int, k: int, tolerance: float) -> Nearest:
    """Each cell searches the nearest cells, up to as many points as the probes needed."""
    n, rng = len(points), np.random.default_rng(0)  # the graph is the same whatever seed= is
    with one_blas_thread():
        cells = _cells(points, rng)
    order = np.argsort(cells.labels, kind="stable")
    cell_of, sizes = cells.labels[order], cells.sizes.astype(int)
    search = PointBounds(points[order], power)
    ranked = PointSpace(cells.centres.means).matrix().argsort(axis=1)
    passed = np.empty_like(ranked)  # the points that one cell's search passes before another cell
    np.put_along_axis(passed, ranked, sizes[ranked].cumsum(axis=1) - sizes[ranked], axis=1)
    np.fill_diagonal(passed, 0)

    def needed(rows: Ints) -> Ints:
        exact = nearest_of(search, rows, k, 0.0).objects
        return passed[cell_of[rows, None], cell_of[exact]][exact != rows[:, None]]

    probes = np.array_split(rng.choice(n, min(PROBES, n), replace=False), PROBES // 20)
    reach = max(np.quantile(np.concatenate(parallel_map(needed, probes)), RECALL), 4 * k)
    stops = sizes.cumsum()
    found = Nearest(np.empty((n, k), int), np.empty((n, k)))

    def fill(cell: int) -> None:
        targets = np.flatnonzero((passed[cell] <= reach).repeat(sizes))
        nearby, step = search.towards(targets), max(PAIRS_AT_ONCE // len(targets), 128)
        for rows in slices(stops[cell], step, stops[cell] - sizes[cell]):
            objects, distances = nearest_of(nearby, np.r_[rows], k, tolerance, targets)
            found.objects[order[rows]], found.distances[order[rows]] = order[objects], distances

    parallel_map(fill, range(cells.c), "nearest neighbours")
    by_index = found.objects.argsort(axis=1)
    return Nearest(*(np.take_along_axis(each, by_index, axis=1) for each in found))


def _cells(points: Floats, rng: np.random.Generator) -> Partition:
    """A rough k-means: two rounds on a sample, and one on all the points."""
    whole, count = vectors(points), min(len(points) // CELL + 1, MOST_CELLS)
    rows = rng.permutation(whole.n)[: TRAINING * count]
    sample = whole.take(rows, whole.mass[rows])
    centres = sample.at_objects(np.arange(count))
    for form in (sample, sample, whole):
        cells = Partition(form, around(form, centres).members.labels, count)
        centres = cells.centres
    return cells
