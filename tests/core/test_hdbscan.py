import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from clang_dsl.core import hdbscan
from clang_dsl.core.distances import bounds, vectors
from clang_dsl.core.distances.nearest import nearest
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.trees import spanning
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


def test_takes_any_distance_with_or_without_its_matrix(monkeypatch):
    values = SAMPLES["moons"]
    expected = HDBSCAN(metric="manhattan", copy=True).fit_predict(values)
    assert_same(fit(MatrixSpace(squareform(pdist(values, "cityblock")))).labels, expected)
    monkeypatch.setattr(bounds, "FEW_OBJECTS", 0)
    monkeypatch.setattr(spanning, "STORED_MATRIX", 0)
    assert_same(fit(vectors.manhattan(values)).labels, expected)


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


def test_finding_nothing_is_explained():
    found = fit(vectors.euclidean(np.ones((12, 2))))
    assert (found.labels == NO_CLUSTER).all() and "all objects are noise" in found.notes[0]


def test_too_few_objects():
    with pytest.raises(CdotError, match="more than the 1 object"):
        fit(vectors.euclidean(np.ones((1, 2))))


def plain_prim(distances, core):
    cores = np.sort(distances, axis=1)[:, core - 1]
    reach = np.maximum(distances, np.maximum.outer(cores, cores))
    lengths, sources = np.full(len(reach), np.inf), np.zeros(len(reach), int)
    outside, newest = np.ones(len(reach), bool), 0
    for _ in range(len(reach) - 1):
        outside[newest] = False
        shorter = reach[newest] < lengths
        lengths[shorter], sources[shorter] = reach[newest, shorter], newest
        newest = np.where(outside, lengths, np.inf).argmin()
        yield sources[newest], newest, lengths[newest]


@pytest.mark.parametrize("core", [1, 5, 40])
@pytest.mark.parametrize(("columns", "digits"), [(1, 9), (1, 1), (2, 9), (2, 1), (3, 0), (9, 0)])
@pytest.mark.parametrize("route", ["matrix", "blocks", "tree"])
def test_the_spanning_tree_breaks_ties_like_plain_prim(route, columns, digits, core, monkeypatch):
    monkeypatch.setattr(bounds, "FEW_OBJECTS", 10**6 if route == "matrix" else 0)
    monkeypatch.setattr(spanning, "ROWS_AT_ONCE", 20)
    if route == "tree":
        monkeypatch.setattr("clang_dsl.core.distances.nearest.TREE_OBJECTS", 0)
        monkeypatch.setattr("clang_dsl.core.distances.nearest.TREE_CELL", 1)
    values = make_blobs(400, columns, random_state=core)[0].round(digits)
    tree = spanning.spanning_tree(vectors.euclidean(values), core)
    assert list(zip(*tree, strict=True)) == list(plain_prim(squareform(pdist(values)), core))
