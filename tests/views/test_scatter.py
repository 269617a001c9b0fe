import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

import clang_dsl
from tests.views.placed import Figure, blobs, extent, lines_of, overlapping

IRIS = "data iris; cluster kmeans c=3; view scatter"
PLANTED = "data $x truth=g; cluster kmeans c=3; view scatter"


def agreement(a, b):
    return abs(np.corrcoef(a, b)[0, 1])


def test_objects_lie_on_the_principal_axes_to_one_scale():
    table = blobs(90, 3, features=5)
    figure = Figure(PLANTED, x=table)
    pca = PCA(2).fit(table.iloc[:, :5])
    expected, drawn = pca.transform(table.iloc[:, :5]), figure.positions()
    assert min(map(agreement, expected.T, drawn.T)) > 0.9999
    stretch = drawn.std(axis=0) / expected.std(axis=0)
    assert stretch[0] == pytest.approx(stretch[1], rel=1e-3)
    assert f"PC1 ({pca.explained_variance_ratio_[0]:.1%})" in figure.texts


def test_ticks_stand_at_their_values():
    figure = Figure(IRIS + " x=petal_length y=Sepal_Width")
    slope, start = np.polyfit(figure.result.table["petal_length"], figure.positions()[:, 0], 1)
    ticks = {
        line["text"]: line["pt"][0] for node in figure.nodes.values() for line in lines_of(node)
    }
    assert ticks["5"] == pytest.approx(start + 5 * slope, abs=0.2)
    assert {"petal_length", "Cluster 1", "n = 62", "centre"} <= set(figure.texts)
    [title] = [
        extent(node) for node in figure.nodes.values() if node.get("tooltip") == "sepal_width"
    ]
    assert title.height > 3 * title.width and title.right < figure.positions()[:, 0].min()


@pytest.mark.parametrize(("scaling", "title"), [("zscore", "v0"), ("log2", "v0 (log2)")])
def test_two_features_keep_their_units_unless_bent(scaling, title):
    table = blobs(30, 3, features=2).assign(
        v0=lambda t: t.v0.abs() + 1, v1=lambda t: t.v1.abs() + 1
    )
    assert title in Figure(PLANTED.replace(";", f"; scale {scaling};", 1), x=table).texts


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("x=species y=petal_width", "holds text"),
        ("y=petal_width", "needs an x="),
        ("x=petl", "petl"),
    ],
)
def test_bad_axes(options, message):
    with pytest.raises(clang_dsl.CdotError, match=message):
        clang_dsl.run(f"{IRIS} {options}").render("dot")


@pytest.mark.parametrize("styling", ["", "node [shape=box, fontsize=20]"])
def test_few_objects_are_named_without_overlap(styling):
    figure = Figure(f"{PLANTED}; {styling}", x=blobs(15, 3, names=["Ann", 'a"<b>&', "Ж"]))
    assert set(figure.result.ids) <= set(figure.texts)
    assert not overlapping(figure.text_boxes())


def test_a_styled_label_goes_beside_its_marker():
    figure = Figure(IRIS + '; style nodes where (id == "7") [label=f"{species}!", color=red]')
    assert figure.nodes["7"]["xlabel"] == "setosa!" and figure.nodes["7"]["fillcolor"] == "red"
    assert figure.nodes["7"]["width"] == figure.nodes["8"]["width"]


def test_wedges_are_the_memberships():
    figure = Figure("data iris; cluster fcm c=3; view scatter")
    row = figure.result.memberships.max(axis=1).argmin()
    node = figure.nodes[str(row + 1)]
    assert node["style"] == "wedged"
    share = float(node["fillcolor"].split(":")[0].split(";")[1])
    assert share == pytest.approx(figure.result.memberships[row].max(), abs=0.02)


def test_large_data_is_thinned_by_seed_and_keeps_its_small_clusters():
    table = pd.concat([blobs(30_000, 2), blobs(3, 1).assign(g="rare")], ignore_index=True)
    script = "data $x truth=g; cluster by (g); view scatter"
    dot = clang_dsl.run(script, x=table).dot
    assert "5,000 of 30,003 objects" in dot and dot.count('tooltip="row') == 5000
    assert dot.count(': rare"') == 3
    assert dot == clang_dsl.run(script, x=table).dot


def test_missing_values_are_counted():
    table = blobs(30, 3)
    table.loc[[2, 5], "v0"] = np.nan
    figure = Figure(PLANTED + " x=v0 y=v1", x=table)
    assert len(figure.objects) == 28 and "2 objects with a missing value" in figure.text


def test_rings_get_no_hulls():
    angles = np.linspace(0, 12 * np.pi, 200)
    radii = np.tile([1, 4], 100)
    rings = pd.DataFrame({"a": radii * np.cos(angles), "b": radii * np.sin(angles), "g": radii})
    hull_fill = "#0072b21a"
    assert hull_fill in clang_dsl.run(IRIS).dot
    assert (
        hull_fill not in clang_dsl.run("data $x truth=g; cluster by (g); view scatter", x=rings).dot
    )


def test_a_graph_has_edges_and_no_axes():
    figure = Figure("data karate; cluster leiden; view scatter")
    assert len(figure.edges) == 78 and "PC1" not in figure.text and "MDS1" not in figure.text
