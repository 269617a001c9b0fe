import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.datasets import load_iris, load_wine

import clang_dsl
from clang_dsl.core.validity import agreement


def customers(n=400, seed=0):
    """Three segments, in columns of different units, with a useless category and gaps."""
    rng = np.random.default_rng(seed)
    segment = rng.choice(3, n, p=[0.5, 0.3, 0.2])
    frame = pd.DataFrame(
        {
            "customer": [f"c{i}" for i in range(n)],
            "age": rng.normal(np.array([26, 55, 40])[segment], 4).round(),
            "income": rng.normal(np.array([30e3, 38e3, 85e3])[segment], 5e3).round(),
            "plan": np.array(["free", "basic", "pro"])[segment],
            "region": rng.choice(["north", "south", "east", "west"], n),
        }
    )
    frame.loc[rng.choice(n, n // 40), "age"] = np.nan
    frame.loc[rng.choice(n, n // 40), "plan"] = None
    return frame, segment


def report(script, **parameters):
    table = clang_dsl.run(script, **parameters).state.host.events[-1]
    return pd.DataFrame(table.rows, columns=table.header)


@pytest.mark.parametrize("seed", range(20))
def test_agreement_matches_scikit_learn_and_brute_force(seed):
    from itertools import permutations

    rng = np.random.default_rng(seed)
    first, second = rng.integers(1 + seed % 4, size=(2, 1 + 3 * seed))
    assert agreement.adjusted_rand(first, second) == pytest.approx(
        metrics.adjusted_rand_score(first, second)
    )
    assert agreement.normalized_mutual_information(first, second) == pytest.approx(
        metrics.normalized_mutual_info_score(first, second), abs=1e-12
    )
    best = max((np.array(order)[first] == second).mean() for order in permutations(range(4)))
    assert agreement.accuracy(first, second) == pytest.approx(best)


@pytest.mark.parametrize("method", ["kmeans", "nerhcm", "ward"])
def test_silhouettes_never_use_squared_distances(method):
    result = clang_dsl.run(f"data iris; cluster {method} c=3")
    expected = metrics.silhouette_samples(load_iris().data, result.labels)
    np.testing.assert_allclose(result.table["silhouette"], expected, atol=1e-7)
    assert result.scores["silhouette"] == pytest.approx(expected.mean())


def test_auto_finds_the_segments_and_its_statements_repeat_it():
    frame, segment = customers()
    result = clang_dsl.run("data $t; cluster auto", t=frame)
    assert metrics.adjusted_rand_score(segment, result.labels) > 0.95
    statements = result.messages[-1].removeprefix("auto chose:")
    assert "scale zscore" in statements
    assert (clang_dsl.run(f"data $t {statements}", t=frame).labels == result.labels).all()
    top = result.state.current.clustering.top(3)
    assert set(top.split(", ")) == {"high income", "plan = pro"}


def test_auto_scales_only_columns_in_different_units():
    assert "scale" not in clang_dsl.run("data iris; cluster auto").messages[-1]
    wine = load_wine()
    labels = clang_dsl.run("data $x; cluster auto", x=wine.data).labels
    assert metrics.adjusted_rand_score(wine.target, labels) > 0.85


@pytest.mark.parametrize(
    ("script", "chosen"),
    [
        ("data karate; cluster auto", "cluster leiden"),
        ("data karate; cluster auto c=2", "cluster spectral c=2"),
        ("data iris; view dendrogram; cluster auto", "cluster ward"),
        ("data names; cluster auto", "distance edit"),
        ('data ["Ann Lee", "Lee, Ann", "Bo Diaz"]; cluster auto', "distance names"),
        ("data iris; distance manhattan; cluster auto c=3", "cluster kmedoids c=3"),
        ("a -- b -- c -- d; cannotlink a, b; cluster auto c=2", "cluster cosc c=2"),
    ],
)
def test_auto_suits_the_data(script, chosen):
    assert chosen in clang_dsl.run(script).messages[-1]


def test_one_unscaled_column_is_noted():
    messages = clang_dsl.run("data $t; cluster kmeans c=3", t=customers()[0]).messages
    assert any("income makes over 99% of the distance" in message for message in messages)


def test_profiles_and_centres_are_in_the_original_units(folder):
    frame, _ = customers()
    script = "data $t; scale zscore; cluster kmeans c=3"
    groups = frame.groupby(clang_dsl.run(f'{script}; save "r.json"', t=frame).labels)
    found = report(f"{script}; report profiles", t=frame).set_index(["cluster", "trait"])
    assert found["in cluster"][3, "high income"] == pytest.approx(groups.income.mean()[3])
    share = groups.plan.value_counts(normalize=True)[3, "pro"]
    assert found["in cluster"][3, "plan = pro"] == pytest.approx(share)
    saved = json.loads((folder / "r.json").read_text())
    np.testing.assert_allclose(saved["centres"], groups[["age", "income"]].mean())


def test_a_sample_sheet_titles_the_clusters_of_genes():
    x = np.random.default_rng(0).normal(size=(30, 6))
    x[:20, :3] += 6
    x[20:, 3:] += 6
    sheet = {"sample": list("abcdef"), "tissue": ["liver"] * 3 + ["muscle"] * 3}
    script = "data $x; join $sheet axis=columns; cluster ward c=2; report profiles"
    found = report(script, x=pd.DataFrame(x, columns=sheet["sample"]), sheet=sheet)
    first = found[found.cluster == 1].head(2).set_index("trait")["in cluster"].to_dict()
    expected = {"high in liver": x[:20, :3].mean(), "low in muscle": x[:20, 3:].mean()}
    assert first == pytest.approx(expected)


def test_steps_follow_the_published_rounds():
    found = report("data iris; cluster kmeans init=(species); report steps")
    expected = [89.2974, 80.9313, 79.5923, 79.0262, 78.8557, 78.8514]
    assert sorted(set(found.objective.round(4)), reverse=True) == expected


def test_comparison_sets_clusterings_side_by_side():
    first, second = (clang_dsl.run(f"data iris; cluster {m} c=3") for m in ("kmeans", "single"))
    script = "data iris; cluster kmeans c=3 as a; cluster single c=3 as b; report comparison"
    found = report(script).set_index("name")
    assert found["ari"].tolist() == [first.scores["ari"], second.scores["ari"]]
    assert found["ari with b"]["a"] == pytest.approx(
        metrics.adjusted_rand_score(first.labels, second.labels)
    )


def test_links_members_and_clusters(folder):
    script = '"a.x" -> "b.y"; "a.z" -> "b.y"; "a.x" -> "a.z"; cluster by (part(id, ".", 1)); report'
    assert report(f"{script} links").values.tolist() == [
        ["a.x", "b.y", 1, 2, 1, "a", "b"],
        ["a.z", "b.y", 1, 2, 1, "a", "b"],
    ]
    assert report(f"{script} members").id.tolist() == ["a.x", "a.z", "b.y"]
    clang_dsl.run(f'{script} clusters to="c.csv"')
    assert pd.read_csv("c.csv")[["name", "size"]].values.tolist() == [["a", 2], ["b", 1]]


def test_a_crosstab_refuses_a_measurement():
    with pytest.raises(clang_dsl.CdotError, match="150 values"):
        clang_dsl.run(
            "data $x; cluster ward c=2; report crosstab by=(x)", x={"x": np.sqrt(range(150))}
        )
