"""The layout that `cdot fmt` gives a script.

It works on tokens, so comments and the spelling of every name and string survive. Each statement
gets a line of its own; within a statement, the author's line breaks stay.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from clang_dsl.errors import Source
from clang_dsl.syntax.lexing.lexemes import Token
from clang_dsl.syntax.lexing.lexer import Lexer
from clang_dsl.syntax.parsing.parser import parse
from clang_dsl.syntax.tree import EdgeStatement, Statement, Subgraph
from clang_dsl.syntax.unparse import INDENT

_BOM = "\ufeff"
_BODY_OPENERS, _BODY_CLOSERS = ("{", "<"), ("}", ">")
_OPERANDS = frozenset("WORD COLUMN NUMBER STRING BOOLEAN PARAMETER ) ]".split())


def format_script(source: Source, words: Collection[str], *, pure_dot: bool = False) -> str:
    """The formatted text. A script with a syntax error raises it."""
    text = source.text
    graphs = parse(source, words, pure_dot=pure_dot).graphs
    starts = {start for graph in graphs for start in _statement_starts(graph.statements)}
    starts.update(graph.span.start for graph in graphs if not graph.headerless)
    tokens = _printable(text, Lexer(text, words, pure_dot))
    printer = _Printer(
        text, starts, _inline_braces(text, tokens, has_header=not graphs[0].headerless)
    )
    for token in tokens:
        printer.add(token)
    newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
    lines = ("".join(line) + newline for line in printer.lines)
    return (_BOM if text.startswith(_BOM) else "") + "".join(lines)


def _statement_starts(statements: Iterable[Statement]) -> Iterator[int]:
    for statement in statements:
        yield statement.span.start
        for part in statement.ends if isinstance(statement, EdgeStatement) else (statement,):
            if isinstance(part, Subgraph):
                yield from _statement_starts(part.statements)


def _printable(text: str, tokens: Iterable[Token]) -> list[Token]:
    """The tokens that have text, with each template as one string."""
    kept: list[Token] = []
    templates: list[int] = []
    last = 0  # the place in `kept` of the last token that is not a comment
    for token in tokens:
        if token.kind == "_TEMPLATE_OPEN":
            templates.append(token.start)
        elif token.kind == "_TEMPLATE_CLOSE":
            start = templates.pop()
            token = Token("STRING", text[start : token.end], start, token.end)
        elif token.kind == "_END" and kept[last].kind == ",":
            del kept[last]  # once its `;` is dropped, a trailing comma would continue the command
        if token.text and not templates:
            last = last if token.kind == "COMMENT" else len(kept)
            kept.append(token)
    return kept


def _inline_braces(text: str, tokens: list[Token], *, has_header: bool) -> set[int]:
    """The offsets of the braces of one-line subgraphs, which stay on one line."""
    inline, openers = set(), []
    for token in tokens:
        if token.kind in _BODY_OPENERS:
            openers.append(token.start)
        elif token.kind in _BODY_CLOSERS:
            start = openers.pop()
            if (openers or not has_header) and text.find("\n", start, token.start) < 0:
                inline |= {start, token.start}
    return inline


class _Printer:
    def __init__(self, text: str, starts: set[int], inline: set[int]) -> None:
        self.text = text
        self.starts = starts
        self.inline = inline
        self.lines: list[list[str]] = []
        self.open: list[Token] = []  # brackets, outermost first
        self.previous = Token("", "", 0, 0)  # as printed
        self.code = [self.previous] * 3  # the last three tokens that are not comments

    def add(self, token: Token) -> None:
        in_body = not self.open or self._opens_lines(self.open[-1])
        if token.kind == ";" and in_body:
            return
        if token.kind in (*_BODY_CLOSERS, "]", ")"):
            self.open.pop()
        breaks = self._line_breaks(token, in_body)
        spelling = token.text.rstrip() if token.kind == "COMMENT" else token.text
        if breaks or not self.lines:
            self.lines += [[]] * (breaks > 1 and bool(self.lines))
            self.lines.append([self._indent(token, in_body), spelling])
        else:
            self.lines[-1] += [self._space(token), spelling]
        if token.kind in (*_BODY_OPENERS, "[", "("):
            self.open.append(token)
        self.previous = token
        if token.kind != "COMMENT":
            self.code = [*self.code[1:], token]

    def _opens_lines(self, token: Token) -> bool:
        """Whether it is a bracket of a body that has a line for each statement."""
        return token.kind in (*_BODY_OPENERS, *_BODY_CLOSERS) and token.start not in self.inline

    def _line_breaks(self, token: Token, in_body: bool) -> int:
        """0 to stay on the line, 1 for a new one, 2 for an empty one in between."""
        written = min(2, self.text.count("\n", self.previous.end, token.start))
        if token.kind in _BODY_CLOSERS:
            return int(self._opens_lines(token))
        is_first = self.previous.kind in _BODY_OPENERS
        if token.kind == "COMMENT":
            return min(written, 1) if is_first else written
        if token.start in self.starts and in_body:
            return 1 if is_first else max(written, 1)
        if token.kind in _BODY_OPENERS and self.previous.kind != "COMMENT":
            return 0
        return min(written, 1)

    def _indent(self, token: Token, in_body: bool) -> str:
        if token.text.startswith("# ") and token.text[2:3].isdigit():
            return ""  # a preprocessor's line mark counts only in the first column
        stands_alone = token.kind in ("COMMENT", *_BODY_OPENERS, *_BODY_CLOSERS)
        continues = in_body and not stands_alone and token.start not in self.starts
        return INDENT * (len(self.open) + continues)

    def _space(self, token: Token) -> str:
        kind, previous = token.kind, self.previous
        if kind == "COMMENT" or previous.kind == "COMMENT":
            return "  " if kind == "COMMENT" and not token.text.startswith("/*") else " "
        if kind in (",", ";", ":", "]", ")", "}") or previous.kind in (":", "[", "(", "{"):
            return ""
        if "=" in (kind, previous.kind):
            word = self.code[-2 if kind == "=" else -3]
            return " " if (word.kind, word.text) == ("COMMAND", "let") else ""
        is_sign = previous.kind == "SIGN" and self.code[-2].kind not in _OPERANDS
        in_expression = kind == "(" and any(bracket.kind == "(" for bracket in self.open)
        return "" if is_sign or (in_expression and previous.kind == "WORD") else " "
