"""`cluster auto` finds the planted groups, and its statements find them again."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine, make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

import clang_dsl
from tests.core.cmeans_cases import blobs

RNG = np.random.default_rng(0)
THREE = np.arange(300) % 3
SIDE_BY_SIDE = (RNG.normal(size=(300, 2)) * [12, 1] + np.outer(THREE, [0, 6])) @ [[1, 1], [-1, 1]]
UNEQUAL = make_blobs([500, 40], centers=[[0, 0], [6, 0]], cluster_std=[1.4, 0.3], random_state=0)


def statements(result):
    return [line.partition("//")[0].strip() for line in result.messages[-1].splitlines()[1:]]


def doubts(result):
    return [it for it in result.messages if "no clear structure" in it]


def auto(table, options=""):
    return clang_dsl.run(f"data $x; cluster auto {options}", x=table)


@pytest.mark.parametrize(
    ("points", "truth", "methods"),
    [
        (*make_moons(300, noise=0.06, random_state=0), ["islands"]),
        (*make_circles(300, noise=0.04, factor=0.5, random_state=0), ["islands"]),
        (*make_circles(100, noise=0.04, factor=0.5, random_state=0), ["single", "islands"]),
        (*make_circles(60, noise=0.03, factor=0.5, random_state=1), ["single"]),
        (SIDE_BY_SIDE, THREE, ["gmm"]),
        (*UNEQUAL, ["gmm", "islands"]),
        (*blobs(200, 4, features=5), ["kmeans"]),
        (*blobs(900, 60, features=3), ["kmeans"]),
    ],
    ids=["moons", "rings", "sparse", "sparser", "stretched", "unequal", "blobs", "sixty"],
)
def test_shapes(points, truth, methods):
    result = auto(points)
    assert adjusted_rand_score(truth, result.labels) > 0.95
    assert statements(result)[-1].split()[1] in methods
    assert not [it for it in result.messages if it.startswith("caution")]
    again = clang_dsl.run("; ".join(["data $x", *statements(result)]), x=points)
    assert again.labels.tolist() == result.labels.tolist()


def test_a_given_c_a_seed_and_names_are_kept():
    points, truth = make_moons(200, noise=0.05, random_state=0)
    result = auto(points, 'c=2 seed=3 names=["Upper", "Lower"] as moons')
    assert adjusted_rand_score(truth, result.labels) == 1
    assert statements(result)[-1].endswith('names=["Upper", "Lower"] seed=3 as moons')
    assert auto(points, "c=3").scores["c"] == 3
    assert auto(points, "c=4..5").scores["c"] in (4, 5)


def test_iris_keeps_its_three():
    assert statements(clang_dsl.run("data iris; cluster auto")) == ["cluster kmeans c=3"]


def test_an_idle_category_does_not_hide_a_shape():
    points, truth = make_moons(200, noise=0.05, random_state=0)
    table = pd.DataFrame(points, columns=["x", "y"]).assign(plan=RNG.choice(["a", "b"], 200))
    assert adjusted_rand_score(truth, auto(table).labels) == 1


@pytest.mark.parametrize("options", ["", "c=3", "c=1..10", "c=9..10"])
def test_the_verdict_is_of_the_data_whatever_the_c(options):
    assert doubts(auto(np.random.default_rng(1).exponential(size=(150, 3)), options))
    assert not doubts(auto(blobs(90, 2)[0], options))


def test_idle_categories_are_no_structure():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 3)) @ rng.random((3, 3)), columns=["a", "b", "c"])
    table["plan"] = rng.choice(["free", "pro"], 300)
    assert doubts(auto(table))
    agreeing = table.assign(**dict.fromkeys("pqrstuvw", table["plan"]))
    assert not doubts(auto(agreeing, "c=2"))


def test_a_random_graph_has_no_clear_structure():
    assert doubts(auto(nx.gnm_random_graph(80, 240, seed=0)))
    assert not doubts(auto(nx.planted_partition_graph(4, 20, 0.3, 0.02, seed=0)))


@pytest.mark.parametrize(
    ("names", "is_scaled"),
    [
        (["x", "y"], False),
        (["pos_x", "pos_y"], False),
        (["length_mm", "width_mm"], False),
        (["liver1", "liver2"], False),
        (["length_mm", "mass_g"], True),
        (["V1", "V2"], True),
    ],
)
def test_columns_of_one_unit_keep_their_spreads(names, is_scaled):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(19, 2)) * [20, 1], columns=names)
    assert ("scale zscore" in statements(auto(table, "c=2"))) == is_scaled


def test_many_columns_are_scaled_only_if_a_few_decide():
    rng = np.random.default_rng(0)
    genes = rng.normal(size=(19, 2000)) * rng.lognormal(0, 0.6, 2000)
    assert genes.std(axis=0).max() > 5 * np.median(genes.std(axis=0))
    assert "scale zscore" not in statements(auto(genes, "c=2"))
    assert "scale zscore" in statements(auto(np.tile(load_wine().data[:19], 2), "c=2"))


def test_sparse_counts_get_logarithms():
    result = auto(str(Path(__file__).parents[1] / "cases/otu.tsv"), "c=3")
    assert statements(result)[:-1] == ["scale log offset=1"]
    assert np.bincount(result.labels)[1:].min() > 10


def test_places_are_measured_over_the_globe():
    rng, truth = np.random.default_rng(0), np.arange(60) % 2
    east = (np.where(truth, 180, 20) + rng.normal(0, 2, 60) + 180) % 360 - 180  # over the date line
    result = auto(pd.DataFrame({"lat": rng.normal(0, 2, 60), "lon": east}))
    assert statements(result)[0] == "distance haversine"
    assert adjusted_rand_score(truth, result.labels) == 1
