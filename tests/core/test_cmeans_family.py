"""ISODATA, the genetic search, and what every method of the family does with awkward data."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

from clang_dsl.catalog.entries import Input
from clang_dsl.catalog.methods import cmeans
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.fit import Seeds
from clang_dsl.errors import CdotError
from tests.core.cmeans_cases import blobs, run, same_partition, squared

pytestmark = pytest.mark.filterwarnings("error")

IRIS = load_iris().data
POINTS, TRUTH = blobs(45, 3, gap=14)
every_method = pytest.mark.parametrize("method", cmeans.METHODS, ids=lambda method: method.name)


def fit_points(method, points, c, **options):
    power = 2 if method.takes is Input.RELATION else 1
    return run(method.name, PointSpace(np.asarray(points, float), power), c=c, **options)


@pytest.mark.parametrize("guess", [3, 5, 8])
def test_isodata_finds_five_blobs(guess):
    points, truth = blobs(250, 5, seed=guess)
    fit = run("isodata", points, c=guess)
    assert same_partition(fit.labels, truth)
    assert bool(fit.notes) == (guess != 5)
    assert (fit.renumbered().replay()[-1].labels == fit.renumbered().labels).all()


def test_isodata_stays_between_half_and_twice_the_guess():
    assert run("isodata", IRIS, c=5, merge=100, split=100).labels.max() + 1 == 3
    assert run("isodata", IRIS, c=5, merge=0, split=0).labels.max() + 1 == 10


def test_isodata_dissolves_a_small_cluster():
    points = np.concatenate([POINTS, [[100, 100]]])
    fit = run("isodata", points, c=4, min_size=5, split=100, merge=0)
    assert np.bincount(fit.labels).min() >= 5


def test_genetic_on_iris():
    assert run("genetic", IRIS, c=3).objective == pytest.approx(78.8514, abs=5e-5)
    assert run("genetic", IRIS, c=10).objective < 26.1


@pytest.mark.parametrize("name", ["isodata", "genetic"])
def test_large_data(name):
    points, truth = blobs(40_000, 4, gap=14)
    assert same_partition(run(name, points, c=4, restarts=4).labels, truth)


@every_method
@pytest.mark.parametrize("init", [None, "plusplus", "random", Seeds(np.arange(3))])
def test_planted_clusters_from_every_start(method, init):
    before = POINTS.copy()
    assert same_partition(fit_points(method, POINTS, 3, init=init, restarts=4).labels, TRUTH)
    assert np.array_equal(POINTS, before)


@every_method
def test_a_seed_repeats(method):
    first, second = (fit_points(method, IRIS[::3], 6, seed=3, restarts=2) for _ in range(2))
    assert (first.labels == second.labels).all()


@every_method
def test_an_offset_and_a_constant_column_change_nothing(method):
    moved = np.column_stack([POINTS + 1e12, np.full(45, 1e300)])
    fit = fit_points(method, moved, 3, restarts=3)
    assert same_partition(fit.labels, TRUTH)
    assert fit.objective == pytest.approx(fit_points(method, POINTS, 3).objective, rel=1e-3)


@every_method
@pytest.mark.parametrize("far", [1e9, 1e13])
def test_a_wild_value_blurs_no_other_cluster(method, far):
    options = {"min_size": 1, "split": 3} if method.name == "isodata" else {}
    fit = fit_points(method, np.concatenate([POINTS, [[far, 0]]]), 4, **options)
    assert same_partition(fit.labels, np.append(TRUTH, 3))


@pytest.mark.parametrize("name", ["hcm", "fcm"])
def test_clusters_within_two_far_groups(name):
    fit = run(name, np.concatenate([POINTS, POINTS + 1e10]), c=6)
    assert same_partition(fit.labels, np.concatenate([TRUTH, TRUTH + 3]))
    assert fit.objective == pytest.approx(2 * run(name, POINTS, c=3).objective, rel=1e-4)


@pytest.mark.parametrize("name", ["hcm", "fcm", "isodata", "genetic"])
@pytest.mark.parametrize(("unit", "size"), [(1e300, "large"), (1e-300, "small")])
def test_extreme_values_are_refused(name, unit, size):
    with pytest.raises(CdotError, match=f"too {size}"):
        run(name, POINTS * unit, c=3)


@every_method
def test_tiny_data(method):
    assert fit_points(method, [[1, 2]], 1).labels.tolist() == [0]
    assert fit_points(method, [[0.1, 2]] * 5, 1).objective == pytest.approx(0, abs=1e-25)
    assert len(set(fit_points(method, [[0], [1], [5]], 3).labels)) >= 2


@every_method
@pytest.mark.parametrize("copies", [1, 10, 2100])
def test_duplicates(method, copies):
    points = np.concatenate([np.tile([[0.1, 0.7], [0.3, -0.0]], (copies, 1)), [[0.3, 0], [9, 9]]])
    options = {"min_size": 1} if method.name == "isodata" else {}
    fit = fit_points(method, points, 3, restarts=3, **options)
    assert same_partition(fit.labels, np.array([0, 1] * copies + [1, 2]))
    with pytest.raises(CdotError, match="4 clusters from 3 distinct objects"):
        fit_points(method, points, 4)


@pytest.mark.parametrize("name", ["rhcm", "nerhcm", "rfcm", "nerfcm", "kmedoids"])
def test_duplicates_in_a_matrix(name):
    assert run(name, MatrixSpace(np.zeros((3, 3))), c=1).objective == 0
    space = squared(np.array([[0.0], [0], [1], [1], [1]]))
    assert same_partition(run(name, space, c=2).labels, np.array([0, 0, 1, 1, 1]))
    for c in (3, 9):
        with pytest.raises(CdotError, match="from 2 distinct objects"):
            run(name, space, c=c)
