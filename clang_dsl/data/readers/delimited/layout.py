"""Where a table starts among its first records, and whether it has a header."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clang_dsl.data.readers.delimited import declarations, stacked_headers
from clang_dsl.data.readers.delimited.headers import (
    JUDGED_COLUMNS,
    FirstRow,
    Row,
    Shape,
    filled,
    is_header,
)
from clang_dsl.data.readers.delimited.records import Record
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.cells import NUMBER_GAPS
from clang_dsl.data.readers.sheet.numerals import is_number
from clang_dsl.data.readers.sheet.sheet import Declared
from clang_dsl.data.readers.vocabulary import is_heading

MOST_TITLES = 40
REMARKS = ("# ", "##", "!Series_", "!Sample_", "!series_")  # the last three are GEO's
FENCE = "```"
LINE_CHARACTERS = "-=:+─ "
COMMENT_STARTS = "#!`"
REMARK_STARTS = COMMENT_STARTS + LINE_CHARACTERS


class Layout(NamedTuple):
    header: list[str] | None
    start: int  # the place of the first record after the header
    least: int  # cells that each row must have
    width: int  # cells that it may have
    numeric: frozenset[int]  # of the first columns, those with numbers
    triangular: bool = False
    declared: Mapping[str, Declared] = {}


def find_layout(head: Sequence[Record], request: Request) -> Layout:
    usual = _commonest(
        [len(r.cells) for r in head if any(r.cells) and not _starts_with_hash(r.cells)]
    )
    places = [
        i for i, r in enumerate(head) if any(r.cells) and not _is_remark_in_head(r.cells, usual)
    ]
    if not places:
        return Layout(None, len(head), 0, 0, frozenset())
    rows = [head[i].cells for i in places]
    gaps = NUMBER_GAPS | frozenset(request.option("na") or ())
    shape = Shape(_numeric_columns(rows[len(rows) // 2 :], gaps), gaps)
    triangle = triangle_start(rows)
    if request.option("skip") is not None:
        top = 0
    elif triangle is not None:
        top = triangle - (triangle > 0 and filled(rows[triangle - 1]) > 1)
    else:
        spaced = [i > 0 and not any(head[i - 1].cells) for i in places]
        top = _titles(rows, spaced, shape)

    headed = request.option("header")
    if headed is not False and (declared := _declared(head, places, top, shape, request)):
        return declared
    if headed is None and triangle is not None:
        headed = top < triangle
    elif headed is None:
        place = f"{request.origin.name}, line {head[places[top]].line}"
        headed = is_header(FirstRow(rows[top], rows[top + 1 :], shape, request), place)
    header = rows[top] if headed else None
    first, start = places[top], places[top] + bool(headed)  # of the header, and after it
    if headed and triangle is None:
        header, top, end = _whole_header(rows, top, shape, request)
        first, start = places[top], places[end - 1] + 1
    elif not headed and request.option("header") is None and start:
        header = _commented_header(head[start - 1].cells, len(rows[top]), shape)
        first -= header is not None
    if any(any(record.cells) for record in head[:first]):
        request.notes.append(f"the table starts on line {head[first].line}")
    if header is None and request.option("header") is None and request.known_ids is None:
        request.notes.append(_no_header(rows[top], shape))
    body = [head[i].cells for i in places if i >= start]
    if header and len(body) > 2 and stacked_headers.holds_units(body[0], shape):
        start = places[-len(body)] + 1
        request.notes.append(f"passed over the units on line {head[start - 1].line}")
    return _sized(header, body, start, shape, triangle is not None)


def _declared(
    head: Sequence[Record], places: Sequence[int], top: int, shape: Shape, request: Request
) -> Layout | None:
    """The layout of a table that describes its columns. Such rows can be mistaken for titles."""
    rows = [head[place].cells for place in places]
    for at in sorted({0, top}):
        if own := declarations.find(rows[at], rows[at + 1 :]):
            last = places[at + own.rows]
            request.notes.append(f"columns described down to line {head[last].line}")
            layout = _sized(own.header, rows[at + own.rows + 1 :], last + 1, shape, False)
            return layout._replace(declared=own.roles)
    return None


def is_remark(cells: Row, width: int) -> bool:
    """A comment, a Markdown fence or a drawn line. In a full row, `#1` or `#ff0000` is a name."""
    if cells[0].startswith((*REMARKS, FENCE)):
        return True
    if _starts_with_hash(cells):
        return width > 1 and len(cells) != width
    drawn = "".join(cells)
    long_enough = len(drawn) > 5 and all(len(cell) > 2 for cell in cells if cell)  # "--" is a gap
    return long_enough and not drawn.strip(LINE_CHARACTERS)


def extent(cells: Row) -> int:
    """The number of cells up to the last filled one."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1]), 0)


def triangle_start(rows: Sequence[Row]) -> int | None:
    """The row from which each has one more number than the last, or each one fewer."""
    for step, measure in ((1, extent), (-1, len)):
        start = len(rows) - 1
        while start > 0 and measure(rows[start]) - measure(rows[start - 1]) == step:
            if not all(is_number(c) or c in NUMBER_GAPS for c in rows[start - 1][1:4]):
                break
            start -= 1
        wide_header = start > 0 and filled(rows[start - 1]) > len(rows) - start
        if len(rows) - start >= 3 and (start <= 1 or wide_header or _are_titles(rows[: start - 1])):
            return start
    return None


