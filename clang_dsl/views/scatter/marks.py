"""Objects as markers with names beside them, for `scatter` and `steps`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.render.geometry import INCH, Box, inches
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.layout.labelling import leader, place_labels
from clang_dsl.views.layout.measure import SLACK, label_size, node_size
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.memberships import shared_fill
from clang_dsl.views.style.theme import lightness, translucent

#: Widths at which the markers look as heavy as a circle of width 1.
WEIGHTS = {"circle": 1.0, "square": 0.9, "pentagon": 1.12, "hexagon": 1.1}
POINTED = 1.28
WIDEST_NAME = 150.0
LONGEST_LEADER = 35.0  # in print, a name that was not asked for is better left out than far off
MOST_LABELS = 300
FINE_RADIUS = 2.6  # smaller markers have no rim
PALE = 0.15  # a lightness this near to the paper's
SIZING = ("shape", "width", "height", "regular", "peripheries")


class Marks:
    """Collects the markers of one plot. A styled label goes beside its marker, not inside it."""

    def __init__(self, canvas: Canvas, appearance: Appearance, radius: float, named: bool) -> None:
        self.canvas = canvas
        self.appearance = appearance
        self.radius = radius
        self.named = named
        self._bases: dict[int, dict[str, str | float]] = {}

    def node(self, row: int, number: int, **extra: str | float) -> Node:
        """The styled marker of an object, in the colour of cluster `number`."""
        if number not in self._bases:
            self._bases[number] = self._base(number)
        base = {**self._bases[number], "tooltip": self.appearance.tooltip(row), **extra}
        if self.named:
            base["label"] = self.canvas.elide(
                self.appearance.identity(row),
                min(WIDEST_NAME, self.canvas.room.width / 4),
                SMALL_SIZE,
            )
        name, styled = self.canvas.look.node(row, base)
        if styled["color"] is not base["color"] and styled["fillcolor"] is base["fillcolor"]:
            styled = {**styled, "fillcolor": styled["color"]}  # as in DOT; a rim would hardly show
        return Node(name, styled)

    def coloured(self, row: int, colour: str) -> Node:
        """The marker of an object whose colour is not its cluster's. A pale one gets a rim."""
        theme = self.canvas.theme
        is_pale = abs(lightness(colour) - lightness(theme.paper)) < PALE
        rim: Attributes = {"color": theme.grey, "penwidth": 0.3} if is_pale else {}
        width = round(2 * self.radius / INCH, 3)
        return self.node(row, 1, shape="circle", width=width, fillcolor=colour, **rim)

    def wedges(self, memberships: Floats, radius: float) -> Attributes:
        """What makes a marker a pie. Pass the node through `fitted_fill`."""
        fill = shared_fill(memberships, self.appearance.colour)
        shares = {"style": "wedged", "fillcolor": fill} if fill else {}
        return {"shape": "circle", "width": inches(2 * radius), **shares}

    def draw(self, nodes: Sequence[Node], points: Floats, area: Box, others: Floats) -> int:
        """Place the markers, and their labels inside `area` and clear of the points `others`.

        Gives the number of labels for which there was no room.
        """
        bare = [Node(name, _without_labels(attributes)) for name, attributes in nodes]
        sizes = _sizes(bare)
        circles = np.c_[points, np.max(sizes, axis=1) / 2]
        wanted = [index for index, node in enumerate(nodes) if _label(node) != ""]
        tried = wanted[:MOST_LABELS]
        obstacles = np.vstack([circles, np.c_[others, np.full(len(others), 7.0)]])
        label_sizes = [_label_size(nodes[index]) for index in tried]
        reach = LONGEST_LEADER if self.named and self.canvas.room.is_set else 0
        boxes = place_labels(circles[tried], label_sizes, obstacles, area, reach) if tried else []
        label_centres = {}
        for index, box in zip(tried, boxes, strict=True):
            if box:
                label, label_centres[index] = {"xlabel": _label(nodes[index])}, box.centre
                bare[index] = Node(bare[index].name, {**bare[index].attributes, **label})
                self.canvas.cover(box)
                x, y, radius = circles[index]
                if line := leader(x, y, radius, box):
                    self.canvas.line(line, self.canvas.theme.rule, 0.5)
        for index, (x, y) in enumerate(points.tolist()):
            self.canvas.place(bare[index], x, y, sizes[index], label_centres.get(index))
        return len(wanted) - sum(box is not None for box in boxes)

    def _base(self, number: int) -> dict[str, str | float]:
        theme, fine = self.canvas.theme, self.radius < FINE_RADIUS
        colour, shape = self.appearance.colour(number), self.appearance.marker(number)
        radius = self.radius * (1 if number else 0.75)
        return {
            "label": "",
            "shape": shape,
            "regular": "true",
            "width": round(2 * radius * WEIGHTS.get(shape, POINTED) / INCH, 3),
            "style": "filled",
            "fillcolor": translucent(colour, 0.7) if fine and colour[:1] == "#" else colour,
            "color": theme.paper,
            "penwidth": 0 if fine else 0.6,
            "fontname": self.canvas.font,
            "fontsize": SMALL_SIZE,
            "fontcolor": theme.ink,
        }


def marker_radius(count: int) -> float:
    return float(np.interp(np.log10(max(count, 1)), [1.3, 2.2, 3, 3.7], [4.6, 3.7, 2.7, 1.7]))


def _label(node: Node) -> str | float:
    return node.attributes.get("xlabel") or node.attributes["label"]


def _label_size(node: Node) -> tuple[float, float]:
    width, height = label_size({**node.attributes, "label": _label(node)}, node.name)
    return width / SLACK + 3, height * 0.9


def _without_labels(attributes: Attributes) -> Attributes:
    return {**{key: value for key, value in attributes.items() if key != "xlabel"}, "label": ""}


def _sizes(nodes: Sequence[Node]) -> list[tuple[float, float]]:
    """Thousands of markers have only a few sizes between them."""
    kinds = [tuple(map(node.attributes.get, SIZING)) for node in nodes]
    sizes = {kind: node_size(node) for kind, node in dict(zip(kinds, nodes, strict=True)).items()}
    return [sizes[kind] for kind in kinds]
