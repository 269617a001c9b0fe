"""Shapes as xdot operations, which Graphviz draws from the graph's `_background`."""

from __future__ import annotations

from collections.abc import Sequence

from clang_dsl.render import escape, outlines
from clang_dsl.render.geometry import Point
from clang_dsl.render.items import Circle, Combs, Paint, Path
from clang_dsl.render.scene import Text

CLEAR = "#ffffff00"


class Background:
    def __init__(self) -> None:
        self.operations: list[str] = []
        self._pen: dict[str, str] = {}

    def draw(self, shape: Path | Circle | Combs, offset: Point) -> None:
        if isinstance(shape, Combs):
            self._draw_combs(shape, *offset)
            return
        if isinstance(shape, Circle):
            code, radius = "E" if shape.paint.fill else "e", f"{shape.radius:.3g}"
            operands = f"{spell([shape.centre], offset)} {radius} {radius}"
        else:
            code = "L" if not shape.closed else "P" if shape.paint.fill else "p"
            operands = f"{len(shape.points)} {spell(shape.points, offset)}"
        self.operations.append(f"{self._change_pen(shape.paint)}{code} {operands}")

    def spell_out(self, text: Text, offset: Point) -> None:
        for corners in outlines.polygons(text):
            self.draw(Path(corners, Paint(text.colour), True), offset)

    def _draw_combs(self, shape: Combs, dx: float, dy: float) -> None:
        """Each grid line is spelled once, as a heat map has far more corners than lines."""
        xs, ys = [f"{x + dx:g}" for x in shape.xs], [f"{y + dy:g}" for y in shape.ys]
        if unstroked := self._change_pen(Paint(None)):
            self.operations.append(unstroked)
        for colour, teeth in shape.combs:
            corners = [
                f"{xs[spine]} {ys[top]} {xs[tip]} {ys[top]} "
                f"{xs[tip]} {ys[low]} {xs[spine]} {ys[low]}"
                for spine, tip, top, low in teeth
            ]
            fill = _setting("C", colour)
            self.operations.append(f"{fill} P {4 * len(teeth)} {' '.join(corners)}")
        if "fill" in self._pen:
            self.operations.append(_setting("C", self._pen["fill"]))

    def _change_pen(self, paint: Paint) -> str:
        """The operations that set those parts of the pen which differ from `paint`."""
        wanted = [("stroke", "c", paint.stroke or CLEAR)]
        if paint.fill:
            wanted.append(("fill", "C", paint.fill))
        if paint.stroke:
            wanted.append(("width", "S", f"setlinewidth({paint.width:.3g})"))
            wanted.append(("dashes", "S", "dashed" if paint.dashed else "solid"))
        changes = ""
        for part, code, value in wanted:
            if self._pen.get(part) != value:
                self._pen[part] = value
                changes += f"{_setting(code, value)} "
        return changes


def spell(points: Sequence[Point], offset: Point, comma: str = " ") -> str:
    """The moved coordinates, to a hundredth of a point."""
    dx, dy = offset
    numbers = [round(100 * value) / 100 for x, y in points for value in (x + dx, y + dy)]
    return " ".join([f"%g{comma}%g"] * len(points)) % tuple(numbers)


def _setting(code: str, value: str) -> str:
    value = value if code == "S" else escape.colour(value)
    return f"{code} {len(value)} -{value}"
