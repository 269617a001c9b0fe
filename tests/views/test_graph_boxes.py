from collections import Counter

import numpy as np
import pytest

import clang_dsl
from clang_dsl.render.graphviz import render
from clang_dsl.views.layout.embedding import embed
from clang_dsl.views.style.theme import lightness
from tests.render.svg import each_graphviz  # noqa: F401
from tests.views.graphs import BY_GROUP, all_text, planted
from tests.views.placed import Figure, corners, extent, lines_of, overlapping

DRESSED = """
a [shape=record, label="<in> in | <out> out"]; b [label=<<b>bold</b>>, URL="https://example.org"]
a:out -> b [arrowhead=diamond, label=uses]; a -> b; b -> b; b -> c; c -> a; c -> x [color=red]
x -> y -> z -> x
"""


def edge(figure, tail, head):
    return figure.graph["edges"][figure.edges.index((tail, head))]


@pytest.mark.parametrize(
    ("groups", "size", "arrow"),
    [(1, 6, "->"), (2, 5, "->"), (2, 15, "--"), (6, 30, "->"), (20, 6, "--"), (200, 2, "--")],
)
def test_every_node_lies_in_its_box_on_a_page(groups, size, arrow):
    graph = planted(groups, size, arrow=arrow)
    figure = Figure(graph + BY_GROUP)
    assert figure.page.width <= 1600
    assert figure.page.height <= 2100
    assert len(figure.edges) == graph.count(arrow)
    assert not overlapping([corners(box) for box in figure.boxes.values()])
    assert not overlapping([extent(node) for node in figure.objects.values()])
    for name, number in zip(figure.result.ids, figure.result.labels, strict=True):
        box, node = corners(figure.boxes[f"cluster_{number}"]), extent(figure.nodes[name])
        assert name in figure.members(number)
        assert box.left < node.left < node.right < box.right
        assert box.bottom < node.bottom < node.top < box.top


@pytest.mark.usefixtures("each_graphviz")
@pytest.mark.parametrize("others", ["", planted(4, 30, across=1)], ids=["small", "large"])
def test_all_that_was_written_survives(others):
    figure = Figure(f"digraph {{ {DRESSED}{others} cluster leiden }}")
    assert (figure.nodes["a"]["shape"], figure.nodes["b"]["URL"]) == (
        "record",
        "https://example.org",
    )
    assert {"in", "out", "bold"} <= set(figure.texts)
    assert ["uses"] in [[it["text"] for it in lines_of(each)] for each in figure.graph["edges"]]
    assert Counter(figure.edges)["a", "b"] == 2
    assert ("b", "b") in figure.edges
    assert any(
        (each.get("tailport"), each.get("arrowhead")) == ("out", "diamond")
        for each in figure.graph["edges"]
    )
    assert edge(figure, "c", "x")["color"] == "red"


def test_crossing_edges_are_dashed_unless_the_input_has_line_styles():
    triangles = "a -> b -> c -> a; x -> y -> z -> x; c -> x; "
    figure = Figure(triangles + "cluster leiden")
    assert edge(figure, "c", "x")["style"] == "dashed"
    assert edge(figure, "a", "b").get("style") != "dashed"
    assert "edge between clusters" in all_text(figure)
    styled = Figure(triangles + "a -> c [style=dashed]; cluster leiden")
    assert edge(styled, "c", "x")["style"] == "solid"


def test_bands_count_the_crossing_edges_and_marked_ones_reach_their_nodes():
    script = planted(2, 60, across=2) + '"g0.n0" -> "g1.n0" [color=red]\n' + BY_GROUP
    figure = Figure(script)
    counts = Counter((a[:2], b[:2]) for a, b in figure.edges if a[:2] != b[:2])
    assert {str(counts["g0", "g1"] - 1), str(counts["g1", "g0"])} <= set(figure.texts)
    red = next(each for each in figure.graph["edges"] if each["color"] == "red")
    x, y = map(float, red["pos"].split()[0].split(",")[1:])
    head = extent(figure.nodes["g1.n0"]).grown(3)
    assert head.left < x < head.right
    assert head.bottom < y < head.top


@pytest.mark.usefixtures("each_graphviz")
def test_constraints_show_whether_they_hold():
    figure = Figure("data karate; mustlink 0, 33 weight=0.001; cannotlink 8, 30; cluster cosc c=2")
    drawn = {it["tooltip"]: it for it in figure.graph["edges"] if it.get("class") == "constraint"}
    assert set(drawn) == {"must link: broken", "cannot link: holds"} <= set(figure.texts)
    assert len({each["color"] for each in drawn.values()}) == 2


