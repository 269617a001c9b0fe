import itertools
import random

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from clang_dsl.render import outlines
from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Node, Scene, Text
from clang_dsl.syntax.text import DotText, Html
from clang_dsl.views.drawing.sampling import fair_shares
from clang_dsl.views.drawing.ticks import round_ticks, tick_labels
from clang_dsl.views.layout import text
from clang_dsl.views.layout.labelling import place_labels
from clang_dsl.views.layout.measure import node_size
from clang_dsl.views.scatter.hulls import hull
from clang_dsl.views.style import colormaps
from clang_dsl.views.style.theme import DARK, LIGHT, channels, marker
from tests.render.svg import laid_out
from tests.views.placed import extent, overlapping

# Machado et al. (2009), in linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
}


def oklab(colours, vision="normal"):
    rgb = np.array([channels(colour) for colour in colours]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    seen = np.clip(linear @ np.transpose(VISIONS[vision]), 0, 1)
    cones = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
    axes = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
    return np.cbrt(seen @ np.transpose(cones)) @ np.transpose(axes)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize("vision", VISIONS)
def test_thirteen_clusters_stay_distinguishable(theme, vision):
    colours = oklab([theme.colour(slot) for slot in range(13)], vision)
    nearest = min(np.linalg.norm(a - b) for a, b in itertools.combinations(colours, 2))
    assert nearest > 0.05  # about 0.02 is just noticeable


def test_forty_clusters_differ_in_colour_or_marker():
    assert len({(LIGHT.colour(slot), marker(slot)) for slot in range(40)}) == 40


@pytest.mark.parametrize("make", [colormaps.sequential, colormaps.from_paper])
@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_sequential_colours_change_steadily_in_lightness(make, theme):
    colours = make(theme, -1e308, 1e308)
    steps = np.diff(oklab(colours.colours)[:, 0])
    assert (steps > 0).all() or (steps < 0).all()
    painted = colours.paint(np.array([-1e308, 1e308, np.nan])).tolist()
    assert painted == [colours.colours[0], colours.colours[-1], theme.grey]


def test_text_has_arials_widths():
    published = {" ": 0.278, "W": 0.944, "i": 0.222, "0": 0.556, "…": 1.0}
    assert {char: round(text.text_width(char, 1), 3) for char in published} == published


def test_wrapped_and_elided_text_fits_and_loses_nothing_unmarked():
    rng = random.Random(0)
    for _ in range(300):
        words = "".join(rng.choices(["a", "W", " ", ", ", "東", "é", "\n"], k=rng.randint(0, 60)))
        room = rng.uniform(15, 200)
        lines = text.wrap(words, room)
        assert len(lines) <= 3 and all(text.text_width(line) <= room + 0.01 for line in lines)
        assert "…" in lines[-1] or "".join("".join(lines).split()) == "".join(words.split())


def test_a_glyphs_hole_stays_open():
    step = text.text_width("O", 1)
    [corners] = outlines.polygons(Text((0, 0), "O ", step, 1, "Arial", "black"))
    path = np.array(corners) @ [1, 1j]

    def winding(x):
        return round(np.angle((np.roll(path, -1) - x) / (path - x)).sum() / (2 * np.pi))

    assert winding(step / 2) == winding(step + 0.1) == 0 and winding(0.09) != 0
    assert outlines.can_turn("東京 1") and not outlines.can_turn("القاهرة")
    assert outlines.can_outline("Привет é") and not outlines.can_outline("東京")


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (0, 1, "0.0 0.2 0.4 0.6 0.8 1.0"),
        (-2.3, 2.3, "−2 −1 0 1 2"),
        (1990, 2030, "1990 2000 2010 2020 2030"),
        (0, 45_000, "0 10,000 20,000 30,000 40,000"),
        (0, 4.5e-9, "0 1e−9 2e−9 3e−9 4e−9"),
        (3, 3, "3"),
    ],
)
def test_ticks_are_round(low, high, labels):
    assert tick_labels(round_ticks(low, high)) == labels.split()


def test_tick_labels_are_true_and_distinct_at_any_scale():
    rng = random.Random(0)
    for _ in range(500):
        low = rng.uniform(-1, 1) * 10.0 ** rng.randint(-100, 300)
        high = low + abs(low) * 10 ** rng.uniform(-9, 2)
        ticks = round_ticks(low, high, rng.uniform(1, 9))
        plain = str.maketrans({"−": "-", ",": "", "M": "e6", "B": "e9"})
        read = [float(label.translate(plain)) for label in tick_labels(ticks)]
        assert 2 <= len(set(read)) == len(ticks) <= 15
        assert read == pytest.approx(ticks, rel=0, abs=(high - low) / 1000)


SHAPES = """box ellipse circle doublecircle egg triangle invtriangle diamond trapezium house hexagon
parallelogram pentagon octagon tripleoctagon star square cylinder note tab folder plain none
record Mrecord point""".split()
LABELS = [
    "i",
    "Wide Words\nsecond line",
    DotText("\\N|b\\lc"),
    Html("<b>bold</b><br/><font point-size='20'>large</font>"),
    Html("<table><tr><td>a</td><td>bb</td></tr><tr><td>ccc ccc</td></tr></table>"),
]


def test_nodes_are_no_larger_than_measured():
    cases = itertools.product(SHAPES, LABELS, (10, 24), ("Arial", "Courier"))
    nodes = [
        Node(f"n{place}", {"shape": shape, "label": label, "fontsize": size, "fontname": font})
        for place, (shape, label, size, font) in enumerate(cases)
    ]
    drawn = [
        each for each in laid_out(Scene({"layout": "osage"}, nodes))["objects"] if "pos" in each
    ]
    too_small = [
        (node.attributes, node_size(node), extent(real)[2:])
        for node, real in zip(nodes, drawn, strict=True)
        if extent(real).width > node_size(node)[0] + 4
        or extent(real).height > node_size(node)[1] + 4
    ]
    assert not too_small


def test_the_hull_is_the_convex_hull():
    points = np.random.default_rng(0).normal(size=(200, 2)) * 50
    assert ConvexHull(hull(points, 0)).volume == pytest.approx(ConvexHull(points).volume, rel=0.01)
    faces = ConvexHull(hull(points, 5)).equations
    assert (points @ faces[:, :2].T + faces[:, 2]).max() < -3


def test_labels_of_coincident_points_do_not_overlap():
    anchors = np.tile([100.0, 100.0, 4.0], (60, 1))
    boxes = place_labels(anchors, [(40, 10)] * 60, anchors, Box(0, 0, 200, 200))
    placed = [box for box in boxes if box]
    assert 20 < len(placed) < 60 and not overlapping(placed)


def test_fair_shares():
    assert fair_shares(np.array([100, 50, 4]), 30).tolist() == [13, 13, 4]
