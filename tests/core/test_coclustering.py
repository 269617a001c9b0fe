import itertools

import numpy as np
import pytest
from scipy import sparse
from scipy.io import mmread
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from clang_dsl.catalog.entries import load
from clang_dsl.catalog.methods import METHODS
from clang_dsl.core.coclustering import spectrum
from clang_dsl.core.coclustering.choose import by_modularity
from clang_dsl.core.coclustering.joint import JointDistribution
from clang_dsl.core.coclustering.words import distinctive
from clang_dsl.core.fit import NO_CLUSTER, FirstLabels, Seeds
from clang_dsl.errors import CdotError, RowError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
both = pytest.mark.parametrize("method", ["itcc", "gpcc"])

#: The example of Dhillon, Mallela and Modha (2003), in hundredths.
SIX = np.array(
    [
        [5, 5, 5, 0, 0, 0],
        [5, 5, 5, 0, 0, 0],
        [0, 0, 0, 5, 5, 5],
        [0, 0, 0, 5, 5, 5],
        [4, 4, 0, 4, 4, 4],
        [4, 4, 4, 0, 4, 4],
    ]
)


def csr(matrix):
    return sparse.csr_array(matrix, dtype=float)


def run(method, matrix, c, seed=0, **options):
    entry = METHODS[method]
    defaults = {name: entry.defaults()[name] for name in entry.fit_options}
    rng = np.random.default_rng(seed)
    return load(entry.run)(csr(matrix), rng=rng, **defaults | options | {"c": c})


def choose(matrix, counts=None, method="gpcc"):
    return by_modularity(
        lambda part, c: run(method, part, c),
        csr(matrix),
        counts,
        rng=np.random.default_rng(0),
        may_sample=True,
    )


def planted(c, n=90, width=120, inside=1.0, outside=0.05, seed=0):
    rows, columns = np.arange(n) % c, np.arange(width) % c
    rates = np.where(rows[:, None] == columns, inside, outside)
    return np.random.default_rng(seed).poisson(rates), rows, columns


def bits(table):
    return mutual_info_score(None, None, contingency=table) / np.log(2)


def loss(matrix, rows, columns):
    blocks = np.zeros((max(rows) + 1, max(columns) + 1), dtype=int)
    np.add.at(blocks, np.ix_(rows, columns), matrix)
    return bits(matrix) - bits(blocks)


def same(labels, truth):
    return adjusted_rand_score(truth, labels) == 1


