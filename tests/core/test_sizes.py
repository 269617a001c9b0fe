"""Bounds on the clusters' sizes, against a linear program."""

import numpy as np
import pytest
from scipy.optimize import linprog

import clang_dsl
from clang_dsl.core.constraints.sizes import assign


@pytest.mark.parametrize("seed", range(40))
def test_the_assignment_is_the_cheapest(seed):
    rng = np.random.default_rng(seed)
    c, n = rng.integers(2, 7), rng.integers(12, 120)
    costs = rng.random((c, n)) + rng.random((c, 1))
    costs = (3 * costs).round() if seed % 2 else costs  # many ties
    sizes = rng.multinomial(n, np.ones(c) / c)
    least, most = np.maximum(sizes - rng.integers(0, 4, c), 0), sizes + rng.integers(0, 4, c)
    labels, prices = assign(costs, rng.normal(size=c) * (seed % 3), least, most)
    counts, members = np.bincount(labels, minlength=c), np.kron(np.eye(c), np.ones(n))
    best = linprog(
        costs.ravel(),
        np.vstack([members, -members]),
        np.r_[most, -least],
        np.tile(np.eye(n), c),
        np.ones(n),
    )
    assert ((least <= counts) & (counts <= most)).all()
    assert costs[labels, np.arange(n)].sum() == pytest.approx(best.fun)
    if seed % 2 == 0 and counts.all():
        assert ((costs + prices[:, None]).argmin(axis=0) == labels).all()


@pytest.mark.parametrize(
    "statements",
    [
        "cluster kmeans c=4",
        "cluster kmeans",
        "cluster kmeans init=[1, 2, 51, 101]",
        "cluster rhcm c=4",
        "distance manhattan; cluster nerhcm c=4",
        "mustlink 1, 2, 3, 60; cannotlink 4, 5; cannotlink 1, 6; cluster kmeans c=4",
    ],
)
def test_the_bounds_hold(statements):
    result = clang_dsl.run(
        f"data iris; {statements} size=30..40; view steps; report stability resamples=2"
    )
    sizes = np.bincount(result.labels)[1:]
    assert sizes.min() >= 30 and sizes.max() <= 40 and result.scores.get("violations", 0) == 0
    assert "graph" in result.dot


def test_bounds_that_do_not_bind_change_nothing():
    result = clang_dsl.run("data iris; cluster kmeans c=3 size=1..150")
    assert result.scores["objective"] == pytest.approx(78.8514, abs=0.01)
    assert clang_dsl.run("data iris; cluster kmeans size=150").scores["c"] == 1


@pytest.mark.parametrize(
    ("statements", "arithmetic"),
    [
        ("cluster kmeans c=3 size=10..40", "3 × 40 = 120 objects, and there are 150"),
        ("cluster kmeans c=4 size=40..60", "4 × 40 = 160 objects, and there are 150"),
        ("cluster kmeans size=80..100", "2 × 80 = 160"),
        (
            'mustlink where (species != "setosa"); cluster kmeans c=3 size=10..60',
            "must-links has 100",
        ),
    ],
)
def test_bounds_that_cannot_be_met_show_why(statements, arithmetic):
    with pytest.raises(clang_dsl.CdotError, match=arithmetic):
        clang_dsl.run(f"data iris; {statements}")
