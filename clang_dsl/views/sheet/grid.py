"""Which cells of a grid each panel covers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from clang_dsl.errors import CdotError


class Cells(NamedTuple):
    rows: range
    columns: range


def cells_of(names: Sequence[str], across: int) -> dict[str, Cells]:
    """Names fill the rows in turn. A repeated one spans its cells. The last fills its row."""
    names = [*names, *[names[-1]] * (-len(names) % across)]
    cells = {}
    for name in dict.fromkeys(names):
        rows, columns = zip(
            *(divmod(at, across) for at, it in enumerate(names) if it == name), strict=True
        )
        own = Cells(range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1))
        if len(own.rows) * len(own.columns) != len(rows):
            hints = ["a repeated name spans its cells: `[a, b, a, c] across=2` makes `a` tall"]
            raise CdotError(f"the cells of `{name}` do not make a rectangle", hints=hints)
        cells[name] = own
    return cells
