"""Turns drawn items into a scene of pinned nodes, edges, subgraphs and a background."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping

from clang_dsl.render import escape
from clang_dsl.render.emit import with_safe_links
from clang_dsl.render.geometry import Point, inches
from clang_dsl.render.items import (
    ANCHORS,
    UNMOVED,
    Anonymous,
    Connector,
    Enclosure,
    Hotspot,
    Marker,
    Translated,
)
from clang_dsl.render.scene import PLAIN, Edge, Group, Guide, Node, Scene, Text
from clang_dsl.render.xdot import Background, spell
from clang_dsl.syntax.text import Attributes, DotText, Html

PINNED: Attributes = {"layout": "nop2", "notranslate": "true", "margin": 0}
# A wholly clear shape would get no tooltip.
UNSEEN: Attributes = {"shape": "box", "style": "filled", "color": "#ffffff01", "label": ""}
TABLE_RISE = 0.75  # Graphviz sets a table's text this much above a plain label's
ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def lower(drawing: Translated, unused: Callable[[str], str]) -> Scene:
    """`unused` changes a name, if need be, into one that no object has."""
    out = _Lowering(drawing.directed, unused)
    out.add(drawing, UNMOVED)
    scene = Scene(PINNED, out.nodes, out.edges, out.groups, out.back.operations, out.directed)
    return scene._replace(guides=out.guides, turned=out.turned)


class _Lowering:
    """Where two groups use a name, the first keeps it and the second gets another."""

    def __init__(self, directed: bool, unused: Callable[[str], str]) -> None:
        self.directed, self.back = directed, Background()
        self.nodes: list[Node] = []
        self.edges: list[Edge] = []
        self.groups: list[Group] = []
        self.guides: list[Guide] = []
        self.turned: list[Text] = []
        self._unused = unused
        self._node_names: set[str] = set()
        self._group_names: set[str] = set()

    def add(self, drawing: Translated, outer: Point) -> None:
        offset = outer[0] + drawing.offset[0], outer[1] + drawing.offset[1]
        renamed: dict[str, str] = {}
        linking: list[Connector | Enclosure] = []  # these wait until every marker is named
        for item in drawing.items:
            if isinstance(item, Marker):
                self._add_marker(item, offset, renamed)
            elif isinstance(item, Text):
                self._add_text(item, offset)
            elif isinstance(item, Guide):
                self.guides.append(item._replace(offset=offset))
            elif isinstance(item, Hotspot):
                size = {"width": inches(item.box.width), "height": inches(item.box.height)}
                attributes = {**UNSEEN, **size, **item.attributes}
                self._add_node(Anonymous(), attributes, item.box.centre, offset)
            elif isinstance(item, Translated):
                self.add(item, offset)
            elif isinstance(item, Connector | Enclosure):
                linking.append(item)
            else:
                self.back.draw(item, offset)
        arrows = {"dir": "forward" if drawing.directed else "none"}
        defaults = PLAIN if drawing.directed == self.directed else arrows
        for item in linking:
            if isinstance(item, Connector):
                self._add_connector(item, offset, renamed, defaults)
            else:
                self._add_enclosure(item, offset, renamed)

    def _add_node(self, name: str, attributes: Attributes, centre: Point, offset: Point) -> str:
        if isinstance(name, Anonymous):
            name = self._unused(f"_{len(self.nodes)}")
        name = self._claim(name, self._node_names)
        self.nodes.append(Node(name, {**attributes, "pos": _position(centre, offset)}))
        return name

    def _add_text(self, text: Text, offset: Point) -> None:
        if not text.angle:
            self._add_node(Anonymous(), *_text_node(text), offset)
        elif text.angle == 90:
            self.turned.append(text._replace(at=(text.at[0] + offset[0], text.at[1] + offset[1])))
        else:
            self.back.spell_out(text, offset)

    def _add_marker(self, marker: Marker, offset: Point, renamed: dict[str, str]) -> None:
        name, attributes = marker.node
        if marker.label_at:
            attributes = {**attributes, "xlp": _position(marker.label_at, offset)}
        if name in self._node_names and not isinstance(name, Anonymous):
            attributes = _with_names({"label": name, **attributes}, {"N": name})
        if (given := self._add_node(name, attributes, marker.centre, offset)) != name:
            renamed[name] = given

    def _add_connector(
        self, item: Connector, offset: Point, renamed: Mapping[str, str], defaults: Attributes
    ) -> None:
        tail, head, attributes = item.edge
        if tail in renamed or head in renamed:
            both = tail + ("->" if self.directed else "--") + head
            attributes = _with_names(attributes, {"T": tail, "H": head, "E": both})
        attributes = {**defaults, **attributes}
        if item.label_at:
            attributes["lp"] = _position(item.label_at, offset)
        if item.controls:
            tips = ("s", item.tail_tip), ("e", item.head_tip)
            marks = "".join(f"{end},{_position(tip, offset)} " for end, tip in tips if tip)
            attributes["pos"] = DotText(marks + spell(item.controls, offset, ","))
        self.edges.append(Edge(renamed.get(tail, tail), renamed.get(head, head), attributes))

    def _add_enclosure(self, item: Enclosure, offset: Point, renamed: Mapping[str, str]) -> None:
        (name, members, attributes, inner), box = item
        if box:
            corners = f"{_position(box[:2], offset)},{_position(box[2:], offset)}"
            attributes = {**attributes, "bb": DotText(corners)}
            name = name and self._claim(name, self._group_names)
        self.groups.append(Group(name, [renamed.get(it, it) for it in members], attributes, inner))

    def _claim(self, name: str, taken: set[str]) -> str:
        while name in taken:
            name = self._unused(f"{name}_")
        taken.add(name)
        return name


def _position(point: Point, offset: Point) -> DotText:
    return DotText(spell([point], offset, ","))


def _text_node(text: Text) -> tuple[Attributes, Point]:
    """The attributes and the centre of a node that shows only this text."""
    # A node wider than its text keeps the anchor exact, whichever font is found.
    outer = math.ceil(1.12 * text.width + 2)
    end = escape.LINE_ENDS[text.anchor]
    label: str = DotText((end or "\\n").join(map(escape.label, text.text.split("\n"))) + end)
    if text.bold:
        align = ALIGNMENTS[text.anchor]
        cell = f'<td width="{outer}" align="{align}"><b>{escape.html(text.text)}</b></td>'
        label = Html(f'<table border="0" cellpadding="0" cellspacing="0"><tr>{cell}</tr></table>')
    attributes: Attributes = {
        "label": label,
        "shape": "none",
        "margin": 0,
        "width": inches(outer),
        "height": 0,
        "fontname": text.font,
        "fontsize": text.size,
        "fontcolor": text.colour,
        **({"tooltip": text.tooltip} if text.tooltip else {}),
    }
    x, y = text.at
    return attributes, (x + (0.5 - ANCHORS[text.anchor]) * outer, y - TABLE_RISE * text.bold)


def _with_names(attributes: Attributes, names: Mapping[str, str]) -> Attributes:
    """Spells out `\\N` and the like, which would otherwise show a node's new name."""

    def filled(key: str, value: DotText | Html) -> str:
        spelled = escape.html if isinstance(value, Html) else escape.for_attribute(key)
        parts = re.split(r"(\\.)", value)
        parts[1::2] = [spelled(names[it[1]]) if it[1] in names else it for it in parts[1::2]]
        return type(value)("".join(parts))

    return {
        key: filled(key, value) if isinstance(value, DotText | Html) else value
        for key, value in with_safe_links(attributes, names).items()
    }
