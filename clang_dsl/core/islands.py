"""`islands`: dense regions of any shape, with clearly thinner ground between them.

It walks HDBSCAN's spanning tree from the shortest edge up, and joins the two ends of each edge,
unless both are far denser than that edge. So every object ends on some island.
"""

from __future__ import annotations

from math import log, sqrt
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.nearest import nearest
from clang_dsl.core.distances.sampling import PLAIN_COLUMNS, smooth_sample
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import Fit
from clang_dsl.core.threads import cores, parallel_map, slices
from clang_dsl.core.trees.cut import roots
from clang_dsl.core.trees.spanning import spanning_tree

MOST_PAIRS = 2000**2
SCALES = (
    (150, (3, 4, 6)),
    (400, (4, 6, 10)),
    (1500, (5, 8, 12)),
    (np.inf, (7, 16)),
)  # neighbours, by sample size
LEAST_SIZE, LEAST_SHARE = 8, 0.005  # of an island
MARGIN = 2.1  # in standard errors of a log density; it grows with the chances of a fluke
EVEN = 0.85  # an island's spread of densities is underrated while its shore is missing
DOUBTFUL = 0.7  # in choosing a scale, a strait with a smaller lead counts against it
CERTAIN = 2.5  # standard errors beyond the margin, past which a strait counts no more


class Islands(NamedTuple):
    rows: Ints  # the sample
    labels: Ints  # of the sample
    neighbors: int
    evidence: float  # the straits' standard errors beyond the margin; 0 for one island


def fit(space: Space, *, rng: np.random.Generator, neighbors: int | None) -> Fit:
    found = islands(space, rng, neighbors)
    labels, notes = np.zeros(space.n, int), []
    if found.evidence:
        labels = np.unique(_spread(space, found), return_inverse=True)[1]
    else:
        notes.append("nothing is much thinner than the ground around it, so there is one island")
    if len(found.rows) < space.n:
        notes.append(
            f"the islands are those of {len(found.rows):,} objects; the rest join the nearest"
        )
    return Fit(labels, used={"neighbors": found.neighbors}, notes=tuple(notes))


def islands(space: Space, rng: np.random.Generator, neighbors: int | None) -> Islands:
    """With no `neighbors`, the scale that gives the most evidence."""
    rows, sample = smooth_sample(space, rng, MOST_PAIRS)
    n = sample.n
    scales: tuple[int, ...]
    scales = (neighbors,) if neighbors else next(it for most, it in SCALES if n <= most)
    if sample.points is not None and sample.points.shape[1] > PLAIN_COLUMNS and n > SCALES[1][0]:
        scales = scales[:1]  # a tree is slow here, and a second one seldom shows more
    found = [Islands(rows, np.zeros(n, int), scales[0], 0.0)]
    if scales := tuple(k for k in scales if 2 * max(LEAST_SIZE, k + 2) <= n):
        distances = np.sort(nearest(sample, scales[-1]).distances, axis=1)
        least = distances[distances > 0].min(initial=np.inf)
        for k in scales if least < np.inf else ():
            found.append(_at_scale(rows, sample, np.log(np.maximum(distances[:, :k], least))))
    return max(found, key=_merit)


def _merit(found: Islands) -> tuple[bool, bool, float]:
    """Three neighbours break chains too easily, so they are a last resort."""
    net = max(found.evidence - DOUBTFUL * found.labels.max(), found.evidence / 10)
    return found.evidence > 0, found.neighbors > 3, net


def _at_scale(rows: Ints, sample: Space, radii: Floats) -> Islands:
    """`radii` are the logarithms of each object's distances to its k nearest, itself included."""
    n, k = radii.shape
    tree = spanning_tree(sample, core=k)
    order = np.argsort(tree.lengths, kind="stable")
    passes = np.log(np.maximum(tree.lengths[order], np.exp(radii.min())))
    parents, sizes, least = list(range(n)), [1] * n, max(LEAST_SIZE, k + 2, LEAST_SHARE * n)
    totals, growths = radii[:, -1].tolist(), (radii[:, -1] - radii[:, k // 2]).tolist()
    squares = (radii[:, -1] ** 2).tolist()
    on_a_line = sum(1 / j for j in range(k // 2, k - 1))  # the mean growth in one dimension

    def lead(island: int, strait: float) -> float:
        size = sizes[island]
        mean = totals[island] / size
        dimension = min(max(on_a_line * size / (growths[island] or 1e-9), 1), 2)
        # Evenly spaced objects vary less than random ones, so a strait among them is surer.
        evenness = ((k - 1) * max(squares[island] / size - mean**2, 1e-9)) ** -0.5
        contrast = min(max(dimension, EVEN * evenness), 2) * (strait - mean) - 1.5 / sqrt(size)
        # A chain breaks at its one thinnest place, so it needs a wider margin than a plain.
        flukes = (0.08 + 0.3 * (2 - dimension)) * log(max(n / 300, 1))
        return contrast * sqrt(k - 1) - MARGIN - flukes

    evidence = 0.0
    for *ends, strait in zip(
        tree.sources[order].tolist(), tree.targets[order].tolist(), passes.tolist(), strict=True
    ):
        small, large = sorted((_root(parents, end) for end in ends), key=sizes.__getitem__)
        if sizes[small] >= least and (both := min(lead(small, strait), lead(large, strait))) > 0:
            evidence += min(both, CERTAIN)
            continue
        parents[small] = large
        for sums in (sizes, totals, squares, growths):
            sums[large] += sums[small]
    return Islands(rows, np.unique(roots(np.array(parents)), return_inverse=True)[1], k, evidence)


def _root(parents: list[int], node: int) -> int:
    while parents[node] != node:
        node = parents[node]
    return node


def _spread(space: Space, found: Islands) -> Ints:
    """Give every object the label of the nearest in the sample, so that equal objects agree."""
    points = space.points
    if space.n > 4 * len(found.rows) and isinstance(points, np.ndarray):
        from scipy.spatial import KDTree

        return found.labels[KDTree(points[found.rows]).query(points, workers=cores())[1]]
    towards = space.towards(found.rows)
    parts = slices(space.n, space.tile() ** 2 // len(found.rows))
    closest = parallel_map(lambda rows: towards(rows, slice(None)).argmin(axis=1), parts)
    return found.labels[np.concatenate(closest)]
