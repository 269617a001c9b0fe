import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.neighbors import NearestNeighbors

from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.distances.vectors import euclidean
from clang_dsl.core.tsne import tsne


def ten_nearest(points):
    return NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)


def test_the_digits_are_mapped_as_well_as_by_opentsne():
    """openTSNE 1.0.4 gives 0.982 and 0.587."""
    x, digit = load_digits(return_X_y=True)
    near = ten_nearest(tsne(euclidean(x)))
    assert (digit[near] == digit[:, None]).mean() > 0.975
    assert (near[:, :, None] == ten_nearest(x)[:, None]).any(axis=2).mean() > 0.9 * 0.587


def test_any_distance_will_do_and_the_map_is_repeatable():
    groups = np.arange(150) % 10
    x = 6 * np.eye(10)[groups] + np.random.default_rng(0).normal(size=(150, 10)) / 2
    distances = cdist(x, x, "cityblock") ** 3 * 1e-30
    places = tsne(MatrixSpace(distances))
    assert (groups[ten_nearest(places)] == groups[:, None]).mean() > 0.99
    assert np.array_equal(places, tsne(MatrixSpace(distances.copy())))


@pytest.mark.parametrize("n", [1, 2, 3, 14, 60])
@pytest.mark.parametrize("spread", [0, 1])
def test_few_or_equal_objects_have_places(n, spread):
    places = tsne(euclidean(spread * np.random.default_rng(0).normal(size=(n, 3))))
    assert places.shape == (n, 2) and np.isfinite(places).all()
