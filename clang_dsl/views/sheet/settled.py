"""Asks Graphviz where it puts the parts of a graph, so that they can be measured and moved."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clang_dsl.render.emit import emit
from clang_dsl.render.geometry import INCH, Box, Point
from clang_dsl.render.items import PLACES, Connector, Marker, Translated
from clang_dsl.render.lower import lower
from clang_dsl.render.scene import Edge, Group, Node, Scene
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import GraphPanel, Legend, Panel
from clang_dsl.views.style.look import Look

#: These frame the picture, which the page does.
FRAMING = ("label", "size", "viewport", "page", "dpi", "rotate", "landscape", "stylesheet")
KEPT = ("rankdir",)  # it also says which way a record's fields run
TAG = "comment"  # carries each part's number through Graphviz
Laid = Mapping[str, Any]


def settled(panel: GraphPanel, canvas: Canvas) -> Panel:
    """The graph as Graphviz lays it out, drawn on an empty canvas."""
    graph, look = panel.graph, canvas.look
    settings = {**graph.attributes, **look.settings()}
    boxes = list(_boxes(graph.groups))
    tagged = _tagged(graph, {key: it for key, it in settings.items() if key not in FRAMING})
    laid = _laid_out(tagged, look)
    parts, look.is_settled = _parts(laid), True
    named = {it["name"]: it for it in laid.get("objects", ()) if "bb" in it}
    canvas.cover(_box(laid["bb"]))
    for index, box in enumerate(boxes):
        if found := named.get(f"cluster{index}"):
            canvas.enclose(box._replace(inner=()), _box(found["bb"]))
    for index, node in enumerate(graph.nodes):
        found = parts[f"n{index}"]
        label_at = _point(found["xlp"]) if "xlp" in found else None
        canvas.place(node, *_point(found["pos"]), _size(found), label_at)
    for index, edge in enumerate(graph.edges):
        if "pos" in (found := parts.get(f"e{index}", {})):  # `concentrate` merges some away
            canvas.connectors.append(_connector(edge, found))
    if panel.keys:
        canvas.legends.append(Legend("", panel.keys))
    kept = {key: settings[key] for key in KEPT if key in settings}
    drawn = canvas.panel(panel.description, directed=graph.directed, settings=kept)
    return drawn._replace(notes=panel.notes)


def routed(panel: Panel, look: Look) -> Panel:
    """The panel with its edges led as its `splines` ask, and its nodes at their true sizes."""
    if "splines" not in panel.settings:
        return panel
    items, tagged = list(panel.items), list(panel.items)
    for at, it in enumerate(items):
        if isinstance(it, Marker):
            tagged[at] = it._replace(node=Node(it.node.name, {**it.node.attributes, TAG: str(at)}))
        elif isinstance(it, Connector) and not it.controls:
            tagged[at] = Connector(Edge(*it.edge[:2], {**it.edge.attributes, TAG: str(at)}))
    scene = lower(Translated(tagged, directed=panel.directed), look.unused)
    scene = scene._replace(attributes={**scene.attributes, **panel.settings}, background=())
    parts = _parts(_laid_out(scene, look))
    for at, it in enumerate(items):
        found = parts.get(str(at), {}) if tagged[at] is not it else {}
        if isinstance(it, Marker):
            items[at] = it._replace(size=_size(found))
        elif isinstance(it, Connector) and "pos" in found:
            items[at] = _connector(it.edge, found)
    settings = {key: value for key, value in panel.settings.items() if key != "splines"}
    return panel._replace(items=items, settings=settings)


def _laid_out(scene: Scene, look: Look) -> Laid:
    lay_out = look.lay_out
    assert lay_out
    return look.once(emit(scene), lambda: json.loads(lay_out(scene), strict=False))


def _parts(laid: Laid) -> dict[str, Laid]:
    return {it[TAG]: it for it in [*laid.get("objects", ()), *laid.get("edges", ())] if TAG in it}


def _boxes(groups: Sequence[Group]) -> Iterator[Group]:
    for group in groups:
        if (group.name or "").startswith("cluster"):
            yield group
        yield from _boxes(group.inner)


def _tagged(graph: Scene, settings: Attributes) -> Scene:
    """The graph with its parts numbered, as Graphviz reorders them and respells their names."""
    names = {id(box): f"cluster{index}" for index, box in enumerate(_boxes(graph.groups))}
    new_names = {box.name: names[id(box)] for box in _boxes(graph.groups)}

    def renamed(group: Group) -> Group:
        inner = [renamed(it) for it in group.inner]
        return group._replace(name=names.get(id(group), group.name), inner=inner)

    def tagged(index: int, edge: Edge) -> Edge:
        ends = {key: edge.attributes[key] for key in ("lhead", "ltail") if key in edge.attributes}
        ends = {key: new_names.get(str(name), name) for key, name in ends.items()}
        return edge._replace(attributes={**edge.attributes, **ends, TAG: f"e{index}"})

    return graph._replace(
        attributes=settings,
        nodes=[Node(it.name, {**it.attributes, TAG: f"n{n}"}) for n, it in enumerate(graph.nodes)],
        edges=[tagged(*pair) for pair in enumerate(graph.edges)],
        groups=[renamed(group) for group in graph.groups],
    )


def _connector(edge: Edge, found: Laid) -> Connector:
    words = found["pos"].partition(";")[0].split()
    tips = {word[0]: _point(word[2:]) for word in words if word[0] in "se"}
    controls = [_point(word) for word in words if word[0] not in "se"]
    dropped = (*PLACES, "lhead", "ltail")
    attributes = {key: value for key, value in edge.attributes.items() if key not in dropped}
    label_at = _point(found["lp"]) if "lp" in found else None
    return Connector(
        edge._replace(attributes=attributes), controls, tips.get("s"), tips.get("e"), label_at
    )


def _point(text: str) -> Point:
    x, y = text.rstrip("!").split(",")[:2]
    return float(x), float(y)


def _size(node: Laid) -> Point:
    return INCH * float(node["width"]), INCH * float(node["height"])


def _box(text: str) -> Box:
    return Box(*map(float, text.split(",")))
