from collections import Counter

import pytest

from tests.render.svg import each_graphviz  # noqa: F401
from tests.views.graphs import BY_GROUP, planted
from tests.views.placed import Figure, blobs, extent, lines_of, overlapping


def cards(figure):
    return {name: node for name, node in figure.nodes.items() if name.startswith("cluster_")}


def said_by(card):
    return [line["text"].strip() for line in lines_of(card)]


@pytest.mark.usefixtures("each_graphviz")
def test_a_card_gives_size_and_means_in_original_units():
    figure = Figure("data iris; scale zscore; cluster by (species); view summary")
    said = said_by(figure.nodes["cluster_1"])
    assert "n = 50 (33%)" in said
    at = said.index("low petal_length")
    assert said[at + 1 : at + 3] == ["1.46", "3.76"]


@pytest.mark.parametrize("count", [1, 2, 20, 200])
def test_cards_fit_a_page(count):
    table = blobs(600, count, names=["名前がとても長い対象", "Достаточно длинное имя " * 3])
    figure = Figure("theme=dark; data $x; cluster by (g); view summary", x=table)
    assert len(cards(figure)) == min(count, 100)
    assert ("100 more clusters, with 300 objects" in figure.text) == (count == 200)
    assert figure.page.width <= 1600
    assert not overlapping([extent(card) for card in cards(figure).values()])


@pytest.mark.usefixtures("each_graphviz")
@pytest.mark.parametrize(("groups", "arrow"), [(2, "->"), (3, "--"), (4, "->"), (22, "->")])
def test_links_count_the_edges_between_clusters(groups, arrow):
    graph = planted(groups, 10, across=1, arrow=arrow, name="g{group}.a_long_module_name{member}")
    figure = Figure(graph + BY_GROUP + "view summary")
    card = dict(zip(figure.result.ids, (f"cluster_{k}" for k in figure.result.labels), strict=True))
    key = tuple if arrow == "->" else frozenset
    pairs = [line.replace('"', "").split(f" {arrow} ") for line in graph.splitlines()]
    ends = [[card[name] for name in pair] for pair in pairs if len(pair) == 2]
    truth = Counter(key(pair) for pair in ends if pair[0] != pair[1])
    labels = [int(edge["label"]) for edge in figure.graph["edges"]]
    assert labels == [truth[key(pair)] for pair in figure.edges]
    assert len(labels) == len(truth) or f"Of {len(truth)} links, the {len(labels)}" in figure.text
    assert {name for pair in figure.edges for name in pair} == set(cards(figure))
    assert figure.page.width <= 1600
    assert not overlapping([extent(each) for each in cards(figure).values()])


def test_styles_reach_cards_and_links():
    figure = Figure(
        """data karate; cluster leiden; view summary
        style clusters [label=f"{size} members"]; style edges where (weight > 5) [color=red]"""
    )
    assert said_by(figure.nodes["cluster_1"])[0] == "12 members"
    assert all((it["color"] == "red") == (int(it["label"]) > 5) for it in figure.graph["edges"])


def test_members_go_by_their_labels():
    figure = Figure('node [label="\\N"]; n1 [label=app]; n1 -> n2; cluster leiden; view summary')
    assert "app, n2" in figure.texts


def test_noise_gets_a_card_and_a_selection_counts_the_rest():
    table = blobs(90, 3)
    table.loc[0, ["v0", "v1"]] = 500
    assert "No cluster" in Figure("data $x; cluster hdbscan; view summary", x=table).texts
    figure = Figure("data iris; cluster by (species); view summary where (cluster == 1)")
    assert list(cards(figure)) == ["cluster_1"]
    assert "low petal" in figure.text
    assert "100 other objects are not shown" in figure.text
