"""The seven linkages, as methods. A tree is built once for its space, and cut as often as asked."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import evenly_spaced
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.core.projection import double_centred
from clang_dsl.core.trees import joins
from clang_dsl.core.trees.cut import cut, roots
from clang_dsl.core.trees.spanning import spanning_tree

Build = Callable[[Space], Floats]

EUCLIDEAN_SAMPLE = 200
#: Negative eigenvalues up to this share of the largest come from rounding the distances.
NEARLY_EUCLIDEAN = 1e-3


def _method(build: Build, euclidean: bool = False) -> Callable[..., Fit]:
    def fit(
        space: Space,
        *,
        rng: np.random.Generator,
        c: int | None,
        height: float | None,
        min_size: int,
    ) -> Fit:
        linkage = space.remember(build, lambda: build(space))
        result = cut(linkage, c, height, min_size)
        if euclidean and not space.remember(_is_euclidean, lambda: _is_euclidean(space)):
            note = (
                "this linkage assumes Euclidean distances and these are not, so its heights are"
                " not distances between centres; average and complete suit any distance"
            )
            return result._replace(notes=(note, *result.notes))
        return result

    return fit


def _along_spanning_tree(space: Space) -> Floats:
    tree = spanning_tree(space)
    # Like SciPy, join each object to the one before it. Only the order of tied joins differs.
    path = [0, *tree.targets.tolist()]
    edges = zip(path, path[1:], tree.lengths.tolist(), strict=False)
    return joins.as_linkage(sorted(edges, key=lambda edge: edge[2]), space.n)


def _chained(update: joins.Update) -> Build:
    return lambda space: joins.as_linkage(
        joins.nearest_neighbour_chain(space.working_matrix(), update), space.n
    )


def _by_scipy(method: str) -> Build:
    """Use SciPy for a linkage whose heights may fall, where the chain algorithm is not valid."""

    def build(space: Space) -> Floats:
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import squareform

        if space.n == 1:
            return np.empty((0, 4))
        space.require_matrices(1.5)
        return linkage(squareform(space.working_matrix(), checks=False), method)

    return build


def _is_euclidean(space: Space) -> bool:
    """Whether some points lie at these distances, judged on a sample (Schoenberg 1935)."""
    if space.points is not None:
        return space.power == 1
    rows = evenly_spaced(space.n, EUCLIDEAN_SAMPLE)
    values = np.linalg.eigvalsh(-double_centred(space.quickest().between(rows, rows) ** 2))
    return bool(values[0] >= -NEARLY_EUCLIDEAN * values[-1])


single = _method(_along_spanning_tree)
complete = _method(_chained(joins.complete))
average = _method(_chained(joins.average))
weighted = _method(_chained(joins.weighted))
centroid = _method(_by_scipy("centroid"), euclidean=True)
median = _method(_by_scipy("median"), euclidean=True)
_ward = _method(_chained(joins.ward), euclidean=True)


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
