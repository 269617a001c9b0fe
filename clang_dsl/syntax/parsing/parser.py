"""The parser's entry points: a script, a lone value, and whether the REPL needs another line."""

from __future__ import annotations

from collections.abc import Collection

from clang_dsl.errors import CdotError, Source, Span
from clang_dsl.syntax.diagnostics.typos import find_typos
from clang_dsl.syntax.lexing.command_lexer import argument_tokens
from clang_dsl.syntax.lexing.lexemes import CLOSERS
from clang_dsl.syntax.lexing.lexer import Lexer
from clang_dsl.syntax.parsing.builder import Builder
from clang_dsl.syntax.parsing.collector import collector_paused
from clang_dsl.syntax.parsing.shift_reduce import ShiftReduceParser
from clang_dsl.syntax.tree import GraphBlock, Script
from clang_dsl.syntax.values import String, Value


def parse(
    source: Source,
    words: Collection[str],
    *,
    pure_dot: bool = False,
    errors: list[CdotError] | None = None,
) -> Script:
    """Read a script in which `words` start commands.

    The first error is raised. With `errors` given, all are added to it instead, and the result
    holds the statements that could be read.
    """
    found: list[CdotError] = []
    if not pure_dot and "\n" not in source.text and "\r" in source.text.strip():
        hint = "save the script with LF or CRLF line ends"
        found.append(CdotError("lines end in a bare carriage return", Span(source, 0, 0), [hint]))
    lexer = Lexer(source.text, words, pure_dot)
    parser = ShiftReduceParser(Builder(source, found.append), "_script")
    with collector_paused():
        if unexpected := parser.feed(lexer):
            from clang_dsl.syntax.parsing.recovery import recover

            recover(parser, lexer, unexpected, found)
        graphs = [graph for graph in parser.values if isinstance(graph, GraphBlock)]
        for graph in () if pure_dot else graphs:
            found.extend(find_typos(graph, words))
    by_place = {error.span.start: error for error in reversed(found) if error.span}
    found = [by_place[place] for place in sorted(by_place)]
    if errors is not None:
        errors.extend(found)
    elif found:
        raise found[0]
    empty = GraphBlock(None, False, False, True, (), Span(source, 0, 0))
    return Script(source, tuple(graphs) or (empty,))


def parse_value(text: str) -> Value:
    """The value in `-D name=text`. What is not exactly one value is a string, as it stands."""
    source = Source("-D", text)
    errors: list[CdotError] = []
    parser = ShiftReduceParser(Builder(source, errors.append), "_lone_value")
    if parser.feed(argument_tokens(text, 0)) is None and not errors:
        value: Value = parser.values[0]
        if value.span.text == text.strip():
            return value
    return String(text, Span(source, 0, len(text)))


def is_incomplete(text: str, words: Collection[str]) -> bool:
    """Whether another line is needed to finish what `text` has begun."""
    closers: list[str] = []
    last = ""
    for token in Lexer(text, words):
        if token.kind == "UNCLOSED":
            return token.text[0] not in "'`"  # these two cannot span lines
        if token.kind in CLOSERS:
            closers.append(CLOSERS[token.kind])
        elif token.kind in CLOSERS.values() and (not closers or closers.pop() != token.kind):
            return False
        if token.text and token.kind != "COMMENT":
            last = token.kind
    return "_TEMPLATE_CLOSE" not in closers and (bool(closers) or last in (",", "EDGE_OP"))
