"""What a run says: a line of text, or a table."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    """Cells are text, numbers, or None for a gap."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    asked: bool = True  # by `report`; otherwise it is a remark, which -q silences

    def cells(self) -> list[list[str]]:
        return [[shown(cell) for cell in row] for row in self.rows]

    def numeric(self) -> list[bool]:
        """For each column, whether it holds no text, and so aligns to the right."""
        columns = range(len(self.header))
        return [not any(isinstance(row[at], str) for row in self.rows) for at in columns]

    def __str__(self) -> str:
        grid = [list(self.header), *self.cells()]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        sides = [str.rjust if numeric else str.ljust for numeric in self.numeric()]
        lines = [
            "  ".join(
                align(cell, size) for align, cell, size in zip(sides, row, widths, strict=True)
            )
            for row in grid
        ]
        return "\n".join([self.title, *(f"  {line}".rstrip() for line in lines)])


Message = str | Table


def shown(cell: object) -> str:
    """A value for people to read: numbers get about six digits, and gaps nothing."""
    if isinstance(cell, float):
        if math.isnan(cell):
            return ""
        if 1e4 <= abs(cell) < 1e15:
            return f"{cell:,.2f}".removesuffix(".00")
        return f"{cell + 0.0:.6g}" if abs(cell) >= 10 else f"{cell + 0.0:.4g}"
    return "" if cell is None else " ".join(str(cell).splitlines())
