"""The marks of constraints, measured on the shapes that Graphviz draws."""

from itertools import combinations, product

import numpy as np
import pytest

from clang_dsl.views.drawing.curves import along
from tests.views.placed import Figure, extent

LAYOUTS = ["", "rankdir=TB", "layout=neato", "layout=fdp", "layout=circo"]
SHAPES = ["box", "circle", "record", "ellipse"]


def outline(operations, kinds="bBpPeEL"):
    """Points along the lines of these xdot operations, as complex numbers."""
    points = [np.zeros(0)]
    for it in (it for it in operations if it["op"] in kinds):
        if "rect" in it:
            x, y, across, down = it["rect"]
            turn = np.linspace(0, 2 * np.pi, 40)
            points.append(x + across * np.cos(turn) + 1j * (y + down * np.sin(turn)))
            continue
        z = np.array(it["points"]) @ [1, 1j]
        if it["op"] in "bB":
            points += [along(z[at : at + 4]) for at in range(0, len(z) - 3, 3)]
        else:
            points.append(np.linspace(z, np.roll(z, 1), 12).ravel())
    return np.concatenate(points)


def gap(a, b):
    return np.abs(a[:, None] - b).min(initial=np.inf)


def collisions(figure):
    """Each mark that touches another edge's line, arrowhead or mark, or that misses its node."""
    edges, found = figure.graph["edges"], []
    parts = ("_draw_", "_hdraw_", "_tdraw_")
    inks = [outline([op for part in parts for op in edge.get(part, ())]) for edge in edges]
    for at, edge in enumerate(edges):
        if edge.get("class") == "constraint":
            others = np.concatenate(inks[:at] + inks[at + 1 :])
            for part, name in zip(("_tdraw_", "_hdraw_"), figure.edges[at], strict=True):
                if gap(outline(edge[part], "pPeE"), others) < 1:
                    found.append(f"the mark on {name} touches an edge")
                if gap(outline(edge[part]), outline(figure.nodes[name]["_draw_"])) > 3:
                    found.append(f"the mark on {name} misses it")
    return found


def constrained(seed, arrow, most=14):
    """A random graph in two groups, with constraints beside its edges and away from them."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(6, most))
    pairs = [(node, int(rng.integers(node))) for node in range(1, n)]
    pairs += [tuple(rng.permutation(n)[:2]) for _ in range(n // 3)]
    lines = [f"n{a} {arrow} n{b}" for a, b in pairs]
    free = [it for it in combinations(range(n), 2) if not set(it) & set(pairs[0] + pairs[-1])]
    for kind, (a, b) in zip(
        ["cannotlink", "mustlink", rng.choice(["mustlink", "cannotlink"])],
        [pairs[0], pairs[-1], free[rng.integers(len(free))]],
        strict=True,
    ):
        lines.append(f"{kind} n{a}, n{b} weight={rng.choice([0.001, 5])}")
    return "\n".join(lines) + "\ncluster cosc c=2\n"


CASES = list(product(LAYOUTS, ["->", "--"], ["", 'width="183mm"']))


@pytest.mark.parametrize("seed", range(len(CASES)))
def test_marks_touch_no_edge(seed):
    layout, arrow, size = CASES[seed]
    shape = SHAPES[(seed + seed // 4) % len(SHAPES)]
    figure = Figure(f"{layout}\n{size}\nnode [shape={shape}]\n{constrained(seed, arrow)}")
    assert sum(it.get("class") == "constraint" for it in figure.graph["edges"]) == 3
    assert not collisions(figure)


def test_must_links_that_follow_from_others_are_counted_and_not_drawn():
    figure = Figure("data karate; mustlink 4, 5, 6, 10, 16; cluster cosc c=2")
    assert sum(it.get("class") == "constraint" for it in figure.graph["edges"]) == 4
    assert "10 of 10 constraints hold; 4 are drawn" in figure.text


def test_the_line_of_a_constraint_goes_around_other_nodes():
    figure = Figure("a -> b -> c -> d -> e -> f; cannotlink a, f; mustlink a, c; cluster cosc c=2")
    assert not collisions(figure)
    for edge, ends in zip(figure.graph["edges"], figure.edges, strict=True):
        line = outline(edge["_draw_"])
        for box in (extent(node) for name, node in figure.objects.items() if name not in ends):
            x, y = line.real, line.imag
            assert not ((box.left < x) & (x < box.right) & (box.bottom < y) & (y < box.top)).any()
