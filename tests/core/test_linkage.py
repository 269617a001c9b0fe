import tracemalloc

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

from clang_dsl.catalog.entries import load
from clang_dsl.catalog.methods import METHODS
from clang_dsl.core.distances import bounds, nearest, strings, vectors
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.trees import exits, joins, linkage, spanning, ward
from clang_dsl.errors import CdotError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LINKAGES = ["single", "complete", "average", "weighted", "ward", "centroid", "median"]
RNG = np.random.default_rng(0)
SAMPLES = {
    "narrow": RNG.normal(size=(300, 3)),
    "long": RNG.normal(size=(1900, 5)),
    "wide": RNG.normal(size=(650, 40)),
}
TIED = {
    "iris": load_iris().data[::2],
    "grid": RNG.integers(0, 4, (80, 3)).astype(float),
    "line": np.arange(60.0)[:, None],
    "corners": np.eye(20).repeat(2, axis=0),
}
AWKWARD = {
    "noise": RNG.random((700, 2)),
    "clumps": make_blobs(700, 3, centers=30, center_box=(-300, 300), random_state=0)[0],
    "heavy tails": RNG.standard_cauchy((600, 4)),
    "many scales": np.exp(10 * RNG.normal(size=(500, 1))),
    "offset": RNG.normal(size=(500, 2)) + 1e9,
    "growing gaps": np.arange(700.0)[:, None] ** 2.1,
}


def fit(method, space, c=None, height=None, min_size=1):
    return load(METHODS[method].run)(space, rng=RNG, c=c, height=height, min_size=min_size)


def line(*positions):
    return vectors.euclidean(np.array(positions, float)[:, None])


def given(*upper):
    return MatrixSpace(squareform(np.array(upper, float)))


def groups(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels) - {NO_CLUSTER})


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("sample", SAMPLES)
def test_gives_scipys_tree_and_cuts(method, sample):
    values = SAMPLES[sample]
    expected = hierarchy.linkage(values, method)
    space = vectors.euclidean(values)
    np.testing.assert_allclose(fit(method, space, c=3).linkage, expected, rtol=1e-10)
    for height in np.quantile(expected[:, 2], [0.5, 0.97]) * 1.000001:
        found = fit(method, space, height=height)
        assert groups(found.labels) == groups(hierarchy.fcluster(expected, height, "distance"))
        assert found.cut_height == height


def assert_greedy(tree, values, method):
    """Every join is of a closest pair, by each linkage's definition."""
    distances, members = squareform(pdist(values)), {i: [i] for i in range(len(values))}

    def apart(a, b):
        if method == "ward":
            gap = np.linalg.norm(values[a].mean(axis=0) - values[b].mean(axis=0))
            return gap * np.sqrt(2 / (1 / len(a) + 1 / len(b)))
        return {"single": np.min, "complete": np.max, "average": np.mean}[method](
            distances[np.ix_(a, b)]
        )

    gaps = {(a, b): distances[a, b] for b in members for a in range(b)}
    for node, (a, b, height, size) in enumerate(tree.tolist(), len(values)):
        assert height == pytest.approx(gaps[a, b]) == pytest.approx(min(gaps.values()))
        union = members.pop(a) + members.pop(b)
        assert len(union) == size
        gaps = {pair: gap for pair, gap in gaps.items() if a not in pair and b not in pair}
        gaps |= {(other, node): apart(rows, union) for other, rows in members.items()}
        members[node] = union


@pytest.fixture(params=["k-d tree", "all pairs"])
def in_rounds(request, monkeypatch):
    """Small data takes the routes of large data."""
    monkeypatch.setattr(linkage, "MANY", 0)
    monkeypatch.setattr(linkage, "LARGE_MATRIX", 0)
    monkeypatch.setattr(spanning, "FEW_OBJECTS", 0)
    monkeypatch.setattr(spanning, "STORED_MATRIX", 0)
    monkeypatch.setattr(bounds, "FEW_OBJECTS", 0)
    monkeypatch.setattr(ward, "TREE_SEARCHES", 0)
    monkeypatch.setattr(nearest, "TREE_OBJECTS", 0)
    monkeypatch.setattr(nearest, "TREE_CELL", 1 if request.param == "k-d tree" else 10**9)
    for module in (ward, exits):
        monkeypatch.setattr(module, "TREE_CELL", 0 if request.param == "k-d tree" else 10**9)


@pytest.mark.parametrize("name", ["manhattan", "chebyshev"])
@pytest.mark.parametrize("sample", ["clumps", "heavy tails", "offset", "grid"])
def test_single_by_other_norms_needs_no_matrix(name, sample, in_rounds):
    values = (AWKWARD | TIED)[sample]
    expected = hierarchy.linkage(values, "single", name.replace("manhattan", "cityblock"))
    tree = fit("single", getattr(vectors, name)(values), c=2).linkage
    np.testing.assert_allclose(hierarchy.cophenet(tree), hierarchy.cophenet(expected))


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_reordered_objects_give_a_valid_tree_on_ties(method, monkeypatch):
    monkeypatch.setattr(joins, "CACHED_OBJECTS", 0)
    space = MatrixSpace(squareform(pdist(TIED["grid"])))
    assert_greedy(fit(method, space, c=2).linkage, TIED["grid"], method)


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
@pytest.mark.parametrize("sample", TIED)
def test_ties_give_a_valid_tree(method, sample):
    assert_greedy(fit(method, vectors.euclidean(TIED[sample]), c=2).linkage, TIED[sample], method)


