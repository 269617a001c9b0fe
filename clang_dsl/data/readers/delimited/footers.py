"""What stands under a table: rows of totals or means, and footnotes."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from clang_dsl.data.dataset import Column, is_text
from clang_dsl.data.readers.delimited.headers import Row, filled
from clang_dsl.data.readers.delimited.layout import Layout
from clang_dsl.data.readers.delimited.records import Record
from clang_dsl.data.readers.sheet.cells import Spelling, read_cells
from clang_dsl.data.readers.sheet.numerals import is_number, parse

MOST_FOOTNOTES = 10
LEAST_SUMMED = 2  # rows
STATISTICS: dict[str, Callable[[Column], Any]] = {
    **dict.fromkeys(("total", "totals", "grand total", "sum", "all", "summe", "gesamt"), np.sum),
    **dict.fromkeys(("mean", "average", "avg"), np.mean),
    **dict.fromkeys(("sd", "std", "stdev", "std dev"), lambda values: np.std(values, ddof=1)),
    "median": np.median,
}


def footer_start(rows: Sequence[Record], layout: Layout, spelling: Spelling) -> int:
    end = footnotes_start(rows, layout)
    for start in range(summaries_start(rows[:end]), end):
        columns = {
            c: read_cells(["".join(row.cells[c : c + 1]) for row in rows[:start]], spelling).values
            for c in layout.numeric
        }
        if all(sums_up(row.cells, columns, spelling) for row in rows[start:end]):
            return start
    return end


def footnotes_start(rows: Sequence[Record], layout: Layout) -> int:
    end = len(rows)
    if layout.width < 2:
        return end
    while end > max(1, len(rows) - MOST_FOOTNOTES) and _is_lone_text(rows[end - 1].cells):
        end -= 1
    while end < len(rows) and not _starts_footnotes(rows[end], rows[end - 1], layout):
        end += 1
    return end


def summaries_start(rows: Sequence[Record]) -> int:
    """Where the last rows begin that are called Total, Mean or the like."""
    end = len(rows)
    while end > LEAST_SUMMED and filled(cells := rows[end - 1].cells) > 1 and label(cells):
        end -= 1
    return end


def label(cells: Row) -> str | None:
    """The statistic that a row is named after."""
    name = next(filter(None, cells), "").lower().rstrip(":")
    return name if name in STATISTICS else None


def sums_up(cells: Row, columns: Mapping[int, Column], spelling: Spelling) -> bool:
    """Total is also a name, so the numbers must agree."""
    statistic = STATISTICS[label(cells) or ""]
    agree = []
    for place, column in columns.items():
        cell = "".join(cells[place : place + 1])
        numeral = parse(cell, spelling.mark or ".")
        known = column[:0] if is_text(column) else column[~np.isnan(column)]
        if numeral and numeral.value and len(known) > 1:
            decimals = len(cell.partition(spelling.mark or ".")[2])
            rounding = 10.0**-decimals / 2 if decimals else 0
            expected = statistic(known)
            agree.append(math.isclose(numeral.value, expected, rel_tol=0.005, abs_tol=rounding))
    # A row of totals may hold rates as well, but one mean can agree by chance.
    return any(agree) if statistic is np.sum else 2 * sum(agree) > len(agree)


def _is_lone_text(cells: Row) -> bool:
    return filled(cells) == 1 and not is_number("".join(cells))


def _starts_footnotes(row: Record, above: Record, layout: Layout) -> bool:
    """A name with no values is still a row; a sentence, or anything set apart, is not."""
    text = "".join(row.cells)
    if filled(above.cells) < 2:
        return False
    set_apart = row.line > above.line + 1 and " " in text
    sentence = ": " in text or text.startswith(("*", "(", "©"))
    misplaced = " " in text and (len(row.cells) < layout.least or 0 in layout.numeric)
    uncomputed = text.lower() == "total"  # over formulas that were saved without their values
    return set_apart or sentence or uncomputed or (misplaced and bool(row.cells[0]))
