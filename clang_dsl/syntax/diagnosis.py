"""Explains a token that does not fit, and finds where reading can go on."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from clang_dsl import limits
from clang_dsl.errors import CdotError, Source, Span
from clang_dsl.syntax.command_lexer import SMART_QUOTES
from clang_dsl.syntax.lexemes import CLOSERS, Token
from clang_dsl.syntax.lexer import Lexer, near_miss
from clang_dsl.syntax.typos import node_hint, unknown_command

_SPELLINGS = {
    "=": "to compare, write ==",
    "&&": "write `and`",
    "&": "write `and`",
    "||": "write `or`",
    "|": "write `or`",
    "!": "write `not`",
    "~": "write `not`",
    "^": "for a power, write **",
    "?": "write `x if condition else y`",
    "is": "to compare, write ==",
    ".": "put a column name with dots or spaces in backticks: `sepal.length`",
    "\\": "inside a template's braces, write strings in 'single quotes'",
}
_UNCLOSED = {
    '"""': 'this block is never closed with """',
    "/*": "this comment is never closed with */",
    "<": "this HTML label is never closed with >",
    "`": "this column name is never closed with `",
    "": "this string is never closed",
}
_CLOSING = frozenset(CLOSERS.values())
_KEYWORDS = ("STRICT", "GRAPH", "DIGRAPH", "NODE", "EDGE", "_SUBGRAPH")
_QUOTE_IT = "put a name in double quotes if it holds anything but letters, digits and _"


class Fault(NamedTuple):
    """A token that does not fit, and what is known of its statement."""

    source: Source
    lexer: Lexer
    token: Token
    expected: Collection[str]
    depth: int  # how many bodies are open
    before: list[Token]  # the statement up to the token
    unclosed: Token | None  # a bracket among those that never closes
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
        return ends.get(self.token.kind) or _shown(self.token)


def examine(
    source: Source, lexer: Lexer, token: Token, expected: Collection[str], start: int, depth: int
) -> Fault:
    """Read the statement that begins at `start` again, to its end."""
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
    """A string before `limit` that seems to end at the opening quote of a later line's string."""
    for token, following in pairwise(lexer.resume(start, depth)):
        if token.start >= limit:
            break
        is_string = token.kind in ("QUOTED", "STRING") and token.text[0] == '"'
        is_glued = following.start == token.end and following.kind not in (*_CLOSING, *",;:+=[")
        if is_string and "\n" in token.text and is_glued and following.text:
            return token._replace(kind="UNCLOSED")
    return None


def explain(fault: Fault) -> CdotError:
    for attempt in (_bad_token, _look_alike, _outside_body, _open_bracket):
        if error := attempt(fault):
            return error
    if not any(token.kind == "COMMAND" for token in fault.before):
        return _in_dot(fault)
    in_expression = (
        "WORD" not in fault.expected or "NOT" in fault.expected or "SIGN" in fault.expected
    )
    opened = sum(
        (token.kind in ("(", "_FIELD_OPEN")) - (token.kind in (")", "_FIELD_CLOSE"))
        for token in fault.before
    )
    return _in_expression(fault) if opened and in_expression else _in_command(fault)


def _bad_token(fault: Fault) -> CdotError | None:
    kind, text, words = fault.token.kind, fault.token.text, fault.lexer.words
    if kind == "MISSPELT":
        return unknown_command(fault.span(fault.token), near_miss(text, words), words)
    if kind == "TOO_DEEP":
        return fault.error(f"this is too deeply nested; the limit is {limits.NESTING} levels")
    if kind == "UNCLOSED":
        message = next(said for opener, said in _UNCLOSED.items() if text.startswith(opener))
        if text[0] == '"' and '\\"' in text.partition("\n")[0]:
            return fault.error(message, 'a backslash before " makes the quote part of the string')
        return fault.error(message)
    if kind == "COMMAND" and fault.depth > 1:
        hint = "move it to the graph's own body"
        return fault.error(f"the command {text} is inside a subgraph", hint, node_hint(text))
    return None


def _look_alike(fault: Fault) -> CdotError | None:
    """Characters that word processors and web pages put in place of plain ones."""
    for token in (*fault.before[-8:], fault.token):
        if token.kind in ("NAME", "BARE", "STRAY"):
            if any(quote in token.text for quote in SMART_QUOTES):
                hint = 'write straight quotes: "…"'
                return CdotError("curly quotes do not make a string", fault.span(token), [hint])
            if "\xa0" in token.text:
                hint = "replace it with an ordinary space"
                return CdotError("this holds a no-break space", fault.span(token), [hint])
    return None


def _outside_body(fault: Fault) -> CdotError | None:
    if fault.depth:
        return None
    if fault.token.kind == "COMMAND":
        hint = "move it before the graph's closing bracket"
        return fault.error(f"the command {fault.token.text} is outside the graph's body", hint)
    if "{" in fault.expected:
        return fault.error(f"expected {{ to open the graph's body, found {fault.found}", _QUOTE_IT)
    hints = [_pure_hint(fault)] if fault.lexer.pure_dot else []
    if "_EOF" in fault.expected:
        return fault.error(f"found {fault.found} after the end of the graph", *hints)
    return fault.error(f"expected `graph` or `digraph`, found {fault.found}", *hints)


def _pure_hint(fault: Fault) -> str:
    return f"{fault.source.name} is read as pure DOT; to use commands, name it .cdot"


