"""The room that Graphviz will give a styled node or label, in points. Estimates err on the large
side, so what is placed by them does not overlap."""

from __future__ import annotations

import math
import re
from itertools import zip_longest

from clang_dsl.data.labels import as_read
from clang_dsl.render.geometry import INCH, inches
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import Attributes, DotText, Html
from clang_dsl.views.layout.text import text_height, text_width

SLACK = 1.08  # Graphviz rounds each glyph to whole pixels

BOXES = frozenset(
    "box rect rectangle square Msquare none plain plaintext underline note tab folder box3d"
    " component record Mrecord".split()
)
REGULAR = frozenset("circle doublecircle Mcircle square Msquare star".split())
#: How much larger than its label a shape is. Those not named here are no worse than a diamond.
GROWTH = {
    **dict.fromkeys(BOXES, 1.0),
    **dict.fromkeys(("ellipse", "oval", "circle", "doublecircle", "Mcircle", "cylinder"), 1.42),
    **dict.fromkeys(("hexagon", "septagon", "octagon", "pentagon"), 1.76),
    **dict.fromkeys(("triangle", "invtriangle"), 2.85),
    "parallelogram": 2.2,
    "star": 4.4,
}
RESIZABLE = ("box", "rect", "rectangle", "ellipse", "oval", "circle")
RINGS = {"doublecircle": 2, "doubleoctagon": 2, "tripleoctagon": 3}


def node_size(node: Node) -> tuple[float, float]:
    """The width and height of a node, whatever its shape, font and label."""
    attributes = node.attributes
    shape = str(attributes.get("shape", "ellipse"))
    regular = shape in REGULAR or _is_true(attributes.get("regular"))
    width, height = (INCH * numeric(attributes, key, 0) for key in ("width", "height"))
    if shape == "point":
        width = height = min(width or math.inf, height or math.inf) if width or height else 3.6
    elif regular:
        width = height = max(width, height) or INCH / 2
    elif shape != "plain":
        width, height = width or 0.75 * INCH, height or 0.5 * INCH
    if shape != "point" and not _is_true(attributes.get("fixedsize")):
        inner_width, inner_height = _padded_label(node, shape)
        growth = GROWTH.get(shape, 2.05)
        width, height = max(width, growth * inner_width), max(height, growth * inner_height)
        if regular:
            width = height = max(width, height)
    rings = 8 * max(numeric(attributes, "peripheries", RINGS.get(shape, 1)) - 1, 0)
    return width + rings, height + rings


def resized(node: Node, **size: float) -> Node:
    """The node with its `width` or `height` set as measured, so that gaps come out even.

    A size that the user chose is kept.
    """
    attributes = node.attributes
    chosen = any(isinstance(attributes.get(key), str) for key in size)
    if chosen or attributes["shape"] not in RESIZABLE or "peripheries" in attributes:
        return node
    return Node(node.name, {**attributes, **{key: inches(size[key]) for key in size}})


def label_size(attributes: Attributes, name: str = "") -> tuple[float, float]:
    """The width and height of the `label` of a node or a box. `name` is a node's name."""
    size = numeric(attributes, "fontsize", 14)
    font = str(attributes.get("fontname", "Times"))
    if isinstance(label := attributes.get("label"), Html):
        return _html_size(label, name, size, font)
    text = label_text(attributes, name)
    return (SLACK * text_width(text, size, font), text_height(text, size)) if text else (0.0, 0.0)


def label_text(attributes: Attributes, name: str = "") -> str:
    """The label as it will read, without escapes or markup."""
    return as_read(attributes.get("label", name), name)


def numeric(attributes: Attributes, key: str, default: float) -> float:
    """An attribute that Graphviz reads as a size."""
    return _size(attributes.get(key), default)


def _size(value: str | float | None, default: float) -> float:
    try:
        size = default if value is None else float(value)
    except ValueError:
        return default
    return size if 0 <= size < 1e5 else default


def _is_true(value: str | float | None) -> bool:
    return str(value).lower() in ("true", "yes", "1")


def _padded_label(node: Node, shape: str) -> tuple[float, float]:
    width, height = label_size(node.attributes, node.name)
    if not width or shape == "plain":
        return width, height
    across, _, down = str(node.attributes.get("margin", "0.111,0.056")).partition(",")
    fields = 1
    if shape.endswith("record") and isinstance(label := node.attributes.get("label"), DotText):
        fields += label.count("|")
        height *= fields if "{" in label else 1
    margins = 2 * INCH * fields
    return width + margins * _size(across, 0.111), height + margins * _size(down or across, 0.056)


def _html_size(label: Html, name: str, size: float, font: str) -> tuple[float, float]:
    """A table's cells are lines of text, each in the largest font that it uses."""
    around = 2 * _largest("cellpadding", label, 2) + _largest("cellspacing", label, 2)
    around = around + 2 * _largest("border", label, 1) if "<td" in label.lower() else 0

    def cell_size(cell: str) -> tuple[float, float]:
        text, largest = label_text({"label": Html(cell)}, name), _largest("point-size", cell, size)
        if not re.search("(?i)<td[^>]*><font", cell):
            largest = max(size, largest)
        width = SLACK * text_width(text, largest, font, "<b>" in cell.lower()) + around
        height = (text_height(text, largest) if text else 0) + around
        return max(width, _largest("width", cell, 0)), max(height, _largest("height", cell, 0))

    rows = [re.split("(?i)</td>", row)[:-1] for row in re.split("(?i)</tr>", label)]
    table = [list(map(cell_size, row)) for row in rows if row] or [[cell_size(label)]]
    columns = zip_longest(*table, fillvalue=(0, 0))
    frames = around * label.lower().count("<table")
    return (
        frames + sum(max(width for width, _ in column) for column in columns),
        frames + sum(max(height for _, height in row) for row in table),
    )


def _largest(attribute: str, markup: str, default: float) -> float:
    return max(map(float, re.findall(rf"(?i){attribute}=.(\d+\.?\d*)", markup)), default=default)
