"""Files of constraints: two ids on each line, and perhaps a weight."""

from __future__ import annotations

import math
from collections.abc import Container
from pathlib import Path

from clang_dsl.data.readers import dispatch
from clang_dsl.data.readers.infer import pairlists
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.errors import CdotError, listing
from clang_dsl.host import Host

Pair = tuple[str, str, float | None, int]


def read_pairs(origin: Origin, host: Host, folder: Path, known: Container[str]) -> list[Pair]:
    """Each pair with its weight, if any, and its line. `known` tells a header from a pair."""
    request = Request(origin, {"kind": "edges"}, host, folder, [], known)
    sheet = dispatch.read_sheet(request)
    columns = pairlists.named_pairs(sheet) or pairlists.first_columns(sheet)
    _pass_over(sheet, sorted(set(range(int(sheet.has_index), sheet.width)) - set(columns[:3])))
    weights = (
        [math.nan] * sheet.n if columns.number is None else sheet.numbers(columns.number).tolist()
    )
    pairs = []
    for row, (a, b) in enumerate(
        zip(sheet.text(columns.first), sheet.text(columns.second), strict=True)
    ):
        if not (a and b):
            raise CdotError(f"{sheet.place(row)}: a pair needs two ids")
        weight = weights[row]
        if weight <= 0 or weight == math.inf:
            hint = "a weight is a number above 0; leave it empty for a hard constraint"
            raise CdotError(f"{sheet.place(row)}: the weight is {weight:g}", hints=[hint])
        line = sheet.line(row) if sheet.line else row + 1
        pairs.append((a, b, None if math.isnan(weight) else weight, line))
    if request.notes:
        host.say(f"read {request.name}: {'; '.join(request.notes)}")
    return pairs


def _pass_over(sheet: Sheet, columns: list[int]) -> None:
    """Other columns are remarks, unless they say that the pairs are of two sorts."""
    for column in columns:
        sorts = {cell.lower()[:4] for cell in sheet.text(column)}
        if {"must", "cann"} <= sorts or {"ml", "cl"} <= sorts or {"true", "fals"} <= sorts:
            raise CdotError(
                f"the column {sheet.names[column]} of {sheet.name} mixes two sorts of pair",
                hints=["keep the pairs for mustlink and those for cannotlink in separate files"],
            )
    if columns:
        sheet.request.notes.append(f"left out {listing([sheet.names[c] for c in columns])}")
