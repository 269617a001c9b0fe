"""Decides whether typed text is complete, and splits dot commands from statements."""

from __future__ import annotations

import re
from collections.abc import Iterator

from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.syntax.parsing.parser import is_incomplete

#: `.word`, or a bare `help`, `exit` or `quit`; the fourth group is what follows.
OWN_WORD = re.compile(
    r"\s*(?:\.([a-zA-Z]+)\b|(help)(?=[\w\s]*;?$)\b|(exit|quit)(?:\(\))?;?\s*$)(.*)"
)
LONE_HEADER = re.compile(r'(?i)\s*(strict\s+)?(di)?graph(\s+(\w+|"[^"]*"))?\s*')


def is_unfinished(text: str) -> bool:
    """Whether Enter should start another line."""
    last = [*parts(text)][-1:]
    return any(map(_continues, last))


def _continues(text: str) -> bool:
    if OWN_WORD.fullmatch(text):
        return False
    return bool(LONE_HEADER.fullmatch(text)) or is_incomplete(text, COMMANDS)


def parts(text: str) -> Iterator[str]:
    """Split pasted text into dot commands and runs of statements."""
    waiting: list[str] = []
    for line in text.split("\n"):
        if OWN_WORD.fullmatch(line) and not _continues("\n".join(waiting)):
            yield from filter(str.strip, ["\n".join(waiting), line])
            waiting = []
        else:
            waiting.append(line)
    yield from filter(str.strip, ["\n".join(waiting)])
