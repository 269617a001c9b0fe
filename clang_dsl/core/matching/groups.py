"""Linkage up to a height, from the close pairs: clusters with none between them cannot join."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.components import components
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import Fit
from clang_dsl.core.matching.close import PairSpace
from clang_dsl.core.matching.runs import RowsByLabel
from clang_dsl.core.trees.cut import TIE, labels_of, without_small
from clang_dsl.core.trees.joins import as_linkage

WHOLE_TREE = 1000  # objects, up to which the tree above the cut is built too
METHODS = ("single", "complete", "average")
DENSE, MOST_DENSE = 8, 8000  # close pairs for each member, and members, of a part given a matrix
SHUFFLE = np.uint64(0x9E3779B97F4A7C15)


def cut_by_pairs(space: Space, method: str, height: float | None, min_size: int) -> Fit | None:
    """The linkage's clusters, if this is a case for close pairs. They join at the top, at 1."""
    if not isinstance(space, PairSpace) or space.n <= WHOLE_TREE:
        return None
    if height is None or height >= 1 or method not in METHODS:
        return None
    a, b, heights = joins_up_to(space, method, height * (1 + TIE))
    tops = np.flatnonzero(np.bincount(b, minlength=space.n) == 0)
    linkage = as_linkage(
        np.r_[a, tops[:-1]], np.r_[b, tops[1:]], np.r_[heights, [1] * len(tops[1:])]
    )
    labels = labels_of(linkage, np.arange(len(linkage)) < len(heights))
    return without_small(Fit(labels, linkage=linkage, cut_height=height), min_size)


def joins_up_to(space: PairSpace, method: str, height: float) -> tuple[Ints, Ints, Floats]:
    """The lowest first; a takes in b. In each round, all mutually nearest clusters join."""
    originals, a, b, distances = space.close_pairs(height)
    n, homes = space.n, np.arange(space.n)
    copies = np.flatnonzero(originals != homes)
    joins = [(originals[copies], copies, np.zeros(len(copies)))]
    weights = np.bincount(originals, minlength=n).astype(float)
    parts = components(n, a, b)
    members, links = np.bincount(parts), np.bincount(parts[a], minlength=parts.max() + 1)
    is_dense = (links > DENSE * members) & (members <= MOST_DENSE)
    for part in np.flatnonzero(is_dense):  # a hub would take in one member in each round
        rows = np.flatnonzero(parts == part)
        joins.append(_by_matrix(space, method, height, rows, weights[rows]))
    a, b, distances = (it[~is_dense[parts[a]]] for it in (a, b, distances))
    sizes, counts = weights.copy(), weights[a] * weights[b]  # of the pairs behind each link
    while len(chosen := _mutually_nearest(a, b, distances, height, n)):
        keepers, joiners = a[chosen], b[chosen]
        joins.append((keepers, joiners, distances[chosen]))
        sizes[keepers] += sizes[joiners]
        moved = np.arange(n)
        moved[joiners] = keepers
        homes, a, b = moved[homes], moved[a], moved[b]
        links, places = np.unique(np.minimum(a, b) * n + np.maximum(a, b), return_inverse=True)
        distances = _merged(method, places, distances, counts)
        (a, b), counts = np.divmod(links, n), np.bincount(places, counts)
        is_partial = (counts < sizes[a] * sizes[b]) & (a != b)
        if method == "average":
            distances[is_partial] = _means(space, homes, weights, a[is_partial], b[is_partial])
            counts = sizes[a] * sizes[b]
        kept = (a != b) & ~(is_partial & (method == "complete"))
        a, b, distances, counts = a[kept], b[kept], distances[kept], counts[kept]
    a, b, heights = map(np.concatenate, zip(*joins, strict=True))
    order = np.argsort(heights.round(12), kind="stable")
    return a[order], b[order], heights[order]


def _by_matrix(
    space: PairSpace, method: str, height: float, rows: Ints, sizes: Floats
) -> tuple[Ints, Ints, Floats]:
    """The joins among `rows`, each of which stands for `sizes` copies."""
    matrix, chain = space.take(rows).new_matrix(), [0]
    joins: list[tuple[int, int, float]] = []
    np.fill_diagonal(matrix, np.inf)
    while len(joins) < len(rows) - 1:
        a, b = chain[-1], int(matrix[chain[-1]].argmin())
        if len(chain) < 2 or matrix[a, chain[-2]] > matrix[a, b]:
            chain.append(b)
            continue
        a, b = sorted((chain.pop(), chain.pop()))
        joins.append((a, b, matrix[a, b]))
        pair = matrix[[a, b]]
        merged = {"single": pair.min(axis=0), "complete": pair.max(axis=0)}
        matrix[a] = matrix[:, a] = merged.get(method, np.average(pair, 0, sizes[[a, b]]))
        matrix[b] = matrix[:, b] = matrix[a, a] = np.inf
        sizes[a] += sizes[b]
        chain = chain or [a]
    low = np.array([it for it in joins if it[2] <= height]).reshape(-1, 3)
    return rows[low[:, 0].astype(int)], rows[low[:, 1].astype(int)], low[:, 2]


def _mutually_nearest(a: Ints, b: Ints, distances: Floats, height: float, n: int) -> Ints:
    """Ties go in a scrambled order, or a group of equal distances would take a round per join."""
    order = np.lexsort(((a * n + b).astype(np.uint64) * SHUFFLE, distances))
    order = order[distances[order] <= height]
    a, b, ranks, best = a[order], b[order], np.arange(len(order)), np.full(n, len(order))
    np.minimum.at(best, a, ranks)
    np.minimum.at(best, b, ranks)
    return order[(best[a] == ranks) & (best[b] == ranks)]


def _merged(method: str, places: Ints, distances: Floats, counts: Floats) -> Floats:
    """One distance for the links that now join the same two clusters."""
    if method == "average":
        return np.bincount(places, distances * counts) / np.bincount(places, counts)
    merged = np.full(places.max() + 1, float(method == "single"))
    (np.minimum if method == "single" else np.maximum).at(merged, places, distances)
    return merged


def _means(space: PairSpace, homes: Ints, weights: Floats, a: Ints, b: Ints) -> Floats:
    """The mean distance between each two clusters, over pairs that are close or not."""
    is_wanted = np.zeros(space.n, bool)
    is_wanted[a] = is_wanted[b] = True
    rows = np.flatnonzero(is_wanted[homes] & (weights > 0))
    groups = RowsByLabel(rows, homes[rows], space.n)
    links, left = groups.members(a)
    places, right = groups.members(b[links])
    links, left = links[places], left[places]
    pairs = weights[left] * weights[right]
    return np.bincount(links, space.paired(left, right) * pairs) / np.bincount(links, pairs)
