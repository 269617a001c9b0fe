"""Tables in formats that type their own cells: Excel, Parquet, .npy and JSON."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np

from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.readers.delimited import grid
from clang_dsl.data.readers.delimited.layout import find_layout
from clang_dsl.data.readers.delimited.reader import BYTES_PER_CELL, take_head
from clang_dsl.data.readers.delimited.records import Record, tidied
from clang_dsl.data.readers.formats.networks import from_node_link, is_node_link
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet import frames
from clang_dsl.data.readers.sheet.sheet import Sheet, find_spelling
from clang_dsl.errors import CdotError, listing, missing_extra, unknown
from clang_dsl.limits import require_memory


def read_excel(data: bytes, request: Request) -> Sheet:
    try:
        from python_calamine import CalamineError, CalamineWorkbook
    except ImportError:
        raise missing_extra("reading a workbook", "excel") from None

    with _valid(request, "a workbook", CalamineError):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _worksheet(book, request)
        last_row, last_column = sheet.end or (0, 0)
        require_memory(
            BYTES_PER_CELL * (last_row + 1) * (last_column + 1), f"reading {request.name}"
        )
        rows = sheet.to_python(skip_empty_area=False)
    mark = request.option("decimal") or "."

    def text(cell: object) -> str:
        typed = as_text(cell, exact=True)
        return typed.replace(".", mark) if isinstance(cell, float) else typed

    skip = request.option("skip") or 0
    rest = (Record(line, tidied(map(text, row))) for line, row in enumerate(rows[skip:], skip + 1))
    head = take_head(rest)
    layout = find_layout(head, request)
    typed = any(isinstance(cell, float) and cell % 1 for row in rows[:200] for cell in row)
    cells = chain.from_iterable(record.cells for record in head[layout.start :])
    spelling = find_spelling(request, [f"0{mark}5"] if typed else cells)
    return grid.to_sheet(chain(head[layout.start :], rest), layout, spelling, request)


def _worksheet(book: Any, request: Request) -> Any:
    """The sheet asked for, or else the first that holds a table."""
    names, asked = book.sheet_names, request.option("sheet")
    if asked is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        choices = numbered | {name.casefold(): name for name in names}
        if as_text(asked).casefold() not in choices:
            raise unknown("sheet", as_text(asked), names)
        return book.get_sheet_by_name(choices[as_text(asked).casefold()], load_merged_cells=False)
    if not names:
        raise CdotError(f"{request.name} has no sheets")
    shown = [
        about.name for about in book.sheets_metadata if about.visible == type(about.visible).Visible
    ]
    sheets = []
    for name in shown or names:
        sheets.append(sheet := book.get_sheet_by_name(name, load_merged_cells=False))
        if sheet.height > 2 and sheet.width > 1:
            break
    else:
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if others := [name for name in names if name != sheet.name]:
        request.notes.append(f'sheet "{sheet.name}" (sheet= chooses {listing(others, 3)})')
    return sheet


def read_parquet(data: bytes, request: Request) -> Sheet:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with _valid(request, "Parquet", pa.ArrowException, OSError, ValueError):
        file = ParquetFile(pa.BufferReader(data))
        cells = file.metadata.num_rows * file.metadata.num_columns
        require_memory(24 * cells, f"reading {request.name}")
        table = file.read()
        table.validate(full=True)  # or text that is not UTF-8 fails only when it is used
        _ = table.column_names
    return frames.to_sheet(table, request)


def read_npy(data: bytes, request: Request) -> Sheet:
    from tokenize import TokenError

    with _valid(request, "a .npy array", ValueError, EOFError, SyntaxError, TokenError):
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    return frames.to_sheet(array, request)


def read_json(text: str, request: Request) -> Sheet | Dataset:
    """One value, or one on each line."""
    import json

    values, end = [], 0
    decoder, blanks = json.JSONDecoder(), json.decoder.WHITESPACE  # type: ignore[attr-defined]
    with _valid(request, "JSON", ValueError, RecursionError):
        while (start := blanks.match(text, end).end()) < len(text):
            value, end = decoder.raw_decode(text, start)
            values.append(value)
    if len(values) == 1 and is_node_link(values[0]):
        request.refuse(["id", "columns", "ignore", "categorical", "text", "na"], "a graph")
        return from_node_link(values[0], request)
    return frames.to_sheet(_table_in(values[0], request) if len(values) == 1 else values, request)


def _table_in(value: Any, request: Request) -> Any:
    """Records may be wrapped in an object, or keyed by their names."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if {"columns", "data"} <= value.keys() and all(isinstance(part, list) for part in parts):
        index = value.get("index")  # as pandas writes with orient="split"
        if index is None or not all(isinstance(row, list) for row in value["data"]):
            return [list(map(as_text, value["columns"])), *value["data"]]
        rows = ([key, *row] for key, row in zip(index, value["data"], strict=False))
        return [["", *map(as_text, value["columns"])], *rows]
    lists = [k for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1:
        request.notes.append(f'records from "{lists[0]}"')
        return value[lists[0]]
    nested = bool(parts) and all(isinstance(part, dict) for part in parts)
    if nested and (records := _keyed_records(value)):
        return records
    if lists or nested:
        raise CdotError(
            f"{request.name} is not a list of records, so its rows cannot be told",
            hints=['save it as [{"name": "a", "x": 1}, …]; in pandas, orient="records"'],
        )
    return value if all(isinstance(part, list) for part in parts) else [value]


def _keyed_records(value: dict[str, dict[str, Any]]) -> list[dict[str, Any]] | None:
    """An object of objects holds rows or columns. Row numbers or mixed types tell which."""
    inner = list(dict.fromkeys(key for part in value.values() for key in part))
    if len(inner) * len(value) > 4 * sum(map(len, value.values())):
        return None  # the objects share few keys, so they make no table
    flipped = {key: {name: part.get(key) for name, part in value.items()} for key in inner}

    def are_rows(parts: dict[str, dict[str, Any]]) -> bool:
        types = ({isinstance(c, str) for c in p.values() if c is not None} for p in parts.values())
        return list(parts) == list(map(str, range(len(parts)))) or any(len(t) > 1 for t in types)

    readings = [parts for parts in (value, flipped) if are_rows(parts)]
    return [{"": key, **row} for key, row in readings[0].items()] if len(readings) == 1 else None


@contextmanager
def _valid(request: Request, what: str, *errors: type[BaseException]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise CdotError(f"cannot read {request.name} as {what}: {error}") from None
