"""Coloured text for the terminal."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from prompt_toolkit import print_formatted_text
from prompt_toolkit.formatted_text import FormattedText

from clang_dsl.apps.console import harmless, show
from clang_dsl.messages import Message, Table

Line = list[tuple[str, str]]  # pieces of text, each after its style
FAINT = "#8b949e"


def put(lines: Iterable[Line]) -> None:
    pieces = [piece for line in lines for piece in (*line, ("", "\n"))]
    runs = groupby(pieces, itemgetter(0))
    text = FormattedText((style, harmless("".join(it[1] for it in run))) for style, run in runs)
    print_formatted_text(text, end="", flush=True, include_default_pygments_style=False)


def say(text: str, style: str = "") -> None:
    put([[(style, text)]])


def remark(message: Message) -> None:
    """Print a message, wrapped between words. Tables are left as they are."""
    show(message if isinstance(message, Table) else wrapped(str(message)))


def wrapped(text: str) -> str:
    """Wrap to the terminal's width. In a line of two columns, the second wraps under itself."""
    width = shutil.get_terminal_size().columns - 1

    def wrap(line: str) -> str:
        column = line.rfind("  ") + 2
        indent = " " * (column if 2 < column < width * 0.7 else 2)
        return textwrap.fill(
            line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )

    return "\n".join(map(wrap, text.split("\n")))


def clipped(line: Line) -> Line:
    """Cut to the terminal's width, since a table or a picture that wraps cannot be read."""
    room = shutil.get_terminal_size().columns - 1
    pieces: Line = []
    for style, text in line:
        if len(text) > room:
            return [*pieces, (style, text[:room] + "…")]
        pieces.append((style, text.replace("\n", " ").replace("\t", " ")))
        room -= len(text)
    return pieces
