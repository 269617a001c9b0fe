"""Graph files give the graph that networkx wrote, and broken ones a message."""

import json
from pathlib import Path

import graphviz
import networkx as nx
import numpy as np
import pytest

import clang_dsl
from clang_dsl import limits
from tests.data.reading import load, load_value, refusal, told, written

CASES = Path(__file__).parent.parent / "cases"
WRITERS = {
    "graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
    "gexf": lambda graph: "\n".join(nx.generate_gexf(graph)),
    "gml": lambda graph: "\n".join(nx.generate_gml(graph)),
    "json": lambda graph: json.dumps(nx.node_link_data(graph, edges="links")),
}


def links(dataset):
    edges = dataset.edges
    ends = zip(dataset.ids[edges.sources], dataset.ids[edges.targets], strict=True)
    pairs = [pair if edges.directed else tuple(sorted(pair)) for pair in ends]
    return sorted(zip(pairs, edges.weights.tolist(), strict=True))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
@pytest.mark.parametrize("has_ending", [True, False])
@pytest.mark.parametrize("ending", WRITERS)
def test_what_networkx_writes(ending, has_ending, kind):
    rng, graph = np.random.default_rng(0), kind()
    names = ["Zoë", "a & b", 'say "x"', "<b>", "007", "New York", "alone"]
    graph.add_nodes_from(
        (name, {"age": place, "town": name[0]}) for place, name in enumerate(names)
    )
    for a, b in rng.integers(6, size=(14, 2)):
        graph.add_edge(names[a], names[b], weight=float(rng.integers(1, 9)) / 4)
    found = load(WRITERS[ending](graph), f"g.{ending if has_ending else 'txt'}")
    assert list(found.ids) == names and found.edges.directed == graph.is_directed()
    assert links(found) == links(load_value(graph))
    assert list(found.columns["age"]) == list(range(7)) and found.columns["town"][0] == "Z"


@pytest.mark.parametrize("name", ["networkx.edgelist", "konect.txt"])
def test_edge_lists_are_two_triangles(name):
    result = clang_dsl.run(f'data "{CASES / name}"; cluster leiden')
    assert list(result.labels) == [1, 1, 1, 2, 2, 2]


def test_edge_lists():
    graph = nx.Graph([("a", "b", {"weight": np.float64(4), "note": "x y"}), ("b", "c", {})])
    text = "\n".join(nx.generate_edgelist(graph))
    assert links(load(text, "g.txt")) == [(("a", "b"), 4), (("b", "c"), 1)]
    assert links(load("a b 4\nb c 1\n", "g.edgelist")) == [(("a", "b"), 4), (("b", "c"), 1)]
    assert load("1 2\n2 3\n3 1\n", "g.edges").n == 3
    assert load("% asym posweighted\n1 2 3 1700000000\n", "out.g").edges.directed
    assert load("# Directed graph: g.txt\n# FromNodeId\tToNodeId\n0\t1\n", "g.txt").edges.directed
    assert list(load("% bip unweighted\n1 1\n2 1\n", "out.g").ids) == [
        "left 1",
        "right 1",
        "left 2",
    ]
    assert "line 2" in refusal("a b {}\nNew York b {}\n", "g.txt")
    assert "line 2" in refusal("a b {}\nb c {'weight': open('x')}\n", "g.txt")


@pytest.mark.parametrize("data", [True, False, ["weight"]])
@pytest.mark.parametrize(
    "names", [["gi|1|a", "gi|2|b", "c", "d"], ["a", "x=1", "7", "2,4-D"], ["a", "b;c", "d", "e"]]
)
def test_marks_in_names_do_not_part_an_edge_list(names, data):
    graph = nx.cycle_graph(names)
    nx.set_edge_attributes(graph, 2 if data else 1, "weight")
    text = "\n".join(nx.generate_edgelist(graph, data=data))
    assert links(load(text, "g.edgelist")) == links(load_value(graph))


