"""CSV, TSV and text aligned with spaces."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from clang_dsl.data.readers.delimited import grid, printed, records, separators
from clang_dsl.data.readers.delimited.layout import REMARKS, find_layout
from clang_dsl.data.readers.delimited.records import Record
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Sheet, find_spelling
from clang_dsl.limits import require_memory

HEAD_RECORDS = 200  # enough to show the layout
HEAD_CELLS = 100_000
LEAST_HEAD = 6
BULK_BYTES = 400_000  # below this, importing Arrow takes longer than it saves
BYTES_PER_CELL = 80  # as a Python string in a list


def read_delimited(data: bytes, request: Request) -> Sheet:
    """`data` is UTF-8."""
    skip = request.option("skip") or 0
    top = list(islice(_lines(data, skip), HEAD_RECORDS))
    free = request.option("sep") is None and request.option("kind") not in separators.PROSE_KINDS
    if free and (plain := printed.delimited(top, _lines(data, skip))):
        data, top = "\n".join([""] * skip + plain).encode(), plain[:HEAD_RECORDS]
    declared = re.fullmatch(r'"?sep=(.)"?[,;\s]*', top[0]) if top else None
    if declared:
        skip += 1
    reason = ""
    if request.option("sep") is not None:
        separator = separators.given_separator(request.option("sep"))
    elif declared:
        separator = separators.given_separator(declared[1])
    else:
        separator, reason = separators.find_separator(top, request.option("kind"))

    def all_records() -> Iterator[Record]:
        origin = request.origin
        return records.split(_lines(data, skip), separator, origin.first_line + skip, origin.name)

    rest = all_records()
    head = take_head(rest)
    layout = find_layout(head, request)
    sample = head[layout.start :]
    spelling = find_spelling(request, chain.from_iterable(r.cells for r in sample), separator)
    if len(data) > BULK_BYTES:
        from clang_dsl.data.readers.delimited.large import read_large

        def body() -> Iterator[Record]:
            return islice(all_records(), layout.start, None)

        if sheet := read_large(data, body, sample, layout, spelling, request):
            return sheet
        cells = data.count(b"\n") * max(layout.width, 1)
        hint = "with even rows, and no line break inside a cell, it is read in far less"
        require_memory(cells * BYTES_PER_CELL, f"reading {request.name}", [hint])
    return grid.to_sheet(chain(sample, rest), layout, spelling, request, reason)


def take_head(rest: Iterable[Record]) -> list[Record]:
    head: list[Record] = []
    cells = filled = 0
    for record in rest:
        head.append(record)
        if any(record.cells) and not record.cells[0].startswith(REMARKS):
            cells += len(record.cells)
            filled += 1
        if filled >= HEAD_RECORDS or (cells > HEAD_CELLS and filled >= LEAST_HEAD):
            break
    return head


def _lines(data: bytes, skip: int) -> Iterator[str]:
    return islice(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig"), min(skip, len(data)), None)
