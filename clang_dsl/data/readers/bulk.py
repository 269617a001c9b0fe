"""The body of a large delimited file, split and converted by Arrow.

Arrow takes only even rows, and converts only bare numbers. Any other column comes back as text
for the cell reader, and any other file is left to `grid`.
"""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from clang_dsl.data.readers import grid, records
from clang_dsl.data.readers.arrow import float_block
from clang_dsl.data.readers.cells import NUMBER_GAPS, Spelling, has_codes
from clang_dsl.data.readers.layout import Layout
from clang_dsl.data.readers.records import Record
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet import Cells, Sheet
from clang_dsl.limits import require_memory

BLOCK_BYTES = 1 << 20
BLOCK_BYTES_PER_COLUMN = 4096  # Arrow pays for each column in each block


class Body(NamedTuple):
    rows: bytes | memoryview
    quoted: bool


def read_bulk(
    data: bytes,
    sample: Sequence[Record],
    layout: Layout,
    spelling: Spelling,
    request: Request,
    line_of: Callable[[int], int],
) -> Sheet | None:
    rows = list(grid.data_rows(sample, layout, []))
    separator = spelling.separator
    if not rows or layout.triangular or len(separator.encode()) != 1:
        return None
    width = len(rows[0].cells)
    if width < layout.least or any(len(row.cells) != width for row in rows):
        return None
    body = _body(data, rows[0].line - request.origin.first_line, separator)
    if body is None:
        return None
    row_bytes = sum(len(cell) + 1 for row in rows for cell in row.cells) / len(rows)
    require_memory(len(data) * (1 + 16 * width / row_bytes), f"reading {request.name}")

    columns = list(zip(*(row.cells for row in rows), strict=True))
    text = {c: pa.string() for c, cells in enumerate(columns) if not _is_bare(cells, c, spelling)}
    table = _parse(body, width, dict.fromkeys(range(width), pa.float64()) | text, spelling)
    if table is None:  # some cell further down is not bare: let Arrow find the columns that are
        table = _parse(body, width, text, spelling)
    cells = None if table is None else _cells(table)
    del table
    pa.default_memory_pool().release_unused()
    if cells is None or not _is_all_data(cells):
        return None

    header = [*(layout.header or ()), *[""] * width][:width]
    kept = [c for c in range(width) if header[c] or not _is_blank(cells[c])]
    if kept and kept[-1] >= layout.width:
        return None

    def retype(column: int) -> list[str]:
        only = _parse(body, width, {kept[column]: pa.string()}, spelling, only=True)
        return records.tidied(only.column(0).to_pylist())

    names = [header[c] for c in kept] if layout.header else None
    return Sheet(request, names, [cells[c] for c in kept], spelling, line_of, retype)


def _body(data: bytes, lines_above: int, separator: str) -> Body | None:
    """The rows, with single separators; None if the last one may not be data."""
    start = 3 if data.startswith(b"\xef\xbb\xbf") else 0
    for line_end in islice(re.finditer(rb"\r\n?|\n", data), lines_above):
        start = line_end.end()
    last = data[max(start, len(data) - BLOCK_BYTES) :].strip().splitlines()[-1]
    if grid.may_be_footer(
        next(records.split([last.decode(errors="ignore")], separator, 1, "")).cells
    ):
        return None
    if separator == records.SPACES and b'"' not in data:
        lines = io.BytesIO(data)
        lines.seek(start)
        if b"  " in data or b"\t" in data or lines.readline().strip(b"\r\n").split(b" ").count(b""):
            lines.seek(start)
            return Body(b"\n".join([b" ".join(line.split()) for line in lines]), quoted=False)
    return Body(memoryview(data)[start:], quoted=b'"' in data)


def _is_bare(cells: Sequence[str], column: int, spelling: Spelling) -> bool:
    """Whether the column starts with numbers that need no judgement."""
    joined = "\n".join([cell for cell in cells if cell not in NUMBER_GAPS])
    mark = spelling.mark or ("" if spelling.separator == ";" else ".")
    if not joined or joined.strip(f"0123456789+-eE\n{mark}") or has_codes(joined):
        return False
    likely_ids = column == 0 and "".join(cells).isdigit() and len(set(cells)) == len(cells)
    return not likely_ids and not re.search(r"\d-", joined)


def _parse(
    body: Body, width: int, types: Mapping[int, Any], spelling: Spelling, only: bool = False
) -> Any:
    """None if a row is uneven, or a cell is not of its column's type."""
    try:
        return csv.read_csv(
            pa.BufferReader(pa.py_buffer(body.rows)),
            csv.ReadOptions(
                column_names=list(map(str, range(width))),
                block_size=min(max(BLOCK_BYTES, width * BLOCK_BYTES_PER_COLUMN), 1 << 30),
            ),
            csv.ParseOptions(delimiter=spelling.separator, newlines_in_values=body.quoted),
            csv.ConvertOptions(
                column_types={str(column): type_ for column, type_ in types.items()},
                include_columns=list(map(str, types)) if only else [],
                null_values=sorted(NUMBER_GAPS | spelling.na),
                decimal_point=spelling.mark or ".",
            ),
        )
    except pa.ArrowInvalid:
        return None


def _cells(table: Any) -> list[Cells] | None:
    types = table.schema.types
    numeric = [c for c, type_ in enumerate(types) if type_ in (pa.float64(), pa.int64())]
    block = float_block(table if len(numeric) == len(types) else table.select(numeric))
    cells: dict[int, Cells] = dict(zip(numeric, block.T, strict=True))
    for column, type_ in enumerate(types):
        if column in cells:
            continue
        if type_ != pa.string():
            return None
        text: list[str] = []
        for chunk in table.column(column).chunks:
            shared: dict[str, str] = {}  # a category is stored once, not once for each row
            text += [shared.setdefault(cell, cell) for cell in records.tidied(chunk.to_pylist())]
        joined = "\0" + "\0".join(text)
        if "\n" in joined or "\r" in joined or '\0"' in joined:
            return None  # quotes that need checking
        cells[column] = text
    return [cells[column] for column in range(len(types))]


def _is_all_data(cells: Sequence[Cells]) -> bool:
    """Whether no row may be blank, a comment or a drawn line."""
    first = cells[0]
    if isinstance(first, np.ndarray):
        suspects = np.flatnonzero(np.isnan(first))
    elif any(cell.startswith(("# ", "##", "---", "===")) for cell in first):
        return False
    else:
        suspects = np.flatnonzero([not cell for cell in first])
    for column in cells[1:]:
        if not len(suspects):
            break
        if isinstance(column, np.ndarray):
            suspects = suspects[np.isnan(column[suspects])]
        else:
            suspects = suspects[[not column[row] for row in suspects]]
    return not len(suspects)


def _is_blank(cells: Cells) -> bool:
    return not isinstance(cells, np.ndarray) and not any(cells)
