"""A clustering's results, lined up with objects that may have been kept or dropped since."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.dataset import Column, Dataset
from clang_dsl.data.results.clustering import Clustering


class Labeling(NamedTuple):
    clustering: Clustering
    rows: Ints  # for each object its row in the clustering, or -1 if it had no values

    def take(self, rows: Ints) -> Labeling:
        return Labeling(self.clustering, self.rows[rows])

    def describing(self, dataset: Dataset) -> Labeling:
        """The same partition, after these objects got other columns."""
        rows = np.flatnonzero(self.rows >= 0)
        if len(rows) < self.clustering.dataset.n:
            return self  # `keep` has dropped some of its objects, and they lack those columns
        if len(rows) == dataset.n:
            return Labeling(replace(self.clustering.describing(dataset), unplaced=None), self.rows)
        described = self.clustering.describing(dataset.take(rows))
        unplaced = dataset.take(np.flatnonzero(self.rows < 0))
        return Labeling(replace(described, unplaced=unplaced), self.rows)

    def spread(self, values: Column, gap: object) -> Column:
        """`values`, given for the clustering's rows, for these objects."""
        spread = values[self.rows]
        spread[self.rows < 0] = gap
        return spread

    def labels(self) -> Ints:
        return self.spread(self.clustering.labels, 0)

    def silhouettes(self) -> Floats:
        return self.spread(self.clustering.cohesion.silhouettes, np.nan)

    def stabilities(self) -> Floats:
        return self.spread(self.clustering.resamples.stability().objects, np.nan)

    def memberships(self) -> Floats:
        """n × c; for a hard method, ones and zeros."""
        clustering = self.clustering
        if clustering.fit.memberships is not None:
            return self.spread(clustering.fit.memberships, 0)
        return (self.labels()[:, None] == np.arange(1, len(clustering.sizes))).astype(float)

    def own_memberships(self) -> Floats:
        labels, memberships = self.clustering.labels, self.clustering.fit.memberships
        own = 1.0 if memberships is None else memberships[np.arange(len(labels)), labels - 1]
        return self.spread(np.where(labels > 0, own, 0), 0)

    def medoids(self) -> Column:
        """For each object, the id of its cluster's most typical member."""
        return medoid_ids(self.clustering)[self.labels()]

    def is_medoid(self) -> Column:
        return np.isin(self.rows, medoid_rows(self.clustering))


def medoid_rows(clustering: Clustering) -> Floats:
    """By cluster number; NaN where there is none."""
    rows = np.full(len(clustering.sizes), np.nan)
    rows[clustering.numbers] = [clustering.medoid(number) for number in clustering.numbers]
    return rows


def medoid_ids(clustering: Clustering) -> Column:
    """By cluster number."""
    ids = np.full(len(clustering.sizes), None)
    ids[clustering.numbers] = clustering.dataset.ids[
        medoid_rows(clustering)[clustering.numbers].astype(int)
    ]
    return ids
