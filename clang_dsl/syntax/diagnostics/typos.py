"""Finds valid DOT that, in a script, is far more likely a mistyped command."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import pairwise

from clang_dsl.errors import CdotError, Span, closest, listing
from clang_dsl.syntax.tree import (
    Defaults,
    EdgeStatement,
    GraphBlock,
    NodeStatement,
    Statement,
    Subgraph,
)
from clang_dsl.syntax.values import Command


def find_typos(graph: GraphBlock, words: Collection[str]) -> Iterator[CdotError]:
    """Report command words with no argument, and adjacent names outside subgraphs."""
    statements = graph.statements
    if not graph.headerless and not any(isinstance(each, Command) for each in statements):
        return
    crowded: set[int] = set()
    for first, second in pairwise(statements):
        if _side_by_side(first, second):
            if first.span.start not in crowded:
                yield _side_by_side_error(first, second, words)
            crowded |= {first.span.start, second.span.start}
    for statement in statements if graph.headerless else ():
        word = _lone_name(statement)
        if word in words and statement.span.start not in crowded:
            yield CdotError(
                f"the command {word} needs an argument straight after it, on the same line",
                statement.span,
                [f"`cdot help {word}` shows what it takes", node_hint(word)],
            )


def unknown_command(span: Span, guess: str | None, words: Collection[str]) -> CdotError:
    if guess:
        message = f'unknown command "{span.text}"; did you mean {guess}?'
        return CdotError(message, span, [node_hint(span.text)])
    return CdotError(
        f'unknown command "{span.text}", or two names side by side',
        span,
        [f"the commands are {listing(sorted(words), 30)}", _SEPARATE],
    )


def node_hint(word: str) -> str:
    return f'for a node of that name, write "{word}" in quotes and end its statement with `;`'


_SEPARATE = "put `;` between two statements, and quotes around a name with spaces"


def _lone_name(statement: Statement) -> str:
    """The name, if the statement is one unquoted node with at most a port: `data: "x.csv"`."""
    if not isinstance(statement, NodeStatement):
        return ""
    name, _, span = statement.nodes[0]
    return name if span.end == statement.span.end and span.text.startswith(name) else ""


def _side_by_side(first: Statement, second: Statement) -> bool:
    text = first.span.source.text
    gap = text[first.span.end : second.span.start]
    if "\n" in gap or ";" in gap or text[first.span.end - 1] in "]}":
        return False
    if isinstance(second, Defaults):  # `rankdir=LR size=5` is clear, `a color=red` is not
        return text[second.span.end - 1] != "]" and not isinstance(first, Defaults)
    if isinstance(second, EdgeStatement):
        return not isinstance(second.ends[0], Subgraph)
    return isinstance(second, NodeStatement)


def _side_by_side_error(first: Statement, second: Statement, words: Collection[str]) -> CdotError:
    for span in (first.span, second.span):
        if span.text in words:
            message = f"the command {span.text} must start a line or follow `;`, and have a value"
            return CdotError(message, span, [node_hint(span.text)])
    if isinstance(first, NodeStatement) and first.span.text.isidentifier():
        return unknown_command(first.span, closest(first.span.text, words), words)
    return CdotError("two names stand side by side", second.span, [_SEPARATE])
