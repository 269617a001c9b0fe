"""What a column of text cells holds. Every format's text comes through here."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np

from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, texts
from clang_dsl.data.readers.sheet import numerals

#: Gaps in any column but the ids.
GAPS = frozenset(["", *"NA N/A n/a #N/A #NA <NA> NaN nan NaT NULL null \\N ?".split()])
#: Gaps among numbers. Among words, these may mean something.
NUMBER_GAPS = GAPS | frozenset(
    "na Na N/a N.A. n.a. NAN Null None none NONE nil missing Missing . .. - -- --- – — −".split()
)
GENOTYPES = {a + b for letters in ("ACGT", "AB") for a in letters for b in letters}
MANY_WORDS = 10  # so many different words make a column text, not numbers with typing errors
SAMPLE = 200  # distinct cells that show whether a column is worth parsing
CODE_DIGITS = 16  # more than a float holds
_CODE = rf"(?m)^(?:0\d+|\d{{{CODE_DIGITS},}})$"
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?!\d)|\d\d?:\d\d|\d\d?[- ][A-Z][a-z]{2,8}[- ]\d\d"


class Holds(Enum):
    """What a column holds, as the summary words it."""

    NUMBERS = "numbers"
    TEXT = "text"
    CODES = "codes"
    DATES = "dates"
    FLAGS = "true or false"
    NOTHING = "empty"
    FAULT = "numbers and text"


class Spelling(NamedTuple):
    """How one table writes its numbers and gaps."""

    na: frozenset[str] = frozenset()
    mark: str | None = None  # the decimal mark, if it was given or the table shows it
    given: bool = False
    separator: str = ""

    @property
    def bare_mark(self) -> str | None:
        """The decimal mark that needs no evidence. Among semicolons, 1.234 may be 1234."""
        return self.mark or (None if self.separator == ";" else ".")


class BadCell(NamedTuple):
    """Why a column that looks numeric cannot be a feature."""

    row: int
    problem: str
    hint: str


class Content(NamedTuple):
    values: Column
    holds: Holds
    fault: BadCell | None = None
    note: str = ""  # an assumption that the user should hear of


def read_cells(cells: Sequence[str], spelling: Spelling, codes: bool = True) -> Content:
    """With `codes`, whole numbers such as 007 stay text."""
    absent = NUMBER_GAPS | spelling.na
    present = list(filterfalse(absent.__contains__, cells))
    if not present:
        return Content(np.full(len(cells), np.nan), Holds.NOTHING)
    sample = list(dict.fromkeys(present[:: len(present) // (10 * SAMPLE) + 1]))[:SAMPLE]
    if any(map(numerals.is_number, sample)):
        if codes and has_codes("\n".join(present)):
            return Content(text_column(cells, spelling), Holds.CODES)
        if (numbers := bare_numbers(cells, spelling)) is not None:
            return read_numbers(numbers, spelling)
        if content := _formatted_numbers(cells, present, spelling):
            return content
    if all({cell.lower() for cell in set(some)} <= {"true", "false"} for some in (sample, present)):
        lowered = [cell.lower() if cell.lower() in ("true", "false") else cell for cell in cells]
        return Content(text_column(lowered, spelling), Holds.FLAGS)
    dated = 2 * sum(bool(re.match(_DATE, cell)) for cell in sample) > len(sample)
    return Content(text_column(cells, spelling), Holds.DATES if dated else Holds.TEXT)


def read_numbers(numbers: Column, spelling: Spelling) -> Content:
    """Turn the numbers in na= into gaps: -999 matches -999.0 too."""
    for cell in spelling.na:
        if stand_in := numerals.parse(cell, spelling.mark or "."):
            numbers[numbers == stand_in.value] = np.nan
    empty = numbers[0] != numbers[0] and np.isnan(numbers).all()
    return Content(numbers, Holds.NOTHING if empty else Holds.NUMBERS)


def has_codes(lines: str) -> bool:
    return "." not in lines and "," not in lines and re.search(_CODE, lines) is not None


def text_column(cells: Sequence[str], spelling: Spelling) -> Column:
    absent = GAPS | spelling.na
    if absent.isdisjoint(cells):
        return texts(cells)
    if "NA" not in spelling.na and _are_two_letter_codes(filterfalse(absent.__contains__, cells)):
        absent -= {"NA"}  # Namibia, or North America
    return texts([None if cell in absent else cell for cell in cells])


def _are_two_letter_codes(cells: Iterable[str]) -> bool:
    first = list(islice(cells := iter(cells), 1))
    codes = {*first, *cells} if first and len(first[0]) == 2 else set(first)
    return (
        len(codes) > 1
        and all(re.fullmatch("[A-Z]{2}", code) for code in codes)
        and not codes <= GENOTYPES
    )


def bare_numbers(cells: Sequence[str], spelling: Spelling) -> Column | None:
    """The column's numbers, if they are bare ones that can be read in only one way."""
    absent, mark = NUMBER_GAPS | spelling.na, spelling.bare_mark
    joined = "".join(cells if mark == "." else filterfalse(absent.__contains__, cells))
    if "_" in joined or (mark != "." and "." in joined):
        return None
    if mark == ",":
        cells = [cell if cell in absent else cell.replace(",", ".") for cell in cells]
    try:
        return np.array([np.nan if cell in absent else float(cell) for cell in cells])
    except ValueError:
        return None


