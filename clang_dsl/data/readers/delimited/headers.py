"""Whether a table's first row names its columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from clang_dsl.data.readers import vocabulary
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.rules import Rule, decide
from clang_dsl.data.readers.sheet.numerals import is_number, value_of
from clang_dsl.data.readers.vocabulary import is_heading, names_pair
from clang_dsl.errors import CdotError, listing

Row = Sequence[str]
YEARS = range(1800, 2201)
JUDGED_COLUMNS, JUDGED_ROWS = 60, 30
LONG_SERIES = 8  # so many numbers are hardly in order by chance
MANY_ROWS = 10  # enough to show what a row usually holds
LEAST_NAMES = 5  # enough to show the usual letter case


def filled(cells: Row) -> int:
    return len(cells) - cells.count("")


class Shape(NamedTuple):
    """Which columns hold numbers, and how a gap among them is written."""

    numeric: frozenset[int]
    gaps: frozenset[str]

    def measures(self, row: Row) -> list[str]:
        """The row's cells in the columns of numbers, without gaps."""
        cells = (row[column] for column in sorted(self.numeric) if column < len(row))
        return [cell for cell in cells if cell not in self.gaps]

    def has_words(self, row: Row) -> bool:
        return not all(map(is_number, self.measures(row)))

    def heads(self, row: Row, below: Sequence[Row]) -> bool:
        """Whether the row is a header beyond doubt."""
        names = [cell for cell in row if cell]
        if not self.numeric:
            return vocabulary.names_ends(names[:2]) or is_heading(names[0])
        measures = self.measures(row)
        worded = len(measures) >= len(self.numeric) - 1 and not any(map(is_number, measures))
        return bool(measures) and worded and not self.has_words(below[0])

    def could_hold(self, row: Row, below: Row) -> bool:
        """Whether a row with few cells belongs to the table that `below` is in."""
        if not below[0] or is_heading(below[0]):
            return False  # `below` is a header of numbers
        return filled(row) > 1 or any(map(is_number, self.measures(row)))


class FirstRow:
    """The row in question, and the rows under it."""

    def __init__(self, cells: Row, body: Sequence[Row], shape: Shape, request: Request):
        self.cells, self.body, self.shape, self.ids = cells, body, shape, request.known_ids
        self.option = request.option
        self.names = [cell for cell in cells if cell]
        self.numbers = _numbers(cells, shape)
        self.rows = [_numbers(row, shape) for row in body[:JUDGED_ROWS]]
        self.below = [number for row in self.rows for number in row]
        used = (c for c in range(len(cells)) if any(row[c : c + 1] != [""] for row in body))
        self.corner = next(used, 0)
        self.row_names = ["".join(row[self.corner : self.corner + 1]) for row in body]

    def is_loaded_id(self, cells: Row) -> bool:
        return self.ids is not None and any(cell in self.ids for cell in cells)

    def is_named_by_option(self) -> bool:
        asked = [*map(self.option, ("id", "text", "truth")), *(self.option("columns") or ())]
        return any(name and name.casefold() in map(str.casefold, self.names) for name in asked)

    def stands_alone(self) -> bool:
        return len(self.names) == 1 and all(filled(row) == 1 for row in self.body)

    def heads_list(self) -> bool:
        """A list of names often has no header, so a header must stand out from the names."""
        first, names = self.names[0], ["".join(row) for row in self.body]
        if self.option("kind") == "documents":
            return bool(names) and (first.isidentifier() or is_heading(first))
        if first.lower() in vocabulary.LABELS:
            return True
        if is_heading(first):
            return vocabulary.last_word(first) not in map(vocabulary.last_word, names)
        if len(names) < LEAST_NAMES or first.lower() in map(str.lower, names):
            return False
        if first.islower():
            return first.isidentifier() and not any(map(str.islower, names))
        return first.isidentifier() and first.istitle() and all(map(str.islower, names))

    def is_edge(self) -> bool:
        recurs = (cell in row for row in self.body for cell in self.names[:2])
        return self.option("kind") == "edges" and any(recurs)

    def recurs_in_column(self) -> bool:
        rows = (zip(self.cells, row, strict=False) for row in self.body if row != self.cells)
        return any(name and name == cell for row in rows for name, cell in row)

    def has_stray_word(self) -> bool:
        """One word, among numbers that are too irregular to be names or beside a recurring name."""
        first, numbers = self.cells[0], self.numbers
        one_word = len(self.shape.measures(self.cells)) == len(numbers) + 1
        irregular = (is_number(first) or not _is_sorted(numbers)) and not self.is_whole()
        irregular &= len(numbers) > 1
        recurs = bool(numbers) and first in self.row_names
        return one_word and (irregular or recurs) and bool(first) and not is_heading(first)

    def lacks_corner(self) -> bool:
        return all(len(row) == len(self.cells) + 1 and row[-1] for row in self.body)

    def heads_row_names(self) -> bool:
        return is_heading(self.cells[self.corner]) and not any(map(is_heading, self.row_names))

    def repeats_row_names(self) -> bool:
        pairs = list(zip(self.cells[self.corner + 1 :], self.row_names, strict=False))
        same = len(pairs) > 1 and all(name == row_name for name, row_name in pairs)
        return same and not is_number(self.cells[self.corner])

    def has_blank_corner(self) -> bool:
        could_name = self.corner not in self.shape.numeric or all(map(str.isdigit, self.row_names))
        could_name |= len(self.numbers) >= LONG_SERIES and _is_sorted(self.numbers)
        distinct = len(set(self.row_names) - {""}) == len(self.body)
        return not self.cells[self.corner] and could_name and distinct

    def is_series(self) -> bool:
        return len(self.numbers) > 1 and _is_sorted(self.numbers) and bool(self.below)

    def starts_symmetric_matrix(self) -> bool:
        rows = (_numbers(row, self.shape) for row in [self.cells, *self.body])
        column = [row[0] for row in rows if row]
        return self.numbers[: len(column)] == column[: len(self.numbers)]

    def alone_holds_years(self) -> bool:
        years_below = any(min(row, default=0) in YEARS for row in self.rows)
        return all(number in YEARS for number in self.numbers) and not years_below

    def is_whole(self) -> bool:
        return all(number.is_integer() for number in self.numbers)

    def counts_from(self, start: int) -> bool:
        return self.numbers == list(range(start, start + len(self.numbers)))

    def is_over_fractions(self) -> bool:
        return 2 * sum(not number.is_integer() for number in self.below) > len(self.below)

    def counts_over_many_fractions(self) -> bool:
        counts = self.counts_from(0) or self.counts_from(1)
        return counts and self.is_over_fractions() and len(self.rows) >= MANY_ROWS

    def is_sorted_by_chance(self) -> bool:
        return len(self.numbers) < 3 or 2 * sum(map(_is_sorted, self.rows)) > len(self.rows)

    def numbers_an_array(self) -> bool:
        larger = len(self.numbers) > 3 and max(self.below) > 2 * len(self.numbers)
        return self.counts_from(0) and (self.is_over_fractions() or larger)

    def stands_out(self) -> bool:
        counts = self.counts_from(0) or (self.counts_from(1) and len(self.numbers) > 3)
        return (
            len(self.numbers) >= LONG_SERIES
            or min(self.numbers) > 2 * max(map(abs, self.below))
            or (counts and len(self.rows) >= MANY_ROWS)
            or (self.is_whole() and self.is_over_fractions())
        )