def _open_bracket(fault: Fault) -> CdotError | None:
    previous, text = fault.previous, fault.source.text
    for equals in (token for token in fault.before if token.kind == "="):
        if colour := re.compile(r" *(#[0-9a-fA-F]{3,8})\b").match(text, equals.end):
            span = Span(fault.source, *colour.span(1))
            return CdotError("# starts a comment", span, [f'quote the colour: "{colour[1]}"'])
    bracket = fault.unclosed
    if bracket is None:
        return None
    on_later_line = "\n" in text[bracket.end : fault.token.start]
    if not on_later_line and fault.token.kind not in ("_END", "_EOF", ";", *_CLOSING):
        return None
    hints = ["// starts a comment"] if text[previous.end :].lstrip(" ").startswith("//") else []
    what = "template" if bracket.kind == "_TEMPLATE_OPEN" else bracket.text
    return CdotError(f"this {what} is never closed", fault.span(bracket), hints)


def _in_expression(fault: Fault) -> CdotError:
    token, previous = fault.token, fault.previous
    if hint := _SPELLINGS.get(token.text):
        return fault.error(f"an expression cannot hold {fault.found}", hint)
    if token.text.lower() in ("and", "or", "not", "in") and token.kind == "WORD":
        return fault.error(
            f"unexpected {fault.found}", f"write it in lower case: {token.text.lower()}"
        )
    if "NUMBER" in fault.expected:
        return fault.error(f"expected a value after {_shown(previous)}, found {fault.found}")
    if token.kind in (")", "_FIELD_CLOSE", "SPEC") and any(t.kind == "if" for t in fault.before):
        return fault.error(f"expected `else`, found {fault.found}", _SPELLINGS["?"])
    hints = (
        [_SPELLINGS["."]] if previous.kind == "WORD" and token.kind in ("WORD", "NUMBER") else []
    )
    return fault.error(f"expected an operator or a closing bracket, found {fault.found}", *hints)


def _in_command(fault: Fault) -> CdotError:
    token, previous, word = fault.token, fault.previous, fault.before[0].text
    in_parentheses = "an expression goes in parentheses: (x > 3)"
    if token.kind == "BARE":
        return fault.error(
            f"cannot read {fault.found} as a word or a number", _bare_hint(token.text)
        )
    if previous.kind == "as":
        return fault.error(f"expected a name after `as`, found {fault.found}")
    if token.kind == "=" and previous.kind == "PARAMETER":
        return fault.error("a name before = takes no $", f"write {previous.text[1:]} = …")
    if token.text in ("<", ">") or (token.kind == "=" and previous.kind == "="):
        return fault.error(f"unexpected {fault.found} in a command", in_parentheses)
    if previous.kind == "=":
        hints = [f'to mean the character, quote it: "{token.text}"'] if token.text else []
        return fault.error(f"expected a value after =, found {fault.found}", *hints)
    hints = {
        "EDGE_OP": [f"`{word}` starts a command here", node_hint(word)],
        "=": ["each option is one name, = and one value"],
    }.get(token.kind, [])
    if "TEMPLATE_TEXT" in fault.expected:
        hints = ["for a brace in a template, write it twice"]
    return fault.error(f"unexpected {fault.found} in a command", *hints)


def _bare_hint(text: str) -> str:
    if re.fullmatch(r"[0-9.]*(\.\.|[-:])[0-9.]*(\$\w+)?", text) and any(map(str.isdigit, text)):
        return "a range is two whole numbers, as in 2..8; anything else goes in quotes"
    if "$" in text:
        return 'to put a parameter in a text, use a template: f"{$name}.csv"'
    if text in ("+", "-", "*", "/", "!", "%"):
        return "an expression goes in parentheses: (x + 1)"
    return f'put a path or a name like this in quotes: "{text.strip("`")[:80]}"'


def _in_dot(fault: Fault) -> CdotError:
    token, previous = fault.token, fault.previous
    first = fault.before[0] if fault.before else token
    is_header = first.kind in ("STRICT", "DIGRAPH") or (
        first.kind == "GRAPH" and previous is first and token.kind in ("NAME", "QUOTED", "{")
    )
    if is_header:
        hint = "commands go inside the graph's body; a graph within a graph is a `subgraph`"
        return CdotError("a graph cannot start inside another", fault.span(first), [hint])
    if token.kind in ("}", ">", "]") and not fault.before:
        return fault.error(f"this {token.text} closes nothing", "an edge is written -> or --")
    if token.text.startswith("$") and not fault.lexer.pure_dot:
        return fault.error("in DOT, a parameter can only be the value of an attribute")
    hints = [_QUOTE_IT] if token.kind == "STRAY" else []
    if token.text == "'":
        hints = ["DOT's strings take double quotes"]
    elif token.text == "-" and fault.source.text[token.end : token.end + 1] in (" ", ">"):
        hints = ["an edge is written -> or --"]
    elif keyword := next((t for t in (token, previous) if t.kind in _KEYWORDS), None):
        hints = [f'{keyword.text} is a keyword of DOT; as a name, write "{keyword.text}"']
    elif fault.lexer.pure_dot and token.text[:1] in ("$", "("):
        hints = [_pure_hint(fault)]
    return fault.error(_dot_complaint(fault), *hints)


def _dot_complaint(fault: Fault) -> str:
    previous = fault.previous
    wanted = {"=": "a value", "EDGE_OP": "a node", ":": "a port", "+": "a quoted string"}
    if previous.kind in wanted:
        return f"expected {wanted[previous.kind]} after {previous.text}, found {fault.found}"
    if "=" in fault.expected and "_EOF" not in fault.expected:
        return f"expected = after {_shown(previous)}, found {fault.found}"
    if previous.kind in ("GRAPH", "NODE", "EDGE"):
        return f"expected [ after {previous.text}, found {fault.found}"
    return f"unexpected {fault.found}"


def _shown(token: Token) -> str:
    text = token.text if len(token.text) <= 40 else token.text[:39] + "…"
    return f"`{text}`" if text.isprintable() else ascii(text)
