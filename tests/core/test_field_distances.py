"""The distances of ecology, geography and phylogenetics, against their reference libraries."""

from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import braycurtis, pdist, squareform
from skbio import DNA
from skbio.sequence import distance as peer
from sklearn.metrics.pairwise import haversine_distances

import clang_dsl
from clang_dsl.core.distances import sequences, vectors
from clang_dsl.data.dataset import texts
from clang_dsl.errors import CdotError

CASES = Path(__file__).parent.parent / "cases"


def matrix(script, **values):
    return clang_dsl.run(script, **values).state.geometry.space().matrix()


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_braycurtis(form):
    counts = np.random.default_rng(0).poisson(0.8, (30, 12)).astype(float)
    expected = squareform(pdist(counts, "braycurtis"))
    np.testing.assert_allclose(vectors.braycurtis(form(counts)).matrix(), expected, atol=1e-14)
    assert vectors.braycurtis(form([[0.0, 0], [0, 0], [1, 2]])).matrix()[0].tolist() == [0, 0, 1]
    with pytest.raises(CdotError, match=r"row 2: .*0 or more"):
        vectors.braycurtis(form([[1.0, 2], [1, -2]]))


def test_braycurtis_skips_gaps():
    found = vectors.braycurtis(np.array([[1, np.nan, 3, 4], [2, 5, np.nan, 1]])).matrix()
    assert found[0, 1] == pytest.approx(braycurtis([1, 4], [2, 1]))


def test_haversine_finds_its_columns_by_name():
    rng = np.random.default_rng(0)
    north, east = rng.uniform(-90, 90, 40), rng.uniform(-180, 180, 40)
    table = {"decimalLongitude": east, "depth": rng.random(40), "Lat": north}
    expected = 6371.0088 * haversine_distances(np.radians(np.c_[north, east]))
    np.testing.assert_allclose(matrix("data $x; distance haversine", x=table), expected)
    with pytest.raises(CdotError, match="is not a latitude"):
        matrix("data $x; distance haversine", x={"lat": east, "lon": north})
    with pytest.raises(CdotError, match="needs degrees"):
        matrix("data $x; scale zscore; distance haversine", x=table)


@pytest.mark.parametrize("name", ["jc69", "k2p"])
def test_corrections_are_scikit_bios(name):
    rng = np.random.default_rng(0)
    first, noise = rng.choice(list("ACGT"), 400), rng.choice(list("AACCGGTTN-R"), (8, 400))
    strings = ["".join(row) for row in np.where(rng.random((8, 400)) < 0.25, noise, first)]
    expected = [[getattr(peer, name)(DNA(a), DNA(b)) for a in strings] for b in strings]
    spelled = texts([strings[0].lower().replace("t", "u"), *strings[1:]])
    np.testing.assert_allclose(getattr(sequences, name)(spelled).matrix(), expected, atol=1e-12)


def test_saturated_pairs_are_named():
    with pytest.raises(CdotError, match=r"a, c in .*100% of their sites"):
        clang_dsl.run('data """\n>a\nAAAA\n>b\nAACC\n>c\nCCCC\n"""; distance jc69; cluster nj c=1')


@pytest.mark.parametrize("method", ["nj", "average", "kmedoids", "auto"])
def test_an_alignment_is_compared_site_by_site(method):
    result = clang_dsl.run(f'data "{CASES / "masked.fa"}"; cluster {method} c=2')
    assert result.state.current.clustering.space.matrix()[0].tolist() == [0, 0, 3 / 40, 4 / 40]


def test_n_is_a_letter_in_words_and_proteins():
    assert sequences.hamming(texts(["NOTE", "VOTE"])).matrix()[0, 1] == 0.25
    protein = "MKVLEFQDKFHEEYLERFEIF"
    found = sequences.hamming(texts([protein + "NX", protein + "DA"])).matrix()
    assert found[0, 1] == 1 / 22


def test_one_value_has_no_correlation():
    with pytest.raises(CdotError, match=r"g1 in .*only one value"):
        clang_dsl.run(f'data "{CASES / "one-value.csv"}"; distance pearson; cluster average c=2')
