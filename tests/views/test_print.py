"""What a journal checks: real text, no pixels, every name, and keys that agree."""

import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import clang_dsl
from clang_dsl.interpreter.commands.figure import figure_of
from tests.render.svg import SVG
from tests.views.placed import Figure, extent, overlapping

TURNED = 'a<b & "c" \\N 5 µm'


def table(rows, columns):
    values = np.random.default_rng(0).normal(size=(rows, columns))
    index = pd.Index([f"strain {row}" for row in range(rows)], name="id")
    return pd.DataFrame(values, index, [f"sample {chr(97 + at % 26)}{at}" for at in range(columns)])


def saved(folder, ending, script, **parameters):
    clang_dsl.run(script, **parameters).save(path := folder / f"figure.{ending}")
    return path.read_bytes()


def test_turned_names_are_text_in_a_pdf_and_stand_under_their_columns(tmp_path):
    x = table(6, 20).rename(columns={"sample a0": TURNED})
    script = 'data $x; cluster ward c=2; view heatmap; width="89mm"'
    page, starts = PdfReader(io.BytesIO(saved(tmp_path, "pdf", script, x=x))).pages[0], []

    def visit(text, page_matrix, text_matrix, *_):
        if text.strip() in x:
            a, b, c, d, left, _ = page_matrix
            assert (a, d) == pytest.approx((0, 0)) and b > 0  # it reads upwards
            starts.append((text.strip(), left + c * text_matrix[5]))

    page.extract_text(visitor_text=visit)
    assert {name for name, _ in starts} == set(x)
    figure = Figure(script, x=x)
    tooltips = {node.get("tooltip"): node for node in figure.nodes.values()}
    for name, baseline in starts:
        if name != TURNED:
            middle = 0.7 * (extent(tooltips[name]).centre[0] - figure.paper.left)
            assert baseline - middle == pytest.approx(7 / 3, abs=0.8)


def test_turned_names_are_text_in_an_svg_and_outlines_in_the_dot(tmp_path):
    x, script = table(6, 20).rename(columns={"sample a0": TURNED}), "data $x; cluster ward c=2"
    root = ElementTree.fromstring(saved(tmp_path, "svg", f"{script}; view heatmap", x=x))
    turned = [it.text for it in root.iter(SVG + "text") if "rotate" in it.get("transform", "")]
    assert sorted(turned) == sorted(x)
    result = clang_dsl.run(f"{script}; view heatmap", x=x)
    shapes = "".join(figure_of(result.state).scene.background).count("P ")
    assert result.dot.replace("\\\n", "").count("P ") >= shapes + len(x.columns)


@pytest.mark.parametrize("view", ["scatter", "lines", "heatmap"])
def test_an_eps_holds_no_pixels(tmp_path, view):
    assert b"Fallback Image" not in saved(
        tmp_path, "eps", f"data iris; cluster ward c=3; view {view}"
    )


@pytest.mark.parametrize(("leaves", "width"), [(18, 89), (50, 89), (50, 183), (90, 183)])
def test_an_unrooted_tree_names_every_leaf(leaves, width):
    figure = Figure(f'data $x; cluster nj c=3; view tree; width="{width}mm"', x=table(leaves, 4))
    assert set(figure.result.ids) <= set(figure.texts)
    assert not overlapping(figure.text_boxes())


def test_titles_give_way_to_the_names_of_columns():
    figure = Figure('data $x; cluster ward c=3; view heatmap; width="183mm"', x=table(150, 56))
    assert "columns are named" not in figure.text and "Cluster 3" in figure.texts


def test_panels_agree_on_a_categorys_colour_though_their_tables_differ():
    x = table(12, 3).assign(site=list("pqrs") * 3)
    views = "; cluster ward c=2; view scatter color=site as"
    script = f'data $x; keep where (site > "q"){views} a; data $x{views} b; view panels [a, b]'
    nodes = Figure(script, x=x).nodes
    pairs = {
        (site, node["fillcolor"])
        for name, node in nodes.items()
        if (site := x.site.get(name.rstrip("_")))
    }
    assert len(pairs) == len({colour for _, colour in pairs}) == 4


def test_a_number_does_not_hide_its_cluster():
    rng = np.random.default_rng(0)
    tight = np.r_[rng.normal(0, 0.01, (6, 2)), [[1, 1], [-1, 1]]]
    x = pd.DataFrame(np.r_[tight, rng.normal(9, 1, (100, 2))]).add_prefix("x").assign(kind="k")
    figure = Figure("data $x; cluster ward c=2; view scatter color=kind", x=x)
    [number] = [
        extent(it) for it in figure.nodes.values() if it["label"] == "2" and "kind" not in it
    ]
    assert np.hypot(*(figure.positions()[:6] - number.centre).T).min() > 6


@pytest.mark.parametrize("order", [1, -1])
def test_a_consensus_heat_map_cautions_as_the_report_does(order):
    steps, x = ["cluster ward c=5", "view heatmap cells=consensus"], table(40, 4)
    figure = Figure("; ".join(["data $x", *steps[::order]]), x=x)
    reported = clang_dsl.run(f"data $x; {steps[0]}; report stability", x=x).cautions
    assert figure.result.cautions == reported and "unstable" in figure.text


def test_the_caption_says_why_objects_are_left_out():
    x = table(20, 3)
    x.iloc[:2] = np.nan
    script = "data $x; cluster ward c=2; view scatter"
    assert Figure(script, x=x).text.endswith("2 objects with no values are not shown.")
    text = Figure(f'{script} where (id != "strain 5")', x=x).text
    assert "no values are not shown. 1 other object is not shown." in text


def test_narrow_lines_keep_their_titles_and_name_their_axis():
    years, rng = range(1960, 2000), np.random.default_rng(0)
    lines = [
        (f"c{at}", year, 4 * (abs(year - 1966 - at % 3 * 13) < 6) + rng.normal(0, 0.2))
        for at in range(30)
        for year in years
    ]
    x = pd.DataFrame(lines, columns=["country", "census", "births"])
    script = 'data $x id=country pivot=census value=births; cluster kmeans c=3; width="89mm"'
    figure = Figure(script, x=x)
    assert "census" in figure.texts and figure.texts.count("1960") == 3
    assert sum(text.startswith(("high", "low")) for text in figure.texts) >= 3
