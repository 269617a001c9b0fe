import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import clang_dsl
from clang_dsl.core.mixtures import em
from clang_dsl.core.mixtures.gmm import COLLAPSED
from tests.core.cmeans_cases import blobs, run, same_partition

pytestmark = pytest.mark.filterwarnings("error")

IRIS = load_iris().data


@pytest.mark.parametrize("form", em.FORMS)
@pytest.mark.parametrize("points", [IRIS, load_wine().data], ids=["iris", "wine"])
def test_it_is_as_likely_as_scikit_learns_and_counts_the_same_parameters(points, form):
    fit = run("gmm", points, c=3, covariance=form)
    kind = form.removesuffix("onal")
    peer = GaussianMixture(3, covariance_type=kind, n_init=10, random_state=0).fit(points)
    likelihood = peer.score(points) * len(points)
    assert fit.scores["log_likelihood"] >= likelihood - 1e-3
    penalty = fit.scores["bic"] + 2 * fit.scores["log_likelihood"]
    assert penalty == pytest.approx(peer.bic(points) + 2 * likelihood)


@pytest.mark.parametrize("form", em.FORMS)
def test_the_parameters_give_the_memberships_and_the_likelihood(form):
    fit = run("gmm", IRIS, c=3, covariance=form).renumbered()
    joint = np.transpose(
        [
            np.log(weight) + multivariate_normal(mean, covariance).logpdf(IRIS)
            for weight, mean, covariance in zip(*fit.mixture, strict=True)
        ]
    )
    assert fit.mixture.measure(IRIS)[0] == pytest.approx(joint)
    assert fit.memberships == pytest.approx(softmax(joint, axis=1), abs=1e-9)
    assert fit.scores["log_likelihood"] == pytest.approx(logsumexp(joint, axis=1).sum())
    assert (fit.labels == joint.argmax(axis=1)).all()


@pytest.mark.parametrize(
    ("form", "stretches"),
    [
        ("spherical", [np.eye(2), 2 * np.eye(2)]),
        ("diagonal", [np.diag([1, 3]), np.diag([3, 1])]),
        ("tied", [[[1, 2], [0, 1]]] * 2),
        ("full", [[[1, 2], [0, 1]], [[1, -2], [0, 1]]]),
    ],
)
def test_the_covariance_is_chosen(form, stretches):
    rng = np.random.default_rng(0)
    points = np.vstack([rng.normal(size=(200, 2)) @ it + 20 * k for k, it in enumerate(stretches)])
    assert run("gmm", points, c=2).used == {"covariance": form}


def test_terms_that_are_not_kept_give_the_same_fit(monkeypatch):
    kept = run("gmm", IRIS, c=3, covariance="full")
    monkeypatch.setattr(em, "KEPT_TERMS", 0)
    assert run("gmm", IRIS, c=3, covariance="full").scores == pytest.approx(kept.scores)


def test_a_rare_group_in_large_data_gets_its_component():
    points, truth = blobs(30_000, 2)
    points[:12] = 200 + np.random.default_rng(0).normal(size=(12, 2))
    truth[:12] = 2
    assert same_partition(run("gmm", points, c=3, covariance="full").labels, truth)


def test_a_flat_component_is_avoided_or_named():
    rng = np.random.default_rng(0)
    truth = np.arange(200) % 2
    points = np.c_[rng.normal(size=200) + 6 * truth, rng.integers(2, size=200)]
    fit = run("gmm", points, c=2, covariance="full")
    assert adjusted_rand_score(truth, fit.labels) > 0.95 and not fit.notes
    assert COLLAPSED in run("gmm", IRIS[:8], c=3, covariance="full").notes


def test_c_is_chosen_by_bic_and_noise_is_one_cluster():
    points, truth = blobs(400, 4)
    result = clang_dsl.run("data $x; cluster gmm", x=points @ [[1, 0.9], [0, 0.3]])
    assert same_partition(result.labels, truth)
    assert "c=4 has the lowest BIC" in result.messages
    noise = np.random.default_rng(0).exponential(size=(200, 2))
    assert clang_dsl.run("data $x; cluster gmm c=1..3", x=noise).scores["c"] == 1
