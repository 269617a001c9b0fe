"""Turns a dataset into what a method takes: distances, vectors or a graph."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from clang_dsl.catalog.distances import DISTANCES
from clang_dsl.catalog.entries import Distance, load
from clang_dsl.core.arrays import Bools, Floats, Ints, is_sparse
from clang_dsl.core.distances.gaps import has_gaps
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.data.dataset import Dataset, gaps
from clang_dsl.data.payloads import Dissimilarities, Edges, Features, Records, Similarities, Strings
from clang_dsl.data.places import degrees
from clang_dsl.data.sequences import is_alignment
from clang_dsl.data.transforms.components import components_of, projecting
from clang_dsl.data.transforms.fitted import CategoryCodes, GapFill
from clang_dsl.errors import CdotError, RowError, counted, listing
from clang_dsl.limits import require_memory

if TYPE_CHECKING:
    from clang_dsl.core.graphs.graph import Graph
    from clang_dsl.core.matching.space import NameSpace
    from clang_dsl.core.matching.words import Frequencies


class Learnt(NamedTuple):
    """What a distance takes from the data. With it, new rows are measured as the first were."""

    gap_fill: GapFill
    category_codes: Mapping[str, CategoryCodes]
    limits: Floats  # each column's lowest and highest value
    words: Sequence[Frequencies] = ()  # by column, for `distance names`


class Geometry:
    """A dataset under one `distance`. Conversions are kept, so clustering again is cheap."""

    def __init__(
        self,
        dataset: Dataset,
        say: Callable[[str], None],
        distance: Distance | None = None,
        categorical: Sequence[str] | None = None,
        weights: Mapping[str, float] | None = None,
        learnt: Learnt | None = None,
    ) -> None:
        self.dataset = dataset
        self.distance = distance
        self.categorical = categorical
        self.weights = weights or {}
        self.learnt = learnt
        self.say = say
        self._spaces: dict[tuple[str, bool], Space] = {}
        self._graphs: dict[int, Graph] = {}
        if distance:
            self._check(distance)

    def of(self, dataset: Dataset, **changes: Any) -> Geometry:
        """The same distance, on other data. `changes` replace the constructor's arguments."""
        kept = ("say", "distance", "categorical", "weights", "learnt")
        return Geometry(dataset, **{name: getattr(self, name) for name in kept} | changes)

    @cached_property
    def usable(self) -> tuple[Ints, Geometry]:
        """The rows that have any value at all, and their geometry."""
        dataset, empty = self.dataset, self.empty_rows()
        rows = np.flatnonzero(~empty)
        if len(rows) == dataset.n:
            return rows, self
        if len(rows) == 0:
            raise CdotError(f"no row of {dataset.name} has a value to cluster by")
        names = listing(dataset.ids[empty].tolist())
        self.say(f"cluster 0 takes {counted(int(empty.sum()), 'row')} with no values: {names}")
        return rows, self.of(dataset.take(rows))

    def distance_for(self, *, squared: bool = False) -> Distance | None:
        """The distance in force; None where the data brings its own."""
        if self.distance:
            return self.distance
        if self.dataset.holds(Records):
            return DISTANCES["names"]
        if self.dataset.holds(Strings):
            return DISTANCES["hamming" if self._is_alignment else "edit"]
        if not self.dataset.holds(Features):
            return None
        if self.dataset.is_sparse:
            return DISTANCES["cosine"]  # or a document's length would decide
        return DISTANCES["sqeuclidean" if squared else "euclidean"]

    def space(self, *, squared: bool = False, whole: bool = False) -> Space:
        """`squared` picks the default distance; `whole` fills gaps where that gives vectors."""
        distance = self.distance_for(squared=squared)
        whole = whole and distance is not None and distance.has_mean
        key = (distance.name if distance else "", whole)
        if key not in self._spaces:
            with naming_rows(self.dataset):
                self._spaces[key] = self._measure(distance, whole)
        return self._spaces[key]

    @property
    def matches_names(self) -> bool:
        return self.dataset.holds(Strings) and self.distance_for() is DISTANCES["names"]

    def names_space(self) -> NameSpace:
        return cast("NameSpace", self.space())

    def padded_space(self) -> Space:
        """For rows of which some have no values, and so no cluster: a neighbour stands in."""
        rows, usable = self.usable
        if usable is self:
            return self.space()
        return usable.space().take(np.searchsorted(rows[:-1], np.arange(self.dataset.n)))

    def graph(self, neighbors: int) -> Graph:
        """The data's own graph, or else the graph of nearest neighbours."""
        if self.dataset.holds(Edges):
            return self._own_graph
        if isinstance(payload := self.dataset.payload, Similarities):
            from clang_dsl.core.graphs.graph import Graph

            low, high = np.nonzero(np.triu(payload.matrix < payload.top, 1))
            return Graph(self.dataset.n, low, high, payload.top - payload.matrix[low, high])
        if neighbors not in self._graphs:
            from clang_dsl.core.graphs.neighbours import neighbour_graph

            self._graphs[neighbors] = neighbour_graph(self.space().unsquared(), neighbors)
        return self._graphs[neighbors]

    def learn(self) -> Learnt:
        if self.learnt:
            return self.learnt
        if self.matches_names:
            words = [field.frequencies for field in self.names_space().fields]
            return Learnt(GapFill(np.zeros(0)), {}, np.zeros((2, 0)), words)
        is_mixed = self.distance and self.distance.mixed  # it makes sparse values dense
        if not self.dataset.holds(Features) or (is_sparse(self._values) and not is_mixed):
            return Learnt(GapFill(np.zeros(0)), {}, np.zeros((2, 0)))
        from clang_dsl.core.distances.blocks import dense
        from clang_dsl.core.distances.mixed import column_limits

        values = dense(self._values)
        return Learnt(GapFill.of(values), self.category_codes, column_limits(values))

    @cached_property
    def _is_alignment(self) -> bool:
        return is_alignment(self.dataset)

    @cached_property
    def _own_graph(self) -> Graph:
        from clang_dsl.core.graphs.graph import WholeGraph

        edges = self.dataset.edges
        return WholeGraph.of(self.dataset.n, edges.sources, edges.targets, edges.weights)

    def _check(self, distance: Distance) -> None:
        dataset = self.dataset
        if dataset.holds(Strings):
            fitting = [name for name, other in DISTANCES.items() if other.on_strings]
        elif dataset.holds(Features):
            fitting = [name for name, other in DISTANCES.items() if other.run]
        else:
            raise CdotError(
                f"{dataset.name} brings its own distances ({dataset.kind})",
                hints=["remove `distance`, or read it as features with kind=table"],
            )
        is_dense = distance.mixed or not dataset.is_sparse
        if self.categorical and not (dataset.holds(Features) and is_dense):
            raise CdotError(f"categorical= is for tables, not for {dataset.kind}")
        if self.weights and projecting(dataset):
            hints = ["remove weights= or `scale pca`"]
            raise CdotError("weights= is for columns, which `scale pca` mixes", hints=hints)
        if self.categorical and distance.name == "haversine":
            raise CdotError("haversine measures only places", hints=["remove categorical="])
        if distance.name == "names" and dataset.kind == "table":
            hints = ["name the columns to match on: data … kind=strings columns=[name, town]"]
            raise CdotError(f"{dataset.name} was read as a table, not as names", hints=hints)
        if distance.name not in fitting:
            raise CdotError(
                f"{distance.name} is not a distance for {dataset.name} ({dataset.kind})",
                hints=[f"choose from {', '.join(fitting)}"],
            )

    def empty_rows(self) -> Bools:
        dataset = self.dataset
        if self.matches_names:
            return np.array([not it.strip() for it in dataset.strings.tolist()], bool)
        if dataset.text_vectors is not None:
            return np.asarray(~dataset.text_vectors.any(axis=1))
        if dataset.is_sparse:
            return np.diff(dataset.values.indptr) == 0
        if not dataset.holds(Features) or (dataset.features and not self.gap_count):
            return np.zeros(dataset.n, bool)
        values = dataset.values
        empty: Bools = np.asarray(np.isnan(values).all(axis=1))
        for name in self._categories if values.size or self.learnt else dataset.categories:
            cells = dataset.columns[name]
            # A category that was never seen tells no more than a gap.
            empty &= self._codes_of(name) < 0 if self.learnt else gaps(cells)
        return empty

    @cached_property
    def gap_count(self) -> int:
        """How many values of the features are missing."""
        dataset = self.dataset
        if not dataset.features or dataset.is_sparse or not has_gaps(dataset.values):
            return 0
        return int(np.count_nonzero(np.isnan(dataset.values)))

    @cached_property
    def _values(self) -> Floats:
        """The numbers that the distance measures."""
        if self.distance and self.distance.name == "haversine":
            return degrees(self.dataset, self.say)
        if self.dataset.text_vectors is not None:
            return self.dataset.text_vectors
        values = components_of(self.dataset)
        return self.dataset.values if values is None else values

    @cached_property
    def gap_fill(self) -> GapFill:
        return self.learnt.gap_fill if self.learnt else GapFill.of(self._values)

    @cached_property
    def category_codes(self) -> Mapping[str, CategoryCodes]:
        """For each category that counts in the distance."""
        if self.learnt:
            return self.learnt.category_codes
        columns = self.dataset.columns
        return {name: CategoryCodes.of(columns[name].tolist()) for name in self._categories}

    @property
    def _categories(self) -> Sequence[str]:
        """The categories that count in the distance."""
        dataset = self.dataset
        if self.learnt:
            return list(self.learnt.category_codes)
        if self.distance and self.distance.name == "haversine":
            return ()
        if self.categorical is not None:
            return self.categorical
        if self.distance and self.distance.mixed:
            return [name for name in dataset.categories if name != dataset.truth]
        return dataset.chosen_categories

    def _measure(self, distance: Distance | None, whole: bool) -> Space:
        dataset = self.dataset
        if dataset.holds(Dissimilarities):
            return MatrixSpace(dataset.matrix)
        if distance is None:
            from clang_dsl.core.graphs.paths import PathSpace

            return PathSpace(self._own_graph)
        if self.matches_names:
            payload = dataset.require(Strings)
            columns = payload.names if isinstance(payload, Records) else ()
            weighing = [self.weights.get(name, 1.0) for name in columns]
            known = self.learnt.words if self.learnt else ()
            return load(distance.on_strings)(payload.cells(), known, weighing)
        if dataset.holds(Strings):
            return load(distance.on_strings)(dataset.strings)
        values = self._numbers(whole)
        if distance.mixed:
            return self._mixed(distance, values)
        if self._categories:
            values = np.hstack([values, *map(self._indicators, self._categories)])
        if values.shape[1] == 0:
            raise CdotError(
                f"{dataset.name} has no numeric column",
                hints=["to cluster by its categories, use `distance gower` with kmedoids"],
            )
        if not self.weights:
            return load(distance.run)(values)
        from clang_dsl.core.distances.weighted import weighted

        widths = [len(coding.levels) for coding in self.category_codes.values()]
        weights = np.repeat(self._column_weights(), [1] * len(dataset.features) + widths)
        return weighted(distance.name, load(distance.run), values, weights)

    def _mixed(self, distance: Distance, values: Floats) -> Space:
        weights = self._column_weights() if self.weights else None
        limits = [self.learnt.limits] if self.learnt and distance.name == "gower" else []
        return load(distance.run)(values, self._codes(), weights, *limits)

    def _column_weights(self) -> Floats:
        names = [*self.dataset.features, *self._categories]
        return np.array([self.weights.get(name, 1.0) for name in names])

    def _numbers(self, whole: bool) -> Floats:
        values = self._values
        if not self.gap_count or not has_gaps(values):
            return values
        missing = counted(int(np.isnan(values).sum()), "missing value")
        if not whole:
            self.say(f"distances skip {missing}, and are rescaled to all columns")
            return values
        self.say(f"the column's mean stands in for {missing}")
        return self.gap_fill.apply(values)

    def _codes(self) -> Ints:
        names = self._categories
        if names:
            self.say(f"the distance also uses the categories {listing(names)}")
        codes = list(map(self._codes_of, names))
        return np.array(codes, np.intp).reshape(len(names), self.dataset.n).T

    def _codes_of(self, name: str) -> Ints:
        return self.category_codes[name].codes(self.dataset.columns[name].tolist())

    def _indicators(self, name: str) -> Floats:
        coding, cells = self.category_codes[name], self.dataset.columns[name]
        job = f"the {len(coding.levels):,} categories of {name}"
        require_memory(16 * len(cells) * len(coding.levels), job, ["use `distance gower`"])
        return coding.indicators(cells.tolist())


@contextmanager
def naming_rows(dataset: Dataset) -> Iterator[None]:
    """Put ids in place of row numbers in an error from the core."""
    try:
        yield
    except RowError as error:
        names = listing(dataset.ids[list(error.rows)].tolist())
        raise CdotError(f"{names} in {dataset.name}: {error.problem}", None, error.hints) from None
