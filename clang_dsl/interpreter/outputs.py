"""Writes a state as DOT, a picture, a table, the JSON result or a tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from clang_dsl.catalog.entries import load
from clang_dsl.errors import CdotError, at, counted, listing
from clang_dsl.host import Host, locate
from clang_dsl.interpreter.formats import SOURCE, WRITERS, format_of
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.render import graphviz
from clang_dsl.syntax.unparse import to_dot

if TYPE_CHECKING:
    from clang_dsl.interpreter.commands.figure import Figure

LATIN_1 = ("latin1", "latin-1", "l1", "iso-8859-1", "iso_8859-1", "iso8859-1", "iso-ir-100")
BY_CAIRO = frozenset({"ps", "eps"})  # Graphviz's own PostScript has only Latin-1, so no minus sign
Started = Callable[[bytes, graphviz.Warn], bytes]


def dot_of(state: State) -> str:
    with _drawing(state):
        return to_dot(state.written, state.statements) if state.is_plain else _figure(state).dot


@contextmanager
def _drawing(state: State) -> Iterator[None]:
    """Admits the files that the figure names, and points errors to its step."""
    step = state.view or state.loaded
    with at(step.span if step else None):
        if state.host.root:
            _admit_graphviz_files(state)
        yield


def description_of(state: State) -> str:
    """A sentence that describes the figure, for use as alt text."""
    if not state.is_plain:
        return _figure(state).scene.description
    nodes, edges = list(state.written.nodes), state.written.edges
    size = f"{counted(len(nodes), 'node')} and {counted(len(edges), 'edge')}"
    return f"A graph of {size}: {listing(nodes)}."


def write(
    state: State,
    format: str,
    file: BinaryIO,
    flags: Sequence[str] = (),
    started: Started | None = None,
    **part: Any,
) -> None:
    """`started` is a Graphviz that already waits for the DOT; `part` is `axis=` and `columns=`."""
    with at(None):
        if format in WRITERS:
            load(WRITERS[format])(state, file, **part)
            return
        if part:
            raise CdotError(f"{next(iter(part))}= is for tables, not for a figure")
        draw = partial(_drawn, state, format=format, flags=flags, started=started)
        if format != SOURCE and not state.is_plain:
            with _drawing(state):
                file.write(_figure(state).drawn(format, draw))
            return
        dot = dot_of(state).encode(_encoding(state), errors="xmlcharrefreplace")
        file.write(dot if format == SOURCE else draw(dot))


def save(state: State, step: Step) -> State:
    save_with(partial(write, state), step, state.host, state.home)
    return state


def save_with(writer: Callable[..., None], step: Step, host: Host, home: Path) -> None:
    """`writer` takes the format, the open file, and the options of `save`."""
    path = locate(step.folder, step.values["path"])
    if not path.suffix:  # or a script could write its own text into a Makefile or a git hook
        hints = ["end it in .svg, .png, .pdf, .html, .dot, .csv, .xlsx, .parquet, .json or .model"]
        raise CdotError(f"{path.name} has no ending to give its format", step.given["path"], hints)
    part = {name: value for name, value in step.options.items() if name in step.given}
    format = format_of(path)
    if host.admit_output(path, home):
        with host.writing(path) as file:
            writer(format, file, **part)
        host.say(f"saved {path}")


def _figure(state: State) -> Figure:
    from clang_dsl.interpreter.commands.figure import figure_of  # plain DOT needs no numpy

    return figure_of(state)


def _admit_graphviz_files(state: State) -> None:
    from clang_dsl.render.reads import (
        files_named,
        require_self_contained,
        scene_settings,
        written_settings,
    )

    plain = state.is_plain
    settings = written_settings(state.statements) if plain else scene_settings(_figure(state).scene)
    for name in set(files_named(settings)):
        require_self_contained(name, state.host.read_bytes(state.home / name))


def _encoding(state: State) -> str:
    """A plain graph keeps its `charset` attribute, so its bytes must be in that encoding."""
    charset = state.written.attributes.get("charset", "") if state.is_plain else ""
    return "latin-1" if charset.lower() in LATIN_1 else "utf-8"


def _drawn(
    state: State, dot: bytes, format: str, flags: Sequence[str], started: Started | None
) -> bytes:
    if started and (state.is_plain or format not in BY_CAIRO | graphviz.BITMAPS):
        return started(dot, state.host.say)
    if not state.is_plain:
        has_own = {"dpi", "resolution"} & _figure(state).scene.attributes.keys()
        flags = flags if has_own else [*graphviz.bitmap_flags(format), *flags]
        format = f"{format}:cairo" if format in BY_CAIRO else format
    return graphviz.render(dot, format, flags=flags, folder=state.home, warn=state.host.say)
