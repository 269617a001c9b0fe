"""What holds for every figure that is built on a canvas."""

from xml.etree import ElementTree

import pandas as pd
import pytest

import clang_dsl
from tests.views.placed import Figure, blobs, overlapping

VIEWS = ["scatter", "clusters", "steps", "scores"]
AWKWARD = ['a"b', "c\\", "<b>", "&amp;", "chr1:100", "\\N", "007", "%x"]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(("n", "c"), [(5, 2), (200, 20), (600, 200)])
def test_figures_fit_a_page_and_no_text_overlaps(view, n, c):
    script = f"data $x truth=g; cluster kmeans c={c} restarts=1 rounds=2 refine=false; view {view}"
    figure = Figure(script, x=blobs(n, c, names=["a rather long name", "東京"]))
    assert figure.page.width < 1570 and figure.page.height < 2 * max(figure.page.width, 300)
    assert not overlapping(figure.text_boxes())


@pytest.mark.parametrize("view", VIEWS[:3])
@pytest.mark.parametrize("rows", [[[1, 2, 3]], [[1, 2]] * 4, [[1e50, 1], [-1e50, 2]], [[1], [2]]])
def test_degenerate_data_is_drawn(view, rows):
    table = pd.DataFrame(rows, dtype=float).add_prefix("v")
    figure = Figure(f"data $x kind=table; cluster kmeans c=1; view {view}", x=table)
    assert len(figure.objects) == len(rows)


@pytest.mark.parametrize("view", VIEWS)
def test_graph_attributes_apply_and_node_defaults_spare_the_furniture(view):
    figure = Figure(
        f"data names; cluster nerhcm c=3; view {view}; theme=dark; label=Peters; fontname=Courier\n"
        "node [fontcolor=red]"
    )
    assert figure.graph["label"] == "Peters" and "Peters" not in figure.texts
    assert figure.graph["bgcolor"] == "#14181d"
    assert {node["fontname"] for node in figure.nodes.values() if "fontname" in node} == {"Courier"}
    red = {name for name, node in figure.nodes.items() if node.get("fontcolor") == "red"}
    assert {name for name in red if not name.startswith("step ")} == set(figure.result.ids)


@pytest.mark.parametrize("view", VIEWS)
def test_a_cluster_has_one_colour_and_hidden_objects_are_counted(view):
    script = f"data iris; cluster kmeans c=3; view {view}"
    assert "#009e73" in clang_dsl.run(script).dot
    if view != "steps":
        figure = Figure(script + " where (cluster != 2)")
        dot = figure.result.dot
        assert "#009e73" in dot and "#e69f00" not in dot and "50 other objects" in figure.text


def test_a_dark_background_brings_light_text():
    assert "#e8ecf1" in clang_dsl.run("data iris; cluster kmeans c=3; bgcolor=navy").dot


def test_a_figure_that_styling_makes_too_wide_is_scaled_down():
    svg = clang_dsl.run("data names; cluster nerhcm c=3; node [width=40]").render("svg").decode()
    assert float(svg.partition('width="')[2].partition("pt")[0]) <= 1600


@pytest.mark.parametrize("view", [*VIEWS, "dendrogram", "tree", "tree root=midpoint", "heatmap"])
def test_names_appear_exactly_as_typed(view):
    table = blobs(len(AWKWARD), 2).drop(columns="g").assign(name=AWKWARD)
    method = "kmeans" if view == "steps" else "average"
    result = clang_dsl.run(f"data $x id=name; cluster {method} c=2; view {view}", x=table)
    texts = ElementTree.fromstring(result.render("svg")).iterfind(".//{*}text")
    assert set(AWKWARD) <= {text.text for text in texts}


@pytest.mark.parametrize(("title", "font"), [("身長", "Arial"), ("height", "Courier")])
def test_a_y_title_lies_level_where_outlines_would_not_match(title, font):
    table = blobs(9, 2, features=2).rename(columns={"v1": title})
    assert title in Figure(f"data $x; cluster kmeans c=2; fontname={font}", x=table).texts


def test_steps_name_many_objects_in_the_last_panel_only():
    figure = Figure("data names; cluster nerhcm c=3 init=random; view steps")
    assert "Round 1" in figure.texts and figure.texts.count("Peter") == 1
