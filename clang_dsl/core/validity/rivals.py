"""Whether some other shape of cluster plainly suits the data better than compact ones."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.sampling import PLAIN_COLUMNS
from clang_dsl.core.distances.space import Space
from clang_dsl.core.islands import CERTAIN
from clang_dsl.core.mixtures.em import TIED
from clang_dsl.core.mixtures.gmm import from_labels
from clang_dsl.core.threads import one_blas_thread
from clang_dsl.core.validity.agreement import adjusted_rand
from clang_dsl.core.validity.moat import sides_of_moat
from clang_dsl.core.validity.structure import FEW, has_structure, islands_of, many_clusters
from clang_dsl.core.validity.survey import Survey, best_mixture, survey
from clang_dsl.core.validity.valleys import DEEP, borders

SAME = 0.97  # the share of objects on which two partitions into as many clusters must agree
NESTED = 0.88  # the same, where one has more clusters
FAINT, MOST = 1.5, 0.8  # valleys this deep must divide this share of some clusters
FAINTER = 1.0  # in more columns valleys are harder to see, and k-means is harder to beat
FURTHER = 1.5  # times as many clusters as the rival has
AGREEMENT = 0.7  # between a method and the evidence for it
LOPSIDED = 0.9  # an island with this share may leave only outliers
SHALLOW = 2.4  # valleys enough for a mixture, which has its likelihood to show too
NECK = 3.5  # the ratio of eigenvalues at which a neighbour graph has a neck
NEIGHBOURS = 10


class Rival(NamedTuple):
    method: str
    options: Mapping[str, object]
    labels: Ints  # of the survey's sample

    @property
    def c(self) -> int:
        return _count(self.labels)


def rival_of(space: Space, compact: Ints, counts: Container[int]) -> Rival | None:
    """What beats the `compact` partition with one of `counts` clusters, if anything does."""
    found = survey(space)
    compact = np.unique(compact[found.rows], return_inverse=True)[1]
    with one_blas_thread():
        islands = _islands(space, found)
        mixture = _mixture(space, islands.c if islands else FEW)
        rivals = [it for it in (islands, mixture) if it and it.c in counts]
        if not rivals:
            if not _are_slices(space, found, compact):
                return None
            return _moat(found, compact, counts) or _necks(space, found, counts)
        # The simpler method wins wherever it finds the same groups, or divides them fairly.
        best = rivals[-1] if _refines(rivals[-1].labels, rivals[0].labels) else rivals[0]
        return None if _holds(space, compact, best, rivals[0].c) else best


def _holds(space: Space, compact: Ints, rival: Rival, fewest: int) -> bool:
    """Whether the compact clusters are the rival's, or a fair further division of them."""
    c, points = _count(compact), survey(space).points
    if not _refines(compact, rival.labels):
        return False
    if c == rival.c or many_clusters(space):
        return True
    is_plain = points.shape[1] <= PLAIN_COLUMNS
    if c > FURTHER * fewest and is_plain:
        return False  # slices of a bent group show faint valleys too
    tilted = from_labels(points, [compact], TIED).labels
    return borders(points, tilted).groups(FAINT if is_plain else FAINTER) >= MOST * c


def agree(first: Ints, second: Ints) -> bool:
    return _count(first) == _count(second) and adjusted_rand(first, second) > AGREEMENT


def _refines(finer: Ints, coarser: Ints) -> bool:
    """Whether each cluster of one partition lies inside a cluster of the other, or nearly."""
    if _count(finer) < _count(coarser):
        return False
    table = np.zeros((finer.max() + 1, coarser.max() + 1))
    np.add.at(table, (finer, coarser), 1)
    if _count(table.argmax(axis=1)) < _count(coarser) and _count(finer) <= FEW:
        return False  # a small cluster was swallowed
    share = table.max(axis=1).sum() / len(finer)
    return bool(share >= (SAME if _count(finer) == _count(coarser) else NESTED))


def _count(labels: Ints) -> int:
    return int(np.count_nonzero(np.bincount(labels)))


def _islands(space: Space, found: Survey) -> Rival | None:
    if (islands := islands_of(space)) is None:
        return None
    labels = islands.labels[islands.rows.searchsorted(found.rows)]
    is_plain = found.points.shape[1] <= PLAIN_COLUMNS and islands.evidence >= CERTAIN
    if _count(labels) < 2 or (not is_plain and np.bincount(labels).max() > LOPSIDED * len(labels)):
        return None
    return Rival("islands", {"neighbors": islands.neighbors}, labels)


def _mixture(space: Space, islands: int) -> Rival | None:
    """The best mixture, if valleys divide its components. Or else it only fits a shape."""
    fit = None if many_clusters(space) else best_mixture(space)
    if fit is None or not 1 < (c := _count(fit.labels)) <= FEW:
        return None
    deep = SHALLOW if c <= FURTHER * islands else DEEP
    groups = borders(survey(space).points, fit.labels).groups(deep)
    if groups < MOST * c or not has_structure(space):
        return None
    return Rival("gmm", {"c": c, **fit.used}, fit.labels)


def _are_slices(space: Space, found: Survey, compact: Ints) -> bool:
    """Whether few valleys divide the compact clusters. Only small, plain data is judged."""
    n, s = found.points.shape
    if n < space.n or not 1 < s <= PLAIN_COLUMNS or many_clusters(space):
        return False
    return 2 * borders(found.points, compact).groups() <= _count(compact)


def _moat(found: Survey, compact: Ints, counts: Container[int]) -> Rival | None:
    sides = sides_of_moat(found.points) if 2 in counts else None
    return None if sides is None or agree(compact, sides) else Rival("single", {"c": 2}, sides)


def _necks(space: Space, found: Survey, counts: Container[int]) -> Rival | None:
    """A spectral cut, where the neighbour graph narrows."""
    if space.n < 10 * NEIGHBOURS:
        return None
    from clang_dsl.core.graphs import spectral
    from clang_dsl.core.graphs.eigenvectors import embedding
    from clang_dsl.core.graphs.neighbours import neighbour_graph

    graph, rng = neighbour_graph(PointSpace(found.points), NEIGHBOURS), np.random.default_rng(0)
    vectors = embedding(graph, FEW + 1, rng)
    values = graph.weights @ (vectors[graph.low] - vectors[graph.high]) ** 2
    necks = [
        c for c in range(2, FEW + 1) if values[c] > NECK * values[c - 1] + 1e-12 and c in counts
    ]
    if not necks:
        return None
    labels = spectral.fit(graph, rng=rng, c=necks[-1], restarts=3).labels
    return Rival("spectral", {"c": necks[-1]}, labels)
