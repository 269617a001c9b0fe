"""Records of cells to a sheet: the table itself, without the remarks in and under it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from clang_dsl.data.readers.delimited import footers
from clang_dsl.data.readers.delimited.headers import Row, filled
from clang_dsl.data.readers.delimited.layout import (
    REMARK_STARTS,
    Layout,
    extent,
    is_remark,
    triangle_start,
)
from clang_dsl.data.readers.delimited.records import SPACES, Record
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.cells import Spelling
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.errors import CdotError, counted, listing


def to_sheet(
    body: Iterable[Record], layout: Layout, spelling: Spelling, request: Request, reason: str = ""
) -> Sheet:
    """`body` is the records from `layout.start` on. `reason` is why the separator was guessed."""
    remarks: list[int] = []
    rows = list(data_rows(body, layout, remarks))
    triangular = layout.triangular and triangle_start([row.cells for row in rows]) == 0
    if not triangular:
        end = footers.footer_start(rows, layout, spelling)
        remarks += [row.line for row in rows[end:]]
        del rows[end:]
        if spelling.separator == "\t":
            _close_up_tabs(rows, layout, request)
        _check_widths(rows, layout, spelling.separator, reason, request)
    note_remarks(remarks, request)

    columns: list[Sequence[str]] = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
    header = layout.header or []
    if header and triangular and any(map(any, columns[len(header) :])):
        header = ["", *header]  # it names the columns of numbers alone
    named = list(zip_longest(header, columns))
    kept = [
        (name or "", cells or [""] * len(rows)) for name, cells in named if name or any(cells or ())
    ]
    sheet = Sheet(
        request,
        [name for name, _ in kept] if header else None,
        [cells for _, cells in kept],
        spelling,
        [row.line for row in rows].__getitem__,
    )
    sheet.declared = dict(layout.declared)
    return sheet


def data_rows(records: Iterable[Record], layout: Layout, remarks: list[int]) -> Iterator[Record]:
    """The records that are neither blank nor comments; the lines of those go to `remarks`."""
    for record in records:
        cells = record.cells
        if not any(cells):
            continue
        if cells[0][:1] in REMARK_STARTS and is_remark(cells, layout.width):
            remarks.append(record.line)
        else:
            yield record


def note_remarks(lines: Sequence[int], request: Request) -> None:
    if lines:
        shown = listing([str(line) for line in sorted(lines)], 3)
        request.notes.append(f"passed over line{'s' * (len(lines) > 1)} {shown} (not data)")


def may_be_footer(cells: Row) -> bool:
    return filled(cells) < 2 or footers.label(cells) is not None


def _close_up_tabs(rows: Sequence[Record], layout: Layout, request: Request) -> None:
    """A row that is too long only by its empty cells was lined up with extra tabs."""
    long = (row for row in rows if len(row.cells) > layout.width)
    padded = [row for row in long if filled(row.cells) == layout.width < extent(row.cells)]
    for row in padded:
        row.cells[:] = filter(None, row.cells)
    if padded:
        request.notes.append(f"several tabs count as one in {counted(len(padded), 'row')}")


def _check_widths(
    rows: Sequence[Record], layout: Layout, separator: str, reason: str, request: Request
) -> None:
    for line, cells in rows:
        if len(cells) < layout.least:
            hint = "a gap needs its separator too"
        elif len(cells) > layout.width and extent(cells) > layout.width:
            hint = "put quotes around a cell that holds the separator"
        else:
            continue
        if separator == SPACES:
            hint = 'where blanks part the cells, write NA for a gap, and quote "New York"'
        elif separator == "\t" and "" in cells[: extent(cells)]:
            hint = "if several tabs in a row count as one, add sep=space"
        other = "the header has" if layout.header else "most rows have"
        guess = [f"the separator was taken to be {separator!r}: {reason}"] if reason else []
        raise CdotError(
            f"{request.origin.name}, line {line}: {counted(len(cells), 'cell')},"
            f" where {other} {layout.width:,}",
            hints=[hint, *guess, "sep=, skip= and header= overrule the layout that was found"],
        )
