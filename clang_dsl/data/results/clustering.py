"""A partition of a dataset, with all that views and reports ask about it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from clang_dsl.catalog.entries import Entry
from clang_dsl.core.arrays import Bools, Ints, stable_order
from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER, Fit, Round
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.geometry import Geometry, naming_rows
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.profiles import Profiles
from clang_dsl.errors import CdotError
from clang_dsl.messages import Caution
from clang_dsl.records import record

if TYPE_CHECKING:
    from clang_dsl.core.graphs.graph import Graph
    from clang_dsl.core.layers.layering import Layering
    from clang_dsl.core.matching.space import NameSpace
    from clang_dsl.core.trees.labels import LabelledTree
    from clang_dsl.core.validity.silhouette import Cohesion
    from clang_dsl.data.results.packages import Packages
    from clang_dsl.data.results.resamples import Resamples

PICTURE_NEIGHBOURS = 10
MOST_MATCHED_SILHOUETTES = 5000  # with nearly as many clusters as objects, they need all n² pairs


@record
class Clustering:
    """Clusters have numbers from 1, and 0 is "in no cluster". Everything is computed on first use.

    `fit` counts from 0: cluster k has `fit.memberships[:, k - 1]` and `fit.centres[k - 1]`.
    """

    geometry: Geometry
    fit: Fit
    method: Entry
    options: Mapping[str, Any]  # every option of the method, as it ran
    measure: Callable[[], Space]  # the space that the method saw
    names: Mapping[int, str] = field(default_factory=dict)  # in the order that they were given
    pairs: Sequence[Pair] = ()  # the constraints
    hidden: int = 0  # objects of the data that are not here, which a figure must mention
    cluster_columns: Callable[[], Clustering | None] = lambda: None
    in_data_order: bool = False  # no member counts as more typical than another
    cautions: tuple[Caution, ...] = ()
    #: After `cluster like`: the model, and which objects are farther out than its members were.
    model: Any = None
    unusual: Bools | None = None
    resampling: Resamples | None = None  # None where no method ran
    support: LabelledTree | None = None  # from `bootstrap=`
    unplaced: Dataset | None = None  # the objects with no values, which are in no cluster

    @property
    def dataset(self) -> Dataset:
        return self.geometry.dataset

    @property
    def whole(self) -> Clustering:
        """With the objects that `view … where` hides."""
        return self

    @cached_property
    def labels(self) -> Ints:
        return self.fit.labels + 1

    @cached_property
    def sizes(self) -> Ints:
        """By cluster number, 0 included."""
        return np.bincount(self.labels)

    @cached_property
    def numbers(self) -> list[int]:
        """The clusters that have members, without 0."""
        return (np.flatnonzero(self.sizes[1:]) + 1).tolist()

    def name(self, number: int) -> str:
        if number == 0:
            return "Shared" if self.has_hubs else "No cluster"
        return self.names.get(number) or f"Cluster {number}"

    @property
    def has_hubs(self) -> bool:
        """Whether cluster 0 holds the nodes that `hubs=` set aside."""
        return self.options.get("hubs") not in (None, "none", 0)

    @property
    def finds_duplicates(self) -> bool:
        """Whether names were joined up to a height, here or in the model."""
        is_cut = self.model.canonical if self.model else self.options.get("height") is not None
        return bool(is_cut) and self.geometry.matches_names

    def top(self, number: int) -> str:
        """What sets the cluster apart: "high income, plan = pro". It may be empty."""
        if number == 0:
            return ""
        if (headline := self.profiles.headline(number)) or not self.dataset.has_ids:
            return headline
        if self.dataset.holds(Edges):
            return self.packages.title(self.members(number).tolist())
        return f"around {self.dataset.ids[self.medoid(number)]}" if self.sizes[number] > 1 else ""

    def colour_slot(self, number: int) -> int:
        """The cluster's place in the palette, from 0. Named clusters come first, to keep it."""
        return self._colour_slots[number]

    def members(self, number: int) -> Ints:
        """The cluster's rows, most typical first."""
        start = self._starts[number]
        return self.typical_order[start : start + self.sizes[number]]

    def medoid(self, number: int) -> int:
        return int(self.members(number)[0])

    @cached_property
    def typical_order(self) -> Ints:
        """All rows: cluster by cluster with 0 last, most typical first."""
        rows = stable_order(self._oddness)
        return rows[stable_order((self.labels[rows] - 1) % len(self.sizes))]

    @cached_property
    def order(self) -> Ints:
        """All rows as a heat map or dendrogram has them: the tree's leaves, if there is a tree."""
        if self.fit.linkage is None:
            return self.typical_order
        from clang_dsl.core.trees.order import leaf_order

        return leaf_order(self.fit.linkage)

    @cached_property
    def space(self) -> Space:
        """The distances that pictures and silhouettes use: never squared."""
        return self.measure().unsquared()

    @cached_property
    def graph(self) -> Graph:
        """The data's own graph; for other data, that of the nearest neighbours."""
        return self.geometry.graph(self.options.get("neighbors", PICTURE_NEIGHBOURS))

    @cached_property
    def layering(self) -> Layering:
        """How the clusters of a directed graph depend on one another. Cluster 0 takes no part."""
        from clang_dsl.core.layers.layering import Layering

        edges = self.dataset.edges
        tails, heads = self.labels[edges.sources], self.labels[edges.targets]
        placed = (tails > 0) & (heads > 0)
        return Layering(len(self.sizes), tails[placed], heads[placed])

    @cached_property
    def packages(self) -> Packages:
        from clang_dsl.data.results.packages import Packages

        return Packages(self.dataset)

    @cached_property
    def cohesion(self) -> Cohesion:
        """Each object's silhouette and runner-up cluster (counted from 0)."""
        from clang_dsl.core.validity.silhouette import Cohesion, cohesion

        if self.finds_duplicates and (n := self.dataset.n) > MOST_MATCHED_SILHOUETTES:
            return Cohesion(np.full(n, np.nan), np.full(n, np.nan), np.full(n, NO_CLUSTER), False)
        with naming_rows(self.dataset):
            return cohesion(self.space, self.fit.labels, self.rng())

    @property
    def resamples(self) -> Resamples:
        if self.resampling is None:
            raise CdotError(
                f"`cluster {self.method.name}` runs no method, so its groups have no stability",
                hints=["stability is that of a method: cluster kmeans c=3; report stability"],
            )
        return self.resampling

    @cached_property
    def steps(self) -> Sequence[Round]:
        return self.fit.replay() if self.fit.replay else ()

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles(self.dataset, self.labels)

    @cached_property
    def columns(self) -> Clustering | None:
        """The features, clustered: by `l=` or co-clustering, or else as one cluster with a tree."""
        return self.cluster_columns()

    @property
    def cut_columns(self) -> Clustering | None:
        """`columns`, if the user asked for them to be clustered."""
        asked = self.fit.column_labels is not None or self.options.get("l")
        return self.columns if asked else None

    def broken(self) -> list[int]:
        """The places in `pairs` of the constraints that do not hold."""
        labels = self.labels
        return [
            place
            for place, pair in enumerate(self.pairs)
            if (labels[pair.a] == labels[pair.b]) != pair.together
        ]

    def rng(self) -> np.random.Generator:
        """A fresh generator, so that no result depends on what was asked for before it."""
        return np.random.default_rng(self.options.get("seed", 0))

    def describing(self, dataset: Dataset) -> Clustering:
        """The same partition, after `join` added columns to its objects."""
        # It may have been scaled since, and the partition is still that of the values it saw.
        described = replace(self.dataset, columns=dataset.columns, truth=dataset.truth)
        if dataset.feature_columns:
            described = described.with_features(
                annotations=dataset.feature_columns, truth=dataset.feature_truth
            )

        def cluster_columns() -> Clustering | None:
            found = self.columns
            return found and found.describing(described.transposed())

        return replace(self, geometry=self.geometry.of(described), cluster_columns=cluster_columns)

    @cached_property
    def _starts(self) -> Ints:
        starts = np.cumsum(self.sizes) - self.sizes - self.sizes[0]
        starts[0] = self.dataset.n - self.sizes[0]
        return starts

    @cached_property
    def _colour_slots(self) -> dict[int, int]:
        ranked = dict.fromkeys([*self.names, *range(1, len(self.sizes))])
        return {0: -1} | {number: slot for slot, number in enumerate(ranked)}

    @cached_property
    def _oddness(self) -> Ints:
        """From 0 up, and lowest for a cluster's most typical member."""
        if self.in_data_order:
            return np.zeros(self.dataset.n, int)
        if self.dataset.holds(Edges):
            from clang_dsl.core.graphs.quality import inner_degrees

            oddness = -inner_degrees(self.graph, self.fit.labels)
        elif self.finds_duplicates:
            from clang_dsl.core.matching.typical import spelling_ranks

            space = cast("NameSpace", self.space)
            oddness = spelling_ranks(space, self.dataset.strings, self.fit.labels)
        else:
            from clang_dsl.core.validity.silhouette import own_distances

            with naming_rows(self.dataset):
                oddness = own_distances(self.space, self.fit.labels, self.rng())
        # Rounding must not break ties, which go to the earlier row.
        scale = np.fmax.reduce(np.abs(oddness), initial=0) or 1
        rounded = np.rint((2 + np.nan_to_num(oddness / scale)) * 1e11).astype(int)
        if self.fit.medoids is not None:
            rounded[self.fit.medoids] = 0
        return rounded
