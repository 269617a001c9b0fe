"""Ward's tree of many points, from the clusters' centres and sizes, with no matrix.

Two clusters that are each other's nearest will join whatever happens elsewhere (Bruynooghe 1977).
So each round joins all such pairs, and searches again only for those whose nearest has changed.
A join's cost is the rise in the sum of squares: ‖a − b‖² / (1 / size of a + 1 / size of b).
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import CACHED, paired_squares
from clang_dsl.core.distances.bounds import PointBounds, true_cells
from clang_dsl.core.threads import parallel_map, slices
from clang_dsl.core.trees import joins
from clang_dsl.progress import track

FIRST_ASKED = 5  # neighbours that a k-d tree is asked for at first
TREE_SEARCHES = 200  # fewer do not repay building a k-d tree
TREE_CELL = 40  # and it pays from this many clusters times 2 ** columns
USUAL_ROUNDS = 300
STEPS = 100  # of the progress bar


def ward_tree(points: Floats) -> Floats:
    clusters = _Clusters(joins.near_zero(points))
    n, rounds = len(points), 0
    for step in track("linkage", range(STEPS - 1, -1, -1)):
        while len(clusters.sizes) > max(n * (step / STEPS) ** 2, 1):
            clusters.find_nearest()
            clusters.join(*clusters.mutual_pairs())
            rounds += 1
            # Along a curve whose gaps only grow, a round finds just one pair.
            if rounds > USUAL_ROUNDS + n / 200 and joins.takes_points(n):
                return joins.from_points(points, "ward")
    sources, targets, costs = map(np.concatenate, zip(*clusters.joins, strict=True))
    order = np.argsort(costs, kind="stable")
    return joins.as_linkage(sources[order], targets[order], np.sqrt(2 * costs[order]))


class _Clusters:
    """The current clusters, each with its nearest. Identical points start as one cluster."""

    def __init__(self, points: Floats) -> None:
        whole_rows = points.view(f"V{points.strides[0]}").ravel()
        _, self.members, homes = np.unique(whole_rows, return_index=True, return_inverse=True)
        copies = np.flatnonzero(self.members[homes] != np.arange(len(points)))
        self.joins = [(self.members[homes[copies]], copies, np.zeros(len(copies)))]
        self.centres, self.sizes = points[self.members], np.bincount(homes).astype(float)
        self.made_at = np.zeros(len(self.sizes))  # the cost of each one's last join
        self.nearest = np.zeros(len(self.sizes), int)
        self.costs = np.full(len(self.sizes), np.inf)  # infinite while the nearest is unknown
        self.rng = np.random.default_rng(0)

    def mutual_pairs(self) -> tuple[Ints, Ints]:
        """Pairs in which neither has a cheaper join. Where tied pairs overlap, a lot decides."""
        a = self.rng.permutation(np.flatnonzero(self.costs <= self.costs[self.nearest]))
        b, turns = self.nearest[a], np.arange(len(a))
        first = np.full(len(self.sizes), len(a))
        np.minimum.at(first, a, turns)
        np.minimum.at(first, b, turns)
        won = (first[a] == turns) & (first[b] == turns)
        return a[won], b[won]

    def join(self, a: Ints, b: Ints) -> None:
        """Put each union in a's place."""
        # Rounding must not put a join below its parts.
        self.made_at[a] = np.max([self.costs[a], self.made_at[a], self.made_at[b]], axis=0)
        self.joins.append((self.members[a], self.members[b], self.made_at[a]))
        self.sizes[a] += self.sizes[b]
        shares = (self.sizes[b] / self.sizes[a])[:, None]
        self.centres[a] += shares * (self.centres[b] - self.centres[a])
        changed, stays = np.zeros(len(self.sizes), bool), np.ones(len(self.sizes), bool)
        changed[a], changed[b], stays[b] = True, True, False
        self.costs[changed | changed[self.nearest]] = np.inf
        kept = np.flatnonzero(stays)
        self.nearest = (np.cumsum(stays) - 1)[self.nearest[kept]]
        self.centres, self.sizes = self.centres.take(kept, axis=0), self.sizes[kept]
        self.members, self.made_at = self.members[kept], self.made_at[kept]
        self.costs = self.costs[kept]

    def find_nearest(self) -> None:
        rows = np.flatnonzero(self.costs == np.inf)
        if len(rows) >= TREE_SEARCHES and len(self.sizes) >= TREE_CELL << self.centres.shape[1]:
            self._search_trees(rows)
        else:
            self._search_all(rows)

    def _cost(self, a: Ints, b: Ints) -> Floats:
        squares = paired_squares(self.centres, self.centres, a, b)
        return squares / (1 / self.sizes[a] + 1 / self.sizes[b])

    def _search_trees(self, rows: Ints) -> None:
        """A small cluster is cheap even from afar, so ever smaller ones get trees of their own."""
        from scipy.spatial import KDTree

        seen = np.zeros(len(self.sizes))  # the squared distance within which all have been tried
        targets = np.arange(len(self.sizes))

        def unsure(rows: Ints, size: float) -> Ints:
            """Those that an untried cluster of this size or more could still be nearest to."""
            return rows[seen[rows] / (1 / self.sizes[rows] + 1 / size) < self.costs[rows]]

        def ask(tree: Any, k: int, rows: Ints) -> None:
            lengths, found = tree.query(self.centres[rows], [*range(1, k + 1)])
            seen[rows] = lengths[:, -1] ** 2 if k < tree.n else np.inf
            found = targets[found]
            costs = lengths**2 / (1 / self.sizes[rows, None] + 1 / self.sizes[found])
            costs[found == rows[:, None]] = np.inf
            best = np.arange(len(rows)), costs.argmin(axis=1)
            better = costs[best] < self.costs[rows]
            self.nearest[rows[better]] = found[best][better]
            self.costs[rows[better]] = costs[best][better]

        while len(targets) and len(rows := unsure(rows, self.sizes[targets].min())):
            tree = KDTree(self.centres[targets], leafsize=32, balanced_tree=False)
            if tree.n == len(self.sizes):  # the tree's order suits the cache
                rows = tree.indices[self.costs[tree.indices] == np.inf]
            size, k = np.quantile(self.sizes[targets], 0.15, method="lower"), FIRST_ASKED
            asking = unsure(rows, size)
            before = seen.copy()
            while len(asking):
                parts = [asking[part] for part in slices(len(asking), CACHED // 16 // k)]
                parallel_map(partial(ask, tree, min(k, tree.n)), parts)
                asking, k = unsure(asking, size), 3 * k
            np.maximum(seen, before, out=seen)
            targets = targets[self.sizes[targets] < size]

    def _search_all(self, rows: Ints) -> None:
        """Compare with every cluster in float32, and measure only the likely ones exactly."""
        bounds = PointBounds(self.centres, power=2)
        inverses = (1 / self.sizes).astype(np.float32)

        def search(rows: Ints) -> None:
            lower, each = bounds.lower(rows, slice(None)), np.arange(len(rows))
            alike = self.sizes[rows[0]] == self.sizes[rows[-1]]
            lower /= inverses[rows[:1] if alike else rows, None] + inverses
            lower[each, rows] = np.inf
            nearest = lower.argmin(axis=1)
            costs = self._cost(rows, nearest)
            lower[each, nearest] = np.inf
            limits = bounds.as_bound(costs * (1 + 1e-6))  # more than the division's rounding
            if len(close := np.flatnonzero(lower.min(axis=1) <= limits)):
                a, b = true_cells(lower[close] <= limits[close, None])
                found = self._cost(rows[a := close[a]], b)
                np.minimum.at(costs, a, found)
                nearest[a[found == costs[a]]] = b[found == costs[a]]
            self.nearest[rows], self.costs[rows] = nearest, costs

        rows = rows[np.argsort(self.sizes[rows], kind="stable")]
        parallel_map(search, [rows[part] for part in slices(len(rows), bounds.rows_at_once)])
