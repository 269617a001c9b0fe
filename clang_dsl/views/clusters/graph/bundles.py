"""Crossing edges that are too many to follow, side by side in a band from box to box."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.render.items import Connector
from clang_dsl.render.scene import Edge
from clang_dsl.views.clusters.graph.packing import Arrangement
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.curves import along, level_curve
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.theme import translucent

WIDEST_LANE = 1.2
BAND_GAP = 5.0
OPACITY = 0.34
TIP = 7.0
COUNT_SIZE = SMALL_SIZE - 1
STEM = 24.0  # between a box and its bands' curves, with room for a count
USABLE = 0.86  # of a box's side

Link = tuple[int, int]  # the boxes of the tail and the head


class _End(NamedTuple):
    wall: float  # the x of the box's side
    outwards: int
    y: float  # the band's middle


class Bundles:
    """Bands in the aisle between two columns of boxes. `counts` are those of all their edges."""

    def __init__(self, page: Arrangement, counts: dict[Link, int], directed: bool) -> None:
        self._page, self._counts, self._directed = page, counts, directed
        left = max(box.right for box, side in zip(page.boxes, page.sides, strict=True) if not side)
        self._aisle = min(box.left for box in page.boxes if box.left > left) - left
        self._links: dict[int, list[Link]] = defaultdict(list)
        for link in counts:
            for box in link:
                self._links[box].append(link)
        #: The width that each edge adds to its band.
        self.lane = min(WIDEST_LANE, *(self._widest_lane(box) for box in self._links))
        self._ends = {key: end for box in self._links for key, end in self._stack(box).items()}

    def strands(self, link: Link, edges: int) -> tuple[int, float]:
        """How many lines make up a band that has so many edges to draw, and their pen's width."""
        count = self._counts[link]
        lines = max(edges, min(count, math.ceil(self.lane * count / WIDEST_LANE)))
        return lines, round(max(1.5 * self.lane * count / lines, 0.5), 2)

    def draw(self, canvas: Canvas, link: Link, edges: Sequence[Edge], colour: str) -> None:
        """Plain lines stand for the edges of nodes that are not drawn."""
        count, (lines, pen) = self._counts[link], self.strands(link, len(edges))
        tail, head = self._ends[link, link[0]], self._ends[link, link[1]]
        start, end = (it.wall + it.outwards * STEM for it in (tail, head))
        width, is_arch = self.lane * count, tail.outwards == head.outwards
        stop = head.wall + head.outwards * TIP * self._directed
        for place in range(lines):
            offset = (place + 0.5) * width / lines - width / 2
            first, last = tail.y + offset, head.y + (-offset if is_arch else offset)
            if is_arch:
                turn = start + tail.outwards * min(
                    14 + 0.3 * abs(first - last), 0.8 * (self._aisle - STEM) - STEM / 2
                )
            else:  # moving the bend keeps the band as wide where it is steep
                slope = max(min((tail.y - head.y) / self._aisle, 1.3), -1.3)
                turn = (start + end) / 2 + tail.outwards * offset * slope
            middle = level_curve((start, first), (end, last), turn)
            before, after = (tail.wall, first), (stop, last)
            if place < len(edges):
                controls = [before, before, middle[0], *middle, after, after, after]
                canvas.connectors.append(Connector(edges[place], controls))
            else:
                curve = along(np.array([complex(*it) for it in middle]), np.linspace(0, 1, 25))
                points = [before, *((z.real, z.imag) for z in curve.tolist()), after]
                canvas.line(points, translucent(colour, OPACITY), pen)
        if self._directed:
            half = width / 2 + 2
            tip = [(stop, head.y + half), (head.wall, head.y), (stop, head.y - half)]
            canvas.polygon(tip, colour)
        size = canvas.room.font_size(COUNT_SIZE)
        if width + self._gap(link[0]) >= size + 1 and width >= size - 2:
            x = tail.wall + tail.outwards * STEM / 2
            canvas.text(x, tail.y, f"{count:,}", size=COUNT_SIZE, anchor="middle")

    def _gap(self, box: int) -> float:
        return min(BAND_GAP, 0.35 * self._page.boxes[box].height / len(self._links[box]))

    def _widest_lane(self, box: int) -> float:
        links = self._links[box]
        room = USABLE * self._page.boxes[box].height - self._gap(box) * len(links)
        return room / sum(self._counts[link] for link in links)

    def _stack(self, box: int) -> dict[tuple[Link, int], _End]:
        """From the top: arches that go up, bands across the aisle, and arches that go down."""
        boxes, sides = self._page.boxes, self._page.sides
        own, gap = boxes[box], self._gap(box)

        def turn(link: Link) -> tuple[int, float, int]:
            other = link[link[0] == box]
            y = boxes[other].centre[1]
            if sides[other] != sides[box]:
                return 1, -y, link[0]
            return (0, y, link[0]) if y > own.centre[1] else (2, y, -link[0])

        links = sorted(self._links[box], key=turn)
        widths = [self.lane * self._counts[link] + gap for link in links]
        wall, outwards = (own.left, -1) if sides[box] else (own.right, 1)
        top, ends = own.centre[1] + sum(widths) / 2, {}
        for link, width in zip(links, widths, strict=True):
            ends[link, box] = _End(wall, outwards, top - width / 2)
            top -= width
        return ends
