"""Titles of clusters, marker genes and outcomes."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import clang_dsl

TISSUES = ["liver", "kidney", "brain", "heart"]


def clustering(script, **parameters):
    return clang_dsl.run(script, **parameters).state.current.clustering


def report(folder, script, options="", **parameters):
    clang_dsl.run(f'{script}; report profiles {options} to="p.csv"', **parameters)
    return pd.read_csv(folder / "p.csv")


def expression(seed):
    """Five modules of genes with random levels in four tissues, and the sample sheet."""
    rng = np.random.default_rng(seed)
    means = rng.normal(0, 2, (5, 4)).repeat(20, axis=0).repeat(4, axis=1)
    sheet = pd.DataFrame({"tissue": np.repeat(TISSUES, 4), "batch": ["old", "new"] * 8})
    sheet.insert(0, "sample", [f"{it}_{at}" for at, it in enumerate(sheet.tissue, 1)])
    values = 10 + means + rng.normal(0, 0.4, means.shape)
    return pd.DataFrame(values, columns=sheet["sample"].tolist()), sheet


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("join", ["", "join $sheet axis=columns;"])
@pytest.mark.parametrize("scale", ["", "scale zscore axis=rows;"])
def test_titles_name_the_highest_group_and_never_a_sample(seed, join, scale):
    table, sheet = expression(seed)
    script = f"let sheet = 0; data $x; {join} {scale} cluster ward c=5"
    found = clustering(script, x=table, sheet=sheet)
    named = 0
    for number in found.numbers:
        means = table[found.labels == number].mean().groupby(sheet.tissue.to_numpy()).mean()
        title = found.top(number)
        assert "_" not in title
        for word, ranked in (("high", means.nlargest(2)), ("low", means.nsmallest(2))):
            said = [it[len(word) + 4 :] for it in title.split(", ") if it.startswith(f"{word} in ")]
            said = [it for it in said if it in TISSUES]
            assert said == list(ranked.index[: len(said)])
            named += len(said)
    assert named >= 4


def test_samples_with_no_groups_are_counted():
    table = pd.DataFrame(np.kron(np.eye(2), np.ones((10, 6)))).add_prefix("GSM10")
    title = clustering("data $x kind=table; cluster ward c=2", x=table).top(1)
    assert title == "high in 6 of 12 columns, low in 6 of 12 columns"


def test_columns_in_different_units_are_not_compared():
    rng = np.random.default_rng(0)
    bills = rng.normal(500, 10, (40, 3)) + np.repeat([0, 300], 20)[:, None]
    table = pd.DataFrame(np.c_[bills, rng.normal(5, 1, (40, 3))])
    table.columns = [f"{stem}_{month}" for stem in ("bill", "visits") for month in (1, 2, 3)]
    found = clustering("data $x; cluster kmeans c=2", x=table)
    assert "high" not in found.top(1) and found.top(2) == "high in bill"


def test_a_series_is_titled_by_its_stretches():
    table = pd.DataFrame(np.repeat([[0, 0, 5, 5, 5, 0], [4, 0, 0, 0, 0, 0.0]], 5, axis=0))
    table.columns = ["h0", "h2", "h4", "h8", "h12", "h24"]
    assert (
        clustering("data $x; cluster ward c=2", x=table).top(1) == "high from h4 to h12, low at h0"
    )


@pytest.mark.parametrize("as_sparse", [True, False])
def test_markers_have_their_effect_and_the_share_that_has_them(folder, as_sparse):
    kinds = np.arange(120) % 3
    counts = np.random.default_rng(0).poisson(
        np.where(kinds[:, None] == np.arange(60) // 20, 3, 0.2)
    )
    x = sparse.csr_array(counts) if as_sparse else counts.astype(float)
    script = f"data $x {'' if as_sparse else 'kind=table'}; cluster kmeans c=3"
    found = clustering(script, x=x)
    assert (
        len(report(folder, script, x=x)) == 30 and len(report(folder, script, "top=15", x=x)) == 45
    )
    table = report(folder, script, "top=all", x=x)
    assert len(table) == 180
    for _, row in table.iterrows():
        gene = counts[:, list(found.dataset.features).index(str(row.trait).split()[-1])]
        here, rest = gene[found.labels == row.cluster], gene[found.labels != row.cluster]
        assert row.effect == pytest.approx((here.mean() - rest.mean()) / gene.std(), abs=1e-9)
        assert row["present in cluster"] == pytest.approx((here > 0).mean())
        assert row["present elsewhere"] == pytest.approx((rest > 0).mean())
    assert (table.groupby("cluster").head(20)["present in cluster"] > 0.8).all()


def test_effects_are_about_all_the_rows(folder):
    table = pd.DataFrame({"a": np.arange(40_000) % 2 * 9.0, "rare": np.zeros(40_000)})
    table.loc[1::4002, "rare"] = 1
    found = report(folder, "data $x; cluster kmeans c=2", x=table).set_index(["cluster", "trait"])
    expected = table.rare[1::2].mean() / table.rare.std(ddof=0)
    assert found.effect[2, "usual rare"] == pytest.approx(expected)


def test_ignored_columns_are_outcomes_and_never_titles(folder):
    rng = np.random.default_rng(0)
    rich = np.arange(60) < 40
    table = pd.DataFrame({"income": rng.normal(0, 1, 60) + 4 * rich, "age": rng.normal(size=60)})
    table = table.assign(churned=np.where(rich, "no", "yes"), spend=100.0 * rich + np.arange(60))
    table.loc[3, "spend"] = np.nan
    script = "data $x ignore=[churned, spend]; cluster kmeans c=2"
    found = clustering(script, x=table)
    assert [found.top(1), found.top(2)] == ["high income", "low income"]
    rows = report(folder, script, "top=1", x=table).set_index(["cluster", "trait"]).loc[2]
    assert list(rows.index) == ["low income", "churned = no", "churned = yes", "spend"]
    assert list(rows.measure) == ["mean", "outcome share", "outcome share", "outcome mean"]
    here, rest = table.spend[found.labels == 2], table.spend[found.labels == 1]
    assert rows["in cluster"]["spend"] == pytest.approx(here.mean())
    assert rows.effect["spend"] == pytest.approx(
        (here.mean() - rest.mean()) / table.spend.std(ddof=0)
    )


def titles(script, **data):
    found = clustering(script, **data)
    return [found.top(number) for number in found.numbers]


def ring_and_blob(far):
    """With a third cluster to their right."""
    rng, turn = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 400)
    blob, other = rng.normal(0, 0.3, (150, 2)), rng.normal((far, 0), 0.3, (250, 2))
    x, y = np.vstack([3 * np.c_[np.cos(turn), np.sin(turn)], other, blob]).T
    return {"x": x, "y": y, "shape": ["ring"] * 400 + ["other"] * 250 + ["blob"] * 150}


def test_a_ring_is_not_called_low_where_many_members_are_high():
    found = titles("data $x truth=shape; cluster by (shape)", x=ring_and_blob(far=5))
    assert found == ["x mostly -3 to 3", "high x", "low x"]


def test_twins_gain_the_column_in_which_they_differ():
    ring, _, blob = titles("data $x truth=shape; cluster by (shape)", x=ring_and_blob(far=30))
    assert ring == "low x, y mostly -3 to 3" and blob.startswith("low x, y mostly -0.")


@pytest.mark.parametrize("columns", [["a"], ["a", "b"], ["2001", "2002", "2003", "2004", "2005"]])
def test_no_two_steps_of_a_ladder_share_a_title(columns):
    level = np.repeat(np.arange(8.0), 20)[:, None]
    values = level + np.random.default_rng(0).normal(0, 0.05, (160, len(columns)))
    found = titles("data $x; cluster ward c=8", x=dict(zip(columns, values.T, strict=True)))
    found = [frozenset(it.split(", ")) for it in found if it]
    assert len(set(found)) == len(found) >= 6
