import inspect
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from clang_dsl.catalog.entries import load
from clang_dsl.catalog.methods import METHODS
from clang_dsl.core import threads
from clang_dsl.core.constraints.pairs import Conflict, Pair
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.fit import FirstLabels, Seeds
from clang_dsl.errors import CdotError
from tests.core.cmeans_cases import (
    blobs,
    random_relation,
    read_matrix,
    relational_objective,
    run,
    same_partition,
    squared,
    three_objects,
)

IRIS, SPECIES = load_iris(return_X_y=True)
OUTER_PAIR = FirstLabels(np.array([0, 1, 0]))


def scatter(points, labels):
    return sum(points[labels == k].var(axis=0).sum() * (labels == k).sum() for k in set(labels))


def spread(matrix, beta):
    return matrix + beta * (1 - np.eye(len(matrix)))


def test_iris_from_the_species_round_by_round():
    fit = run("hcm", IRIS, c=3, init=FirstLabels(SPECIES))
    steps = fit.replay()
    assert [step.phase for step in steps] == ["start", *["round"] * 5, "exchange"]
    expected = [89.2974, 80.9313, 79.5923, 79.0262, 78.8557, 78.8557, 78.8514]
    assert [step.objective for step in steps] == pytest.approx(expected, abs=5e-5)
    assert [step.moves for step in steps] == [0, 11, 4, 3, 1, 0, 1]
    assert sorted(np.bincount(fit.labels)) == [38, 50, 62]


@pytest.mark.parametrize("seed", range(3))
def test_iris_with_the_defaults(seed):
    fit = run("hcm", IRIS, seed, c=3)
    assert fit.objective == pytest.approx(78.8514, abs=5e-5)
    assert fit.centres == pytest.approx(np.array([IRIS[fit.labels == k].mean(0) for k in range(3)]))
    assert (fit.replay()[-1].labels == fit.labels).all()


def test_the_defaults_of_options_stand_only_in_the_catalog():
    for method in METHODS.values():
        parameters = inspect.signature(load(method.run)).parameters
        for name in method.fit_options:
            assert parameters[name].default is inspect.Parameter.empty, (method.run, name)


@pytest.mark.parametrize("n", [300, 6000])  # the larger skips objects by their bounds
def test_rounds_from_given_centres_are_lloyds(n):
    points = np.random.default_rng(0).normal(size=(n, 3))
    fit = run("hcm", points, c=6, init=Seeds(np.arange(6)), refine=False, rounds=300)
    peer = KMeans(6, init=points[:6], n_init=1, tol=0).fit(points)
    assert (fit.labels == peer.labels_).all()
    assert fit.objective == pytest.approx(peer.inertia_)
    assert fit.replay()[0].centres == pytest.approx(points[:6])


@pytest.mark.parametrize("name", ["rhcm", "nerhcm"])
def test_the_relational_form_is_hcm_in_every_round(name):
    points = np.random.default_rng(1).normal(size=(80, 4))
    options = {"c": 5, "init": FirstLabels(np.arange(80) % 5)}
    relational = run(name, squared(points), **options)
    for a, b in zip(relational.replay(), run("hcm", points, **options).replay(), strict=True):
        assert (a.labels == b.labels).all()
        assert a.objective == pytest.approx(b.objective)
    assert not relational.scores.get("beta")


def test_only_exchange_escapes_on_three_points():
    options = {"c": 2, "init": FirstLabels(np.array([0, 1, 1]))}
    assert run("rhcm", three_objects(9), refine=False, **options).objective == 2
    assert run("rhcm", three_objects(9), **options).objective == 0.5


