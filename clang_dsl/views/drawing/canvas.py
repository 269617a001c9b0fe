"""A figure whose every part the view places itself."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from clang_dsl.render import escape
from clang_dsl.render.scene import Edge, Group, Node, Scene
from clang_dsl.syntax.text import Attributes, DotText, Html
from clang_dsl.views.drawing import outlines
from clang_dsl.views.drawing.backdrop import Backdrop, spell
from clang_dsl.views.drawing.geometry import Box, Point
from clang_dsl.views.drawing.measure import INCH, node_size
from clang_dsl.views.drawing.page import MARGIN, PAGE_WIDTH, caption, font_of, page_attributes
from clang_dsl.views.drawing.text import (
    ELLIPSIS,
    LINE,
    SMALL_SIZE,
    TEXT_SIZE,
    elide,
    text_height,
    text_width,
    wrap,
)
from clang_dsl.views.style.theme import theme_of

if TYPE_CHECKING:
    from clang_dsl.data.results.clustering import Clustering
    from clang_dsl.views.style.look import Look

#: How much of a text lies before its anchor, and how DOT and HTML labels say so.
ANCHORS = {
    "start": (0.0, "\\l", "left"),
    "middle": (0.5, "", "center"),
    "end": (1.0, "\\r", "right"),
}
# A wholly clear shape would get no tooltip.
UNSEEN: Attributes = {"shape": "box", "style": "filled", "color": "#ffffff01", "label": ""}
PLACES = ("pos", "lp", "xlp", "head_lp", "tail_lp")  # those of an earlier layout mean nothing here


class Canvas(Backdrop):
    """Units are points, y grows upwards, and any coordinates will do: the page fits the drawing.

    From back to front: the backdrop's shapes, boxes, edges, then nodes and text in order.
    """

    def __init__(self, clustering: Clustering, look: Look) -> None:
        super().__init__()
        self.clustering = clustering
        self.look = look
        self.theme = theme_of(look)
        self.font = font_of(look)
        self.nodes: list[Node] = []
        self.edges: list[Edge] = []
        self.groups: list[Group] = []

    def width(self, text: str, size: float = TEXT_SIZE, bold: bool = False) -> float:
        return text_width(text, size, self.font, bold)

    def elide(self, text: str, room: float, size: float = TEXT_SIZE, bold: bool = False) -> str:
        return elide(text, room, size, self.font, bold)

    def wrap(
        self, text: str, room: float, size: float = TEXT_SIZE, bold: bool = False, most: int = 3
    ) -> list[str]:
        return wrap(text, room, size, self.font, bold, most)

    def place(self, node: Node, x: float, y: float, size: Point | None = None) -> None:
        """Centre a node on (x, y). Pass its `node_size` if that is at hand."""
        self.cover(Box.around(x, y, *(size or node_size(node))))
        self.nodes.append(Node(node.name, {**node.attributes, "pos": _position([(x, y)])}))

    def furniture(self, attributes: Attributes) -> Node:
        """A node that stands for no object, still to be placed."""
        return Node(self.look.unused(f"_{len(self.nodes)}"), attributes)

    def connect(self, edge: Edge, path: Sequence[Point] = ()) -> None:
        """An edge along a path of straight pieces, or else straight between its nodes' rims."""
        attributes = {key: value for key, value in edge.attributes.items() if key not in PLACES}
        if path:
            controls = [point for a, b in pairwise(path) for point in (a, b, b)]
            attributes["pos"] = _position([path[0], *controls])
        self.edges.append(edge._replace(attributes=attributes))

    def enclose(self, group: Group, box: Box) -> None:
        """Draw a group, whose name starts with `cluster`, as this box. Its label goes on top."""
        self.cover(box)
        corners = DotText(spell([box[:2]], ",") + "," + spell([box[2:]], ","))
        self.groups.append(group._replace(attributes={**group.attributes, "bb": corners}))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = TEXT_SIZE,
        anchor: str = "start",
        colour: str | None = None,
        bold: bool = False,
        room: float = math.inf,
        lines: int = 1,
    ) -> Box:
        """One line, with its `start`, `middle` or `end` at x and its middle at y. Gives its box.

        Text wider than `room` is wrapped onto more `lines` if it may be. What still does not fit
        is elided, and the whole text becomes a tooltip.
        """
        rows = self.wrap(text, room, size, bold, lines)
        shown = "\n".join(rows)
        share, justify, align = ANCHORS[anchor]
        width = self.width(shown, size, bold)
        box = Box.below(x - share * width, y + size * LINE / 2, width, text_height(shown, size))
        if not shown.strip():
            return box
        # A node wider than its text keeps the anchor exact, whichever font is found.
        outer = math.ceil(1.12 * width + 2)
        label: str = DotText((justify or "\\n").join(map(escape.label, rows)) + justify)
        if bold:
            cell = f'<td width="{outer}" align="{align}"><b>{escape.html(shown)}</b></td>'
            label = Html(
                f'<table border="0" cellpadding="0" cellspacing="0"><tr>{cell}</tr></table>'
            )
        attributes: dict[str, str | float] = {
            "label": label,
            "shape": "none",
            "margin": 0,
            "width": round(outer / INCH, 3),
            "height": 0,
            "fontname": self.font,
            "fontsize": size,
            "fontcolor": colour or self.theme.ink,
        }
        if shown != text and ELLIPSIS in shown:
            attributes["tooltip"] = text
        self.place(self.furniture(attributes), x + (0.5 - share) * outer, box.centre[1], (0, 0))
        self.cover(box)
        return box

    def rotated_text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = TEXT_SIZE,
        anchor: str = "start",
        room: float = math.inf,
    ) -> None:
        """Like `text`, but reading upwards. It is always in the bundled font, as outlines.

        Characters that the font lacks stand upright, and the text then reads downwards.
        """
        shown = elide(text, room, size)
        length = text_width(shown, size)
        bottom = y - ANCHORS[anchor][0] * length
        self.hotspot(Box.below(x - size / 2, bottom + length, size, length), text)
        upwards = outlines.can_outline(shown)
        pen, along = (complex(x, bottom), 1j) if upwards else (complex(x, bottom + length), -1j)
        for piece in [shown] if upwards else shown:
            advance = along * text_width(piece, size)
            if not outlines.can_outline(piece):
                middle = pen + advance / 2
                self.text(middle.real, middle.imag, piece, size=size, anchor="middle")
            elif len(corners := pen + along * size * outlines.outline(piece)):
                self.polygon(np.c_[corners.real, corners.imag].tolist(), self.theme.ink)
            pen += advance

    def hotspot(self, box: Box, tooltip: str | float = "", **more: str | float) -> None:
        """Give part of the backdrop a tooltip, or a `URL` and the like."""
        size = {"width": round(box.width / INCH, 3), "height": round(box.height / INCH, 3)}
        node = self.furniture({**UNSEEN, **size, "tooltip": tooltip, **more})
        self.place(node, *box.centre, (box.width, box.height))

    def keep_clear(self, box: Box) -> None:
        """Have the edges that Graphviz routes go around this part of the figure."""
        self.hotspot(box, style="invis")

    def finish(self, description: str, *notes: str, directed: bool = False) -> Scene:
        """The scene. `notes` are sentences for the caption, such as what was left out."""
        drawn = self.bounds
        if text := caption(self.clustering, *notes):
            room, y, muted = min(max(drawn.width, 320), 760), drawn.bottom - 17, self.theme.muted
            self.text(drawn.left, y, text, size=SMALL_SIZE, colour=muted, room=room, lines=8)
        attributes = page_attributes(self.look)
        attributes.update(layout="nop2", notranslate="true", margin=0)
        if "label" in self.look.graph:
            self.rectangle(self.bounds.grown(4), None)  # air between the title and the figure
        if self.bounds.width > PAGE_WIDTH - 4 * MARGIN:
            attributes["size"] = f"{(PAGE_WIDTH - 2 * MARGIN) / INCH:.1f},1000"
        return Scene(
            attributes,
            self.nodes,
            self.edges,
            self.groups,
            self.operations,
            directed,
            description=description,
        )


def _position(points: Sequence[Point]) -> DotText:
    return DotText(spell(points, ","))