@pytest.mark.parametrize("method", ["single", "ward"])
@pytest.mark.parametrize("sample", TIED)
def test_rounds_give_a_valid_and_repeatable_tree_on_ties(method, sample, in_rounds):
    first, second = (fit(method, vectors.euclidean(TIED[sample]), c=2).linkage for _ in range(2))
    assert_greedy(first, TIED[sample], method)
    assert (first == second).all()


@pytest.mark.parametrize("method", ["single", "ward"])
@pytest.mark.parametrize("sample", AWKWARD)
def test_rounds_give_scipys_tree(method, sample, in_rounds):
    found = fit(method, vectors.euclidean(AWKWARD[sample]), c=2).linkage
    np.testing.assert_allclose(found, hierarchy.linkage(AWKWARD[sample], method), rtol=1e-10)


@pytest.mark.parametrize("core", [2, 5, 30])
@pytest.mark.parametrize("sample", [*TIED, "noise", "clumps", "heavy tails"])
@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "chebyshev"])
def test_rounds_give_the_least_tree_of_mutual_reachability(metric, sample, core, in_rounds):
    values = (TIED | AWKWARD)[sample]
    distances = squareform(pdist(values, metric))
    cores = np.sort(distances, axis=1)[:, core - 1]
    reach = np.maximum(distances, np.maximum.outer(cores, cores))
    tree = spanning.spanning_tree(getattr(vectors, metric)(values), core)
    expected = hierarchy.linkage(squareform(reach, checks=False), "single")
    np.testing.assert_allclose(tree.lengths, expected[:, 2])
    np.testing.assert_allclose(tree.lengths, reach[tree.sources, tree.targets])
    assert hierarchy.is_valid_linkage(joins.as_linkage(*tree))


@pytest.mark.parametrize("method", LINKAGES)
def test_scipy_stands_in_for_fastcluster(method, monkeypatch):
    expected = fit(method, vectors.euclidean(SAMPLES["narrow"]), c=2).linkage
    monkeypatch.setattr(joins, "compiled", None)
    found = fit(method, vectors.euclidean(SAMPLES["narrow"]), c=2).linkage
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(
    ("method", "last"),
    [
        ("single", [3, 5]),
        ("complete", [4, 8]),
        ("average", [3.5, 6.5]),
        ("weighted", [3.5, 6.5]),
        ("ward", [4.7434, 8.0062]),
        ("centroid", [3.3541, 6.3295]),
        ("median", [3.3541, 6.3295]),
    ],
)
def test_textbook_heights(method, last):
    found = fit(method, given(6, 8, 5, 7, 2, 4, 4, 3, 3, 1), c=2)
    np.testing.assert_allclose(found.linkage[:, 2], [1, 2, *last], atol=1e-4)
    assert groups(found.labels) == [[0], [1, 2, 3, 4]]
    assert last[0] < found.cut_height < last[1]


def test_a_given_matrix_is_neither_features_nor_overwritten():
    space = given(1, 2, 4)
    assert fit("single", space, c=1).linkage[:, 2].tolist() == [1, 2]
    assert fit("average", space, c=1).linkage[:, 2].tolist() == [1, 3]
    assert squareform(space.matrix()).tolist() == [1, 2, 4]


def test_the_forms_of_peter():
    names = "Piotr Pyotr Petros Pietro Pedro Pierre Piero Peter Peder Peka Peadar".split()
    found = fit("average", strings.edit(np.array(names, object)), c=3)
    assert groups(found.labels) == [[0, 1], [2, 3, 4, 5, 6], [7, 8, 9, 10]]


def test_names_are_matched_without_joining_short_ones():
    names = np.array(["John Smith", "Smith, John", "JOHN SMITH", "IBM", "BMW"], object)
    assert groups(fit("complete", strings.fuzzy(names), height=0.2).labels) == [[0, 1, 2], [3], [4]]


def test_a_join_at_the_height_is_kept_despite_rounding():
    assert groups(fit("single", line(0.1, 0.4, 2), height=0.3).labels) == [[0, 1], [2]]


def test_tied_heights_give_exactly_c_and_a_note():
    found = fit("single", line(0, 1, 2, 3), c=2)
    assert len(groups(found.labels)) == 2
    assert "3 joins tie at height 1" in found.notes[0]
    assert not fit("single", line(0, 1, 2, 9), c=2).notes


def test_falling_heights_give_exactly_c_and_no_cut_line():
    triangle = vectors.euclidean(np.array([[0, 0], [1, 0], [0.5, 0.9]]))
    found = fit("centroid", triangle, c=2)
    assert groups(found.labels) == [[0, 1], [2]]
    assert found.cut_height is None and "no single height" in found.notes[0]
    assert len(groups(fit("centroid", triangle, height=0.95).labels)) == 3


