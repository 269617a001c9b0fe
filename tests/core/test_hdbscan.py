import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from clang_dsl.core import hdbscan
from clang_dsl.core.distances import vectors
from clang_dsl.core.distances.nearest import nearest
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.errors import CdotError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SAMPLES = {
    "iris": load_iris().data,
    "moons": make_moons(400, noise=0.09, random_state=0)[0],
    "rounded": make_blobs(1500, 4, centers=6, cluster_std=2, random_state=0)[0].round(1),
    "wide": make_blobs(1100, 40, centers=5, cluster_std=6, random_state=0)[0],
}


def fit(space, min_size=5):
    return hdbscan.fit(space, rng=None, min_size=min_size)


def assert_same(labels, expected):
    assert ((labels == NO_CLUSTER) == (expected == -1)).all()
    assert adjusted_rand_score(labels, expected) == 1


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("min_size", [2, 5, 20])
def test_agrees_with_scikit_learn(sample, min_size):
    values = SAMPLES[sample]
    expected = HDBSCAN(min_size, copy=True).fit_predict(values)
    assert_same(fit(vectors.euclidean(values), min_size).labels, expected)


def test_takes_any_distance():
    values = SAMPLES["moons"]
    expected = HDBSCAN(metric="manhattan", copy=True).fit_predict(values)
    assert_same(fit(MatrixSpace(squareform(pdist(values, "cityblock")))).labels, expected)
    assert_same(fit(vectors.manhattan(values)).labels, expected)


@pytest.mark.parametrize("min_size", [2, 5, 20])
def test_many_objects_differ_from_scikit_learn_only_on_borders(min_size):
    values = make_blobs(4000, 3, centers=12, random_state=1)[0]
    expected = HDBSCAN(min_size, copy=True).fit_predict(values)
    assert adjusted_rand_score(fit(vectors.euclidean(values), min_size).labels, expected) > 0.98


@pytest.mark.parametrize("apart", [0, 1e4, 1e12])
def test_core_distances_in_tight_groups_far_apart(apart):
    values = np.random.default_rng(0).normal(size=(1203, 3))
    values[::3] += apart
    expected = np.sort(squareform(pdist(values)), axis=1)[:, 4]
    found = nearest(vectors.euclidean(values), 5).distances.max(axis=1)
    np.testing.assert_allclose(found, expected)


def test_repeated_objects_stay_together():
    values = np.repeat([0.0, 1, 9], 40)[np.random.default_rng(0).permutation(120), None]
    assert adjusted_rand_score(values[:, 0], fit(vectors.euclidean(values)).labels) == 1


def test_identical_objects_are_one_cluster():
    values = np.ones((13, 2))
    assert fit(vectors.euclidean(values)).labels.tolist() == [0] * 13
    values[-1] = 9
    assert fit(vectors.euclidean(values)).labels.tolist() == [0] * 12 + [NO_CLUSTER]


def test_finding_nothing_is_explained():
    found = fit(vectors.euclidean(np.arange(8.0)[:, None]))
    assert (found.labels == NO_CLUSTER).all() and "all objects are noise" in found.notes[0]


def test_too_few_objects():
    with pytest.raises(CdotError, match="more than the 1 object"):
        fit(vectors.euclidean(np.ones((1, 2))))
