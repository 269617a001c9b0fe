"""The title of a page, and the letters of its panels."""

from __future__ import annotations

from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Text
from clang_dsl.syntax.text import Attributes, DotText, Html
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.layout.measure import SLACK, label_text, node_size, numeric
from clang_dsl.views.layout.text import SMALL_SIZE

LETTER_SIZE = SMALL_SIZE * 8 / 7  # Nature's: 8 pt beside text of 7
LETTER_ROOM = 14.0
AIR = 3.5


def header_of(canvas: Canvas, width: float, scale: float) -> Panel:
    """The graph's `label`, on an empty canvas."""
    graph = canvas.look.graph
    if label := graph.get("label"):
        size = numeric(graph, "fontsize", 0) / scale or LETTER_SIZE
        font: Attributes = {
            "fontname": canvas.font,
            "fontsize": size,
            "fontcolor": canvas.theme.ink,
        }
        if not isinstance(label, Html):
            text = label_text({"label": DotText(label)})
            label = "\n".join(canvas.wrap(text, width * SMALL_SIZE / size / SLACK, most=8))
        node = canvas.decoration({"shape": "plain"})
        node = node._replace(attributes={**node.attributes, **font, "label": label})
        wide, tall = node_size(node)
        x = {"l": wide / 2, "r": width - wide / 2}.get(graph.get("labeljust", "")[:1], width / 2)
        canvas.place(node, x, tall / 2, (wide, tall))
        canvas.cover(Box(0, -AIR, 0, tall + AIR))
    return Panel(canvas.items, canvas.bounds, "")


def draw_letter(canvas: Canvas, letter: str, left: float, bottom: float) -> None:
    if letter:
        at, ink = (left, bottom + LETTER_ROOM / 2), canvas.theme.ink
        wide = canvas.width(letter, bold=True) * LETTER_SIZE / SMALL_SIZE
        canvas.items.append(Text(at, letter, wide, LETTER_SIZE, canvas.font, ink, bold=True))
