"""A large delimited file: its remarks are blanked out, so that `bulk` can take the even rows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from clang_dsl.data.readers.delimited import footers, grid, records
from clang_dsl.data.readers.delimited.bulk import read_bulk
from clang_dsl.data.readers.delimited.layout import COMMENT_STARTS, Layout
from clang_dsl.data.readers.delimited.records import Record
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.cells import Spelling
from clang_dsl.data.readers.sheet.sheet import Sheet

TAIL_LINES = 40


def read_large(
    data: bytes,
    body: Callable[[], Iterator[Record]],
    sample: Sequence[Record],
    layout: Layout,
    spelling: Spelling,
    request: Request,
) -> Sheet | None:
    """`body` gives the records from `layout.start` on. None: the rows are too uneven."""

    def line_of(row: int) -> int:
        return max(record.line for record in islice(grid.data_rows(body(), layout, []), row + 1))

    if sheet := read_bulk(data, sample, layout, spelling, request, line_of):
        return sheet
    if not sample or layout.triangular:
        return None
    shift = request.origin.first_line
    lines = data.splitlines()

    def read(places: Iterable[int]) -> Iterator[Record]:
        for place in places:
            text = lines[place].decode()
            yield from records.split([text], spelling.separator, place + shift, request.name)

    places = range(sample[0].line - shift, len(lines))
    suspect = re.compile(rf'[\s"]*[{COMMENT_STARTS}]|\W+$'.encode()).match
    unusual = list(read(place for place in places if suspect(lines[place])))
    remarks: list[int] = []
    kept = {row.line for row in grid.data_rows(unusual, layout, remarks)}
    blanks = [line for line, _ in unusual if line not in kept]
    tail = list(grid.data_rows(read(places[-TAIL_LINES:]), layout, []))
    footnotes = footers.footnotes_start(tail, layout)
    end = footers.summaries_start(tail[:footnotes])
    remarks += [row.line for row in tail[end:]]
    if not remarks and not blanks:
        return None
    for line in remarks + blanks:
        lines[line - shift] = b""
    data = b"\n".join(lines).rstrip(b"\n")
    lines.clear()
    sample = [record for record in sample if record.line not in remarks]
    sheet = read_bulk(data, sample, layout, spelling, request, line_of)
    if sheet is None:
        return None
    if summaries := tail[end:footnotes]:
        columns = {c: sheet.content(c).values for c in range(sheet.width) if c in layout.numeric}
        agree = all(footers.sums_up(row.cells, columns, spelling) for row in summaries)
        if not agree or sheet.width != layout.width:
            return None
    grid.note_remarks(remarks, request)
    return sheet
