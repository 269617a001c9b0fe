from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clang_dsl.core.distances.space import MatrixSpace, MeasuredSpace
from clang_dsl.core.fit import FirstLabels, Seeds
from tests.core.cmeans_cases import blobs, random_relation, read_matrix, run, same_partition


def loss(matrix, medoids):
    return matrix[list(medoids)].min(axis=0).sum()


@pytest.mark.parametrize("c", [1, 2, 3, 4])
@pytest.mark.parametrize("seed", range(3))
def test_reaches_the_brute_force_optimum(c, seed):
    matrix = random_relation(13, seed)
    fit = run("kmedoids", MatrixSpace(matrix), c=c)
    best = min(loss(matrix, medoids) for medoids in combinations(range(13), c))
    assert fit.objective == pytest.approx(best)
    assert (fit.labels == matrix[fit.medoids].argmin(axis=0)).all()


@pytest.mark.parametrize(
    ("name", "faster_pam"),
    [("eurodist.csv", 9369), ("morse.csv", 19.08), ("protein.csv.gz", 1285.34)],
)
def test_matches_faster_pam(reference, name, faster_pam):
    assert run("kmedoids", read_matrix(reference, name), c=4).objective < 1.005 * faster_pam


@pytest.mark.parametrize(
    "init", [None, "random", Seeds(np.arange(5)), FirstLabels(np.arange(700) % 5)]
)
def test_no_swap_improves_the_result(init):
    points = np.random.default_rng(0).random((700, 3))
    matrix = cdist(points, points)
    fit = run("kmedoids", points, c=5, init=init, restarts=2)
    for kept in combinations(fit.medoids, 4):
        swapped = np.minimum(matrix, matrix[list(kept)].min(axis=0)).sum(axis=1)
        assert swapped.min() == pytest.approx(fit.objective)
    losses = [step.objective for step in fit.replay()]
    assert losses == sorted(losses, reverse=True)
    assert losses[-1] == fit.objective


def test_many_objects_need_few_distances():
    points, truth = blobs(30_000, 3, gap=16)
    points[:4] += 1e5
    truth[:4] = 3
    measured = []

    def manhattan(left, right):
        measured.append(len(left) * len(right))
        return cdist(left, right, "cityblock")

    fit = run("kmedoids", MeasuredSpace(points, manhattan, 1e7), c=4)
    assert same_partition(fit.labels, truth)
    assert sum(measured) < len(points) ** 2 / 20
