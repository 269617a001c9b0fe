"""A fitted transform treats new rows as scikit-learn's does, also after it was saved."""

import json

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

import clang_dsl
from clang_dsl.data.payloads import Features
from clang_dsl.data.transforms.fitted import CategoryCodes, GapFill, TfIdf, from_plain, to_plain
from clang_dsl.data.transforms.scaling import applied

rng = np.random.default_rng(0)
OLD, NEW = (rng.poisson(rate, (40, 5)).astype(float) for rate in (2, 3))


def dataset_after(statements, values):
    return clang_dsl.run(f"data $x kind=table; {statements}", x=values).state.geometry.dataset


def reopened(transform):
    return from_plain(json.loads(json.dumps(to_plain(transform))))


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("scale zscore", StandardScaler().fit(OLD).transform(NEW)),
        ("scale minmax", MinMaxScaler().fit(OLD).transform(NEW)),
        ("scale zscore axis=rows", StandardScaler().fit_transform(NEW.T).T),
        ("scale tfidf", TfidfTransformer().fit(csr_array(OLD)).transform(NEW).toarray()),
        (
            "scale log2 offset=1; scale zscore",
            StandardScaler().fit(np.log2(OLD + 1)).transform(np.log2(NEW + 1)),
        ),
        (
            "scale zscore columns=[column1]",
            np.c_[StandardScaler().fit(OLD[:, :1]).transform(NEW[:, :1]), NEW[:, 1:]],
        ),
    ],
)
def test_scalings_apply_to_new_rows(statements, expected):
    new = dataset_after("", NEW)
    for scaling in dataset_after(statements, OLD).require(Features).scalings:
        new = applied(new, reopened(scaling))
    np.testing.assert_allclose(new.values, expected, atol=1e-12)


def test_gaps_in_new_rows_get_the_old_means():
    old, new = (np.where(it == 1, np.nan, it) for it in (OLD, NEW))
    filled = reopened(GapFill.of(old)).apply(new)
    np.testing.assert_allclose(filled, SimpleImputer().fit(old).transform(new))


def test_categories_keep_their_codes_and_an_unseen_one_is_a_gap():
    coding = reopened(CategoryCodes.of(["b", "a", None, "b", "c"]))
    assert coding.codes(["c", "new", None, "a"]).tolist() == [2, -1, -1, 0]
    seen = OneHotEncoder().fit([["a"], ["b"], ["c"]]).transform([["c"], ["a"]]).toarray()
    expected = np.vstack([seen, [0.25, 0.5, 0.25]]) / np.sqrt(2)
    np.testing.assert_allclose(coding.indicators(["c", "a", "new"]), expected)


def test_tfidf_takes_empty_rows_and_huge_counts():
    counts = csr_array(np.pad(OLD, 1))
    expected = TfidfTransformer().fit_transform(counts).toarray()
    np.testing.assert_allclose(TfIdf.of(counts).apply(counts * 1e300).toarray(), expected)
