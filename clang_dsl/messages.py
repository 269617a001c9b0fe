"""The events that a run reports. Front ends turn them into text, and nothing reads that back."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Protocol


class Event(Protocol):
    """Something for the user to read. `str(event)` is its text."""

    @property
    def is_essential(self) -> bool:
        """Whether it is printed even with -q."""


class Note(NamedTuple):
    """A remark on what was done. `host.say("text")` makes one."""

    text: str

    @property
    def is_essential(self) -> bool:
        return False

    def __str__(self) -> str:
        return self.text


class CautionKind(Enum):
    NO_STRUCTURE = "no_structure"
    UNSTABLE = "unstable"
    DOMINANT_COLUMN = "dominant_column"
    OUTLIER_CLUSTERS = "outlier_clusters"
    BROKEN_CONSTRAINT = "broken_constraint"
    UNKNOWN_LANGUAGE = "unknown_language"


class Caution(NamedTuple):
    """A reason not to trust the result."""

    kind: CautionKind
    sentence: str

    @property
    def is_essential(self) -> bool:
        return True

    def __str__(self) -> str:
        return f"caution: {self.sentence}"


class Table(NamedTuple):
    """Cells are text, numbers, or None for a gap."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    is_essential: bool = True  # False if no `report` asked for it

    def cells(self) -> list[list[str]]:
        return [[shown(cell) for cell in row] for row in self.rows]

    def numeric(self) -> list[bool]:
        """For each column, whether it holds no text, and so aligns to the right."""
        columns = range(len(self.header))
        return [not any(isinstance(row[at], str) for row in self.rows) for at in columns]

    def lines(self) -> list[str]:
        """The header and the rows, aligned and indented."""
        grid = [list(self.header), *self.cells()]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        sides = [str.rjust if numeric else str.ljust for numeric in self.numeric()]
        lines = [
            "  ".join(
                align(cell, size) for align, cell, size in zip(sides, row, widths, strict=True)
            )
            for row in grid
        ]
        return [f"  {line}".rstrip() for line in lines]

    def __str__(self) -> str:
        return "\n".join([self.title, *self.lines()])


Message = str | Event


def shown(cell: object) -> str:
    """A value for people to read: a number gets about six digits, and a gap is blank."""
    if isinstance(cell, float):
        if math.isnan(cell):
            return ""
        if 1e4 <= abs(cell) < 1e15:
            return f"{cell:,.2f}".removesuffix(".00")
        return f"{cell + 0.0:.6g}" if abs(cell) >= 10 else f"{cell + 0.0:.4g}"
    return "" if cell is None else " ".join(str(cell).splitlines())
