import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import pairwise_distances, silhouette_samples

from clang_dsl.core.distances import vectors
from clang_dsl.core.fit import NO_CLUSTER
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
    np.testing.assert_allclose(picked.own[labels == 3], drawn.own[labels == 3])
