"""The objects that a command works on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.columns import Levels, as_text, levels
from clang_dsl.data.dataset import Column, Dataset, gaps, texts
from clang_dsl.data.expressions.evaluate import evaluate
from clang_dsl.data.expressions.operands import each
from clang_dsl.data.expressions.scopes import Scope, object_scope
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.labels import plain_names, short_names
from clang_dsl.data.payloads import Edges
from clang_dsl.errors import CdotError, Span, listing, unknown
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.values import Expression, Name
from clang_dsl.syntax.written import object_id

Columns = Mapping[str, Column]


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
    """Take in the attributes that were just written. New weights end a clustering."""
    from clang_dsl.data.readers.formats.graphs import from_written

    state, geometry = with_objects(state)
    dataset, edges = geometry.dataset, geometry.dataset.edges
    assert edges.dot is not None and edges.written is not None
    # `keep`, `join` and `derive` may have reshaped the data, so only the changes are carried over.
    before = from_written(edges.dot, dataset.name) if state.shaped else dataset
    after = from_written(state.written, dataset.name)
    rows = np.array([after.row_of(name) for name in dataset.ids.tolist()], np.intp)
    now = replace(
        edges,
        weights=after.edges.weights[edges.written],
        columns=_updated(edges.columns, before.edges.columns, after.edges.columns, edges.written),
        dot=state.written,
    )
    columns = _updated(dataset.columns, before.columns, after.columns, rows)
    state = replace(state, geometry=geometry.of(replace(dataset, payload=now, columns=columns)))
    return state if (edges.weights == now.weights).all() else ending(state, span)


def _updated(columns: Columns, before: Columns, after: Columns, rows: Ints) -> Columns:
    def is_same(name: str) -> bool:
        old, new = before.get(name), after[name]
        return old is not None and bool(((old == new) | (gaps(old) & gaps(new))).all())

    return {**columns, **{name: after[name][rows] for name in after if not is_same(name)}}


def dataset_of(state: State) -> Dataset:
    return with_objects(state)[1].dataset


def scope_of(state: State, on_unknown_id: Callable[[CdotError], None] | None = None) -> Scope:
    """The objects' names. Comparing `id` with an id that was never loaded is an error."""
    dataset = dataset_of(state)
    loaded, noted = state.all_ids.dataset if state.all_ids else dataset, set()

    def check_id(name: str) -> None:
        if name not in loaded.rows_by_id and name not in noted:
            error = unknown("id", name, loaded.rows_by_id)
            if on_unknown_id is None:
                raise error
            noted.add(name)
            on_unknown_id(error)

    return object_scope(dataset, state.labelings, check_id)


def groups_of(source: Expression | str, state: State, rows: Ints | slice = slice(None)) -> Levels:
    """The values of an expression or a column, as groups of the objects at `rows`."""
    if isinstance(source, str):
        return levels(dataset_of(state).columns[source][rows])
    term = source.term
    values = evaluate(term, scope_of(state))[rows]
    if isinstance(term, Name) and not term.backticked and term.text in state.labelings:
        values = np.where(values == 0, np.nan, values)  # "in no cluster" is not a group
    return levels(each(as_text, values) if values.dtype == bool else values)


def id_meant(state: State, name: str) -> str:
    """The id for a typed name: an id, whose backslashes may be doubled as in DOT, or a label."""
    dataset = dataset_of(state)
    if name in dataset.rows_by_id or (name := object_id(name)) in dataset.rows_by_id:
        return name
    if "ids by label" not in state.cache:
        state.cache["ids by label"] = _ids_by_label(dataset)
    ids = state.cache["ids by label"].get(name, [name])
    if len(ids) > 1:
        message = f'the label "{name}" is that of {len(ids)} nodes'
        raise CdotError(message, hints=[f"name one by its id: {listing(ids)}"])
    return ids[0]


def labels_of(dataset: Dataset) -> Column | None:
    """What the nodes of a graph are called, where that is not their ids."""
    if not dataset.holds(Edges) or (names := short_names(dataset)) == dataset.ids.tolist():
        return None
    return texts(names)


def _ids_by_label(dataset: Dataset) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for identity, *names in zip(
        dataset.ids, plain_names(dataset), short_names(dataset), strict=True
    ):
        for name in set(names):
            found.setdefault(name, []).append(identity)
    return found


def row_named(state: State, name: str) -> int:
    """The row of an id that was typed in a command."""
    dataset, name = dataset_of(state), id_meant(state, name)
    if name not in dataset.rows_by_id and state.all_ids and name in state.all_ids.dataset.ids:
        raise CdotError(f'"{name}" is not among the objects that `keep` left')
    return dataset.row_of(name)


def ending(state: State, span: Span) -> State:
    """End the current clustering, as the data has changed. Its labels can still be read."""
    return replace(state, ended=span) if state.is_clustered else state
