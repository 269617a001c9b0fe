"""What spectral, cosc and leiden have in common, and the choice of c."""

from functools import partial
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from sklearn.datasets import load_wine, make_blobs, make_circles
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from clang_dsl.core.constraints.pairs import Conflict, Pair
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.graphs import leiden, spectral
from clang_dsl.core.graphs.choose import by_modularity
from clang_dsl.core.graphs.cosc import method as cosc
from clang_dsl.core.graphs.eigenvectors import embedding
from clang_dsl.core.graphs.neighbours import neighbour_graph
from clang_dsl.core.graphs.null_model import beats_chance, rewired
from clang_dsl.errors import CdotError
from tests.core.graph_cases import from_networkx, graph_of, planted, sets, to_networkx

pytestmark = pytest.mark.filterwarnings("error")

TRIANGLES = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)]
BRIDGED = [*TRIANGLES, (2, 3)]
KARATE = from_networkx(nx.karate_club_graph())


def rng():
    return np.random.default_rng(0)


def by_spectral(graph, c):
    return spectral.fit(graph, rng=rng(), c=c, restarts=3)


def by_cosc(graph, c, pairs=()):
    return cosc.fit(graph, rng=rng(), c=c, balance="normalized", restarts=4, pairs=pairs)


def by_leiden(graph, c=None, resolution=1.0):
    return leiden.fit(graph, rng=rng(), resolution=resolution, restarts=None, hubs="none")


def choose(graph, counts=None, method=by_spectral):
    return by_modularity(method, graph, counts, rng=rng(), may_sample=True)


with_c = pytest.mark.parametrize("method", [by_spectral, by_cosc])
every = pytest.mark.parametrize("method", [by_spectral, by_cosc, by_leiden])


@every
@pytest.mark.parametrize("scale", [1, 1e-300, 1e307])
def test_planted_groups_at_any_scale(method, scale):
    graph, classes = planted(4, 20, 0.6, 0.02)
    fit = method(graph._replace(weights=graph.weights * scale), 4)
    assert sets(fit.labels) == sets(classes)
    assert 0.5 < fit.scores["modularity"] < 0.75


@every
def test_a_seed_repeats(method):
    graph = from_networkx(nx.gnm_random_graph(60, 200, seed=0))
    assert np.array_equal(method(graph, 3).labels, method(graph, 3).labels)


@with_c
@pytest.mark.parametrize(
    "graph",
    [
        graph_of(1, []),
        graph_of(4, []),
        graph_of(2, [(0, 1), (1, 1), (1, 0)]),
        graph_of(5, [(0, 1)]),
        graph_of(7, TRIANGLES),
        graph_of(5, [(0, 1, 1e150), (1, 2, 1), (2, 3, 1e-150), (3, 4, 1)]),
        from_networkx(nx.complete_graph(5)),
        from_networkx(nx.star_graph(4)),
    ],
)
def test_degenerate_graphs_give_exactly_c_clusters(method, graph):
    for c in range(1, graph.n + 1):
        fit = method(graph, c)
        assert set(fit.labels.tolist()) == set(range(c))
        assert np.isfinite([fit.objective, *fit.scores.values()]).all()
    with pytest.raises(CdotError, match="cannot make"):
        method(graph, graph.n + 1)


@with_c
def test_components_are_kept_whole(method):
    fit = method(graph_of(8, [*TRIANGLES, (6, 7)]), 2)
    assert fit.scores["ncut"] == 0
    assert "3 unconnected parts" in fit.notes[0]


@with_c
def test_strays_do_not_use_up_the_clusters(method):
    graph = graph_of(9, BRIDGED)
    two = method(graph, 2)
    assert sets(two.labels[:6]) == {frozenset({0, 1, 2}), frozenset({3, 4, 5})}
    assert "3 nodes without edges" in two.notes[0]
    assert sets(method(graph, 3).labels) == sets(np.arange(9) // 3)


@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.ring_of_cliques(80, 8),  # thin, and its eigenvalues come in pairs
        nx.disjoint_union(*(nx.random_regular_graph(6, 350, seed=seed) for seed in (0, 1))),
    ],
)
def test_the_embedding_has_the_lowest_eigenvalues(graph):
    graph = from_networkx(graph)
    vectors = embedding(graph, 6, rng())
    found = graph.weights @ (vectors[graph.low] - vectors[graph.high]) ** 2
    found /= graph.degrees() @ vectors**2
    with threadpool_limits(1):
        expected = np.sort(nx.normalized_laplacian_spectrum(to_networkx(graph)))[:6]
    assert found == pytest.approx(expected, abs=1e-7)


