"""Tables as R and pandas print them, where names may hold blanks and only position parts cells."""

from __future__ import annotations

import re
from collections.abc import Sequence

from clang_dsl.data.readers.numerals import is_number


def is_printed(lines: Sequence[str]) -> bool:
    """Whether the lines are equally long, but do not have equally many words."""
    lines = [line.rstrip("\n") for line in lines if line.strip()]
    even = len(lines) > 2 and len(set(map(len, lines))) == 1
    return even and len({len(line.split()) for line in lines}) > 1 and not set('\t"') & {*lines[1]}


def with_tabs(lines: Sequence[str]) -> list[str] | None:
    """The lines cut wherever all have a blank, if that gives a full table with a header."""
    if not is_printed(lines):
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
    if not all(all(row) and any(map(is_number, row)) for row in rows):
        return None
    if any(len(words := cell.split()) > 1 and all(map(is_number, words)) for cell in rows[0]):
        return None
    return ["\t".join(line[a:b] for a, b in spans) if line.strip() else "" for line in lines]
