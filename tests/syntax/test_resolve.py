import copy
import random

import pygraphviz
import pytest

from clang_dsl.errors import CdotError
from clang_dsl.syntax.resolve import bind, extend
from clang_dsl.syntax.text import DotText
from clang_dsl.syntax.written import WrittenGraph
from tests.syntax.scripts import random_dot, read, shape, statements


def resolved(text):
    block = read(text).graphs[0]
    start = WrittenGraph(name=block.name, strict=block.strict)
    return extend(start, block.statements, None if block.headerless else block.directed)


def filled(attributes, names=("x", "y", "tailport", "headport")):
    return tuple(attributes.get(name) or "" for name in names)


def ours(graph):
    return (
        [(name, filled({**node.defaults, **node.own})) for name, node in graph.nodes.items()],
        sorted((e.tail, e.head, filled({**e.defaults, **e.own})) for e in graph.edges),
        sorted((s.name, sorted(s.nodes), filled(s.attributes)) for s in graph.subgraphs if s.name),
    )


def graphvizs(text):
    def named(graph):
        for subgraph in graph.subgraphs():
            if subgraph.name in ("s", "t"):
                values = {n: pygraphviz.graphviz.agget(subgraph.handle, n.encode()) for n in "xy"}
                settings = {name: value and value.decode() for name, value in values.items()}
                yield subgraph.name, sorted(map(str, subgraph.nodes())), filled(settings)
            yield from named(subgraph)

    graph = pygraphviz.AGraph(string=text)
    return (
        [(str(node), filled(node.attr)) for node in graph.nodes()],
        sorted((str(edge[0]), str(edge[1]), filled(edge.attr)) for edge in graph.edges()),
        sorted(named(graph)),
    )


def test_random_graphs_mean_what_they_mean_to_graphviz():
    rng = random.Random(0)
    for _ in range(400):
        text = random_dot(rng)
        assert ours(resolved(text)) == graphvizs(text), text


def test_batches_add_up_and_leave_earlier_graphs_alone():
    rng = random.Random(1)
    for _ in range(100):
        text = random_dot(rng)
        block = read(text).graphs[0]
        graphs = [WrittenGraph(strict=block.strict)]
        seen = [ours(graphs[0])]
        for statement in block.statements:
            graphs.append(extend(graphs[-1], [statement], block.directed))
            seen.append(copy.deepcopy(ours(graphs[-1])))
        assert seen[-1] == ours(resolved(text))
        assert seen == [ours(graph) for graph in graphs]


def test_defaults_are_kept_apart_from_own_attributes():
    graph = resolved("a; node [shape=box]; b [color=red]; {node [shape=egg]; c}; a:p -> b")
    assert [dict(node.defaults) for node in graph.nodes.values()] == [
        *({}, {"shape": "box"}, {"shape": "egg"})
    ]
    assert graph.nodes["b"].own == {"color": "red"}
    assert graph.node_defaults == {"shape": "box"}
    assert graph.edges[0].own == {"tailport": "p"}


def test_a_subgraph_that_only_groups_nodes_is_not_kept():
    graph = resolved("label=x; {a b} -> c; {rank=same; a}; subgraph cluster_1 {{b}}")
    assert [(s.name, s.attributes, s.nodes, s.is_box) for s in graph.subgraphs] == [
        (None, {"label": "x", "rank": "same"}, ("a",), False),
        ("cluster_1", {"label": "x"}, ("b",), True),
    ]


def test_a_strict_graph_drops_a_second_edge_with_another_key():
    graph = resolved("strict graph { a -- b [key=1]; b -- a [key=2, x=1]; a -- b [y=2] }")
    assert [edge.own for edge in graph.edges] == [{"key": "1", "y": "2"}]


def test_the_first_edge_or_the_header_settles_the_direction():
    assert extend(resolved("a"), statements("a -> b")).directed
    for start, more in [("a -> b", "b -- c"), ("a -- b", "b -> c"), ("graph { }", "a -> b")]:
        with pytest.raises(CdotError, match="directed, so its edges take") as raised:
            extend(resolved(start), statements(more))
        assert raised.value.span.text == more


def test_parameters_are_bound_at_any_depth():
    (before,) = statements("a -> {label=$x; b [c=$y]} [d=$x]")
    (expected,) = statements("a -> {label=X; b [c=Y]} [d=X]")
    assert shape(bind(before, lambda each: DotText(each.name.upper()))) == shape(expected)
    for plain in statements('a -> b [c=d]; a [label="$x"]'):
        assert bind(plain, None) is plain
