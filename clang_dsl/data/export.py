"""Columns to CSV or TSV."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from clang_dsl.core.threads import parallel_map, slices
from clang_dsl.data.dataset import Column, is_text
from clang_dsl.data.formulas import TRIGGERS, guarded
from clang_dsl.progress import track

CELLS_AT_ONCE = 400_000
LEAST_ROWS = 500  # Arrow pays for each column of each part
PARTS_AT_ONCE = 8
NEEDS_QUOTES = re.compile('["\r\n,;\t]')  # spreadsheets split on any of these


def write_table(columns: Mapping[str, Column], file: BinaryIO, separator: str) -> None:
    """Numbers read back exactly, gaps are empty, and no text can run as a formula."""
    names = map(_heading, columns)
    file.write(f"{separator.join(names)}\n".encode(errors="replace"))
    arrays = list(columns.values())
    parts = slices(len(arrays[0]), max(LEAST_ROWS, CELLS_AT_ONCE // len(arrays)))

    def rows(part: slice) -> Any:
        return _rows([array[part] for array in arrays], separator)

    for batch in track("writing the table", slices(len(parts), PARTS_AT_ONCE)):
        file.writelines(parallel_map(rows, parts[batch]))


def _heading(name: str) -> str:
    name = guarded(name)
    return '"{}"'.format(name.replace('"', '""')) if NEEDS_QUOTES.search(name) else name


def _rows(columns: Sequence[Column], separator: str) -> Any:
    cells = [_as_text(column) if is_text(column) else column for column in columns]
    # Arrow quotes all text or none.
    is_plain = not any(NEEDS_QUOTES.search("".join(it)) for it in cells if isinstance(it, list))
    options = csv.WriteOptions(
        include_header=False, delimiter=separator, quoting_style="none" if is_plain else "needed"
    )
    sink = pa.BufferOutputStream()
    csv.write_csv(
        pa.RecordBatch.from_arrays(list(map(_arrow, cells)), [""] * len(cells)), sink, options
    )
    return sink.getvalue()


def _as_text(column: Column) -> list[str]:
    cells = [cell or "" for cell in column.tolist()]
    is_harmless = {cell[:1] for cell in cells}.isdisjoint([*TRIGGERS, "'"])
    return cells if is_harmless else list(map(guarded, cells))


def _arrow(cells: Column | list[str]) -> Any:
    """Built from buffers, because `pyarrow.array` imports pandas where that is installed."""
    if isinstance(cells, list):
        encoded = [cell.encode(errors="replace") for cell in cells]
        ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
        kind, known, content = pa.string(), ends[1:] > ends[:-1], [ends, b"".join(encoded)]
    else:
        known = cells == cells
        # Arrow would write 12345678901.0 with an exponent.
        is_whole = (np.abs(cells[known]) < 2.0**63).all() and (np.rint(cells) == cells)[known].all()
        numbers = np.where(known, cells, 0).astype(np.int64 if is_whole else float)
        kind, content = pa.from_numpy_dtype(numbers.dtype), [numbers]
    buffers = [np.packbits(known, bitorder="little"), *content]
    return pa.Array.from_buffers(kind, len(cells), list(map(pa.py_buffer, buffers)))
