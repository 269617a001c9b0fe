"""Converts a `Space` to the form that c-means works on, and checks that it can be clustered."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import numpy as np

from clang_dsl.core.arrays import Floats, Sparse, is_sparse
from clang_dsl.core.cmeans.forms import Form, Relation, Vectors
from clang_dsl.core.distances.blocks import evenly_spaced, sample_median
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import Fit
from clang_dsl.core.threads import one_blas_thread
from clang_dsl.errors import CdotError, counted
from clang_dsl.limits import require_memory

P = ParamSpec("P")

LARGEST, SMALLEST = 1e280, 1e-280  # squared distances that can be summed and told apart
PROBED = 101  # rows sampled to estimate the data's spread
WIDEST_RELATION = 2000  # the most objects that are converted to a relation for speed
UNTHREADED = 5000  # on this few numbers, BLAS would use no threads anyway


class TooFewObjects(CdotError):
    """c is above the number of distinct objects."""


def with_one_blas_thread(method: Callable[P, Fit]) -> Callable[P, Fit]:
    """Hold BLAS to one thread: on thousands of small products its threads only wait."""

    @wraps(method)
    def held(*args: P.args, **options: P.kwargs) -> Fit:
        space = args[0]
        assert isinstance(space, Space)
        if (space.n**2 if space.points is None else space.points.size) <= UNTHREADED:
            return method(*args, **options)
        with one_blas_thread():
            return method(*args, **options)

    return held


def vectors_of(space: Space) -> Vectors:
    return space.remember("c-means vectors", lambda: vectors(space.points))


def relation_of(space: Space, square: bool) -> Form:
    """The relation R, or the points themselves if R would be their squared distances."""
    if space.points is not None and space.power * (2 if square else 1) == 2:
        return vectors_of(space)
    return space.remember(("c-means relation", square), lambda: _relation(space, square))


def vectors(points: Floats | Sparse) -> Vectors:
    """Centre points that lie far from the origin, or their dot products would lose digits."""
    origin: Floats | float = 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        if not is_sparse(points):
            points = np.ascontiguousarray(points, float)
            centre = sample_median(points)
            spread = sample_median(np.abs(points[evenly_spaced(len(points), PROBED)] - centre))
            if np.abs(centre).max() > 4 * spread.max():
                origin, points = centre, points - centre
        form = Vectors(points, origin=origin)
    _require_range(form.total, vanished=form.total < SMALLEST and abs(points).max() > 0)
    return form


def relation_if_wide(form: Form) -> Form:
    """Convert very wide vectors to their matrix of squared distances, which is smaller."""
    if not isinstance(form, Vectors) or form.sparse:
        return form
    if form.n > min(form.data.shape[1] // 2, WIDEST_RELATION):
        return form
    squares = form.data @ form.data.T
    squares *= -2
    squares += form.norms + form.norms[:, None]
    np.fill_diagonal(squares, 0)
    return Relation(np.maximum(squares, 0, out=squares), form.mass, euclidean=True)


def require_clusters(form: Form, c: int) -> None:
    """Refuse a c that the objects cannot fill, or whose centres would not fit in memory."""
    if (distinct := count_distinct(form.data, c)) < c:
        raise too_few(distinct, c)
    width = form.data.shape[1]
    require_memory(8 * c * (6 * width + 3 * c), f"{c:,} centres of {width:,} numbers", ["lower c"])


def count_distinct(rows: Floats | Sparse, enough: int) -> int:
    """How many of the rows differ, up to `enough`."""
    seen = set()
    for row in rows:
        seen.add(_fingerprint(row))
        if len(seen) == enough:
            break
    return len(seen)


def too_few(distinct: int, c: int) -> TooFewObjects:
    return TooFewObjects(
        f"cannot make {c:,} clusters from {counted(distinct, 'distinct object')}",
        hints=[f"use c={distinct}" + " or less" * (distinct > 1)],
    )


def _fingerprint(row: Floats | Sparse) -> bytes:
    if is_sparse(row):
        entries = row.tocoo(copy=True)  # type: ignore[union-attr]
        entries.sum_duplicates()
        entries.eliminate_zeros()
        return entries.col.tobytes() + entries.data.tobytes()
    return (row + 0.0).tobytes()  # adding zero turns −0 into 0


def _relation(space: Space, square: bool) -> Relation:
    require_memory(
        8 * space.n**2,
        f"the dissimilarities between {space.n:,} objects",
        ["kmedoids takes any distance and needs no such matrix"],
    )
    if not square:
        return Relation(space.matrix())
    matrix = space.new_matrix()
    largest = float(matrix.max())
    _require_range(largest * largest, vanished=largest > 0 and largest * largest < SMALLEST)
    return Relation(np.square(matrix, out=matrix))


def _require_range(largest: float, vanished: bool) -> None:
    if vanished or not largest < LARGEST:
        size = "small" if vanished else "large"
        hints = ["change their units, or put `scale minmax` before `cluster`"]
        raise CdotError(f"the values are too {size} to square and add up", hints=hints)
