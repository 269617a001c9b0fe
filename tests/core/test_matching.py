"""Close pairs and the linkages built on them, against brute force and SciPy."""

import numpy as np
import pytest
from rapidfuzz.distance import OSA
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from clang_dsl.core.components import components
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.matching import candidates
from clang_dsl.core.matching.close import ClosePairs, PairSpace
from clang_dsl.core.matching.groups import joins_up_to
from clang_dsl.core.matching.space import names
from clang_dsl.core.matching.typos import typos


def words(rng, count):
    return sorted({"".join(rng.choice(list("abcd"), rng.integers(2, 8))) for _ in range(count)})


def phrases(rng, count, blank=0.0):
    vocabulary = [*words(rng, 60), "7", "8", "ltd"]
    made = (" ".join(rng.choice(vocabulary, rng.integers(1, 5))) for _ in range(count))
    return ["" if rng.random() < blank else it for it in made]


def distance(a, b):
    return names([[a, b]]).matrix()[0, 1]


@pytest.mark.parametrize(
    "a, b",
    [
        ("Samsung Electronics", "SAMSUNG ELECTRONICS CO., LTD."),
        ("Samsung Electronics", "Co., Ltd. Electronics Samsung"),
        ("Müller GmbH & Co. KG", "Muller"),
        ("Acme™", "Ac\u00adme\u200b S.p.A."),
        ("The Wal-Mart Stores", "Stores, Walmart Inc"),
        ("I.B.M.", "IBM Corp"),
        ("Fund II", "Fund #02"),
        ("12 Fifth Ave.", "12 5th Avenue"),
        ("华为技术有限公司", "华为技术"),
    ],
)
def test_what_does_not_count(a, b):
    assert distance(a, b) == 0


@pytest.mark.parametrize(
    "a, b",
    [
        ("Samsung Electronics", "Samyoung Electronics"),
        ("North Carolina", "South Carolina"),
        ("ABC Electronics", "ABD Electronics"),
        ("AB Electronics", "SA Electronics"),
        ("C", "C#"),
        ("Ltd", "Inc"),
        ("???", "!!!"),
        ("北京科技大学附属中学", "南京科技大学附属中学"),
    ],
)
def test_different_names_are_far_apart(a, b):
    assert distance(a, b) > 0.6


@pytest.mark.parametrize("a, b", [("101", "102"), ("7", ""), ("II", "III"), ("1 B 2", "2 B 1")])
def test_differing_numbers_are_as_far_apart_as_can_be(a, b):
    long = "Springfield Municipal Hardware Store"
    assert distance(f"{long} {a}", f"{long} {b}") == 1
    assert names([[f"{long} {a}", f"{long} {b}"], ["Leeds"] * 2]).matrix()[0, 1] == 1


def test_a_rare_word_counts_more_than_a_common_one_or_its_typo():
    crowd = [f"{it}xyz Systems" for it in words(np.random.default_rng(0), 200)]
    found = names([["Quill", "Quill Systems", "Quill Sytems", "Quill Zebra", *crowd]]).matrix()[0]
    assert found[1] == found[2] < 0.2 < found[3]


def test_typos_are_all_the_pairs_one_edit_apart():
    some = words(np.random.default_rng(0), 400)
    a, b, _ = typos(some)
    assert set(zip(a.tolist(), b.tolist(), strict=True)) == {
        (i, j)
        for j, y in enumerate(some)
        for i, x in enumerate(some[:j])
        if OSA.distance(x, y) == 1 and min(len(x), len(y)) >= 3 and max(len(x), len(y)) > 3
    }


@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("height", [0, 0.2, 0.45, 0.8])
def test_close_pairs_are_those_of_the_matrix(columns, height, monkeypatch):
    monkeypatch.setattr(candidates, "MOST_PARTNERS", 400)  # all these words are common
    rng = np.random.default_rng(columns)
    cells = [phrases(rng, 200, 0.15) for _ in range(columns)]
    cells = [own + [it if rng.random() < 0.7 else "" for it in own] for own in cells]
    space = names(cells)
    matrix = space.matrix()
    originals, a, b, distances = space.close_pairs(height)
    assert distances == pytest.approx(matrix[a, b])
    assert not matrix[np.arange(space.n), originals].any()
    listed = np.eye(space.n, dtype=bool)
    listed[a, b] = listed[b, a] = True
    assert (listed[np.ix_(originals, originals)] == (matrix <= height)).all()


class Points(MatrixSpace, PairSpace):
    """Distances without ties, so that there is one right tree."""

    def paired(self, a, b):
        return self.matrix()[a, b]

    def _close_pairs(self, height):
        originals = self.matrix().argmin(axis=1)
        is_own = originals == np.arange(self.n)
        a, b = np.nonzero(np.triu(self.matrix() <= height, 1) & is_own & is_own[:, None])
        return ClosePairs(originals, a, b, self.paired(a, b))


@pytest.mark.parametrize("method", ["single", "complete", "average"])
@pytest.mark.parametrize("height", [0.03, 0.05, 0.15])
def test_linkage_by_pairs_is_scipys(method, height):
    rng = np.random.default_rng(0)
    points = rng.random((300, 2))[rng.integers(300, size=500)] / 2
    space = Points(np.linalg.norm(points[:, None] - points, axis=2))
    tree = linkage(squareform(space.matrix()), method)
    a, b, heights = joins_up_to(space, method, height)
    assert heights == pytest.approx(tree[tree[:, 2] <= height, 2])
    assert adjusted_rand_score(components(500, a, b), fcluster(tree, height, "distance")) == 1
