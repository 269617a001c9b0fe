"""Groups of duplicates: which member stands for each, and which is the least certain."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.matching.close import PairSpace
from clang_dsl.data.dataset import Column, texts
from clang_dsl.data.payloads import Strings
from clang_dsl.data.results.clustering import Clustering


class Doubt(NamedTuple):
    """A group's member that is farthest from its canonical one."""

    number: int
    canonical: int
    farthest: int
    distance: float


def canonical_names(clustering: Clustering) -> Column:
    """For each object, the name of its group's most typical member. In cluster 0, its own."""
    names, labels = texts(clustering.dataset.require(Strings).cells()[0]), clustering.labels
    if clustering.model is not None:
        theirs = texts(["", *clustering.model.canonical])[labels]
    else:
        theirs = names[_medoids(clustering)[labels]]
    return np.where(labels > 0, theirs, names)


def doubts(clustering: Clustering) -> list[Doubt]:
    """One for each cluster of several objects, the least certain first."""
    labels, medoids, space = clustering.labels, _medoids(clustering), clustering.space
    rows = np.flatnonzero((labels > 0) & (medoids[labels] != np.arange(len(labels))))
    rows = rows[np.argsort(np.argsort(clustering.typical_order)[rows])[::-1]]
    heads = medoids[labels[rows]]
    if isinstance(space, PairSpace):
        distances = space.paired(rows, heads)
    else:
        parts = np.split(rows, np.flatnonzero(np.diff(heads)) + 1) if len(rows) else []
        blocks = [space.between(medoids[labels[it[:1]]], it)[0] for it in parts]
        distances = np.concatenate([np.zeros(0), *blocks])
    order = np.lexsort((labels[rows], -distances))
    firsts = order[np.sort(np.unique(heads[order], return_index=True)[1])]
    found = (it[firsts].tolist() for it in (labels[rows], heads, rows, distances))
    return list(map(Doubt, *found))


def _medoids(clustering: Clustering) -> Ints:
    """By cluster number."""
    medoids, order = np.zeros(len(clustering.sizes), int), clustering.typical_order[::-1]
    medoids[clustering.labels[order]] = order
    return medoids
