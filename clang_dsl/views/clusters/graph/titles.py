"""Moves a box's title out of the way of edges, which `dot` leads straight through it."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.render.geometry import Box
from clang_dsl.render.items import Connector, Enclosure
from clang_dsl.render.scene import Group
from clang_dsl.syntax.text import Html
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.curves import along, inside
from clang_dsl.views.drawing.panel import GraphPanel
from clang_dsl.views.layout.measure import label_size
from clang_dsl.views.sheet.settled import settled
from clang_dsl.views.style.appearance import Appearance

INSET = 4.0
STEPS = np.linspace(0, 1, 40)
WIDENINGS = (0.0, 0.7, 1.4, 2.2)  # in widths of the title
ROW = '<table border="0" cellpadding="0" cellspacing="0"><tr>{}</tr></table>'


def with_clear_titles(panel: GraphPanel, appearance: Appearance) -> GraphPanel:
    """A crossed title goes to its box's right. Failing that, the box is widened beside it."""
    titles = {
        it.name: label_size(it.attributes)
        for it in panel.graph.groups
        if it.attributes.get("labeljust") == "l"
        and it.attributes.get("labelloc") == "t"
        and isinstance(it.attributes.get("label"), Html)
    }
    pads = dict.fromkeys(titles, 0.0)
    crossed: set[str | None] = set()
    tries = []
    for widening in WIDENINGS:
        pads |= {name: widening * titles[name][0] for name in crossed}
        canvas = Canvas(appearance.clustering, appearance.look)
        items = settled(_changed(panel, pads, {}), canvas).items
        points = np.concatenate([[], *(_points(it) for it in items if isinstance(it, Connector))])
        sides, crossed = {}, set()
        for group, box in (it for it in items if isinstance(it, Enclosure)):
            if box and group.name in titles:
                width, height = titles[group.name]
                lefts = {"l": box.left + INSET, "r": box.right - INSET - width}
                places = {
                    it: Box.below(x, box.top - INSET, width, height) for it, x in lefts.items()
                }
                if clear := [it for it in places if not inside(points, places[it]).any()]:
                    sides[group.name] = clear[0]
                else:
                    crossed.add(group.name)
        tries.append((len(crossed), _changed(panel, pads, sides)))
        if not crossed:
            break
    return min(tries, key=lambda it: it[0])[1]


def _changed(
    panel: GraphPanel, pads: Mapping[str | None, float], sides: Mapping[str | None, str]
) -> GraphPanel:
    """`dot` makes a box as wide as its label, so an empty cell beside the title widens it."""

    def changed(group: Group) -> Group:
        side, label = sides.get(group.name, "l"), group.attributes["label"]
        if pad := round(pads[group.name]):
            cells = [f"<td>{label}</td>", f'<td width="{pad}"></td>'][:: 1 if side == "l" else -1]
            label = Html(ROW.format("".join(cells)))
        return group._replace(attributes={**group.attributes, "label": label, "labeljust": side})

    groups = [changed(it) if it.name in pads else it for it in panel.graph.groups]
    return panel._replace(graph=panel.graph._replace(groups=groups))


def _points(connector: Connector) -> Floats:
    controls = np.array([complex(*at) for at in connector.controls])
    cubics = (controls[at : at + 4] for at in range(0, len(controls) - 3, 3))
    return np.concatenate([[], *(along(it, STEPS) for it in cubics)])
