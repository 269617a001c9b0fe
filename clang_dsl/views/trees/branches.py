"""A tree's branches: their right-angled paths, and the styled edges that follow them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.render.geometry import Point
from clang_dsl.render.scene import Edge
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.ticks import number
from clang_dsl.views.layout.measure import label_text, numeric
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.trees.clades import MIXED, Clades, Folded

JOINT: Attributes = {"shape": "point", "style": "invis", "width": 0.01}
LABEL_SIZE = 8.0


def join_heights(linkage: Floats) -> Floats:
    """The height of each node of the tree, which is 0 for a leaf."""
    return np.concatenate([np.zeros(len(linkage) + 1), linkage[:, 2]])


def elbows(
    clades: Clades, folded: Folded, levels: Floats, places: Floats
) -> dict[int, list[Point]]:
    """The path to each node from its parent, as (level, place). `places` are those of the tips."""
    at = dict(zip(folded.tips, places.tolist(), strict=True))
    paths = {}
    for fork in folded.forks:
        children = clades.tree.children[fork]
        at[fork] = (at[children[0]] + at[children[-1]]) / 2
        start = float(levels[fork])
        for child in children:
            paths[child] = [
                (start, at[fork]),
                (start, at[child]),
                (float(levels[child]), at[child]),
            ]
    return paths


def branch_colour(appearance: Appearance, owner: int) -> str:
    if is_undivided(appearance) and appearance.colour(1) == appearance.theme.colour(0):
        return appearance.theme.ink
    return appearance.theme.rule if owner == MIXED else appearance.colour(owner)


def is_undivided(appearance: Appearance) -> bool:
    """With one cluster there is nothing for colours, bars or a key to tell apart."""
    sizes = appearance.clustering.whole.sizes
    return len(sizes) == 2 and not sizes[0]


def connect_branches(
    canvas: Canvas,
    appearance: Appearance,
    clades: Clades,
    paths: Mapping[int, Sequence[Point]],
    named: Mapping[int, str],
    lengths: Floats,
    width: float,
) -> None:
    """An edge along each path. Nodes that are not `named` on the canvas become unseen joints."""
    names, parents = dict(named), clades.tree.parents
    edges = []
    for node, path in paths.items():
        parent = int(parents[node])
        for end, point in ((parent, path[0]), (node, path[-1])):
            if end not in names:
                joint = canvas.decoration(JOINT)
                names[end] = joint.name
                canvas.place(joint, *point, (0, 0))
        colour = branch_colour(appearance, clades.owners[node])
        base: Attributes = {"color": colour, "penwidth": width, "tooltip": number(lengths[node])}
        edges.append(Edge(names[parent], names[node], base))
    crossing = np.array([clades.owners[node] == MIXED for node in paths], bool)
    styled = canvas.look.links(edges, lengths[list(paths)], crossing)
    for edge, path in zip(styled, paths.values(), strict=True):
        attributes = dict(edge.attributes)
        if "label" in attributes:
            _draw_label(canvas, attributes, path)
            del attributes["label"]
        canvas.connect(edge._replace(attributes=attributes), path)


def _draw_label(canvas: Canvas, attributes: Attributes, path: Sequence[Point]) -> None:
    """Just above the middle of the branch."""
    (x, y), (end_x, end_y) = path[-2:]
    size = numeric(attributes, "fontsize", LABEL_SIZE)
    colour = str(attributes.get("fontcolor", canvas.theme.muted))
    middle = (x + end_x) / 2, (y + end_y) / 2 + 0.7 * size
    canvas.text(*middle, label_text(attributes), size=size, anchor="middle", colour=colour)