HeaderRule = Rule[FirstRow, bool | None]  # None: only the user can tell
#: For a table with no column of numbers.
TEXT_RULES: list[HeaderRule] = [
    Rule(False, "it names a loaded object", lambda row: row.is_loaded_id(row.names[:2])),
    Rule(True, "it names no loaded object", lambda row: row.ids is not None),
    Rule(True, "an option names one of its cells", FirstRow.is_named_by_option),
    Rule(True, "it heads a list", lambda row: row.stands_alone() and row.heads_list()),
    Rule(False, "it is like the names under it", FirstRow.stands_alone),
    Rule(True, "it names the ends of edges", lambda row: vocabulary.names_ends(row.names[:2])),
    Rule(False, "it names a node of another edge", FirstRow.is_edge),
    Rule(True, "it names a pair", lambda row: _of_edges(row) and names_pair(row.names[:2])),
    Rule(None, "no other edge has these nodes", lambda row: _of_edges(row)),
    Rule(True, "it has a usual heading", lambda row: any(map(is_heading, row.names))),
    Rule(False, "one of its cells comes again in its column", FirstRow.recurs_in_column),
    Rule(True, "none of its cells comes again"),
]
#: For a table with numbers, whose header may be numbers too: years, doses or 0, 1, 2.
NUMBER_RULES: list[HeaderRule] = [
    Rule(False, "it has just one word among its numbers", FirstRow.has_stray_word),
    Rule(True, "it has words over numbers", lambda row: row.shape.has_words(row.cells)),
    Rule(False, "it is the only row", lambda row: not row.body),
    Rule(False, "it names a loaded object", lambda row: row.is_loaded_id(row.cells[:1])),
    Rule(True, "it is one cell short, as R writes a header", FirstRow.lacks_corner),
    Rule(True, "its first cell heads the names of the rows", FirstRow.heads_row_names),
    Rule(True, "it repeats the names of the rows", FirstRow.repeats_row_names),
    Rule(False, "it has gaps", lambda r: r.has_blank_corner() and "" in r.cells[r.corner + 1 :]),
    Rule(True, "its corner is blank, as pandas writes a header", FirstRow.has_blank_corner),
    Rule(False, "its numbers are in no order", lambda row: not row.is_series()),
    Rule(False, "it equals the first column", FirstRow.starts_symmetric_matrix),
    Rule(True, "it alone holds years", FirstRow.alone_holds_years),
    Rule(None, "it is just 1, 2", lambda r: r.numbers == [1, 2] and r.counts_over_many_fractions()),
    Rule(True, "it counts columns of fractions", FirstRow.counts_over_many_fractions),
    Rule(False, "its numbers may be in order by chance", FirstRow.is_sorted_by_chance),
    Rule(True, "it counts from 0, as pandas names an array's columns", FirstRow.numbers_an_array),
    Rule(None, "its numbers are in order, and unlike those below", FirstRow.stands_out),
    Rule(False, "its numbers are like those below"),
]


def is_header(row: FirstRow, place: str) -> bool:
    rule = decide(NUMBER_RULES if row.shape.numeric else TEXT_RULES, row)
    if rule.verdict is None:
        raise CdotError(
            f"{place}: {listing(row.names, 4)} may be a header or the first row: {rule.reason}",
            hints=["add header=true or header=false"],
        )
    return rule.verdict


def _of_edges(row: FirstRow) -> bool:
    return bool(row.option("kind") == "edges")


def _numbers(row: Row, shape: Shape) -> list[float]:
    return [number for number in map(value_of, shape.measures(row)) if number is not None]


def _is_sorted(numbers: Sequence[float]) -> bool:
    steps = [b - a for a, b in pairwise(numbers)]
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)
