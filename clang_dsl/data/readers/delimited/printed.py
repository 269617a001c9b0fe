"""Tables as programs print them, to delimited lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from clang_dsl.data.readers.sheet.numerals import holds_several, is_number

BRACKETED = r"\s*[(\[]+\s*[-+.\d][-+.,\deE\s]*[)\]]+,?\s*"


def delimited(top: Sequence[str], lines: Iterable[str]) -> list[str] | None:
    """All the `lines` made plain, if the `top` ones show that they were printed."""
    top = [line.rstrip("\n") for line in top if line.strip()]
    if len(top) < 2:
        return None
    if top[0].lstrip()[0] in "([" and all(map(_is_point, top)):
        return [line.strip("()[], \t\n") for line in lines]
    equally_long = len(top) > 2 and len(set(map(len, top))) == 1
    if equally_long and set(top[1]).isdisjoint('\t";|') and len({len(t.split()) for t in top}) > 1:
        return _with_tabs(list(lines))
    return None


def _is_point(line: str) -> bool:
    """(1, 2) or [1 2]; but (12) is a negative number."""
    return bool(re.fullmatch(BRACKETED, line)) and not is_number(line.strip())


def _with_tabs(lines: Sequence[str]) -> list[str] | None:
    """R and pandas part cells by position alone, so names may hold blanks."""
    if len({len(line.rstrip("\n")) for line in lines if line.strip()}) > 1:
        return None
    header, *body = (line.rstrip("\n") for line in lines if line.strip())
    ink = "".join("x" if "".join(column).strip() else " " for column in zip(*body, strict=True))
    # Cells are flush right, so a column ends where its name does, or else with the row names.
    ends = [m.end() for m in re.finditer("x+", ink) if not header[m.end() : m.end() + 1].strip()]
    spans = list(zip([0, *ends], ends, strict=False))
    while len(spans) > 1 and (
        not header[: spans[1][1]].strip() or any(row[: spans[0][1]].isspace() for row in body)
    ):
        spans[:2] = [(0, spans[1][1])]  # these were the words of one name
    names, *rows = ([line[a:b].strip() for a, b in spans] for line in [header, *body])
    if len(names) < 2 or header[ends[-1] :].strip() or not all(names[1:]):
        return None
    if not all(all(row) and any(map(is_number, row)) and row[0][-1] != "," for row in rows):
        return None
    if any(map(holds_several, rows[0])):
        return None
    return ["\t".join(line[a:b] for a, b in spans) if line.strip() else "" for line in lines]