@pytest.mark.usefixtures("each_graphviz")
def test_rankdir_and_ranks_steer_a_small_graph():
    chain = "a -> b -> c -> a; c -> x; x -> y -> z -> x; "
    x, y = Figure(chain + "rankdir=RL; cluster leiden").positions().T
    assert x[0] > x[1] > x[2] > x[3]
    figure = Figure(chain + "{rank=same; b; y}; concentrate=true; cluster leiden")
    y = figure.positions()[:, 1]
    assert y[1] == y[4]
    assert sorted(figure.members(2)) == ["x", "y", "z"]


def test_an_engine_lays_out_a_figure_of_a_set_size():
    figure = Figure('data karate; cluster leiden; layout=neato; width="12in"; textsize=7')
    assert len(figure.objects) == 34


def test_an_engine_without_boxes_gets_a_legend():
    figure = Figure("data karate; cluster leiden; layout=circo")
    assert figure.graph["layout"] == "circo"
    assert "■ Cluster 4" in " ".join(all_text(figure).split())


@pytest.mark.parametrize("size", [4, 40])
def test_an_earlier_layout_leaves_no_trace(size):
    graph = f"digraph {{ size=2; ratio=fill; {planted(3, size, inside=1)} }}"
    laid_out = render(graph.encode(), "xdot", warn=pytest.fail).decode()
    dot = clang_dsl.run(laid_out.rstrip().removesuffix("}") + "cluster leiden }").dot
    assert not any(stale in dot for stale in ("_draw_", "ratio", "size=2\n", "lp="))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_users_colours_stay_readable(theme):
    figure = Figure(
        f"""theme={theme}
        a [style=filled, fillcolor="#101060"]; b [style=filled, color="#ffffcc"]
        c [fontcolor="#ffffff"]; d [fontcolor="#000000"]; a -- b -- c -- d; cluster leiden"""
    )
    for node in figure.objects.values():
        assert abs(lightness(node["fontcolor"]) - lightness(node["fillcolor"])) > 0.4
    assert [figure.nodes[name]["fillcolor"] for name in "ab"] == ["#101060", "#ffffcc"]
    assert [figure.nodes[name]["fontcolor"] for name in "cd"] == ["#ffffff", "#000000"]


def test_long_and_non_latin_names_do_not_collide():
    name = "g{group}.{member} 依存関係のモジュール очень длинное имя модуля " + "x" * 30
    figure = Figure(planted(3, 8, arrow="--", name=name) + BY_GROUP)
    assert figure.page.width <= 1600
    assert not overlapping(figure.text_boxes())


def test_a_shared_prefix_and_stray_nodes_are_explained():
    strays = "".join(f'"pkg.alone{i}"\n' for i in range(6))
    figure = Figure(planted(2, 25, name="pkg.g{group}_{member}") + strays + "cluster leiden")
    assert "g0_1" in figure.texts
    assert "“pkg.”" in figure.text
    assert len(figure.members("strays")) == 6


def test_what_is_left_out_of_a_huge_graph_is_counted():
    figure = Figure(planted(3, 400, inside=1) + BY_GROUP + "view clusters")
    assert f"Of 1,200 nodes, the {len(figure.objects)} most typical are drawn" in figure.text
    assert f"Of 1,800 edges, {len(figure.edges):,} are drawn" in figure.text


def test_a_chain_is_embedded_in_order_and_downwards():
    z = embed(12, np.arange(11), np.arange(1, 12))
    assert np.allclose(np.abs(z - z[0]), np.arange(12), atol=0.3)
    assert (np.diff(embed(12, np.arange(11), np.arange(1, 12), downwards=True).imag) < 0).all()


@pytest.mark.parametrize("view", ["clusters", "summary"])
def test_the_output_of_other_tools(reference, view):
    for path in sorted((reference / "dot-corpus").glob("tool-*.dot")):
        figure = Figure(f'data "{path}"; cluster leiden; view {view}')
        assert figure.page.width <= 1600, path.name


@pytest.mark.parametrize(
    "script",
    [
        "data karate; cluster leiden; view clusters where (cluster == 3)",
        f'a [shape=record, label="<p>|{"wide " * 60}"]; a:p -> b; cluster leiden; width="89mm"',
    ],
)
def test_graphviz_has_nothing_to_warn_of(script):
    render(clang_dsl.run(script).dot.encode(), "svg", warn=pytest.fail)
