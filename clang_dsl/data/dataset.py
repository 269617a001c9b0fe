"""The objects to cluster, and everything known about them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse
from clang_dsl.data.input_text import InputText
from clang_dsl.data.payloads import Column as Column
from clang_dsl.data.payloads import (
    Dissimilarities,
    Edges,
    Features,
    Payload,
    Records,
    Strings,
    rows_of,
)
from clang_dsl.errors import CdotError, unknown
from clang_dsl.records import record

if TYPE_CHECKING:
    from clang_dsl.data.embedding.prose import Prose

Wanted = TypeVar("Wanted", bound=Payload)
NAMELESS = ("column1", "rownames", "Unnamed: 0")  # the column of row numbers, from R or pandas
NO_FEATURES = Features((), None)


class Derivation(NamedTuple):
    """A column that `derive` made. In `formula`, `mean(x)` and the like stand as their values."""

    name: str
    formula: str
    reads: list[str]  # the names in it


@record
class Dataset:
    """n objects: the payload that they are clustered by, and the columns that describe them."""

    name: str  # the file or sample, for messages
    payload: Payload
    n: int
    given_ids: Column | None = None  # None: the rows are numbered from 1
    id_column: str | None = None
    #: As loaded and in order, features too, but not the id. Sparse data has none for its features.
    columns: Mapping[str, Column] = field(default_factory=dict)
    categories: Sequence[str] = ()  # the columns that hold a few repeated values
    chosen_categories: Sequence[str] = ()  # those among them that the user named as features
    truth: str | None = None  # a column
    outcomes: Sequence[str] = ()  # the columns in `ignore=`, which profiles describe
    derivations: tuple[Derivation, ...] = ()
    input_texts: Sequence[InputText] = ()  # one for each table that gave columns
    prose: Prose | None = None  # of documents, or of a table with `text=`
    ids_are_rows: bool = False  # the given ids are only row numbers, from before some rows went

    def holds(self, wanted: type[Payload]) -> bool:
        return isinstance(self.payload, wanted)

    def require(self, wanted: type[Wanted]) -> Wanted:
        if not isinstance(self.payload, wanted):
            raise CdotError(f"{self.name} ({self.kind}) has no {wanted.__name__.lower()}")
        return self.payload

    def with_features(self, **changes: Any) -> Dataset:
        return replace(self, payload=replace(self.require(Features), **changes))

    # Short ways into the payload. These five are errors on another kind of data.

    @property
    def values(self) -> Any:
        return self.require(Features).values

    @property
    def loaded_values(self) -> Any:
        unscaled = self.require(Features).unscaled
        return self.values if unscaled is None else unscaled

    @property
    def strings(self) -> Column:
        return self.require(Strings).items

    @property
    def matrix(self) -> Floats:
        return self.require(Dissimilarities).matrix

    @property
    def edges(self) -> Edges:
        return self.require(Edges)

    # These hold for any data: without features, they are empty.

    @property
    def kind(self) -> str:
        return self.payload.kind

    @property
    def features(self) -> Sequence[str]:
        return self._features.names

    @property
    def is_sparse(self) -> bool:
        return is_sparse(self._features.values)

    @property
    def scalings(self) -> list[str]:
        return [scaling.name for scaling in self._features.scalings]

    @property
    def feature_columns(self) -> Mapping[str, Column]:
        return self._features.annotations

    @property
    def feature_truth(self) -> str | None:
        return self._features.truth

    @property
    def text_vectors(self) -> Floats | None:
        """What a distance between texts measures, while one is in force."""
        return self.prose.vectors if self.prose else None

    @property
    def _features(self) -> Features:
        return self.payload if isinstance(self.payload, Features) else NO_FEATURES

    @cached_property
    def has_ids(self) -> bool:
        """Whether the ids are worth showing: row numbers are not, even if R wrote them down."""
        if self.given_ids is None or self.ids_are_rows:
            return False
        numbered = (it == str(row) for row, it in enumerate(self.given_ids, 1))
        return not (self.id_column in NAMELESS and all(numbered))

    @cached_property
    def ids(self) -> Column:
        if self.given_ids is not None:
            return self.given_ids
        return texts(list(map(str, range(1, self.n + 1))))

    @cached_property
    def rows_by_id(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(self.ids.tolist()):
            rows.setdefault(name, []).append(row)
        return rows

    def caption(self, row: int) -> str:
        """What a figure calls the object: its id, and the start of its text if it has one."""
        own = None if self.given_ids is None else str(self.given_ids[row])
        if isinstance(self.payload, Records):
            record = self.payload.shown(row)
            return f"{own}: {record}" if self.has_ids else record
        if self.prose is None or not (start := self.prose.excerpt(row)):
            return str(row + 1) if own is None else own
        if own is None or own == self.prose.texts[row] or (own.isdigit() and not self.id_column):
            return start
        return f"{own}: {start}"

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
            ids_are_rows=not self.has_ids,
            columns=rows_of(self.columns, rows),
            payload=self.payload.take(rows, self.n),
            input_texts=[text.take(rows) for text in self.input_texts],
            prose=self.prose and self.prose.take(rows),
        )

    def take_features(self, places: Sequence[int]) -> Dataset:
        """These features alone. The others are still there as columns, if they were."""
        return replace(self, payload=self.require(Features).take_features(list(places)))

    def transposed(self) -> Dataset:
        """The features as objects."""
        features = self.require(Features)
        return Dataset(
            self.name,
            features.transposed(self.ids.tolist()),
            len(features.names),
            texts(features.names),
            columns=features.annotations,
            truth=features.truth,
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
