"""Moves a box's title out of the way of edges, which `dot` leads straight through it."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from clang_dsl.render.items import Connector, Enclosure
from clang_dsl.render.scene import Group
from clang_dsl.syntax.text import Html
from clang_dsl.views.clusters.graph.clutter import points_of, title_box
from clang_dsl.views.drawing.curves import inside
from clang_dsl.views.drawing.layered import laid_out
from clang_dsl.views.drawing.panel import GraphPanel
from clang_dsl.views.layout.measure import label_size
from clang_dsl.views.style.appearance import Appearance

AIR = 3.0  # in a title's box, around its letters
WIDENINGS = (0.7, 1.4, 2.2)  # in widths of the title
ROW = '<table border="0" cellpadding="0" cellspacing="0"><tr>{}</tr></table>'


def with_clear_titles(panel: GraphPanel, appearance: Appearance) -> tuple[GraphPanel, int]:
    """A crossed title goes to its box's right. Failing that, the box is widened beside it.

    Also counts the titles that are still crossed.
    """
    titles = {
        it.name: it
        for it in panel.graph.groups
        if it.attributes.get("labeljust") == "l" and it.attributes.get("label")
    }
    pads: dict[str | None, float] = {}
    tries = []
    for widening in (*WIDENINGS, 0):
        items = laid_out(appearance, _changed(panel, pads, {})).items
        points = np.concatenate([[], *(points_of(it) for it in items if isinstance(it, Connector))])
        sides, crossed = {}, []
        for group, box in (it for it in items if isinstance(it, Enclosure)):
            if title := titles.get(group.name):
                boxes = {it: title_box(Enclosure(_on_side(title, it), box)) for it in "lr"}
                if clear := [it for it in "lr" if not inside(points, boxes[it].grown(-AIR)).any()]:
                    sides[group.name] = clear[0]
                else:
                    crossed.append(title)
        tries.append((_changed(panel, pads, sides), len(crossed)))
        if not crossed:
            break
        pads |= {it.name: widening * label_size(it.attributes)[0] for it in crossed}
    return min(tries, key=lambda it: it[1])


def _changed(
    panel: GraphPanel, pads: Mapping[str | None, float], sides: Mapping[str | None, str]
) -> GraphPanel:
    """`dot` makes a box as wide as its label, so an empty cell beside the title widens it."""

    def changed(group: Group) -> Group:
        side, label = sides.get(group.name, "l"), group.attributes["label"]
        if (pad := round(pads.get(group.name, 0))) and isinstance(label, Html):
            cells = [f"<td>{label}</td>", f'<td width="{pad}"></td>'][:: 1 if side == "l" else -1]
            label = Html(ROW.format("".join(cells)))
        return _on_side(group._replace(attributes={**group.attributes, "label": label}), side)

    groups = [changed(it) if it.name in {*pads, *sides} else it for it in panel.graph.groups]
    return panel._replace(graph=panel.graph._replace(groups=groups))


def _on_side(group: Group, side: str) -> Group:
    return group._replace(attributes={**group.attributes, "labeljust": side})
