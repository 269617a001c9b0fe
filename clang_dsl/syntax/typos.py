"""Valid DOT that, in a script, is far more likely a command gone wrong."""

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
    """Lone command words and names side by side. In a subgraph, `{a b}` is left alone."""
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
        span = statement.span
        if (
            isinstance(statement, NodeStatement)
            and span.text in words
            and span.start not in crowded
        ):
            yield CdotError(
                f"the command {span.text} needs an argument on the same line",
                span,
                [f"`cdot help {span.text}` shows what it takes", node_hint(span.text)],
            )


def unknown_command(span: Span, guess: str | None, words: Collection[str]) -> CdotError:
    if guess:
        message = f'unknown command "{span.text}"; did you mean {guess}?'
        return CdotError(message, span, [node_hint(span.text)])
    return CdotError(
        f'two names stand side by side, and "{span.text}" is not a command',
        span,
        [f"the commands are {listing(sorted(words), 30)}", _SEPARATE],
    )


def node_hint(word: str) -> str:
    return f'for a node of that name, write "{word}" in quotes and end its statement with `;`'


_SEPARATE = "put `;` between two statements, and quotes around a name with spaces"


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
    if second.span.text in words:
        message = f"the command {second.span.text} must start a line or follow `;`"
        return CdotError(message, second.span, [node_hint(second.span.text)])
    if isinstance(first, NodeStatement) and first.span.text.isidentifier():
        if first.span.text in words:
            message = f"the command {first.span.text} cannot be read here"
            return CdotError(message, first.span, ["start a line with it, and give it a value"])
        return unknown_command(first.span, closest(first.span.text, words), words)
    return CdotError("two names stand side by side", second.span, [_SEPARATE])
