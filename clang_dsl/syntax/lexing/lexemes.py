"""The `Token` type, and the regular expressions that DOT and commands share."""

from __future__ import annotations

import re
from typing import NamedTuple


class Token(NamedTuple):
    """`kind` is a terminal of the grammar, or COMMENT.

    Lexing never fails. Bad text becomes a token of kind UNCLOSED, STRAY, BARE, MISSPELT or
    TOO_DEEP, which no grammar rule accepts, so the parser reports it.
    """

    kind: str
    text: str
    start: int
    end: int


CLOSERS = {
    "{": "}",
    "<": ">",
    "[": "]",
    "(": ")",
    "_TEMPLATE_OPEN": "_TEMPLATE_CLOSE",
    "_FIELD_OPEN": "_FIELD_CLOSE",
}

# `new(Token, fields)` is twice as fast as `Token(*fields)`, which counts once per token.
new = tuple.__new__

COMMENT = r"(?://|\#)[^\n]*|/\*(?s:.*?)\*/"
QUOTED = r'"[^"\\]*(?:\\(?s:.)[^"\\]*)*"'
UNCLOSED = r'(?:"|/\*)(?s:.*)'
# To Graphviz, everything beyond ASCII is a letter. Negated classes compile far faster.
NAME = r"[^\x00-@\[-^`{-\x7f][^\x00-/:-@\[-^`{-\x7f]*"

_ANGLE = re.compile("[<>]")


def html_token(kind: str, text: str, start: int) -> Token:
    """The `<…>` that begins at `start`, in which angle brackets nest."""
    depth = 0
    for angle in _ANGLE.finditer(text, start):
        depth += 1 if angle[0] == "<" else -1
        if depth == 0:
            return Token(kind, text[start : angle.end()], start, angle.end())
    return Token("UNCLOSED", text[start:], start, len(text))
