import networkx as nx
import numpy as np
import pytest

from clang_dsl.core.constraints.pairs import Conflict, Pair
from clang_dsl.core.graphs import leiden
from clang_dsl.core.graphs.graph import WholeGraph
from clang_dsl.core.graphs.quality import modularity


def whole(graph):
    sources, targets, weights = map(np.array, zip(*graph.edges(data="w", default=1.0), strict=True))
    return WholeGraph.of(len(graph), sources, targets, weights)


def fit(graph, **options):
    rng = np.random.default_rng(0)
    defaults = {"resolution": 1.0, "restarts": None, "hubs": "none"}
    return leiden.fit(graph, rng=rng, **defaults | options)


def partitions(n):
    found = [[0]]
    for _ in range(n - 1):
        found = [[*each, label] for each in found for label in range(max(each) + 2)]
    return np.array(found)


def signed_modularity(matrix, labels):
    """Gómez, Jensen and Arenas (2009), from the dense matrix, for each row of labels."""

    def surplus(side):
        return side - np.outer(side.sum(0), side.sum(0)) / (side.sum() or 1)

    gains = surplus(np.maximum(matrix, 0)) - surplus(np.maximum(-matrix, 0))
    return ((labels[:, :, None] == labels[:, None]) * gains).sum((1, 2)) / np.abs(matrix).sum()


@pytest.mark.parametrize("seed", range(5))
def test_modularity_counts_loops_as_networkx_does(seed):
    rng = np.random.default_rng(seed)
    graph = nx.empty_graph(9, nx.MultiGraph)
    graph.add_edges_from((a, b, {"w": rng.random()}) for a, b in rng.integers(9, size=(30, 2)))
    graph.add_edge(0, 0, w=2.0)
    labels = rng.integers(3, size=9)
    groups = [np.flatnonzero(labels == k) for k in range(3)]
    expected = nx.community.modularity(graph, groups, weight="w")
    assert modularity(whole(graph), labels) == pytest.approx(expected)


@pytest.mark.parametrize("lowest", [0.1, -0.6])
@pytest.mark.parametrize("seed", range(8))
def test_the_best_partition_that_the_constraints_allow_is_found(seed, lowest):
    rng = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(8, 15, seed=seed)
    nx.set_edge_attributes(graph, {edge: rng.uniform(lowest, 1) for edge in graph.edges}, "w")
    a, b, c, d, e = rng.permutation(8)[:5].tolist()
    pairs = [Pair(a, b, True), Pair(b, c, False), Pair(d, e, False), Pair(c, d, False)]
    allowed = partitions(8)
    for pair in pairs:
        allowed = allowed[(allowed[:, pair.a] == allowed[:, pair.b]) == pair.together]
    found = fit(whole(graph), pairs=pairs)
    assert all((found.labels[it.a] == found.labels[it.b]) == it.together for it in pairs)
    matrix = nx.to_numpy_array(graph, weight="w")
    assert found.objective == pytest.approx(signed_modularity(matrix, found.labels[None])[0])
    assert found.objective == pytest.approx(signed_modularity(matrix, allowed).max())


def test_a_constraint_leaves_the_other_communities_alone():
    graph = whole(nx.planted_partition_graph(8, 40, 0.3, 0.005, seed=0))
    labels = fit(graph, pairs=[Pair(0, 1, False), Pair(50, 100, True)]).labels
    assert labels[0] != labels[1]
    assert labels[50] == labels[100]
    assert all(np.bincount(group).max() >= 39 for group in labels.reshape(8, 40))
    assert np.bincount(labels).max() <= 42


def test_thousands_of_cannot_links_are_all_kept():
    rng = np.random.default_rng(0)
    graph = nx.planted_partition_graph(4, 300, 0.03, 0.002, seed=0)
    ends = rng.permutation(graph.edges)[:3000]
    labels = fit(whole(graph), pairs=[Pair(a, b, False) for a, b in ends.tolist()]).labels
    assert np.not_equal(*labels[ends.T]).all()


GRAPHS = {
    "groups": lambda: nx.planted_partition_graph(12, 100, 0.07, 0.004, seed=2),
    "hubs": lambda: nx.barabasi_albert_graph(1500, 3, seed=2),
    "ring": lambda: nx.cycle_graph(1500),
    "star": lambda: nx.star_graph(300),
    "pieces": lambda: nx.gnm_random_graph(1500, 700, seed=2),
}


@pytest.mark.parametrize("resolution", [0.5, 1.0, 3.0])
@pytest.mark.parametrize("name", GRAPHS)
def test_the_search_of_large_graphs_is_as_good_as_the_librarys(name, resolution, monkeypatch):
    graph = GRAPHS[name]()

    def score():
        labels = fit(whole(graph), resolution=resolution).labels
        groups = [np.flatnonzero(labels == k).tolist() for k in range(labels.max() + 1)]
        assert all(nx.is_connected(graph.subgraph(group)) for group in groups)
        return nx.community.modularity(graph, groups, resolution=resolution)

    expected = score()
    monkeypatch.setattr(leiden, "LARGE", 0)
    assert score() > expected - 0.008


def test_contradictions_are_explained():
    with pytest.raises(Conflict) as caught:
        fit(whole(nx.path_graph(4)), pairs=[Pair(0, 1, True), Pair(1, 2, True), Pair(0, 2, False)])
    assert sorted(caught.value.culprits) == [0, 1, 2]


def with_hubs():
    graph = nx.planted_partition_graph(5, 30, 0.2, 0.002, seed=1)
    graph.add_edges_from((hub, node) for hub in (150, 151) for node in range(hub % 2, 150, 2))
    graph.add_edges_from((150, leaf) for leaf in (152, 153, 154))
    return whole(graph)


@pytest.mark.parametrize("hubs", ["auto", 2])
def test_hubs_are_set_aside_and_their_dependants_stay_together(hubs):
    found = fit(with_hubs(), hubs=hubs)
    assert np.flatnonzero(found.labels < 0).tolist() == [150, 151]
    assert found.used["hubs"] == 2
    assert len(set(found.labels[152:])) == 1


def test_a_constrained_node_is_no_hub():
    labels = fit(with_hubs(), hubs="auto", pairs=[Pair(151, 3, True)]).labels
    assert np.flatnonzero(labels < 0).tolist() == [150]
    assert labels[151] == labels[3]


@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.star_graph(30), nx.path_graph(9)])
def test_the_leader_of_a_community_is_no_hub(graph):
    assert fit(whole(graph), hubs="auto").labels.tolist() == fit(whole(graph)).labels.tolist()
