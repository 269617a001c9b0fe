"""The spectral embedding of a graph: the lowest eigenvectors of L v = λ D v."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Floats, Sparse
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.threads import one_blas_thread
from clang_dsl.limits import require_memory

DENSE_NODES = 600  # up to here, a dense solver is quicker than importing a sparse one
TOLERANCE = 1e-5
SHIFT = 1e-10  # makes the Laplacian invertible
THIN = 30  # a graph is thin, like a planar mesh, if its mean squared bandwidth is under THIN × n


def embedding(graph: Graph, count: int, rng: np.random.Generator) -> Floats:
    """n × count eigenvectors, lowest first. Those of λ = 0 mark the components, largest first."""
    graph = graph.rescaled()
    degrees = graph.degrees()
    component = graph.components()
    roots = np.sqrt(np.where(degrees > 0, degrees, graph.weights.min(initial=1.0)))
    volumes = np.bincount(component, roots**2)
    dense = graph.n <= max(DENSE_NODES, 5 * count)
    require_memory(
        32 * graph.n * (graph.n if dense else count),
        f"{count:,} eigenvectors of {graph.n:,} nodes",
        ["use a smaller c, or leiden"],
    )
    largest = np.argsort(-volumes, kind="stable")[:count]
    flat = (component[:, None] == largest) / np.sqrt(volumes[largest])
    if len(volumes) >= count:
        return flat
    # Solvers miss repeated eigenvalues, so the known vectors of λ = 0 are taken out first.
    known = flat * roots[:, None]
    scaled = graph._replace(weights=graph.weights / roots[graph.low] / roots[graph.high])
    wanted = count - len(volumes)
    if dense:
        vectors = _dense(scaled, known, wanted)
    else:
        vectors = _sparse(scaled.matrix(), known, wanted, rng)
    return np.hstack([flat, vectors / roots[:, None]])


def _dense(scaled: Graph, known: Floats, count: int) -> Floats:
    matrix = 4 * known @ known.T
    matrix[scaled.high, scaled.low] -= scaled.weights  # eigh reads the lower triangle
    with one_blas_thread():  # threads would change which of tied vectors comes first
        return np.linalg.eigh(matrix)[1][:, :count]


def _sparse(matrix: Sparse, known: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Lanczos iteration, on the Laplacian's inverse (shift-invert) if the graph is thin.

    Thin graphs have close eigenvalues, which slow plain Lanczos, but are cheap to factorise.
    """
    from scipy.sparse import identity
    from scipy.sparse.linalg import splu

    n = matrix.shape[0]
    if _is_thin(matrix):
        laplacian = ((1 + SHIFT) * identity(n) - matrix).tocsc()
        options = {"SymmetricMode": True}
        apply = splu(laplacian, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=options).solve
    else:
        apply = (2 * identity(n) + matrix).tocsr().dot
    values, vectors = _lanczos(apply, known, count, rng)
    # A symmetric graph repeats eigenvalues, and one run may see each only once.
    for _ in range(count - 1):
        value, vector = _lanczos(apply, np.hstack([known, vectors]), 1, rng)
        weakest = values.argmin()
        if value[0] <= values[weakest] * (1 + TOLERANCE):
            break
        values[weakest], vectors[:, weakest] = value[0], vector[:, 0]
    return vectors[:, np.argsort(-values)]


def _lanczos(
    apply: Callable[[Floats], Floats], known: Floats, count: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The largest eigenvalues and their vectors, orthogonal to the `known` vectors."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    def deflated(vector: Floats) -> Floats:
        return vector - known @ (vector @ known)

    n = len(known)
    operator = LinearOperator((n, n), lambda v: deflated(apply(deflated(v))), dtype=float)
    start, width = deflated(rng.standard_normal(n)), max(2 * count + 1, 24)
    with one_blas_thread():
        return eigsh(operator, count, which="LA", v0=start, ncv=width, tol=TOLERANCE)


def _is_thin(matrix: Sparse) -> bool:
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    n = matrix.shape[0]
    place = np.argsort(reverse_cuthill_mckee(matrix, symmetric_mode=True))
    leftmost = place.copy()
    np.minimum.at(leftmost, np.repeat(np.arange(n), np.diff(matrix.indptr)), place[matrix.indices])
    return bool(np.mean((place - leftmost) ** 2.0) <= THIN * n)
