"""Layers, the dependency matrix, opened clusters and other tools' DOT."""

import re
import shutil
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import clang_dsl
from clang_dsl.errors import CdotError
from tests.views.graphs import BY_GROUP, all_text, planted
from tests.views.placed import Figure, extent, lines_of, overlapping
from tests.views.test_summary import cards, said_by


def stack(groups, upward=()):
    """Each package uses the next three, with five edges each. `upward` adds single edges."""
    pairs = [
        (f"p{a}.m{member}", f"p{b}.m{member}")
        for a in range(groups)
        for b in range(a + 1, min(a + 4, groups))
        for member in range(5)
    ]
    pairs += [(f"p{a}.m0", f"p{b}.m1") for a, b in upward]
    return "".join(f'"{a}" -> "{b}"\n' for a, b in pairs) + BY_GROUP


def links(figure):
    title = {name: said_by(card)[0] for name, card in cards(figure).items()}
    pairs = ((title[tail], title[head]) for tail, head in figure.edges)
    return dict(zip(pairs, figure.graph["edges"], strict=True))


def drawn_points(edge):
    controls = next(it["points"] for it in edge["_draw_"] if it["op"] == "b")
    t = np.linspace(0.05, 0.95, 20)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3])
    return np.vstack([weights @ controls[at : at + 4] for at in range(0, len(controls) - 3, 3)])


def passes(edge, box):
    x, y = drawn_points(edge).T
    return ((box.left < x) & (x < box.right) & (box.bottom < y) & (y < box.top)).any()


@pytest.mark.parametrize(("groups", "size"), [(5, ""), (20, ""), (60, ""), (20, 'width="89mm"\n')])
def test_every_upward_link_is_red_and_all_others_point_down(groups, size):
    upward = [(groups - 1, 0), (3, 1), (groups - 2, 2)]
    figure = Figure(size + stack(groups, upward) + "view summary")
    drawn, boxes = links(figure), {said_by(it)[0]: extent(it) for it in cards(figure).values()}
    red = {pair for pair, edge in drawn.items() if edge.get("class") == "upward"}
    assert len(boxes) == groups
    assert red == {(f"p{a}", f"p{b}") for a, b in upward}
    assert all((boxes[a].top < boxes[b].top) == ((a, b) in red) for a, b in drawn)
    assert not overlapping(boxes.values())
    assert not any(passes(edge, box.grown(-2)) for edge in drawn.values() for box in boxes.values())
    assert "3 edges in 3 links" in figure.text


def test_a_link_that_a_style_picks_out_is_drawn_however_light():
    style = 'style edges where (source == "p0.m0" and target.name in ["p1", "p19"]) [color=blue]\n'
    drawn = links(Figure(stack(20, [(0, 19)]) + style + "view summary"))
    blue = {pair: edge["label"] for pair, edge in drawn.items() if edge["color"] == "blue"}
    assert blue == {("p0", "p19"): "1", ("p0", "p1"): "1 of 5"}


def test_cycles_are_reported_with_the_edges_to_cut(folder):
    script = stack(6, [(4, 2)]) + 'report cycles to="cycles.csv"'
    assert clang_dsl.run(script).scores["cycles"] == 1
    assert (folder / "cycles.csv").read_text().splitlines() == [
        "cycle,source,target,from,to,members",
        '1,p4.m0,p2.m1,p4,p2,"p2, p3, p4"',
    ]
    assert clang_dsl.run(stack(6)).scores["cycles"] == 0
    with pytest.raises(CdotError, match="cycles is 2"):
        clang_dsl.run("a -> b -> a; c -> d -> c; e -> e; expect (cycles == 0)")
    with pytest.raises(CdotError, match="need a directed graph"):
        clang_dsl.run("a -- b; report cycles")


