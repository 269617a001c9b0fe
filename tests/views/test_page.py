"""What holds for every figure that is built on a canvas."""

import pandas as pd
import pytest

import clang_dsl
from tests.views.placed import Figure, blobs, overlapping

VIEWS = ["scatter", "clusters", "steps", "scores"]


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
        dot = clang_dsl.run(script + " where (cluster != 2)").dot
        assert "#009e73" in dot and "#e69f00" not in dot and "50 other objects" in dot


def test_a_dark_background_brings_light_text():
    assert "#e8ecf1" in clang_dsl.run("data iris; cluster kmeans c=3; bgcolor=navy").dot


def test_a_figure_that_styling_makes_too_wide_is_scaled_down():
    svg = clang_dsl.run("data names; cluster nerhcm c=3; node [width=40]").render("svg").decode()
    assert float(svg.partition('width="')[2].partition("pt")[0]) <= 1600
