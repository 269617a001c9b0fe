"""Finding a square matrix, or one triangle of it, in a sheet."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.readers.infer import roles
from clang_dsl.data.readers.sheet.cells import Holds
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.errors import CdotError, counted, listing

NUMERIC = (Holds.NUMBERS, Holds.NOTHING, Holds.FAULT)


class Square(NamedTuple):
    values: Floats  # n × n, with the columns in the rows' order and NaN for a gap
    ids: Sequence[str] | None
    certain: bool  # its names or its shape show that it relates objects to each other
    key: int | None = None  # the sheet's column of names
    others: Sequence[int] = ()  # its columns beside the matrix

    def id_of(self, row: int) -> str:
        return self.ids[row] if self.ids else str(row + 1)


def find_square(sheet: Sheet, wanted: bool) -> Square | None:
    """`wanted`: the user said that it is a matrix, so anything else is an error."""
    if not wanted and not sheet.n // 2 <= sheet.width <= 2 * sheet.n + 8:
        return None
    key = _names_column(sheet)
    aside = {key, *sheet.named_by("ignore", "truth", "categorical"), *roles.saved_columns(sheet)}
    if key is None and sheet.width > sheet.n and sheet.content(0).holds is Holds.NOTHING:
        aside.add(0)
    rows = None if key is None else sheet.text(key)
    named = set(rows or ())
    numeric = sheet.named_by("columns") or [
        c
        for c in range(sheet.width)
        if c not in aside and (sheet.content(c).holds in NUMERIC or sheet.names[c] in named)
    ]
    columns = [sheet.header[c] for c in numeric] if sheet.header else None
    shared = len(named & set(columns or ()))
    alike = shared > 1 and 2 * shared > max(sheet.n, len(numeric)) and not _are_numbers(named)
    if (
        numeric
        and abs(len(numeric) - sheet.n) <= 1
        and (wanted or alike or _is_clean(sheet, numeric))
    ):
        block = sheet.block(numeric)
        square = _from_triangle(block, rows, columns, sheet, wanted or alike)
        square = square or _from_block(block, rows, columns, alike)
        if square:
            others = sorted(set(range(sheet.width)) - {key, *numeric})
            return square._replace(key=key, others=others)
    if wanted and sheet.width == 1 and (square := _from_condensed(sheet.block([0]).ravel())):
        return square
    if alike:
        raise _mismatch(sheet, rows or (), columns or ())
    if wanted:
        shape = f"{counted(sheet.n, 'row')} and {counted(len(numeric), 'column')} of numbers"
        hints = ["id= names a column of row names, and header= says whether there is a header"]
        raise CdotError(f"{sheet.name} is not a square matrix: it has {shape}", hints=hints)
    return None


def _is_clean(sheet: Sheet, columns: Sequence[int]) -> bool:
    """Faults are left for the table reader, which knows whether the column matters."""
    return sheet.n > 1 and sheet.is_numeric(*columns)


def _are_numbers(names: set[str]) -> bool:
    """Rows and columns that are both numbered need not be the same things."""
    return all(name.isdigit() for name in names)


def _names_column(sheet: Sheet) -> int | None:
    if sheet.request.option("id") is not None:
        return roles.find_id(sheet)
    if sheet.has_index or roles.is_key(sheet, 0):
        return 0
    text = [c for c in range(sheet.width) if sheet.content(c).holds not in NUMERIC]
    if text:
        header = set(sheet.names)
        named = max(text[:5], key=lambda c: len(header.intersection(sheet.text(c))))
        if named == 0 or header.intersection(sheet.text(named)):
            return named
    if sheet.header and sheet.width > sheet.n:
        names = set(map(_key, sheet.text(0)))
        if names <= set(map(_key, sheet.header[1:])) or roles.identifies(sheet, 0):
            return 0
    return None


def _key(name: str) -> str:
    """R writes the column of "1 a" as X1.a."""
    return re.sub(r"^x(?=\d)|[\W_]", "", name.casefold())


def _from_block(
    block: Floats, rows: Sequence[str] | None, columns: Sequence[str] | None, alike: bool
) -> Square | None:
    if len(block) != block.shape[1]:
        return None
    if rows is None or columns is None:
        return Square(block, rows or columns, certain=False)
    for ours, theirs in ((rows, columns), (map(_key, rows), map(_key, columns))):
        ours, theirs = list(ours), list(theirs)
        place = {name: column for column, name in enumerate(theirs)}
        if ours != theirs and (len(place) < len(theirs) or set(ours) != place.keys()):
            continue
        ordered = block if ours == theirs else block[:, [place[name] for name in ours]]
        return Square(ordered, rows, certain=len(rows) > 1 and not _are_numbers(set(ours)))
    return None if alike else Square(block, rows, certain=False)


def _from_triangle(
    block: Floats,
    rows: Sequence[str] | None,
    columns: Sequence[str] | None,
    sheet: Sheet,
    certain: bool,
) -> Square | None:
    """Lower or upper, with or without its diagonal, however its rows are aligned."""
    if len(block) > 1 and not np.isnan(block[[0, -1]]).any():
        return None
    filled = ~np.isnan(block)
    counts = filled.sum(axis=1)
    longest = int(counts.max())
    lower = counts[0] < counts[-1]
    rising = counts if lower else counts[::-1]
    unrelated = rows and columns and set(rows).isdisjoint(columns)  # then gaps may be a coincidence
    if (
        len(counts) < (2 if certain else 4 if unrelated else 3)
        or rising[0] > 1
        or (np.diff(rising) != 1).any()
    ):
        return None
    if (filled[:, 1:] & ~filled[:, :-1]).sum(axis=1).max(initial=0) > 1:
        return None  # scattered gaps
    numbers = block[filled]
    ends = np.cumsum(counts[counts > 0])
    edge = numbers[ends - 1 if lower else ends - counts[counts > 0]]
    most_names = max(len(rows or ()), len(columns or ()))
    if rows and columns:
        with_diagonal = rising[0] == 1 and _key(rows[0]) == _key(columns[0])
        with_diagonal |= rising[0] == 1 and not edge.any()
    elif most_names:
        with_diagonal = most_names == longest
    else:
        with_diagonal = rising[0] == 1 and (edge == edge[0]).all()
        with_diagonal &= edge[0] == 0 or edge[0] == numbers.max()
    n = longest + (not with_diagonal)
    if not rows and most_names > n:
        return None  # a table, of which some columns are empty
    values = np.full((n, n), np.nan)
    half = np.tri(n, k=0 if with_diagonal else -1, dtype=bool)
    values[half if lower else half.T] = numbers
    return Square(values, _triangle_ids(rows, columns, n, lower, sheet), certain=True)


def _from_condensed(numbers: Floats) -> Square | None:
    """The upper triangle row by row, as SciPy's `pdist` and R's `dist` hold it."""
    n = math.isqrt(2 * len(numbers)) + 1
    if n * (n - 1) != 2 * len(numbers):
        return None
    values = np.full((n, n), np.nan)
    values[~np.tri(n, dtype=bool)] = numbers
    return Square(values, None, certain=True)


def _triangle_ids(
    rows: Sequence[str] | None, columns: Sequence[str] | None, n: int, lower: bool, sheet: Sheet
) -> Sequence[str] | None:
    if not (rows and columns):
        return rows or columns
    # R leaves out the row that would be empty.
    with_empty_row = [columns[0], *rows] if lower else [*rows, columns[-1]]
    ids = list(rows) if len(rows) == n else with_empty_row
    known = set(map(_key, ids))
    listed = [key for key in map(_key, columns) if key in known]
    if listed != [key for key in map(_key, ids) if key in set(listed)][: len(listed)]:
        raise CdotError(
            f"{sheet.name} is a triangle whose rows and columns are in different orders",
            hints=["give both in one order, or give the whole matrix"],
        )
    return ids


def _mismatch(sheet: Sheet, rows: Sequence[str], columns: Sequence[str]) -> CdotError:
    sides = (("column", rows, set(columns)), ("row", columns, set(rows)))
    lone = [(side, [name for name in names if name not in other]) for side, names, other in sides]
    causes = [f"there is no {side} for {listing(names, 3)}" for side, names in lone if names]
    return CdotError(
        f"{sheet.name} looks like a matrix, but {', and '.join(causes) or 'a name is repeated'}",
        hints=["give each name one row and one column, or add kind=table for a table of features"],
    )