@pytest.mark.parametrize(
    "text",
    [
        "from to\na b\nb c\n",
        "a, b\nb, c\n",
        "a | b\nb | c\n",
        "a x,b\nb,c x\n",
        "a x\t1\nc x\t1\n",
    ],
)
def test_an_edge_list_may_have_a_header_or_another_separator(text):
    found = load(text, "g.edges")
    assert (found.n, len(links(found))) == (3, 2)


def test_d3_links_nodes_by_position():
    value = {"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0}]}
    assert links(load(json.dumps(value), "g.json")) == [(("a", "b"), 1)]


A_TO_B = {"source": "a", "target": "b"}


@pytest.mark.parametrize(
    ("more", "directed"),
    [
        ({"options": {"type": "directed"}}, True),
        ({"options": {"type": "mixed"}}, True),
        ({"options": {"type": "mixed"}, "edges": [A_TO_B | {"undirected": True}]}, False),
        ({"directed": "false"}, False),
        ({"edges": [{"source": {"id": "a", "x": 0.5}, "target": {"id": "b", "x": 2}}]}, False),
    ],
)
def test_what_graphology_and_d3_write(more, directed):
    value = {"nodes": [{"id": "a"}, {"id": "b"}], "edges": [A_TO_B]} | more
    found = load(json.dumps(value), "g.json")
    assert (found.n, links(found), found.edges.directed) == (2, [(("a", "b"), 1)], directed)


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("% sym\n1\t2\t\t1700000000\n2\t3\t4\t1700000000\n", [1, 4]),
        ("% sym\n1, 2, 3\n2\t\t3  4\n", [3, 4]),
        ("a b {'weight': 2, 'x': nan}\nb c {'Weight': 5, 'y': np.True_}\n", [2, 5]),
        ("<graphml><graph><edge source='a' target='b' weight='3'/></graph></graphml>", [3]),
    ],
)
def test_weights_are_neither_lost_nor_shifted(text, weights):
    assert load(text, "g.txt").edges.weights.tolist() == weights


def test_an_inner_graph_has_its_own_direction():
    inner = "<graph edgedefault='directed'><edge source='a' target='b'/></graph>"
    text = f"<graphml><graph><node id='box'>{inner}</node></graph></graphml>"
    assert load(text, "g.graphml").edges.directed


def test_only_whole_entities_are_decoded_in_gml():
    label = f"?a&copy=1&#{'9' * 5000};"
    found = load(f'graph [ node [ id 1 label "{label}&#233;" ] ]', "g.gml")
    assert list(found.ids) == [f"{label}é"]


def test_a_column_for_each_node_is_refused_if_it_cannot_fit(monkeypatch):
    monkeypatch.setattr(limits, "memory_limit", lambda: 1e8)
    nodes = "".join(f"node [ id {n} a{n} 1 ]" for n in range(5000))
    assert "5,000 attributes" in refusal(f"graph [ {nodes} ]", "g.gml")


def test_graphml_defaults_groups_and_yed_labels():
    def node(name, label):
        drawing = f"<y:N><y:NodeLabel>{label}</y:NodeLabel></y:N>"
        return f'<node id="{name}"><data key="g">{drawing}</data></node>'

    text = f"""<graphml xmlns:y="y"><key id="w" for="edge" attr.name="weight"><default>3</default>
    </key><graph><node id="n0"><graph>{node("n0::n0", "in")}</graph></node>{node("n1", "out")}
    <edge source="n0::n0" target="n1"/></graph></graphml>"""
    assert links(load(text, "g.graphml")) == [(("in", "out"), 3)]


def test_gml_keeps_repeated_edges_and_labels():
    text = 'graph [ node [ id 1 label "x" graphics [ x 1 ] ] node [ id 2 label "x" ]'
    graph, line = told(written(text + " edge [ source 1 target 2 ]" * 2 + " ]", "g.gml"))
    assert list(graph.ids) == ["1", "2"] and "2 edges" in line


