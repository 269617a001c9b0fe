"""Graphs from distances, distances from graphs, scores and layout."""

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import silhouette_score

from clang_dsl.core.arrays import stable_order
from clang_dsl.core.distances import bounds, nearest
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.graphs import quality
from clang_dsl.core.graphs.layout import force_layout
from clang_dsl.core.graphs.neighbours import neighbour_graph
from clang_dsl.core.graphs.paths import PathSpace
from tests.core.graph_cases import (
    from_networkx,
    graph_of,
    planted,
    random_connected,
    sets,
    to_networkx,
)

pytestmark = pytest.mark.filterwarnings("error")


def rng():
    return np.random.default_rng(0)


def by_definition(distances, k):
    n = len(distances)
    others = np.argsort(distances + np.diag([np.inf] * n), axis=1, kind="stable")[:, :k]
    reach = distances[np.arange(n), others[:, -1]]
    reach[reach == 0] = reach[reach > 0].min(initial=1e9)
    joined = np.zeros((n, n), bool)
    np.put_along_axis(joined, others, True, axis=1)
    return np.exp(-(distances**2) / np.outer(reach, reach)) * (joined | joined.T)


def test_components_agree_with_networkx():
    graph = nx.gnm_random_graph(300, 200, seed=0)
    expected = {frozenset(part) for part in nx.connected_components(graph)}
    assert sets(from_networkx(graph).components()) == expected


@pytest.mark.parametrize("route", ["matrix", "blocks", "tree"])
@pytest.mark.parametrize(
    "points",
    [rng().normal(size=(90, 3)), rng().integers(5, size=(200, 2)) * 1.0, np.ones((20, 2))],
    ids=["distinct", "tied", "identical"],
)
def test_neighbour_graph_follows_its_definition(route, points, monkeypatch):
    monkeypatch.setattr(bounds, "FEW_OBJECTS", 0)
    monkeypatch.setattr(nearest, "TREE_CELL", 1)
    monkeypatch.setattr(nearest, "TREE_OBJECTS", 0 if route == "tree" else 10**6)
    distances = cdist(points, points)
    space = MatrixSpace(distances) if route == "matrix" else PointSpace(points)
    found = neighbour_graph(space, 6).matrix().toarray()
    assert found == pytest.approx(by_definition(distances, 6), abs=1e-9)


@pytest.mark.parametrize(("n", "edges"), [(1, 0), (2, 1), (5, 10)])
def test_neighbours_are_clamped(n, edges):
    assert len(neighbour_graph(PointSpace(rng().normal(size=(n, 2))), 10).weights) == edges


@pytest.mark.parametrize("scale", [1e-90, 1e90])
def test_neighbour_weights_ignore_the_scale(scale):
    distances = cdist(*[rng().normal(size=(30, 2))] * 2)
    plain, scaled = (neighbour_graph(MatrixSpace(distances * s), 4) for s in (1, scale))
    assert scaled.weights == pytest.approx(plain.weights)


def test_an_outlier_keeps_its_edges():
    points = np.append(np.arange(20.0), 1e9)[:, None]
    assert neighbour_graph(PointSpace(points), 3).degrees().min() > 0


def test_path_lengths_agree_with_networkx():
    graph = random_connected(25, rng())
    expected = nx.floyd_warshall_numpy(to_networkx(graph._replace(weights=1 / graph.weights)))
    space, rows = PathSpace(graph), np.array([7, 2, 19])
    assert space.matrix() == pytest.approx(expected)
    assert space.between(slice(None), rows) == pytest.approx(expected[:, rows])
    assert space.take(rows).matrix() == pytest.approx(expected[np.ix_(rows, rows)])


def test_unreachable_nodes_are_farthest_apart():
    lengths = PathSpace(graph_of(5, [(0, 1), (0, 2), (3, 4)])).matrix()
    assert lengths[1, 2] == 2
    assert (lengths[:3, 3:] == 3).all()
    assert PathSpace(graph_of(2, [])).matrix().tolist() == [[0, 1], [1, 0]]


def test_scores_agree_with_networkx():
    graph = random_connected(30, rng())
    peer, labels = to_networkx(graph), rng().integers(2, size=30)
    parts = list(sets(labels))
    assert quality.modularity(graph, labels) == pytest.approx(nx.community.modularity(peer, parts))
    assert quality.normalized_cut(graph, labels) == pytest.approx(
        nx.normalized_cut_size(peer, parts[0], weight="weight")
    )
    inner = {v: d for part in parts for v, d in peer.subgraph(part).degree(weight="weight")}
    assert quality.inner_degrees(graph, labels) == pytest.approx([inner[v] for v in range(30)])


def test_nodes_in_no_cluster_are_not_a_cluster():
    graph, labels = graph_of(4, [(0, 1), (1, 2), (2, 3)]), np.array([0, 0, -1, -1])
    assert quality.inner_degrees(graph, labels).tolist() == [1, 1, 0, 0]
    assert quality.normalized_cut(graph, labels) == pytest.approx(1 / 3)
    assert quality.modularity(graph, labels) == pytest.approx(1 / 3 - 1 / 4)


@pytest.mark.parametrize("size", [20, 120])
def test_the_layout_parts_communities_and_repeats(size):
    graph, classes = planted(5, size, 10 / size, 0.25 / size)
    positions = force_layout(graph, rng())
    assert silhouette_score(positions, classes) > 0.5
    assert pdist(positions).min() > 0.3
    assert np.array_equal(positions, force_layout(graph, rng()))


def test_components_do_not_overlap_in_the_layout():
    graph = from_networkx(nx.gnm_random_graph(80, 45, seed=0))
    positions = force_layout(graph, rng())
    boxes = [positions[list(part)] for part in sets(graph.components())]
    for index, first in enumerate(boxes):
        for second in boxes[:index]:
            assert ((first.max(0) < second.min(0)) | (second.max(0) < first.min(0))).any()


@pytest.mark.parametrize(
    "graph", [nx.empty_graph(1), nx.path_graph(4), nx.star_graph(250), nx.complete_graph(6)]
)
def test_the_layout_gives_each_node_its_own_place(graph):
    positions = force_layout(from_networkx(graph), rng())
    assert positions.shape == (len(graph), 2)
    assert pdist(positions).min(initial=1) > 0.3


@pytest.mark.parametrize("highest", [1, 50, 2**40, 2**62])
@pytest.mark.parametrize("count", [0, 1, 1024])
def test_the_stable_order_is_numpys(highest, count):
    numbers = np.random.default_rng(0).integers(highest, size=count).repeat(2)[::-1]
    assert stable_order(numbers).tolist() == np.argsort(numbers, kind="stable").tolist()
