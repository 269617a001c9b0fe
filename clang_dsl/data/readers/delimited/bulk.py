"""The body of a large delimited file, split and converted by Arrow.

Nothing is judged here. Arrow converts only the columns that hold bare numbers from top to bottom;
any other column goes to `cells.read_cells` as text, as in a small file. A file with a row that may
not be data is handed back.
"""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from clang_dsl.data.readers.delimited import grid, records
from clang_dsl.data.readers.delimited.layout import (
    COMMENT_STARTS,
    LINE_CHARACTERS,
    Layout,
    is_remark,
)
from clang_dsl.data.readers.delimited.records import Record
from clang_dsl.data.readers.delimited.typed import TypedNumbers
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.arrow import float_block
from clang_dsl.data.readers.sheet.cells import (
    CODE_DIGITS,
    NUMBER_GAPS,
    Spelling,
    bare_numbers,
    has_codes,
)
from clang_dsl.data.readers.sheet.sheet import Cells, Sheet
from clang_dsl.limits import require_memory
from clang_dsl.progress import track

PIECE_BYTES = 1 << 24  # Arrow holds no more than this at a time
BLOCK_BYTES = 1 << 19  # what one of its threads takes
CACHED_BYTES = 1 << 16
WIDE = 300  # columns
NO_MARK = "\x7f"  # a decimal mark that no file uses, so that Arrow takes only whole numbers


class Uneven(Exception):
    """The rows are not all alike, or not all data."""


class Body(NamedTuple):
    """The rows of a file, in pieces that end at line breaks."""

    pieces: list[memoryview]
    width: int
    spelling: Spelling


def read_bulk(
    data: bytes,
    sample: Sequence[Record],
    layout: Layout,
    spelling: Spelling,
    request: Request,
    line_of: Callable[[int], int],
) -> Sheet | None:
    rows = list(grid.data_rows(sample, layout, []))
    widths = {len(row.cells) for row in rows}
    if len(widths) != 1 or min(widths) < layout.least or len(spelling.separator.encode()) != 1:
        return None
    columns = list(zip(*(row.cells for row in rows), strict=True))
    header = [*(layout.header or ()), *[""] * len(columns)][: len(columns)]
    text = {c for c, cells in enumerate(columns) if _starts_as_text(cells, c, header[c], spelling)}
    row_bytes = sum(len(",".join(row.cells)) + 1 for row in rows) / len(rows)

    def read(text: set[int]) -> tuple[list[Cells], list[int]]:
        needed = len(data) * (1 + (16 * len(columns) + 60 * len(text)) / row_bytes)
        require_memory(needed, f"reading {request.name}")
        return _cells(body, text, request.name)

    try:
        lines_above = rows[0].line - request.origin.first_line
        body = Body(_pieces(data, lines_above, spelling.separator), len(columns), spelling)
        try:
            cells, counts = read(text)
        except pa.ArrowInvalid:  # some cell further down is no bare number
            cells, counts = read(text := text | set(_late_text(body)))
        if doubtful := _may_be_codes(body, cells):
            cells, counts = read(text | doubtful)
        _require_data(cells, layout)
    except (pa.ArrowInvalid, Uneven):
        return None
    finally:
        pa.default_memory_pool().release_unused()

    kept = [c for c in range(body.width) if header[c] or any(columns[c]) or any(cells[c])]
    if kept and kept[-1] >= layout.width:
        return None

    def retype(column: int) -> list[str]:
        tables = (_as_text(body, piece, [kept[column]]) for piece in body.pieces)
        return [cell for table in tables for cell in _text(table.column(0))]

    names = [header[c] for c in kept] if layout.header else None
    sheet = Sheet(request, names, [cells[c] for c in kept], spelling, line_of, retype)
    sheet.declared = dict(layout.declared)
    parse = partial(_as_text, body._replace(pieces=[]))
    typed = TypedNumbers(body.pieces, counts, parse, _text, request)
    sheet.retype_all = lambda places: typed.columns([kept[place] for place in places])
    return sheet


def _as_text(body: Body, piece: bytes | memoryview, columns: Sequence[int]) -> Any:
    return _parse(piece, body, dict.fromkeys(columns, pa.string()), only=True)


