"""Answers that must be right by default: names, scores, derived columns and cautions."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale

import clang_dsl
from clang_dsl import CdotError
from clang_dsl.data.derive import replayed
from clang_dsl.messages import CautionKind

CASES = Path(__file__).parents[1] / "cases"
IRIS = pd.DataFrame(clang_dsl.run("data iris; cluster kmeans c=1").table).iloc[:, 1:5]


def case(name, statements, options=""):
    return clang_dsl.run(f'data "{CASES / name}" {options}; {statements}')


def names(statements):
    return clang_dsl.run(f"data iris; {statements}").state.current.clustering.names


def test_clusters_are_named_by_number_or_by_condition():
    assert names('cluster kmeans c=3 names=["A", "B"]') == {1: "A", 2: "B"}
    assert names('let s = "setosa"; cluster kmeans c=3 names=[(species == $s)="S"]') == {2: "S"}
    assert names('cluster kmeans c=3 names=[(species == "virginica")="V", 51="X"]') == {
        3: "V",
        1: "X",
    }
    assert names('cluster kmeans c=3 names=[2="row and cluster"]') == {2: "row and cluster"}


def test_keys_that_can_be_read_two_ways_show_both_and_both_work():
    with pytest.raises(CdotError, match="cluster numbers or ids") as raised:
        names('cluster kmeans c=3 names=[1="Young"]')
    by_number, by_id = (hint.partition("write ")[2] for hint in raised.value.hints)
    assert names(f"cluster kmeans c=3 {by_number}") == {1: "Young"}
    assert names(f"cluster kmeans c=3 {by_id}") == {2: "Young"}


@pytest.mark.parametrize(
    ("given", "cause"),
    [('["A", "B", "C"]', "3 names for 2 clusters"), ('[(1 > 2)="A"]', "holds for no object")],
)
def test_a_name_that_fits_no_cluster_is_an_error(given, cause):
    with pytest.raises(CdotError, match=cause):
        names(f"cluster kmeans c=2 names={given}")


def test_rows_with_no_values_count_as_wrong():
    assert case("half-empty.csv", "cluster kmeans c=2", "truth=k").scores["accuracy"] == 0.5


@pytest.mark.parametrize("groups", ["group", "GROUP + 0"])
def test_a_column_that_defines_the_groups_is_no_feature(groups):
    table = pd.read_csv(CASES / "noise-groups.csv")
    result = case("noise-groups.csv", f"cluster by ({groups})", "columns=[x, y, group]")
    assert result.scores["silhouette"] == pytest.approx(
        silhouette_score(table[["x", "y"]], table.group)
    )


@pytest.mark.parametrize("method", ["cosc", "kmeans"])
def test_a_row_with_no_values_follows_its_must_link(method):
    result = case("empty-row.csv", f"mustlink a, b; cluster {method} c=2")
    assert result.labels[0] == result.labels[1] > 0 and np.isnan(result.table["x"][1])


def test_a_column_wins_over_a_built_in():
    assert case("shadow.csv", "keep where (variance > 100); cluster kmeans c=1").ids == ["a"]
    frame = pd.DataFrame({"Size": [1, 2, 9.5], "cluster": [7.5, 7, 7]})
    script = "data $t; cluster kmeans c=2; expect nodes (size == `Size` and cluster < 3)"
    assert clang_dsl.run(script, t=frame).scores["c"] == 2


def features(statements):
    return clang_dsl.run(f"data iris; {statements}").state.geometry.dataset


def test_a_derived_number_is_a_feature_wherever_scale_stands():
    ratio = "derive ratio=(petal_length / petal_width) sepal_width=(log(ratio))"
    expected = IRIS.assign(ratio=IRIS.petal_length / IRIS.petal_width)
    expected["sepal_width"] = np.log(expected.ratio)
    for statements in (f"{ratio}; scale zscore", f"scale zscore; {ratio}"):
        dataset = features(statements)
        assert dataset.features == list(expected)
        np.testing.assert_allclose(dataset.values, scale(expected), atol=1e-12)
        np.testing.assert_allclose(dataset.loaded_values, expected)


def test_derived_text_is_a_category_and_keeps_the_clustering():
    result = clang_dsl.run("data iris; cluster kmeans c=3; derive long=(petal_length > 5)")
    assert set(result.table["long"]) == {"true", "false"} and result.scores["c"] == 3
    assert (
        features('derive petal_width=("a" if petal_width > 1 else "b")').features == list(IRIS)[:3]
    )


@pytest.mark.parametrize(
    "roles", ["kind=strings columns=[name]", "kind=strings columns=[town, name]", "text=name"]
)
def test_derive_does_not_replace_texts_that_are_compared(roles):
    x = {"key": ["k1", "k2", "k3"], "name": ["Red Fox", "Red Hen", "Fox Hen"], "town": list("aab")}
    with pytest.raises(CdotError, match="as they were loaded"):
        clang_dsl.run(f"data $x id=key {roles}; derive name=(lower(name)); cluster average", x=x)


def test_a_derivation_treats_new_rows_as_the_first():
    formula = '-2 ** 2 * (sepal_length - mean(sepal_length)) if species not in ["a\\"\\\\"] else $k'
    first = features(f"let k = -1; derive d=({formula})")
    some = replayed(features('keep where (species == "setosa")'), first.derivations[0])
    np.testing.assert_allclose(some.columns["d"], first.columns["d"][:50])


def cautions(statements, values):
    result = clang_dsl.run(f"data $x; {statements}", x=values)
    return [it.kind for it in result.state.current.clustering.cautions]


def test_cautions_are_given_only_with_reason():
    rng = np.random.default_rng(0)
    in_a_row = rng.normal(size=(300, 2)) + np.outer(np.arange(300) % 3, [30, 0])
    assert cautions("cluster kmeans c=3", in_a_row) == []
    assert cautions("cluster kmeans c=3", in_a_row * [1000, 1]) == [CautionKind.DOMINANT_COLUMN]
    strays = np.vstack([in_a_row, [[500, 500]]])
    assert cautions("cluster average c=4", strays) == [CautionKind.OUTLIER_CLUSTERS]
    assert cautions("cluster kmeans", rng.normal(size=(300, 3))) == [CautionKind.NO_STRUCTURE]
    soft = "a -- b -- c -- a -- d -- e -- f -- d; cannotlink b, c weight=0.01; cluster cosc c=2"
    (caution,) = clang_dsl.run(soft).state.current.clustering.cautions
    assert caution.kind is CautionKind.BROKEN_CONSTRAINT


@pytest.mark.parametrize("option", ["value=rain", ""])
def test_a_pivoted_column_titles_its_values(option):
    rows = [(f"t{it % 4}", 2020 + it // 4, it**1.5) for it in range(16)]
    x = pd.DataFrame(rows, columns=["town", "year", "rain"])
    script = f"data $x id=town pivot=year {option}; cluster average c=2; view heatmap"
    assert b">rain<" in clang_dsl.run(script, x=x).render("svg")


def test_a_card_quotes_texts_that_start_alike_once():
    start = "Thank you for contacting our support team, we have received your request about the "
    x = [start + it for it in ("red fox den", "red fox cub", "fox den cub")]
    svg = clang_dsl.run("data $x; cluster kmeans c=1; view summary", x=x).render("svg")
    assert svg.count(b">Thank you") == 1


@pytest.mark.parametrize("test, misleads", [("x % 3 == 0", True), ("x < 5", False)])
def test_a_name_that_does_not_describe_its_cluster_is_noted(test, misleads):
    script = f'data $x; cluster kmeans c=2 names=[({test})="Few"]'
    result = clang_dsl.run(
        script, x={"x": [it + 100.0 * (it > 17) for it in range(30)], "y": [0.5] * 30}
    )
    assert any('"Few" may mislead' in it for it in result.messages) == misleads