def test_leiden_reaches_the_known_optimum_of_the_karate_club():
    fit = by_leiden(KARATE._replace(weights=np.ones(78)))
    assert fit.objective == pytest.approx(0.4198, abs=1e-4)


def test_leiden_resolution():
    counts = [len(sets(by_leiden(KARATE, resolution=r).labels)) for r in (1e-9, 1, 1e9)]
    assert counts == [1, 4, 34]


@pytest.mark.parametrize(("n", "edges", "count"), [(1, [], 1), (3, [], 3), (8, BRIDGED, 4)])
def test_leiden_leaves_strays_alone(n, edges, count):
    assert len(sets(by_leiden(graph_of(n, edges)).labels)) == count


@pytest.mark.parametrize("size", [20, 150])
def test_the_choice_finds_planted_groups(size):
    graph, classes = planted(4, size, 12 / size, 0.4 / size)
    fit = choose(graph)
    assert sets(fit.labels) == sets(classes)
    assert fit.choice.clear
    assert list(fit.choice.scores["modularity"]) == list(range(2, 11))


def test_the_choice_does_not_slice_compact_blobs():
    points, classes = make_blobs(450, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    assert sets(choose(neighbour_graph(PointSpace(points), 10)).labels) == sets(classes)


def test_neighbours_of_noise_have_no_clear_structure():
    clouds = [rng().random((150, s)) for s in (2, 5)] + [
        rng().normal(size=(150, s)) for s in (2, 9)
    ]
    choices = [choose(neighbour_graph(PointSpace(points), 10)).choice for points in clouds]
    assert all(it.clear != ("no clear structure" in it.reason) for it in choices)
    assert sum(it.clear for it in choices) <= 1  # the test errs on about one cloud in twenty


@pytest.mark.parametrize(
    ("points", "c"),
    [
        (make_circles(300, noise=0.05, factor=0.4, random_state=0)[0], 2),
        (scale(load_wine().data), 3),
    ],
    ids=["rings", "wine"],
)
def test_the_choice_for_neighbours(points, c):
    fit = choose(neighbour_graph(PointSpace(points), 10))
    assert len(sets(fit.labels)) == c and fit.choice.clear


def test_the_choice_skips_counts_that_constraints_rule_out():
    pairs = [Pair(a, b, False) for a, b in combinations(range(3), 2)]
    method = partial(by_cosc, pairs=pairs)
    assert list(choose(graph_of(6, BRIDGED), range(2, 50), method).choice.scores["ncut"]) == [
        *range(3, 7)
    ]
    with pytest.raises(Conflict, match="2 clusters"):
        choose(graph_of(6, BRIDGED), range(2, 3), method)


@pytest.mark.parametrize("n", [1, 2, 3, 6])
def test_the_choice_on_graphs_without_edges(n):
    fit = choose(graph_of(n, []))
    assert len(fit.labels) == n
    assert not fit.choice.clear


def test_random_graphs_have_no_clear_structure():
    graphs = [nx.gnm_random_graph(80, 240, seed=seed) for seed in range(10)]
    graphs += [nx.complete_graph(8), nx.star_graph(9), nx.gnm_random_graph(1000, 8000, seed=0)]
    assert sum(beats_chance(from_networkx(graph), rng()) for graph in graphs) <= 1


@pytest.mark.parametrize(
    "graph", [KARATE, graph_of(6, BRIDGED), from_networkx(nx.les_miserables_graph())]
)
def test_real_communities_beat_chance(graph):
    assert beats_chance(graph, rng())


def test_rewiring_keeps_degrees_and_little_else():
    graph, classes = planted(4, 25, 0.3, 0.01)
    other = rewired(graph, rng())
    assert np.array_equal(other.degrees(), graph.degrees())
    assert len(other.weights) == len(graph.weights)
    assert np.mean(classes[other.low] == classes[other.high]) < 0.33
