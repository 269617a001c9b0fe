"""What a view draws on when it places every part of the figure itself."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render import outlines
from clang_dsl.render.geometry import Box, Point
from clang_dsl.render.items import (
    ANCHORS,
    PLACES,
    UNMOVED,
    Anonymous,
    Connector,
    Enclosure,
    Hotspot,
    Marker,
    Translated,
)
from clang_dsl.render.scene import PLAIN, Edge, Group, Guide, Node, Text
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing.backdrop import Backdrop
from clang_dsl.views.drawing.panel import Legend, Panel, caption_notes
from clang_dsl.views.drawing.whereabouts import Finder, of_items
from clang_dsl.views.layout.measure import node_size
from clang_dsl.views.layout.text import (
    ELLIPSIS,
    FONT,
    LINE,
    TEXT_SIZE,
    elide,
    text_height,
    text_width,
    wrap,
)
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.theme import as_hex, font_of, theme_of

FULL_LINE = 0.7  # the share of a line that wrapped text surely fills


class Canvas(Backdrop):
    """Records items. Any coordinates will do, as the page is fitted around the drawing."""

    def __init__(self, clustering: Clustering, look: Look, places_legends: bool = False) -> None:
        super().__init__()
        self.clustering = clustering
        self.look = look
        self.theme = theme_of(look)
        self.font = font_of(look)
        self.room = look.room
        self.connectors: list[Connector] = []
        #: On a page of a set size, a view's legends are gathered here, and the page places them.
        self.defers_legends = self.room.is_set and not places_legends
        self.legends: list[Legend] = []
        self.plot: Box | None = None
        #: These say where the objects are that have no marker: binned, folded or sampled out.
        self.finders: list[Finder] = []

    def width(self, text: str, size: float = TEXT_SIZE, bold: bool = False) -> float:
        return text_width(text, self.room.font_size(size), self.font, bold)

    def elide(self, text: str, room: float, size: float = TEXT_SIZE, bold: bool = False) -> str:
        return self.look.elide(text, room, self.room.font_size(size), self.font, bold)

    def wrap(
        self, text: str, room: float, size: float = TEXT_SIZE, bold: bool = False, most: int = 3
    ) -> list[str]:
        size = self.room.font_size(size)
        lines = wrap(text, room, size, self.font, bold, most)
        if ELLIPSIS not in lines[-1]:
            return lines
        whole = room if most == 1 else FULL_LINE * room * most
        short = self.look.elide(text, whole, size, self.font, bold)
        is_name = short != elide(text, whole, size, self.font, bold)
        return wrap(short if is_name else self.look.brief(text), room, size, self.font, bold, most)

    def place(
        self,
        node: Node,
        x: float,
        y: float,
        size: Point | None = None,
        label_at: Point | None = None,
    ) -> None:
        """Centre a node on (x, y). Passing its `node_size` saves measuring it again."""
        size = size or node_size(node)
        self.cover(Box.around(x, y, *size))
        self.items.append(Marker(node, (x, y), size, self.look.rows.get(node.name), label_at))

    def decoration(self, attributes: Attributes) -> Node:
        """A node that stands for no object, such as a star. Place it before making the next."""
        name = Anonymous(self.look.unused(f"_{len(self.items)}"))
        return Node(name, self.look.sized(attributes))

    def connect(self, edge: Edge, path: Sequence[Point] = ()) -> None:
        """An edge along a path of straight pieces, or else straight between its nodes' rims."""
        # Positions that came with the input belong to an earlier layout.
        attributes = {key: value for key, value in edge.attributes.items() if key not in PLACES}
        controls = [*path[:1], *(point for a, b in pairwise(path) for point in (a, b, b))]
        self.connectors.append(Connector(edge._replace(attributes=attributes), controls))

    def enclose(self, group: Group, box: Box) -> None:
        """Draw a group, whose name starts with `cluster`, as this box. Its label goes on top."""
        self.cover(box)
        if not group.members:  # Graphviz draws no empty box
            anchor = self.decoration({"shape": "point", "style": "invis", "width": 0.01})
            self.place(anchor, *box.centre)
            group = group._replace(members=[anchor.name])
        self.items.append(Enclosure(group, box))

    def include(self, panel: Panel, offset: Point = UNMOVED) -> None:
        """Draw a whole panel, moved by `offset`. Its notes and settings are left to the caller."""
        self.cover(panel.bounds.moved(*offset))
        self.items.append(Translated(panel.items, offset, panel.directed))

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
        size = self.room.font_size(size)
        shown = "\n".join(self.wrap(text, room, size, bold, lines))
        width, height = self.width(shown, size, bold), text_height(shown, size)
        box = Box.below(x - ANCHORS[anchor] * width, y + size * LINE / 2, width, height)
        if shown.strip():
            at, colour = (x, box.centre[1]), colour or self.theme.ink
            whole = text if shown != text and ELLIPSIS in shown else ""
            self.items.append(
                Text(at, shown, width, size, self.font, colour, anchor, bold, 0, whole)
            )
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
        """Like `text`, but reading upwards. It is always in the bundled font.

        Characters that the font lacks stand upright, and the text then reads downwards.
        """
        size = self.room.font_size(size)
        shown = self.look.elide(text, room, size, FONT)
        length = text_width(shown, size)
        bottom = y - ANCHORS[anchor] * length
        self.hotspot(Box.below(x - size / 2, bottom + length, size, length), text)
        ink = as_hex(self.theme.ink) or self.theme.ink  # an SVG lacks some of Graphviz's names
        if outlines.can_outline(shown):
            self.items.append(Text((x, y), shown, length, size, FONT, ink, anchor, angle=90))
            return
        top = bottom + length
        for piece in shown:
            width = text_width(piece, size)
            if outlines.can_outline(piece):
                self.items.append(Text((x, top), piece, width, size, FONT, ink, angle=-90))
            else:
                self.text(x, top - width / 2, piece, size=size, anchor="middle")
            top -= width

    def hotspot(self, box: Box, tooltip: str | float = "", **more: str | float) -> None:
        """Give part of the backdrop a tooltip, or a `URL` and the like."""
        self.cover(box)
        self.items.append(Hotspot(box, {"tooltip": tooltip, **more}))

    def keep_clear(self, box: Box) -> None:
        """Have the edges that Graphviz routes go around this part of the figure."""
        self.hotspot(box, style="invis")

    def panel(
        self, description: str, *notes: str, directed: bool = False, settings: Attributes = PLAIN
    ) -> Panel:
        """All that is drawn. `notes` are sentences for the caption, such as what was left out."""
        guide = Guide(self.clustering, [partial(of_items, self.items), *self.finders])
        items = [*self.items, *self.connectors, guide]
        sentences = caption_notes(self.clustering, notes)
        return Panel(
            items, self.bounds, description, sentences, directed, settings, self.legends, self.plot
        )
