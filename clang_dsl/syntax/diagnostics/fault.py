"""The context of a syntax error: its statement, and where parsing can resume."""

from __future__ import annotations

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from clang_dsl.errors import CdotError, Source, Span
from clang_dsl.syntax.lexing.lexemes import CLOSERS, Token
from clang_dsl.syntax.lexing.lexer import Lexer


class Fault(NamedTuple):
    """An unexpected token, and what is known of its statement."""

    source: Source
    lexer: Lexer
    token: Token
    expected: Collection[str]
    depth: int  # how many bodies are open
    before: list[Token]  # the statement up to the token
    unclosed: Token | None  # a bracket in `before` that is never closed
    resume: int  # where the next statement may start

    def span(self, token: Token) -> Span:
        return Span(self.source, token.start, token.end)

    def error(self, message: str, *hints: str) -> CdotError:
        return CdotError(message, self.span(self.token), hints)

    @property
    def previous(self) -> Token:
        return self.before[-1] if self.before else self.token._replace(kind=";", text="")

    @property
    def found(self) -> str:
        ends = {"_END": "the end of the command", "_EOF": "the end of the text"}
        return ends.get(self.token.kind) or shown(self.token)


def examine(
    source: Source, lexer: Lexer, token: Token, expected: Collection[str], start: int, depth: int
) -> Fault:
    """Collect the context of `token` by lexing its statement again from `start`."""
    text = source.text
    before: list[Token] = []
    brackets: list[Token] = []
    last = None
    for current in lexer.resume(start, depth):
        if current.kind == "COMMENT":
            continue
        is_past = last is not None and current.start >= token.start and current != token
        if current.end <= token.start and current != token:
            before.append(current)
        elif current.kind in ("_END", "_EOF") or (
            last and _ends_statement(text, last, current, brackets, is_past)
        ):
            break
        if current.kind in CLOSERS:
            brackets.append(current)
        elif brackets and current.kind == CLOSERS[brackets[-1].kind]:
            brackets.pop()
        last = current
    unclosed = next((each for each in reversed(brackets) if each.start < token.start), None)
    culprit = unclosed or (token if token.kind == "UNCLOSED" and token.text[0] != "/" else None)
    resume = current.start
    if culprit and not culprit.text.startswith('"""'):
        resume = min(resume, _line_end(text, culprit.start))
    return Fault(source, lexer, token, expected, depth, before, unclosed, resume)


def _ends_statement(
    text: str, last: Token, current: Token, brackets: list[Token], is_past: bool
) -> bool:
    if current.kind in ("}", ">"):
        return not any(bracket.kind == "{" for bracket in brackets)
    if brackets or not is_past:
        return False
    on_new_line = "\n" in text[last.end : current.start] and last.kind not in (",", "EDGE_OP")
    return on_new_line or last.kind == ";"


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def runaway_string(lexer: Lexer, start: int, depth: int, limit: int) -> Token | None:
    """Find a string before `limit` that lacks its closing quote and ran on to a later line's."""
    for token, following in pairwise(lexer.resume(start, depth)):
        if token.start >= limit:
            break
        is_string = token.kind in ("QUOTED", "STRING") and token.text[0] == '"'
        is_glued = following.start == token.end and following.kind not in (
            *CLOSERS.values(),
            *",;:+=[",
        )
        if is_string and "\n" in token.text and is_glued and following.text:
            return token._replace(kind="UNCLOSED")
    return None


def shown(token: Token) -> str:
    text = token.text if len(token.text) <= 40 else token.text[:39] + "…"
    return f"`{text}`" if text.isprintable() else ascii(text)
