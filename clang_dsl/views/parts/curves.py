"""Edges that follow a Bézier curve of the view's choosing."""

from __future__ import annotations

from collections.abc import Sequence

from clang_dsl.render.scene import Edge
from clang_dsl.syntax.text import DotText
from clang_dsl.views.parts.backdrop import spell
from clang_dsl.views.parts.canvas import Canvas
from clang_dsl.views.parts.geometry import Point


def connect_curved(
    canvas: Canvas, edge: Edge, controls: Sequence[Point], tip: Point | None = None
) -> None:
    """An arrowhead is drawn only if it has a `tip`, from the curve's end to there."""
    arrow = f"e,{spell([tip], ',')} " if tip else ""
    attributes = {**edge.attributes, "pos": DotText(arrow + spell(controls, ","))}
    canvas.edges.append(Edge(edge.tail, edge.head, attributes))


def level_curve(start: Point, end: Point, turn: float) -> list[Point]:
    """Level at both ends, with both controls at x = `turn`: an S, or else an arch."""
    return [start, (turn, start[1]), (turn, end[1]), end]
