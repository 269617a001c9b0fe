"""The names of objects at the end of a branch or a row, and which to show when few fit."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.render import escape
from clang_dsl.render.geometry import inches
from clang_dsl.render.items import ANCHORS
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import DotText, Html
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.layout.measure import SLACK, node_size
from clang_dsl.views.layout.text import LINE, SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance

MOST_NAMES = 200  # in one column
MOST_NUMBERED = 60  # objects without ids that are still labelled, by row number
WIDEST_NAME = 22  # in font sizes
BARE = ("none", "plaintext")
TIGHT_LINE = 0.88  # the share of a line's height that a name without a box takes
NAME_PITCH = SMALL_SIZE * LINE * TIGHT_LINE  # the least, on a page of a set size
NAME_SHARE = 0.3  # of the room's width


class NameLabel(NamedTuple):
    """A styled node, and the room that it takes."""

    node: Node
    width: float
    height: float

    @property
    def seen_width(self) -> float:
        """Without a box, it ends where its text does, short of the room that is kept for it."""
        return self.width / SLACK + 4 if self.node.attributes["shape"] in BARE else self.width


def names_that_fit(canvas: Canvas, length: float) -> int:
    """How many names a column of this length may have. With no size given, it grows to suit."""
    return min(max(int(length / NAME_PITCH), 1), MOST_NAMES) if canvas.room.is_set else MOST_NAMES


def name_size(count: int) -> float:
    """The font size for a column of so many names. Pass it through `room.font_size`."""
    return round(2 * float(np.interp(count, [30, 100, MOST_NAMES], [11, 8, 6.5]))) / 2


def are_worth_naming(canvas: Canvas) -> bool:
    """Whether the objects have ids, or are few, or were styled by `node […]`."""
    dataset = canvas.clustering.dataset
    is_styled = bool(canvas.look.node_defaults)
    return dataset.has_ids or bool(dataset.prose) or dataset.n <= MOST_NUMBERED or is_styled


def singled_out(canvas: Canvas) -> list[int]:
    """The few rows that the user styled, which a crowded picture should name."""
    most = min(MOST_NAMES, canvas.clustering.dataset.n // 2)
    return list(dict.fromkeys(canvas.look.singled_out(most)))


def name_of(
    canvas: Canvas,
    appearance: Appearance,
    row: int,
    size: float,
    stretch: float = 1,
    **base: str | float,
) -> NameLabel:
    """`stretch` times the usual width is allowed before it is shortened."""
    theme, colour = canvas.theme, appearance.colour(int(canvas.clustering.labels[row]))
    size = canvas.room.font_size(size)
    widest = stretch * min(WIDEST_NAME * size, NAME_SHARE * canvas.room.width)
    name, attributes = canvas.look.node(
        row,
        {
            "label": canvas.elide(canvas.clustering.dataset.caption(row), widest, size),
            "shape": "none",
            "margin": "0.04,0",
            "width": 0.01,
            "height": 0.01,
            "fontname": canvas.font,
            "fontsize": size,
            "tooltip": appearance.tooltip(row),
            **base,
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
    return NameLabel(node, width, height * TIGHT_LINE if is_bare else height + 2)


def place_name(canvas: Canvas, name: NameLabel, x: float, y: float, anchor: str = "start") -> None:
    """With its `start`, `middle` or `end` at x, whichever font is found."""
    share, justify = ANCHORS[anchor], escape.LINE_ENDS[anchor]
    attributes = {**name.node.attributes, "width": inches(name.width)}
    label = attributes["label"]
    if attributes["shape"] in BARE and not isinstance(label, Html):
        text = label if isinstance(label, DotText) else escape.label(str(label))
        attributes["label"] = DotText(text if text.endswith(("\\l", "\\r")) else text + justify)
    centre = x + (0.5 - share) * name.width
    canvas.place(Node(name.node.name, attributes), centre, y, (name.width, name.height))
