"""The objects that a command works on."""

from __future__ import annotations

from dataclasses import replace

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.expressions.scopes import Scope, object_scope
from clang_dsl.data.geometry import Geometry
from clang_dsl.errors import CdotError, Span
from clang_dsl.interpreter.state import State


def with_objects(state: State) -> tuple[State, Geometry]:
    """With no `data`, the written graph is the data."""
    if state.geometry:
        return state, state.geometry
    if not state.written.nodes:
        hints = [
            'load some first: data "file.csv", or data iris',
            "or write a graph above this line",
        ]
        raise CdotError("there is no data yet", hints=hints)
    from clang_dsl.data.readers.graphs import from_written

    geometry = Geometry(
        from_written(state.written, state.written.name or "the graph"), state.host.say
    )
    return replace(state, geometry=geometry), geometry


def dataset_of(state: State) -> Dataset:
    return with_objects(state)[1].dataset


def scope_of(state: State) -> Scope:
    return object_scope(dataset_of(state), state.labelings)


def ending(state: State, span: Span) -> State:
    """The clustering no longer describes the data, though its labels can still be read."""
    return replace(state, ended=span) if state.is_clustered else state
