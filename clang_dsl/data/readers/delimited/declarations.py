"""Rows under a header in which a program describes its columns: Orange's, and survey tools'."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from clang_dsl.data.readers import vocabulary
from clang_dsl.data.readers.delimited import stacked_headers
from clang_dsl.data.readers.delimited.headers import Row
from clang_dsl.data.readers.sheet.sheet import Declared

ORANGE_TYPES = {
    **dict.fromkeys(("c", "continuous"), Declared.MEASUREMENT),
    **dict.fromkeys(("d", "discrete"), Declared.CATEGORY),
    **dict.fromkeys(("s", "string", "text", "t", "time", "basket"), Declared.REMARK),
}
ORANGE_FLAGS = {
    **dict.fromkeys(("c", "class"), Declared.CLASS),
    **dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), Declared.REMARK),
}
NO_PARTS = ("Response", "Open-Ended Response")


class Declarations(NamedTuple):
    rows: int  # how many rows they take
    header: list[str]
    roles: dict[str, Declared]


def find(header: list[str], rows: Sequence[Row]) -> Declarations | None:
    """`rows` are the rows under the header that are not blank."""
    if len(rows) < 2:
        return None
    found = _orange(header, rows) or _qualtrics(header, rows) or _survey_monkey(header, rows)
    return found if found and found.rows < len(rows) else None


def _orange(header: list[str], rows: Sequence[Row]) -> Declarations | None:
    """A row of types, in which a list of values means `d`; then a row of flags, often blank."""
    types = rows[0]
    words = {cell for cell in types if cell and " " not in cell}
    recur = (a == b != "" for row in rows[2:] for a, b in zip(types, row, strict=False))
    if not words or not words <= ORANGE_TYPES.keys() or len(rows) < 3 or any(recur):
        return None
    flags = [cell.split() for cell in rows[1]]
    roles = {
        name: ORANGE_TYPES.get(cell, Declared.CATEGORY)
        for name, cell in zip(header, types, strict=False)
        if cell
    }
    flagged = all(cell[0] in ORANGE_FLAGS or "=" in cell[0] for cell in flags if cell)
    for name, cell in zip(header, flags if flagged else (), strict=False):
        if cell and cell[0] in ORANGE_FLAGS:
            roles[name] = ORANGE_FLAGS[cell[0]]
    return Declarations(1 + flagged, header, roles)


def _qualtrics(header: list[str], rows: Sequence[Row]) -> Declarations | None:
    """A row of questions, then mostly one of keys. Old files call the tool's columns V1, V2…"""
    questions, has_keys = rows[0], any(cell.startswith("ImportId", 2) for cell in rows[1])
    if not has_keys and not (
        vocabulary.survey_columns(questions) and len(questions) == len(header)
    ):
        return None
    pairs = zip(header, [*questions, *header[len(questions) :]], strict=False)
    names = [question if re.fullmatch(r"V\d+", name) else name for name, question in pairs]
    return Declarations(1 + has_keys, names, {})


def _survey_monkey(header: list[str], rows: Sequence[Row]) -> Declarations | None:
    """A row with the parts of each question; "Response" where it has none."""
    parts = ["" if cell in NO_PARTS else cell for cell in rows[0]]
    marks = sum(cell in NO_PARTS for cell in rows[0])
    is_marked = marks > 1 or (marks and vocabulary.squeezed(header[0]) == "respondentid")
    if (
        not is_marked
        or len(parts) != len(header)
        or any(c in NO_PARTS for r in rows[1:] for c in r)
    ):
        return None
    return Declarations(1, stacked_headers.joined(header, parts), {})
