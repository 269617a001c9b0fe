"""Rules over nodes, edges and clusters, and the reports against known groups."""

import csv
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import clang_dsl
from clang_dsl import CdotError

CASES = Path(__file__).parents[1] / "cases"
GRAPH = nx.relabel_nodes(
    nx.gnm_random_graph(30, 120, seed=1, directed=True), lambda n: f"p{n % 3}.m{n}"
)
PACKAGES = 'data $g; cluster by (part(id, ".", 1));'


def report(script, **parameters):
    clang_dsl.run(f'{script} to="report.csv"', **parameters)
    return list(csv.DictReader(Path("report.csv").read_text().splitlines()))


def failure(script, **parameters):
    with pytest.raises(CdotError) as raised:
        clang_dsl.run(script, **parameters).dot  # noqa: B018
    return raised.value


def test_a_broken_rule_lists_and_counts_its_edges():
    error = failure(
        f'{PACKAGES} expect edges (source.name != "p0" or target.name == "p0")', g=GRAPH
    )
    offenders = {f"{a} -> {b}" for a, b in GRAPH.edges if a < "p1" <= b}
    assert error.message.startswith(f"{len(offenders)} of 120 edges break")
    assert {line.partition(":")[0] for line in error.details} == offenders
    assert all(line in str(error) for line in error.details)


@pytest.mark.parametrize("name", ["in_degree", "out_degree", "degree"])
def test_degrees_are_those_of_networkx(name):
    error = failure(f"data $g; expect nodes ({name} < 0)", g=GRAPH)
    assert set(error.details) == {f"{n}: {name} is {d}" for n, d in getattr(GRAPH, name)}


def test_rules_about_clusters():
    error = failure("data iris; cluster kmeans c=3; expect clusters (size >= 50)")
    assert error.details == ("Cluster 3: size is 38",)
    assert "1 of 3 clusters breaks" in error.message
    clang_dsl.run("data iris; cluster kmeans c=3; expect clusters (mean(petal_width) > 0.2)")


@pytest.mark.parametrize(
    "test",
    ["not (silhouette < 0.5)", "silhouette != 0", "not silhouette", "silhouette not in [1]",
     "not (c == 1 and silhouette < 0)", "1 if not (silhouette < 0) else 0"],
)  # fmt: skip
def test_an_undefined_score_never_passes(test):
    assert "undefined" in failure(f"data iris; cluster kmeans c=1; expect ({test})").message


@pytest.mark.parametrize("test", ["c == 1 or silhouette > 0.5", "missing(silhouette)"])
def test_an_undefined_score_that_decides_nothing_is_harmless(test):
    assert clang_dsl.run(f"data iris; cluster kmeans c=1; expect ({test})").scores["c"] == 1


@pytest.mark.parametrize(
    "statement",
    ['keep where (id in ["a", "zz"])', 'keep where (id != "zz")',
     'style nodes where (id == "zz") [color=red]',
     'keep edges where (source.id not in ["zz"])', 'keep edges where ("zz" != target)',
     'cluster leiden; view clusters where (id in ["a", "zz"])'],
)  # fmt: skip
def test_an_id_that_does_not_exist_is_an_error(statement):
    assert 'unknown id "zz"' in failure(f"a -- b -- c; {statement}").message


def test_a_dropped_id_is_known_and_a_rule_may_forbid_an_absent_one():
    script = (
        'a -- b -- c; keep where (id != "c"); keep where (id != "c"); expect nodes (id != "zz")'
    )
    assert any('unknown id "zz"' in it for it in clang_dsl.run(script).messages)


def test_keeping_edges_keeps_the_nodes_and_the_edges_attributes():
    result = clang_dsl.run(
        'a [team="x y"]; a -> b [color=red]; b -> c [color=blue]; c -> a [color=green];'
        'keep edges where (source.team != "x y" and target.`team` != "x y")'
    )
    assert result.ids == ["a", "b", "c"]
    assert [colour in result.dot for colour in ("red", "blue", "green")] == [False, True, False]


