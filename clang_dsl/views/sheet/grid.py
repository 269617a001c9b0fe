"""Which cells of a grid each panel covers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from clang_dsl.errors import CdotError

LETTERS = ascii_lowercase
MOST_CELLS = 144


class Cells(NamedTuple):
    rows: range
    columns: range


def usual_across(count: int, most: float) -> int:
    """Up to three in one row, and more in a square, if the page is wide enough for `most`."""
    return max(int(min(count if count <= 3 else math.ceil(math.sqrt(count)), most)), 1)


def cells_of(names: Sequence[str], across: int) -> dict[str, Cells]:
    """Names fill the rows in turn. A repeated one spans its cells. The last fills its row."""
    across = min(across, len(names))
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
