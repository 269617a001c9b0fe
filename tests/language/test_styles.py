import json

import numpy as np
import pytest

import clang_dsl
from clang_dsl.interpreter.commands.figure import figure_of
from clang_dsl.syntax.text import DotText

NAMES = "data names; cluster average c=3; view clusters\n"


def nodes(script):
    return {
        node.name: node.attributes for node in figure_of(clang_dsl.run(script).state).scene.nodes
    }


def test_precedence_from_defaults_to_style_to_named_nodes():
    found = nodes(
        f"Peter [color=red]\n{NAMES}"
        "style nodes where (part(id, '', 2) == 'e') [color=green]; node [color=blue]"
    )
    assert [found[name]["color"] for name in ("Peter", "Pedro", "Piotr")] == [
        "red",
        "green",
        "blue",
    ]


@pytest.mark.parametrize("view", ["clusters", "scatter", "dendrogram", "heatmap", "tree"])
def test_defaults_reach_objects_and_spare_furniture(view):
    result = clang_dsl.run(f"data names; cluster average c=3; view {view}; node [tooltip=mine]")
    marked = {
        n.name for n in figure_of(result.state).scene.nodes if n.attributes.get("tooltip") == "mine"
    }
    assert marked == set(result.ids)


def test_written_nodes_follow_dots_rule_for_defaults():
    found = nodes("a -- b; node [shape=star]; b -- c; cluster leiden; node [shape=egg]")
    assert [found[name].get("shape") == "star" for name in "abc"] == [False, False, True]
    assert all(found[name].get("shape") != "egg" for name in "abc")


def test_medoid_is_an_id_and_a_condition():
    first = nodes(NAMES + "style nodes where (medoid) [peripheries=2]")
    second = nodes(NAMES + "style nodes where (medoid == id) [peripheries=2]")
    assert first == second
    assert sum(attributes.get("peripheries") == "2" for attributes in first.values()) == 3


def test_computed_values_are_plain_text():
    found = nodes(NAMES + r'style nodes [tooltip=f"{id}\n{silhouette * 0:.2f} in {cluster:02d}"]')
    assert found["Pedro"]["tooltip"] == "Pedro\n0.00 in 01"
    assert not isinstance(found["Pedro"]["tooltip"], DotText)


def test_clusters_are_styled_from_their_members():
    script = 'data iris; cluster by (species); style clusters [label=f"{mean(petal_length):.3f}"]'
    assert "1.462" in clang_dsl.run(f"{script}; view clusters").dot


def test_a_styled_graph_keeps_its_nested_boxes():
    script = "subgraph cluster_a { a; subgraph cluster_b { b } }; c; style nodes [color=red]"
    boxes = json.loads(clang_dsl.run(script).render("json"))["objects"]
    (outer, inner) = ([float(n) for n in it["bb"].split(",")] for it in boxes if "bb" in it)
    assert outer[0] < inner[0] < inner[2] < outer[2]


def test_crossing_edges_are_styled():
    script = "a -- b -- c -- a; d -- e -- f -- d; c -- d; cluster leiden"
    scene = figure_of(
        clang_dsl.run(f"{script}; style edges where (crossing) [color=pink]").state
    ).scene
    assert [(e.tail, e.head) for e in scene.edges if e.attributes.get("color") == "pink"] == [
        ("c", "d")
    ]


def test_a_named_cluster_keeps_its_colour_when_another_outgrows_it():
    def colour(small, large):
        values = [0, *range(1, small), *range(100, 100 + large)]
        found = nodes(f'data {values}; cluster kmeans c=2 names=[(id == "1")="Low"]; view scatter')
        return found["1"]["fillcolor"]

    assert colour(6, 3) == colour(3, 6)


def test_view_where_shows_a_part_and_says_so():
    result = clang_dsl.run("data iris; cluster ward c=3; view dendrogram where (cluster == 2)")
    places = result.table["order"]
    assert sorted(places[result.labels == 2]) == list(range(1, 51))
    assert all(place != place for place in places[result.labels != 2])
    assert "100" in result.dot


def test_a_thinned_scatter_keeps_the_objects_that_were_singled_out():
    x = np.random.default_rng(0).normal(size=(60_000, 2))
    script = (
        'data $x; cluster kmeans c=2; 777 [color=red]; style nodes where (id == "888") [color=red]'
    )
    drawn = {node.name for node in figure_of(clang_dsl.run(script, x=x).state).scene.nodes}
    assert {"777", "888"} <= drawn and len(drawn) < 30_000


@pytest.mark.parametrize("graphviz", ["", "bundled"])
def test_a_label_may_start_with_an_empty_line(graphviz, monkeypatch):
    monkeypatch.setenv("CDOT_GRAPHVIZ", graphviz)
    result = clang_dsl.run(NAMES + r'style nodes [label=f"\n{id}"]')
    assert b">Pedro<" in result.render("svg")
