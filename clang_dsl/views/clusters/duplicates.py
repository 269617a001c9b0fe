"""`view duplicates`: a line for each group, with its least certain member, to be checked by eye."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.payloads import Strings
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.duplicates import Doubt, doubts
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.ticks import number
from clang_dsl.views.drawing.whereabouts import Region
from clang_dsl.views.layout.text import LINE, SMALL_SIZE, TEXT_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.look import Look

MOST_GROUPS = 30
MOST_LINES = 3  # of a name
WIDEST_NAME = 330.0
BAR, FIGURE, SIZE = 60.0, 34.0, 22.0  # widths
GAP, PADDING = 12.0, 3.5
HEADINGS = ("Canonical", "Least certain")


def order(clustering: Clustering) -> Ints:
    """The least certain groups first, as they are drawn, and the lone objects last."""
    numbers = [it.number for it in doubts(clustering)]
    ranks = np.full(len(clustering.sizes), len(numbers))
    ranks[numbers] = np.arange(len(numbers))
    rows = clustering.typical_order
    return rows[np.argsort(ranks[clustering.labels[rows]], kind="stable")]


def draw(clustering: Clustering, look: Look) -> Panel:
    canvas, appearance, found = (
        Canvas(clustering, look),
        Appearance(clustering, look),
        doubts(clustering),
    )
    drawn = _table(canvas, appearance, found[:MOST_GROUPS]) if found else 0
    if not found:
        canvas.text(0, 0, "No two objects are in one group.")
    sizes, cut = clustering.sizes, clustering.fit.cut_height
    grouped, alone = int(sizes[1:][sizes[1:] > 1].sum()), int(np.count_nonzero(sizes[1:] == 1))
    total = f"{counted(grouped, 'object')} in {counted(len(found), 'group')}"
    which = "first" if drawn == len(found) else f"{drawn:,} shown"
    notes = [
        f"{total}, the least certain {which}." if found else "",
        f"Not drawn: {counted(alone, 'object')} with no duplicate." if alone else "",
        f"Not drawn: {counted(int(sizes[0]), 'object')} in no cluster." if sizes[0] else "",
        f"Groups join up to a distance of {number(cut, 3)}." if cut is not None else "",
    ]
    return canvas.panel(f"{total}, each with its least certain member.", *notes)


def _table(canvas: Canvas, appearance: Appearance, found: list[Doubt]) -> int:
    """Draw as many of the groups as there is room for, and count them."""
    theme, sizes = canvas.theme, canvas.clustering.sizes
    pairs = [(_title(appearance, it), _name(appearance, it.farthest)) for it in found]
    wishes = [
        min(max(canvas.width(heading, bold=True), *map(canvas.width, own)) + 1, WIDEST_NAME)
        for heading, own in zip(HEADINGS, zip(*pairs, strict=True), strict=True)
    ]
    widths = np.multiply(wishes, canvas.room.across(sum(wishes)) / sum(wishes)).tolist()
    counts = max(SIZE, canvas.width(f"{sizes[1:].max():,}"))
    lefts = counts + GAP, counts + 2 * GAP + widths[0]
    figures = lefts[1] + widths[1] + GAP
    right = figures + FIGURE + BAR
    line = canvas.room.font_size(TEXT_SIZE) * LINE
    canvas.text(counts, line, "n", anchor="end", bold=True)
    for left, width, heading in zip(lefts, widths, HEADINGS, strict=True):
        canvas.text(left, line, heading, bold=True, room=width)
    canvas.text(figures, line, "Distance", bold=True)
    canvas.line([(0, 0), (right, 0)], theme.ink)

    def depth(pair: tuple[str, str]) -> float:
        lines = (
            canvas.wrap(it, room, most=MOST_LINES) for it, room in zip(pair, widths, strict=True)
        )
        return line * max(map(len, lines)) + 2 * PADDING

    bottoms = np.cumsum(list(map(depth, pairs)))
    count = max(int(np.count_nonzero(bottoms <= canvas.room.down(bottoms[-1]) + 1e-6)), 1)
    scale = BAR / (max(canvas.clustering.fit.cut_height or 0, found[0].distance) or 1)
    regions = []
    for doubt, pair, top, bottom in zip(found[:count], pairs, [0, *bottoms], bottoms, strict=False):
        y = -top - PADDING - line / 2
        canvas.text(counts, y, f"{sizes[doubt.number]:,}", anchor="end", colour=theme.muted)
        for left, width, text in zip(lefts, widths, pair, strict=True):
            canvas.text(left, y, text, room=width, lines=MOST_LINES)
        canvas.text(figures, y, number(doubt.distance, 2), size=SMALL_SIZE, colour=theme.muted)
        if doubt.distance:
            styled = canvas.look.cluster(doubt.number, {}).get("color")
            colour = styled if isinstance(styled, str) else theme.colour(0)
            canvas.rectangle(Box.below(right - BAR, y + 4, doubt.distance * scale, 8), colour)
        canvas.line([(0, -bottom), (right, -bottom)], theme.tint(theme.rule, 0.4), 0.5)
        whole = Box.below(0, -top, right, bottom - top)
        canvas.hotspot(whole, appearance.summary(doubt.number))
        regions.append(Region(doubt.number, whole.corners))
    canvas.finders.append(lambda: regions)
    return count


def _title(appearance: Appearance, doubt: Doubt) -> str:
    """The canonical member, unless the user has named the cluster."""
    title = appearance.title(doubt.number, with_top=False)
    is_named = doubt.number in appearance.clustering.names or not title.size
    return title.name if is_named else _name(appearance, doubt.canonical)


def _name(appearance: Appearance, row: int) -> str:
    payload = appearance.clustering.dataset.payload
    name = payload.shown(row) if isinstance(payload, Strings) else appearance.identity(row)
    return " ".join(name.split())
