"""The lines of a text format, and errors that point to one."""

from __future__ import annotations

from collections.abc import Iterable

from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError

Line = tuple[int, str]
DAMAGED = ("correct it there; if the file was cut short, copy or export it again",)


def filled_lines(text: str, request: Request) -> list[Line]:
    """Those that are not blank, with their numbers."""
    # `splitlines` would also end a line at marks that a name may hold, such as U+2028.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    numbered = enumerate(lines, request.origin.first_line)
    return [(number, line) for number, line in numbered if line.strip()]


def line_error(
    request: Request, line: int, problem: str, hints: Iterable[str] = DAMAGED
) -> CdotError:
    return CdotError(f"{request.origin.name}, line {line}: {problem}", hints=hints)


def error_at(
    request: Request, text: str, place: int, problem: str, hints: Iterable[str] = DAMAGED
) -> CdotError:
    """`place` counts characters."""
    line = request.origin.first_line + text.count("\n", 0, place)
    return line_error(request, line, problem, hints)
