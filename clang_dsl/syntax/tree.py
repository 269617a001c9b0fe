"""A script, its graphs and their DOT statements. Names and values are `DotText` or `Html`."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from clang_dsl.errors import Source, Span
from clang_dsl.syntax.values import Command, Parameter


class Attribute(NamedTuple):
    name: str
    value: str | Parameter
    span: Span


class NodeId(NamedTuple):
    name: str
    port: str | None  # `p` or `p:ne`
    span: Span


class NodeList(NamedTuple):
    """`a, b`."""

    nodes: tuple[NodeId, ...]
    span: Span


class Subgraph(NamedTuple):
    name: str | None
    statements: tuple[DotStatement, ...]
    span: Span


class Defaults(NamedTuple):
    """`node [shape=box]`. A bare `rankdir=LR` has the kind `graph`."""

    kind: str  # graph, node or edge
    attributes: tuple[Attribute, ...]
    span: Span


class NodeStatement(NamedTuple):
    nodes: tuple[NodeId, ...]
    attributes: tuple[Attribute, ...]
    span: Span


class EdgeStatement(NamedTuple):
    """`a -> b, c -> {d e}`: edges from each node of one end to each node of the next."""

    ends: tuple[End, ...]
    directed: bool
    attributes: tuple[Attribute, ...]
    span: Span


class GraphBlock(NamedTuple):
    name: str | None
    directed: bool  # with no header, as its first edge says
    strict: bool
    headerless: bool
    statements: tuple[Statement, ...]
    span: Span


class Script(NamedTuple):
    source: Source
    graphs: tuple[GraphBlock, ...]


End: TypeAlias = NodeId | NodeList | Subgraph
DotStatement: TypeAlias = Defaults | NodeStatement | EdgeStatement | Subgraph
Statement: TypeAlias = Command | DotStatement
