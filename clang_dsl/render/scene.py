"""A picture in Graphviz's terms: nodes, edges, subgraphs and their attributes.

In attributes and names a plain `str` is the user's text, which the emitter escapes for its
context; `DotText` and `Html` are already DOT. Lengths are in points, except where Graphviz's own
attribute is in inches.
"""

from __future__ import annotations

from collections.abc import Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from clang_dsl.render.geometry import Point
from clang_dsl.syntax.text import Attributes

PLAIN: Attributes = MappingProxyType({})


class Node(NamedTuple):
    name: str
    attributes: Attributes = PLAIN


class Edge(NamedTuple):
    tail: str
    head: str
    attributes: Attributes = PLAIN


class Group(NamedTuple):
    """A subgraph; a box when its name starts with `cluster`."""

    name: str | None
    members: Sequence[str]
    attributes: Attributes = PLAIN
    inner: Sequence[Group] = ()


class Guide(NamedTuple):
    """Says where a view has put its objects, for the HTML report. It never reaches the DOT."""

    clustering: Any  # whose rows it speaks of
    finders: Sequence[Any]  # see `views/drawing/whereabouts.py`
    offset: Point = (0.0, 0.0)


class Text(NamedTuple):
    """With an `angle`, it must be one line that passes `outlines.can_outline`."""

    at: Point  # the anchor, halfway up the lines
    text: str
    width: float  # as measured
    size: float
    font: str
    colour: str
    anchor: str = "start"
    bold: bool = False
    angle: float = 0  # in degrees, anticlockwise
    tooltip: str = ""


class Scene(NamedTuple):
    attributes: Attributes
    nodes: Sequence[Node]
    edges: Sequence[Edge] = ()
    groups: Sequence[Group] = ()
    background: Sequence[str] = ()  # xdot operations, never text
    directed: bool = False
    name: str | None = None
    description: str = ""  # one sentence, for alt text
    width: float | None = None  # in points, if it was laid out for a size
    guides: Sequence[Guide] = ()
    turned: Sequence[Text] = ()  # that reads upwards. In DOT it becomes outlines.

    @property
    def positioned(self) -> bool:
        """Whether the view placed everything itself, so that no other layout may be asked for."""
        return self.attributes.get("layout") == "nop2"