def test_beta_on_three_objects():
    fit = run("nerhcm", three_objects(16), c=2, init=OUTER_PAIR, refine=False)
    start, first = fit.replay()[:2]
    assert (start.objective, start.beta) == (8, 0)
    assert (first.objective, first.beta, fit.scores["beta"]) == (0.5, 2, 2)
    assert fit.labels.tolist() == [1, 1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_a_large_beta_freezes_the_rounds_and_adds_a_constant(seed):
    matrix, labels = random_relation(20, seed), np.arange(20) % 3
    frozen = MatrixSpace(spread(matrix, 20))
    fit = run("nerhcm", frozen, c=3, init=FirstLabels(labels), refine=False)
    assert (fit.labels == labels).all()
    assert fit.objective == pytest.approx(relational_objective(matrix, labels) + 10 * (20 - 3))


@pytest.mark.parametrize("seed", range(4))
def test_no_single_move_improves_the_result(seed):
    matrix = random_relation(25, seed)
    fit = run("nerhcm", MatrixSpace(matrix), seed, c=4, restarts=1)
    assert fit.objective == pytest.approx(relational_objective(matrix, fit.labels))
    for row, cluster in product(range(25), range(4)):
        moved = np.where(np.arange(25) == row, cluster, fit.labels)
        assert relational_objective(matrix, moved) > fit.objective - 1e-9 or len(set(moved)) < 4


@pytest.mark.parametrize(("name", "seed"), [*product(["rhcm", "rfcm"], range(3))])
def test_a_non_euclidean_relation_names_the_cure(name, seed):
    for space in (three_objects(16), MatrixSpace(random_relation(40, seed))):
        with pytest.raises(CdotError, match=f"use ne{name}"):
            run(name, space, seed, c=2)


def test_rounded_squared_distances_count_as_euclidean():
    rounded = MatrixSpace(cdist(IRIS, IRIS).round(2))
    assert run("rhcm", rounded, c=3, square=True).objective == pytest.approx(78.85, abs=0.05)


def test_squared_eurodist(reference):
    space = read_matrix(reference, "eurodist.csv")
    found = [run("nerhcm", space, seed, c=4, square=True).objective for seed in range(10)]
    assert np.isclose(found, 5970980.67).sum() >= 9


@pytest.mark.parametrize(("n", "c", "features"), [(400, 25, 2), (300, 12, 30), (5000, 15, 6)])
def test_at_least_as_good_as_ten_runs_of_scikit_learn(n, c, features):
    points, _ = blobs(n, c, features, gap=3)
    peer = KMeans(c, n_init=10, random_state=0).fit(points)
    assert run("hcm", points, c=c).objective <= peer.inertia_ * (1 + 1e-4)


@pytest.mark.parametrize(("power", "square"), [(2, False), (1, True)])
def test_many_vectors_need_no_matrix_and_a_rare_group_is_found(power, square):
    points, truth = blobs(120_000, 4, gap=16)
    points[:5] += 3000
    truth[:5] = 4
    space = PointSpace(points, power)
    space.between = None
    assert same_partition(run("nerhcm", space, c=5, square=square).labels, truth)


def test_threads_do_not_change_the_result(monkeypatch):
    points = np.random.default_rng(0).random((100_000, 3))
    fits = []
    for cores in (1, 3):
        monkeypatch.setattr(threads, "cores", lambda cores=cores: cores)
        fits.append(run("hcm", points, c=9, rounds=4, restarts=2))
    assert np.array_equal(fits[0].centres, fits[1].centres)
    assert "after 4 rounds" in fits[0].notes[0]


def test_sparse_rows_give_what_dense_ones_do():
    rows = sparse.csr_array((np.random.default_rng(0).random((120, 40)) - 0.8).clip(0))
    before = rows.copy()
    pairs = [Pair(0, 1, True), Pair(1, 2, False)]
    options = {"c": 4, "init": Seeds(np.arange(3, 7)), "pairs": pairs}
    fit, expected = run("hcm", rows, **options), run("hcm", rows.toarray(), **options)
    assert (fit.labels == expected.labels).all()
    assert fit.centres == pytest.approx(expected.centres)
    assert not (rows != before).nnz
    fit = run("hcm", rows, c=4)
    assert fit.objective == pytest.approx(scatter(rows.toarray(), fit.labels))


def test_wide_data():
    points, truth = blobs(30, 3, features=500)
    fit = run("hcm", points, c=3)
    assert same_partition(fit.labels, truth)
    assert fit.objective == pytest.approx(scatter(points, truth))


def test_an_emptied_cluster_takes_the_farthest_object():
    points = np.array([[0.0], [1], [10], [13]])
    fit = run("hcm", points, c=3, init=FirstLabels(np.array([0, 1, 2, 1])), refine=False)
    assert same_partition(fit.labels, np.array([0, 0, 1, 2]))


def test_a_start_for_another_c_is_an_error():
    with pytest.raises(CdotError, match="init gives 2 first centres, and c is 3"):
        run("hcm", IRIS, c=3, init=Seeds(np.arange(2)))


def meets(labels, pairs):
    return all((labels[pair.a] == labels[pair.b]) == pair.together for pair in pairs)


def planted_pairs(n, c, count, rng):
    hidden, everyone = rng.permutation(n) % c, list(combinations(range(n), 2))
    chosen = [everyone[place] for place in rng.choice(len(everyone), count, replace=False)]
    return [Pair(a, b, bool(hidden[a] == hidden[b])) for a, b in chosen]


@pytest.mark.parametrize("seed", range(8))
def test_constraints_reach_the_brute_force_optimum(seed):
    rng = np.random.default_rng(seed)
    points, pairs = rng.normal(size=(7, 2)), planted_pairs(7, 3, 5, rng)
    allowed = (np.array(each) for each in product(range(3), repeat=7) if meets(each, pairs))
    best = min(scatter(points, labels) for labels in allowed)
    for name, data in (("hcm", points), ("rhcm", squared(points))):
        fit = run(name, data, c=3, pairs=pairs)
        assert meets(fit.labels, pairs)
        assert fit.objective == pytest.approx(best)


@pytest.mark.parametrize("init", [None, Seeds(np.arange(4)), FirstLabels(np.arange(40) % 4)])
@pytest.mark.parametrize("seed", range(3))
def test_no_round_breaks_a_constraint(init, seed):
    pairs = planted_pairs(40, 4, 50, np.random.default_rng(seed))
    matrix = random_relation(40, seed)
    fit = run("nerhcm", MatrixSpace(matrix), c=4, pairs=pairs, init=init, restarts=2)
    assert all(meets(step.labels, pairs) and len(set(step.labels)) == 4 for step in fit.replay())
    assert fit.objective == pytest.approx(relational_objective(matrix, fit.labels))


def test_constraints_hold_on_large_data():
    points, truth = blobs(40_000, 3)
    pairs = [Pair(a, b, truth[a] != truth[b]) for a, b in pairwise([0, 1, 4, 7, 8])]
    fit = run("hcm", points, c=3, pairs=pairs)
    assert meets(fit.labels, pairs)
    assert same_partition(fit.labels[9:], truth[9:])


def test_impossible_constraints():
    with pytest.raises(Conflict):
        run("hcm", IRIS, c=2, pairs=[Pair(a, b, False) for a, b in combinations(range(3), 2)])


@pytest.mark.parametrize(("n", "s", "c"), [(900, 2, 14), (5000, 40, 30), (33_000, 3, 9)])
@pytest.mark.parametrize("far", [20, 1e5, 1e9])
def test_every_size_of_search_finds_groups_however_far_apart(n, s, c, far):
    from clang_dsl import run

    draw = np.random.default_rng(n)
    truth = draw.integers(c, size=n)
    places = np.stack([draw.permutation(c) for _ in range(s)], axis=1)
    x = far * places[truth] + draw.normal(size=(n, s))
    labels = run(f"data $x; cluster kmeans c={c}", x=x).labels
    assert len(set(zip(labels.tolist(), truth.tolist(), strict=True))) == c


def test_rounds_that_stop_early_leave_each_object_with_its_nearest_centre():
    from clang_dsl import run

    x = np.random.default_rng(0).normal(size=(33_000, 4))
    fit = run("data $x; cluster kmeans c=7", x=x).state.current.clustering.fit
    assert (np.linalg.norm(x[:, None] - fit.centres, axis=2).argmin(axis=1) == fit.labels).all()
