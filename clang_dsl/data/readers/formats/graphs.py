"""Graphs as data: DOT and networkx."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, Dataset, texts
from clang_dsl.data.payloads import Edges
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.cells import Spelling, read_cells
from clang_dsl.errors import CdotError, Source, Span
from clang_dsl.limits import require_memory
from clang_dsl.syntax.written import WrittenGraph, object_id

if TYPE_CHECKING:
    from clang_dsl.syntax.tree import DotStatement

Attributes = Sequence[Mapping[str, Any]]
Link = tuple[Any, Any, Mapping[str, Any]]
WEIGHT = ("weight", "Weight", "WEIGHT")
BYTES_PER_CELL = 8


def read_dot(text: str, request: Request) -> Dataset:
    from clang_dsl.syntax.parsing.parser import parse
    from clang_dsl.syntax.resolve import extend

    origin = request.origin
    graphs = parse(
        Source(origin.name, text, request.folder, origin.first_line), (), pure_dot=True
    ).graphs
    if not graphs:
        raise CdotError(f"{request.name} holds no graph")
    if len(graphs) > 1:
        request.notes.append(f"only the first of {len(graphs)} graphs")
    graph = graphs[0]
    empty = WrittenGraph(graph.name, graph.directed, graph.strict)
    statements = cast("Sequence[DotStatement]", graph.statements)  # pure DOT has no commands
    return from_written(extend(empty, statements, graph.directed), request.name)


def from_written(graph: WrittenGraph, name: str) -> Dataset:
    place = {node: row for row, node in enumerate(graph.nodes)}
    attributes = [{**e.defaults, **e.own} if e.defaults else e.own for e in graph.edges]
    weights = [
        _weight(settings.get("weight"), edge.tail, edge.head, name, edge.span)
        for settings, edge in zip(attributes, graph.edges, strict=True)
    ]
    edges = Edges(
        np.array([place[edge.tail] for edge in graph.edges], dtype=np.intp),
        np.array([place[edge.head] for edge in graph.edges], dtype=np.intp),
        np.array(weights, dtype=float),
        graph.directed,
        _columns(attributes, without="weight"),
        np.arange(len(weights)),
        graph,
    )
    nodes = [{**node.defaults, **node.own} for node in graph.nodes.values()]
    ids = texts([object_id(node) for node in graph.nodes])
    return Dataset(name, edges, len(ids), ids, columns=_columns(nodes))


def from_graphviz(graph: Any, request: Request) -> Dataset:
    """A `graphviz.Graph`, `Digraph` or `Source`."""
    return read_dot(graph.source, request)


def from_networkx(graph: Any, name: str) -> Dataset:
    nodes = dict(graph.nodes(data=True))
    return from_links(nodes, list(graph.edges(data=True)), graph.is_directed(), name)


def from_links(
    nodes: Mapping[Any, Mapping[str, Any]], links: Sequence[Link], directed: bool, name: str
) -> Dataset:
    place = {node: row for row, node in enumerate(nodes)}
    attributes = [own for _, _, own in links]
    key = next((it for it in WEIGHT if any(it in own for own in attributes)), None)
    edges = Edges(
        np.array([place[tail] for tail, _, _ in links], dtype=np.intp),
        np.array([place[head] for _, head, _ in links], dtype=np.intp),
        np.array(
            [_weight(given_weight(own), tail, head, name) for tail, head, own in links], float
        ),
        directed,
        _columns(attributes, without=key),
    )
    ids = texts([str(node) for node in nodes])
    return Dataset(name, edges, len(ids), ids, columns=_columns(list(nodes.values())))


def given_weight(own: Mapping[str, Any]) -> Any:
    for key in WEIGHT:
        if (given := own.get(key)) is not None:
            return given
    return None


def _weight(given: Any, tail: object, head: object, name: str, span: Span | None = None) -> float:
    if given is None or given == "":
        return 1.0
    try:
        weight = float(given)
    except (TypeError, ValueError, OverflowError):
        weight = math.nan
    if not math.isfinite(weight) or (span and weight < 0):  # DOT has no negative weights
        raise CdotError(
            f'{name}: the edge from {tail} to {head} has the weight "{given}"',
            span,
            [f"a weight is a similarity: a finite number{', 0 or more' if span else ''}"],
        )
    return weight


def _columns(attributes: Attributes, without: str | None = None) -> dict[str, Column]:
    names = dict.fromkeys(name for own in attributes for name in own if name != without)
    job = f"{len(names):,} attributes of {len(attributes):,} nodes or edges"
    require_memory(BYTES_PER_CELL * len(names) * len(attributes), job, ["save fewer attributes"])
    return {str(name): _column([own.get(name) for own in attributes]) for name in names}


def _column(values: Sequence[Any]) -> Column:
    return read_cells(
        [as_text(value, exact=True) for value in values], Spelling(mark=".", given=True)
    ).values
