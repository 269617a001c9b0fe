"""Agglomerative clustering by the nearest-neighbour chain algorithm (Müllner 2011).

Updates and ties follow SciPy to the last bit, because on rounded data they decide the tree.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import CACHED
from clang_dsl.core.threads import slices
from clang_dsl.progress import track

LEAST_COMPACTED = 400  # with fewer clusters, the matrix is not worth compacting
COMPACTED_AT = 0.6  # compact it when only this share of its rows is in use

Join = tuple[int, int, float]  # a member of each cluster, and the height
#: Lance and Williams (1967): the distances to the union of a and b, from the distances to a and
#: to b, the distance between them, their two sizes, and every cluster's size.
Update = Callable[[Floats, Floats, float, float, float, Floats], Floats]


def complete(a: Floats, b: Floats, ab: float, n_a: float, n_b: float, sizes: Floats) -> Floats:
    return np.maximum(a, b)


def average(a: Floats, b: Floats, ab: float, n_a: float, n_b: float, sizes: Floats) -> Floats:
    return (n_a * a + n_b * b) / (n_a + n_b)


def weighted(a: Floats, b: Floats, ab: float, n_a: float, n_b: float, sizes: Floats) -> Floats:
    return 0.5 * (a + b)


def ward(a: Floats, b: Floats, ab: float, n_a: float, n_b: float, sizes: Floats) -> Floats:
    t = 1 / (n_a + n_b + sizes)
    return np.sqrt((sizes + n_a) * t * a * a + (sizes + n_b) * t * b * b - sizes * t * ab * ab)


class _LiveClusters:
    """The distances between the current clusters. The diagonal and merged clusters are infinite.

    Writing a column would miss the cache in every row. So a join writes only its own row, and
    another row fetches what it has missed when it is next read.
    """

    def __init__(self, matrix: Floats, update: Update) -> None:
        n = len(matrix)
        np.fill_diagonal(matrix, np.inf)
        self.matrix, self.update = matrix, update
        self.members = np.arange(n)  # one member of each cluster
        self.sizes = np.ones(n)
        self.gone = np.zeros(n)  # 0 or infinity, to add to a row
        self.joins: list[Join] = []
        self.joins_seen = [0] * n
        self.made = np.zeros(n, int)  # the row that each join wrote
        self.current = np.zeros(n, bool)  # whether that row still holds that cluster
        self.made_by: dict[int, int] = {}  # the join that wrote each such row

    def row(self, cluster: int) -> Floats:
        row, seen, now = self.matrix[cluster], self.joins_seen[cluster], len(self.joins)
        if seen < now:
            missed = self.made[seen:now].compress(self.current[seen:now])
            row[missed] = self.matrix[:, cluster][missed]
            row += self.gone
            self.joins_seen[cluster] = now
        return row

    def join(self, a: int, b: int) -> None:
        """Put the union in b's place."""
        to_a, to_b, sizes, now = self.row(a), self.row(b), self.sizes, len(self.joins)
        height = float(to_a[b])
        self.matrix[b] = self.update(to_a, to_b, height, sizes[a], sizes[b], sizes)
        sizes[b] += sizes[a]
        self.gone[a] = np.inf
        for part in (a, b):
            if part in self.made_by:
                self.current[self.made_by.pop(part)] = False
        self.made[now], self.current[now], self.made_by[b] = b, True, now
        self.joins.append((self.members.item(a), self.members.item(b), height))
        self.joins_seen[b] = now + 1

    def compact(self) -> Ints:
        """Drop the clusters that are gone, in the same memory. Gives each one's new place."""
        kept, place = np.flatnonzero(self.gone == 0), np.cumsum(self.gone == 0) - 1
        packed = self.matrix.ravel()[: len(kept) ** 2].reshape(len(kept), -1)
        for rows in slices(len(kept), CACHED // len(self.matrix)):
            self.matrix[kept[rows]].take(kept, axis=1, out=packed[rows], mode="clip")
        self.matrix, self.gone = packed, self.gone[kept]
        self.members, self.sizes = self.members[kept], self.sizes[kept]
        self.joins_seen = [self.joins_seen[cluster] for cluster in kept.tolist()]
        self.made = place[self.made]
        self.made_by = {int(place[row]): join for row, join in self.made_by.items()}
        return place


def nearest_neighbour_chain(matrix: Floats, update: Update) -> list[Join]:
    """Follow nearest neighbours until two are mutual, and join them. Heights must be monotone."""
    clusters = _LiveClusters(matrix, update)
    chain: list[int] = []
    for left in track("linkage", range(len(matrix), 1, -1)):
        if LEAST_COMPACTED < left < COMPACTED_AT * len(clusters.matrix):
            chain = clusters.compact()[chain].tolist()
        chain = chain or [int(clusters.gone.argmin())]
        while True:
            row = clusters.row(chain[-1])
            nearest = int(row.argmin())
            if len(chain) > 1 and row[chain[-2]] <= row[nearest]:
                break
            chain.append(nearest)
        clusters.join(*sorted((chain.pop(), chain.pop())))
    return sorted(clusters.joins, key=lambda join: join[2])


def as_linkage(joins: Iterable[Join], n: int) -> Floats:
    """SciPy's format: join i makes node n + i from two nodes, at a height, with a size."""
    parents, sizes = list(range(2 * n - 1)), [1] * n

    def top(node: int) -> int:
        while parents[node] != node:
            parents[node] = node = parents[parents[node]]
        return node

    rows = []
    for node, (a, b, height) in enumerate(joins, n):
        a, b = sorted((top(a), top(b)))
        parents[a] = parents[b] = node
        sizes.append(sizes[a] + sizes[b])
        rows.append((a, b, height, sizes[node]))
    return np.array(rows, float).reshape(-1, 4)
