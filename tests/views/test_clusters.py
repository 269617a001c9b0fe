import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

from tests.views.placed import Figure, blobs, corners, extent, lines_of, overlapping

PLANTED = "data $x truth=g; cluster kmeans c=3; view clusters"
NAMES = ["i", 'a"b<c>&amp;\\N|{', "東京都渋谷区", "a long name that goes on " * 4]


@pytest.mark.parametrize(
    "styling",
    [
        "",
        "node [shape=box, fontsize=20]",
        "node [shape=record]",
        "node [shape=diamond, width=2]",
        'style nodes [label=f"{id}\\n{v0:.3f}", shape=ellipse]',
        'style clusters [label=f"{name}: a styled title of {size} that is long", fontsize=22]',
    ],
)
def test_members_lie_apart_inside_their_own_box(styling):
    figure = Figure(f"{PLANTED}; {styling}", x=blobs(24, 3, names=NAMES))
    for number in (1, 2, 3):
        members = figure.members(number)
        assert members and set(members) == {
            name
            for name, node in figure.nodes.items()
            if node.get("tooltip", "")[-2:] == f" {number}"
        }
        box = figure.boxes[f"cluster_{number}"]
        below_title = corners(box)._replace(top=min(line["pt"][1] for line in lines_of(box)))
        for inner in (extent(figure.nodes[name]) for name in members):
            assert below_title.left < inner.left and inner.right < below_title.right
            assert below_title.bottom < inner.bottom and inner.top < below_title.top
    assert not overlapping([extent(node) for node in figure.nodes.values()])
    assert not overlapping([corners(box) for box in figure.boxes.values()])


def test_the_saved_order_is_the_reading_order():
    figure = Figure("data iris; cluster kmeans c=3; view clusters")
    table, where = figure.result.table, figure.positions()
    reading = np.lexsort((where[:, 0], -where[:, 1], table["cluster"]))
    assert table["order"][reading].tolist() == list(range(1, 151))


def test_members_that_do_not_fit_are_counted():
    figure = Figure(PLANTED, x=blobs(6000, 3, names=["row"]))
    for number, size in enumerate(np.bincount(figure.result.labels)[1:], 1):
        assert f"and {size - len(figure.members(number)):,} more" in figure.texts


def test_a_few_row_numbers_do_not_pass_for_typical_members():
    figure = Figure(PLANTED, x=blobs(6000, 3))
    assert not figure.objects and "typical" not in figure.text and len(figure.boxes) == 3
    assert all(
        f"{size:,} members" in figure.texts for size in np.bincount(figure.result.labels)[1:]
    )


def test_many_singletons_are_counted_and_not_drawn():
    table = pd.DataFrame({"v": np.r_[0, 0.1, 0.2, 10 * np.arange(1, 501)]})
    figure = Figure("data $x; cluster single height=1; view clusters", x=table)
    assert list(figure.boxes) == ["cluster_1"] and "500 clusters of one object" in figure.text


def test_cluster_0_is_grey_and_last():
    table = pd.DataFrame({"v": [0, 0.1, 0.2, 5, 5.1, 5.2, 99]})
    figure = Figure("data $x; cluster average c=2 min_size=3; view clusters", x=table)
    assert list(figure.boxes)[-1] == "cluster_0" and figure.boxes["cluster_0"]["color"] == "#b0b0b0"


def test_a_chosen_shape_shows():
    figure = Figure("data names; cluster nerhcm c=3; view clusters; node [shape=box]")
    assert figure.nodes["Peter"]["style"] == "filled"


@pytest.mark.parametrize(
    ("shape", "style"), [("box", "striped"), ("oval", "wedged"), ("star", "filled")]
)
def test_memberships_are_shown_as_the_shape_allows(shape, style):
    figure = Figure(f"data names; cluster nerfcm c=3; view clusters; node [shape={shape}]")
    assert figure.nodes["Pedro"]["style"] == style


def test_edges_are_the_spanning_tree_or_the_neighbours():
    table = blobs(18, 3)
    distances = cdist(table.iloc[:, :3], table.iloc[:, :3])
    nearest = distances.argsort(axis=1)[:, 1:3]
    expected = {
        "mst": zip(*minimum_spanning_tree(distances).nonzero(), strict=True),
        "knn": [(row, other) for row in range(18) for other in nearest[row]],
    }
    for kind, pairs in expected.items():
        figure = Figure(f"{PLANTED} edges={kind}", x=table)
        drawn = {frozenset(int(end) - 1 for end in edge) for edge in figure.edges}
        assert drawn == set(map(frozenset, pairs))
        assert not overlapping([extent(node) for node in figure.nodes.values()])


def test_a_graph_can_be_drawn_without_its_edges():
    figure = Figure("data karate; cluster leiden; view clusters edges=none")
    assert len(figure.objects) == 34 and not figure.edges
