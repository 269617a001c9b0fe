"""Columns to CSV, TSV or Parquet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from clang_dsl.core.threads import slices, streamed_map
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, is_text, texts
from clang_dsl.data.formulas import TRIGGERS, guarded
from clang_dsl.errors import CdotError
from clang_dsl.progress import track

CELLS_AT_ONCE = 400_000
LEAST_ROWS = 500  # Arrow pays for each column of each part
NEEDS_QUOTES = re.compile('["\r\n,;\t]')  # spreadsheets split on any of these
SIGNED_AMOUNT = re.compile(r"[-+][-\d.,eE %$€£]*")  # which a spreadsheet takes for a number
#: Arrow quotes all text or none. So we quote, and hide these from it as bytes that UTF-8 never has.
SPECIAL, HIDDEN = b'"\r\n,\t', b"\xf8\xf9\xfa\xfb\xfc"
HIDE, SHOW = bytes.maketrans(SPECIAL, HIDDEN), bytes.maketrans(HIDDEN, SPECIAL)


def write_table(
    columns: Mapping[str, Column],
    file: BinaryIO,
    separator: str,
    *,
    header: bool = True,
    typed: Mapping[str, Any] | None = None,
) -> None:
    """Numbers read back exactly, gaps are empty, and no text can run as a formula.

    `typed` has the cells to write for some of the columns: lists, or Arrow's text of bare numbers.
    """
    if header:
        file.write(f"{separator.join(map(_heading, columns))}\n".encode(errors="replace"))
    arrays = list(columns.values())
    parts = slices(len(arrays[0]), max(LEAST_ROWS, CELLS_AT_ONCE // len(arrays)))

    def rows(part: slice) -> Any:
        cells = {name: typed_cells[part] for name, typed_cells in (typed or {}).items()}
        return _rows([_cells(it[part], cells.get(name)) for name, it in columns.items()], separator)

    file.writelines(streamed_map(rows, track("writing the table", parts)))


def write_parquet(parts: Iterable[Mapping[str, Any]], file: BinaryIO) -> None:
    """The parts of one table, each as Arrow arrays by name."""
    from pyarrow.parquet import ParquetWriter

    tables = (
        pa.Table.from_arrays(list(part.values()), [it.encode(errors="replace") for it in part])
        for part in parts
    )
    first = next(tables)
    # Row numbers and labels pack well as differences, and a dictionary of them is slow to build.
    whole = (it.name for it in first.schema if pa.types.is_integer(it.type))
    counted = [name for name in whole if name in ("id", "cluster")]
    with ParquetWriter(
        file,
        first.schema,
        use_dictionary=[name for name in first.column_names if name not in ("id", *counted)],
        column_encoding=dict.fromkeys(counted, "DELTA_BINARY_PACKED"),
    ) as writer:
        for table in chain([first], tables):
            writer.write_table(table if table.schema == first.schema else _cast(table, first))


def _cast(table: Any, first: Any) -> Any:
    try:
        return table.cast(first.schema)
    except pa.ArrowException as error:
        hints = ["save the table as .csv, whose columns have no types"]
        raise CdotError(f"a column's type differs between files: {error}", hints=hints) from None


def to_arrow(column: Column, *, as_integers: bool = True) -> Any:
    """With `as_integers`, a column of whole numbers gets an integer type."""
    if column.dtype == bool:
        bits = pa.py_buffer(np.packbits(column, bitorder="little"))
        return pa.Array.from_buffers(pa.bool_(), len(column), [None, bits])
    if is_text(column):
        return _arrow([cell or "" for cell in column.tolist()])
    return _arrow(column, as_integers)


def from_arrow(array: Any) -> Column:
    """For a table of text. Whole numbers and floats stay numbers."""
    if array.type == pa.int64() and not array.null_count:
        return np.frombuffer(array.buffers()[1], np.int64, len(array), 8 * array.offset)
    if array.type == pa.float64() or (array.type == pa.bool_() and not array.null_count):
        cells = pa.RecordBatch.from_arrays([array.cast(pa.float64())], [""])
        numbers = cells.to_tensor(null_to_nan=True).to_numpy().ravel()
        return numbers if array.type == pa.float64() else numbers == 1
    if pa.types.is_dictionary(array.type) and not array.null_count:
        return from_arrow(array.dictionary)[from_arrow(array.indices.cast(pa.int64()))]
    return texts([as_text(cell, exact=True) for cell in array.to_pylist()])


def _heading(name: str) -> str:
    return _quoted(guarded(name))


def _quoted(cell: str) -> str:
    return '"{}"'.format(cell.replace('"', '""')) if NEEDS_QUOTES.search(cell) else cell


def _rows(arrays: Sequence[Any], separator: str) -> bytes:
    options = csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="none")
    sink = pa.BufferOutputStream()
    csv.write_csv(pa.Table.from_arrays(arrays, [""] * len(arrays)), sink, options)
    rows: bytes = sink.getvalue().to_pybytes()
    return rows if rows.isascii() else rows.translate(SHOW)


def _cells(column: Column, typed: Any) -> Any:
    """The column as an Arrow array that needs no quotes."""
    if typed is None and not is_text(column):
        return to_arrow(column)
    if typed is not None and not isinstance(typed, Sequence):
        return typed
    cells = [cell or "" for cell in column.tolist()] if typed is None else list(typed)
    if not {cell[:1] for cell in cells}.isdisjoint([*TRIGGERS, "'"]):
        is_amount = (lambda _: False) if is_text(column) else SIGNED_AMOUNT.fullmatch
        cells = [cell if is_amount(cell) else guarded(cell) for cell in cells]
    if not NEEDS_QUOTES.search("".join(cells)):
        return _arrow(cells)
    array = _arrow(list(map(_quoted, cells)))
    known, ends, content = array.buffers()
    hidden = pa.py_buffer(content.to_pybytes().translate(HIDE))
    return pa.Array.from_buffers(array.type, len(array), [known, ends, hidden])


def _arrow(cells: Column | list[str], as_integers: bool = True) -> Any:
    """Built from buffers, because `pyarrow.array` imports pandas where that is installed."""
    if isinstance(cells, list):
        encoded = [cell.encode(errors="replace") for cell in cells]
        ends = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        kind, known = pa.large_string(), ends[1:] > ends[:-1]
        content = [ends, b"".join(encoded)]
    elif cells.dtype.kind == "i":
        whole = pa.py_buffer(np.ascontiguousarray(cells, np.int64))
        return pa.Array.from_buffers(pa.int64(), len(cells), [None, whole])
    else:
        known = cells == cells
        # Arrow would write 12345678901.0 with an exponent.
        is_whole = (np.abs(cells[known]) < 2.0**63).all() and (np.rint(cells) == cells)[known].all()
        numbers = np.where(known, cells, 0).astype(np.int64 if is_whole and as_integers else float)
        kind, content = pa.from_numpy_dtype(numbers.dtype), [numbers]
    buffers = [np.packbits(known, bitorder="little"), *content]
    return pa.Array.from_buffers(kind, len(cells), list(map(pa.py_buffer, buffers)))
