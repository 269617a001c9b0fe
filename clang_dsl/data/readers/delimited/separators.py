"""Which separator parts the cells of a text."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby, pairwise
from typing import Any

from clang_dsl.data.readers import vocabulary
from clang_dsl.data.readers.delimited.records import (
    SPACES,
    WHOLE_CELLS,
    WHOLE_LINES,
    WIDE_SPACES,
    quotes_pair_up,
    words,
)
from clang_dsl.data.readers.rules import Rule, decide
from clang_dsl.data.readers.sheet.numerals import holds_several, is_number
from clang_dsl.errors import CdotError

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
JUDGED_CELLS = 20  # of each line
MOST_TITLES = 4  # lines above a header such as "from to"
PROSE_KINDS = ("strings", "documents")


def given_separator(word: str) -> str:
    separator = NAMED_SEPARATORS.get(word.lower(), word)
    if len(separator) > 1 or separator in ('"', "\n", "\r", "\0"):
        raise CdotError(
            f'"{word}" cannot be a separator', hints=["give one character, or tab, space or none"]
        )
    return separator


def find_separator(lines: Sequence[str], kind: str | None) -> tuple[str, str]:
    """The separator, and the reason for it."""
    lines = [line.strip()[:JUDGED_WIDTH] for line in lines if line.strip()]
    lines = ([line for line in lines if not line.startswith(("#", "```"))] or lines)[:JUDGED_LINES]
    fits = {separator: _fit(lines, separator, kind) for separator in LIKELY_FIRST}
    best = max(fits, key=fits.__getitem__)
    fitting = fits[best] != (0, 0)
    blanks = decide(BLANK_RULES, Words(lines, kind))
    numeric_commas = blanks.verdict and best == "," and _commas_are_in_numbers(lines)
    padding = "".join(s for s in ",;" if all(s in (line[0], line[-1]) for line in lines))[:1]
    rules: list[Rule[Any, str]] = [
        Rule(WHOLE_LINES, "each line is one number", _is_one_column_of_numbers),
        Rule(best, "it splits the most lines alike", lambda _: fitting and not numeric_commas),
        Rule(blanks.verdict, blanks.reason, lambda _: blanks.verdict),
        Rule(padding, "every line starts or ends with it", lambda _: padding),
        Rule(WHOLE_CELLS, "quoted texts span lines", _quotes_span_lines),
        Rule(WHOLE_LINES, blanks.reason),
    ]
    return decide(rules, lines)[:2]


class Words:
    """The lines split at blanks. The later half is the body, since titles come first."""

    def __init__(self, lines: Sequence[str], kind: str | None) -> None:
        self.lines, self.kind = lines, kind
        self.rows = [words(line, SPACES) for line in lines]
        self.body = self.rows[len(lines) // 2 :]
        self.wide = [words(line, WIDE_SPACES) for line in lines[len(lines) // 2 :]]
        self.numeric = [list(map(is_number, row[:JUDGED_CELLS])) for row in self.body]

    def are_quoted(self) -> bool:
        quoted = all(line[0] == '"' for line in self.lines) and quotes_pair_up(self.lines, " ")
        return quoted and _equally_long(self.rows[1:])

    def are_aligned(self) -> bool:
        merged = any(holds_several(cell) for row in self.wide for cell in row[:JUDGED_CELLS])
        even = _equally_long(self.wide) and len(self.wide[0]) > 1
        return even and not merged and all(map(any, self.numeric))

    def are_aligned_phrases(self) -> bool:
        header, width = words(self.lines[0], WIDE_SPACES), len(self.wide[0])
        in_cells = any(" " in c.strip() and not is_number(c.split()[-1]) for c in chain(*self.wide))
        in_header = len(header) == width < len(self.rows[0])
        uneven = len(set(map(len, self.rows[1:]))) > 1 and len(header) >= width - 1
        return self.are_aligned() and (in_cells or in_header or uneven)

    def have_known_header(self) -> bool:
        """Such as "from to", or "name colour size" over rows of three words."""
        names = self.rows[0]
        if any(vocabulary.names_ends(row[:2]) for row in self.rows[: MOST_TITLES + 1]):
            return True
        even = len(names) > 2 and _equally_long(self.rows)
        return even and vocabulary.is_heading(names[0]) and all(map(str.isidentifier, names))

    def are_numbered_names(self) -> bool:
        """Such as "Apollo 11", under the header "name"."""
        one_over_two = len(self.rows[0]) == 1 and max(map(len, self.rows)) == 2
        return one_over_two and not all(map(all, self.numeric))

    def are_weighted_edges(self) -> bool:
        tails, heads = ({word for row in self.rows for word in row[e : e + 1]} for e in (0, 1))
        recur = 4 * len(tails & heads) >= len(tails)
        return recur and all(flags == [False, False, True] for flags in self.numeric)

    def are_largely_numbers(self) -> bool:
        regular = all(abs(len(a) - len(b)) <= 1 for a, b in pairwise(self.body))
        headed = _equally_long(self.rows) and not any(map(is_number, self.rows[0]))
        share = sum(map(sum, self.numeric)) / sum(map(len, self.numeric))
        in_each_row = all(map(any, self.numeric))
        return share > 0.5 or (in_each_row and (headed or (regular and share == 0.5)))


#: Whether blanks part columns, or only the words of names.
BLANK_RULES: list[Rule[Words, str]] = [
    Rule(WHOLE_LINES, "kind= asks for texts", lambda text: text.kind in PROSE_KINDS),
    Rule(WHOLE_LINES, "each line is one word", lambda text: all(len(r) < 2 for r in text.body)),
    Rule(SPACES, "the names are quoted, as R writes them", Words.are_quoted),
    Rule(WIDE_SPACES, "the columns line up, and names hold blanks", Words.are_aligned_phrases),
    Rule(SPACES, "the columns line up", Words.are_aligned),
    Rule(SPACES, "kind= asks for columns", lambda text: text.kind is not None),
    Rule(SPACES, "the first words are a usual header", Words.have_known_header),
    Rule(WHOLE_LINES, "the lines are names that end in numbers", Words.are_numbered_names),
    Rule(SPACES, "each line is two nodes and a number", Words.are_weighted_edges),
    Rule(SPACES, "many of the words are numbers", Words.are_largely_numbers),
    Rule(WHOLE_LINES, "no separator makes a table of the lines"),
]


def _equally_long(rows: Sequence[Sequence[str]]) -> bool:
    return len(set(map(len, rows))) == 1


def _quotes_span_lines(lines: Sequence[str]) -> bool:
    spanning = any(line[0] == '"' and line.count('"') % 2 for line in lines)
    return spanning and quotes_pair_up(lines, WHOLE_CELLS)


def _commas_are_in_numbers(lines: Sequence[str]) -> bool:
    """As in `a 1,5 2,5`, but not in `Sample 1,5` or `a, 1, 2`."""
    with_comma = [word for line in lines for word in line.split() if "," in word]
    several = sum(map(is_number, lines[-1].split()[:JUDGED_CELLS])) > 1
    return several and all(is_number(word) and word[-1] != "," for word in with_comma)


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
    has_numbers = 2 * sum(
        any(is_number(c.strip()) for c in row[:JUDGED_CELLS]) for row in run
    ) >= len(run)
    like_prose = all(cell[:1] == " " for row in run for cell in row[1:]) and not has_numbers
    share = sum(map(len, runs)) / len(rows)
    if like_prose:
        columnar = _equally_long(run) and len(run[0]) > 2
        columnar &= not any(character.isdigit() for character in "".join(run[0]))  # an address
        expected = kind not in PROSE_KINDS and (kind is not None or columnar)
        fits = share == 1 and (expected or _may_be_header([cell.strip() for cell in run[0]]))
    else:
        fits = share >= 0.5 or (len(run) > 1 and (has_numbers or run[-1] is rows[-1]))
    return (len(run), max(Counter(map(len, run)).values())) if fits else (0, 0)


def _may_be_header(names: Sequence[str]) -> bool:
    in_lower_case = all(name.isidentifier() and name.islower() for name in names)
    return in_lower_case or vocabulary.names_pair(names[:2]) or vocabulary.is_heading(names[0])
