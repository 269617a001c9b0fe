"""Columns of cells: what every tabular format becomes, before its kind is known."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from functools import partial
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.columns import as_text, find_columns
from clang_dsl.data.dataset import Column, find_column
from clang_dsl.data.input_text import InputText
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet import numerals
from clang_dsl.data.readers.sheet.cells import Content, Spelling, read_cells, read_numbers
from clang_dsl.errors import CdotError

Cells: TypeAlias = "Sequence[str] | Floats"
LONG_COLUMN = 500  # a shorter one is quicker to copy than to locate
STACKED_ROWS = 4096  # few enough to stay in the cache


class Declared(Enum):
    """The role that a file gives a column. No guess overrules it."""

    MEASUREMENT = "measurement"
    CATEGORY = "category"
    CLASS = "class"
    REMARK = "remark"


class Sheet:
    """`cells` holds each column as text, or as numbers where the format has typed them already.

    `line` gives a row's line in the file. `retype` gives a column of numbers as it was typed.
    """

    def __init__(
        self,
        request: Request,
        header: Sequence[str] | None,
        cells: Sequence[Cells],
        spelling: Spelling | None = None,
        line: Callable[[int], int] | None = None,
        retype: Callable[[int], Sequence[str]] | None = None,
        indexed: bool = False,
    ) -> None:
        if not cells or not len(cells[0]):
            raise CdotError(f"{request.name} has no rows of data", hints=_no_rows_hints(header))
        self.request = request
        self.name = request.name
        self.header = header
        self.names = distinct_names(header or [""] * len(cells))
        self.has_blank_corner = _starts_unnamed(header or ())
        self.has_index = indexed or self.has_blank_corner  # the first column is row names
        self.cells = cells
        self.n = len(cells[0])
        self.spelling = spelling or find_spelling(request, _sample(cells))
        self.line = line
        self.declared: dict[str, Declared] = {}
        #: Columns of numbers as typed, many at once and in any form that can be saved.
        self.retype_all: Callable[[Sequence[int]], Sequence[Any]] | None = None
        self._retype = retype
        self._distinct: dict[int, set[str]] = {}
        self._places = {name: column for column, name in enumerate(self.names)}
        self._contents: dict[int, Content] = {}
        self._texts: dict[int, Sequence[str]] = {}

    @property
    def width(self) -> int:
        return len(self.cells)

    def find(self, name: str) -> int:
        return self._places[find_column(name, self._places)]

    def named_by(self, *options: str) -> list[int]:
        """The columns that these options name, or match by a pattern in a list."""
        names = chain.from_iterable(
            [find_column(g, self._places)] if isinstance(g, str) else find_columns(g, self._places)
            for g in map(self.request.option, options)
            if g is not None
        )
        return list(dict.fromkeys(map(self.find, names)))

    def content(self, column: int) -> Content:
        if column not in self._contents:
            cells = self.cells[column]
            self._contents[column] = (
                read_numbers(cells, self.spelling)
                if isinstance(cells, np.ndarray)
                else read_cells(cells, self.spelling)
            )
        return self._contents[column]

    def is_numeric(self, *columns: int) -> bool:
        return all(self.content(column).values.dtype != object for column in columns)

    def text(self, column: int) -> Sequence[str]:
        """The column as typed: 007 keeps its zeros, and NA is a name."""
        cells = self.cells[column]
        if not isinstance(cells, np.ndarray):
            return cells
        if column not in self._texts:
            self._texts[column] = (
                self._retype(column)
                if self._retype
                else [as_text(number, exact=True) for number in cells.tolist()]
            )
        return self._texts[column]

    def distinct(self, column: int) -> set[str]:
        if column not in self._distinct:
            self._distinct[column] = set(self.text(column))
        return self._distinct[column]

    def input_text(
        self, columns: Mapping[str, Column], renamed: Mapping[str, str] | None = None
    ) -> InputText:
        """For those of the sheet's `columns` that it has the text of.

        A decimal comma becomes a point: beside the added columns, 1.234 would read wrongly.
        """

        def has_text(column: int) -> bool:
            return not isinstance(self.cells[column], np.ndarray) or self._retype is not None

        def read(names: Sequence[str]) -> list[Any]:
            places = [own[name] for name in names]
            typed = {c: self.text(c) for c in places}
            if self.spelling.mark == ",":
                typed |= {c: _with_points(typed[c]) for c in places if self.is_numeric(c)}
            return list(typed.values())

        known = (c for c, name in enumerate(self.names) if name in columns and has_text(c))
        own = {(renamed or {}).get(self.names[c], self.names[c]): c for c in known}
        loaded = {name: columns[self.names[c]] for name, c in own.items()}
        if self.retype_all and self.spelling.mark != ",":
            return InputText(loaded, partial(_retyped, own, self.cells, self.retype_all))
        return InputText(loaded, read)

    def numbers(self, column: int, hints: Iterable[str] = ()) -> Floats:
        """The column as numbers, or an error that names the cell that is none."""
        content = self.content(column)
        if content.values.dtype == object and not content.fault:
            content = read_cells(self.text(column), self.spelling, codes=False)
        if content.fault:
            row, problem, hint = content.fault
            above = ["if the header is further down, add skip="] if self.line and row < 3 else []
            raise self.error(row, column, problem, [hint, *hints, *above])
        if content.values.dtype == object:
            words = (c is not None and not numerals.is_number(c) for c in content.values)
            row = int(np.argmax(list(words)))
            raise self.error(row, column, f'"{content.values[row]}" is not a number', hints)
        if content.note and not any(" read as " in note for note in self.request.notes):
            self.request.notes.append(f'{content.note} (else add decimal=",")')
        return content.values

    def block(self, columns: Sequence[int]) -> Floats:
        """These columns side by side, all finite or gaps."""
        block = _stack([self.numbers(c, self._role_hints(c)) for c in columns], self.n)
        infinite = np.isinf(block)
        if infinite.any():
            row, place = divmod(int(infinite.argmax()), len(columns))
            cell = self.text(columns[place])[row]
            hint = f'if it marks a gap, add na=["{cell}"]'
            raise self.error(row, columns[place], f'"{cell}" is not a finite number', [hint])
        return block

    def place(self, row: int) -> str:
        if self.line is None:
            return f"{self.name}, row {row + 1}"
        return f"{self.request.origin.name}, line {self.line(row)}"

    def error(self, row: int, column: int, problem: str, hints: Iterable[str] = ()) -> CdotError:
        return CdotError(f"{self.place(row)}, column {self.names[column]}: {problem}", None, hints)

    def _role_hints(self, column: int) -> Iterable[str]:
        ignore = f'ignore=["{self.names[column]}"]'
        yield f"if the column measures nothing, add {ignore}, or name it in categorical= or id="


def _retyped(
    places: Mapping[str, int],
    cells: Sequence[Cells],
    retype_all: Callable[[Sequence[int]], Sequence[Any]],
    names: Sequence[str],
) -> list[Any]:
    """This holds no sheet, so the bytes of a large file can be freed."""
    numeric = [places[name] for name in names if isinstance(cells[places[name]], np.ndarray)]
    found = dict(zip(numeric, retype_all(numeric), strict=True))
    return [found.get(places[name], cells[places[name]]) for name in names]


def find_spelling(request: Request, sample: Iterable[str], separator: str = "") -> Spelling:
    given = request.option("decimal")
    na = frozenset(map(as_text, request.option("na") or ()))
    return Spelling(na, given or numerals.evident_mark(sample), bool(given), separator)


def distinct_names(header: Sequence[str]) -> list[str]:
    """x, x and a blank become x, x_2 and column3."""
    taken = set(header)
    copies: dict[str, int] = {}
    names = []
    for place, given in enumerate(header, 1):
        name = stem = given or f"column{place}"
        if stem in copies or (not given and stem in taken):
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem}_{copies[stem]}"
        copies.setdefault(stem, 1)
        taken.add(name)
        names.append(name)
    return names


def column_views(names: Sequence[str], block: Floats) -> dict[str, Column]:
    return dict(zip(names, block.T, strict=True))


def _with_points(cells: Sequence[str]) -> list[str]:
    """1.234,50 € becomes 1234.50 €."""
    return re.sub(r"\.(?=\d)", "", "\0".join(cells)).replace(",", ".").split("\0")


def _starts_unnamed(header: Sequence[str]) -> bool:
    """R and pandas give their row names no heading."""
    return len(header) > 1 and header[0] in ("", "Unnamed: 0") and header[1] != ""


def _sample(cells: Sequence[Cells]) -> Iterable[str]:
    return chain.from_iterable(c[:1000] for c in cells if not isinstance(c, np.ndarray))


def _stack(columns: Sequence[Floats], n: int) -> Floats:
    """One row-major block; the very one that the columns are views of, if there is one."""
    whole = columns[0].base if columns and n > LONG_COLUMN else None
    if isinstance(whole, np.ndarray) and whole.shape == (n, len(columns)):
        starts = [column.ctypes.data - whole.ctypes.data for column in columns]
        if whole.flags.c_contiguous and starts == list(range(0, 8 * len(columns), 8)):
            return whole
    block = np.empty((n, len(columns)))
    for start in range(0, n, STACKED_ROWS):
        rows = slice(start, start + STACKED_ROWS)
        for place, column in enumerate(columns):
            block[rows, place] = column[rows]
    return block


def _no_rows_hints(header: Sequence[str] | None) -> list[str]:
    return ["if its only line is not a header, add header=false"] if header else []
