"""Neighbor joining, and rooting, pruning and writing trees."""

import io
import re

import numpy as np
import pytest
import skbio
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from clang_dsl.core.distances import vectors
from clang_dsl.core.distances.space import MatrixSpace
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.core.trees import linkage, nj
from clang_dsl.core.trees import newick as writer
from clang_dsl.core.trees.order import leaf_order
from clang_dsl.core.trees.prune import prune_linkage, prune_phylogeny
from clang_dsl.core.trees.rooted import from_linkage, from_phylogeny, on_outgroup, unrooted
from clang_dsl.core.trees.support import own_tree
from clang_dsl.errors import CdotError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

#: From Saitou and Nei (1987), table 1.
PAPER = squareform(
    np.array(
        "7 8 11 13 16 13 17 5 8 10 13 10 14 5 7 10 7 11 8 11 8 12 5 6 10 9 13 8".split(), float
    )
)


def join(matrix, c=1, min_size=1):
    return nj.fit(MatrixSpace(matrix), rng=None, c=c, min_size=min_size)


def newick(fit, names):
    return writer.newick(own_tree(fit), names)


def rooted(phylogeny, root):
    if isinstance(root, int) and phylogeny.leaves > 1:
        return on_outgroup(phylogeny, [root])[0]
    return from_phylogeny(phylogeny, root or None)


def points(n, seed=0):
    return np.random.default_rng(seed).normal(size=(n, 4))


def paths(tree):
    """The leaf-to-leaf path lengths of a `Rooted`, from the branches above each leaf."""
    above = np.zeros((tree.leaves, len(tree.parents)))
    for leaf in range(tree.leaves):
        node = leaf
        while node != tree.root:
            above[leaf, node], node = 1, tree.parents[node]
    return np.abs(above[:, None] - above) @ tree.lengths


def read(text):
    return skbio.TreeNode.read(io.StringIO(text))


def test_the_papers_example():
    fit = join(PAPER, c=2)
    np.testing.assert_allclose(paths(from_phylogeny(fit.phylogeny)), PAPER)
    assert len(set(fit.labels[:4])) == len(set(fit.labels[4:])) == 1
    assert fit.labels[0] != fit.labels[4]
    assert fit.phylogeny.ends[:2, 1].tolist() == [0, 1]


@pytest.mark.parametrize("n", [4, 5, 30, 300])
@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
def test_matches_scikit_bio(n, metric):
    matrix, ids = squareform(pdist(points(n), metric)), [f"t{i}" for i in range(n)]
    expected = skbio.tree.nj(skbio.DistanceMatrix(matrix, ids), neg_as_zero=False)
    found = read(newick(join(matrix), ids))
    assert found.compare_rfd(expected, rooted=False) == 0
    np.testing.assert_allclose(found.cophenet(ids).data, expected.cophenet(ids).data, atol=1e-8)


def test_matches_phylip_on_the_primates(reference):
    sources = (reference / "data/SOURCES.md").read_text()
    trees = re.findall(r"^    (\(.*Mouse.*;)$", sources, re.MULTILINE)
    for name, text in zip(["primates7", "primates14"], trees, strict=True):
        lines = (reference / f"data/{name}.phy").read_text().splitlines()[1:]
        ids, rows = [], []
        for line in filter(str.strip, lines):
            if line[0] != " ":
                ids.append(line[:10].strip())
                rows.append([])
                line = line[10:]
            rows[-1] += map(float, line.split())
        lower = np.zeros((len(ids), len(ids)))
        for i, row in enumerate(rows):
            lower[i, :i] = row[:i]
        found, expected = read(newick(join(lower + lower.T), ids)), read(text)
        assert found.compare_rfd(expected, rooted=False) == 0
        np.testing.assert_allclose(found.cophenet(ids).data, expected.cophenet(ids).data, atol=1e-4)


def test_each_cut_removes_the_best_branch():
    matrix = squareform(pdist(points(25)))

    def scatter(labels):
        members = [labels == label for label in set(labels)]
        return sum((matrix[np.ix_(m, m)] ** 2).sum() / (2 * m.sum()) for m in members)

    tree = from_phylogeny(join(matrix).phylogeny)
    under = np.eye(len(tree.parents), 25, dtype=int)
    for node in tree.preorder[:0:-1]:
        under[tree.parents[node]] += under[node]
    labels = np.zeros(25, int)
    for c in range(2, 26):
        cuts = [2 * labels + side for side in under]
        best = min(scatter(cut) for cut in cuts if len(set(cut)) == c)
        fit = join(matrix, c)
        labels = fit.labels
        assert fit.objective == pytest.approx(best) == scatter(labels)


