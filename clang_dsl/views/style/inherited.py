"""Drops or adapts the attributes of an input graph that do not suit the clustered figure."""

from __future__ import annotations

import math
import re

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import listing
from clang_dsl.render.geometry import INCH, Box
from clang_dsl.render.items import PLACES
from clang_dsl.render.scene import Edge, Node
from clang_dsl.syntax.text import Attributes, Html
from clang_dsl.views.layout.measure import numeric
from clang_dsl.views.layout.paper import PAGE_WIDTH
from clang_dsl.views.style.look import Look, input_graph
from clang_dsl.views.style.theme import DARK, LIGHT, Theme, lightness

_DRAWINGS = ("_draw_", "_ldraw_", "_hdraw_", "_tdraw_", "_hldraw_", "_tldraw_")
#: What an earlier layout left behind, and the names of written boxes, which are gone.
STALE = frozenset({*PLACES, *_DRAWINGS, "rects", "vertices", "lhead", "ltail"})
FRAMING = ("ratio", "viewport", "page", "_background", "xdotversion")
#: These steer Graphviz's layouts. Where the view places things, they do nothing or do harm.
STEERING = ("splines", "concentrate", "overlap", "pack", "packmode", "normalize")
FILLS = ("filled", "radial", "wedged", "striped")
SMALLEST_SCALE = 0.6
DIM = 0.42  # a lightness; colours that only Graphviz knows count as lighter than this
LEAST_CONTRAST = 0.3


def drop_old_frame(clustering: Clustering, look: Look) -> None:
    """Drop the size and viewport of an input that Graphviz has laid out before."""
    if "bb" in input_graph(clustering.dataset).attributes:
        look.drop(("size", *FRAMING))


def drop_cramped_size(clustering: Clustering, look: Look, width: float, height: float) -> None:
    """The input's `size` stays if it leaves the text legible and the figure on a page."""
    across, _, down = look.graph.get("size", "").rstrip("!").partition(",")
    limits = {"across": across, "down": down or across}
    most_width, most_height = (INCH * numeric(limits, key, math.inf) for key in limits)
    scale = min(most_width / width, most_height / height)
    if across and (scale < SMALLEST_SCALE or most_width > PAGE_WIDTH):
        dropped = look.drop(("size", "ratio"))
        if dropped and scale < SMALLEST_SCALE:
            clustering.geometry.say("the graph's size= is not used, as the text would be too small")


def drop_unsuited(clustering: Clustering, look: Look, *keys: str) -> None:
    """Drop these settings of the input, which Graphviz cannot apply here, and say so."""
    if dropped := look.drop(keys):
        clustering.geometry.say(f"this figure is drawn without {listing(dropped)}")


def drop_steering(clustering: Clustering, look: Look, drawn: Box) -> None:
    """Drop the input's layout settings from a figure that the view placed, and say so."""
    drop_cramped_size(clustering, look, drawn.width, drawn.height)
    unused = look.drop((*STEERING, *FRAMING))
    # `rankdir` stays, as it also says which way a record's fields run.
    if unused := ["rankdir"] * ("rankdir" in look.graph) + unused:
        clustering.geometry.say(f"this figure has its own layout, without {listing(unused)}")


def readable_node(node: Node, base: Attributes, theme: Theme) -> Node:
    """Adjust the colours that the view chose, so that text is readable with the user's own."""
    given = {key for key, value in node.attributes.items() if value is not base.get(key)}
    if not given:
        return node
    attributes = {key: value for key, value in node.attributes.items() if key not in STALE}
    if "fixedsize" in given or attributes["shape"] == "point":
        for key in {"width", "height"} - given:
            attributes.pop(key, None)
    filled = is_filled(node)
    if "fillcolor" not in given:
        if attributes["shape"] == "point" or (filled and given >= {"style", "color"}):
            attributes["fillcolor"] = attributes["color"]
            given.add("fillcolor")
        elif _has_own_colours(attributes.get("label")) and theme.name == DARK.name:
            attributes["fillcolor"] = LIGHT.grid
    fill = _as_seen(str(attributes["fillcolor"]), theme) if filled else theme.paper
    ink = str(attributes["fontcolor"])
    if "fontcolor" not in given:
        if "fillcolor" in given or fill == LIGHT.grid:
            attributes["fontcolor"] = LIGHT.paper if lightness(fill) < DIM else LIGHT.ink
    elif abs(lightness(ink) - lightness(fill)) < LEAST_CONTRAST:
        if not filled:
            attributes["fontcolor"] = theme.legible(ink)
        elif "fillcolor" not in given:
            attributes["fillcolor"] = LIGHT.grid if lightness(ink) < 0.55 else DARK.grid
    return Node(node.name, attributes)


def opaque_node(node: Node, theme: Theme) -> Node:
    """The node with a fill that hides the straight edges that pass under it."""
    attributes, style = node.attributes, str(node.attributes["style"])
    fill = str(attributes["fillcolor"])
    if "invis" in style or attributes["shape"] in ("none", "plain", "plaintext"):
        return node
    if not is_filled(node):
        plain = {"style": f"{style},filled".lstrip(","), "fillcolor": theme.paper}
        return Node(node.name, {**attributes, **plain})
    if re.fullmatch("#[0-9a-fA-F]{8}", fill):
        return Node(node.name, {**attributes, "fillcolor": _as_seen(fill, theme)})
    return node


def is_filled(node: Node) -> bool:
    return any(word in str(node.attributes["style"]) for word in FILLS)


def readable_edge(edge: Edge, base: Attributes, theme: Theme) -> Edge:
    """Black lines and text are lightened on a dark page."""
    if edge.attributes == base:
        return edge
    attributes = {key: value for key, value in edge.attributes.items() if key not in STALE}
    for key in ("color", "fontcolor") if theme.name == DARK.name else ():
        if key in attributes and lightness(str(attributes[key])) < 0.2:
            attributes[key] = theme.legible(str(attributes[key]))
    return Edge(edge.tail, edge.head, attributes)


def _as_seen(fill: str, theme: Theme) -> str:
    """The first colour of a list, on the paper."""
    colour = re.split("[:;]", fill)[0]
    if re.fullmatch("#[0-9a-fA-F]{8}", colour):
        return theme.tint(colour, int(colour[7:], 16) / 255)
    return theme.paper if colour in ("none", "transparent", "invis") else colour


def _has_own_colours(label: object) -> bool:
    return isinstance(label, Html) and "bgcolor" in label.lower()
