"""Finds the legends that panels share, and sets legends beside or below a panel."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing import legends
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Legend
from clang_dsl.views.sheet.fitting import Part
from clang_dsl.views.style.appearance import Key

ROW = 13.5
GAP = 22.0  # between legends
TABLE_WIDTH = 330.0  # the least for keys with their details
MOST_DETAILED = 8  # keys in one column
SIDE_WIDTH = 180.0
SIGNS = ("ring", "centre", "line", "dashed")  # keys to something other than a colour


def identity(legend: Legend, clustering: Clustering) -> Hashable:
    """What a legend describes."""
    if not (legend.title or legend.ramp):
        return clustering
    return legend.title, frozenset((key.label, key.colour) for key in legend.keys), legend.ramp


def shared(found: Sequence[tuple[Legend, Part]]) -> dict[Hashable, Legend]:
    """One legend for each thing that several panels describe, by its identity."""
    alike: dict[Hashable, list[tuple[Legend, Part]]] = {}
    for legend, part in found:
        alike.setdefault(identity(legend, part.whole), []).append((legend, part))
    # A panel's titled legends stay together, unless a title would then be ambiguous.
    joined = {part.letter for uses in alike.values() for it, part in uses if it.title and uses[1:]}
    titles = Counter(uses[0][0].title for uses in alike.values())
    merged = {}
    for key, uses in alike.items():
        title, letter = uses[0][0].title, uses[0][1].letter
        if uses[1:] or (title and titles[title] == 1 and letter in joined):
            letters = ", ".join(dict.fromkeys(part.letter for _, part in uses))
            merged[key] = _merged([legend for legend, _ in uses])._replace(letters=letters)
    return merged


def _merged(alike: Sequence[Legend]) -> Legend:
    """The fullest, which has a scatter's markers, and the others' keys to stars and lines."""
    colours = [[key for key in legend.keys if key.shape not in SIGNS] for legend in alike]
    fullest = max(colours, key=lambda keys: (len(keys), sum(it.shape != "square" for it in keys)))
    signs = [key for legend in alike for key in legend.keys if key.shape in SIGNS]
    return alike[0]._replace(keys=[*fullest, *dict.fromkeys(signs)])


def beside(
    canvas: Canvas, blocks: Sequence[Legend], left: float, top: float, height: float
) -> None:
    """One under another."""
    for block in blocks:
        if block.ramp:
            top = legends.colour_bar(canvas, left, top, block.ramp, block.title).bottom
        if block.keys:
            title, share = "" if block.ramp else block.title, height / len(blocks)
            top = legends.legend(
                canvas, left, top, block.keys, title, height=share, width=SIDE_WIDTH
            ).bottom
        top -= 8


def below(canvas: Canvas, blocks: Sequence[Legend], area: Box) -> None:
    """Side by side while they fit, from the area's top left. Its height is only a guide."""
    left, top, bottom = area.left, area.top, area.top
    most_rows = max(int(min(area.height, 1e4) / ROW) - len(blocks) + 1, 2)  # for the clusters
    for block in sorted(blocks, key=lambda block: (not block.ramp, not block.title)):
        if left > area.left and left + _wanted_width(canvas, block) > area.right:
            left, top = area.left, bottom - 4
        if block.ramp:
            box = _ramp(canvas, block, left, top, area.right - left)
        else:
            box = _keys(canvas, block, left, top, area.right - left, most_rows)
        left, bottom = box.right + GAP, min(bottom, box.bottom)


def _wanted_width(canvas: Canvas, block: Legend) -> float:
    title = canvas.width(block.title, bold=True) + 8 if block.title else 0
    if any(key.detail for key in block.keys):
        return math.inf
    keys = sum(legends.key_width(canvas, key) + legends.GUTTER for key in block.keys)
    return title + keys + (legends.SHORT_BAR + 10 if block.ramp else 0)


def _ramp(canvas: Canvas, block: Legend, left: float, top: float, width: float) -> Box:
    assert block.ramp
    room = max(width - _wanted_width(canvas, block._replace(title="")) - 10, 40)
    title = canvas.text(left, top - ROW / 2, block.title, bold=True, room=room, lines=2)
    bar = Box.below(title.right + 10, top - 3, legends.SHORT_BAR, 7)
    right = legends.draw_bar(canvas, bar, block.ramp)
    for key in block.keys:
        right = legends.draw_key(canvas, right + 10, top - ROW / 2, key, legends.WIDEST_KEY)
    return Box(left, min(bar.bottom - 19, title.bottom), right, top)


def _keys(
    canvas: Canvas, block: Legend, left: float, top: float, width: float, most_rows: int
) -> Box:
    keys = list(block.keys)
    if block.letters and not block.title:
        indent = canvas.text(left, top - ROW / 2, block.letters, bold=True).width + 10
        box = _keys(
            canvas, block._replace(letters=""), left + indent, top, width - indent, most_rows
        )
        return box._replace(left=left)
    detailed = any(
        key.detail or legends.key_width(canvas, key._replace(aside="")) >= legends.WIDEST_KEY
        for key in keys
    )
    columns = max(min(int(width // TABLE_WIDTH), len(keys)), 1)
    if detailed and not block.title and len(keys) <= columns * min(most_rows, MOST_DETAILED):
        return _table(canvas, keys, Box.below(left, top, width, 0), columns)
    room = 0.8 * most_rows * width
    widths = [legends.key_width(canvas, key) + legends.GUTTER for key in keys]
    if sum(widths) > room and not block.title:  # the figure has no other clue to a category
        count = max(int(room / max(widths)) - 1, 1)
        keys = [*keys[:count], Key(f"and {len(keys) - count:,} more", "", "")]
    return legends.key_line(canvas, left, top, keys, block.title, width, ROW)


def _table(canvas: Canvas, keys: Sequence[Key], area: Box, columns: int) -> Box:
    """A line for each key, with what sets it apart."""
    rows = math.ceil(len(keys) / columns)
    pitch, bottom = (area.width + GAP) / math.ceil(len(keys) / rows), area.top
    for column, start in enumerate(range(0, len(keys), rows)):
        own, x, y = keys[start : start + rows], area.left + column * pitch, area.top
        sizes = max(canvas.width(key.aside) for key in own)
        names = max(legends.key_width(canvas, key._replace(aside="")) for key in own)
        names, muted = min(names, 0.6 * pitch - sizes), canvas.theme.muted
        for key in own:
            is_bare, middle = not (key.detail or key.aside), y - ROW / 2
            width = pitch - GAP if is_bare else names + 0.01
            legends.draw_key(canvas, x, middle, key._replace(aside=""), width, legends.LABEL_LINES)
            low = y - ROW * legends.label_lines(
                canvas, key._replace(aside=""), width, legends.LABEL_LINES
            )
            canvas.text(x + names + 8, middle, key.aside, colour=muted)
            indent = names + sizes + 16
            room = pitch - GAP - indent
            box = canvas.text(x + indent, middle, key.detail, colour=muted, room=room, lines=2)
            y = min(box.bottom - 0.5, low)
        bottom = min(bottom, y)
    return area._replace(bottom=bottom)
