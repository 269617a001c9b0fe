"""Delimited text to records of cells, and which separator does that."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from clang_dsl.data.formulas import unguarded
from clang_dsl.data.readers.infer import vocabulary
from clang_dsl.data.readers.sheet.numerals import holds_several, is_number
from clang_dsl.errors import CdotError

SPACES = " "  # any run of blanks
WIDE_SPACES = "  "  # two or more, so that a name may hold one
WHOLE_LINES = ""
WHOLE_CELLS = "\x1f"  # found in no text: one column, whose quotes may span lines
NO_BREAK = "\u00a0"
NAMED_SEPARATORS = {
    "tab": "\t",
    "\\t": "\t",
    "space": SPACES,
    "comma": ",",
    "semicolon": ";",
    "none": WHOLE_LINES,
}
LIKELY_FIRST = "\t;|,"  # a comma may also be a decimal mark, or prose
JUDGED_LINES = 60
JUDGED_WIDTH = 2000  # characters of each


class Record(NamedTuple):
    line: int
    cells: list[str]


def split(lines: Iterable[str], separator: str, first_line: int, name: str) -> Iterator[Record]:
    """Every record, blank ones too, with the blanks around its cells removed."""
    if separator in (SPACES, WIDE_SPACES, WHOLE_LINES):
        rows: Iterable[tuple[int, list[str]]] = (
            (number, _words(line, separator)) for number, line in enumerate(lines, first_line)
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


def given_separator(word: str) -> str:
    separator = NAMED_SEPARATORS.get(word.lower(), word)
    if len(separator) > 1 or separator in ('"', "\n", "\r", "\0"):
        raise CdotError(
            f'"{word}" cannot be a separator', hints=["give one character, or tab, space or none"]
        )
    return separator


def find_separator(lines: Sequence[str], kind: str | None) -> str:
    """The separator that makes a table of the most lines in a row."""
    lines = [line.strip()[:JUDGED_WIDTH] for line in lines if line.strip()]
    lines = ([line for line in lines if not line.startswith(("#", "```"))] or lines)[:JUDGED_LINES]
    if _is_one_column_of_numbers(lines):
        return WHOLE_LINES
    fits = {separator: _fit(lines, separator, kind) for separator in LIKELY_FIRST}
    best = max(fits, key=fits.__getitem__)
    spaces = None if kind in ("strings", "documents") else _spaces(lines, kind)
    if fits[best] == (0, 0):
        padding = [s for s in ",;" if all(s in (line[0], line[-1]) for line in lines)]
        spanning = any(line[0] == '"' and line.count('"') % 2 for line in lines)
        whole = WHOLE_CELLS if spanning and _quotes_pair_up(lines, WHOLE_CELLS) else WHOLE_LINES
        return spaces or next(iter(padding), whole)
    return spaces if spaces and best == "," and _commas_are_in_numbers(lines) else best


def _commas_are_in_numbers(lines: Sequence[str]) -> bool:
    """As in `a 1,5 2,5`, but not in `Sample 1,5` or `a, 1, 2`."""
    words = [word for line in lines for word in line.split() if "," in word]
    several = sum(map(is_number, lines[-1].split()[:20])) > 1
    return several and all(is_number(word) and word[-1] != "," for word in words)


def _is_one_column_of_numbers(lines: Sequence[str]) -> bool:
    """Whether the only commas are those of 1,5 or 1,234."""
    numbers = all(is_number(line) and not re.search(r"\d \d", line) for line in lines[1:])
    return len(lines) > 1 and "," not in lines[0] and numbers


def _fit(lines: Sequence[str], separator: str, kind: str | None) -> tuple[int, int]:
    """The longest run of records with several cells, and how many of them are equally wide."""
    if not any(separator in line for line in lines):
        return 0, 0
    rows = list(csv.reader((f"{line}\n" for line in lines), delimiter=separator))
    runs = [list(run) for several, run in groupby(rows, lambda row: len(row) > 1) if several]
    run = max(runs, key=len, default=[])
    if not any(sum(map(bool, row)) > 1 for row in run):
        return 0, 0
    has_numbers = 2 * sum(any(is_number(c.strip()) for c in row[:20]) for row in run) >= len(run)
    like_prose = all(cell[:1] == " " for row in run for cell in row[1:]) and not has_numbers
    share = sum(map(len, runs)) / len(rows)
    if like_prose:
        columnar = len(set(map(len, run))) == 1 and len(run[0]) > 2
        columnar &= not any(character.isdigit() for character in "".join(run[0]))  # an address
        expected = kind not in ("strings", "documents") and (kind is not None or columnar)
        fits = share == 1 and (expected or _may_be_header([cell.strip() for cell in run[0]]))
    else:
        fits = share >= 0.5 or (len(run) > 1 and (has_numbers or run[-1] is rows[-1]))
    return (len(run), max(Counter(map(len, run)).values())) if fits else (0, 0)


def _may_be_header(names: Sequence[str]) -> bool:
    in_lower_case = all(name.isidentifier() and name.islower() for name in names)
    return in_lower_case or vocabulary.names_pair(names[:2]) or vocabulary.is_heading(names[0])


def _spaces(lines: Sequence[str], kind: str | None) -> str | None:
    """Whether blanks part columns here, or only the words of names."""
    rows = [_words(line, SPACES) for line in lines]
    body = rows[len(rows) // 2 :]
    if max(map(len, body), default=0) < 2:
        return None
    quoted = all(line[0] == '"' for line in lines) and _quotes_pair_up(lines, " ")
    if quoted and len(set(map(len, rows[1:]))) == 1:
        return SPACES  # as R writes it
    wide = [_words(line, WIDE_SPACES) for line in lines[len(rows) // 2 :]]
    aligned = len(set(map(len, wide))) == 1 and len(wide[0]) > 1
    aligned = aligned and not any(holds_several(cell) for row in wide for cell in row[:20])
    numeric = [[is_number(cell) for cell in row[:20]] for row in body]
    if aligned and all(map(any, numeric)):
        spaced_names = any(" " in c and not is_number(c.split()[-1]) for row in wide for c in row)
        header = _words(lines[0], WIDE_SPACES)
        spaced_header = len(header) == len(wide[0]) < len(rows[0])
        uneven = len({len(row) for row in rows[1:]}) > 1 and len(header) >= len(wide[0]) - 1
        return WIDE_SPACES if spaced_names or spaced_header or uneven else SPACES
    if (
        kind is not None
        or _heads_words(rows)
        or any(vocabulary.names_ends(row[:2]) for row in rows[:5])
    ):
        return SPACES
    if len(rows[0]) == 1 and max(map(len, rows)) == 2 and not all(map(all, numeric)):
        return None  # "name", then "Apollo 11"
    if all(flags == [False, False, True] for flags in numeric) and _ends_recur(rows):
        return SPACES
    regular = all(abs(len(a) - len(b)) <= 1 for a, b in pairwise(body))
    headed = len(set(map(len, rows))) == 1 and not any(map(is_number, rows[0]))
    share = sum(map(sum, numeric)) / sum(map(len, numeric))
    if share > 0.5 or (all(map(any, numeric)) and (headed or (regular and share == 0.5))):
        return SPACES
    return None


def _heads_words(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a line like "name colour size" stands over rows of as many words."""
    names = rows[0]
    even = len(names) > 2 and len(set(map(len, rows))) == 1
    return even and vocabulary.is_heading(names[0]) and all(map(str.isidentifier, names))


def _ends_recur(rows: Sequence[Sequence[str]]) -> bool:
    """Whether first words are also second words, as the ends of edges are."""
    firsts, seconds = ({word for row in rows for word in row[end : end + 1]} for end in (0, 1))
    return 4 * len(firsts & seconds) >= len(firsts)


def _words(line: str, separator: str) -> list[str]:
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
        if len(taken) > 1 and not _quotes_pair_up(taken, separator):
            raise CdotError(
                f"{name}, line {first_line}: a quote opens here and is not closed",
                hints=['close it; inside quotes, a quote is written twice: "5"" disk"'],
            )
        yield first_line, cells
        first_line += len(taken)
        taken.clear()


def _quotes_pair_up(lines: Sequence[str], separator: str) -> bool:
    """A quote left open would swallow the rows after it."""
    closed = (re.sub(rf'" +(?={re.escape(separator)}|\s*$)', '"', line) for line in lines)
    try:
        return bool(
            list(csv.reader(closed, delimiter=separator, skipinitialspace=True, strict=True))
        )
    except csv.Error:
        return False