def test_attributes_written_after_keep_are_read():
    result = clang_dsl.run(
        "a [w=1]; b [w=2]; c [w=0]; a--b--c; keep where (w>0); a [w=100]; cluster by (w>50)"
    )
    assert result.table["w"].tolist() == [100, 2] and result.labels.tolist() == [1, 2]


def test_declared_boxes_are_groups():
    result = clang_dsl.run(f'data "{CASES}/boxes.dot"; cluster by (subgraph); view summary')
    assert sorted(result.state.current.clustering.names.values()) == ["Back end", "Front end"]
    nested = "subgraph cluster_a { x; subgraph cluster_b { label=<<b>In</b>>; y } } x -> y -> z;"
    error = failure(f'{nested} expect nodes (subgraph == "")')
    assert error.details == (
        "x: subgraph is cluster_a",
        "y: subgraph is In",
        "z: subgraph is undefined",
    )


def test_a_crosstab_is_pandas(folder):
    result = clang_dsl.run("data iris; cluster kmeans c=3")
    expected = pd.crosstab(result.labels, result.table["species"])
    rows = report("data iris; cluster kmeans c=3; report crosstab by=(species)")
    assert [
        [int(row[name]) for name in expected.columns] for row in rows
    ] == expected.values.tolist()


def test_the_misplaced_come_clearest_first(folder):
    table = pd.DataFrame(clang_dsl.run("data iris; cluster kmeans c=3").table)
    usual = table.groupby("cluster").species.transform(lambda it: it.mode()[0])
    expected = table[table.species != usual].sort_values("silhouette", ascending=False)
    rows = report("data iris; cluster kmeans c=3; report misplaced")
    assert [row["id"] for row in rows] == expected.id.tolist() and len(rows) == 16


def test_reports_take_where(folder):
    rows = report(f'{PACKAGES} report links where (source.name == "p2")', g=GRAPH)
    assert {(it["source"], it["target"]) for it in rows} == {
        (a, b) for a, b in GRAPH.edges if b < "p2" <= a
    }
    assert {it["source name"] for it in rows} == {"p2"}
    iris = "data iris; cluster kmeans c=3; report"
    assert len(report(f'{iris} members where (species == "setosa" and size == 50)')) == 50
    assert [it["size"] for it in report(f"{iris} clusters where (size > 40)")] == ["62", "50"]


def test_mustlink_where_keeps_a_whole_group_together():
    result = clang_dsl.run('data iris; mustlink where (species == "virginica"); cluster kmeans c=3')
    assert len(set(result.labels[100:])) == 1 and result.scores["violations"] == 0
    assert (
        clang_dsl.run("where -- a -- b -- c; mustlink where, c; cluster cosc c=2").scores["c"] == 2
    )


def test_a_node_is_known_by_its_label(folder):
    graph = "1 [label=web]; 2 [label=db]; 3 [label=db]; 4 [label=api]; 1 -> 2; 2 -> 3 -> 4;"
    Path("pairs.csv").write_text("web,api\n")
    for link in ("mustlink web, api;", 'mustlink from="pairs.csv";'):
        rows = report(f"{graph} {link} cluster cosc c=2; report members")
        assert len({it["cluster"] for it in rows if it["label"] in ("web", "api")}) == 1
    assert failure(f"{graph} mustlink web, db").hints == ("name one by its id: 2, 3",)
    assert failure(f"{graph} expect nodes (in_degree > 0)").details == ("web: in_degree is 0",)


def test_a_mistyped_cluster_in_a_rule_is_noted():
    script = '"utils.a" -> "views.b"; cluster by (part(id, ".", 1)); expect edges ({} != "x")'
    rule = 'source.name != "util" or target.name == "util" or target.name == "views" or source'
    notes = [it for it in clang_dsl.run(script.format(rule)).messages if "unknown cluster" in it]
    assert len(notes) == 1 and "utils" in notes[0]
