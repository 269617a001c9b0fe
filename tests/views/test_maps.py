"""`view scatter map=` and `color=`, and the options for colours."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import haversine_distances

import clang_dsl
from clang_dsl.views.style.theme import LIGHT
from tests.views.painted import Painted
from tests.views.placed import Figure, blobs, overlapping

CASES = Path(__file__).parents[1] / "cases"
IRIS = "data iris; cluster kmeans c=3; view scatter"


def corners_of_a_simplex(spread):
    """Eight groups, each on an axis of its own, which no two axes can all show."""
    groups = np.arange(160) % 8
    return spread * np.eye(8)[groups] + np.random.default_rng(0).normal(size=(160, 8))


def fills(figure):
    return [node["fillcolor"] for node in figure.objects.values()]


def test_tsne_is_the_default_only_where_it_shows_clusters_that_the_axes_hide():
    script = "data $x; cluster kmeans c=8; view scatter"
    hidden = Figure(script, x=corners_of_a_simplex(7))
    assert "distances between groups mean little" in hidden.text and "PC1" not in hidden.text
    assert "PC1" in Figure(f"{script} map=pca", x=corners_of_a_simplex(7)).text
    assert "PC1" in Figure(script.replace("8", "3"), x=corners_of_a_simplex(0)).text
    assert "PC1" in Figure(IRIS).text


def test_tsne_is_no_default_after_a_caution_that_there_is_no_structure():
    noise = np.random.default_rng(0).normal(size=(400, 4))
    doubted = Figure("data $x; cluster kmeans c=8..10; view scatter", x=noise)
    assert "no clear" in doubted.result.cautions[0].lower() and "PC1" in doubted.text
    count = max(doubted.result.labels)
    assert "t-SNE" in Figure(f"data $x; cluster kmeans c={count}; view scatter", x=noise).text


def test_tsne_never_sees_the_clusters():
    x = corners_of_a_simplex(3)
    first, second = (
        Figure(f"data $x; cluster {method}; view scatter map=tsne", x=x).positions()
        for method in ("kmeans c=2 seed=5", "ward c=5")
    )
    assert first - first[0] == pytest.approx(second - second[0], abs=0.2)


def test_pca_ignores_the_distance_and_mds_follows_it():
    script = "data iris; distance manhattan; cluster average c=3; view scatter map="
    assert "PC1 (92.5%)" in Figure(script + "pca").texts and "MDS1" in Figure(script + "mds").text


@pytest.mark.parametrize(("north", "east"), [(60, 20), (-18, 180), (0, 0), (45, -179)])
@pytest.mark.parametrize("size", ["", '; width="183mm"; height="70mm"'])
def test_geo_has_true_proportions_and_crosses_the_date_line(north, east, size):
    places = np.array([north, east]) + np.random.default_rng(0).uniform(-2, 2, (30, 2))
    table = pd.DataFrame({"lat": places[:, 0], "lon": (places[:, 1] + 180) % 360 - 180})
    figure = Figure(
        f"data $x; distance haversine; cluster kmedoids c=2; view scatter{size}", x=table
    )
    drawn, true = figure.positions(), haversine_distances(np.radians(table))
    ratios = np.hypot(*(drawn[1:] - drawn[0]).T) / true[0, 1:]
    assert ratios == pytest.approx(ratios.mean(), rel=0.07)
    assert (
        min(np.corrcoef(a, b)[0, 1] for a, b in zip(drawn.T, places.T[::-1], strict=True)) > 0.999
    )
    assert ("180°" in figure.texts) == (abs(east) > 170) and "high lon" not in figure.text


def test_a_star_has_its_clusters_colour():
    figure = Figure(IRIS)
    stars = {
        it["tooltip"][:9]: it["fillcolor"] for it in figure.nodes.values() if it["shape"] == "star"
    }
    assert [stars[f"Cluster {k + 1}"] for k in range(3)] == list(LIGHT.palette[:3])


def test_categories_colour_the_objects_and_have_a_key():
    figure = Figure(f'{IRIS} color=species colors=[setosa="#b2182b"]')
    pairs = set(zip(figure.result.table["species"], fills(figure), strict=True))
    assert len(pairs) == len(set(fills(figure))) == 3 and ("setosa", "#b2182b") in pairs
    assert all(name in figure.texts for name, _ in pairs)


def test_numbers_follow_the_colormap_between_the_limits():
    figure = Figure(f"{IRIS} color=petal_length colormap=[black, white] limits=[2, 6]")
    greys = np.array([int(it[1:3], 16) for it in fills(figure)])
    expected = 255 * np.clip((figure.result.table["petal_length"] - 2) / 4, 0, 1)
    assert greys == pytest.approx(np.array(expected), abs=3)
    assert "below 2 or above 6" in figure.text and not overlapping(figure.text_boxes())


@pytest.mark.parametrize("count", [12, 18, 28])
@pytest.mark.parametrize("spread", [0.02, 0.05])
def test_names_keep_clear_of_the_clusters_numbers(count, spread):
    groups = np.arange(count) % 4
    places = np.random.default_rng(0).normal(np.c_[groups % 2, groups // 2], spread)
    table = {"id": [f"S{row}" for row in range(count)], "x": places[:, 0], "y": places[:, 1]}
    figure = Figure("data $x; cluster ward c=4; view scatter color=x", x=table)
    assert {*table["id"], "2", "3", "4"} <= set(figure.texts)
    assert not overlapping(figure.text_boxes())


@pytest.mark.parametrize("colors", ["[red, teal, navy]", '[1=red, "Cluster 2"=teal, 3=navy]'])
def test_clusters_take_colours_by_name_or_in_turn(colors):
    figure = Figure(f"{IRIS} colors={colors}")
    chosen = np.array(["#ff0000", "#008080", "#000080"])
    assert [it.lower() for it in fills(figure)] == chosen[figure.result.labels - 1].tolist()


def test_a_category_keeps_its_colour_whatever_else_is_drawn():
    table = blobs(36, 3, 6).assign(site=["north", "south"] * 18)
    table = table[["site", *table.columns[:-1]]]
    found = {
        Painted(f"data $x ignore=[g, site]; cluster ward {rest}", x=table).key("g2")
        for rest in (
            "c=3; view heatmap annotate=[g]",
            "c=9 l=3; view heatmap annotate=[site, g]",
            'c=3; view heatmap annotate=[g] where (g == "g2")',
        )
    }
    scatter = Figure("data $x ignore=[g, site]; cluster ward c=2; view scatter color=g", x=table)
    assert found == {fills(scatter)[2]}


def test_zero_stays_white_between_uneven_limits():
    table = pd.DataFrame({"a": [-1, 0, 3.0], "b": [3, 1, -2.0]}, ["x", "y", "z"])
    figure = Painted("data $x kind=table; cluster ward c=1; view heatmap limits=[-1, 3]", x=table)
    assert figure.cell("y", "a") == "#f7f7f7" and "below −1" in figure.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("color=species colors=[setoza=red]", "setosa"),
        ("colors=[red, blue]", "2 colours, and 3 are needed"),
        ("colors=[1=rde]", '"rde" is not a colour'),
        ("color=petal_width colormap=virids", "viridis"),
        ("colormap=magma", "color=COLUMN"),
        ("color=petal_width limits=[2, 1]", "two rising numbers"),
        ("color=petl_width", "petal_width"),
        ("map=geo", "latitudes"),
        ("map=pca x=petal_width", "remove map="),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(clang_dsl.CdotError, match=re.escape(message)):
        _ = clang_dsl.run(f"{IRIS} {options}").dot


def test_two_columns_of_counts_are_drawn():
    script = f'data "{CASES}/two-columns.csv" kind=counts; scale zscore; cluster kmeans c=2'
    assert len(Figure(f"{script}; view scatter").objects) == 4
