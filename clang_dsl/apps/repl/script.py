"""Writes the statements that reproduce a figure."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from clang_dsl.apps.repl.pruning import needed
from clang_dsl.apps.repl.session import Turn
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.commands.cluster import LIKE
from clang_dsl.catalog.entries import Type
from clang_dsl.errors import Source, Span
from clang_dsl.host import Host, locate
from clang_dsl.interpreter.formats import is_pure_dot
from clang_dsl.interpreter.plan import Action, DotBlock, Step
from clang_dsl.render.reads import FILES, written_attributes
from clang_dsl.syntax.parsing.parser import parse
from clang_dsl.syntax.tree import DotStatement
from clang_dsl.syntax.unparse import INDENT, quote
from clang_dsl.syntax.values import Command, quoted


def script_of(turn: Turn, folder: Path) -> str:
    """For a file in `folder`. Included scripts are written out, and DOT files stay included."""
    state, graph = turn.state, turn.state.written
    actions = needed(turn.records, state)
    lines = [line for action in actions for line in _lines(action, folder, state.host)]
    has_header = any(
        isinstance(it, DotBlock) and it.directed is not None and not _is_dot_file(it)
        for it in actions
    )
    if (
        has_header
        or graph.name is not None
        or graph.strict
        or graph.directed != _is_directed(lines)
    ):
        name = [] if graph.name is None else [quote(graph.name)]
        header = ["strict"] * graph.strict + ["digraph" if graph.directed else "graph", *name, "{"]
        lines = [" ".join(header), *(INDENT + line for line in lines), "}"]
    return "".join(f"{line}\n" for line in lines)


def _is_directed(lines: list[str]) -> bool:
    """Whether the lines make a digraph when they have no header. Their first edge decides."""
    return parse(Source("<script>", "\n".join(lines)), COMMANDS).graphs[0].directed


def _is_dot_file(action: Action) -> bool:
    """Whether `include` can stand for it, which takes a file of one graph."""
    source = action.span.source
    return is_pure_dot(source.name) and len(parse(source, (), pure_dot=True).graphs) == 1


def _lines(action: Action, folder: Path, host: Host) -> list[str]:
    if _is_dot_file(action):
        return [f"include {_seen_from(folder, Path(), action.span.source.name)}"]
    if isinstance(action, DotBlock):
        return [_with_images_from(folder, statement) for statement in action.statements]
    text = action.span.text
    if isinstance(action, Step) and action.folder.resolve() != folder.resolve():
        for span, path in sorted(_paths(action, host), key=lambda found: -found[0].start):
            text = text[: span.start] + _seen_from(folder, action.folder, path) + text[span.end :]
    return [text]


def _with_images_from(folder: Path, statement: DotStatement) -> str:
    """Graphviz looks for pictures from the session's folder now, and from the script's later."""
    span, text = statement.span, statement.span.text
    if folder.resolve() == Path.cwd():
        return text
    for name, value, place in sorted(written_attributes([statement]), key=lambda it: -it[2].start):
        if name in FILES and isinstance(value, str) and value and "$" not in place.text:
            moved = f"{name}={_seen_from(folder, Path(), value)}"
            text = text[: place.start - span.start] + moved + text[place.end - span.start :]
    return text


def _paths(step: Step, host: Host) -> Iterator[tuple[Span, str]]:
    """The files that the step read, each with the place in its own text that names it."""
    (written,) = parse(Source("<step>", step.span.text), COMMANDS).graphs[0].statements
    assert isinstance(written, Command)
    if (source := step.values.get("source")) and source.form == "path":
        yield written.values[0].span, source.content
    if step.variant is LIKE:
        yield written.values[-1].span, step.values["path"]
    kinds = {option.name: option.type for option in step.command.options}
    for name, value, *_ in written.options:
        path = step.options.get(name)
        may_be_path = isinstance(path, str) and kinds.get(name) in (Type.PATH, Type.LITERAL)
        if may_be_path and locate(step.folder, str(path)).absolute() in host.inputs:
            yield value.span, str(path)


def _seen_from(folder: Path, home: Path, path: str) -> str:
    """`path`, which starts at `home`, as a script in `folder` must write it."""
    if os.path.isabs(os.path.expanduser(path)):
        return quoted(path)
    target = home / path
    parent = target.parent.resolve()
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        parent = Path(os.path.relpath(parent, folder.resolve()))
    return quoted((parent / target.name).as_posix())
