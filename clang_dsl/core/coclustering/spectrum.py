"""The leading singular vectors of a normalised joint distribution."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Sparse
from clang_dsl.core.coclustering.joint import JointDistribution
from clang_dsl.core.threads import one_blas_thread, parallel_map, slices
from clang_dsl.limits import require_memory
from clang_dsl.progress import track

STEPS = 100
TOLERANCE = 0.02
ROUNDING = 1e-12
SHARED_WORK = 2_000_000  # multiplications in one product that are worth several threads
PARTS = 4


class Spectrum(NamedTuple):
    joint: JointDistribution
    values: Floats  # the singular values, largest first, without the trivial 1 and without zeros
    coordinates: Floats  # rows, then columns: u / √(row sum), v / √(column sum)

    def points(self, c: int) -> Floats:
        """The points to cluster: a constant and c − 1 coordinates, scaled to length 1."""
        points = np.column_stack([np.ones(len(self.coordinates)), self.coordinates[:, : c - 1]])
        return points / np.sqrt(np.einsum("ij,ij->i", points, points))[:, None]


def spectrum(joint: JointDistribution, count: int) -> Spectrum:
    """Up to `count` singular pairs of p_ij / √(a_i b_j) − √(a_i b_j), for sums a and b."""
    p, a, b = joint.p, joint.row_sums[:, None], joint.column_sums[:, None]
    require_memory(
        8 * count * (4 * sum(p.shape) + 20 * min(p.shape)),
        f"co-clustering {p.shape[0]:,} rows and {p.shape[1]:,} columns",
        ["ask for fewer clusters, or keep fewer words with min_count="],
    )
    wide = p.shape[0] < p.shape[1]
    if wide:  # the search runs on the shorter side
        p, a, b = p.T, b, a

    # The parts depend on the matrix alone, so that the sums do not depend on the threads.
    parts = [(p, a)]
    if p.nnz * count > SHARED_WORK:
        parts = [(p[rows], a[rows]) for rows in slices(len(a), -(-len(a) // PARTS))]
    root = np.sqrt(b)

    def centred(vectors: Floats) -> Floats:
        """Project out the trivial singular pair, even where the graph is not connected."""
        return vectors / root - root.T @ vectors

    def gram_product(vectors: Floats) -> Floats:
        columns = centred(vectors)
        return sum(parallel_map(lambda part: part[0].T @ _means(part, columns), parts)) / root

    with one_blas_thread():
        squares, vectors, images = _leading(gram_product, len(b), count)
    kept = squares > ROUNDING
    values = np.sqrt(squares[kept])
    # Compute both sides by a product, so that equal rows or columns get equal coordinates.
    first = centred(vectors[:, kept] / values)
    rows = np.vstack(parallel_map(lambda part: _means(part, first), parts))
    columns = images[:, kept] / root / values**2
    return Spectrum(joint, values, np.vstack([columns, rows] if wide else [rows, columns]))


def _means(part: tuple[Sparse, Floats], coordinates: Floats) -> Floats:
    """Each row's weighted mean of the coordinates of its columns."""
    p, sums = part
    return p @ coordinates / sums


def _leading(apply: Callable[[Floats], Floats], size: int, count: int) -> tuple[Floats, ...]:
    """The top eigenvalues (0 to 1) of a symmetric operator A, their vectors V, and A V.

    This is block Lanczos with restarts. A block finds repeated eigenvalues, which equal clusters
    give and a single vector misses.
    """
    basis = images = np.empty((size, 0))
    values = np.empty(0)
    fresh = np.random.default_rng(0).standard_normal((size, count))
    for _ in track("singular vectors", range(STEPS)):
        block = _orthonormal(fresh, basis)
        if not block.size:
            break
        basis, images = np.hstack([basis, block]), np.hstack([images, apply(block)])
        values, turn = np.linalg.eigh(basis.T @ images)
        values, turn = values[::-1][:count], turn[:, ::-1][:, : 3 * count + 8]
        basis, images = basis @ turn, images @ turn
        residuals = images[:, :count] - basis[:, :count] * values
        # Eigenvalues crowd near 0 and near 1, and need more precision there.
        allowed = TOLERANCE * np.minimum(values, 1 - values) + ROUNDING
        fresh = residuals[:, np.linalg.norm(residuals, axis=0) > allowed]
    return values, basis[:, :count], images[:, :count]


def _orthonormal(block: Floats, basis: Floats) -> Floats:
    """Orthonormal columns for what `block` adds to the span of `basis`."""
    block = block / np.linalg.norm(block, axis=0)
    for _ in range(2):  # the second pass removes the rounding of the first
        block = block - basis @ (basis.T @ block)
        squares, turn = np.linalg.eigh(block.T @ block)
        new = squares > ROUNDING
        block = block @ (turn[:, new] / np.sqrt(squares[new]))
    return block
