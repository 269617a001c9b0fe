"""Similarities, lists of all pairs, and the weights of edges."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

import clang_dsl
from tests.data.reading import case, groups, load, load_value, refusal, told, written

NAMES = list("abcdefgh")
CORRELATIONS = np.corrcoef(np.random.default_rng(0).normal(size=(8, 6)))


def run(name, options, method):
    return clang_dsl.run(f'data "{case(name)}" {options}; cluster {method}')


def as_lines(frame):
    return frame.stack().to_csv(header=False)


@pytest.mark.parametrize(
    "write",
    [
        pd.DataFrame.to_csv,
        lambda frame: frame.where(np.tri(8, dtype=bool)).to_csv(),
        lambda frame: frame.where(np.tri(8, k=-1, dtype=bool)).to_csv(),
        lambda frame: frame.where(~np.eye(8, dtype=bool), 0).to_csv(),
        lambda frame: frame.mask(np.diag(np.arange(8) == 2)).to_csv(),
        as_lines,
    ],
)
@pytest.mark.parametrize(("top", "matrix"), [(1, CORRELATIONS), (100, 90 + 10 * CORRELATIONS)])
def test_similarities_give_scipys_tree(top, matrix, write):
    written(write(pd.DataFrame(matrix, NAMES, NAMES)))
    result = clang_dsl.run('data "t.csv" kind=similarity; cluster average c=2')
    expected = linkage(squareform(top - matrix, checks=False), "average")
    np.testing.assert_allclose(result.linkage[:, 2], expected[:, 2])
    assert f"distance = {top} − similarity" in result.messages[0]


@pytest.mark.parametrize(
    ("name", "options", "method", "expected"),
    [
        ("correlations.csv", "kind=similarity", "average c=2", {"a b c", "d"}),
        ("fastani.txt", "kind=similarity", "average c=2", {"g1.fna g2.fna", "g3.fna g4.fna"}),
        ("fastani.txt", "kind=similarity", "leiden", {"g1.fna g2.fna", "g3.fna g4.fna"}),
        ("mash.tsv", "", "average c=2", {"a.fna b.fna", "c.fna d.fna"}),
        ("roads.csv", "kind=edges", "leiden", {"a b", "c d"}),
        ("signed.csv", "", "leiden", {"a b c", "d e f"}),
    ],
)
def test_cases(name, options, method, expected):
    assert groups(run(name, options, method)) == expected


def test_identities_are_never_taken_for_distances():
    assert "kind=similarity" in refusal("3\na\nb\t99.5\nc\t80.1\t81\n", "t.txt")
    lines = "a\ta\t100\t9\t9\na\tb\t97\t8\t9\nb\ta\t98\t8\t9\nb\tb\t100\t9\t9\nc\tc\t100\t9\t9\n"
    assert "kind=similarity" in refusal(lines)
    assert squareform(load(lines, kind="similarity").matrix).tolist() == [2.5, 100, 100]


@pytest.mark.parametrize(
    "text", ["0,1,1\n1,0,0\n1,0,0\n", "0,5,9\n4,0,3\n8,7,0\n", "9,1,2\n1,4,3\n2,3,7\n"]
)
def test_links_flows_and_covariances_stay_graphs(text):
    assert len(load(text, kind="similarity").edges.weights) > 1


def test_paths_along_lengths_add_up():
    result = run("roads.csv", "kind=edges", "single c=1")
    assert result.linkage[:, 2].tolist() == [1, 1, 100]
    assert "km is a length, so weight = 1 / km" in result.messages[0]


TRIPS = "from,to,{}\na,b,2\nb,c,4\nc,a,8\n"


@pytest.mark.parametrize("name", ["km", "Distance (miles)", "length_m", "cost", "travel_time"])
@pytest.mark.parametrize("kind", [None, "edges"])
def test_a_length_is_never_a_weight(name, kind):
    try:
        weights = load(TRIPS.format(name), kind=kind).edges.weights
    except clang_dsl.CdotError as error:
        assert "kind=" in str(error)
    else:
        assert weights.tolist() == [1 / 2, 1 / 4, 1 / 8]


def test_weight_names_a_column_or_none():
    text = "from,to,weight,calls\na,b,2,7\nb,c,x,1\nc,a,8,3\n"
    graph, line = told(written(text), weight="Calls")
    assert graph.edges.weights.tolist() == [7, 1, 3] and "weights from calls" in line
    assert load(text, weight="none").edges.weights.tolist() == [1, 1, 1]
    assert load(TRIPS.format("cost"), weight="cost").edges.weights.tolist() == [2, 4, 8]
    assert load(TRIPS.format("km"), weight="km").edges.weights.tolist() == [1 / 2, 1 / 4, 1 / 8]
    assert "weight= can name calls" in told(written(TRIPS.format("calls")))[1]
    assert "did you mean calls" in refusal(text, weight="cals")
    assert "weight= does not apply" in refusal("x,y\n1.5,2\n3,4\n5,1\n", weight="x")


def test_weights_of_other_graphs():
    dot = "graph { a -- b [weight=3, n=5, s=x]; b -- c [n=2] }"
    assert "weights from weight" in told(written(dot, "g.dot"))[1]
    assert load(dot, "g.dot", weight="n").edges.weights.tolist() == [5, 2]
    roads = dot.replace("n=", "length=")
    assert load(roads, "g.dot", weight="length").edges.weights.tolist() == [1 / 5, 1 / 2]
    assert "s holds text" in refusal(dot, "g.dot", weight="s")
    assert set(load_value(nx.karate_club_graph(), weight="none").edges.weights) == {1}


def test_a_negative_edge_is_kept_and_counted():
    graph, line = told(written(case("signed.csv").read_text()))
    assert graph.edges.weights.min() == -0.6 and "1 negative edge" in line


@pytest.mark.parametrize(
    "text",
    [
        "ann bo\nbo cy\ncy ann\ncy dee\n",
        "TP53 pp MDM2\nMDM2 pp ATM\nATM pd TP53\n",
        "a -> b\nc -> d\ne -> f\n",
        "<html>\n<body>\n<p>Not found</p>\n</body>\n",
    ],
)
def test_edges_and_markup_are_never_strings(text):
    try:
        assert load(text, "t.txt").kind == "edges"
    except clang_dsl.CdotError as error:
        assert "hint" in str(error)


def test_names_in_either_order_are_strings():
    assert (
        load("John Smith\nSmith John\nJon Smith\nMary Jones\nJones Mary\nAl Bo\n").kind == "strings"
    )
