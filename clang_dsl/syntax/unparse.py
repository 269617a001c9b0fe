"""DOT statements back to text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import cast

from clang_dsl.syntax import values
from clang_dsl.syntax.text import Html
from clang_dsl.syntax.tree import (
    Attribute,
    Defaults,
    DotStatement,
    EdgeStatement,
    End,
    NodeId,
    NodeList,
    Subgraph,
)
from clang_dsl.syntax.written import WrittenGraph

# Graphviz cannot read 16 KB of string at a stretch, and a character takes up to four bytes.
LONGEST_STRING = 4000
INDENT = "  "


def quote(text: str) -> str:
    """A `DotText` or an `Html`, spelled so that Graphviz reads the same again."""
    if isinstance(text, Html):
        return f"<{text}>"
    if "\\" in text:  # a lone backslash would swallow a quote or a line break after it
        text = re.sub(r'\\\\|\\(?=["\n]|\Z)', r"\\\\", text)
    text = text.replace('"', '\\"')
    if len(text) > LONGEST_STRING:
        text = '" + "'.join(re.findall(rf"(?s)(?:\\.|[^\\]){{1,{LONGEST_STRING}}}", text))
    return f'"{text}"'


def to_dot(graph: WrittenGraph, statements: Iterable[DotStatement]) -> str:
    """Plain DOT: the header of `graph` around statements whose parameters are bound."""
    keyword = ("strict " if graph.strict else "") + ("digraph" if graph.directed else "graph")
    return _block(keyword, graph.name, statements, "") + "\n"


def _block(keyword: str, name: str | None, statements: Iterable[DotStatement], indent: str) -> str:
    header = keyword if name is None else f"{keyword} {quote(name)}"
    inner = indent + INDENT
    lines = [f"{inner}{_statement(statement, inner)};\n" for statement in statements]
    return f"{header} {{\n{''.join(lines)}{indent}}}"


def _statement(statement: DotStatement, indent: str) -> str:
    if isinstance(statement, Subgraph):
        return _end(statement, indent)
    if isinstance(statement, Defaults):
        return f"{statement.kind} {_attributes(statement.attributes)}"
    if isinstance(statement, EdgeStatement):
        operator = " -> " if statement.directed else " -- "
        text = operator.join([_end(end, indent) for end in statement.ends])
    else:
        text = ", ".join(map(_node, statement.nodes))
    return f"{text} {_attributes(statement.attributes)}" if statement.attributes else text


def _end(end: End, indent: str) -> str:
    if isinstance(end, Subgraph):
        return _block("subgraph", end.name, end.statements, indent)
    return ", ".join(map(_node, end.nodes)) if isinstance(end, NodeList) else _node(end)


def _node(node: NodeId) -> str:
    return quote(node.name) if node.port is None else f"{quote(node.name)}:{quote(node.port)}"


def _attributes(attributes: Sequence[Attribute]) -> str:
    pairs = (f"{quote(name)}={quote(cast(str, value))}" for name, value, _ in attributes)
    return f"[{', '.join(pairs)}]"


def term_text(term: values.Term) -> str:
    """An expression as text. Unlike its span's text, this has the parameters filled in."""
    if isinstance(term, values.Constant):
        if isinstance(term.value, str):
            return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", term.value).replace("\n", "\\n"))
        return repr(term.value).lower().replace("nan", "(0 / 0)").replace("inf", "(1 / 0)")
    if isinstance(term, values.Name):
        return f"`{term.text}`" if term.backticked else term.text
    if isinstance(term, values.Call):
        return f"{term.function}({', '.join(map(term_text, term.arguments))})"
    assert isinstance(term, values.Operation)
    if term.operator == "list":
        return f"[{', '.join(map(term_text, term.operands))}]"
    parts = [f"({term_text(it)})" if _is_compound(it) else term_text(it) for it in term.operands]
    if term.operator == "if":
        return "{1} if {0} else {2}".format(*parts)
    return f"{term.operator} {parts[0]}" if len(parts) == 1 else f" {term.operator} ".join(parts)


def _is_compound(term: values.Term) -> bool:
    if isinstance(term, values.Constant):
        return not isinstance(term.value, str) and term.value < 0
    return isinstance(term, values.Operation) and term.operator != "list"
