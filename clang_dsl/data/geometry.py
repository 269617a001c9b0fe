"""Turns a dataset into what a method takes: distances, vectors or a graph."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from clang_dsl.catalog.distances import DISTANCES
from clang_dsl.catalog.entries import Distance, load
from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.distances.space import MatrixSpace, Space
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.data.dataset import Dataset, gaps
from clang_dsl.data.moments import moments
from clang_dsl.data.payloads import Dissimilarities, Edges, Features, Strings
from clang_dsl.data.transforms.fitted import CategoryCodes, GapFill
from clang_dsl.errors import CdotError, RowError, counted, listing
from clang_dsl.limits import require_memory

DOMINANT_SHARE = 0.9  # of the total variance, past which one column decides the distances
GLANCE = 10_000  # rows enough to judge that


class Geometry:
    """A dataset under one `distance`. Conversions are kept, so clustering again is cheap."""

    def __init__(
        self,
        dataset: Dataset,
        say: Callable[[str], None],
        distance: Distance | None = None,
        categorical: Sequence[str] | None = None,
    ) -> None:
        self.dataset = dataset
        self.distance = distance
        self.categorical = categorical
        self.say = say
        self._spaces: dict[tuple[str, bool], Space] = {}
        self._graphs: dict[int, Graph] = {}
        if distance:
            self._check(distance)

    def of(self, dataset: Dataset) -> Geometry:
        """The same distance, on other data."""
        return Geometry(dataset, self.say, self.distance, self.categorical)

    @cached_property
    def usable(self) -> tuple[Ints, Geometry]:
        """The rows that have any value at all, and their geometry."""
        dataset, empty = self.dataset, self._empty_rows()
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
        if self.dataset.holds(Strings):
            return DISTANCES["edit"]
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
        if neighbors not in self._graphs:
            from clang_dsl.core.graphs.neighbours import neighbour_graph

            self._graphs[neighbors] = neighbour_graph(self.space().unsquared(), neighbors)
        return self._graphs[neighbors]

    @cached_property
    def _own_graph(self) -> Graph:
        edges = self.dataset.edges
        return Graph.from_edges(self.dataset.n, edges.sources, edges.targets, edges.weights)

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
        if self.categorical and (not dataset.holds(Features) or dataset.is_sparse):
            raise CdotError(f"categorical= is for tables, not for {dataset.kind}")
        if distance.name not in fitting:
            raise CdotError(
                f"{distance.name} is not a distance for {dataset.name} ({dataset.kind})",
                hints=[f"choose from {', '.join(fitting)}"],
            )

    def _empty_rows(self) -> Bools:
        dataset = self.dataset
        if dataset.is_sparse:
            return np.diff(dataset.values.indptr) == 0
        if not dataset.holds(Features) or (dataset.features and not self._gaps):
            return np.zeros(dataset.n, bool)
        values = dataset.values
        empty: Bools = np.asarray(np.isnan(values).all(axis=1))
        for name in self._categories if values.size else dataset.categories:
            empty &= gaps(dataset.columns[name])
        return empty

    @cached_property
    def _gaps(self) -> int:
        dataset = self.dataset
        if not dataset.features or dataset.is_sparse or not np.isnan(dataset.values.min(initial=0)):
            return 0
        return int(np.isnan(dataset.values).sum())

    @cached_property
    def gap_fill(self) -> GapFill:
        return GapFill.of(self.dataset.values)

    @cached_property
    def category_codes(self) -> dict[str, CategoryCodes]:
        columns = self.dataset.columns
        return {name: CategoryCodes.of(columns[name].tolist()) for name in self._categories}

    @property
    def _categories(self) -> Sequence[str]:
        """The categories that count in the distance."""
        dataset = self.dataset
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
        if dataset.holds(Strings):
            return load(distance.on_strings)(dataset.strings)
        values = self._numbers(whole)
        if distance.mixed:
            return load(distance.run)(values, self._codes())
        self._note_dominant_column()
        if self._categories:
            values = np.hstack([values, *map(self._indicators, self._categories)])
        if values.shape[1] == 0:
            raise CdotError(
                f"{dataset.name} has no numeric column",
                hints=["to cluster by its categories, use `distance gower` with kmedoids"],
            )
        return load(distance.run)(values)

    def _numbers(self, whole: bool) -> Floats:
        values = self.dataset.values
        if not self._gaps:
            return values
        missing = counted(self._gaps, "missing value")
        if not whole:
            self.say(f"distances skip {missing}, and are rescaled to all columns")
            return values
        self.say(f"the column's mean stands in for {missing}")
        return self.gap_fill.apply(values)

    def _codes(self) -> Ints:
        names = self._categories
        if names:
            self.say(f"the distance also uses the categories {listing(names)}")
        codes = [
            self.category_codes[name].codes(self.dataset.columns[name].tolist()) for name in names
        ]
        return np.array(codes, np.intp).reshape(len(names), self.dataset.n).T

    def _indicators(self, name: str) -> Floats:
        coding, cells = self.category_codes[name], self.dataset.columns[name]
        job = f"the {len(coding.levels):,} categories of {name}"
        require_memory(16 * len(cells) * len(coding.levels), job, ["use `distance gower`"])
        return coding.indicators(cells.tolist())

    def _note_dominant_column(self) -> None:
        dataset = self.dataset
        if dataset.scalings or dataset.is_sparse or len(dataset.features) < 2:
            return
        spread = column_spreads(dataset)
        if not 0 < spread.max() < np.inf:
            return
        share = 1 / ((spread / spread.max()) ** 2).sum()
        if share > DOMINANT_SHARE and np.count_nonzero(spread) > 1:
            amount = "over 99%" if share > 0.99 else f"{share:.0%}"
            self.say(
                f"{dataset.features[int(spread.argmax())]} makes {amount} of the distance;"
                " `scale zscore` lets every column count"
            )


def column_spreads(dataset: Dataset) -> Floats:
    """Each feature's standard deviation, from a glance at large data."""
    return moments(dataset.values[:: dataset.n // GLANCE + 1], axis=0)[1]


@contextmanager
def naming_rows(dataset: Dataset) -> Iterator[None]:
    """Put ids in place of row numbers in an error from the core."""
    try:
        yield
    except RowError as error:
        names = listing(dataset.ids[list(error.rows)].tolist())
        raise CdotError(f"{names} in {dataset.name}: {error.problem}", None, error.hints) from None