@pytest.mark.parametrize("seed", range(4))
def test_the_score_counts_what_networkx_does(seed):
    graph = nx.gnm_random_graph(90, 60, seed=seed, directed=True)
    nx.set_node_attributes(graph, {node: f"g{node // 2}" for node in graph}, "g")
    packages = nx.DiGraph((a // 2, b // 2) for a, b in graph.edges)
    expected = sum(len(it) > 1 for it in nx.strongly_connected_components(packages))
    assert clang_dsl.run("data $g; cluster by (g)", g=graph).scores["cycles"] == expected


def test_the_matrix_has_the_layers_in_order_and_each_count():
    figure = Figure(stack(16, [(9, 2)]) + "view heatmap")
    names = [it for it in figure.nodes.values() if said_by(it)[:1] and said_by(it)[0][0] == "p"]
    names.sort(key=lambda it: -extent(it).top)
    assert [said_by(it)[0] for it in names] == [f"p{k}" for k in range(16)]
    cells = {
        it["tooltip"]: extent(it) for it in figure.nodes.values() if " to " in it.get("tooltip", "")
    }
    assert len(cells) == 15 + 14 + 13 + 1
    assert cells["p9 to p2: 1"].left == cells["p0 to p2: 5"].left
    assert "Cutting the 1 edge in red" in figure.text


@pytest.mark.parametrize("across", [0.1, 3])
def test_an_opened_cluster_shows_what_it_uses_and_what_uses_it(across):
    graph = planted(4, 20, across=across)
    figure = Figure(graph + BY_GROUP + 'view clusters where (name == "g1")')
    pairs = [(line[1:3], line.split('"')[3][:2]) for line in graph.splitlines() if "->" in line]
    expected = Counter(
        ("uses", b) if a == "g1" else ("used_by", a) for a, b in pairs if (a == "g1") != (b == "g1")
    )
    found = {
        (name.rpartition("_")[0], said_by(node)[0]): int(said_by(node)[1])
        for name, node in figure.nodes.items()
        if name.startswith("use")
    }
    assert found == expected
    assert not overlapping([extent(it) for it in figure.nodes.values() if it["label"]])


def test_bands_count_the_edges_of_nodes_that_are_not_drawn():
    graph = planted(2, 500, inside=0, across=0.45)
    counts = Counter((line[1:3], line.split('"')[3][:2]) for line in graph.splitlines()[1000:])
    forth, back = counts["g0", "g1"], counts["g1", "g0"]
    figure = Figure(graph + BY_GROUP + "view clusters")
    assert "Of 1,000 nodes" in figure.text
    assert f"The {forth + back} edges between clusters" in figure.text
    assert {str(forth), str(back)} <= set(figure.texts)


def tops(script):
    clang_dsl.run(script + '\nreport clusters to="tops.csv"')
    with open("tops.csv") as file:
        return [line.strip().split(",", 5)[5].strip('"') for line in file][1:]


def test_clusters_are_titled_by_package_folder_or_label(folder):
    assert tops(planted(2, 6, across=0, name="app.g{group}.n{member}") + "cluster leiden") == [
        "in app.g0",
        "in app.g1",
    ]
    files = planted(2, 6, across=0, name="home/src/g{group}/n{member}.test.js")
    assert tops(files + "cluster leiden") == ["in src/g0", "in src/g1"]
    labelled = 'n1 [label="core\\n1.2"]; n2 [label=zlib]; n1 -> n2; cluster leiden'
    assert tops(labelled) == ["around core, zlib"]


def test_like_labels_are_told_apart():
    nodes = [f'"src/{it}/index.mjs" [label=<index.mjs>]' for it in ("cli", "main")]
    figure = Figure("; ".join(nodes) + '; "src/cli/index.mjs" -> x; cluster leiden')
    assert {"cli/index.mjs", "main/index.mjs"} <= set(figure.texts)
    same = Figure('a [label="+"]; b [label="+"]; a -> b; cluster leiden')
    assert same.texts.count("+") == 2


def test_records_and_edge_labels_that_do_not_fit_give_way_to_names(folder):
    methods = "\\l".join(f"a_method_with_a_long_name_{k}(argument: int)" for k in range(20))
    nodes = (f'c{k} [shape=record, label="{{Class{k}|{methods}}}"]' for k in range(120))
    edges = (f'c{k} -> c{k // 10 * 10} [label=">=1.{k}"]' for k in range(120) if k % 10)
    (folder / "in.dot").write_text("digraph {" + "\n".join([*nodes, *edges]) + "}")
    figure = Figure(
        'data "in.dot"; cluster leiden; style edges where (source == "c1") [label=mine]'
    )
    assert {f"Class{k}" for k in range(120)} <= set(figure.texts)
    assert [it["label"] for it in figure.graph["edges"] if it.get("label")] == ["mine"]
    assert "Labels are cut to their names" in figure.text
    assert "no room for the edges’ labels" in figure.text


@pytest.mark.parametrize(
    "graph",
    [
        "rankdir=TB; a -> b -> c -> d -> e -> f",
        "rankdir=LR; a -> b; a -> c; a -> d; b -> e; c -> f; a -> f",
        "a -> {b c d e f}; b -> d; c -> e",
    ],
)
def test_no_edge_crosses_a_title_under_dot(graph):
    figure = Figure(f'digraph {{ {graph}; cluster by (id in ["a", "b", "c"]) }}')
    titles = [it for it in figure.text_boxes() if it.width > 15]
    assert len(titles) == 4
    assert not any(passes(edge, it) for edge in figure.graph["edges"] for it in titles)


def test_a_tangled_graph_is_not_left_to_sprawl_under_dot():
    pairs = np.random.default_rng(0).integers(25, size=(90, 2)).tolist()
    figure = Figure("".join(f"module{a} -> module{b}\n" for a, b in pairs) + "cluster leiden")
    assert figure.page.width * abs(figure.page.height) < 900**2


@pytest.mark.parametrize("view", ["clusters", "summary", "heatmap"])
@pytest.mark.parametrize(("groups", "size", "arrow"), [(8, 100, "->"), (12, 6, "--")])
def test_graph_views_are_laid_out_for_a_column(view, groups, size, arrow):
    script = 'width="89mm"\n' + planted(groups, size, arrow=arrow) + BY_GROUP + f"view {view}"
    figure = Figure(script)
    assert float(figure.graph["viewport"].split(",")[0]) == pytest.approx(252.3, abs=0.1)
    assert {line["size"] for it in figure.graph["objects"] for line in lines_of(it)} == {10}
    assert not overlapping(figure.text_boxes())


def test_a_negative_edge_is_counted_and_marked():
    shutil.copy(Path(__file__).parents[1] / "cases/signed.csv", ".")
    script = 'data "signed.csv"; cluster {}'
    figure = Figure(script.format("leiden"))
    assert figure.result.labels.tolist() == [1, 1, 1, 2, 2, 2]
    assert "negative weight" in all_text(figure)
    with pytest.raises(CdotError, match="1 negative edge"):
        clang_dsl.run(script.format("spectral c=2"))


def test_row_numbers_are_not_named_as_members():
    for keep in ("", "keep where (sepal_length > 5)"):
        figure = Figure(f"data iris; {keep}\ncluster kmeans c=3; view summary")
        assert "typical" not in figure.text


def test_a_tower_of_layers_is_not_a_strip():
    page = Figure(stack(14) + "view summary").page
    assert abs(page.height) < 2 * page.width


@pytest.mark.parametrize("size", ["", 'width="89mm"\n'])
def test_where_all_depend_on_all_the_heaviest_upward_links_stand_for_the_rest(size):
    figure = Figure(size + planted(12, 5, across=12) + BY_GROUP + "view summary")
    red = [it for it in figure.graph["edges"] if it.get("class") == "upward"]
    total, missing = re.search(r"in (\d+) links, of which (\d+) are not", figure.text).groups()
    assert 0 < len(red) == int(total) - int(missing) <= 12
