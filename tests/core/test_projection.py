import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

from clang_dsl.core import projection
from clang_dsl.core.distances import vectors
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.projection import principal_axes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def table(n, s):
    rng = np.random.default_rng(0)
    return rng.normal(2, 1, (n, s)) * (rng.random((n, s)) < 0.5) / np.arange(1, s + 1)


@pytest.mark.parametrize("shape", [(200, 6), (20, 300), (150, 120)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_components_match_scikit_learn(shape, form, monkeypatch):
    monkeypatch.setattr(projection, "FULL_SIDE", 100)
    values = table(*shape)
    peer = PCA(3, svd_solver="full").fit(values)
    axes = principal_axes(vectors.euclidean(form(values)), 3)
    np.testing.assert_allclose(abs(axes.coordinates), abs(peer.transform(values)), atol=1e-6)
    np.testing.assert_allclose(axes.variances, peer.explained_variance_)
    np.testing.assert_allclose(axes.variances / axes.total, peer.explained_variance_ratio_)
    np.testing.assert_allclose(axes.project(values[:4]), axes.coordinates[:4], atol=1e-9)
    assert axes.name == "PC"
    assert (axes.coordinates.max(axis=0) > -axes.coordinates.min(axis=0)).all()


def test_scaling_euclidean_distances_gives_the_components():
    values = table(60, 5)
    components = principal_axes(vectors.euclidean(values + 1e6), 2)
    scaled = principal_axes(MatrixSpace(squareform(pdist(values))), 2)
    np.testing.assert_allclose(scaled.coordinates, components.coordinates, atol=1e-7)
    assert scaled.total == pytest.approx(components.total)
    assert (scaled.name, scaled.project) == ("MDS", None)


def test_landmarks_place_every_object(monkeypatch):
    monkeypatch.setattr(projection, "LANDMARKS", 30)
    distances = pdist(table(700, 2))
    axes = principal_axes(MatrixSpace(squareform(distances)), 2)
    np.testing.assert_allclose(pdist(axes.coordinates), distances, atol=1e-9)


@pytest.mark.parametrize(
    ("values", "rank"),
    [
        (np.ones((1, 3)), 0),
        (np.full((7, 3), 0.1), 0),
        (np.full((610, 610), 0.1), 0),
        (np.array([[0.0], [1], [5]]), 1),
        (np.eye(2, 9), 1),
    ],
)
def test_axes_beyond_the_rank_are_zero(values, rank):
    for space in (vectors.euclidean(values), MatrixSpace(squareform(pdist(values[:50])))):
        axes = principal_axes(space, 3)
        assert axes.coordinates.shape == (space.n, 3)
        assert np.count_nonzero(axes.variances) == rank
        assert not axes.coordinates[:, rank:].any()
