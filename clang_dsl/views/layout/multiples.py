"""Small multiples: equal plots in rows, each under a heading."""

from __future__ import annotations

from typing import NamedTuple

from clang_dsl.render.geometry import Box, Point
from clang_dsl.views.layout.paper import ViewRoom

LOWEST_SHARE = 0.65  # of its height, that a narrow plot keeps
LEAST_SIDE = 28.0  # of a plot; with less, the page finds that its size is too small


class Multiple(NamedTuple):
    area: Box
    is_leftmost: bool
    is_rightmost: bool
    is_lowest: bool  # in its column


def multiples(room: ViewRoom, count: int, columns: int, wish: Point, gaps: Point) -> list[Multiple]:
    """The first plot's top left corner is (0, 0). `gaps` are across and down, with the heading."""
    rows = -(-count // columns)
    width = max(room.across(columns * wish[0]) / columns, LEAST_SIDE)
    height = max(
        room.down(rows * wish[1] * min(max(width / wish[0], LOWEST_SHARE), 1)) / rows, LEAST_SIDE
    )
    plots = []
    for place in range(count):
        row, column = divmod(place, columns)
        area = Box.below(column * (width + gaps[0]), -row * (height + gaps[1]), width, height)
        plots.append(Multiple(area, column == 0, column == columns - 1, place + columns >= count))
    return plots
