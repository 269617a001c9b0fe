import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sklearn.preprocessing import minmax_scale

import clang_dsl

FRAME = pd.DataFrame(
    {
        "x": [1.0, -2.0, 3.5, np.nan, 10.0],
        "unit price": [5.0, 4.0, 3.0, 2.0, 1.5],
        "plan": ["pro", "free", "pro", None, "free"],
        "active": [True, False, True, True, False],
        "variance": [9.0, 9.0, 0.0, 0.0, 0.0],
    },
    index=pd.Index(["a.x", "a.y", "B.z", "007", "e"], name="key"),
)


def kept(test):
    return clang_dsl.run(f"data $t; keep where ({test})", t=FRAME).ids


@pytest.mark.parametrize(
    ("test", "ids"),
    [
        ("x > 1", ["B.z", "e"]),
        ("-3 < x <= 1", ["a.x", "a.y"]),
        ("missing(x)", ["007"]),
        ("not missing(plan) and plan != 'pro'", ["a.y", "e"]),
        ("`unit price` * 2 - 1 >= 7 or x ** 2 == 100", ["a.x", "a.y", "e"]),
        ("plan in ['pro', 'team']", ["a.x", "B.z"]),
        ("x not in [1, -2, 10]", ["B.z", "007"]),
        ("active", ["a.x", "B.z", "007"]),
        ("active == false", ["a.y", "e"]),
        ("id == '007'", ["007"]),
        ("key == 'e'", ["e"]),
        ("part(id, '.', 1) == 'a'", ["a.x", "a.y"]),
        ("part(id, '.', -1) == 'z'", ["B.z"]),
        ("lower(id) + '!' == 'b.z!'", ["B.z"]),
        ("matches(id, '^[0-9]+$')", ["007"]),
        ("'.' in id and len(id) == 3", ["a.x", "a.y", "B.z"]),
        ("x > mean(x)", ["B.z", "e"]),
        ("x == max(x) or min(x, 0) < 0", ["a.y", "e"]),
        ("(x if active else 100) > 3", ["a.y", "B.z", "e"]),
        ("floor(abs(x)) % 2 == 1", ["a.x", "B.z"]),
        ("round(sqrt(X), 1) == 1.9", ["B.z"]),
        ("`variance` == 9", ["a.x", "a.y"]),
        ("1 / (x - 1) > 1e308", ["a.x"]),
    ],
)
def test_conditions(test, ids):
    assert kept(test) == ids


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("plan == pro", 'text goes in quotes: "pro"'),
        ("id == 7", "id is text and 7 is a number"),
        ("plan > 1 + plan", "plan is text"),
        ("plan", "a condition is needed"),
        ("`unit prize` > 1", "did you mean unit price?"),
        ("cluster == 1", "`cluster` comes first"),
        ("matches(id, '(')", "not a regular expression"),
        ("part(id, '.', x)", "one whole number"),
        ("abs(1, 2)", "abs(x)"),
        ("__import__('os')", "unknown function"),
    ],
)
def test_bad_conditions(test, message):
    with pytest.raises(clang_dsl.CdotError) as raised:
        kept(test)
    assert message in str(raised.value)


def test_top_by_variance_uses_the_scaled_features_and_keeps_the_order():
    x = np.random.default_rng(0).lognormal(size=(40, 6))
    ids = clang_dsl.run("data $x; scale log2 offset=1; keep top 7 by variance", x=x).ids
    best = np.sort(np.argsort(-np.log2(x + 1).var(axis=1))[:7])
    assert ids == [str(row + 1) for row in best]


def test_columns_read_as_loaded():
    assert clang_dsl.run("data $t; scale zscore; keep where (x == 10)", t=FRAME).ids == ["e"]


@pytest.mark.parametrize(
    ("statement", "peer"),
    [
        ("zscore", zscore),
        ("zscore axis=rows", lambda x: zscore(x, axis=1)),
        ("minmax", minmax_scale),
        ("minmax axis=rows", lambda x: minmax_scale(x, axis=1)),
        ("log10 offset=2 axis=rows", lambda x: np.log10(x + 2)),
        ("log columns=[b]", lambda x: np.c_[x[:, 0], np.log(x[:, 1]), x[:, 2]]),
    ],
)
def test_scalings_match_their_peers(statement, peer):
    x = np.random.default_rng(1).lognormal(size=(30, 3))
    result = clang_dsl.run(f"data $x; scale {statement}", x=pd.DataFrame(x, columns=list("abc")))
    np.testing.assert_allclose(result.state.geometry.dataset.values, peer(x), atol=1e-12)


def test_parameters_cannot_double_without_end():
    lets = "".join(f"let a{i + 1} = ($a{i} + $a{i})\n" for i in range(60))
    with pytest.raises(clang_dsl.CdotError, match="too large"):
        clang_dsl.run(f"let a0 = 1\n{lets}")
