"""DOT statements to the graph that they describe, by Graphviz's rules."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from operator import is_
from typing import Any, TypeVar, cast

from clang_dsl.errors import Span
from clang_dsl.syntax.lexing.lexemes import new
from clang_dsl.syntax.parsing.builder import wrong_operator
from clang_dsl.syntax.parsing.collector import collector_paused
from clang_dsl.syntax.tree import (
    Attribute,
    Defaults,
    DotStatement,
    EdgeStatement,
    End,
    NodeId,
    NodeStatement,
    Subgraph,
)
from clang_dsl.syntax.values import Parameter
from clang_dsl.syntax.written import (
    NONE,
    Settings,
    SubgraphPath,
    WrittenEdge,
    WrittenGraph,
    WrittenNode,
    WrittenSubgraph,
)

Lookup = Callable[[Parameter], str]
Part = TypeVar("Part")


def bind(statement: DotStatement, lookup: Lookup) -> DotStatement:
    """`statement` with each `$name` replaced by its value; the same object if it has none."""
    span = statement.span
    if span.source.text.find("$", span.start, span.end) < 0:
        return statement
    return _bound(statement, lookup)


def _bound(part: Part, lookup: Lookup) -> Part:
    if isinstance(part, Parameter):
        return cast(Part, lookup(part))
    if not isinstance(part, tuple) or isinstance(part, Span):
        return part
    fields = [_bound(field, lookup) for field in part]
    return part if all(map(is_, fields, part)) else cast(Part, new(type(part), fields))


def extend(
    graph: WrittenGraph, statements: Sequence[DotStatement], directed: bool | None = None
) -> WrittenGraph:
    """`graph` after more statements, whose parameters are bound. `graph` itself stays as it is.

    `directed` is what the header says, if there is one.
    """
    if directed is not None:
        graph = graph._replace(directed=directed, has_direction=True)
    if not statements:
        return graph
    with collector_paused():
        draft = _Draft(graph)
        draft.run(statements, draft.top)
        return draft.finished()


class _Scope:
    """The graph or a subgraph, while statements are added to it."""

    def __init__(self, written: WrittenSubgraph) -> None:
        self.written = written
        self.members = dict.fromkeys(written.nodes)
        self.own = {
            "graph": written.attributes,
            "node": written.node_defaults,
            "edge": written.edge_defaults,
        }
        self.in_force = dict(self.own)
        self.lineage: tuple[_Scope, ...] = ()  # the subgraphs that a node named here joins

    def enter(self, parent: _Scope) -> None:
        self.lineage = (*parent.lineage, self)
        for kind in ("node", "edge"):
            self.in_force[kind] = _merged(parent.in_force[kind], self.own[kind])

    def set(self, kind: str, settings: Settings) -> None:
        self.own[kind] = _merged(self.own[kind], settings)
        self.in_force[kind] = _merged(self.in_force[kind], settings)

    def finished(self) -> WrittenSubgraph:
        return self.written._replace(
            attributes=self.own["graph"],
            nodes=tuple(self.members),
            node_defaults=self.own["node"],
            edge_defaults=self.own["edge"],
        )


class _Draft:
    """A copy of a graph that may be changed."""

    def __init__(self, graph: WrittenGraph) -> None:
        self.graph = graph
        self.directed = graph.directed if graph.has_direction or graph.directed else None
        self.nodes = dict(graph.nodes)
        self.edges = list(graph.edges)
        self.edge_places = dict(graph.edge_places)
        self.subgraphs = {subgraph.path: subgraph for subgraph in graph.subgraphs}
        self.opened: dict[SubgraphPath, _Scope] = {}
        self.top = _Scope(
            WrittenSubgraph(
                None, graph.attributes, (), (), graph.node_defaults, graph.edge_defaults
            )
        )

    def finished(self) -> WrittenGraph:
        self.subgraphs.update((path, scope.finished()) for path, scope in self.opened.items())
        return self.graph._replace(
            directed=bool(self.directed),
            has_direction=self.directed is not None,
            attributes=self.top.own["graph"],
            node_defaults=self.top.own["node"],
            edge_defaults=self.top.own["edge"],
            nodes=self.nodes,
            edges=self.edges,
            edge_places=self.edge_places,
            subgraphs=tuple(self.subgraphs.values()),
        )

    def run(self, statements: Sequence[DotStatement], scope: _Scope) -> None:
        for statement in statements:
            if isinstance(statement, EdgeStatement):
                self.add_edges(statement, scope)
            elif isinstance(statement, NodeStatement):
                self.add_nodes(statement, scope)
            elif isinstance(statement, Defaults):
                scope.set(statement.kind, _settings(statement.attributes))
            else:
                self.add_subgraph(statement, scope)

    def mention(self, node: NodeId, scope: _Scope) -> WrittenNode:
        written = self.nodes.get(node.name)
        if written is None:
            written = WrittenNode(
                node.name, scope.in_force["node"], NONE, node.span, len(self.nodes)
            )
            self.nodes[node.name] = written
        for subgraph in scope.lineage:
            subgraph.members[written.name] = None
        return written

    def add_nodes(self, statement: NodeStatement, scope: _Scope) -> None:
        own = _settings(statement.attributes)
        for node in statement.nodes:
            written = self.mention(node, scope)
            if own:
                self.nodes[node.name] = written._replace(own=_merged(written.own, own))

    def add_subgraph(self, subgraph: Subgraph, parent: _Scope) -> Collection[str]:
        """Add a subgraph. Return a live view of its members, which grows if it is reopened."""
        name, inherited = subgraph.name, parent.own["graph"]
        path = (*parent.written.path, len(self.subgraphs) if name is None else name)
        if path not in self.opened:
            written = self.subgraphs.setdefault(path, WrittenSubgraph(name, inherited, (), path))
            self.opened[path] = _Scope(written)
        scope = self.opened[path]
        scope.enter(parent)
        self.run(subgraph.statements, scope)
        if name is None and scope.own["graph"] is inherited:  # it only groups nodes
            del self.subgraphs[path], self.opened[path]
        scope.lineage = ()  # break the cycle, so that no collection is needed
        return scope.members

    def add_edges(self, statement: EdgeStatement, scope: _Scope) -> None:
        if self.directed is None:
            self.directed = statement.directed
        elif statement.directed != self.directed:
            raise wrong_operator(self.directed, statement.span)
        ends, _, attributes, span = statement
        own, defaults = _settings(attributes), scope.in_force["edge"]
        # All ends are read before any edge is made: a later one may reopen an earlier subgraph.
        named = []
        for end in ends:
            named.append(self.read_end(end, scope))
        tails: Sequence[NodeId] = ()
        for members in named:
            heads = members if type(members) is tuple else self.in_order(members, span)
            for tail in tails:
                for head in heads:
                    self.add_edge(tail, head, defaults, own, span)
            tails = heads

    def read_end(self, end: End, scope: _Scope) -> Collection[Any]:
        """Declare one end of an edge. Return its nodes, or the names of a subgraph's members."""
        if isinstance(end, NodeId):
            self.mention(end, scope)
            return (end,)
        if isinstance(end, Subgraph):
            return self.add_subgraph(end, scope)
        return tuple(node for each in end.nodes for node in self.read_end(each, scope))

    def in_order(self, members: Collection[str], span: Span) -> tuple[NodeId, ...]:
        names = sorted(members, key=lambda name: self.nodes[name].place)
        return tuple(NodeId(name, None, span) for name in names)

    def add_edge(
        self, tail: NodeId, head: NodeId, defaults: Settings, own: Settings, span: Span
    ) -> None:
        if self.graph.strict or "key" in own:
            key = None if self.graph.strict else own["key"]
            identity = (tail.name, head.name, key)
            if not self.directed and (head.name, tail.name, key) in self.edge_places:
                identity, tail, head = (head.name, tail.name, key), *_facing(tail, head)
            place = self.edge_places.setdefault(identity, len(self.edges))
            if place < len(self.edges):
                self.restate_edge(place, _with_ports(own, tail, head))
                return
        if tail.port is not None or head.port is not None:
            own = _with_ports(own, tail, head)
        self.edges.append(new(WrittenEdge, (tail.name, head.name, defaults, own, span)))

    def restate_edge(self, place: int, own: Settings) -> None:
        edge = self.edges[place]
        # A strict graph drops a second edge that has a key of its own.
        if "key" not in own or own["key"] == edge.own.get("key"):
            self.edges[place] = edge._replace(own=_merged(edge.own, own))


def _facing(tail: NodeId, head: NodeId) -> tuple[NodeId, NodeId]:
    """The ends of an undirected edge that was first written the other way round."""
    return (tail, head) if tail.name == head.name else (head, tail)


def _with_ports(own: Settings, tail: NodeId, head: NodeId) -> Settings:
    ports = {"tailport": tail.port, "headport": head.port}
    return {name: port for name, port in ports.items() if port is not None} | dict(own)


def _settings(attributes: Sequence[Attribute]) -> Settings:
    return cast(Settings, {name: value for name, value, _ in attributes}) if attributes else NONE


def _merged(earlier: Settings, later: Settings) -> Settings:
    return {**earlier, **later} if later else earlier
