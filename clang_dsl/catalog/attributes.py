"""Graphviz's common attributes and their values, for completion. Others work too."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from clang_dsl.catalog.entries import by_name
from clang_dsl.catalog.views import THEMES


class KnownAttribute(NamedTuple):
    name: str
    owners: tuple[str, ...]  # among graph, cluster, node and edge
    summary: str
    values: Mapping[str, str]  # each with its meaning, where the name does not say it


def _attribute(
    name: str, owners: str, summary: str, values: str = "", **told: str
) -> KnownAttribute:
    return KnownAttribute(
        name, tuple(owners.split()), summary, dict.fromkeys(values.split(), "") | told
    )


ALL = "graph cluster node edge"
FLAG = "true false"
COLOURS = (
    "black blue brown crimson cyan darkgreen firebrick forestgreen gold grey ivory lavender"
    " lightblue lightgrey lightyellow magenta navy orange pink purple red salmon steelblue"
    " tomato transparent white yellow"
)
ARROWS = "normal none vee empty dot odot box obox diamond odiamond inv tee crow"
SHAPES = (
    "box circle ellipse square diamond triangle invtriangle pentagon hexagon octagon star"
    " doublecircle cylinder folder note house"
)

ATTRIBUTES: dict[str, KnownAttribute] = by_name(
    _attribute("label", ALL, "The text shown; on the graph, its title."),
    _attribute("color", "cluster node edge", "The colour of the outline or line.", COLOURS),
    _attribute("fillcolor", "cluster node edge", "The colour inside, with style=filled.", COLOURS),
    _attribute(
        "shape",
        "node",
        "The outline.",
        SHAPES,
        point="A small dot with no label.",
        plain="The label alone, with no margin.",
        plaintext="The label alone.",
        record="A box divided into fields by | in the label.",
    ),
    _attribute(
        "style",
        "cluster node edge",
        "How the line and the inside are drawn.",
        "solid dashed dotted bold",
        filled="Painted with fillcolor.",
        rounded="With round corners.",
        invis="Not drawn, though it keeps its place.",
    ),
    _attribute("penwidth", "cluster node edge", "The line's width, in points."),
    _attribute("fontname", ALL, "The typeface.", "Arial Helvetica Times Courier"),
    _attribute("fontsize", ALL, "The size of the text, in points."),
    _attribute("fontcolor", ALL, "The colour of the text.", COLOURS),
    _attribute("width", "graph node", "A node's least width, in inches; the figure's: \"89mm\"."),
    _attribute("height", "graph node", "A node's least height, in inches; the figure's: \"60mm\"."),
    _attribute("textsize", "graph", "The size of all of a figure's text, in points."),
    _attribute("caption", "graph", "Whether the notes stand under the figure.", FLAG),
    _attribute("cautions", "graph", "Whether cautions stand under the figure.", FLAG),
    _attribute("fixedsize", "node", "Keep width and height, whatever the label needs.", FLAG),
    _attribute("peripheries", "cluster node", "How many outlines."),
    _attribute("image", "node", "A picture file to show inside."),
    _attribute("xlabel", "node edge", "A label set beside it."),
    _attribute("tooltip", ALL, "The text that an SVG shows under the pointer."),
    _attribute("URL", ALL, "Where a click leads, in an SVG."),
    _attribute("class", ALL, "Its CSS class, in an SVG."),
    _attribute("margin", "graph cluster node", "The space around the content."),
    _attribute("weight", "edge", "How alike its ends are; heavy edges are drawn shorter."),
    _attribute("dir", "edge", "Which ends have arrows.", "forward back both none"),
    _attribute("arrowhead", "edge", "The arrow at the head.", ARROWS),
    _attribute("arrowtail", "edge", "The arrow at the tail, with dir=back or both.", ARROWS),
    _attribute("arrowsize", "edge", "Scales the arrows."),
    _attribute("headlabel", "edge", "A label near the head."),
    _attribute("taillabel", "edge", "A label near the tail."),
    _attribute("constraint", "edge", "Whether it counts in ranking the nodes.", FLAG),
    _attribute("minlen", "edge", "The fewest ranks that it spans."),
    _attribute("theme", "graph", "cdot's colours for the page.", " ".join(THEMES)),
    _attribute("bgcolor", "graph cluster", "The colour of the background.", COLOURS),
    _attribute("labelloc", "graph cluster node", "Where the label sits.", t="Top.", b="Bottom."),
    _attribute("labeljust", "graph cluster", "The label's side.", l="Left.", r="Right."),
    _attribute(
        "rankdir",
        "graph",
        "The way that ranks run.",
        TB="Top to bottom.",
        LR="Left to right.",
        BT="Bottom to top.",
        RL="Right to left.",
    ),
    _attribute("rank", "graph", "Pins a subgraph's nodes to a rank.", "same min max source sink"),
    _attribute(
        "layout",
        "graph",
        "The engine that places the nodes.",
        dot="In ranks.",
        neato="By springs.",
        fdp="By forces, with boxes.",
        sfdp="By forces, for large graphs.",
        circo="On circles.",
        twopi="In rings around a root.",
    ),
    _attribute("splines", "graph", "How edges bend.", "spline line polyline curved ortho none"),
    _attribute("overlap", "graph", "Whether nodes may cover each other.", f"{FLAG} scale"),
    _attribute("concentrate", "graph", "Merge edges that run side by side.", FLAG),
    _attribute("nodesep", "graph", "The gap between nodes of a rank, in inches."),
    _attribute("ranksep", "graph", "The gap between ranks, in inches."),
    _attribute("size", "graph", 'The largest drawing, in inches: "7,5".'),
    _attribute("ratio", "graph", "Height over width.", "fill compress expand auto"),
    _attribute("pad", "graph", "The border around the drawing, in inches."),
    _attribute("dpi", "graph", "Pixels per inch, in a bitmap."),
)
