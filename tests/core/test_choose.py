from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.metrics import calinski_harabasz_score, silhouette_score

from clang_dsl.core.constraints.pairs import Conflict, Pair
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.core.validity.choose import _pick, by_variance, by_variance_of_cuts
from clang_dsl.errors import CdotError
from tests.core.cmeans_cases import blobs, read_matrix, run, same_partition

pytestmark = pytest.mark.filterwarnings("error")

IRIS, WINE = load_iris().data, load_wine().data


def choose(data, counts=None, name="hcm", sizes=None, **options):
    def fit(space, c):
        if sizes is not None:
            sizes.append(space.n)
        return run(name, space, c=c, **{"restarts": 4} | options)

    space = data if isinstance(data, Space) else PointSpace(np.asarray(data, float))
    rng = np.random.default_rng(0)
    return by_variance(fit, space, counts, rng=rng, may_sample="pairs" not in options)


def count(fit):
    return fit.labels.max() + 1


def test_iris_scores_match_scikit_learn():
    fit = choose(IRIS)
    scores = fit.choice.scores
    assert (count(fit), fit.choice.clear) == (3, True)
    assert list(scores["silhouette"]) == list(range(2, 11))
    assert scores["calinski_harabasz"][3] == pytest.approx(
        calinski_harabasz_score(IRIS, fit.labels)
    )
    assert scores["silhouette"][3] == pytest.approx(silhouette_score(IRIS, fit.labels))


def test_wine_is_clear_only_when_scaled():
    scaled, raw = choose((WINE - WINE.mean(axis=0)) / WINE.std(axis=0)), choose(WINE)
    assert (count(scaled), scaled.choice.clear) == (3, True)
    assert (count(raw), raw.choice.criterion) == (2, "silhouette")


@pytest.mark.parametrize(
    ("narrow", "wide", "expected"), [(0.2, 0.24, 2), (0.12, 0.19, 3), (0.3, 0.36, 3)]
)
def test_a_weak_silhouette_needs_a_long_lead(narrow, wide, expected):
    assert _pick({2: 46, 3: 40, 4: 35}, {2: narrow, 3: wide, 4: narrow}, {})[0] == expected


def test_weak_structure_is_called_so():
    choice = choose(load_digits().data[:400]).choice
    assert choice.clear
    assert "the structure is weak" in choice.reason
    assert "weak" not in choose(IRIS).choice.reason


def test_protein(reference):
    assert count(choose(read_matrix(reference, "protein.csv.gz"), name="nerhcm", square=True)) == 4


@pytest.mark.parametrize("name", ["hcm", "fcm", "kmedoids"])
def test_planted_clusters(name):
    points, truth = blobs(120, 5)
    fit = choose(points, range(3, 8), name)
    assert same_partition(fit.labels, truth)
    assert fit.choice.clear


def test_many_dimensions_need_more_than_the_index():
    rng = np.random.default_rng(0)
    truth = np.arange(240) % 6
    fit = choose(
        rng.normal(size=(6, 200))[truth] * np.linspace(0.4, 0.8, 6)[truth, None]
        + rng.normal(size=(240, 200))
    )
    indices = fit.choice.scores["calinski_harabasz"]
    assert max(indices, key=indices.get) < 6
    assert same_partition(fit.labels, truth)


@pytest.mark.parametrize("features", [2, 10])
def test_noise_has_no_clear_structure(features):
    noise = np.random.default_rng(0).normal(size=(150, features))
    fit = choose(noise, range(2, 5))
    assert not fit.choice.clear
    assert "no clear structure" in fit.choice.reason
    assert count(fit) > 1
    assert count(choose(noise, range(1, 5))) == 1


def test_large_data_is_fitted_whole_only_once():
    points, truth = blobs(20_000, 4, gap=14)
    sizes = []
    fit = choose(points, range(2, 7), sizes=sizes)
    assert same_partition(fit.labels, truth)
    assert sizes.count(20_000) == 1
    assert "sample" in fit.choice.reason


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([[1]], 1),
        ([[1], [2]], 2),
        ([[1], [2], [9]], 2),
        ([[3]] * 8, 1),
        ([[0], [1], [5]] * 6, 3),
        ([[0]] * 20_000 + [[1]], 2),
    ],
)
def test_few_distinct_objects(points, expected):
    fit = choose(points)
    assert count(fit) == expected
    assert np.isfinite([list(each.values()) for each in fit.choice.scores.values()]).all()


def test_a_range_that_cannot_be_fitted():
    with pytest.raises(CdotError, match="5 clusters from 2 distinct objects"):
        choose([[0], [1]] * 4, range(3, 6))


def test_constraints_rule_out_some_counts():
    pairs = [Pair(a, b, False) for a, b in combinations(range(4), 2)]
    assert min(choose(IRIS, range(2, 6), pairs=pairs).choice.scores["silhouette"]) == 4
    assert count(choose(IRIS[:5], pairs=pairs)) == 4
    with pytest.raises(Conflict):
        choose(IRIS, range(2, 4), pairs=pairs)


def test_cuts_may_leave_strays_out():
    points, truth = blobs(2000, 3, gap=14)
    tree = linkage(points, "ward")

    def cut(space, c):
        assert space.n == 2000
        if c > 6:
            raise CdotError("no such cut")
        return Fit(np.where(np.arange(2000) < 50, NO_CLUSTER, fcluster(tree, c, "maxclust") - 1))

    rng = np.random.default_rng(0)
    fit = by_variance_of_cuts(cut, PointSpace(points), None, rng=rng, may_sample=True)
    assert same_partition(fit.labels[50:], truth[50:])
    assert fit.choice.clear
