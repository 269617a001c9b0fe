"""The workbook: sheets for the members, the clusters, the profiles and the script."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

from clang_dsl.catalog.commands.report import REPORT
from clang_dsl.catalog.entries import load
from clang_dsl.core.threads import slices
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column
from clang_dsl.errors import CdotError, missing_extra
from clang_dsl.interpreter.commands.objects import dataset_of
from clang_dsl.interpreter.commands.saving.table import table
from clang_dsl.interpreter.state import State
from clang_dsl.progress import track

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767  # Excel's limits
NARROWEST, WIDEST, WIDTH_OF_A_NUMBER = 8, 60, 11  # in characters
ROWS_AT_ONCE = 2000
CREATED = datetime(2000, 1, 1)  # fixed, so that one result gives one file
OTHER_FORMATS = ["save it as .parquet or .csv, which have no such limit"]


class Worksheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    is_table: bool = True


def write_workbook(state: State, file: BinaryIO, **part: Any) -> None:
    try:
        from xlsxwriter import Workbook
    except ImportError:
        raise missing_extra("writing a workbook", "excel") from None

    sheets, content = list(_sheets(state, **part)), io.BytesIO()
    with TemporaryDirectory() as folder:
        book = Workbook(content, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"created": CREATED})
        with book:
            for sheet in sheets:
                _fill(book, sheet)
    file.write(content.getbuffer())


def _sheets(state: State, axis: str = "rows", columns: Any = None) -> Iterator[Worksheet]:
    if axis == "rows":
        _require_room("members", dataset_of(state).n, 0)  # before the table, which takes time
    members = table(state, axis, columns)
    _require_room("members", len(next(iter(members.values()))), len(members))
    yield Worksheet("members", list(members), _rows(list(members.values())))
    for name in ("clusters", "profiles") if axis == "rows" else ():
        yield _report(state, name)
    lines = [line for statement in state.script for line in statement.splitlines()]
    yield Worksheet("script", ["script"], ([line] for line in lines), is_table=False)
    if cautions := state.current.clustering.cautions:
        yield Worksheet("cautions", ["caution"], ([it.sentence] for it in cautions), is_table=False)


def _report(state: State, name: str) -> Worksheet:
    kind = REPORT.variants[name]
    defaults = {option.name: option.default for option in (*kind.values, *kind.options)}
    try:
        report = load(kind.run)(state, **defaults)
    except CdotError as error:
        if name != "profiles":
            raise
        return Worksheet(name, [name], [[error.message]], is_table=False)
    _require_room(name, len(report.rows), len(report.header))
    return Worksheet(name, report.header, report.rows)


def _rows(columns: Sequence[Column]) -> Iterator[Sequence[object]]:
    for part in track("writing the workbook", slices(len(columns[0]), ROWS_AT_ONCE)):
        yield from zip(*(column[part].tolist() for column in columns), strict=True)


def _require_room(title: str, rows: int, columns: int) -> None:
    for count, most, what in ((rows, MOST_ROWS - 1, "rows"), (columns, MOST_COLUMNS, "columns")):
        if count > most:
            message = f"the {title} need {count:,} {what}, and a sheet holds {most:,}"
            raise CdotError(message, hints=OTHER_FORMATS)


def _fill(book: Any, content: Worksheet) -> None:
    sheet, rows = book.add_worksheet(content.title), iter(content.rows)
    top = list(islice(rows, 100))
    for place, column in enumerate(zip(content.header, *top, strict=True)):
        widths = [len(it) if isinstance(it, str) else _width(it) for it in column]
        width = max(NARROWEST, *widths) + 3  # room for the filter's button
        sheet.set_column(place, place, min(width, WIDEST if content.is_table else 3 * WIDEST))
    # As text, 007 keeps its zeros even if someone edits the cell.
    bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
    for row, cells in enumerate(chain([content.header], top, rows)):
        for place, cell in enumerate(cells):
            if isinstance(cell, str):
                _require_short(cell, content, row, place)
                _write_text(sheet, row, place, cell, text if row else bold)
            elif isinstance(cell, bool):
                sheet.write_boolean(row, place, cell)
            elif isinstance(cell, float) and math.isinf(cell):
                sheet.write_string(row, place, str(cell))
            elif cell is not None and cell == cell:
                sheet.write_number(row, place, cell)
    if content.is_table:
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, row, len(content.header) - 1)


def _write_text(sheet: Any, row: int, place: int, text: str, look: Any) -> None:
    text = text.encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], look)
    else:
        sheet.write_string(row, place, text, look)


def _width(cell: object) -> int:
    return min(len(as_text(cell)), WIDTH_OF_A_NUMBER)


def _require_short(text: str, sheet: Worksheet, row: int, place: int) -> None:
    if len(text) > LONGEST_TEXT:
        raise CdotError(
            f"row {row:,} of the {sheet.title} has {len(text):,} characters in"
            f" {sheet.header[place][:40]}, and a cell holds {LONGEST_TEXT:,}",
            hints=[*OTHER_FORMATS, "or leave that column out with columns=[…]"],
        )
