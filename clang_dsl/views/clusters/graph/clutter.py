"""A map of what is drawn where, for finding clear places in a figure. Places are complex."""

from __future__ import annotations

from functools import cache

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.render.emit import RECORD_SHAPES
from clang_dsl.render.geometry import Box
from clang_dsl.render.items import ANCHORS, Connector, Enclosure, Marker, Text
from clang_dsl.views.drawing.curves import along
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.layout.measure import BOXES, label_size
from clang_dsl.views.layout.text import text_height

#: How bad it is to cover a box's frame, an edge's line, and text or an arrowhead.
FRAME, LINE, SOLID = 1, 8, 96
BORDER = 10  # of solid cells; more than any radius that is asked for
ARROW_RADIUS = 2.0
TITLE_INSET = 8.0, 4.0


class Clutter:
    """It has a cell for each square point. All that lies outside the panel counts as solid."""

    def __init__(self, panel: Panel) -> None:
        page = panel.bounds.grown(2 + BORDER)
        self._origin, self._shape = (
            complex(page.left, page.bottom),
            (int(page.width), int(page.height)),
        )
        cells = np.full(self._shape, SOLID, np.uint8)
        cells[BORDER:-BORDER, BORDER:-BORDER] = 0
        self._cells = cells.ravel()
        for item in panel.items:
            if isinstance(item, Connector):
                self.add_edge(item)
            elif isinstance(item, Marker):
                places = _grid(Box.around(*item.centre, *item.size))
                away = places - complex(*item.centre)
                self.add(places[np.abs(away) < np.abs(to_rim(item, np.angle(away))) - 1.5], SOLID)
            elif isinstance(item, Enclosure) and item.box:
                self.add_box(title_box(item))
                corners = np.array(item.box.corners) @ [1, 1j]
                count = int(max(item.box.width, item.box.height)) + 2
                self.add(np.linspace(corners, np.roll(corners, 1), count), FRAME)
            elif isinstance(item, Text):
                x = item.at[0] + (0.5 - ANCHORS[item.anchor]) * item.width
                height = text_height(item.text, item.size)
                self.add_box(Box.around(x, item.at[1], item.width, height))

    def add(self, places: Floats, weight: int) -> None:
        cells = self._cells_of(places)
        self._cells[cells] = np.maximum(self._cells[cells], weight)

    def add_box(self, box: Box) -> None:
        self.add(_grid(box), SOLID)

    def add_edge(self, item: Connector) -> None:
        if not item.controls or "invis" in str(item.edge.attributes.get("style")):
            return
        self.add(points_of(item), LINE)
        for end, tip in (item.controls[0], item.tail_tip), (item.controls[-1], item.head_tip):
            if tip:
                shaft = np.linspace(complex(*end), complex(*tip), 8)
                self.add(shaft[:, None] + _disc(ARROW_RADIUS), SOLID)
        if item.label_at:
            self.add_box(Box.around(*item.label_at, *label_size(item.edge.attributes)))

    def near(self, places: Floats, radius: float) -> Floats:
        """For each place, the worst thing within `radius`, where a line is 1."""
        disc, cells = _disc(radius), self._cells_of(places)
        offsets = (disc.real * self._shape[1] + disc.imag).astype(int)
        return self._cells[np.add.outer(offsets, cells)].max(axis=0) / LINE

    def within(self, box: Box) -> int:
        return int(self._cells[self._cells_of(_grid(box))].sum())

    def _cells_of(self, places: Floats) -> Ints:
        z, (width, height) = places - self._origin, self._shape
        x = z.real.clip(BORDER - 1, width - BORDER).astype(int)
        return x * height + z.imag.clip(BORDER - 1, height - BORDER).astype(int)


def to_rim(node: Marker, angles: Floats) -> Floats:
    """From a node's centre to its outline, which is taken for a box, a diamond or an ellipse."""
    shape, style = (str(node.node.attributes.get(key)) for key in ("shape", "style"))
    power = 1 if "diamond" in shape else 2
    if shape in BOXES:
        power = 5 if "rounded" in style or shape == RECORD_SHAPES[1] else 40
    across, down = np.maximum(node.size, 1) / 2
    reach = (np.abs(np.cos(angles)) / across) ** power + (np.abs(np.sin(angles)) / down) ** power
    return np.exp(1j * angles) / reach ** (1 / power)


def title_box(enclosure: Enclosure) -> Box:
    """Where Graphviz puts a box's label."""
    attributes, box = enclosure.group.attributes, enclosure.box
    assert box
    width, height = label_size(attributes)
    side, level = (str(attributes.get(key))[:1] for key in ("labeljust", "labelloc"))
    room = box.width - 2 * TITLE_INSET[0] - width
    left = box.left + TITLE_INSET[0] + room * {"l": 0, "r": 1}.get(side, 0.5)
    top = box.bottom + TITLE_INSET[1] + height if level == "b" else box.top - TITLE_INSET[1]
    return Box.below(left, top, width, height)


def points_of(connector: Connector) -> Floats:
    """Places along an edge's line, about a point apart."""
    controls = np.array([complex(*at) for at in connector.controls])
    cubics = (controls[at : at + 4] for at in range(0, len(controls) - 3, 3))
    lines = (along(it, np.linspace(0, 1, 2 + int(np.abs(np.diff(it)).sum()))) for it in cubics)
    return np.concatenate([[], *lines])


def _grid(box: Box) -> Floats:
    return (np.arange(box.left, box.right)[:, None] + 1j * np.arange(box.bottom, box.top)).ravel()


@cache
def _disc(radius: float) -> Floats:
    square = _grid(Box(0, 0, 2 * int(radius) + 1, 2 * int(radius) + 1)) - int(radius) * (1 + 1j)
    return square[np.abs(square) <= radius]
