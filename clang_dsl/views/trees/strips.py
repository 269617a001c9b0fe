"""The `annotate=` strips beside a tree's leaves, and a tree's legends."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.columns import find_columns
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.legends import colour_bar, legend
from clang_dsl.views.drawing.panel import Legend
from clang_dsl.views.drawing.titles import run_starts
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.colouring import Colouring, ColumnColours

WIDTH = 11.0
GAP = 2.5
LONGEST_TITLE = 90.0
LEAST_TILE = 6.0  # the height from which each leaf has a tile of its own


def leaf_strips(
    canvas: Canvas, names: Sequence[str], order: Ints, colouring: Colouring
) -> list[ColumnColours]:
    """Each column's colours, in the order of the leaves."""
    columns = {**canvas.clustering.dataset.columns, **canvas.look.label_columns()} if names else {}
    return [colouring.column(it, columns[it][order]) for it in find_columns(names, columns)]


def legends_of(strips: Sequence[ColumnColours]) -> list[Legend]:
    return [Legend(strip.title, strip.keys, strip.ramp) for strip in strips]


def draw_strips(
    canvas: Canvas, strips: Sequence[ColumnColours], left: float, edges: Floats
) -> float:
    """Leaf i lies from `edges[i]` to `edges[i + 1]`, downwards from 0. Gives the right end."""
    is_tiled = np.diff(edges).min() >= LEAST_TILE
    for place, strip in enumerate(strips):
        x = left + place * (WIDTH + GAP)
        starts = (
            np.arange(len(edges))
            if is_tiled
            else run_starts(np.unique(strip.colours, return_inverse=True)[1])
        )
        air = 0.4 * is_tiled
        for first, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
            box = Box(x, air - edges[end], x + WIDTH, -edges[first] - air)
            canvas.rectangle(box, strip.colours[first])
        canvas.rotated_text(x + WIDTH / 2, 4, strip.title, size=SMALL_SIZE, room=LONGEST_TITLE)
    return left + len(strips) * (WIDTH + GAP) - GAP


def draw_legends(canvas: Canvas, legends: Sequence[Legend], top: float, height: float) -> None:
    """In a column to the right of all that is drawn."""
    left = canvas.bounds.right + 22
    for it in legends:
        if it.ramp:
            top = colour_bar(canvas, left, top, it.ramp, it.title).bottom
        if it.keys:
            title = "" if it.ramp and not canvas.defers_legends else it.title
            top = legend(canvas, left, top, it.keys, title, height=max(height + 40, 240)).bottom
        top -= 10
