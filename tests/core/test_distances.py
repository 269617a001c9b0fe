import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from rapidfuzz.distance import Levenshtein
from scipy import sparse, stats
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.pairwise import nan_euclidean_distances

from clang_dsl.catalog.distances import DISTANCES
from clang_dsl.catalog.entries import load
from clang_dsl.core.distances import blocks, mixed, sequences, strings, vectors
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.errors import CdotError, RowError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PEERS = {
    "euclidean": lambda x: pdist(x),
    "sqeuclidean": lambda x: pdist(x, "sqeuclidean"),
    "manhattan": lambda x: pdist(x, "cityblock"),
    "chebyshev": lambda x: pdist(x, "chebyshev"),
    "pearson": lambda x: pdist(x, "correlation"),
    "spearman": lambda x: pdist(stats.rankdata(x, axis=1), "correlation"),
    "cosine": lambda x: pdist(x, "cosine"),
    "jaccard": lambda x: pdist(x != 0, "jaccard"),
    "hamming": lambda x: pdist(x, "hamming"),
}
SUMS = ("sqeuclidean", "manhattan")


def space_of(name, values):
    entry = DISTANCES[name]
    no_categories = [np.empty((values.shape[0], 0), int)] if entry.mixed else []
    return load(entry.run)(values, *no_categories)


def table(n, s, gaps=0.0):
    """Rounded values with ties, zeros and a repeated row."""
    rng = np.random.default_rng(n)
    values = rng.normal(size=(n, s)).round(1) * (rng.random((n, s)) < 0.7)
    values[rng.random((n, s)) < gaps] = np.nan
    values[-1] = values[0]
    return values


def texts(*items):
    return np.array(items, object)


