"""Keys to colours: a list for categories, a bar for numbers."""

from __future__ import annotations

from collections.abc import Sequence

from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing.axes import x_axis, x_ticks
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Legend
from clang_dsl.views.drawing.ticks import Scale
from clang_dsl.views.layout.text import SMALL_SIZE, TEXT_SIZE
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.style.colormaps import ColourMap

ROW = 17.0
DETAIL_ROW = 12.5
LABEL_LINES = 4
INDENT = 17.0
GUTTER = 16.0
WIDEST_KEY = 210.0
BAR_LENGTH = 150.0
SHORT_BAR = 100.0
#: Graphviz's own dashes are too long for a key.
STROKES = {"line": [(0, 13)], "dashed": [(0, 3), (5, 8), (10, 13)]}
STAR: Attributes = {"shape": "star", "style": "filled", "label": "", "width": 0.2, "height": 0.2}
KEY_STAR: Attributes = {"width": 0.16, "height": 0.16, "fixedsize": "true", "penwidth": 0.8}


def legend(
    canvas: Canvas,
    left: float,
    top: float,
    keys: Sequence[Key],
    title: str = "",
    *,
    height: float = 420,
    width: float = WIDEST_KEY,
    columns: int = 2,
) -> Box:
    """Keys from a top left corner, in up to `columns` columns of at most `width` by `height`.

    If they do not fit, one column counts the rest. Gives the room that it took.
    """
    if canvas.defers_legends:
        return _deferred(canvas, Legend(title, keys, is_column=True), left, top)
    first = top
    right = left
    if title:
        right = canvas.text(left, top - ROW / 2, title, bold=True, room=width).right
        first -= ROW + 1
    room = max(height - (top - first), 2 * ROW)
    details = _details(canvas, keys, width - INDENT, room)
    rows = int(room // ROW)
    shown = keys if len(keys) <= rows * columns else keys[: rows - 1]
    lines = [*shown, Key(f"and {len(keys) - len(shown):,} more", "", "")][: len(keys)]
    rows = -(-len(lines) // -(-len(lines) // rows)) if lines else 1  # even columns

    most = int(min(1 + (room / max(len(keys), 1) - ROW) / DETAIL_ROW, LABEL_LINES)) if keys else 1
    most = 1 if details else max(most, 1)
    bottom, x = first, left
    for start in range(0, len(lines), rows):
        y = first
        for key in lines[start : start + rows]:
            right = max(right, draw_key(canvas, x, y - ROW / 2, key, width, most))
            y -= ROW + DETAIL_ROW * (label_lines(canvas, key, width, most) - 1)
            for line in details.get(key.detail, ()):
                where = x + INDENT, y - DETAIL_ROW / 2 + 2
                box = canvas.text(*where, line, size=SMALL_SIZE, colour=canvas.theme.muted)
                right, y = max(right, box.right), y - DETAIL_ROW
            y -= 3 if key.detail in details else 0
        bottom, x = min(bottom, y), right + GUTTER
    return Box(left, bottom, right, top)


def key_line(
    canvas: Canvas,
    left: float,
    top: float,
    keys: Sequence[Key],
    title: str,
    width: float,
    row: float = ROW,
) -> Box:
    """A title and its keys side by side, in rows. Gives the room that they took."""
    if canvas.defers_legends:
        return _deferred(canvas, Legend(title, keys), left, top)
    y, start = top - row / 2, left
    if title:
        start = canvas.text(left, y, title, bold=True, room=width / 3).right + 10
    room = left + width - start
    widths = [min(key_width(canvas, key), room) + GUTTER for key in keys]
    # As many columns as fit, each as wide as its widest key.
    for count in range(min(len(keys), int(room / (INDENT + GUTTER)) + 1), 0, -1):
        columns = [max(widths[column::count]) for column in range(count)]
        if sum(columns) <= room + GUTTER:
            break
    right = start
    for place, key in enumerate(keys):
        line, column = divmod(place, count)
        x, y = start + sum(columns[:column]), top - (line + 0.5) * row
        right = max(right, draw_key(canvas, x, y, key, columns[column] - GUTTER + 0.01))
    return Box(left, y - row / 2, right, top)


def colour_bar(canvas: Canvas, left: float, top: float, colours: ColourMap, title: str) -> Box:
    """A titled, horizontal bar with ticks, from a top left corner. Gives the room that it took."""
    if canvas.defers_legends:
        return _deferred(canvas, Legend(title, ramp=colours), left, top)
    heading = canvas.text(left, top - ROW / 2, title, bold=True, room=WIDEST_KEY)
    bar = Box.below(left, top - ROW - 2, SHORT_BAR if canvas.room.is_set else BAR_LENGTH, 10)
    return Box(left, bar.bottom - 20, max(draw_bar(canvas, bar, colours), heading.right), top)


def draw_bar(canvas: Canvas, bar: Box, colours: ColourMap) -> float:
    """The colours, with ticks under them. Gives the right end."""
    step = bar.width / len(colours.colours)
    for place, colour in enumerate(colours.colours):
        # Each step runs under the next, which leaves no seam between them.
        start = bar.left + place * step
        canvas.rectangle(bar._replace(left=start, right=min(start + 2 * step, bar.right)), colour)
    scale = Scale(colours.low, colours.high, bar.left, bar.right)
    ticks = x_ticks(canvas, scale, 40)
    x_axis(canvas, scale, bar.bottom, ticks=ticks)
    ends = [scale(at) + canvas.width(label, SMALL_SIZE) / 2 for at, label in ticks.items()]
    return max([bar.right, *ends])


def key_width(canvas: Canvas, key: Key) -> float:
    return min(INDENT + canvas.width(_label(key)), WIDEST_KEY) + _aside_width(canvas, key)


def centre_mark(canvas: Canvas, colour: str, tooltip: str = "centre") -> Node:
    """The star at a cluster's centre. It is a node, so that it can lie above the objects."""
    return canvas.decoration(
        {**STAR, "fillcolor": colour, "color": canvas.theme.ink, "tooltip": tooltip}
    )


def _deferred(canvas: Canvas, block: Legend, left: float, top: float) -> Box:
    """Leave a legend to the page. Here it takes no room."""
    bars = [at for at, it in enumerate(canvas.legends) if it.ramp and it.title == block.title]
    if bars and block.keys:  # such as "missing", which needs no second title
        canvas.legends[bars[0]] = canvas.legends[bars[0]]._replace(keys=block.keys)
    elif block.keys or block.ramp:
        canvas.legends.append(block)
    return Box(left, top, left, top)


def _details(
    canvas: Canvas, keys: Sequence[Key], width: float, room: float
) -> dict[str, list[str]]:
    """Each key's detail on as many lines as one column has room for."""
    for most in (3, 2, 1) if len(keys) * ROW < room else ():
        wrapped = {
            key.detail: canvas.wrap(key.detail, width, SMALL_SIZE, most=most)
            for key in keys
            if key.detail
        }
        extra = sum(DETAIL_ROW * len(wrapped[key.detail]) + 3 for key in keys if key.detail)
        if ROW * len(keys) + extra <= room:
            return wrapped
    return {}


def draw_key(canvas: Canvas, x: float, y: float, key: Key, width: float, lines: int = 1) -> float:
    """Gives the right end of the key."""
    if key.shape in STROKES:
        for start, end in STROKES[key.shape]:
            canvas.line([(x + start, y), (x + end, y)], key.colour, 1.2)
    elif key.shape == "ring":
        canvas.marker(x + 5.5, y, 4.2, None, key.colour, 1.1)
    elif key.shape == "centre":
        star = centre_mark(canvas, key.colour)
        canvas.place(star._replace(attributes={**star.attributes, **KEY_STAR}), x + 5.5, y)
    elif key.shape:
        canvas.marker(x + 5.5, y, 4.8, key.colour, shape=key.shape)
    aside = _aside_width(canvas, key)
    colour = canvas.theme.ink if key.shape else canvas.theme.muted
    label = canvas.text(
        x + INDENT,
        y,
        _label(key),
        size=TEXT_SIZE,
        colour=colour,
        room=width - INDENT - aside,
        lines=lines,
    )
    canvas.text(label.right + 7, y, key.aside, size=SMALL_SIZE, colour=canvas.theme.muted)
    return label.right + aside


def label_lines(canvas: Canvas, key: Key, width: float, most: int) -> int:
    return len(canvas.wrap(_label(key), width - INDENT - _aside_width(canvas, key), most=most))


def _label(key: Key) -> str:
    """A legend breaks the lines anew, for its own width."""
    return key.label.replace("\n", " ")


def _aside_width(canvas: Canvas, key: Key) -> float:
    return canvas.width(key.aside, SMALL_SIZE) + 7 if key.aside else 0
