"""Objects as points in a few dimensions: principal components, or classical scaling."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Sparse, is_sparse
from clang_dsl.core.distances.blocks import dense, squared_lengths
from clang_dsl.core.distances.space import Space
from clang_dsl.core.threads import parallel_map, slices

FULL_SIDE = 600  # the largest matrix whose eigenvectors are all computed
LANDMARKS = 1000
LEAST_LANDMARKS = 50
NEGLIGIBLE = 1e-12  # of the largest variance
CHUNK = 1 << 18  # numbers centred at a time


class Axes(NamedTuple):
    coordinates: Floats  # n × dimensions; 0 beyond the data's rank
    variances: Floats  # along each axis
    total: float  # the variance along all axes, drawn or not
    name: str  # "PC" or "MDS"
    project: Callable[[Floats], Floats] | None  # projects further points; None for MDS
    fitted: int  # the objects that decided the axes


def principal_axes(space: Space, dimensions: int) -> Axes:
    """The axes of greatest variance. On each, the farthest object is on the positive side."""

    def compute() -> Axes:
        if space.points is None:
            return _classical_scaling(space.unsquared(), dimensions)
        return _principal_components(space.points, dimensions)

    return space.remember(("axes", dimensions), compute)


def _principal_components(points: Floats | Sparse, dimensions: int) -> Axes:
    n, s = points.shape
    parts = slices(n, CHUNK * n // max(points.size, 1))
    mean = _mean(points, parts)
    if s <= min(n, FULL_SIDE):
        scatter = _scatter(points, mean)
        values, directions = _leading(*np.linalg.eigh(scatter), dimensions)
        total = np.trace(scatter)
    else:
        values, directions, total = _through_inner_products(points, mean, dimensions)

    def project(rows: Floats | Sparse) -> Floats:
        if is_sparse(rows):
            return rows @ directions - mean @ directions
        return (rows - mean) @ directions

    coordinates = np.concatenate(parallel_map(lambda part: project(points[part]), parts))
    signs = _signs(coordinates)
    directions *= signs
    freedom = max(n - 1, 1)
    return Axes(coordinates * signs, values / freedom, float(total / freedom), "PC", project, n)


def _mean(points: Sparse, parts: list[slice]) -> Floats:
    """The column means, exact in a constant column so that rounding gives it no variance."""
    if is_sparse(points):
        return np.asarray(points.mean(axis=0)).ravel()
    return points[0] + sum((points[part] - points[0]).sum(axis=0) for part in parts) / len(points)


def _scatter(points: Floats | Sparse, mean: Floats) -> Floats:
    def of_part(part: slice) -> Floats:
        rows = dense(points[part]) - mean
        return rows.T @ rows

    n, s = points.shape
    return np.sum(parallel_map(of_part, slices(n, max(CHUNK // max(s, 1), 16 * s))), axis=0)


def _through_inner_products(
    points: Floats | Sparse, mean: Floats, dimensions: int
) -> tuple[Floats, Floats, float]:
    """PCA through the Gram matrix, for wide data. Returns eigenvalues, axes and total scatter."""
    n = points.shape[0]
    # Centring would fill a sparse matrix, so there the products are centred instead.
    rows, shift = (points, mean) if is_sparse(points) else (points - mean, 0 * mean)
    lengths = squared_lengths(rows).sum()
    total = lengths - n * (shift @ shift)
    if total <= NEGLIGIBLE * lengths:
        return np.zeros(dimensions), np.zeros((len(mean), dimensions)), 0
    if n <= max(FULL_SIDE, dimensions + 1):
        spectrum = np.linalg.eigh(double_centred(dense(rows @ rows.T)))
    else:
        from scipy.sparse.linalg import LinearOperator, eigsh

        def times(vector: Floats) -> Floats:
            product = rows @ (rows.T @ (vector - vector.mean()))
            return product - product.mean()

        start = np.random.default_rng(0).standard_normal(n)
        spectrum = eigsh(LinearOperator((n, n), times, dtype=float), dimensions, v0=start, tol=1e-8)
    values, vectors = _leading(spectrum[0], spectrum[1], dimensions)
    return values, (rows.T @ vectors) * _inverse_roots(values), total


def _classical_scaling(space: Space, dimensions: int) -> Axes:
    """Landmark MDS (de Silva and Tenenbaum 2004): classical scaling of a sample places the rest."""
    affordable = max(int(2 * space.pairs_per_second / space.n), LEAST_LANDMARKS)
    count = min(space.n, LANDMARKS, affordable)
    landmarks = np.sort(np.random.default_rng(0).choice(space.n, count, replace=False))
    space = space.quickest()
    squares = space.take(landmarks).matrix() ** 2
    all_values, all_vectors = np.linalg.eigh(-0.5 * double_centred(squares))
    values, vectors = _leading(all_values, all_vectors, dimensions)
    placing, typical = -0.5 * vectors * _inverse_roots(values), squares.mean(axis=0)

    def place(rows: slice) -> Floats:
        return (space.between(rows, landmarks) ** 2 - typical) @ placing

    coordinates = np.concatenate(parallel_map(place, slices(space.n, space.tile()), "scaling"))
    coordinates -= coordinates.mean(axis=0)
    freedom = max(count - 1, 1)
    total = float(all_values[all_values > 0].sum() / freedom)
    return Axes(coordinates * _signs(coordinates), values / freedom, total, "MDS", None, count)


def double_centred(matrix: Floats) -> Floats:
    means = matrix.mean(axis=0)
    return matrix - means - means[:, None] + means.mean()


def _leading(values: Floats, vectors: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest positive eigenvalues and their vectors, padded with zeros to `count`."""
    order = np.argsort(-values, kind="stable")[:count]
    order = order[values[order] > NEGLIGIBLE * values.max(initial=0)]
    padding = (0, count - len(order))
    return np.pad(values[order], padding), np.pad(vectors[:, order], ((0, 0), padding))


def _inverse_roots(values: Floats) -> Floats:
    return np.divide(1, np.sqrt(values), out=np.zeros_like(values), where=values > 0)


def _signs(coordinates: Floats) -> Floats:
    """The sign for each axis that makes its farthest object positive. Ties go to the first."""
    farthest = [
        (sizes >= sizes.max() * (1 - 1e-9)).argmax() for sizes in map(np.abs, coordinates.T)
    ]
    return np.where(coordinates[farthest, np.arange(len(farthest))] < 0, -1.0, 1.0)
