import numpy as np
import pytest
import skfuzzy
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris

from clang_dsl.core.fit import FirstLabels
from tests.core.cmeans_cases import blobs, read_matrix, run, same_partition, squared, three_objects

IRIS, SPECIES = load_iris(return_X_y=True)


def test_iris():
    fit = run("fcm", IRIS, c=3)
    assert fit.objective == pytest.approx(60.5057, abs=5e-5)
    assert (fit.memberships**2).sum() / 150 == pytest.approx(0.7834, abs=5e-5)
    assert fit.centres[fit.labels[0]] == pytest.approx([5.004, 3.414, 1.483, 0.254], abs=5e-4)
    assert (fit.labels == fit.memberships.argmax(axis=1)).all()
    assert (fit.used, fit.notes) == ({"m": 2}, ())


@pytest.mark.parametrize("m", [1.3, 2, 3.5])
def test_memberships_match_scikit_fuzzy(m):
    fit = run("fcm", IRIS, c=3, m=m, init=FirstLabels(SPECIES), epsilon=1e-10)
    _, expected, *_ = skfuzzy.cmeans(IRIS.T, 3, m, 1e-10, 1000, init=np.eye(3)[SPECIES].T)
    assert fit.memberships == pytest.approx(expected.T, abs=1e-7)


@pytest.mark.parametrize("name", ["rfcm", "nerfcm"])
def test_the_relational_form_is_fcm_in_every_round(name):
    options = {"c": 3, "init": FirstLabels(np.arange(150) % 3), "m": 2}
    relational, plain = run(name, squared(IRIS), **options), run("fcm", IRIS, **options)
    objectives = [step.objective for step in plain.replay()]
    assert [step.objective for step in relational.replay()] == pytest.approx(objectives)
    assert objectives == sorted(objectives, reverse=True)
    assert relational.memberships == pytest.approx(plain.memberships)
    assert not relational.scores.get("beta")


def test_beta_on_three_objects():
    fit = run("nerfcm", three_objects(16), c=2, init=FirstLabels(np.array([0, 1, 0])))
    assert fit.scores["beta"] == pytest.approx(2.0169, abs=5e-5)
    assert fit.memberships[:, 0] == pytest.approx([0.0323, 0.1406, 0.9998], abs=5e-5)


def test_an_object_on_a_centre_belongs_to_it_alone():
    fit = run("fcm", np.array([[0.0], [0], [5], [5]]), c=2)
    assert fit.memberships.max(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("n", [40, 9000])
def test_a_collapse_lowers_m_unless_the_user_chose_it(n):
    rng = np.random.default_rng(0)
    truth = np.arange(n) % 2
    points = rng.normal(size=(n, 100)) + 0.9 * truth[:, None]
    fit = run("fcm", points, c=2)
    assert fit.used["m"] < 2
    assert f"m={fit.used['m']} was used" in fit.notes[0]
    assert same_partition(fit.labels, truth)
    weights = fit.memberships ** fit.used["m"]
    assert fit.centres == pytest.approx(weights.T @ points / weights.sum(axis=0)[:, None])
    assert fit.objective == pytest.approx((weights * cdist(points, fit.centres) ** 2).sum())
    assert "lower m" in run("fcm", points, c=2, m=2).notes[0]


def test_morse_separates_at_a_lower_m(reference):
    assert run("nerfcm", read_matrix(reference, "morse.csv"), c=4).used == {"m": 1.2}


@pytest.mark.parametrize("m", [1.0001, 5000])
def test_extreme_exponents_give_memberships(m):
    assert run("fcm", IRIS, c=3, m=m).memberships.sum(axis=1) == pytest.approx(1)


def test_large_data():
    points, truth = blobs(100_000, 5, gap=14)
    assert same_partition(run("fcm", points, c=5).labels, truth)
