"""A column of weight 2 counts as if it were there twice."""

import numpy as np
import pandas as pd
import pytest

import clang_dsl

NUMERIC = "euclidean sqeuclidean manhattan cosine pearson spearman jaccard braycurtis".split()


def distances(frame, statement):
    result = clang_dsl.run(f"data $x; {statement}; cluster average c=2", x=frame)
    return result.state.current.clustering.measure().matrix()


def sample(with_gaps):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 9, (30, 5)) * rng.random((30, 5)), columns=list("abcde"))
    frame["plan"] = rng.choice(["free", "pro", "team"], 30)
    if with_gaps:
        frame.loc[::4, "a"] = frame.loc[1::5, "c"] = frame.loc[2::7, "plan"] = None
    return frame


@pytest.mark.parametrize("with_gaps", [False, True])
@pytest.mark.parametrize("name", [*NUMERIC, "gower", "hamming"])
def test_a_weight_is_a_number_of_copies(name, with_gaps):
    frame = sample(with_gaps)
    copied = frame.assign(a2=frame.a, a3=frame.a, plan2=frame.plan)
    np.testing.assert_allclose(
        distances(frame, f"distance {name} weights=[a=3, plan=2]"),
        distances(copied, f"distance {name} categorical=[plan, plan2]"),
        atol=1e-6,
    )


@pytest.mark.parametrize("name", ["pearson", "gower", "cosine"])
def test_a_half_is_like_doubling_the_others(name):
    frame = sample(True).drop(columns="plan")
    np.testing.assert_allclose(
        distances(frame, f"distance {name} weights=[a=0.5]"),
        distances(frame, f"distance {name} weights=[b=2, c=2, d=2, e=2]"),
        atol=1e-9,
    )


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("distance euclidean weights=[petal_lenght=2]", "did you mean petal_length"),
        ("distance euclidean weights=[species=2]", "species does not count"),
        ("distance chebyshev weights=[petal_length=2]", "changes nothing"),
        ("distance pearson weights=[petal_length=3.14159]", "proportions"),
        ("scale pca; distance euclidean weights=[petal_length=2]", "scale pca"),
        ("distance euclidean weights=[petal_length=2]; scale pca", "scale pca"),
    ],
)
def test_a_weight_that_could_not_count_is_refused(statement, cause):
    with pytest.raises(clang_dsl.CdotError, match=cause):
        clang_dsl.run(f"data iris; {statement}; cluster average c=2")