def test_strays_and_impossible_cuts():
    values = np.array([0, 1, 2, 20, 21, 22, 1000.0])[:, None]
    labels = join(squareform(pdist(values)), c=2, min_size=3).labels
    assert labels[-1] == NO_CLUSTER and np.bincount(labels[:-1]).tolist() == [3, 3]
    with pytest.raises(CdotError, match="the most is 2"):
        join(squareform(pdist(values)), c=3, min_size=3)
    with pytest.raises(CdotError, match="more than the 8 objects"):
        join(PAPER, c=9)


@pytest.mark.parametrize("n", [1, 2, 3, 7])
@pytest.mark.parametrize("distance", [0, 2])
@pytest.mark.parametrize("root", [None, "midpoint", 0])
def test_few_or_indistinguishable_leaves(n, distance, root):
    matrix = distance * (1 - np.eye(n))
    fit = join(matrix, c=n)
    assert sorted(fit.labels) == list(range(n))
    np.testing.assert_allclose(paths(rooted(fit.phylogeny, root)), matrix, atol=1e-12)
    assert len(list(read(newick(fit, "abcdefg")).tips(include_self=True))) == n


def test_negative_branches_are_kept_and_noted():
    fit = join(squareform([1.0, 1, 4]))
    assert ":-1" in newick(fit, "abc") and "negative" in fit.notes[0]


def test_roots():
    phylogeny = join(PAPER).phylogeny
    trees = {root: rooted(phylogeny, root) for root in (None, "midpoint", 5)}
    for tree in trees.values():
        np.testing.assert_allclose(paths(tree), PAPER)
        assert sorted(tree.leaf_order()) == list(range(8))
    assert trees["midpoint"].depths().max() == pytest.approx(PAPER.max() / 2)
    assert trees[5].parents[5] == trees[5].root
    central = trees[None]
    assert central.sizes()[central.children[central.root]].max() <= 4


@pytest.mark.parametrize("n", [2, 3, 40])
def test_a_linkage_keeps_its_heights_and_order_in_every_form(n):
    joins = hierarchy.linkage(points(n), "average")
    heights = squareform(hierarchy.cophenet(joins))
    np.testing.assert_allclose(paths(from_linkage(joins)), heights)
    np.testing.assert_allclose(paths(from_phylogeny(unrooted(from_linkage(joins)))), heights)
    ids = [f"t{i}" for i in range(n)]
    written = read(newick(Fit(np.zeros(n, int), linkage=joins), ids))
    np.testing.assert_allclose(written.cophenet(ids).data, heights)
    order = hierarchy.leaves_list(joins).tolist()
    assert leaf_order(joins).tolist() == from_linkage(joins).leaf_order().tolist() == order
    assert [tip.name for tip in written.tips()] == [ids[leaf] for leaf in order]


@pytest.mark.parametrize("count", [1, 2, 3, 12, 30])
def test_pruning_keeps_the_paths(count):
    rows = np.random.default_rng(count).permutation(30)[:count]
    joins = hierarchy.linkage(points(30), "ward")
    pruned = prune_linkage(joins, rows)
    whole = paths(from_linkage(joins))
    np.testing.assert_allclose(paths(from_linkage(pruned)), whole[np.ix_(rows, rows)])
    assert rows[leaf_order(pruned)].tolist() == [row for row in leaf_order(joins) if row in rows]
    phylogeny = join(squareform(pdist(points(30)))).phylogeny
    smaller = prune_phylogeny(phylogeny, rows)
    whole = paths(from_phylogeny(phylogeny))
    np.testing.assert_allclose(paths(from_phylogeny(smaller)), whole[np.ix_(rows, rows)])
    assert len(smaller.ends) == max(2 * count - 3, 0)


@pytest.mark.parametrize(
    "name",
    ["a b", "a_b", "O'Neil", "(x,y):1;", "[note]", 'say "hi"', "Ünï", "0.5", "a\tb", "x''y", "5'"],
)
def test_awkward_names_survive(name):
    tree = read(newick(join(PAPER[:3, :3]), [name, "b", "c"]))
    assert {tip.name for tip in tree.tips()} == {name, "b", "c"}


def test_a_chain_of_thousands_needs_no_recursion():
    n = 2500
    space = vectors.euclidean(np.arange(n)[:, None] ** 2.0)
    fit = linkage.single(space, rng=None, c=2, height=None, min_size=1)
    assert newick(fit, ["x"] * n).count("(") == n - 1
    assert len(leaf_order(prune_linkage(fit.linkage, np.arange(1, n)))) == n - 1
    pruned = prune_phylogeny(unrooted(from_linkage(fit.linkage)), np.arange(1, n))
    assert from_phylogeny(pruned, "midpoint").sizes().max() == n - 1
