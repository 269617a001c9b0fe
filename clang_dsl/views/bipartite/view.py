"""`view bipartite`: clusters of rows on the left, of columns on the right, and links by weight."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box
from clang_dsl.views.bipartite.blocks import Blocks, blocks_of
from clang_dsl.views.bipartite.boxes import MOST_LINES, BoxStack, column_box, row_box
from clang_dsl.views.bipartite.links import draw_links
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.sampling import further_clusters_note
from clang_dsl.views.layout.text import TITLE_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.look import Look

MOST_BOXES = 24  # on each side
AISLE = 200.0
AISLE_SHARE = 0.2  # of a set width
NOUNS = {"documents": ("document", "word"), "triples": ("link", "type")}


class _Sides(NamedTuple):
    lefts: list[int]  # the numbers of the clusters that have a box
    rights: list[int]
    left: BoxStack
    right: BoxStack

    @property
    def length(self) -> float:
        return max(self.left.length, self.right.length)


def draw(clustering: Clustering, look: Look) -> Panel:
    columns = clustering.columns
    assert columns is not None
    canvas, appearance = Canvas(clustering, look), Appearance(clustering, look)
    row_noun, column_noun = NOUNS.get(clustering.dataset.kind, ("row", "column"))
    blocks = look.once("blocks", lambda: blocks_of(clustering, columns))
    room = canvas.room

    def stacks(count: int, width: float | None = None, lines: int = MOST_LINES) -> _Sides:
        return _sides(canvas, appearance, blocks, column_noun, count, width, lines)

    lefts, rights, left, right = both = stacks(MOST_BOXES)
    aisle = AISLE
    if room.is_set:
        whole = room.across(left.width + AISLE + right.width)
        aisle = min(AISLE, AISLE_SHARE * whole)
        both = stacks(MOST_BOXES, width := (whole - aisle) / 2)
        height = room.down(both.length)
        options = [(MOST_BOXES, lines) for lines in range(MOST_LINES, 0, -1)]
        options += [(count, 1) for count in range(max(len(lefts), len(rights)) - 1, 0, -1)]
        if both.length > height:
            at = bisect_left(
                options[:-1], True, key=lambda it: stacks(it[0], width, it[1]).length <= height
            )
            both = stacks(options[at][0], width, options[at][1])
        lefts, rights, left, right = both
    pulls = (blocks.shares * (blocks.lifts > 1))[np.ix_(lefts, rights)]
    left_boxes, right_boxes = _draw_sides(left, right, pulls, aisle)
    top = max(left_boxes[0].top, right_boxes[0].top)
    for box, noun in ((left_boxes[0], row_noun), (right_boxes[0], column_noun)):
        heading = f"{noun.capitalize()}s"
        canvas.text(box.left + 2, top + 14, heading, size=TITLE_SIZE + 1, bold=True)

    sides = dict(zip(lefts, left_boxes, strict=True)), dict(zip(rights, right_boxes, strict=True))
    typical = f"most typical {row_noun}s and the " if left.has_members else ""
    notes = [f"The {typical}most telling {column_noun}s come first."]
    if any(number and not blocks.owners[number] for number in rights):
        notes.append(f"Grey {column_noun}s belong with no one cluster.")
    notes.append(draw_links(canvas, appearance, blocks, *sides))
    notes += [_left_out(clustering, lefts, row_noun), _left_out(columns, rights, column_noun)]
    description = f"{_subject(clustering, row_noun)}, linked to {_subject(columns, column_noun)}."
    return canvas.panel(description, *notes)


def _sides(
    canvas: Canvas,
    appearance: Appearance,
    blocks: Blocks,
    noun: str,
    count: int,
    width: float | None,
    lines: int,
) -> _Sides:
    """Up to `count` boxes a side, each with up to so many lines of members."""
    clustering, widest = canvas.clustering, width or math.inf
    columns = clustering.columns
    assert columns is not None
    lefts = clustering.numbers[:count] + [0] * (0 in appearance.numbers)
    rights = _column_order(columns, blocks, lefts, count)
    unplaced = []
    for number in rights:
        members = np.flatnonzero(columns.labels == number)
        members = members[np.argsort(-blocks.strengths[members], kind="stable")]
        colour = appearance.colour(int(blocks.owners[number]))
        unplaced.append(column_box(canvas, appearance, number, members, colour, noun, widest))
    row_boxes = [row_box(canvas, appearance, number, widest) for number in lefts]
    left, right = (BoxStack(canvas, boxes, width, lines) for boxes in (row_boxes, unplaced))
    if clustering.fit.paired and lefts == rights:
        left.heights = right.heights = np.maximum(left.heights, right.heights)
    return _Sides(lefts, rights, left, right)


def _column_order(columns: Clustering, blocks: Blocks, lefts: list[int], count: int) -> list[int]:
    """The heaviest column clusters, beside their owners. Shared ones follow their weight."""
    weights = blocks.shares[lefts].sum(axis=0)
    present = [k for k in columns.numbers if weights[k] > 0 or blocks.owners[k] in lefts]
    ranked = sorted(
        present or columns.numbers, key=lambda k: (blocks.owners[k] not in lefts, -weights[k])
    )

    def place(number: int) -> tuple[float, float]:
        owner, shares = int(blocks.owners[number]), blocks.shares[lefts, number] + 1e-12
        middle = float(np.average(np.arange(len(lefts)), weights=shares))
        if owner and owner in lefts:
            return lefts.index(owner), middle
        return (min(int(middle), len(lefts) - 2) + 0.5, middle) if len(lefts) > 1 else (1, 0)

    return sorted(ranked[:count], key=place) + [0] * bool(columns.sizes[0])


def _draw_sides(
    left: BoxStack, right: BoxStack, pulls: Floats, aisle: float
) -> tuple[list[Box], list[Box]]:
    """The taller side is packed, and the other's boxes face those that they are linked to."""
    x = left.width + aisle
    if left.length >= right.length:
        boxes = left.draw(0, np.zeros(len(pulls)), left.length)
        return boxes, right.draw(x, _facing(boxes, pulls.T), left.length)
    boxes = right.draw(x, np.zeros(len(pulls.T)), right.length)
    return left.draw(0, _facing(boxes, pulls), right.length), boxes


def _facing(boxes: Sequence[Box], pulls: Floats) -> Floats:
    """For each row of `pulls`, the mean depth of the boxes that it is linked to."""
    return pulls @ np.array([-box.centre[1] for box in boxes]) / (pulls.sum(axis=1) + 1e-12)


def _left_out(side: Clustering, drawn: list[int], noun: str) -> str:
    return further_clusters_note(side, sorted(set(side.numbers) - set(drawn)), noun)


def _subject(side: Clustering, noun: str) -> str:
    return f"{counted(side.dataset.n, noun)} in {counted(len(side.numbers), 'cluster')}"
