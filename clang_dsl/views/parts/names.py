"""Objects as bare names at the end of a branch or a row, and which to name when few fit."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.render import escape
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import DotText, Html
from clang_dsl.views.parts.appearance import Appearance
from clang_dsl.views.parts.canvas import ANCHORS, Canvas
from clang_dsl.views.parts.measure import INCH, node_size

MOST_NAMES = 200  # in one column
WIDEST_NAME = 22  # in font sizes
BARE = ("none", "plaintext")
SET_SOLID = 0.88  # of a line's height: bare names need no air between them
MOST_SEARCHED = 100_000  # objects among which styled ones are looked for


class Name(NamedTuple):
    """A styled node, and the room that it takes."""

    node: Node
    width: float
    height: float


def name_size(count: int) -> float:
    """The font size for a column of so many names."""
    return round(2 * float(np.interp(count, [30, 100, MOST_NAMES], [11, 8, 6]))) / 2


def name_of(canvas: Canvas, appearance: Appearance, row: int, size: float) -> Name:
    theme, colour = canvas.theme, appearance.colour(int(canvas.clustering.labels[row]))
    name, attributes = canvas.look.node(
        row,
        {
            "label": canvas.elide(appearance.identity(row), WIDEST_NAME * size, size),
            "shape": "none",
            "margin": "0.04,0",
            "width": 0.01,
            "height": 0.01,
            "fontname": canvas.font,
            "fontsize": size,
            "tooltip": appearance.tooltip(row),
        },
    )
    is_bare = attributes["shape"] in BARE and "style" not in attributes
    if is_bare:  # with no outline, the text takes a `color`
        colours = {"fontcolor": attributes.get("color", theme.ink)}
    else:
        fill = attributes.get("color", theme.tint(colour, 0.22))
        colours = {"fontcolor": theme.ink, "color": colour, "fillcolor": fill}
    node = Node(name, {**colours, **attributes})
    width, height = node_size(node)
    return Name(node, width, height * SET_SOLID if is_bare else height + 2)


def place_name(canvas: Canvas, name: Name, x: float, y: float, anchor: str = "start") -> None:
    """With its `start`, `middle` or `end` at x, whichever font is found."""
    share, justify, _ = ANCHORS[anchor]
    attributes = {**name.node.attributes, "width": round(name.width / INCH, 3)}
    label = attributes["label"]
    if attributes["shape"] in BARE and not isinstance(label, Html):
        text = label if isinstance(label, DotText) else escape.label(str(label))
        attributes["label"] = DotText(text if text.endswith(("\\l", "\\r")) else text + justify)
    centre = x + (0.5 - share) * name.width
    canvas.place(Node(name.node.name, attributes), centre, y, (name.width, name.height))


def singled_out(canvas: Canvas) -> Ints:
    """The rows that the user styled unlike most others, which a crowded picture should name."""
    count = canvas.clustering.dataset.n
    if count > MOST_SEARCHED:
        return np.zeros(0, int)
    node = canvas.look.node
    looks = [tuple(node(row, {"label": ""}).attributes.items()) for row in range(count)]
    [(usual, sharing)] = Counter(looks).most_common(1)
    return np.flatnonzero([2 * sharing > count and look != usual for look in looks])
