"""Records of cells to a sheet: the table itself, without the remarks in and under it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from clang_dsl.data.readers.cells import Spelling
from clang_dsl.data.readers.headers import Row
from clang_dsl.data.readers.layout import Layout, extent, is_comment, is_rule, triangle_start
from clang_dsl.data.readers.numerals import is_number, parse
from clang_dsl.data.readers.records import Record
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet import Sheet
from clang_dsl.errors import CdotError, counted, listing

TOTALS = ("total", "totals", "grand total", "sum", "summe", "gesamt")
MOST_FOOTNOTES = 10


def to_sheet(body: Iterable[Record], layout: Layout, spelling: Spelling, request: Request) -> Sheet:
    """`body` is the records from `layout.start` on."""
    remarks: list[int] = []
    rows = list(data_rows(body, layout, remarks))
    triangular = layout.triangular and triangle_start([row.cells for row in rows]) == 0
    if not triangular:
        remarks += _cut_footer(rows, layout, spelling)
        _check_widths(rows, layout, request)
    if remarks:
        lines = listing([str(line) for line in sorted(remarks)], 3)
        request.notes.append(f"passed over line{'s' * (len(remarks) > 1)} {lines} (not data)")

    columns: list[Sequence[str]] = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
    header = layout.header or []
    if header and triangular and any(map(any, columns[len(header) :])):
        header = ["", *header]  # it names the columns of numbers alone
    named = list(zip_longest(header, columns))
    kept = [
        (name or "", cells or [""] * len(rows)) for name, cells in named if name or any(cells or ())
    ]
    return Sheet(
        request,
        [name for name, _ in kept] if header else None,
        [cells for _, cells in kept],
        spelling,
        [row.line for row in rows].__getitem__,
    )


def data_rows(records: Iterable[Record], layout: Layout, remarks: list[int]) -> Iterator[Record]:
    """The records that are neither blank nor comments; the lines of those go to `remarks`."""
    for record in records:
        cells = record.cells
        if not any(cells):
            continue
        marked = cells[0][:1] in "#-=:+─`"
        if marked and (is_comment(cells, layout.width) or is_rule(cells)):
            remarks.append(record.line)
        else:
            yield record


def may_be_footer(cells: Row) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) < 2 or filled[0].lower().rstrip(":") in TOTALS


def _cut_footer(rows: list[Record], layout: Layout, spelling: Spelling) -> list[int]:
    """Remove footnotes and a row of totals, and give their lines."""
    if layout.width < 2:
        return []
    end = len(rows)
    while end > max(1, len(rows) - MOST_FOOTNOTES) and _is_lone_text(rows[end - 1].cells):
        end -= 1
    while end < len(rows) and not _starts_footnotes(rows[end], rows[end - 1], layout):
        end += 1
    if end > 2 and _is_total(rows[end - 1].cells, rows[: end - 1], layout, spelling):
        end -= 1
    lines = [row.line for row in rows[end:]]
    del rows[end:]
    return lines


def _is_lone_text(cells: Row) -> bool:
    return len(cells) - cells.count("") == 1 and not is_number("".join(cells))


def _starts_footnotes(row: Record, above: Record, layout: Layout) -> bool:
    """A name with no values is still a row; a sentence, or anything set apart, is not."""
    text = "".join(row.cells)
    if len(above.cells) - above.cells.count("") < 2:
        return False
    set_apart = row.line > above.line + 1 and " " in text
    sentence = ": " in text or text.startswith(("*", "(", "©"))
    misplaced = " " in text and (len(row.cells) < layout.least or 0 in layout.numeric)
    return set_apart or sentence or (misplaced and bool(row.cells[0]))


def _is_total(cells: Row, above: Sequence[Record], layout: Layout, spelling: Spelling) -> bool:
    """Total is also a name, so the sums must agree."""
    if _is_lone_text(cells) or not may_be_footer(cells):
        return False

    def number(row: Row, column: int) -> float:
        numeral = parse("".join(row[column : column + 1]), spelling.mark or ".")
        return numeral.value if numeral and math.isfinite(numeral.value) else 0.0

    labelled = any(cell.lower().rstrip(":") in TOTALS for cell in cells)
    return labelled and any(
        number(cells, column)
        and math.isclose(
            number(cells, column), sum(number(r.cells, column) for r in above), rel_tol=0.005
        )
        for column in layout.numeric
    )


def _check_widths(rows: Sequence[Record], layout: Layout, request: Request) -> None:
    for line, cells in rows:
        if len(cells) < layout.least:
            hint = "a gap needs its separator too, or NA where blanks part the cells"
        elif len(cells) > layout.width and extent(cells) > layout.width:
            hint = "put quotes around a cell that holds the separator"
        else:
            continue
        other = "the header has" if layout.header else "most rows have"
        raise CdotError(
            f"{request.origin.name}, line {line}: {counted(len(cells), 'cell')},"
            f" where {other} {layout.width:,}",
            hints=[hint, "sep=, skip= and header= overrule the layout that was found"],
        )