def _pieces(data: bytes, lines_above: int, separator: str) -> list[memoryview]:
    start = 3 if data.startswith(b"\xef\xbb\xbf") else 0
    for line_end in islice(re.finditer(rb"\r\n?|\n", data), lines_above):
        start = line_end.end()
    last = b"".join(data[max(start, len(data) - BLOCK_BYTES) :].strip().splitlines()[-1:])
    footer = next(records.split([last.decode(errors="ignore")], separator, 1, ""))
    if grid.may_be_footer(footer.cells):
        raise Uneven
    if separator == records.SPACES and b'"' not in data:
        lines = io.BytesIO(data)
        lines.seek(start)
        data, start = b"\n".join([b" ".join(line.split()) for line in lines]), 0
    breaks = (data.find(b"\n", at) + 1 for at in range(start + PIECE_BYTES, len(data), PIECE_BYTES))
    cuts = sorted({start, *filter(None, breaks), len(data)})
    return [memoryview(data)[a:b] for a, b in pairwise(cuts)]


def _starts_as_text(cells: Sequence[str], column: int, name: str, spelling: Spelling) -> bool:
    """Ids and padding are read as text too, since their text will be asked for."""
    serial = column == 0 and "".join(cells).isdigit() and len(set(cells)) == len(cells)
    padding = not name and not any(cells)
    return serial or padding or has_codes("\n".join(cells)) or bare_numbers(cells, spelling) is None


def _may_be_codes(body: Body, cells: Sequence[Cells]) -> set[int]:
    """The columns of whole numbers in which Arrow may have dropped leading zeros or last digits."""
    numeric = ((c, column) for c, column in enumerate(cells) if isinstance(column, np.ndarray))
    whole = {c: column for c, column in numeric if not column[0] % 1 > 0}
    zeros = sum(_leading_zeros(piece, body) for piece in body.pieces) if whole else 0
    texts = ("\n".join(column).encode() for column in cells if isinstance(column, list))
    if zeros and zeros != sum(_leading_zeros(text, body) for text in texts):
        return {c for c, column in whole.items() if not (column % 1 > 0).any()}
    return {c for c, column in whole.items() if np.fmax.reduce(column) >= 10 ** (CODE_DIGITS - 1)}


def _leading_zeros(text: bytes | memoryview, body: Body) -> int:
    """How many cells and words start with a 0 and another digit. Blanks sort before quotes."""
    whole, count = np.frombuffer(text, np.uint8), 0
    for start in range(0, len(whole), CACHED_BYTES):
        codes = whole[start : start + CACHED_BYTES + 2]
        starts = (codes[:-2] <= ord('"')) | (codes[:-2] == ord(body.spelling.separator))
        is_digit = codes[2:] - np.uint8(ord("0")) < 10
        count += int(np.count_nonzero(starts & (codes[1:-1] == ord("0")) & is_digit))
    return count + bool(re.match(rb"0\d", text))


