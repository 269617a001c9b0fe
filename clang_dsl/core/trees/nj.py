"""Neighbor joining (Saitou and Nei 1987)."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import Fit, Phylogeny
from clang_dsl.core.threads import slices
from clang_dsl.core.trees.split import split
from clang_dsl.progress import track

ROUNDING = 1e-13  # of the largest distance
SCANNED = 1 << 16  # distances at a time


def fit(space: Space, *, rng: np.random.Generator, c: int, min_size: int) -> Fit:
    space.require_matrices(3)  # the distances, a working copy, and the cut's running sums
    space.matrix()
    phylogeny = space.remember("nj", lambda: neighbor_joining(space.new_matrix()))
    result = split(space, phylogeny, c, min_size)
    twins = space.remember("twins", lambda: space.matrix().argmin(axis=1))
    if (result.labels[twins] != result.labels).any():
        tie = f"c={c} parts identical objects, so other cuts would be as good"
        result = result._replace(notes=(*result.notes, tie))
    negative = np.count_nonzero(phylogeny.lengths < -1e-9 * phylogeny.lengths.max(initial=0))
    if negative:
        note = f"{negative:,} of the branch lengths came out negative; they are drawn as 0"
        return result._replace(notes=(*result.notes, note))
    return result


def neighbor_joining(matrix: Floats) -> Phylogeny:
    """The tree of the distances in `matrix`, which is overwritten."""
    n = len(matrix)
    nodes = _Nodes(matrix)
    ends, lengths = [], []
    for new in track("neighbor joining", range(n, 2 * n - 2)):
        i, j = nodes.neighbours()
        to_i = (matrix[i, j] + nodes.shares[i] - nodes.shares[j]) / 2
        ends += [(new, nodes.ids[i]), (new, nodes.ids[j])]
        lengths += [to_i, matrix[i, j] - to_i]
        nodes.join(i, j, new)
    if n > 1:
        ends.append((nodes.ids[0], nodes.ids[1]))
        lengths.append(matrix[0, 1])
    return Phylogeny(n, np.array(ends, int).reshape(-1, 2), np.array(lengths, float))


class _Nodes:
    """The p nodes still to be joined, in the matrix's top left corner.

    With u the row sums divided by p − 2, the pair to join has the least D_ij − u_i − u_j. A join
    changes u little, so a lower bound on each row's least D_ij − u_j lets the search skip most
    rows.
    """

    def __init__(self, matrix: Floats) -> None:
        self.matrix, self.p = matrix, len(matrix)
        self.ids = np.arange(self.p)
        self.sums = matrix.sum(axis=1)
        self.shares = self.sums / max(self.p - 2, 1)
        self.lower_bounds = np.full(self.p, -np.inf)
        self.tolerance = ROUNDING * matrix.max()
        np.fill_diagonal(matrix, np.inf)

    def neighbours(self) -> tuple[int, int]:
        shares, lower_bounds = self.shares, self.lower_bounds
        pair_bounds = lower_bounds - shares
        i = int(pair_bounds.argmin())
        self._scan(np.array([i]))
        rivals = (pair_bounds < lower_bounds[i] - shares[i] - self.tolerance).nonzero()[0]
        if len(rivals):
            for part in slices(len(rivals), SCANNED // self.p):
                self._scan(rivals[part])
            i = int(rivals[(lower_bounds[rivals] - shares[rivals]).argmin()])
        j = int((self.matrix[i, : self.p] - shares).argmin())
        return min(i, j), max(i, j)

    def _scan(self, rows: Ints) -> None:
        block = self.matrix[rows, : self.p]
        block -= self.shares
        self.lower_bounds[rows] = block.min(axis=1)

    def join(self, i: int, j: int, new: int) -> None:
        """The new node takes i's place, and the last node takes j's."""
        p = self.p - 1
        matrix, sums = self.matrix[: p + 1, : p + 1], self.sums
        between = matrix[i, j]
        row = (matrix[i] + matrix[j] - between) / 2
        row[i] = row[j] = 0
        sums -= row + between
        sums[i], self.ids[i] = row.sum(), new
        row[i] = np.inf
        for values in (row, sums, self.ids, self.lower_bounds, self.shares):
            values[j] = values[p]
        matrix[j, :p] = matrix[:p, j] = matrix[p, :p].copy()
        matrix[i, :p] = matrix[:p, i] = row = row[:p]
        matrix[j, j] = np.inf

        shares = sums[:p] / max(p - 2, 1)
        growth = shares - self.shares[:p]
        growth[i] = -np.inf
        self.lower_bounds = np.minimum(self.lower_bounds[:p] - growth.max(), row - shares[i])
        self.lower_bounds[i] = (row - shares).min()
        self.p, self.sums, self.shares = p, sums[:p], shares