@pytest.mark.parametrize("seed", range(4))
def test_itcc_finds_the_papers_optimum(seed):
    fit = run("itcc", SIX, 3, seed, l=2)
    assert fit.objective == pytest.approx(0.0957, abs=5e-5)
    assert fit.scores["information"] == pytest.approx(0.6957, abs=5e-5)
    assert same(fit.labels, [0, 0, 1, 1, 2, 2])
    assert same(fit.column_labels, [0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize("seed", range(12))
def test_the_loss_is_the_true_one_and_never_rises(seed):
    rng = np.random.default_rng(seed)
    matrix = rng.poisson(0.4, (25, 18)) + np.eye(25, 18, dtype=int) + np.eye(25, 18, -7, dtype=int)
    c, l = rng.integers(2, 12, 2).tolist()
    fit = run("itcc", matrix, c, seed, l=l, init="random", restarts=2)
    steps = fit.replay()
    assert fit.objective == pytest.approx(loss(matrix, fit.labels, fit.column_labels))
    assert (np.diff([step.objective for step in steps]) < 1e-12).all()
    assert (steps[-1].labels == fit.labels).all() and len(steps) == fit.rounds + 1
    assert (len(set(fit.labels)), len(set(fit.column_labels))) == (c, l)


def test_running_out_of_rounds_is_noted():
    matrix = planted(3)[0]
    assert "raise rounds=" in run("itcc", matrix, 3, init="random", rounds=1).notes[0]
    assert not run("itcc", matrix, 3).notes


def test_equal_columns_are_never_parted_to_reach_l():
    fit = run("itcc", SIX, 3, l=6)
    assert fit.used == {"l": 4} and "used l=4" in fit.notes[0]


def test_itcc_matches_brute_force():
    matrix = planted(2, 6, 5, 4, 1.5, seed=3)[0]
    halves = [[(0, *rest) for rest in itertools.product([0, 1], repeat=k - 1)] for k in (6, 5)]
    best = min(loss(matrix, rows, columns) for rows, columns in itertools.product(*halves))
    assert run("itcc", matrix, 2).objective == pytest.approx(best)


@pytest.mark.parametrize(
    "init", ["plusplus", "random", Seeds(np.array([1, 2, 3])), FirstLabels(np.arange(-1, 90) % 3)]
)
def test_every_kind_of_start_allows_for_an_empty_row(init):
    matrix, rows, _ = planted(3)
    fit = run("itcc", np.pad(matrix, ((1, 0), (0, 0))), 3, init=init)
    assert same(fit.labels[1:], rows)


def test_starts_that_cannot_work_are_refused():
    with pytest.raises(RowError, match="row 1: an empty row"):
        run("itcc", np.pad(SIX, 1), 2, init=Seeds(np.array([0, 3])))
    with pytest.raises(CdotError, match="3 groups for c=2"):
        run("itcc", SIX, 2, init=FirstLabels(np.arange(6) % 3))


@pytest.mark.parametrize("shape", [(60, 35), (35, 60), (4, 3)])
@pytest.mark.parametrize("shared_work", [0, 10**9])
def test_the_spectrum_is_lapacks(shape, shared_work, monkeypatch):
    monkeypatch.setattr(spectrum, "TOLERANCE", 1e-8)
    monkeypatch.setattr(spectrum, "SHARED_WORK", shared_work)
    p = np.random.default_rng(0).random(shape) ** 4
    p /= p.sum()
    a, b = np.sqrt(p.sum(axis=1))[:, None], np.sqrt(p.sum(axis=0))[:, None]
    u, values, v = np.linalg.svd(p / a / b.T)
    found = spectrum.spectrum(JointDistribution(csr(p)), 2)
    assert found.values == pytest.approx(values[1:3])
    expected = np.vstack([u[:, 1:3] / a, v[1:3].T / b])
    assert found.coordinates * np.sign(found.coordinates[0] * expected[0]) == pytest.approx(
        expected, abs=1e-5
    )


def test_gpcc_scores_follow_their_definitions():
    matrix = planted(3)[0]
    fit = run("gpcc", matrix, 3)
    e = np.eye(3)[fit.labels].T @ matrix @ np.eye(3)[fit.column_labels] / matrix.sum()
    volumes = e.sum(axis=0) + e.sum(axis=1)
    assert fit.paired
    assert fit.objective == pytest.approx(((volumes - 2 * e.diagonal()) / volumes).sum())
    assert fit.scores["modularity"] == pytest.approx(e.trace() - e.sum(axis=0) @ e.sum(axis=1))


@both
@pytest.mark.parametrize("c", [2, 5])
@pytest.mark.parametrize("unit", [1, 1e300, 1e-300])
def test_planted_blocks_are_found_in_any_unit(method, c, unit):
    matrix, rows, columns = planted(c)
    fit = run(method, matrix * unit, c)
    assert same(fit.labels, rows) and same(fit.column_labels, columns)


@both
def test_empty_rows_and_columns_are_in_no_cluster(method):
    fit = run(method, np.pad(SIX, ((1, 1), (0, 1))), 2)
    assert np.flatnonzero(fit.labels == NO_CLUSTER).tolist() == [0, 7]
    assert np.flatnonzero(fit.column_labels == NO_CLUSTER).tolist() == [6]
    assert fit.notes == ("2 empty rows left in cluster 0", "1 empty column left in cluster 0")


@both
@pytest.mark.parametrize(
    ("matrix", "c", "message"),
    [
        (np.zeros((3, 3)), 1, "every count is 0"),
        (np.outer([1, 2, 3], [3, 1, 7]), 2, "c=2 is too many: the counts have 1 distinct row"),
        (SIX, 5, "4 distinct rows"),
        (SIX, 10**9, "4 distinct rows"),
    ],
)
def test_too_many_clusters_are_refused(method, matrix, c, message):
    with pytest.raises(CdotError, match=message):
        run(method, matrix, c)


def test_only_itcc_can_have_more_row_clusters_than_columns():
    matrix = np.repeat([[9, 1], [5, 5], [1, 9]], 2, axis=0)
    fit = run("itcc", matrix, 3)
    assert same(fit.labels, [0, 0, 1, 1, 2, 2]) and fit.used == {"l": 2}
    with pytest.raises(CdotError, match="2 distinct columns"):
        run("gpcc", matrix, 3)
    with pytest.raises(CdotError, match="l=3 is too many"):
        run("itcc", matrix, 2, l=3)


@both
def test_any_small_matrix_gives_c_clusters_or_says_why(method):
    rng = np.random.default_rng(0)
    for _ in range(60):
        matrix = rng.poisson(rng.choice([0.3, 1]), rng.integers(1, 8, 2))
        c = int(rng.integers(1, 5))
        try:
            fit = run(method, matrix, c)
        except CdotError as error:
            assert "too many" in error.message or not matrix.any()
        else:
            assert set(fit.labels) - {NO_CLUSTER} == set(range(c))
            assert ((fit.labels == NO_CLUSTER) == ~matrix.any(axis=1)).all()
            assert fit.objective >= 0


def test_separate_pieces_are_never_cut_and_the_heaviest_part_first():
    sizes = [8, 30, 6, 25]
    rng = np.random.default_rng(0)
    matrix = sparse.block_diag([1 + rng.random((size, size)) for size in sizes])
    assert same(run("gpcc", matrix, 4).labels, np.repeat(range(4), sizes))
    halves = run("gpcc", matrix, 2)
    assert halves.objective == 0 and halves.labels[10] != halves.labels[-1]


def test_strays_do_not_take_the_clusters():
    matrix, rows, _ = planted(3)
    matrix = sparse.block_diag([matrix, [[1, 2]], [[3]]])
    cut = run("gpcc", matrix, 3)
    assert same(cut.labels[:90], rows) and (cut.labels[90:] == NO_CLUSTER).all()
    assert cut.notes[0].startswith("2 rows and 3 columns share nothing")
    assert same(run("itcc", matrix, 3, restarts=1).labels[:90], rows)
    assert len(set(choose(matrix).labels[:90])) == 3


def test_a_band_is_cut_into_stretches():
    band = sparse.diags_array([1.0, 1.0, 1.0], offsets=[0, 1, 2], shape=(300, 302))
    assert np.count_nonzero(np.diff(run("gpcc", band, 3).labels)) == 2


@both
@pytest.mark.parametrize("c", [2, 4, 7])
def test_auto_finds_the_planted_number(method, c):
    matrix, rows, _ = planted(c)
    fit = choose(matrix, method=method)
    assert same(fit.labels, rows) and fit.choice.clear
    assert list(fit.choice.scores["modularity"]) == list(range(2, 11))


@pytest.mark.parametrize("rate", [0.05, 0.4, 20])
def test_auto_sees_no_structure_in_noise(rate):
    rng = np.random.default_rng(1)
    rates = rate * np.outer(rng.gamma(4, 0.25, 120), rng.gamma(2, 0.5, 80))
    choice = choose(rng.poisson(rates), range(2, 6)).choice
    assert not choice.clear and "no clear structure" in choice.reason


def test_auto_stays_within_what_the_counts_allow():
    assert list(choose(SIX, range(3, 9)).choice.scores["modularity"]) == [3, 4]
    flat = choose(np.ones((5, 4)))
    assert set(flat.labels) == {0} and not flat.choice.clear
    with pytest.raises(CdotError, match="c=5 is too many"):
        choose(SIX, range(5, 9))


def test_auto_chooses_on_a_sample_and_labels_every_row(monkeypatch):
    monkeypatch.setattr("clang_dsl.core.coclustering.choose.SAMPLE_ENTRIES", 1000)
    matrix, rows, _ = planted(3, n=1500)
    assert same(choose(matrix, range(2, 5)).labels, rows)


def test_distinctive_words_are_frequent_there_and_rare_elsewhere():
    counts = csr([[9, 4, 1, 0], [9, 4, 0, 0], [9, 0, 0, 5], [9, 0, 0, 4], [0, 0, 99, 0], [0] * 4])
    words = distinctive(counts, np.array([0, 0, 1, 1, NO_CLUSTER, 2]), 2)
    assert [columns.tolist() for columns in words] == [[1, 2], [3, 0], []]
    assert distinctive(counts[:4], np.zeros(4, int), 2)[0].tolist() == [0, 3]


@pytest.mark.parametrize(("name", "c", "least"), [("classic3", 3, 0.985), ("cstr", 4, 0.88)])
def test_reference_collections(reference, name, c, least):
    counts = mmread(reference / "data" / f"{name}.mtx.gz")
    truth = (reference / "data" / f"{name}.labels.txt").read_text().split()
    chosen = choose(counts)
    assert chosen.labels.max() + 1 == c and chosen.choice.clear
    for fit in (chosen, run("itcc", counts, c), run("itcc", counts, c, l=20)):
        table = contingency_matrix(truth, fit.labels)
        assert table[linear_sum_assignment(-table)].sum() / len(truth) >= least