def _cells(body: Body, text: Collection[int], name: str) -> tuple[list[Cells], list[int]]:
    """The columns, and the number of rows in each piece."""
    counts = []
    numeric = [column for column in range(body.width) if column not in text]
    words: dict[int, list[str]] = {column: [] for column in sorted(text)}
    block, n = np.empty((0, len(numeric))), 0
    for piece in track(f"reading {name}", body.pieces):
        table, numbers = _split(piece, body, numeric, list(words))
        for cells, column in zip(words.values(), table.columns, strict=True):
            cells += _text(column)
        rows = max(table.num_rows, numbers.num_rows * numbers.num_columns // max(len(numeric), 1))
        if n == 0:  # room that is never written to costs nothing
            block = np.empty((rows * (len(body.pieces) + 1), len(numeric)))
        elif n + rows > len(block):
            block.resize((2 * n + rows, len(numeric)), refcheck=False)
        if numeric:
            float_block(numbers, block[n : n + rows].reshape(-1, numbers.num_columns))
        n += rows
        counts.append(rows)
    block.resize((n, len(numeric)), refcheck=False)
    columns: dict[int, Cells] = {**words, **dict(zip(numeric, block.T, strict=True))}
    return [columns[column] for column in range(body.width)], counts


def _split(piece: memoryview, body: Body, numeric: list[int], text: list[int]) -> tuple[Any, Any]:
    """The table of text, and a table whose cells, row by row, are the numbers."""
    if len(numeric) >= WIDE and numeric[-1] - numeric[0] < len(numeric):
        separator = body.spelling.separator.encode()
        lines = list(filter(None, bytes(piece).splitlines()))
        if all(line.count(separator) == body.width - 1 for line in lines):
            return _split_wide(lines, body, numeric[0], body.width - 1 - numeric[-1])
    types = dict.fromkeys(numeric, pa.float64()) | dict.fromkeys(text, pa.string())
    table = _parse(piece, body, types)
    return table.select(text), table.select(numeric)


def _split_wide(lines: list[bytes], body: Body, before: int, after: int) -> tuple[Any, Any]:
    """Arrow pays for each column, so it gets the numbers between the texts as a single one."""
    separator = body.spelling.separator.encode()
    texts, numbers = [], []
    for line in lines:
        *front, rest = line.split(separator, before)
        middle, *back = rest.rsplit(separator, after)
        texts.append(separator.join([*front, *back, b"\n"]))
        numbers.append(middle.replace(separator, b"\n") + b"\n")
    count = before + after
    types = dict.fromkeys(range(count), pa.string())
    return (
        _parse(b"".join(texts), body._replace(width=count + 1), types).select(range(count)),
        _parse(b"".join(numbers), body._replace(width=1), {0: pa.float64()}, blanks=True),
    )


def _late_text(body: Body) -> Iterator[int]:
    """The columns that Arrow finds to be anything but numbers."""
    for piece in body.pieces:
        types = _parse(piece, body, {}).schema.types
        numeric = (pa.float64(), pa.int64(), pa.null())
        yield from (column for column, type_ in enumerate(types) if type_ not in numeric)


def _parse(
    rows: bytes | memoryview,
    body: Body,
    types: dict[int, Any],
    only: bool = False,
    blanks: bool = False,
) -> Any:
    """`only` reads just the columns in `types`; with `blanks`, an empty line is a gap."""
    return csv.read_csv(
        pa.BufferReader(pa.py_buffer(rows)),
        csv.ReadOptions(
            column_names=list(map(str, range(body.width))),
            block_size=min(max(BLOCK_BYTES, 4096 * body.width), 1 << 30),
        ),
        csv.ParseOptions(delimiter=body.spelling.separator, ignore_empty_lines=not blanks),
        csv.ConvertOptions(
            column_types={str(column): type_ for column, type_ in types.items()},
            include_columns=list(map(str, types)) if only else [],
            null_values=sorted(NUMBER_GAPS | body.spelling.na),
            decimal_point=body.spelling.bare_mark or NO_MARK,
        ),
    )


def _text(column: Any) -> list[str]:
    cells = column.to_pylist()
    joined = "\0" + "\0".join(cells)
    if "\n" in joined or "\r" in joined or '\0 "' in joined:
        raise Uneven  # quotes that need checking
    cells = records.tidied(cells)
    if len(set(cells[:1000])) > 500:
        return cells
    shared: dict[str, str] = {}  # a category is stored once, not once for each row
    return list(map(shared.setdefault, cells, cells))


def _require_data(cells: Sequence[Cells], layout: Layout) -> None:
    """Raise if a row is a comment, or may be blank or a drawn line."""
    starts = "" if isinstance(cells[0], np.ndarray) else "\n" + "\n".join(cells[0])
    if any(mark in starts for mark in COMMENT_STARTS):
        marked = set(re.findall(f"\n([{COMMENT_STARTS}].*)", starts))
        if any(is_remark([cell] * len(cells), layout.width) for cell in marked):
            raise Uneven
    empty = np.arange(len(cells[0]))
    for column in sorted(cells, key=lambda column: isinstance(column, list)):
        if isinstance(column, np.ndarray):
            empty = empty[np.isnan(column[empty])]
        else:
            empty = empty[[not column[row].strip(LINE_CHARACTERS) for row in empty.tolist()]]
        if not len(empty):
            return
    raise Uneven
