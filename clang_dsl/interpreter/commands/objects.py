"""The objects that a command works on."""

from __future__ import annotations

from dataclasses import replace

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.expressions.scopes import Scope, object_scope
from clang_dsl.data.geometry import Geometry
from clang_dsl.errors import CdotError, Span
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.written import object_id


def with_objects(state: State) -> tuple[State, Geometry]:
    """The state and its objects. With no `data`, they are made from the written graph."""
    if state.geometry:
        return state, state.geometry
    if not state.written.nodes:
        hints = [
            'load some first: data "file.csv", or data iris',
            "or write a graph above this line",
        ]
        raise CdotError("there is no data yet", hints=hints)
    from clang_dsl.data.readers.formats.graphs import from_written

    geometry = Geometry(
        from_written(state.written, state.written.name or "the graph"), state.host.say
    )
    return replace(state, geometry=geometry), geometry


def restated(state: State, span: Span) -> State:
    """Read the written graph again after its attributes changed. New weights end a clustering."""
    before = dataset_of(state).edges
    state, geometry = with_objects(replace(state, geometry=None))
    after = geometry.dataset.edges
    return state if (before.weights == after.weights).all() else ending(state, span)


def dataset_of(state: State) -> Dataset:
    return with_objects(state)[1].dataset


def scope_of(state: State) -> Scope:
    return object_scope(dataset_of(state), state.labelings)


def id_meant(state: State, name: str) -> str:
    """The id for a typed name, in which a backslash may be doubled, as in DOT."""
    return name if name in dataset_of(state).rows_by_id else object_id(name)


def row_named(state: State, name: str) -> int:
    """The row of an id that was typed in a command."""
    dataset, name = dataset_of(state), id_meant(state, name)
    if name not in dataset.rows_by_id and state.all_ids and name in state.all_ids.dataset.ids:
        raise CdotError(f'"{name}" is not among the objects that `keep` left')
    return dataset.row_of(name)


def ending(state: State, span: Span) -> State:
    """End the current clustering, as the data has changed. Its labels can still be read."""
    return replace(state, ended=span) if state.is_clustered else state
