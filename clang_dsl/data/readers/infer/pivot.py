"""`pivot=`: a long table, with a line for each value, as a wide one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.readers.infer import measurements, sentinels
from clang_dsl.data.readers.infer.pairlists import note_lookalikes
from clang_dsl.data.readers.sheet.cells import Holds
from clang_dsl.data.readers.sheet.sheet import Cells, Declared, Sheet
from clang_dsl.errors import CdotError, counted, listing
from clang_dsl.limits import require_memory

#: Dates whose spelling does not sort. Those that start with the year do.
DATE_FORMATS = (
    *("%b", "%B", "%b %Y", "%B %Y", "%b-%y", "%b-%Y", "%m/%Y", "%d %b %Y", "%d-%b-%y", "%d.%m.%Y"),
    *("%b %d, %Y", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
)
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()


def widened(long: Sheet) -> Sheet:
    """A row for each id. Other columns stay, as no features, where each id has one value."""
    request = long.request
    key, across, measured = _columns(long)
    (ids, rows), (names, places) = _numbered(long, key), _numbered(long, across)
    note_lookalikes(long, ids, "rows")
    note_lookalikes(long, names, "columns")
    cells = rows * len(names) + places
    _refuse_repeats(long, cells, key, across)
    numbers = long.block([measured])
    sentinels.refuse(long, [measured], numbers)
    require_memory(24 * len(ids) * len(names), f"{len(ids):,} rows of {len(names):,} columns")
    block = np.full((len(ids), len(names)), 0.0 if request.option("kind") == "counts" else np.nan)
    block[rows, places] = numbers[:, 0]
    firsts = np.unique(rows, return_index=True)[1]
    others = [c for c in range(long.width) if c not in (key, across, measured)]
    steady = [c for c in others if _is_steady(long.cells[c], firsts[rows])]
    order = _natural_order(long, across, names, places)
    request.notes.append(
        f"{long.names[measured]} by {long.names[across]}, from {counted(long.n, 'line')}"
    )
    if varying := [long.names[c] for c in others if c not in steady]:
        request.notes.append(f"dropped {listing(varying, 4)} (several values for one id)")
    options = {"id": long.names[key], "kind": request.option("kind") or "table"}
    wide = Sheet(
        request.with_options(**options, value=long.names[measured]),
        [*(long.names[c] for c in (key, *steady)), *(names[place] for place in order)],
        [ids, *(_at(long.cells[c], firsts) for c in steady), *(block[:, place] for place in order)],
        long.spelling,
    )
    numeric = [c for c in range(1, len(steady) + 1) if wide.is_numeric(c)]
    wide.declared = {wide.names[c]: Declared.REMARK for c in numeric}
    wide.declared |= dict.fromkeys(wide.names[len(steady) + 1 :], Declared.MEASUREMENT)
    return wide


def _columns(sheet: Sheet) -> tuple[int, int, int]:
    """The id, the pivot and the value. One that is not named must be the only candidate."""
    given = {name: sheet.named_by(name) for name in ("id", "pivot", "value")}
    if len(sheet.named_by(*given)) < sum(map(len, given.values())):
        raise CdotError("id=, pivot= and value= must name three different columns")
    free = [c for c in range(sheet.width) if c not in sheet.named_by(*given)]
    numeric = [c for c in free if sheet.content(c).holds in (Holds.NUMBERS, Holds.FAULT)]
    measured = [c for c in numeric if measurements.judge(sheet, c)[0] is measurements.Use.FEATURE]
    value = given["value"] or measured
    key = given["id"] or [c for c in free if c not in value]
    for option, found, role in (("value", value, "fills the cells"), ("id", key, "names the rows")):
        if len(found) != 1:
            choices = listing([sheet.names[c] for c in found or free]) or "none is left"
            raise CdotError(
                f"pivot= needs to know which column of {sheet.name} {role}",
                hints=[f"add {option}=, with one of: {choices}"],
            )
    return key[0], given["pivot"][0], value[0]


def _numbered(sheet: Sheet, column: int) -> tuple[list[str], Ints]:
    """The different cells in order of appearance, and each line's place among them."""
    cells = sheet.text(column)
    place = {cell: number for number, cell in enumerate(dict.fromkeys(cells))}
    if "" in place:
        raise sheet.error(cells.index(""), column, "the cell is empty, so its value has no place")
    return list(place), np.fromiter(map(place.__getitem__, cells), np.intp, sheet.n)


def _refuse_repeats(sheet: Sheet, cells: Ints, key: int, across: int) -> None:
    order = np.argsort(cells, kind="stable")
    if len(again := order[1:][np.diff(cells[order]) == 0]):
        row = int(again.min())
        pair = " and ".join(f"{sheet.names[c]} {sheet.text(c)[row]}" for c in (key, across))
        raise CdotError(
            f"{sheet.place(row)}: {pair} come together a second time",
            hints=["pivot= takes one line for each pair: sum or average the repeats first"],
        )


def _is_steady(cells: Cells, firsts: Ints) -> bool:
    """Whether each line has the same cell as the first line of its id."""
    if isinstance(cells, np.ndarray):
        return np.array_equal(cells, cells[firsts], equal_nan=True)
    return all(cell == cells[first] for cell, first in zip(cells, firsts.tolist(), strict=True))


def _at(cells: Cells, rows: Ints) -> Cells:
    return cells[rows] if isinstance(cells, np.ndarray) else [cells[row] for row in rows.tolist()]


def _natural_order(sheet: Sheet, column: int, names: Sequence[str], places: Ints) -> list[int]:
    """Numbers by size, dates by the calendar, and other text by its letters and numbers."""
    everyone = range(len(names))
    if sheet.is_numeric(column):
        firsts = np.unique(places, return_index=True)[1]
        return np.argsort(sheet.content(column).values[firsts], kind="stable").tolist()
    days = [
        [n for n, day in enumerate(WEEKDAYS) if name.lower() in (day, day[:3])] for name in names
    ]
    if all(days):
        return sorted(everyone, key=days.__getitem__)
    orders = set()
    for format_ in DATE_FORMATS:
        with suppress(ValueError):
            dates = [datetime.strptime(name, format_) for name in names]
            orders.add(tuple(sorted(everyone, key=dates.__getitem__)))
    if orders:  # where day and month cannot be told apart, the file's order stands
        return list(orders.pop() if len(orders) == 1 else everyone)
    parts = [re.split(r"(\d{1,30}(?:\.\d+(?![.\d]))?)", name.casefold()) for name in names]
    keys = [[float(part) if at % 2 else part for at, part in enumerate(name)] for name in parts]
    return sorted(everyone, key=keys.__getitem__)