def test_a_graphviz_object():
    graph = graphviz.Digraph()
    graph.edge("a", "b", weight="2")
    found = load_value(graph)
    assert found.edges.directed and links(found) == [(("a", "b"), 2)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE g [\n<!ENTITY a "aa">]><graphml>&a;</graphml>', "line 2: entities"),
        ("<graphml>\n<graph>\n<node id='a'></graph>", "line 3: broken XML"),
        ("<graphml><graph><node id='a'/><node id='a'/></graph></graphml>", "two nodes"),
        ("<gexf><graph><edge source='a'/></graph></gexf>", "edge 1 lacks"),
        ("<graphml><graph><hyperedge/></graph></graphml>", "hyperedges"),
        ("<html>\n<p>a</p>\n<p>b</p>\n</html>", "is markup"),
        ("graph [\n node [ id 1 ]\n node [ id ]\n]", "line 3: id has no value"),
        ("graph [ node [ id 1 ]", "ends before"),
        ("graph [ node [ id 1 ] ]\nedge [ source 1 target 1 ]", "line 2: this edge does not"),
        ("graph [ node [ id 1\nnode [ id 2 ] ] ]", "line 2: this node does not"),
        ("graph [ edge [ source 1 target 2\nsource 2 target 3 ] ]", "line 2: a second source"),
        ('{"nodes": ["a", "b"], "links": [{"source": 1, "target": 2}]}', "positions from 0 to 1"),
        ("a b {}\n#ai #ml {}\n", "line 2: this may be a remark"),
        ("% sym\n1 2 1,5\n", 'g.txt: the edge from 1 to 2 has the weight "1,5"'),
        pytest.param(f"a b {{'x': 0x{'f' * 5000}}}", "line 1: the edge's attributes", id="long"),
        ("*Vertices 2\n1 a\n2 b\n", "Pajek"),
        ("% Weather\n\n@RELATION w\n@attribute a numeric\n@data\n1\n2\n", "is ARFF"),
        ("+1 1:0.5 3:-1e-3 \n-1 2:1\n", "is libsvm"),
        ("- name: a\n  x: 1\n- name: b\n  x: 2\n", "is YAML"),
        ("---\nrows:\n- x: 1\n- x: 2\n", "is YAML"),
    ],
)
def test_refusals(text, cause):
    assert cause in refusal(text, "g.txt")


def test_a_message_does_not_quote_a_whole_file():
    message = refusal(f"% sym\n1 2 {'x' * 50_000}", "g.txt")
    assert len(message) < 700 and "has the weight" in message


def test_depth_is_no_obstacle():
    deep = 30_000
    assert load("graph [ node [ id 1 " + "a [ " * deep + "] " * deep + "] ]", "g.gml").n == 1
    text = "<graphml><graph><node id='a'>" + "<a>" * deep + "</a>" * deep
    assert load(text + "</node></graph></graphml>", "g.graphml").n == 1


@pytest.mark.parametrize(
    ("attribute", "weights", "note"),
    [("value", [2, 5], "weights from value"), ("length", [1, 1], "weight= can name length")],
)
def test_an_attribute_with_the_name_of_a_weight_is_used(attribute, weights, note):
    edges = "".join(f"edge [ source 0 target {n} {attribute} {n} ]\n" for n in (2, 5))
    graph, line = told(written(f"graph [\n{edges}]", "g.gml"))
    assert graph.edges.weights.tolist() == weights and note in line


def test_the_header_of_a_list_of_imports_makes_it_directed():
    assert load("importer,imported\na,b\nb,c\n").edges.directed


def test_lines_may_end_in_a_carriage_return():
    assert load("# a remark\ra b {'weight': 2}\rb c {}\r", "g.edgelist").n == 3
    assert load("#NEXUS\rbegin trees;\rtree t = (a:1,b:1);\rend;\r", "t.nex").n == 2
