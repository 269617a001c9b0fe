"""Approximate nearest neighbours: points fall into cells, and each searches the cells near it.

First all the points of a cell search its nearest cells together, which gives each a radius. Then
each looks within that radius in the other cells whose centres are near to the point itself.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints, stable_order
from clang_dsl.core.cmeans.partition import Partition
from clang_dsl.core.cmeans.prepare import vectors
from clang_dsl.core.cmeans.starts import around
from clang_dsl.core.distances.bounds import PointBounds, true_cells
from clang_dsl.core.distances.nearest import Nearest, nearest_of
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.threads import cores, one_blas_thread, parallel_map, slices

RECALL = 0.975  # aimed at, so that the true share is above 0.95 beyond doubt
PROBES = 400
CELL, MOST_CELLS = 200, 2500
TRAINING = 32  # points for each cell
FIRST_SHARE = 0.35  # of the neighbours, which the first search is to find
PAIRS_AT_ONCE = 1 << 20
BATCH = 1 << 15  # points that go through the second search together; `_merge` has 15 bits for them


def by_cells(points: Floats, power: int, k: int, tolerance: float) -> Nearest:
    """Both searches go as far as the probes needed."""
    rng = np.random.default_rng(0)  # the graph is the same whatever seed= is
    with one_blas_thread():
        cells = _SortedPoints(points, power, _partition(points, rng))
    probes, passed = _Probes(cells, k, rng), cells.passed()
    first, whole = np.quantile(
        passed[cells.of[probes.sources], probes.homes], [FIRST_SHARE, RECALL]
    )
    # In many columns a point needs nearly all that its cell does, and one search is quicker.
    is_split = 2 * probes.points_needed() < whole
    searched = passed <= max(first if is_split else whole, 4 * k)
    found = _first_search(cells, searched, k, tolerance)
    if is_split:
        _second_search(cells, searched, found, probes, tolerance)
    objects = cells.order[found.objects]
    by_index, back = objects.argsort(axis=1), cells.order.argsort()
    return Nearest(*(np.take_along_axis(it, by_index, 1)[back] for it in (objects, found[1])))


class _SortedPoints:
    """The points, sorted by cell. In `search`, the cells' centres follow them."""

    def __init__(self, points: Floats, power: int, partition: Partition) -> None:
        self.order = stable_order(partition.labels)
        self.of, self.sizes = partition.labels[self.order], partition.sizes.astype(int)
        self.stops = self.sizes.cumsum()
        points = points[self.order]
        self.centres = np.add.reduceat(points, self.stops - self.sizes) / self.sizes[:, None]
        self.search = PointBounds(np.vstack([points, self.centres]), power)

    def members(self, cell: int) -> slice:
        return slice(self.stops[cell] - self.sizes[cell], self.stops[cell])

    def passed(self) -> Ints:
        """How many points lie in the cells that are nearer to one cell than another is."""
        ranked = PointSpace(self.centres).matrix().argsort(axis=1)
        passed, sizes = np.empty_like(ranked), self.sizes[ranked]
        np.put_along_axis(passed, ranked, sizes.cumsum(axis=1) - sizes, axis=1)
        np.fill_diagonal(passed, 0)
        return passed

    def detours(self, rows: Ints, radii: Floats) -> Floats:
        """How much farther each centre is than a row's own, in squared radii."""
        search, n = self.search, len(self.of)
        detours = search.lower(rows, slice(n, None))
        detours -= search.as_bound(search.coordinates.paired(rows, n + self.of[rows]))[:, None]
        return detours / np.maximum(search.as_bound(radii), 1e-30)[:, None]

    def within(self, rows: Ints, visited: Ints, radii: Floats) -> tuple[Ints, Ints, Floats]:
        """Each row visits a cell. The pairs that are nearer than its radius, and how far apart."""
        rows = rows[stable_order(visited)]
        limits, counts = self.search.as_bound(radii[rows]), np.bincount(visited)
        found = [(rows[:0], rows[:0], radii[:0])]
        for cell, (stop, count) in enumerate(zip(counts.cumsum(), counts, strict=True)):
            members = self.members(cell)
            for part in slices(stop, PAIRS_AT_ONCE // 4 // self.sizes[cell], stop - count):
                a, b = true_cells(self.search.lower(rows[part], members) <= limits[part, None])
                a, b = rows[part][a], b + members.start
                distances = self.search.coordinates.paired(a, b)
                nearer = distances < radii[a]
                found.append((a[nearer], b[nearer], distances[nearer]))
        a, b, distances = map(np.concatenate, zip(*found, strict=True))
        return a, b, distances


class _Probes:
    """Points whose exact neighbours show how far a search must reach."""

    def __init__(self, cells: _SortedPoints, k: int, rng: np.random.Generator) -> None:
        n = len(cells.of)
        self.cells, self.rows = cells, rng.choice(n, min(PROBES, n), replace=False)
        exact = partial(nearest_of, cells.search.towards(np.arange(n)), k=k, tolerance=0.0)
        found = parallel_map(exact, np.array_split(self.rows, PROBES // 20))
        objects, distances = map(np.vstack, zip(*found, strict=True))
        self.radii, others = distances.max(axis=1), objects != self.rows[:, None]
        # For each true neighbour: which probe's it is, that probe's row, and the neighbour's cell.
        self.places = np.nonzero(others)[0]
        self.sources, self.homes = self.rows[self.places], cells.of[objects[others]]

    def points_needed(self) -> float:
        """How many points a probe must search, if it chooses its own cells."""
        detours = self.cells.detours(self.rows, self.radii)
        longest = np.quantile(detours[self.places, self.homes], RECALL)
        return float(((detours <= longest) @ self.cells.sizes).mean())


def _first_search(cells: _SortedPoints, searched: Bools, k: int, tolerance: float) -> Nearest:
    n = len(cells.of)
    found = Nearest(np.empty((n, k), int), np.empty((n, k)))

    def fill(cell: int) -> None:
        others = np.flatnonzero(searched[cell])
        targets = np.concatenate([np.r_[cells.members(it)] for it in others.tolist()])
        nearby, step = cells.search.towards(targets), max(PAIRS_AT_ONCE // len(targets), 128)
        members = cells.members(cell)
        for rows in slices(members.stop, step, members.start):
            found.objects[rows], found.distances[rows] = nearest_of(
                nearby, np.r_[rows], k, tolerance, targets
            )

    parallel_map(fill, range(len(cells.sizes)), "nearest neighbours")
    return found


def _second_search(
    cells: _SortedPoints, searched: Bools, found: Nearest, probes: _Probes, tolerance: float
) -> None:
    n, radii = len(cells.of), found.distances.max(axis=1) * (1 - tolerance)
    needed = cells.detours(probes.rows, radii[probes.rows])[probes.places, probes.homes]
    needed[searched[cells.of[probes.sources], probes.homes]] = -np.inf
    longest = np.quantile(needed, RECALL, method="higher")

    def visits(part: slice) -> tuple[Ints, Ints]:
        rows = np.r_[part][radii[part] > 0]
        places, visited = true_cells(cells.detours(rows, radii[rows]) <= longest)
        new = ~searched[cells.of[rows[places]], visited]
        return rows[places[new]], visited[new]

    def complete(batch: slice) -> None:
        parts = map(visits, slices(batch.stop, CELL, batch.start))
        rows, visited = map(np.concatenate, zip(*parts, strict=True))
        nearer = cells.within(rows, visited, radii)
        _merge(Nearest(found.objects[batch], found.distances[batch]), batch.start, *nearer)

    step = min(BATCH // (found.objects.shape[1] // 16 + 1), n // (2 * cores()) + 1)
    parallel_map(complete, slices(n, step), "nearer neighbours")


def _merge(best: Nearest, first: int, rows: Ints, objects: Ints, distances: Floats) -> None:
    """Put nearer objects in place of the farthest. `best` starts at the row `first`."""
    count, k = best.objects.shape
    rows = np.append(np.arange(count).repeat(k), rows - first)
    objects, distances = np.append(best.objects, objects), np.append(best.distances, distances)
    shares = distances / np.maximum(best.distances.max(axis=1), 1e-300)[rows]
    # One sort of whole numbers, each made of a row, a rounded distance and a place, is ten times
    # quicker than sorting by the three.
    keys = rows << 48 | (shares * (2**20 - 1)).astype(int) << 28 | np.arange(len(rows))
    keys.sort()
    starts = keys.searchsorted(np.arange(count) << 48)
    kept = keys[starts[:, None] + np.arange(k)] & (2**28 - 1)
    best.objects[:], best.distances[:] = objects[kept], distances[kept]


def _partition(points: Floats, rng: np.random.Generator) -> Partition:
    """A rough k-means: two rounds on a sample, and one on all the points."""
    whole, count = vectors(points), min(len(points) // CELL + 1, MOST_CELLS)
    rows = rng.permutation(whole.n)[: TRAINING * count]
    sample = whole.take(rows, whole.mass[rows])
    centres = sample.at_objects(np.arange(count))
    for form in (sample, sample, whole):
        cells = Partition(form, around(form, centres).members.labels, count)
        centres = cells.centres
    return cells
