import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path
from sklearn.datasets import make_blobs
from sklearn.metrics import pairwise_distances, silhouette_samples

from clang_dsl.core.distances import vectors
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.graphs import paths
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.paths import PathSpace
from clang_dsl.core.validity import silhouette
from clang_dsl.core.validity.silhouette import cohesion, own_distances

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("c", [2, 7, 900])
@pytest.mark.parametrize("most_sums", [0, silhouette.MOST_SUMS])
def test_matches_scikit_learn(c, most_sums, monkeypatch):
    monkeypatch.setattr(silhouette, "MOST_SUMS", most_sums)
    values, labels = rng().normal(size=(1300, 10)), 3 * rng().integers(0, c, 1300)
    space = vectors.sqeuclidean(values)
    found = cohesion(space, labels, rng())
    np.testing.assert_allclose(found.silhouettes, silhouette_samples(values, labels), atol=1e-9)
    assert not found.sampled
    members = labels == np.unique(labels)[:, None]
    sums, sizes = members @ pairwise_distances(values), members.sum(axis=1)[:, None]
    own = (members * sums / np.maximum(sizes - 1, 1)).sum(axis=0)
    np.testing.assert_allclose(found.own, own, atol=1e-9)
    np.testing.assert_allclose(own_distances(space, labels, rng()), own, atol=1e-9)
    nearest = np.where(members, np.inf, sums / sizes).argmin(axis=0)
    assert (found.runner_up == np.unique(labels)[nearest]).all()


def test_strays_singletons_and_duplicates():
    space = vectors.euclidean(np.array([[0.0], [2], [50], [5], [9], [9], [9], [9]]))
    found = cohesion(space, np.array([0, 0, NO_CLUSTER, 1, 2, 2, 3, 3]), rng())
    np.testing.assert_allclose(found.silhouettes, [0.6, 1 / 3, np.nan, 0, 0, 0, 0, 0])
    assert found.runner_up[2] == NO_CLUSTER and np.isnan(found.own[2])


@pytest.mark.parametrize(("label", "own"), [(0, 2), (NO_CLUSTER, np.nan)])
def test_one_cluster_or_none(label, own):
    space, labels = vectors.euclidean(np.array([[0.0], [2]])), np.full(2, label)
    found = cohesion(space, labels, rng())
    assert np.isnan(found.silhouettes).all()
    np.testing.assert_equal(found.own, [own, own])
    np.testing.assert_equal(own_distances(space, labels, rng()), [own, own])


def test_past_the_budget_a_seeded_sample_stands_in(monkeypatch):
    values, labels = make_blobs([1000, 900, 3], 8, cluster_std=3, random_state=0)
    space = vectors.euclidean(values)
    exact = cohesion(space, labels, rng())
    monkeypatch.setattr(silhouette, "EXACT_OBJECTS", 100)
    space.pairs_per_second = 2e5
    found = cohesion(space, labels, rng())
    assert found.sampled
    assert found.silhouettes.mean() == pytest.approx(exact.silhouettes.mean(), abs=0.02)
    np.testing.assert_allclose(found.own[labels == 2], exact.own[labels == 2])
    assert (cohesion(space, labels, rng()).silhouettes == found.silhouettes).all()
    assert np.corrcoef(own_distances(space, labels, rng()), exact.own)[0, 1] > 0.9


def test_few_picked_members_do_better_than_more_drawn_ones(monkeypatch):
    values, labels = make_blobs([900, 600, 300, 5], 4, cluster_std=4, random_state=0)
    space, exact = vectors.euclidean(values), silhouette_samples(values, labels)
    monkeypatch.setattr(silhouette, "EXACT_SECONDS", 0)
    drawn = cohesion(space, labels, rng())
    monkeypatch.setattr(silhouette, "REPAYS_PICKING", 1000)
    picked = cohesion(space, labels, rng())
    assert picked.sampled
    assert np.abs(picked.silhouettes - exact).mean() < np.abs(drawn.silhouettes - exact).mean()
    np.testing.assert_allclose(picked.own[labels == 3], drawn.own[labels == 3], rtol=1e-3)


def scattered_graph(n, weighted):
    """Two large components, many small ones, and lone nodes."""
    draw = rng()
    ends = [draw.integers(n // 3, size=(2, n)) + start for start in (0, n // 3)]
    ends = np.hstack([*ends, draw.integers(2 * n // 3 + 2, n, size=(2, n // 10))])
    ends = np.unique(np.sort(ends, axis=0), axis=1)
    weights = draw.uniform(1, 3, ends.shape[1]) if weighted else np.full(ends.shape[1], 2.0)
    return Graph.from_edges(n, *ends, weights)


def path_lengths(graph):
    lengths = shortest_path(graph._replace(weights=1 / graph.weights).matrix())
    firsts = np.unique(graph.components(), return_index=True)[1]
    far = 2 * lengths[firsts].min(axis=0).max() + np.median(1 / graph.weights)
    return np.where(np.isinf(lengths), far, lengths)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("spanning", [False, True])
def test_a_graph_in_pieces_matches_scikit_learn(weighted, spanning, monkeypatch):
    monkeypatch.setattr(paths, "SMALL_PART", 40)
    monkeypatch.setattr(silhouette, "EXACT_NODES", 0)
    graph = scattered_graph(450, weighted)
    pieces, lengths = graph.components(), path_lengths(graph)
    labels = pieces // 3 if spanning else 3 * pieces + (pieces == 0) * (np.arange(450) % 3)
    space = PathSpace(graph)
    np.testing.assert_allclose(space.between(np.arange(450) // 2, slice(None))[::2], lengths[:225])
    found = cohesion(space, labels, rng())
    expected = silhouette_samples(lengths, labels, metric="precomputed")
    np.testing.assert_allclose(found.silhouettes, expected, atol=1e-9)
    assert not found.sampled and (found.runner_up != labels).all()


def test_a_large_graph_is_searched_from_its_references_alone(monkeypatch):
    graph, searched = scattered_graph(9000, weighted=True), []
    lengths = paths._Paths.lengths

    def counted(self, sources, targets):
        searched.append(len(sources) * self.graph.n)
        return lengths(self, sources, targets)

    monkeypatch.setattr(paths._Paths, "lengths", counted)
    found = cohesion(PathSpace(graph), graph.components(), rng())
    assert found.sampled and not np.isnan(found.silhouettes).any()
    assert sum(searched) < 9000**2 / 20


@pytest.mark.parametrize("unit", [1e-40, 1, 1e40])
def test_rounding_keeps_tight_clusters_that_lie_far_apart(unit, monkeypatch):
    values, labels = make_blobs([3000] * 3, 5, centers=None, random_state=0)
    values[labels > 0] += 1e7
    space = vectors.euclidean(unit * values)
    monkeypatch.setattr(silhouette, "EXACT_SECONDS", 0)
    monkeypatch.setattr(silhouette, "REPAYS_PICKING", 1000)
    rounded = cohesion(space, labels, rng())
    monkeypatch.setattr(silhouette, "_rough_sums", silhouette._sums)
    precise = cohesion(space, labels, rng())
    np.testing.assert_allclose(rounded.own, precise.own, rtol=1e-3)
    np.testing.assert_allclose(rounded.silhouettes, precise.silhouettes, atol=1e-3)