def _are_titles(rows: Sequence[Row]) -> bool:
    return not any(is_number(cell) for row in rows for cell in row[:3])


def _starts_with_hash(cells: Row) -> bool:
    return bool(cells) and cells[0].startswith("#")


def _is_remark_in_head(cells: Row, width: int) -> bool:
    lone_hash = _starts_with_hash(cells) and width > 1 and filled(cells) == 1
    return lone_hash or is_remark(cells, width)


def _commonest(sizes: Sequence[int]) -> int:
    """On a tie, the later size wins: titles come first."""
    return Counter(reversed(sizes)).most_common(1)[0][0] if sizes else 0


def _numeric_columns(rows: Sequence[Row], gaps: frozenset[str]) -> frozenset[int]:
    lead: Counter[int] = Counter()
    for row in rows[:20]:
        for column, cell in enumerate(row[:JUDGED_COLUMNS]):
            if cell not in gaps:
                lead[column] += 2 if is_number(cell) else -1
    return frozenset(column for column, votes in lead.items() if votes > 0)


def _titles(rows: Sequence[Row], spaced: Sequence[bool], shape: Shape) -> int:
    """How many rows of titles and remarks stand above the table."""
    used = {column for row in rows[len(rows) // 2 :] for column, cell in enumerate(row) if cell}
    usual = _commonest(list(map(len, rows)))

    def is_title(row: Row) -> bool:
        if len(used) == 2 and filled(row) == 1 and extent(row) > max(used):
            return False  # the header of one column with row names
        few = filled(row) <= 1 or 2 * filled(row) <= len(used) or len(row) < usual - 1
        return (few and len(used) > 1) or row[0].endswith(":")

    if used == {0, 1} and len(rows[0]) == 1 and rows[0][0].isidentifier() and not spaced[1]:
        is_row = not shape.has_words(rows[1]) if shape.numeric else rows[0] == ["x"]
        if len(rows[1]) == 2 and is_row and not is_heading(rows[1][0]):
            return 0  # R writes a named vector under the lone header x
    last = min(MOST_TITLES, len(rows) - 1)
    top = next((i for i in range(last) if not is_title(rows[i])), last)
    for i in range(top + 1, last):  # remarks such as "Author,Ann" may be as wide as a row
        if filled(rows[i - 1]) > 2 or rows[i] == rows[top]:
            break
        wider = all(filled(row) < filled(rows[i]) for row in rows[:i])
        if shape.heads(rows[i], rows[i + 1 :]) and (spaced[i] or wider):
            return i
    if shape.numeric and not shape.has_words(rows[top]):  # no header, so those may be rows of data
        while top and len(rows[top - 1]) == usual and shape.could_hold(rows[top - 1], rows[top]):
            top -= 1
    return top


def _whole_header(
    rows: Sequence[list[str]], top: int, shape: Shape, request: Request
) -> tuple[list[str], int, int]:
    """The names, and the rows that they start on and end before."""
    header = rows[top]
    repeats = len(set(header) - {""}) < filled(header)
    classes_below = request.option("transpose") and request.option("truth")
    if (
        top
        and repeats
        and filled(rows[top - 1]) > 1
        and stacked_headers.spans(rows[top - 1], header, shape)
    ):
        top -= 1
    elif (
        classes_below
        or len(rows) < top + 3
        or not stacked_headers.spans(header, rows[top + 1], shape)
    ):
        return header, top, top + 1
    request.notes.append("a header of two rows")
    header, end = stacked_headers.joined(rows[top], rows[top + 1]), top + 2
    if (
        end < len(rows)
        and stacked_headers.names_index(rows[end])
        and not (rows[top + 1][0] and not rows[top][0])
    ):
        return [rows[end][0], *header[1:]], top, end + 1
    return header, top, end


def _no_header(first: Row, shape: Shape) -> str:
    """A header of words can pass for a row of words, so the note quotes the first cell."""
    if shape.numeric:
        return "no header"
    return f'no header (if "{next(filter(None, first))[:40]}" is one, add header=true)'


def _commented_header(cells: Row, width: int, shape: Shape) -> list[str] | None:
    """`# x y z`, as numpy writes a header."""
    if not _starts_with_hash(cells):
        return None
    first = cells[0].lstrip("# ")
    names = [first, *cells[1:]] if first else list(cells[1:])
    return names if len(names) == width > 1 and shape.has_words(names) else None


def _sized(
    header: list[str] | None, body: Sequence[Row], start: int, shape: Shape, triangular: bool
) -> Layout:
    usual = _commonest(list(map(len, body)))
    if header is None:
        return Layout(None, start, usual, usual, shape.numeric, triangular)
    if triangular:
        lacks_corner = any(header[0] == row[0] != "" for row in body[:1])
    else:
        overflows = sum(extent(row) > extent(header) for row in body)
        lacks_corner = len(header) == usual - 1 and 2 * overflows > len(body)
    if lacks_corner:
        header = ["", *header]
    return Layout(header, start, extent(header), len(header), shape.numeric, triangular)
