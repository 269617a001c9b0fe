"""The things that a figure is made of, each in its place. Units are points; y grows upwards.

From back to front: shapes and turned text, enclosures, connectors, then markers, level text and
hotspots. Within each of these layers, later items cover earlier ones.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from clang_dsl.render.geometry import Box, Point
from clang_dsl.render.scene import Edge, Group, Guide, Node, Text
from clang_dsl.syntax.text import Attributes

#: The share of a text's width that lies before each kind of anchor.
ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}
#: The attributes in which Graphviz keeps positions.
PLACES = ("pos", "lp", "xlp", "head_lp", "tail_lp")
UNMOVED = (-0.0, -0.0)  # adding this changes no number, not even the sign of a zero


class Paint(NamedTuple):
    """A `fill` or `stroke` of None is left unpainted."""

    fill: str | None
    stroke: str | None = None
    width: float = 0.75
    dashed: bool = False


class Path(NamedTuple):
    """Straight pieces through the points; a polygon if it is `closed`."""

    points: Sequence[Point]
    paint: Paint
    closed: bool


class Circle(NamedTuple):
    centre: Point
    radius: float
    paint: Paint


class Combs(NamedTuple):
    """Many rectangles on a grid, joined into few polygons. Each comb has a colour and teeth.

    A tooth is four indices: its spine and its tip in `xs`, then its top and its bottom in `ys`.
    """

    xs: Sequence[float]
    ys: Sequence[float]
    combs: Sequence[tuple[str, Sequence[tuple[int, int, int, int]]]]


class Hotspot(NamedTuple):
    """An unseen area with a `tooltip`, a `URL` or the like."""

    box: Box
    attributes: Attributes


class Marker(NamedTuple):
    """A styled node in its place."""

    node: Node
    centre: Point
    size: Point
    row: int | None = None  # the object that it stands for, in the clustering that is drawn
    label_at: Point | None = None  # the centre of its `xlabel`


class Connector(NamedTuple):
    """A styled edge between two markers. With no `controls`, Graphviz finds its route."""

    edge: Edge
    controls: Sequence[Point] = ()  # of a cubic Bézier spline
    tail_tip: Point | None = None  # of an arrowhead, which lies beyond the spline's end
    head_tip: Point | None = None
    label_at: Point | None = None


class Enclosure(NamedTuple):
    """A group of markers. One whose name starts with `cluster` is drawn as the box."""

    group: Group
    box: Box | None = None


class Translated(NamedTuple):
    """Items moved together. Its names are its own: another group may have the same."""

    items: Sequence[Item]
    offset: Point = UNMOVED
    directed: bool = False  # whether its connectors have arrows by default


class Anonymous(str):
    """A marker's name that only lets connectors find it, and need not reach the DOT."""

    __slots__ = ()


Item = Path | Circle | Combs | Text | Hotspot | Marker | Connector | Enclosure | Guide | Translated