@pytest.mark.parametrize("method", LINKAGES)
def test_strays_go_to_no_cluster(method):
    centres = [[0, 0], [0, 20], [20, 0], [25, 25]]
    values, truth = make_blobs(80, centers=centres, random_state=0)
    found = fit(method, vectors.euclidean(np.vstack([values, [500, 500]])), c=4, min_size=10)
    assert found.labels[-1] == NO_CLUSTER
    assert adjusted_rand_score(truth, found.labels[:-1]) == 1
    assert "1 object" in found.notes[-1]


def test_min_size_applies_to_a_height_too():
    assert fit("single", line(0, 1, 5, 9, 10), height=1, min_size=2).labels[2] == NO_CLUSTER


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"c": 6}, "more than the 5 objects"),
        ({"c": 3, "min_size": 2}, "the most is 2"),
        ({"height": 1, "min_size": 3}, "the largest has 2"),
    ],
)
def test_an_impossible_cut_says_what_is_possible(options, message):
    with pytest.raises(CdotError, match=message):
        fit("single", line(0, 1, 5, 9, 10), **options)


@pytest.mark.parametrize("method", LINKAGES)
def test_degenerate_data(method):
    assert fit(method, line(3), c=1).labels.tolist() == [0]
    assert fit(method, line(3), height=1).linkage.shape == (0, 4)
    assert fit(method, line(3, 5), c=2).linkage.tolist() == [[0, 1, 2, 2]]
    assert not fit(method, line(3, 5, 9), c=1).labels.any()
    identical = fit(method, line(*[7] * 6), c=2)
    assert len(groups(identical.labels)) == 2 and "tie at height 0" in identical.notes[0]
    huge = vectors.sqeuclidean(np.array([[0], [1e69], [9e69]]))
    assert np.isfinite(fit(method, huge, c=2).linkage).all()


@pytest.mark.parametrize("method", ["ward", "centroid", "median"])
def test_a_distance_that_does_not_suit_is_noted(method):
    values = SAMPLES["wide"][:30]
    rounded = MatrixSpace(vectors.euclidean(values[:, :2] * 100).matrix().round(1))
    suited = [vectors.euclidean(values), rounded]
    unsuited = [vectors.pearson(values), vectors.sqeuclidean(values), vectors.manhattan(values)]
    noted = ["Euclidean" in "".join(fit(method, s, c=2).notes) for s in suited + unsuited]
    assert noted == [False, False, True, True, True]


@pytest.mark.parametrize("min_size", [1, 20])
def test_wards_objective_is_the_sum_of_squares(min_size):
    values = load_iris().data
    found = fit("ward", vectors.euclidean(values), c=5, min_size=min_size)
    squares = sum(((values[g] - values[g].mean(axis=0)) ** 2).sum() for g in groups(found.labels))
    assert found.objective == pytest.approx(squares)


def test_the_tree_is_built_once():
    space = line(0, 1, 5, 9)
    assert fit("average", space, c=2).linkage is fit("average", space, c=3).linkage


def test_a_job_too_large_is_refused_with_an_alternative():
    with pytest.raises(CdotError, match=r"(?s)2,000,000 objects would need .* GB.*kmeans"):
        fit("average", vectors.euclidean(np.zeros((2_000_000, 1))), c=2)


@pytest.mark.parametrize("method", ["single", "ward", "centroid"])
def test_points_need_no_matrix(method):
    if method == "centroid":
        pytest.importorskip("fastcluster")  # SciPy, which stands in for it, builds the matrix
    space = vectors.euclidean(RNG.normal(size=(8000, 2)))
    tracemalloc.start()
    fit(method, space, c=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8000**2 / 2


@pytest.mark.parametrize(
    ("distance", "metric"),
    [
        (vectors.euclidean, "euclidean"),
        (vectors.cosine, "cosine"),
        (vectors.manhattan, "cityblock"),
    ],
)
def test_single_without_a_matrix_on_awkward_scales(distance, metric, in_rounds):
    values = RNG.normal(size=(400, 5))
    values[:150] += 1e5
    values[-1] = 1e40
    values[-2] = values[0]
    expected = hierarchy.linkage(values, "single", metric)[:, 2]
    heights = fit("single", distance(values), c=2).linkage[:, 2]
    np.testing.assert_allclose(heights, expected, rtol=1e-9, atol=1e-14)


def test_published_heights_on_real_data(reference):
    import pandas as pd

    roads = pd.read_csv(reference / "data/eurodist.csv", index_col=0).to_numpy(float)
    assert fit("average", MatrixSpace(roads), c=2).linkage[-1, 2] == pytest.approx(2374.263)
    samples = pd.read_csv(reference / "data/golub.tsv.gz", sep="\t", index_col=0).to_numpy().T
    assert fit("ward", vectors.euclidean(samples), c=2).linkage[-1, 2] == pytest.approx(101.1593)
    top = samples[:, np.argsort(samples.var(axis=0))[-200:]]
    height = fit("average", vectors.pearson(top), c=2).linkage[-1, 2]
    assert height == pytest.approx(0.8380, abs=1e-4)
