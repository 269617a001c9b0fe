"""Edges that follow a Bézier curve of the view's choosing. A cubic is four complex numbers."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Bools, Floats
from clang_dsl.render.geometry import Box, Point
from clang_dsl.render.items import Connector
from clang_dsl.render.scene import Edge
from clang_dsl.views.layout.measure import label_size, numeric

ARROW = 10.0  # the length of an arrowhead of size 1
STEPS = np.linspace(0, 1, 201)
#: Where along an edge its label may go, the best first.
LABEL_PLACES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.12, 0.88)


def with_arrows(edge: Edge, cubic: Floats, directed: bool) -> Connector:
    """The edge along the cubic, which is shortened to leave room for the arrowheads."""
    way = edge.attributes.get("dir", "forward" if directed else "none")
    length = ARROW * numeric(edge.attributes, "arrowsize", 1)
    length += numeric(edge.attributes, "penwidth", 1) / 2
    cubic, tips = cubic.copy(), {}
    for end, inner, arrowed in ((0, 1, "back"), (3, 2, "forward")):
        if way in (arrowed, "both"):
            tips[end] = cubic[end].real, cubic[end].imag
            cubic[[end, inner]] -= np.array([1, 0.5]) * length * unit(cubic[end] - cubic[inner])
    return Connector(edge, [(z.real, z.imag) for z in cubic], tips.get(0), tips.get(3))


def level_curve(start: Point, end: Point, turn: float) -> list[Point]:
    """An S or an arch that is horizontal at both ends. Both controls are at x = `turn`."""
    return [start, (turn, start[1]), (turn, end[1]), end]


def between_rims(cubic: Floats, tail: Box, head: Box) -> Floats:
    """The part of a cubic that lies outside the boxes at its ends."""
    path = along(cubic)
    outside = STEPS[~inside(path, tail) & ~inside(path, head.grown(1))]
    if len(outside) < 2:
        return cubic
    # The part of a cubic is the cubic through four of its points.
    points = along(cubic, np.linspace(max(outside[0] - STEPS[1], 0), outside[-1], 4))
    return np.array([[6, 0, 0, 0], [-5, 18, -9, 2], [2, -9, 18, -5], [0, 0, 0, 6]]) @ points / 6


def label_places(edge: Edge, curve: Floats) -> list[Box]:
    """Boxes for the label on both sides of the cubic, the best first."""
    width, height = label_size(edge.attributes)
    half = numeric(edge.attributes, "penwidth", 1) / 2 + 1
    options = []
    for place in LABEL_PLACES:
        at, further = along(curve, np.array([place, place + 0.01]))
        normal = 1j * unit(further - at)
        reach = half + abs(normal.real) * width / 2 + abs(normal.imag) * height / 2
        centres = at + reach * normal, at - reach * normal
        options += [Box.around(z.real, z.imag, width, height) for z in centres]
    return options


def along(cubic: Floats, steps: Floats = STEPS) -> Floats:
    rest = 1 - steps
    return np.c_[rest**3, 3 * rest**2 * steps, 3 * rest * steps**2, steps**3] @ cubic


def inside(points: Floats, box: Box) -> Bools:
    x, y = points.real, points.imag
    return (box.left < x) & (x < box.right) & (box.bottom < y) & (y < box.top)


def unit(z: complex) -> complex:
    return z / (abs(z) or 1)
