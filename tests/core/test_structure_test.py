"""The test for structure, and the islands that are part of it."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.validity.structure import has_structure, many_clusters
from tests.core.cmeans_cases import blobs, run, same_partition

pytestmark = pytest.mark.filterwarnings("error")


def test_nine_clouds_in_ten_have_no_structure():
    rng = np.random.default_rng(7)
    clouds = [
        draw(size=size).astype(float)
        for draw in (rng.uniform, rng.normal, rng.lognormal, rng.standard_cauchy, rng.poisson)
        for size in ((50, 2), (120, 1), (200, 3), (150, 15))
    ]
    assert sum(has_structure(PointSpace(it)) for it in clouds) <= 2


@pytest.mark.parametrize("seed", range(3))
def test_plain_shapes_have_structure(seed):
    rng = np.random.default_rng(seed)
    shapes = {
        "ten rows": blobs(10, 2, gap=30, seed=seed)[0],
        "blobs": blobs(45, 3, features=4, seed=seed)[0],
        "wide": blobs(40, 2, features=500, gap=30, seed=seed)[0],
        "moons": make_moons(200, noise=0.06, random_state=seed)[0],
        "rings": make_circles(250, noise=0.04, factor=0.5, random_state=seed)[0],
        "side by side": rng.normal(size=(300, 2)) * [20, 1] + np.outer(np.arange(300) % 3, [0, 7]),
    }
    assert [name for name, it in shapes.items() if not has_structure(PointSpace(it))] == []


def test_many_clusters_are_counted_from_points_or_distances():
    points, _ = blobs(480, 24)
    assert many_clusters(PointSpace(points)) == 24
    assert many_clusters(MatrixSpace(cdist(points, points))) == 24
    assert many_clusters(PointSpace(np.random.default_rng(0).random((480, 2)))) is None


def test_islands_follow_shapes_in_points_rounded_points_and_distances():
    points, truth = make_moons(500, noise=0.05, random_state=0)
    for data in (points, points.round(1), MatrixSpace(cdist(points, points))):
        assert same_partition(run("islands", data).labels, truth)


def test_islands_stand_out_of_noise_and_of_a_sample():
    points, truth = make_moons(21_000, noise=0.05, random_state=0)
    noise = np.random.default_rng(0).uniform([-1.5, -1], [2.5, 1.5], (2000, 2))
    fit = run("islands", np.vstack([points, noise]), neighbors=12)
    assert adjusted_rand_score(truth, fit.labels[: len(truth)]) > 0.99
    assert fit.labels.min() == 0 and "5,000 objects" in fit.notes[0]


def test_one_cloud_is_one_island():
    fit = run("islands", np.random.default_rng(0).normal(size=(500, 2)))
    assert not fit.labels.any() and "one island" in fit.notes[0]
