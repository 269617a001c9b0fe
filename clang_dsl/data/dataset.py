"""The objects to cluster, and everything known about them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse
from clang_dsl.errors import CdotError, unknown

if TYPE_CHECKING:
    from clang_dsl.data.links import Triples
    from clang_dsl.syntax.written import WrittenGraph

#: float64 with NaN for a gap, or an object array of `str` with None for a gap.
#: A yes-or-no column is the text "true" and "false".
Column: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"


class Edges(NamedTuple):
    """A graph's edges as they were given: loops, parallel edges and direction are all here."""

    sources: Ints
    targets: Ints
    weights: Floats
    directed: bool
    columns: Mapping[str, Column]  # an edge list's other columns, or DOT attributes
    written: Ints | None = None  # each edge's place in `Dataset.written.edges`

    def take(self, rows: Ints, n: int) -> Edges:
        """The edges among `rows` of the n objects."""
        place = np.full(n, -1)
        place[rows] = np.arange(len(rows))
        sources, targets = place[self.sources], place[self.targets]
        kept = np.flatnonzero((sources >= 0) & (targets >= 0))
        return Edges(
            sources[kept],
            targets[kept],
            self.weights[kept],
            self.directed,
            _take(self.columns, kept),
            None if self.written is None else self.written[kept],
        )


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Which of `values`, `strings`, `matrix` and `edges` is set depends on the kind.

    table, counts, documents, triples: `values`. strings: `strings`. dissimilarity: `matrix`.
    edges, similarity: `edges`.
    """

    name: str  # the file or sample, for messages
    kind: str
    n: int
    given_ids: Column | None = None  # None: the rows are numbered from 1
    id_column: str | None = None
    #: As loaded and in order, features too, but not the id. Sparse data has none for its features.
    columns: Mapping[str, Column] = field(default_factory=dict)
    features: Sequence[str] = ()  # the names of the columns of `values`
    values: Any = None  # n × s float64, dense or CSR, as scaled so far; NaN for a gap
    unscaled: Any = None  # `values` as loaded, once they have been scaled
    scalings: tuple[str, ...] = ()
    categories: Sequence[str] = ()  # the columns that hold a few repeated values
    chosen_categories: Sequence[str] = ()  # those among them that the user named as features
    truth: str | None = None  # a column
    feature_columns: Mapping[str, Column] = field(default_factory=dict)  # from `join axis=columns`
    feature_truth: str | None = None
    strings: Column | None = None
    matrix: Floats | None = None
    edges: Edges | None = None
    written: WrittenGraph | None = None  # the DOT that `edges` came from
    triples: Triples | None = None

    @cached_property
    def ids(self) -> Column:
        if self.given_ids is not None:
            return self.given_ids
        return texts(list(map(str, range(1, self.n + 1))))

    @property
    def loaded_values(self) -> Any:
        return self.values if self.unscaled is None else self.unscaled

    @cached_property
    def rows_by_id(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(self.ids.tolist()):
            rows.setdefault(name, []).append(row)
        return rows

    def row_of(self, name: str) -> int:
        rows = self.rows_by_id.get(name)
        if rows is None:
            raise unknown("id", name, self.rows_by_id)
        if len(rows) > 1:
            raise CdotError(
                f'the id "{name}" names {len(rows)} objects of {self.name}',
                hints=["choose a column of distinct names with id="],
            )
        return rows[0]

    def take(self, rows: Ints) -> Dataset:
        """These objects alone."""
        return replace(
            self,
            n=len(rows),
            given_ids=self.ids[rows],
            columns=_take(self.columns, rows),
            values=None if self.values is None else self.values[rows],
            unscaled=None if self.unscaled is None else self.unscaled[rows],
            strings=None if self.strings is None else self.strings[rows],
            matrix=None if self.matrix is None else self.matrix[np.ix_(rows, rows)],
            edges=None if self.edges is None else self.edges.take(rows, self.n),
        )

    def transposed(self) -> Dataset:
        """The features as objects."""
        return Dataset(
            name=self.name,
            kind=self.kind,
            n=len(self.features),
            given_ids=texts(self.features),
            columns=self.feature_columns,
            features=self.ids.tolist(),
            values=_flipped(self.values),
            unscaled=_flipped(self.unscaled),
            scalings=self.scalings,
            truth=self.feature_truth,
        )


def texts(items: Sequence[str | None]) -> Column:
    column = np.empty(len(items), dtype=object)
    column[:] = items
    return column


def is_text(column: Column) -> bool:
    return column.dtype == object


def gaps(column: Column) -> Column:
    return np.equal(column, np.array(None)) if is_text(column) else np.isnan(column)


def find_column(name: str, names: Sequence[str] | Mapping[str, object]) -> str:
    """The column that the user means, whatever its case."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.strip().casefold()]
    if len(alike) != 1:
        raise unknown("column", name, names)
    return alike[0]


def _take(columns: Mapping[str, Column], rows: Ints) -> dict[str, Column]:
    return {name: column[rows] for name, column in columns.items()}


def _flipped(values: Any) -> Any:
    if values is None:
        return None
    return values.T.tocsr() if is_sparse(values) else np.ascontiguousarray(values.T)
