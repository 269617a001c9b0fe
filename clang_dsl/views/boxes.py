"""Packs titled boxes of small items into a page, on a grid of equal columns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from clang_dsl.views.parts.geometry import Box, Point

PADDING = 10.0  # inside a box
GUTTER = 12.0  # between boxes
WIDEST = 1500.0
COMFORTABLE = 900.0  # a wider figure is shrunk on a page
ASPECT = 1.5


class Contents(NamedTuple):
    items: Sequence[Point]  # widths and heights
    title: Point  # its width if it is not wrapped, and its height
    least_width: float  # that the title can be wrapped to
    gap: Point  # between items


def pack(contents: Sequence[Contents]) -> list[Box]:
    """A box for each, in reading order from (0, 0) downwards."""
    narrowest = sorted(map(_least_width, contents))[len(contents) // 2]
    area = sum(_area(each) for each in contents)
    layouts = []
    for columns in range(1, min(2 * len(contents), 12) + 1):
        natural = math.sqrt(ASPECT * area) / columns
        for stretch in (1.0, 1.12, 1.25, 1.5):
            unit = min(max(natural, narrowest) * stretch, (WIDEST + GUTTER) / columns - GUTTER)
            layouts.append(_on_grid(contents, columns, unit))
    return min(layouts, key=lambda boxes: _cost(boxes, contents))


def flow(contents: Contents, width: float) -> list[Box]:
    """The items in lines like words, in a box of this width whose top left corner is (0, 0)."""
    across, down = contents.gap
    lines: list[list[Point]] = []
    room = -1.0
    for size in contents.items:
        if size[0] > room + 1e-6:
            lines.append([])
            room = width - 2 * PADDING
        lines[-1].append(size)
        room -= size[0] + across
    boxes, top = [], -contents.title[1] - PADDING
    for line in lines:
        left, height = PADDING, max(tall for _, tall in line)
        for wide, tall in line:
            boxes.append(Box.around(left + wide / 2, top - height / 2, wide, tall))
            left += wide + across
        top -= height + down
    return boxes


def _on_grid(contents: Sequence[Contents], columns: int, unit: float) -> list[Box]:
    """A box spans as many columns as keep it from being tall. Boxes in a row are equally high."""
    pitch = unit + GUTTER
    rows: list[list[tuple[float, float]]] = [[]]
    free = columns
    for each in contents:
        least = math.ceil((_least_width(each) + GUTTER) / pitch - 1e-6)
        span = max(least, min(int(math.sqrt(ASPECT * _area(each)) / pitch + 0.3), columns))
        if span > free and rows[-1]:
            rows.append([])
            free = columns
        free -= span
        width = span * pitch - GUTTER
        rows[-1].append((width, _height(each, width)))
    boxes, top = [], 0.0
    for row in rows:
        left, height = 0.0, max(tall for _, tall in row)
        for width, _ in row:
            boxes.append(Box.below(left, top, width, height))
            left += width + GUTTER
        top -= height + GUTTER
    return boxes


def _cost(boxes: Sequence[Box], contents: Sequence[Contents]) -> float:
    """The page's area, with penalties for an odd shape, a great width and squeezed titles."""
    width, height = max(box.right for box in boxes), -boxes[-1].bottom
    oddness = abs(math.log(width / height / ASPECT))
    squeezed = sum(
        max(each.title[0] + 2 * PADDING - box.width, 0) / (each.title[0] + 1)
        for box, each in zip(boxes, contents, strict=True)
    )
    penalty = 0.25 * oddness**2 + 0.5 * squeezed / len(boxes) + max(width / COMFORTABLE - 1, 0) / 3
    return math.log(width * height) + penalty + (width > WIDEST + 1)


def _height(contents: Contents, width: float) -> float:
    bottoms = (box.bottom for box in flow(contents, width))
    return PADDING - min(bottoms, default=-contents.title[1])


def _least_width(contents: Contents) -> float:
    return max([contents.least_width, *(wide for wide, _ in contents.items)]) + 2 * PADDING


def _area(contents: Contents) -> float:
    across, down = contents.gap
    items = sum((wide + across) * (tall + down) for wide, tall in contents.items)
    return items + _least_width(contents) * (contents.title[1] + 2 * PADDING)