@pytest.mark.parametrize("name", PEERS)
@pytest.mark.parametrize("shape", [(40, 12), (700, 35), (5, 3000)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_matches_scipy(name, shape, form):
    values = table(*shape)
    matrix = space_of(name, form(values)).new_matrix()
    np.testing.assert_allclose(matrix, squareform(PEERS[name](values)), rtol=1e-9, atol=1e-14)
    assert matrix[0, -1] == 0
    assert (matrix == matrix.T).all()


@pytest.mark.parametrize("name", PEERS)
def test_gaps_are_skipped_pairwise(name):
    values = table(25, 20, gaps=0.15)
    expected = np.zeros((25, 25))
    for i, j in np.ndindex(25, 25):
        shared = ~np.isnan(values[i] + values[j])
        pair = values[[i, j]][:, shared]
        scale = 20 / shared.sum()
        factor = scale if name in SUMS else scale**0.5 if name == "euclidean" else 1
        expected[i, j] = PEERS[name](pair)[0] * factor
    space = space_of(name, values)
    block = space.between(slice(None), slice(None))
    np.testing.assert_allclose(block, expected, atol=1e-12)
    assert block[0, -1] == 0 and not block.diagonal().any()
    assert space.points is None


@pytest.mark.parametrize("name", PEERS)
def test_a_sparse_table_may_have_gaps_too(name):
    values = table(10, 20, gaps=0.1)
    found = space_of(name, sparse.csr_array(values)).matrix()
    np.testing.assert_array_equal(found, space_of(name, values).matrix())


def test_hamming_on_few_values():
    values = np.sign(table(30, 20))
    np.testing.assert_allclose(
        squareform(space_of("hamming", values).matrix()), pdist(values, "hamming")
    )


def test_gaps_match_pandas_and_scikit_learn():
    values = table(60, 30, gaps=0.1)
    for name in ("pearson", "spearman"):
        expected = 1 - pd.DataFrame(values.T).corr(name)
        np.testing.assert_allclose(space_of(name, values).matrix(), expected, atol=1e-12)
    found = vectors.euclidean(values + 1e6).matrix()
    np.testing.assert_allclose(found, nan_euclidean_distances(values), atol=1e-6)


@pytest.mark.parametrize("name", [*PEERS, "gower"])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_blocks_and_subspaces_agree_with_the_matrix(name, gaps):
    space = space_of(name, table(30, 15, gaps))
    rows = np.array([7, 3, 3, 29])
    matrix = space.matrix()
    np.testing.assert_allclose(space.between(rows, slice(2, 9)), matrix[rows, 2:9], atol=1e-12)
    np.testing.assert_allclose(space.take(rows).matrix(), matrix[np.ix_(rows, rows)], atol=1e-12)
    assert space.between(rows, rows[:0]).shape == (4, 0)
    assert space.between(rows[:0], rows).shape == (0, 4)
    shown = np.sqrt(matrix) if name == "sqeuclidean" else matrix
    np.testing.assert_allclose(space.take(rows).unsquared().matrix()[0, 1], shown[7, 3])
    assert (space.points is not None) == (DISTANCES[name].has_mean and not gaps)


@pytest.mark.parametrize("name", ["sqeuclidean", "manhattan", "chebyshev", "hamming", "gower"])
def test_a_pair_with_nothing_in_common_gets_the_mean_distance(name):
    matrix = space_of(name, np.array([[1, np.nan], [np.nan, 2], [4, 8], [1, 3]])).matrix()
    assert matrix[0, 1] == pytest.approx(squareform(matrix)[1:].mean())


@pytest.mark.parametrize("name", ["pearson", "spearman"])
def test_rows_with_no_correlation_in_common_are_unrelated(name):
    values = np.array([[1, 2, np.nan, np.nan], [np.nan, np.nan, 3, 5], [0.1, 0.1, np.nan, 7]])
    assert squareform(space_of(name, values).matrix()).tolist() == [1, 1, 1]


def test_published_examples():
    values = np.array([[3, 2, 1.7, 4, 65], [5, 0, 1.6, 6, 60]])
    assert vectors.manhattan(values).matrix()[0, 1] == pytest.approx(11.1)
    assert vectors.chebyshev(values).matrix()[0, 1] == 5
    assert strings.edit(texts("Peter", "Piotr")).matrix()[0, 1] == 3


@pytest.mark.parametrize("metric", blocks.FOLDS)
def test_small_and_large_jobs_round_alike(metric, monkeypatch):
    values = table(70, 11)
    small = blocks.from_differences(metric, values)(values, values[:50])
    monkeypatch.setattr(blocks, "WORTH_SCIPY", 0)
    large = blocks.from_differences(metric, values)(values, values[:50])
    np.testing.assert_allclose(small, large, rtol=1e-15)


def test_whole_numbers_give_exact_distances_whatever_the_offset():
    values = np.random.default_rng(0).integers(0, 5, (800, 40)).astype(float)
    assert (vectors.euclidean(values + 1e12).matrix() == squareform(pdist(values))).all()


def test_tight_groups_far_apart_keep_their_digits():
    values = np.random.default_rng(0).normal(size=(800, 40))
    values[::2] += 1e9
    np.testing.assert_allclose(vectors.euclidean(values).matrix(), squareform(pdist(values)), 1e-9)


@pytest.mark.parametrize("name", ["pearson", "spearman", "cosine", "jaccard", "hamming", "gower"])
@pytest.mark.parametrize("unit", [1e307, 1e-300])
def test_distances_without_a_unit_take_any_magnitude(name, unit):
    values = table(20, 12)
    expected = space_of(name, values).matrix()
    np.testing.assert_allclose(space_of(name, values * unit).matrix(), expected, atol=1e-12)


@pytest.mark.parametrize("name", ["euclidean", "sqeuclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("unit", [1e300, -1e300, 1e-300])
def test_other_distances_refuse_extreme_magnitudes(name, unit):
    with pytest.raises(CdotError, match="scale minmax"):
        space_of(name, table(20, 12) * unit)


def test_a_given_matrix_refuses_extreme_magnitudes():
    with pytest.raises(CdotError, match="another unit"):
        MatrixSpace(1e300 * (1 - np.eye(3)))


def test_pearson_ignores_a_large_offset():
    values = np.random.default_rng(0).integers(0, 50, (20, 9)).astype(float)
    expected = squareform(pdist(values, "correlation"))
    np.testing.assert_allclose(vectors.pearson(values + 1e15).matrix(), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "row", "problem"),
    [
        ("pearson", [0.1, 0.1, 0.1], "constant"),
        ("pearson", [5, np.nan, 5], "constant"),
        ("spearman", [5, 5, 5], "constant"),
        ("cosine", [0, 0, 0], "all zeros"),
    ],
)
def test_a_row_without_a_direction_is_named(name, row, problem):
    with pytest.raises(RowError, match=problem) as caught:
        space_of(name, np.array([[1, 2, 3], row, [3, 1, 2]], float))
    assert caught.value.rows == [1]
    assert "keep where (variance > 0)" in str(caught.value)


@pytest.mark.parametrize("name", ["euclidean", "sqeuclidean", "manhattan", "cosine", "jaccard"])
def test_a_sparse_table_stays_sparse(name):
    n = 300_000
    space = space_of(name, sparse.eye_array(n, format="csr"))
    expected = {"euclidean": 2**0.5, "sqeuclidean": 2, "manhattan": 2}.get(name, 1)
    np.testing.assert_allclose(space.between(np.array([5]), np.array([5, n - 1])), [[0, expected]])


def test_a_sparse_table_too_large_to_fill_is_refused():
    with pytest.raises(CdotError, match="GB of memory"):
        vectors.pearson(sparse.eye_array(3_000_000, format="csr"))


def test_gower_and_hamming_mix_numbers_with_categories():
    values = np.array([[0, 7], [5, 7], [10, 7], [np.nan, 7]])
    codes = np.array([[0], [3], [0], [-1]])
    gower = squareform(mixed.gower(values, codes).matrix())
    np.testing.assert_allclose(gower, [1.5 / 3, 1 / 3, 0, 1.5 / 3, 0, 0])
    hamming = squareform(mixed.hamming(values, codes).matrix())
    np.testing.assert_allclose(hamming, [2 / 3, 1 / 3, 0, 2 / 3, 0, 0])
    only_codes = mixed.gower(values[:3, :0], codes[:3])
    assert squareform(only_codes.matrix()).tolist() == [1, 0, 1]


def test_edit_matches_rapidfuzz():
    words = texts("", "a", "kitten", "sitting", "Žižek", "😀x", "ACGT" * 40)
    expected = [[Levenshtein.distance(a, b) for b in words] for a in words]
    assert strings.edit(words).matrix().tolist() == expected


@pytest.mark.parametrize(
    "forms",
    [
        ("John Smith", "Smith, John", "JOHN  SMITH", "Smith,John."),
        ("José Müller", "muller jose"),
        ("I.B.M.", "IBM"),
        ("Wal-Mart", "Walmart", "Wal Mart"),
        ("O’Brien, Pat", "Pat OBrien"),
        ("Søren Łukasz Strauß", "strauss lukasz soren"),
    ],
)
def test_fuzzy_ignores_case_accents_punctuation_and_order(forms):
    assert not strings.fuzzy(texts(*forms)).matrix().any()


@pytest.mark.parametrize("pair", [("IBM", "BMW"), ("???", "!!!"), ("東京", "大阪"), ("", "a")])
def test_fuzzy_keeps_different_names_apart(pair):
    assert 0.5 < strings.fuzzy(texts(*pair)).matrix()[0, 1] <= 1


def test_fuzzy_counts_a_slip_as_one_edit():
    matrix = strings.fuzzy(texts("John Smith", "John Smtih", "Tohn Smith")).matrix()
    np.testing.assert_allclose(matrix[0], [0, 1 / 10, 1 / 9])


def test_hamming_skips_alignment_gaps():
    matrix = sequences.hamming(texts("AC-T", "ACGA", "é.GA")).matrix()
    np.testing.assert_allclose(squareform(matrix), [1 / 3, 1, 1 / 3])


def test_hamming_names_the_string_of_another_length():
    with pytest.raises(RowError, match="distance edit") as caught:
        sequences.hamming(texts("ACG", "ACGT", "ACGA"))
    assert caught.value.rows == [0]


def test_small_jobs_do_not_import_scipy():
    pytest.importorskip("fastcluster", reason="SciPy stands in for it")
    script = """
import sys, numpy
from clang_dsl.core import projection
from clang_dsl.core.validity import silhouette
from clang_dsl.core.distances import vectors
from clang_dsl.core.trees import linkage
rng = numpy.random.default_rng(0)
for distance in vectors.euclidean, vectors.pearson, vectors.manhattan:
    space = distance(rng.random((500, 50)))
    fit = linkage.ward(space, rng=rng, c=3, height=None, min_size=1)
    silhouette.cohesion(space, fit.labels, rng), projection.principal_axes(space, 2)
assert "scipy" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(("width", "letters"), [(1, 2), (63, 3), (64, 4), (65, 300), (200, 21)])
def test_hamming_counts_the_columns_that_both_rows_have(width, letters):
    rng = np.random.default_rng(width)
    codes = rng.integers(letters + 1, size=(40, width))
    codes[:, 0] = rng.integers(1, letters + 1, 40)
    both = (codes[:, None] != mixed.GAP) & (codes != mixed.GAP)
    expected = ((codes[:, None] != codes) & both).sum(axis=2) / both.sum(axis=2)
    np.testing.assert_array_equal(mixed.differing_letters(codes).matrix(), expected)
