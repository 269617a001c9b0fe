"""`scale pca` and `keep top … axis=columns`, against scikit-learn and pandas."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

import clang_dsl
from clang_dsl.errors import CdotError


def table(n, s, seed=0):
    rng = np.random.default_rng(seed)
    return rng.poisson(2, (n, s)) * rng.uniform(1, 4, s)


def geometry(script, values):
    return clang_dsl.run(f"data $x kind=table; {script}", x=values).state.geometry


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("shape", [(60, 9), (12, 40)])
def test_distances_use_the_components(shape, form):
    values = table(*shape)
    found = geometry("scale pca components=3; distance euclidean", form(values))
    expected = squareform(pdist(PCA(3, svd_solver="full").fit_transform(values)))
    np.testing.assert_allclose(found.space().matrix(), expected, atol=1e-8)
    assert found.dataset.values.shape == shape


def test_figures_still_show_the_columns():
    script = "data iris; scale zscore; scale pca components=2; cluster ward c=3; view "
    assert "petal_width" in clang_dsl.run(script + "heatmap").dot
    assert "petal_" in clang_dsl.run(script + "summary").dot


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_keep_the_columns_that_vary_most(form):
    values = table(30, 12)
    kept = np.sort(pd.DataFrame(values).var().nlargest(4).index)
    found = geometry("keep top 4 by variance axis=columns", form(values)).dataset.values
    np.testing.assert_array_equal(csr_array(found).toarray(), values[:, kept])


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("iris; scale pca components=5", "at most 4 components"),
        ("iris; scale pca; scale zscore", "above `scale pca`"),
        ("iris; scale pca; keep top 2 by variance axis=columns", "above `scale pca`"),
        ("iris; scale zscore; keep top 2 by variance axis=columns", "same variance"),
        ("names; keep top 2 by variance axis=columns", "no numeric features"),
    ],
)
def test_refusals(script, cause):
    with pytest.raises(CdotError, match=cause):
        clang_dsl.run(f"data {script}")


def test_a_saved_model_projects_new_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old, new = table(80, 6), table(80, 6)[:30] + np.random.default_rng(1).normal(size=(30, 6))
    script = 'data $x kind=table; scale pca components=2; cluster kmeans c=3; save "m.model"'
    labels = np.array(clang_dsl.run(script, x=old).labels)
    peer = PCA(2).fit(old)
    centres = np.array([peer.transform(old)[labels == k].mean(axis=0) for k in (1, 2, 3)])
    nearest = ((peer.transform(new)[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1) + 1
    placed = clang_dsl.run('data $x kind=table; cluster like "m.model"', x=new)
    assert list(placed.labels) == list(nearest)
