"""Lines and filled shapes behind the nodes, and the extent of what is drawn."""

from __future__ import annotations

import math
from collections.abc import Sequence

from clang_dsl.render.geometry import Box, Point
from clang_dsl.render.items import Circle, Item, Paint, Path

#: The sides of each marker that is a regular polygon, and the angle of its first corner.
POLYGONS = {
    "triangle": (3, 90),
    "invtriangle": (3, 270),
    "square": (4, 45),
    "diamond": (4, 0),
    "pentagon": (5, 90),
    "hexagon": (6, 0),
}


class Backdrop:
    """Later shapes cover earlier ones. A `fill` or `stroke` of None is left unpainted."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._xs: list[float] = []
        self._ys: list[float] = []

    @property
    def bounds(self) -> Box:
        """The extent of all that is drawn so far."""
        if self._xs:
            self._xs, self._ys = [min(self._xs), max(self._xs)], [min(self._ys), max(self._ys)]
            return Box(self._xs[0], self._ys[0], self._xs[1], self._ys[1])
        return Box(0, 0, 0, 0)

    def cover(self, box: Box) -> None:
        """Grow the bounds to hold `box`."""
        self._xs += (box.left, box.right)
        self._ys += (box.bottom, box.top)

    def line(
        self, points: Sequence[Point], stroke: str, width: float = 0.75, dashed: bool = False
    ) -> None:
        self.cover_points(points)
        self.items.append(Path(points, Paint(None, stroke, width, dashed), closed=False))

    def polygon(
        self,
        points: Sequence[Point],
        fill: str | None,
        stroke: str | None = None,
        width: float = 0.75,
        dashed: bool = False,
    ) -> None:
        self.cover_points(points)
        self.items.append(Path(points, Paint(fill, stroke, width, dashed), closed=True))

    def rectangle(
        self, box: Box, fill: str | None, stroke: str | None = None, width: float = 0.75
    ) -> None:
        self.polygon(box.corners, fill, stroke, width)

    def marker(
        self,
        x: float,
        y: float,
        radius: float,
        fill: str | None,
        stroke: str | None = None,
        width: float = 0.75,
        shape: str = "circle",
    ) -> None:
        """A circle or one of `theme.MARKERS`, with the area of a circle of this radius."""
        if shape not in POLYGONS:
            self.cover(Box.around(x, y, 2 * radius, 2 * radius))
            self.items.append(Circle((x, y), radius, Paint(fill, stroke, width)))
            return
        sides, first = POLYGONS[shape]
        step = math.tau / sides
        reach = radius * math.sqrt(step / math.sin(step))
        angles = [math.radians(first) + corner * step for corner in range(sides)]
        corners = [(x + reach * math.cos(angle), y + reach * math.sin(angle)) for angle in angles]
        self.polygon(corners, fill, stroke, width)

    def cover_points(self, points: Sequence[Point]) -> None:
        if points:
            xs, ys = zip(*points, strict=True)
            self.cover(Box(min(xs), min(ys), max(xs), max(ys)))
