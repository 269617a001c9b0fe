"""Packs titled boxes of small items into a page, on a grid of equal columns."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clang_dsl.render.geometry import Box, Point

PADDING = 10.0  # inside a box
GUTTER = 12.0  # between boxes
WIDEST = 1500.0
COMFORTABLE = 720.0  # a wider figure is shrunk on a page
ASPECT = 1.5
MOST_COLUMNS = 12


class Contents(NamedTuple):
    items: Sequence[Point]  # widths and heights
    gap: Point  # between items
    title: Point
    wrapped_title: Point  # the narrowest that it can be made

    @property
    def least_width(self) -> float:
        return max([self.wrapped_title[0], *(wide for wide, _ in self.items)]) + 2 * PADDING

    @property
    def area(self) -> float:
        items = sum((wide + self.gap[0]) * (tall + self.gap[1]) for wide, tall in self.items)
        return items + self.least_width * (self.title[1] + 2 * PADDING)

    def is_squeezed(self, width: float) -> bool:
        return width < self.title[0] + 2 * PADDING


class Placed(NamedTuple):
    box: Box
    heading: float  # the height that is kept for its title


def pack(contents: Sequence[Contents]) -> list[Placed]:
    """A box for each, in reading order from (0, 0) downwards."""
    layouts = (_on_grid(contents, *grid) for grid in dict.fromkeys(_grids(contents)))
    return min(layouts, key=lambda placed: _cost([each.box for each in placed], contents))


def pack_within(contents: Sequence[Contents], width: float) -> list[Placed]:
    """The lowest arrangement that is exactly this wide, in columns that no box is too wide for."""
    least = max(each.least_width for each in contents)
    most = int(min(max((width + GUTTER) / (least + GUTTER), 1), len(contents), MOST_COLUMNS))
    layouts = (
        _on_grid(
            contents, count, max((width + GUTTER) / count - GUTTER, least), [1] * len(contents)
        )
        for count in range(1, most + 1)
    )
    return max(layouts, key=lambda placed: placed[-1].box.bottom)


def flow(contents: Contents, placed: Placed) -> list[Box]:
    """The items in lines, like words."""
    across, down = contents.gap
    boxes, top = [], placed.box.top - placed.heading - PADDING
    for line in _lines(contents, placed.box.width):
        left, height = placed.box.left + PADDING, max(tall for _, tall in line)
        for wide, tall in line:
            boxes.append(Box.around(left + wide / 2, top - height / 2, wide, tall))
            left += wide + across
        top -= height + down
    return boxes


def _grids(contents: Sequence[Contents]) -> Iterator[tuple[int, float, tuple[int, ...]]]:
    """Grids to try: how many columns, how wide, and how many of them each box spans."""
    leasts = [each.least_width for each in contents]
    naturals = [math.sqrt(ASPECT * each.area) for each in contents]
    page = math.hypot(*naturals)
    gap = contents[0].gap[0]
    item = _median([wide for each in contents for wide, _ in each.items]) + gap
    for columns in range(1, min(2 * len(contents), MOST_COLUMNS) + 1):
        widest = (WIDEST + GUTTER) / columns - GUTTER
        for least in (_median(leasts), max(leasts)):
            for stretch in (0.8, 1.0, 1.2, 1.4):
                inner = max(page / columns * stretch, least) - 2 * PADDING + gap
                unit = min(math.ceil(inner / item - 1e-6) * item - gap + 2 * PADDING, widest)
                pitch = unit + GUTTER
                needed = [math.ceil((width + GUTTER) / pitch - 1e-6) for width in leasts]
                wanted = [min(int(width / pitch + 0.3), columns) for width in naturals]
                yield columns, unit, tuple(needed)
                yield columns, unit, tuple(map(max, needed, wanted))
                whole_rows = [columns if span > 1 else 1 for span in wanted]
                yield columns, unit, tuple(map(max, needed, whole_rows))


def _on_grid(
    contents: Sequence[Contents], columns: int, unit: float, spans: Sequence[int]
) -> list[Placed]:
    """Place the boxes on one grid. Those in a row are equally high, and so are their titles."""
    rows: list[list[tuple[Contents, float]]] = []
    free = 0
    for each, span in zip(contents, spans, strict=True):
        if span > free:
            rows.append([])
            free = columns
        free -= span
        rows[-1].append((each, span * (unit + GUTTER) - GUTTER))
    placed, top = [], 0.0
    for row in rows:
        titles = [it.wrapped_title if it.is_squeezed(width) else it.title for it, width in row]
        left, heading = 0.0, max(tall for _, tall in titles)
        height = heading + max(_height(each, width) for each, width in row) + 2 * PADDING
        for _, width in row:
            placed.append(Placed(Box.below(left, top, width, height), heading))
            left += width + GUTTER
        top -= height + GUTTER
    return placed


def _cost(boxes: Sequence[Box], contents: Sequence[Contents]) -> float:
    """The page's area, with penalties for holes, an odd shape and wrapped titles."""
    width, height = max(box.right for box in boxes), -boxes[-1].bottom
    filled = sum((box.width + GUTTER) * (box.height + GUTTER) for box in boxes)
    holes = 1 - filled / ((width + GUTTER) * (height + GUTTER))
    tallness = max(math.log(ASPECT * height / width), 0)
    wideness = max(math.log(width / max(COMFORTABLE, height)), 0)
    squeezed = sum(each.is_squeezed(box.width) for box, each in zip(boxes, contents, strict=True))
    uneven = len({box.width for box in boxes}) > 1
    penalty = holes + tallness**2 / 2 + wideness**2 + 0.1 * squeezed / len(boxes) + 0.1 * uneven
    return math.log(width * height) + penalty + 10 * (width > WIDEST + 1)


def _lines(contents: Contents, width: float) -> list[list[Point]]:
    lines: list[list[Point]] = []
    room = -1.0
    for size in contents.items:
        if size[0] > room + 1e-6:
            lines.append([])
            room = width - 2 * PADDING
        lines[-1].append(size)
        room -= size[0] + contents.gap[0]
    return lines


def _height(contents: Contents, width: float) -> float:
    down = contents.gap[1]
    return sum(max(tall for _, tall in line) + down for line in _lines(contents, width)) - down


def _median(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]
