"""Whether a table's first row names its columns."""

from __future__ import annotations

from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from clang_dsl.data.readers.infer import vocabulary
from clang_dsl.data.readers.infer.vocabulary import is_heading
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.numerals import is_number, value_of
from clang_dsl.errors import CdotError, listing

Row = Sequence[str]
Known = Container[str] | None  # the ids, where a file refers to data that is loaded already
YEARS = range(1800, 2201)
JUDGED_COLUMNS = 60


def filled(cells: Row) -> int:
    return len(cells) - cells.count("")


class Shape(NamedTuple):
    """What the rows of data look like."""

    numeric: frozenset[int]
    gaps: frozenset[str]

    def measures(self, row: Row) -> list[str]:
        """The row's cells in the columns of numbers, without gaps."""
        cells = (row[column] for column in sorted(self.numeric) if column < len(row))
        return [cell for cell in cells if cell not in self.gaps]

    def is_wordy(self, row: Row) -> bool:
        return not all(map(is_number, self.measures(row)))

    def heads(self, row: Row, below: Sequence[Row]) -> bool:
        """Whether the row is a header beyond doubt."""
        names = [cell for cell in row if cell]
        if not self.numeric:
            return vocabulary.names_ends(names[:2]) or is_heading(names[0])
        measures = self.measures(row)
        worded = len(measures) >= len(self.numeric) - 1 and not any(map(is_number, measures))
        return bool(measures) and worded and not self.is_wordy(below[0])

    def could_hold(self, row: Row, below: Row) -> bool:
        """Whether a row with few cells belongs to the table that `below` is in."""
        if not below[0] or is_heading(below[0]):
            return False  # `below` is a header of numbers
        return filled(row) > 1 or any(map(is_number, self.measures(row)))


def is_header(
    first: Row, body: Sequence[Row], shape: Shape, request: Request, known: Known, place: str
) -> bool:
    verdict: bool | None
    if not shape.numeric:
        verdict = _heads_text(first, body, request, known)
    elif shape.is_wordy(first):
        verdict = not _is_row_with_stray(first, shape)
    elif not body or (known is not None and first[0] in known):
        verdict = False
    else:
        verdict = _heads_numbers(first, body, shape)
    if verdict is None:
        raise CdotError(
            f"{place}: {listing([c for c in first if c], 4)} may be a header or the first row",
            hints=["add header=true or header=false"],
        )
    return verdict


def _heads_text(first: Row, body: Sequence[Row], request: Request, known: Known) -> bool | None:
    names = [cell for cell in first if cell]
    if known is not None:
        return not any(cell in known for cell in names[:2])
    asked = [request.option(option) for option in ("id", "text", "truth")]
    asked += request.option("columns") or ()
    if any(name and name.casefold() in map(str.casefold, names) for name in asked):
        return True
    if len(names) == 1 and all(filled(row) == 1 for row in body):
        if request.option("kind") == "documents":
            return bool(body) and (names[0].isidentifier() or is_heading(names[0]))
        return _heads_names(names[0], ["".join(row) for row in body])
    if vocabulary.names_ends(names[:2]):
        return True
    if request.option("kind") != "edges":
        return any(map(is_heading, names)) or not _recurs(first, body)
    if any(cell in row for row in body for cell in names[:2]):
        return False
    return vocabulary.names_pair(names[:2]) or None


def _recurs(first: Row, body: Sequence[Row]) -> bool:
    """Whether a cell comes again in its own column, as a value does and a name does not."""
    rows = (zip(first, row, strict=False) for row in body if row != first)
    return any(name and name == cell for row in rows for name, cell in row)


def _heads_names(first: str, names: Sequence[str]) -> bool:
    """A list of names often has no header, so one must stand out."""
    if first.lower() in vocabulary.LABELS:
        return True
    if is_heading(first):
        ending = vocabulary.last_word(first)
        return all(vocabulary.last_word(name) != ending for name in names)
    if not first.isidentifier() or len(names) < 5 or first.lower() in map(str.lower, names):
        return False
    if first.islower():
        return not any(map(str.islower, names))
    return first.istitle() and all(map(str.islower, names))


def _is_row_with_stray(first: Row, shape: Shape) -> bool:
    """One word among numbers that are too irregular to be names."""
    numbers = [value_of(cell) for cell in shape.measures(first)]
    rest = [number for number in numbers if number is not None]
    if len(rest) < 2 or len(rest) < len(numbers) - 1 or not first[0] or is_heading(first[0]):
        return False
    return not _is_sorted(rest) and not all(number.is_integer() for number in rest)


def _heads_numbers(first: Row, body: Sequence[Row], shape: Shape) -> bool | None:
    """Years, doses and column numbers are headers too."""
    corner = next((c for c in range(len(first)) if any(row[c : c + 1] != [""] for row in body)), 0)
    row_names = ["".join(row[corner : corner + 1]) for row in body]
    names, labels = first[corner + 1 :], _numbers(first, shape)
    if all(len(row) == len(first) + 1 and row[-1] for row in body):
        return True  # as R writes it
    if is_heading(first[corner]) and not any(map(is_heading, row_names)):
        return True
    shared = min(len(names), len(body))
    if shared > 1 and list(names[:shared]) == row_names[:shared] and not is_number(first[corner]):
        return True  # a matrix whose objects are numbered
    could_name = corner not in shape.numeric or all(name.isdigit() for name in row_names)
    could_name |= len(labels) > 7 and _is_sorted(labels)
    if not first[corner] and could_name and len(set(row_names) - {""}) == len(body):
        return all(names)  # a blank corner, as pandas writes it
    if len(labels) < 2 or not _is_sorted(labels) or _starts_matrix(first, body, shape):
        return False
    return _are_labels(labels, [_numbers(row, shape) for row in body[:30]])


def _are_labels(labels: list[float], rows: list[list[float]]) -> bool | None:
    """Whether sorted numbers are unlike the rows under them; None if it cannot be told."""
    below = [number for row in rows for number in row]
    if not below:
        return False
    whole = all(label.is_integer() for label in labels)
    if all(label in YEARS for label in labels) and not any(
        min(r, default=0) in YEARS for r in rows
    ):
        return True
    counting = labels == list(range(len(labels))) or labels == list(range(1, len(labels) + 1))
    fractions = 2 * sum(not number.is_integer() for number in below) > len(below)
    if whole and fractions and counting and len(rows) > 9:
        return labels[0] == 0 or len(labels) > 2 or None
    if 2 * sum(map(_is_sorted, rows)) > len(rows) or len(labels) < 3:
        return False
    if (
        counting
        and labels[0] == 0
        and (fractions or (len(labels) > 3 and max(below) > 2 * len(labels)))
    ):
        return True  # as pandas names the columns of an array
    outside = min(labels) > 2 * max(map(abs, below))
    unusual = len(labels) > 7 or (counting and labels != [1, 2, 3] and len(rows) > 9)
    return None if outside or unusual or (whole and fractions) else False


def _starts_matrix(first: Row, body: Sequence[Row], shape: Shape) -> bool:
    """Whether the row is also the first column, as in a symmetric matrix."""
    column = [row[0] for row in (_numbers(row, shape) for row in [first, *body]) if row]
    labels = _numbers(first, shape)
    return labels[: len(column)] == column[: len(labels)]


def _numbers(row: Row, shape: Shape) -> list[float]:
    return [number for number in map(value_of, shape.measures(row)) if number is not None]


def _is_sorted(numbers: Sequence[float]) -> bool:
    steps = [b - a for a, b in pairwise(numbers)]
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)
