"""Turns an unexpected token into a message that says what is wrong and what to write instead."""

from __future__ import annotations

import re

from clang_dsl import limits
from clang_dsl.errors import CdotError, Span, closest
from clang_dsl.syntax.diagnostics.fault import Fault, shown
from clang_dsl.syntax.diagnostics.typos import node_hint, unknown_command
from clang_dsl.syntax.lexing.command_lexer import SMART_QUOTES
from clang_dsl.syntax.lexing.lexemes import CLOSERS
from clang_dsl.syntax.lexing.lexer import KEYWORDS, near_miss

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
    ".": "put a column name with spaces or signs in backticks: `sepal length`",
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
_QUOTE_IT = "put a name in double quotes if it holds anything but letters, digits and _"


def explain(fault: Fault) -> CdotError:
    for attempt in (_look_alike, _bad_token, _outside_body, _open_bracket):
        if error := attempt(fault):
            return error
    if not any(token.kind == "COMMAND" for token in fault.before):
        return _misplaced_graph(fault) or _unknown_command(fault) or _in_dot(fault)
    opened = sum(
        (token.kind in ("(", "_FIELD_OPEN")) - (token.kind in (")", "_FIELD_CLOSE"))
        for token in fault.before
    )
    return _in_expression(fault) if opened > 0 else _in_command(fault)


def _bad_token(fault: Fault) -> CdotError | None:
    kind, text, words = fault.token.kind, fault.token.text, fault.lexer.words
    if kind == "MISSPELT":
        return unknown_command(fault.span(fault.token), near_miss(text, words), words)
    if kind == "TOO_DEEP":
        return fault.error(f"this is too deeply nested; the limit is {limits.NESTING} levels")
    if kind == "UNCLOSED":
        message = next(said for opener, said in _UNCLOSED.items() if text.startswith(opener))
        if text.startswith("<-"):
            return fault.error("DOT has no <-", "swap the two ends, or write a -> b [dir=back]")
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
        if token.kind in ("NAME", "BARE", "STRAY", "MISSPELT"):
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
    hints = [_pure_hint(fault)] if fault.lexer.pure_dot and fault.token.kind == "NAME" else []
    if fault.lexer.body_closer == ">":
        hints = ["> ends a body that began with <; an expression goes in parentheses: (x > 3)"]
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
        return fault.error(f"expected a value after {shown(previous)}, found {fault.found}")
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


def _misplaced_graph(fault: Fault) -> CdotError | None:
    token, previous = fault.token, fault.previous
    first = fault.before[0] if fault.before else token
    is_header = first.kind in ("STRICT", "DIGRAPH") or (
        first.kind == "GRAPH" and previous is first and token.kind in ("NAME", "QUOTED", "{")
    )
    if is_header:
        hint = "commands go inside the graph's body; a graph within a graph is a `subgraph`"
        return CdotError("a graph cannot start inside another", fault.span(first), [hint])
    return None


def _unknown_command(fault: Fault) -> CdotError | None:
    """A line that is not DOT, and begins like a command: `load x.csv`."""
    text, words = fault.source.text, fault.lexer.words
    line = text.rfind("\n", 0, fault.token.start) + 1
    start = re.compile(r'[ \t]*([A-Za-z]+) +[\w"($]').match(text, line, fault.token.end)
    if not start or fault.lexer.pure_dot or fault.depth > 1 or start[1] in words:
        return None
    if start[1].lower() in KEYWORDS or any(token.kind == "[" for token in fault.before):
        return None
    return unknown_command(Span(fault.source, *start.span(1)), closest(start[1], words), words)


def _in_dot(fault: Fault) -> CdotError:
    token, previous = fault.token, fault.previous
    if token.kind in ("}", "]") and not fault.before:
        return fault.error(f"this {token.text} closes nothing")
    if token.text.startswith("$") and not fault.lexer.pure_dot:
        return fault.error("in DOT, a parameter can only be the value of an attribute")
    hints = [_QUOTE_IT] if token.kind == "STRAY" else []
    if token.text == "'":
        hints = ["DOT's strings take double quotes"]
    elif fault.source.text.startswith(("- ", ">"), token.start):
        hints = ["an edge is written -> or --"]
    elif keyword := next((t for t in (token, previous) if t.kind in KEYWORDS.values()), None):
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
        return f"expected = after {shown(previous)}, found {fault.found}"
    if previous.kind in ("GRAPH", "NODE", "EDGE"):
        return f"expected [ after {previous.text}, found {fault.found}"
    return f"unexpected {fault.found}" if fault.token.text else "this statement is not finished"
