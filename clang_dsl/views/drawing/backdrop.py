"""Lines and filled shapes behind the nodes, as the xdot operations of Graphviz's `_background`."""

from __future__ import annotations

import math
from collections.abc import Sequence

from clang_dsl.render import escape
from clang_dsl.views.drawing.geometry import Box, Point

CLEAR = "#ffffff00"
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
        self.operations: list[str] = []
        self._pen: dict[str, str] = {}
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
        """Count `box` as drawn on."""
        self._xs += (box.left, box.right)
        self._ys += (box.bottom, box.top)

    def line(
        self, points: Sequence[Point], stroke: str, width: float = 0.75, dashed: bool = False
    ) -> None:
        self._path("L", points, None, stroke, width, dashed)

    def polygon(
        self,
        points: Sequence[Point],
        fill: str | None,
        stroke: str | None = None,
        width: float = 0.75,
        dashed: bool = False,
    ) -> None:
        self._path("P" if fill else "p", points, fill, stroke, width, dashed)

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
            pen = self._take_pen(fill, stroke, width, False)
            size = f"{radius:.3g}"
            self.operations.append(f"{pen}{'E' if fill else 'e'} {spell([(x, y)])} {size} {size}")
            return
        sides, first = POLYGONS[shape]
        step = math.tau / sides
        reach = radius * math.sqrt(step / math.sin(step))
        angles = [math.radians(first) + corner * step for corner in range(sides)]
        corners = [(x + reach * math.cos(angle), y + reach * math.sin(angle)) for angle in angles]
        self.polygon(corners, fill, stroke, width)

    def _path(
        self,
        operation: str,
        points: Sequence[Point],
        fill: str | None,
        stroke: str | None,
        width: float,
        dashed: bool,
    ) -> None:
        xs, ys = zip(*points, strict=True)
        self.cover(Box(min(xs), min(ys), max(xs), max(ys)))
        pen = self._take_pen(fill, stroke, width, dashed)
        self.operations.append(f"{pen}{operation} {len(points)} {spell(points)}")

    def _take_pen(self, fill: str | None, stroke: str | None, width: float, dashed: bool) -> str:
        """The operations that change the pen from what it was."""
        wanted = [("c", "c", stroke or CLEAR)]
        if fill:
            wanted.append(("C", "C", fill))
        if stroke:
            wanted.append(("width", "S", f"setlinewidth({width:.3g})"))
            wanted.append(("dashes", "S", "dashed" if dashed else "solid"))
        changes = ""
        for part, operation, value in wanted:
            if self._pen.get(part) != value:
                self._pen[part] = value
                value = value if operation == "S" else escape.colour(value)
                changes += f"{operation} {len(value)} -{value} "
        return changes


def spell(points: Sequence[Point], comma: str = " ") -> str:
    """Coordinates, to a hundredth of a point."""
    numbers = [round(100 * value) / 100 for point in points for value in point]
    return " ".join([f"%g{comma}%g"] * len(points)) % tuple(numbers)
