"""Finding columns by name, and reading one as categories or as text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.dataset import Column, find_column, is_text
from clang_dsl.errors import CdotError, listing


class Levels(NamedTuple):
    names: list[str]
    codes: Ints  # -1 for a gap


def find_columns(wanted: Iterable[str], names: Sequence[str] | Mapping[str, object]) -> list[str]:
    """The columns that a list names. In a name that no column has, `*` stands for any text.

    As with a name, case is ignored only if nothing matches as typed: `A*` is A1 and A2, not age.
    """
    found = []
    for name in wanted:
        if "*" not in name or name in names:
            found.append(find_column(name, names))
            continue
        pattern = name.replace("[", "[[]").replace("?", "[?]")
        matches = [other for other in names if fnmatchcase(other, pattern)] or [
            other for other in names if fnmatchcase(other.casefold(), pattern.casefold())
        ]
        if not matches:
            hints = [f"the columns are {listing(list(names))}"]
            raise CdotError(f'no column matches "{name}"', hints=hints)
        found += matches
    return list(dict.fromkeys(found))


def cells_at(column: Column, rows: Ints | Sequence[int]) -> Column:
    """The cells at these rows, with a gap for -1."""
    return np.append(column, np.array(None) if is_text(column) else np.nan)[rows]


def levels(column: Column) -> Levels:
    """The distinct values of a column, sorted, and each row's place among them."""
    if is_text(column):
        cells = column.tolist()
        names = sorted(set(cells) - {None})
        place = {None: -1} | {name: code for code, name in enumerate(names)}
        return Levels(names, np.fromiter(map(place.__getitem__, cells), np.intp, len(cells)))
    known = ~np.isnan(column)
    values, found = np.unique(column[known], return_inverse=True)
    codes = np.full(len(column), -1)
    codes[known] = found
    return Levels([as_text(value) for value in values.tolist()], codes)


def as_text(value: object, exact: bool = False) -> str:
    """A cell as a person would write it: `3`, not `3.0`; nothing for a gap.

    A fraction is rounded to 15 digits, which hides the noise of arithmetic, unless `exact`.
    """
    if isinstance(value, str):
        return str(value)
    if value is None or (isinstance(value, float | np.floating) and value != value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0") if exact else f"{value + 0.0:.15g}"
    return str(value).removesuffix(" 00:00:00")
