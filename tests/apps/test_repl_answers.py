"""What the prompt tells and draws."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import silhouette_score

import clang_dsl
from clang_dsl.apps.repl.sixel import sixels
from clang_dsl.apps.repl.terminal import announced
from clang_dsl.data.results import preview as glance
from clang_dsl.views.terminal.sketch import Room, sketch

LINE = 'data """\nid,x\na,0\nb,1\nc,3\nd,10\ne,12\nf,30\n"""'


def current(script, **parameters):
    return clang_dsl.run(script, **parameters).state.current


def drawn(script, view, **options):
    lines = sketch(view, current(script).clustering, options, Room(60, 12))
    return ["".join(text for _, text in line) for line in lines]


def test_why_names_the_runner_up_and_the_neighbours():
    labeling = current(f"{LINE}; cluster average c=3")
    clusters, neighbours = glance.why(labeling, labeling.clustering.dataset, "d")
    assert clusters.title == "d is in Cluster 2; the runner-up is Cluster 1"
    assert [row[1] for row in clusters.rows] == pytest.approx([2, 26 / 3])
    assert [row[0] for row in neighbours.rows] == list("ecbaf")
    assert [row[2] for row in neighbours.rows] == pytest.approx([2, 7, 9, 10, 20])


def test_moves_are_counted_whatever_the_numbering():
    before, after = (current(f"{LINE}; cluster by (x > {cut})") for cut in (2, 11))
    assert glance.moved(before, after) == 2
    assert glance.moved(before, before) == 0


def test_the_silhouette_of_large_data_is_sampled_and_says_so():
    points = np.random.default_rng(0).normal(size=(8000, 2))
    points[::2] += 5
    labeling = current("data $x; cluster kmeans c=2", x=points)
    (told,) = glance.verdict(labeling.clustering)
    value = re.fullmatch(r"silhouette (\S+) on a sample of .*", told)[1]
    assert float(value) == pytest.approx(silhouette_score(points, labeling.labels()), abs=0.02)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("data iris", r"species +text +truth +0 +setosa"),
        ("data karate", r"source +text +edge"),
        ("data names", r"Piotr"),
        ('data """\n,a,b\na,0,4\nb,4,0\n"""', r"b +number +distance +0 +4 +0"),
        ('data ["red apples", "red red wine"] kind=documents min_count=1', r"red +number.* 1 +2"),
    ],
)
def test_every_kind_of_data_has_a_preview(data, expected):
    assert re.search(expected, str(glance.preview(clang_dsl.run(data).state.geometry.dataset)))


def test_a_text_scatter_has_each_object_in_its_place():
    script = 'data """\nid,x,y\na,0,0\nb,0,9\nc,50,9\n"""; cluster by (x)'
    _, top, *_, bottom, _, ticks = drawn(script, "scatter", x="x", y="y", map=None)
    assert re.fullmatch(r" +9 │1:b +2:c +", top)
    assert re.fullmatch(r" +0 │1:a +", bottom)
    assert ticks.split() == ["0", "x", "50"]


def test_a_text_tree_has_its_leaves_in_order():
    script = f"{LINE}; cluster average c=3"
    order = current(script).clustering.order
    assert [line[-1] for line in drawn(script, "dendrogram")] == ["abcdef"[row] for row in order]


@pytest.mark.parametrize(
    ("script", "view", "expected"),
    [
        ("data names; cluster average c=3", "clusters", "Piotr"),
        ("data names; cluster nj c=3", "tree", "Piotr"),
        ("data iris; cluster ward c=3", "dendrogram", "more"),
        ("data iris; cluster ward c=3", "heatmap", "petal_length"),
        ("data karate; cluster spectral c=2", "heatmap", "·"),
        ("data iris; cluster kmeans c=2..4", "scores", "c=4"),
        ("data iris; cluster kmeans c=3", "scores", "Cluster 3"),
        ("data iris; cluster kmeans c=3", "steps", "78.85"),
        ("data iris; cluster kmeans c=40", "summary", "28 more clusters"),
    ],
)
def test_sketches_fit_their_room(script, view, expected):
    lines = drawn(script, view)
    assert expected in "\n".join(lines)
    assert len(lines) <= 13 and max(map(len, lines)) <= 60


def test_sixels_decode_to_the_picture():
    colours = np.array([[255, 255, 255], [0, 0, 255], [204, 102, 0]], np.uint8)
    pixels = colours[np.random.default_rng(0).integers(3, size=(15, 6)).repeat(7, axis=1)]
    pixels[:6, :20] = 255
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "png")
    body = re.fullmatch(r'\x1bP0;1q"1;1;42;15(.*)\x1b\\', sixels(png.getvalue()).decode())[1]
    found, palette, x, y = np.zeros(pixels.shape), {}, 0, 0
    for slot, rgb, count, char in re.findall(r"#(\d+)(?:;2;(\d+;\d+;\d+))?|(?:!(\d+))?(.)", body):
        if slot:
            ink = palette.setdefault(slot, [2.55 * int(it) for it in rgb.split(";") if it])
        elif char in "$-":
            x, y = 0, y + 6 * (char == "-")
        else:
            rows = [y + bit for bit in range(6) if (ord(char) - 63) >> bit & 1]
            found[rows, x : (x := x + int(count or 1))] = ink
    assert found == pytest.approx(pixels, abs=2)


def test_a_multiplexer_gets_text_whatever_is_outside_it():
    assert announced({"TERM": "tmux-256color", "LC_TERMINAL": "iTerm2"}) == "text"
    assert announced({"TERM": "xterm-256color", "LC_TERMINAL": "iTerm2"}) == "iterm2"
    assert announced({"TERM": "xterm-256color"}) is None
