"""The seven linkages, as methods. A tree is built once for its space, and cut as often as asked."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import evenly_spaced
from clang_dsl.core.distances.bounds import is_narrow
from clang_dsl.core.distances.nearest import suits_a_tree
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.core.matching.groups import cut_by_pairs
from clang_dsl.core.projection import double_centred
from clang_dsl.core.trees import joins
from clang_dsl.core.trees.cut import cut, roots
from clang_dsl.core.trees.spanning import spanning_tree
from clang_dsl.core.trees.ward import ward_tree
from clang_dsl.limits import memory_limit

WITHOUT_A_MATRIX = ("single", "ward", "centroid", "median")
FEW_COLUMNS = 12  # up to this many, measuring a distance again is quicker than storing it
MANY = 6000  # from this many objects, rounds are quicker than one join at a time
LARGE_MATRIX = 2.5e9  # bytes; below this, all but narrow points are quicker with a matrix
EUCLIDEAN_SAMPLE = 200
#: Negative eigenvalues up to this share of the largest come from rounding the distances.
NEARLY_EUCLIDEAN = 1e-3


def _method(method: str, euclidean: bool = False) -> Callable[..., Fit]:
    def fit(
        space: Space,
        *,
        rng: np.random.Generator,
        c: int | None,
        height: float | None,
        min_size: int,
    ) -> Fit:
        if matched := cut_by_pairs(space, method, height, min_size):
            return matched
        linkage = space.remember(("linkage", method), lambda: _tree(space, method))
        result = cut(linkage, c, height, min_size)
        if euclidean and not space.remember(_is_euclidean, lambda: _is_euclidean(space)):
            note = (
                "this linkage assumes Euclidean distances and these are not, so its heights are"
                " not distances between centres; average and complete suit any distance"
            )
            return result._replace(notes=(note, *result.notes))
        return result

    return fit


def _tree(space: Space, method: str) -> Floats:
    """Every route gives the same tree, but for ties. This picks the quickest that fits."""
    n, points = space.n, space.points
    if n == 1:
        return np.empty((0, 4))
    is_large = n > MANY and not _suits_a_matrix(space)
    if is_large and method == "single":
        return joins.as_linkage(*spanning_tree(space))
    if isinstance(points, np.ndarray) and space.power == 1 and method in WITHOUT_A_MATRIX:
        if is_large and method == "ward":
            return ward_tree(points)
        if points.shape[1] <= FEW_COLUMNS and joins.takes_points(n):
            return joins.from_points(points, method)
    return joins.from_distances(space, method)


def _suits_a_matrix(space: Space) -> bool:
    fits = 4 * space.n**2 <= min(LARGE_MATRIX, memory_limit() / 2)
    return fits and not (is_narrow(space) or suits_a_tree(space))


def _is_euclidean(space: Space) -> bool:
    """Whether some points lie at these distances, judged on a sample (Schoenberg 1935)."""
    if space.points is not None:
        return space.power == 1
    rows = evenly_spaced(space.n, EUCLIDEAN_SAMPLE)
    values = np.linalg.eigvalsh(-double_centred(space.quickest().between(rows, rows) ** 2))
    return bool(values[0] >= -NEARLY_EUCLIDEAN * values[-1])


single = _method("single")
complete = _method("complete")
average = _method("average")
weighted = _method("weighted")
centroid = _method("centroid", euclidean=True)
median = _method("median", euclidean=True)
_ward = _method("ward", euclidean=True)


def ward(
    space: Space, *, rng: np.random.Generator, c: int | None, height: float | None, min_size: int
) -> Fit:
    """Ward (1963). Its objective is the sum of squares within clusters, as for k-means."""
    fit = _ward(space, rng=rng, c=c, height=height, min_size=min_size)
    assert fit.linkage is not None
    return fit._replace(objective=_sum_of_squares(fit.linkage, fit.labels))


def _sum_of_squares(linkage: Floats, labels: Ints) -> float:
    """The sum of squares within clusters: half the squared heights of Ward's joins inside them."""
    members = np.arange(2 * len(labels) - 1)  # following first children ends at a member
    members[len(labels) :] = linkage[:, 0]
    a, b = labels[roots(members)[linkage[:, :2].astype(int)]].T
    return float((linkage[(a == b) & (a != NO_CLUSTER), 2] ** 2).sum() / 2)
