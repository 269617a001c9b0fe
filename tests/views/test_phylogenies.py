"""Support, roots, given trees and annotations: as saved, and as drawn."""

import io
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import skbio
from scipy.cluster import hierarchy

import clang_dsl
from clang_dsl.errors import CdotError
from tests.views.painted import Painted
from tests.views.placed import Figure, overlapping

GIVEN = "((d:1,(a:2,b:1)90:1,c:3)Inner:1,(e:1,f:2)55:2,g:4);"
DATA = f'data """{GIVEN}"""'


def sites(n, length, seed=0):
    """Sequences that evolved along a random tree."""
    rng = np.random.default_rng(seed)
    found = [rng.integers(4, size=length)]
    while len(found) < n:
        parent = found.pop(rng.integers(len(found)))
        for rate in rng.uniform(0.01, 0.09, 2):
            found.append(np.where(rng.random(length) < rate, rng.integers(4, size=length), parent))
    return np.array(found)


def fasta(codes):
    lines = (f">s{row}\n{''.join('ACGT'[it] for it in own)}\n" for row, own in enumerate(codes))
    return f'data """\n{"".join(lines)}"""'


def saved(script, **values):
    return skbio.TreeNode.read(io.StringIO(clang_dsl.run(script, **values).render("nwk").decode()))


def leaves(node):
    return frozenset(tip.name for tip in node.tips(include_self=True))


def splits(tree):
    """Each inner branch's label, by the side that lacks the first leaf."""
    every = leaves(tree)
    sides = ((leaves(node), node.name) for node in tree.non_tips())
    found = {every - side if min(every) in side else side: name for side, name in sides}
    return {side: name for side, name in found.items() if 1 < len(side) < len(every) - 1}


def test_support_is_that_of_scikit_bios_trees():
    codes, rng, count = sites(9, 40), np.random.default_rng(5), 200
    names, seen = [f"s{row}" for row in range(9)], Counter()
    for _ in range(count):
        rows = rng.permutation(9)
        drawn = codes[rows][:, rng.integers(40, size=40)]
        matrix = skbio.DistanceMatrix((drawn[:, None] != drawn).mean(2), np.take(names, rows))
        seen.update(splits(skbio.tree.nj(matrix)).keys())
    found = splits(saved(f"{fasta(codes)}; cluster nj c=1 bootstrap={count}"))
    assert len(found) == 6 and min(map(int, found.values())) < 80
    for side, percent in found.items():
        assert int(percent) == pytest.approx(100 * seen[side] / count, abs=13)


def test_a_linkage_has_support_for_its_clades_as_scipy_finds_them():
    rng, count, seen = np.random.default_rng(1), 200, Counter()
    x = rng.normal(size=(7, 12)) + np.repeat(rng.normal(size=(2, 12)), [3, 4], axis=0)
    for _ in range(count):
        joins = hierarchy.linkage(x[:, rng.integers(12, size=12)], "average")
        nodes = hierarchy.to_tree(joins, rd=True)[1]
        seen.update(frozenset(str(row + 1) for row in node.pre_order()) for node in nodes)
    tree = saved(f"data $x; cluster average c=2 bootstrap={count}", x=x)
    for node in tree.non_tips():
        assert int(node.name) == pytest.approx(100 * seen[leaves(node)] / count, abs=13)


def test_ties_are_not_support():
    codes = sites(3, 200)[[0, 0, 0, 0, 1, 2]]
    found = splits(saved(f"{fasta(codes)}; cluster average c=1 bootstrap=100"))
    assert sorted(map(int, found.values()))[-2] < 60


@pytest.mark.parametrize("root", ["midpoint", "s3"])
def test_a_saved_tree_has_the_views_root_and_support_stays_with_its_branch(root):
    script = f"{fasta(sites(12, 100))}; cluster nj c=2 bootstrap=20"
    plain, rooted = saved(script), saved(f"{script}; view tree root={root}")
    assert (len(plain.children), len(rooted.children)) == (3, 2)
    assert splits(rooted) == splits(plain)
    assert rooted.compare_cophenet(plain, metric="cityblock") == pytest.approx(0, abs=1e-9)
    assert root == "midpoint" or {"s3"} in map(leaves, rooted.children)


def test_an_outgroup_is_any_side_of_a_branch():
    sides = {leaves(node) for node in skbio.TreeNode.read([GIVEN]).traverse(include_self=False)}
    sides |= {frozenset("abcdefg") - side for side in sides}
    for group in (it for size in (2, 3, 5) for it in combinations("abcdefg", size)):
        script = f"{DATA}; view tree root=[{', '.join(group)}]"
        if frozenset(group) in sides:
            assert set(group) in map(leaves, saved(script).children)
        else:
            with pytest.raises(CdotError, match="not an outgroup"):
                saved(script)


@pytest.mark.parametrize(
    "statements", ["", "cluster nj c=3", "cluster by (id == 'a')", "cluster auto"]
)
def test_a_given_tree_is_drawn_and_saved_as_it_came(statements):
    script = f"{DATA}; {statements}; view tree".replace("'", '"')
    assert clang_dsl.run(script).render("nwk").decode().strip() == GIVEN
    figure = Painted(script)
    assert {"90", "55", "Inner"} <= set(figure.texts)
    assert "".join(figure.from_top()) == "dabcefg"
    assert figure.path_between("a", "f") / figure.path_between("a", "b") == pytest.approx(
        8 / 3, 0.01
    )


def test_pruning_keeps_the_paths_and_the_labels():
    tree = saved(f'{DATA}; view tree; keep where (id != "b" and id != "g")')
    assert str(tree).strip() == "((d:1.0,a:3.0,c:3.0)Inner:1.0,(e:1.0,f:2.0)55:2.0);"


def test_one_cluster_has_no_bar():
    for view in ("tree", "tree root=midpoint", "dendrogram"):
        assert "Cluster 1" not in Painted(f"data names; cluster average c=1; view {view}").texts


def test_strips_have_each_leafs_colour():
    hosts = pd.DataFrame({"id": list("abcdefg"), "host": ["cow"] * 2 + ["pig"] * 5})
    view = 'view tree annotate=[host] colors=[cow="#123456"]'
    figure = Painted(f"{DATA}; join $hosts; {view}", hosts=hosts)
    found = [figure.cell(name, "host") for name in "abcdefg"]
    assert found == ["#123456"] * 2 + [figure.key("pig")] * 5


@pytest.mark.parametrize("n", [12, 90])
@pytest.mark.parametrize("view", ["tree", "tree root=midpoint", "dendrogram"])
@pytest.mark.parametrize("size", ['width="89mm"', 'width="183mm"; height="70mm"'])
def test_a_tree_fits_its_page(size, view, n):
    figure = Figure(f"{fasta(sites(n, 60))}; cluster average c=3 bootstrap=5; view {view}; {size}")
    assert set(figure.text_sizes) == {10}
    assert not overlapping([box.grown(-1.5) for box in figure.text_boxes()])


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("data names; cluster nj bootstrap=10", "which edit lacks"),
        ("data karate; cluster average bootstrap=10", "needs sites or columns"),
        ("data iris; scale pca; cluster ward c=2 bootstrap=10", "count one by one"),
        (f'{DATA}; view tree root=a where (id != "a")', "hides the outgroup"),
    ],
)
def test_refusals(script, cause):
    with pytest.raises(CdotError, match=cause):
        _ = clang_dsl.run(script).dot
