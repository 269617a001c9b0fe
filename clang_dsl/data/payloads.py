"""The kinds of data that can be clustered. A dataset holds exactly one of them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse
from clang_dsl.records import record

if TYPE_CHECKING:
    from clang_dsl.core.coclustering.hierarchy import Hierarchy
    from clang_dsl.data.transforms.fitted import GapFill, Scaling
    from clang_dsl.syntax.written import WrittenGraph

#: float64 with NaN for a gap, or an object array of `str` with None for a gap.
#: A yes-or-no column is the text "true" and "false".
Column: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"


@record
class Features:
    """A row of numbers for each object: a table, counts, or the words of documents."""

    names: Sequence[str]
    values: Any  # n × s float64, dense or CSR, as scaled so far; NaN for a gap
    kind: str = "table"  # the word that `kind=` has for it
    unscaled: Any = None  # `values` as loaded, once they have been scaled
    filled: GapFill | None = None  # by `missing=mean`
    scalings: tuple[Scaling, ...] = ()
    annotations: Mapping[str, Column] = field(default_factory=dict)  # from `join axis=columns`
    truth: str | None = None  # one of the annotations
    measure: str = ""  # what all the values are, where `pivot=` took them from one column
    across: str = ""  # and what the columns are, such as years

    def take(self, rows: Ints, n: int) -> Self:
        unscaled = None if self.unscaled is None else self.unscaled[rows]
        return replace(self, values=self.values[rows], unscaled=unscaled)

    def take_features(self, places: list[int]) -> Self:
        return replace(
            self,
            names=[self.names[place] for place in places],
            values=self.values[:, places],
            unscaled=None if self.unscaled is None else self.unscaled[:, places],
            annotations=rows_of(self.annotations, np.array(places, np.intp)),
        )

    def transposed(self, names: Sequence[str]) -> Features:
        unscaled = None if self.unscaled is None else _transposed(self.unscaled)
        return Features(names, _transposed(self.values), self.kind, unscaled, None, self.scalings)


class Triples(NamedTuple):
    """What an RDF file says of links and types, and the options that turn that into features."""

    classes: Hierarchy
    properties: Hierarchy
    reaches: Mapping[str, Collection[tuple[str, str]]]  # by side: each link with a type there
    side: str
    alpha: float

    @property
    def links(self) -> list[str]:
        return sorted({link for link, _ in self.reaches[self.side]})

    @property
    def types(self) -> list[str]:
        return sorted({type_ for _, type_ in self.reaches[self.side]})


@record
class LinkTypes(Features):
    """RDF links, whose features are their relevance to each type."""

    triples: Triples = field(kw_only=True)


@record
class Strings:
    """A name or a sequence for each object."""

    kind: ClassVar[str] = "strings"
    items: Column

    def take(self, rows: Ints, n: int) -> Self:
        return replace(self, items=self.items[rows])

    def cells(self) -> list[list[str]]:
        """Column by column."""
        return [self.items.tolist()]

    def shown(self, row: int) -> str:
        return str(self.items[row])


@record
class Records(Strings):
    """A name with more columns, such as its address. An item is its cells, with tabs between."""

    names: Sequence[str]  # of the columns

    @staticmethod
    def of(cells: Mapping[str, Sequence[str]]) -> Records:
        rows = zip(*cells.values(), strict=True)
        items = ["\t".join([cell.replace("\t", " ") for cell in row]) for row in rows]
        return Records(np.array(items, object), list(cells))

    def cells(self) -> list[list[str]]:
        cells = "\t".join(self.items).split("\t")
        return [cells[at :: len(self.names)] for at in range(len(self.names))]

    def shown(self, row: int) -> str:
        return ", ".join(filter(None, self.items[row].split("\t")))


@record
class Dissimilarities:
    """The distance between every two objects."""

    kind: ClassVar[str] = "dissimilarity"
    matrix: Floats

    def take(self, rows: Ints, n: int) -> Self:
        return replace(self, matrix=self.matrix[np.ix_(rows, rows)])


@record
class Similarities(Dissimilarities):
    """Correlations or identities. The matrix holds `top` less each of them."""

    kind: ClassVar[str] = "similarity"
    top: float = field(kw_only=True)  # an object's similarity to itself


@record
class Edges:
    """A graph's edges as they were given: loops, parallel edges and direction are all here."""

    sources: Ints
    targets: Ints
    weights: Floats
    directed: bool
    columns: Mapping[str, Column]  # an edge list's other columns, or DOT attributes
    written: Ints | None = None  # each edge's place in `dot.edges`
    dot: WrittenGraph | None = None  # the DOT that they came from
    kind: str = "edges"  # or "similarity"

    def take(self, rows: Ints, n: int) -> Edges:
        """The edges among `rows` of the n objects."""
        place = np.full(n, -1)
        place[rows] = np.arange(len(rows))
        sources, targets = place[self.sources], place[self.targets]
        renumbered = replace(self, sources=sources, targets=targets)
        return renumbered.keep(np.flatnonzero((sources >= 0) & (targets >= 0)))

    def keep(self, kept: Ints) -> Edges:
        """These edges alone, among the same objects."""
        return replace(
            self,
            sources=self.sources[kept],
            targets=self.targets[kept],
            weights=self.weights[kept],
            columns=rows_of(self.columns, kept),
            written=None if self.written is None else self.written[kept],
        )


Payload: TypeAlias = Features | Strings | Dissimilarities | Edges


def rows_of(columns: Mapping[str, Column], rows: Ints) -> dict[str, Column]:
    return {name: column[rows] for name, column in columns.items()}


def _transposed(values: Any) -> Any:
    return values.T.tocsr() if is_sparse(values) else np.ascontiguousarray(values.T)