def _formatted_numbers(
    cells: Sequence[str], present: list[str], spelling: Spelling
) -> Content | None:
    """Numbers with separators, signs or stray text among them; None if text prevails."""
    counts = Counter(present)
    mark = spelling.mark if spelling.given else numerals.evident_mark(counts) or spelling.mark
    parsed = {cell: numerals.parse(cell, mark or ".") for cell in counts}
    found = {cell: numeral for cell, numeral in parsed.items() if numeral}
    strays = [cell for cell in counts if cell not in found]
    words = [cell for cell in strays if not numerals.is_number(cell)]
    prose = [cell for cell in words if cell[0] not in "<>≤≥"]  # <0.1 is nearly a number
    if 2 * sum(counts[cell] for cell in prose) > len(present) and 2 * len(prose) >= len(counts):
        return None
    if len(prose) >= max(MANY_WORDS, len(counts) / 8):
        return None  # tickets or part numbers, some of which have no letters

    def faulty(cell: str, problem: str, hint: str) -> Content:
        fault = BadCell(cells.index(cell), f'"{cell}" {problem}', hint)
        return Content(text_column(cells, spelling), Holds.FAULT, fault)

    if words:
        return faulty(words[0], "is not a number", f'if it marks a gap, add na=["{words[0]}"]')
    if strays:
        problem = f'is not a number with the decimal mark "{mark or "."}"'
        return faulty(strays[0], problem, "use one decimal mark in the column; decimal= names it")
    units = {numeral.unit: cell for cell, numeral in found.items() if numeral.value}
    if len(units.keys() - {""}) > 1 or {"", "%"} <= units.keys():
        if any(unit.isalpha() and unit.islower() for unit in units) and "" not in units:
            return None  # "2 cats", "3 dogs"
        first, other = list(units.values())[:2]
        return faulty(other, f'is not in the same unit as "{first}"', "use one unit in the column")
    note = ""
    if mark is None and (unclear := next(filter(numerals.is_ambiguous, found), None)):
        if "," in unclear and spelling.separator == ",":
            note = f"{unclear} read as {as_text(found[unclear].value)}"
        elif "," in unclear or spelling.separator == ";":
            problem = "may have a decimal mark or a thousands separator"
            return faulty(unclear, problem, 'name the decimal mark: decimal="." or decimal=","')
    numbers = np.array([found[cell].value if cell in found else np.nan for cell in cells])
    return read_numbers(numbers, spelling)._replace(note=note)
