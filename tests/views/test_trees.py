"""`view dendrogram` and `view tree`."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import squareform

import clang_dsl
from clang_dsl.interpreter.commands.figure import figure_of
from clang_dsl.views.layout.spacing import spread
from clang_dsl.views.style.theme import LIGHT
from tests.views.painted import Painted
from tests.views.placed import blobs, overlapping

VIEWS = ["dendrogram", "tree", "tree root=midpoint", "heatmap"]
# The distances along a tree, which neighbor joining must find again.
ADDITIVE = pd.DataFrame(
    squareform([5, 9, 9, 8, 10, 10, 9, 8, 7, 3]), index=list("abcde"), columns=list("abcde")
)


def named(n, c):
    return blobs(n, c, names=["a rather long name", "東京", "Москва"]).drop(columns="g")


def in_saved_order(result):
    return [result.ids[row] for row in np.argsort(result.table["order"])]


def scale_bar(figure):
    """Data units for each point."""
    [length] = [text for text in figure.texts if re.fullmatch(r"[\d.]+", text)]
    bar = figure_of(figure.result.state).scene.background[-1].split()
    return float(length) / (float(bar[-2]) - float(bar[-8]))


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(("n", "c"), [(1, 1), (2, 2), (25, 1), (120, 20), (600, 200)])
def test_figures_fit_a_page_and_no_text_overlaps(view, n, c):
    figure = Painted(f"data $x id=name; cluster ward c={c}; view {view}", x=named(n, c))
    assert figure.page.width < 1570 and figure.page.height < 2 * max(figure.page.width, 300)
    assert not overlapping(figure.text_boxes())
    assert len(figure.objects) == n or f"{n:,}" in figure.text
    assert f"{n:,} object" in figure_of(figure.result.state).scene.description


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("rows", [[[1, 2]] * 4, [[1e50, 1], [-1e50, 2]], [[1e-40], [3e-40]]])
def test_degenerate_data_is_drawn(view, rows):
    table = pd.DataFrame(rows, dtype=float).add_prefix("v")
    figure = Painted(f"data $x kind=table; cluster single c=2; theme=dark; view {view}", x=table)
    assert len(figure.objects) == len(rows)
    assert figure.graph["bgcolor"] == "#14181d"


@pytest.mark.parametrize("view", VIEWS)
def test_where_keeps_colours_and_counts_the_rest(view):
    figure = Painted(f"data iris; cluster ward c=3; view {view} where (cluster == 3)")
    assert len(figure.objects) == 36 and "114 other objects" in figure.text
    assert LIGHT.palette[2] in figure.result.dot and LIGHT.palette[0] not in figure.result.dot


@pytest.mark.parametrize("view", VIEWS)
def test_styles_reach_names_titles_and_branches(view):
    figure = Painted(
        f"data names; cluster average c=3; view {view}; node [shape=box, fontsize=22]\n"
        'Peter [fontcolor=red]; edge [color="#123456"]; style clusters [label=f"{size} names"]'
    )
    boxes = {name for name, node in figure.nodes.items() if node.get("fontsize") == "22"}
    assert boxes == set(figure.result.ids) and figure.nodes["Peter"]["fontcolor"] == "red"
    assert "5 names" in figure.texts and "#123456" in figure.result.dot
    assert not overlapping(figure.text_boxes())


@pytest.mark.parametrize("method", ["single", "ward", "centroid"])
def test_a_dendrogram_has_scipys_order_and_heights(method):
    table = named(30, 3)
    figure = Painted(f"data $x id=name; cluster {method} c=3; view dendrogram", x=table)
    linkage = hierarchy.linkage(table.drop(columns="name"), method)
    ids = figure.result.ids
    assert figure.from_top() == [ids[row] for row in hierarchy.leaves_list(linkage)]
    assert figure.from_top() == in_saved_order(figure.result)

    tick = max(float(text) for text in figure.texts if re.fullmatch(r"[\d.]+", text))
    zero = figure.at("0")[0]
    per_point = tick / (zero - figure.at(f"{tick:g}")[0])
    joins = [
        next(node for node in figure.above(a) if node in figure.above(b))
        for a, b in combinations(ids, 2)
    ]
    heights = [(zero - figure.at(join)[0]) * per_point for join in joins]
    assert heights == pytest.approx(hierarchy.cophenet(linkage), abs=0.02)
    assert f"Height ({method} linkage, euclidean distance)" in figure.texts


def test_branches_take_their_clusters_colour_and_the_cut_is_marked():
    figure = Painted("data names; cluster average height=2.6; view dendrogram")
    for name, number in zip(figure.result.ids, figure.result.labels, strict=True):
        assert figure.branches[name][2]["color"] == LIGHT.palette[number - 1]
    assert "cut at 2.6" in figure.texts
    assert "lies above the whole tree" in Painted("data names; cluster average height=99").text


def test_an_inversion_is_explained():
    triangle = np.array([[0, 0], [1, 0], [0.5, 0.9]])
    assert (
        "1 inversion" in Painted("data $x; cluster centroid c=1; view dendrogram", x=triangle).text
    )


def test_wedges_account_for_every_leaf_and_prefer_styled_names():
    figure = Painted(
        'data $x id=name; cluster ward c=4; view dendrogram; "東京 301" [color=red]',
        x=named(500, 4),
    )
    folded = sum(int(text[2:]) for text in figure.texts if text.startswith("+ "))
    assert len(figure.objects) + folded == 500 and len(figure.objects) < 70
    assert figure.nodes["東京 301"]["fontcolor"] == "red"
    assert figure.from_top() == [it for it in in_saved_order(figure.result) if it in figure.nodes]


@pytest.mark.parametrize("root", ["", "root=midpoint", "root=c"])
def test_paths_in_a_tree_match_the_distances_and_the_scale_bar(root):
    figure = Painted(f"data $x; cluster nj c=2; view tree {root}", x=ADDITIVE)
    for a, b in combinations("abcde", 2):
        drawn = figure.path_between(a, b) * scale_bar(figure)
        assert drawn == pytest.approx(ADDITIVE.loc[a, b], abs=0.01)
    if root:
        assert figure.from_top() == in_saved_order(figure.result)
    if root == "root=c":
        assert len(figure.above("c")) == 2


def test_an_unrooted_tree_runs_clockwise_and_never_crosses_itself():
    figure = Painted("data $x id=name; cluster nj c=4; view tree", x=named(60, 4))
    steps = np.array([np.diff(figure.branches[it][1], axis=0)[0] for it in figure.objects])
    bearings = np.arctan2(*steps.T) % (2 * np.pi)
    long_enough = np.hypot(*steps.T) > 1
    assert (
        np.diff(bearings[long_enough][figure.result.table["order"][long_enough].argsort()]) > 0
    ).all()

    def parts(line, other):
        (a, b), sides = line, other - line[0]
        return np.prod((b - a)[0] * sides[:, 1] - (b - a)[1] * sides[:, 0]) < -1

    paths = [path for _, path, _ in figure.branches.values()]
    assert not any(parts(a, b) and parts(b, a) for a, b in combinations(paths, 2))


def test_negative_lengths_are_drawn_as_zero():
    matrix = pd.DataFrame(squareform([1, 1, 9]), index=list("abc"), columns=list("abc"))
    figure = Painted("data $x; cluster nj c=1; view tree", x=matrix)
    assert np.ptp(figure.branches["a"][1], axis=0).tolist() == [0, 0]
    assert "1 negative branch length" in figure.text


def test_branch_lengths_can_be_written_on_the_branches():
    script = 'data $x; cluster nj c=2; view tree root=c; style edges [label=f"{weight:.1f}"]'
    lengths = [text for text in Painted(script, x=ADDITIVE).texts if re.fullmatch(r"\d\.0", text)]
    assert sorted(map(float, lengths)) == [1, 2, 2, 2, 2, 2, 3, 3]


def test_an_unknown_root_gets_a_suggestion():
    with pytest.raises(clang_dsl.CdotError, match="Peter"):
        _ = clang_dsl.run("data names; cluster nj c=2; view tree root=Petter").dot


@pytest.mark.parametrize("name", ["primates7.phy", "primates14.phy"])
@pytest.mark.parametrize("root", ["", "root=Mouse"])
def test_the_primates_are_all_legible(reference, name, root):
    figure = Painted(f'data "{reference}/data/{name}"; cluster nj c=2; view tree {root}')
    assert list(figure.objects) == figure.result.ids and not overlapping(figure.text_boxes())
    drawn = figure.path_between("Human", "Chimp") * scale_bar(figure)
    assert drawn == pytest.approx(0.2692 if "7" in name else 0.2712, abs=2e-4)


@pytest.mark.parametrize("seed", range(5))
def test_labels_spread_by_least_squares(seed):
    rng = np.random.default_rng(seed)
    wanted, sizes = np.sort(rng.uniform(0, 100, 12)), rng.uniform(2, 8, 12)
    packed = np.cumsum(sizes) - sizes / 2
    assert spread(wanted, sizes) == pytest.approx(isotonic_regression(wanted - packed).x + packed)
    bounded = spread(wanted, sizes, 0, 100)
    assert (bounded - sizes / 2 >= -1e-9).all() and (bounded + sizes / 2 <= 100 + 1e-9).all()


@pytest.mark.parametrize("view", ["dendrogram", "tree root=midpoint", "tree"])
def test_many_row_numbers_are_left_out_unless_styled(view):
    script = f'data iris; cluster average c=3; view {view}; "77" [color=red]'
    figure = Painted(script)
    assert "77" in figure.texts and "78" not in figure.texts and figure.page.height < 720


@pytest.mark.parametrize("width", [50, 60, 70, 89, 120])
def test_the_height_axis_has_a_whole_title_at_any_width(width):
    dot = clang_dsl.run(f'data iris; cluster ward c=3; width="{width}mm"').dot
    (title,) = re.findall(r'label="?(Height[^"\]]*?)"?, \w+=', dot)
    assert "…" not in title
