"""The errors that users see, and the place in a script that each points to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

EXCERPT_WIDTH = 120
LONGEST_LINE = 1000
CONTROLS = {code: "�" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


class Source(NamedTuple):
    """A script's text. `first_line` places a block inside the page that holds it."""

    name: str
    text: str
    folder: Path = Path()  # where its relative paths start
    first_line: int = 1

    def __repr__(self) -> str:
        return f"Source({self.name!r})"


class Span(NamedTuple):
    """The characters `start` to `end` of a source."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.first_line + self.source.text.count("\n", 0, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def place(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def excerpt(self) -> list[str]:
        """The span's first line, and a line of carets under the span."""
        text = self.source.text
        left = max(self.start - self.column + 1, self.start - EXCERPT_WIDTH // 2)
        line = text[left : left + EXCERPT_WIDTH].partition("\n")[0]
        line = "".join(char if char.isprintable() else " " for char in line).rstrip()
        indent = self.start - left
        carets = "^" * max(1, min(self.end - self.start, len(line) - indent))
        gutter = str(self.line)
        return [f" {gutter} | {line}", f" {' ' * len(gutter)} | {' ' * indent}{carets}"]


class CdotError(Exception):
    """A fault in the script or the data: its cause, its place, and hints at a cure."""

    def __init__(
        self,
        message: str,
        span: Span | None = None,
        hints: Iterable[str] = (),
        details: Iterable[str] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.span = span
        self.hints = tuple(hints)
        self.details = tuple(details)  # a line for each thing at fault

    def lines(self) -> list[tuple[str, str, str]]:
        """Each line as its place, label and text, so that a terminal can colour the label."""
        place, excerpt = (f"{self.span.place}: ", self.span.excerpt()) if self.span else ("", [])
        return [
            (place, "error:", f" {_clipped(self.message)}"),
            *(("", "", line) for line in excerpt),
            *(("", "", f"  {line}") for line in self.details),
            *(("", "hint:", f" {_clipped(hint)}") for hint in self.hints),
        ]

    def __str__(self) -> str:
        return harmless("\n".join(map("".join, self.lines())))


class NotClusteredError(CdotError):
    """A clustering is needed and there is none. At the REPL, it may still be to come."""


class RowError(CdotError):
    """Raised by code that knows objects only by number; the caller puts their ids in front."""

    def __init__(self, rows: Sequence[int], problem: str, hints: Iterable[str] = ()) -> None:
        super().__init__(f"row {listing([str(row + 1) for row in rows])}: {problem}", None, hints)
        self.rows = rows
        self.problem = problem


@contextmanager
def at(span: Span | None) -> Iterator[None]:
    """Give `span` to an error that has none yet."""
    try:
        yield
    except CdotError as error:
        error.span = error.span or span
        raise
    except MemoryError:
        hints = ["keep fewer objects or columns, or use kmeans, which needs the least"]
        raise CdotError("out of memory", span, hints) from None


def _clipped(text: str) -> str:
    """A cell that a message quotes can be as long as its file. The cause stands at either end."""
    end = LONGEST_LINE // 4
    lines = text.split("\n")
    return "\n".join(it if len(it) <= LONGEST_LINE else f"{it[:end]} … {it[-end:]}" for it in lines)


def harmless(text: str) -> str:
    """Replace control characters, so that data cannot send commands to the terminal."""
    return text.translate(CONTROLS)


def missing_extra(purpose: str, extra: str) -> CdotError:
    return CdotError(
        f"{purpose} needs the optional part `{extra}`",
        hints=[f'in your copy of cdot, run: pip install ".[{extra}]"'],
    )


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a typo for."""
    from rapidfuzz import distance, process

    found = process.extractOne(
        word,
        list(choices),
        scorer=distance.OSA.normalized_similarity,
        processor=str.casefold,
        score_cutoff=0.55,
    )
    return found[0] if found else None


def unknown(
    what: str,
    word: str,
    choices: Iterable[str],
    span: Span | None = None,
    hints: Iterable[str] = (),
) -> CdotError:
    """`unknown method "nerhmc"; did you mean nerhcm?`, or else a list of what exists."""
    choices = list(choices)
    if guess := closest(word, choices):
        return CdotError(f'unknown {what} "{word}"; did you mean {guess}?', span, hints)
    known = [f"choose from {listing(choices, 30)}"] if choices else []
    return CdotError(f'unknown {what} "{word}"', span, [*known, *hints])


def listing(names: Sequence[str], most: int = 6) -> str:
    """`a, b, c and 4 more`."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 row`, `1,500 rows`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
