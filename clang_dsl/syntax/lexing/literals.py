"""What the text of a number or string token stands for."""

from __future__ import annotations

import math
import re

from clang_dsl.syntax.lexing.lexemes import Token
from clang_dsl.syntax.text import DotText, Html

_PYTHON_ESCAPES = {"\\": "\\", '"': '"', "'": "'", "n": "\n", "t": "\t"}


def dot_text(token: Token) -> str:
    """A DOT name or string, as Graphviz holds it."""
    if token.kind != "QUOTED":
        return DotText(token.text)
    inner = token.text[1:-1]
    if token.text[0] == "<":
        return Html(inner)
    return DotText(unescape(inner, {'"': '"', "\n": ""}) if "\\" in inner else inner)


def command_text(spelling: str) -> str:
    """A string in a command. Only an escaped quote is undone, so paths keep their backslashes."""
    quote = spelling[0]
    return unescape(spelling[1:-1], {quote: quote})


def expression_text(spelling: str) -> str:
    """A string in an expression. Escapes that patterns use, such as `\\d` and `\\b`, stay."""
    if spelling[0] == "r":
        return command_text(spelling[1:])
    return unescape(spelling[1:-1], _PYTHON_ESCAPES)


def template_text(spelling: str, quote: str) -> str:
    return unescape(spelling, {quote: quote}).replace("{{", "{").replace("}}", "}")


def block_text(spelling: str) -> str:
    """The lines of a triple-quoted block, less their common indent and the quotes' own lines."""
    from textwrap import dedent

    first, newline, rest = spelling[3:-3].replace("\r\n", "\n").partition("\n")
    return (first + newline if first.strip() else "") + dedent(rest)


def number_value(spelling: str) -> int | float | None:
    """None if it is too large to compute with."""
    if not math.isfinite(value := float(spelling)):
        return None
    digits = spelling.lstrip("+-")
    if not digits.isdigit():
        return value
    return int(digits.lstrip("0") or "0") * (-1 if value < 0 else 1)


def unescape(text: str, escapes: dict[str, str]) -> str:
    return re.sub(r"(?s)\\(.)", lambda match: escapes.get(match[1], match[0]), text)
