import json
import pickle
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.datasets import load_iris

import clang_dsl

IRIS = load_iris().data


def test_a_result_holds_everything_and_prints_nothing(capfd):
    result = clang_dsl.run("data $x; cluster fcm c=$k; report scores", x=IRIS, k=3)
    assert result.ids[:2] == ["1", "2"]
    assert np.bincount(result.labels).tolist() == [0, 60, 50, 40]
    assert (result.memberships.argmax(axis=1) + 1 == result.labels).all()
    assert result.scores["objective"] == pytest.approx(60.5057, abs=1e-4)
    assert list(result.table)[-7:-3] == ["cluster", "order", "medoid", "silhouette"]
    assert result.linkage is None and result.column_labels is None
    assert ET.fromstring(result.render("svg")).tag.endswith("svg")
    assert "<svg" in result._repr_svg_()
    assert "silhouette" in result.messages[-1]
    assert capfd.readouterr() == ("", "")


def test_linkage_and_columns():
    x = np.random.default_rng(0).normal(size=(30, 8)) + 9 * (np.arange(8) < 3)
    result = clang_dsl.run("data $x; cluster average c=3 l=2", x=x)
    np.testing.assert_allclose(result.linkage, linkage(x, "average"))
    assert result.column_labels.tolist() == [2] * 3 + [1] * 5
    assert len(result.column_ids) == 8


def test_nothing_is_computed_until_it_is_asked_for():
    result = clang_dsl.run("data iris; cluster kmeans c=3")
    assert result.scores["c"] == 3
    assert not {"cohesion", "typical_order"} & vars(result.state.current.clustering).keys()
    assert "figure" not in vars(result.state)


def test_the_callers_array_is_left_alone():
    x = IRIS.copy()
    clang_dsl.run("data $x; scale zscore; cluster ward c=3", x=x).table["cluster"][:] = 0
    assert (x == IRIS).all()


def test_keywords_override_let_and_must_be_used():
    script = "let k = 2; data iris; cluster kmeans c=$k"
    assert clang_dsl.run(script, k=4).scores["c"] == 4
    with pytest.raises(clang_dsl.CdotError, match='unknown parameter "kk"'):
        clang_dsl.run(script, kk=4)


def test_paths_start_at_the_script_and_at_each_included_file(folder):
    (folder / "sub/parts").mkdir(parents=True)
    (folder / "sub/parts/x.csv").write_text("x,y\n1,1\n2,1\n9,9\n")
    (folder / "sub/parts/load.cdot").write_text('data "x.csv"')
    (folder / "sub/main.cdot").write_text(
        'include "parts/load.cdot"\ncluster kmeans c=2\nsave "t.csv"'
    )
    assert clang_dsl.run_file("sub/main.cdot").labels.tolist() == [1, 1, 2]
    assert pd.read_csv("sub/t.csv").cluster.tolist() == [1, 1, 2]


def test_an_include_cycle_is_an_error(folder):
    (folder / "a.cdot").write_text('include "b.cdot"')
    (folder / "b.cdot").write_text('\ninclude "a.cdot"')
    with pytest.raises(clang_dsl.CdotError, match=r"b.cdot:2:1.*a.cdot → b.cdot → a.cdot"):
        clang_dsl.run_file("a.cdot")


def test_each_graph_has_a_result():
    result = clang_dsl.run("graph { data iris; cluster hcm c=2 } digraph { a -> b }")
    assert result.graphs[0].scores["c"] == 2
    assert "->" in result.dot


def test_the_json_holds_the_method_with_every_option(folder):
    result = clang_dsl.run('data iris; cluster kmeans init=[1, 51, 101]; save "r.json"')
    saved = json.loads((folder / "r.json").read_text())
    assert (saved["format"], saved["ids"]) == (1, result.ids)
    assert saved["labels"] == result.labels.tolist()
    assert saved["scores"] == dict(result.scores)
    assert saved["method"]["name"] == "hcm"
    assert saved["method"]["options"].items() >= {"c": 3, "seed": 0, "restarts": 10}.items()


def test_a_saved_table_reads_back_to_the_same_result(folder):
    first = clang_dsl.run('data iris; cluster fcm c=3; save "t.csv"')
    second = clang_dsl.run('data "t.csv"; cluster fcm c=3; save "u.tsv"')
    assert second.scores["objective"] == first.scores["objective"]
    again = pd.read_csv("u.tsv", sep="\t")
    assert (again.cluster == again.cluster_input).all()


def test_errors_cross_process_boundaries():
    with pytest.raises(clang_dsl.CdotError) as raised:
        clang_dsl.run("data irs")
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_save_checks_its_options(folder):
    result = clang_dsl.run("data iris; cluster kmeans c=3")
    result.save("a.csv", columns="cluster")
    assert list(pd.read_csv("a.csv")) == ["cluster"]
    with pytest.raises(clang_dsl.CdotError, match='unknown axis "row"; did you mean rows'):
        result.save("b.csv", axis="row")


def test_arrays_and_sets_stand_for_lists():
    result = clang_dsl.run(
        "data iris columns=$columns; keep where (species in $kinds); cluster kmeans init=$seeds",
        columns=pd.Index(["petal_length", "petal_width"]),
        kinds={"setosa", "virginica"},
        seeds=np.array([1, 150]),
    )
    assert result.column_ids == ["petal_length", "petal_width"]
    assert result.labels.tolist() == [1] * 50 + [2] * 50
