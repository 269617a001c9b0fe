"""Lines of delimited text to records of cells."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from clang_dsl.data.formulas import unguarded
from clang_dsl.errors import CdotError

SPACES = " "  # any run of blanks
WIDE_SPACES = "  "  # two or more, so that a name may hold one
WHOLE_LINES = ""
WHOLE_CELLS = "\x1f"  # found in no text: one column, whose quotes may span lines
NO_BREAK = "\u00a0"


class Record(NamedTuple):
    line: int
    cells: list[str]


def split(lines: Iterable[str], separator: str, first_line: int, name: str) -> Iterator[Record]:
    """Every record, blank ones too, with the blanks around its cells removed."""
    if separator in (SPACES, WIDE_SPACES, WHOLE_LINES):
        rows: Iterable[tuple[int, list[str]]] = (
            (number, words(line, separator)) for number, line in enumerate(lines, first_line)
        )
    else:
        rows = _quoted_rows(lines, separator, first_line, name)
    for number, cells in rows:
        yield Record(number, tidied(cells))


def tidied(cells: Iterable[str]) -> list[str]:
    stripped = list(map(str.strip, cells))
    joined = "".join(stripped)
    if "'" in joined or NO_BREAK in joined:
        return [unguarded(cell.replace(NO_BREAK, " ")) for cell in stripped]
    return stripped


def words(line: str, separator: str) -> list[str]:
    line = line.strip()
    if separator == SPACES and '"' not in line:
        return line.split()
    if separator == WHOLE_LINES:
        cells = [line]
    elif separator == WIDE_SPACES:
        cells = re.split(r"\s{2,}|\t", line)
    else:
        cells = re.findall(r'"(?:[^"]|"")*"(?!\S)|\S+', line)
    return [cell[1:-1].replace('""', '"') if _is_quoted(cell) else cell for cell in cells]


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")


def _quoted_rows(
    lines: Iterable[str], separator: str, first_line: int, name: str
) -> Iterator[tuple[int, list[str]]]:
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document
    for cells in csv.reader(taking(), delimiter=separator, skipinitialspace=True):
        if len(taken) > 1 and not quotes_pair_up(taken, separator):
            raise CdotError(
                f"{name}, line {first_line}: a quote opens here and is not closed",
                hints=['close it; inside quotes, a quote is written twice: "5"" disk"'],
            )
        yield first_line, cells
        first_line += len(taken)
        taken.clear()


def quotes_pair_up(lines: Sequence[str], separator: str) -> bool:
    """A quote left open would swallow the rows after it."""
    closed = (re.sub(rf'" +(?={re.escape(separator)}|\s*$)', '"', line) for line in lines)
    try:
        return bool(
            list(csv.reader(closed, delimiter=separator, skipinitialspace=True, strict=True))
        )
    except csv.Error:
        return False
