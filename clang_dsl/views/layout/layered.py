"""A figure that Graphviz lays out: whether it will fit a page, and its legend and caption."""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from clang_dsl.render import escape
from clang_dsl.render.scene import Edge, Group, Node, Scene
from clang_dsl.syntax.text import Attributes, Html
from clang_dsl.views.drawing.geometry import Point
from clang_dsl.views.drawing.legends import Key
from clang_dsl.views.drawing.measure import INCH, label_size
from clang_dsl.views.drawing.page import MARGIN, PAGE_WIDTH, caption, page_attributes
from clang_dsl.views.drawing.text import SMALL_SIZE, wrap
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.inherited import drop_cramped_size

NODE_GAP = 22.0
RANK_GAP = 34.0
BOX_MARGIN = 12.0
TITLE_HEIGHT = 36.0
ASPECT = 1.3
NARROW = 900.0  # up to this length a figure may have any shape
CAPTION_WIDTH = 320.0
SAMPLES = {"line": "——", "dashed": "– – –"}


class Estimate(NamedTuple):
    """About how large `dot` will draw a graph."""

    rankdir: str
    width: float
    height: float

    @property
    def overflow(self) -> float:
        """Above 1, the figure is too large for a page, or is a strip."""
        longer, shorter = max(self.width, self.height), min(self.width, self.height)
        return max(self.width / PAGE_WIDTH, self.height / (ASPECT * PAGE_WIDTH)) * (
            1.5 if longer > max(NARROW, 3 * shorter) else 1
        )


def estimate(
    sizes: dict[str, Point], edges: Sequence[Edge], boxes: Sequence[Group], ways: Sequence[str]
) -> Estimate:
    """For the first of these values of `rankdir`, unless it is wide and another fits better."""
    ranks = _ranks(list(sizes), edges)
    options = [_extent(ranks, sizes, edges, boxes, way) for way in ways]
    first = options[0]
    return first if max(first[1:]) <= NARROW else min(options, key=lambda it: it.overflow)


def finish(
    appearance: Appearance, scene: Scene, size: Estimate, keys: Sequence[Key], *notes: str
) -> Scene:
    """Add the page, the legend and the caption to a scene of nodes, edges and groups."""
    look = appearance.look
    attributes: dict[str, str | float] = {
        **page_attributes(look),
        "nodesep": round(NODE_GAP / INCH, 2),
        "ranksep": round(RANK_GAP / INCH, 2),
        **scene.attributes,
    }
    drop_cramped_size(appearance.clustering, look, size.width, size.height)
    if "ratio" not in look.graph:  # which would stretch the figure to this size
        attributes["size"] = f"{(PAGE_WIDTH - 2 * MARGIN) / INCH:.1f},1000"
    text = caption(appearance.clustering, *notes)
    if not (keys or text):
        return scene._replace(attributes=attributes)
    footer: Attributes = {"label": _footer(appearance, keys, text), "fontsize": SMALL_SIZE}
    if "label" not in look.graph:
        return scene._replace(attributes={**attributes, **footer, "labeljust": "l"})
    # The graph's label is the user's title, so a node carries the footer.
    font = {"fontname": appearance.font, "fontcolor": appearance.theme.ink}
    node = Node(look.unused("_legend"), {**footer, **font, "shape": "plain"})
    last = Group(None, [node.name], {"rank": "sink"})
    return scene._replace(
        attributes=attributes, nodes=[*scene.nodes, node], groups=[*scene.groups, last]
    )


def _footer(appearance: Appearance, keys: Sequence[Key], text: str) -> Html:
    def coloured(text: str, colour: str) -> str:
        return f'<font color="{escape.html(colour)}">{escape.html(text)}</font>'

    cells = [
        f"<td><b>{coloured(SAMPLES.get(key.shape, '■'), key.colour)} </b></td>"
        f'<td align="left">{escape.html(key.label)}   </td>'
        for key in keys
    ]
    across = 2 if len(keys) <= 8 else 4
    rows = ["".join(cells[start : start + across]) for start in range(0, len(cells), across)]
    table = '<table border="0" cellpadding="1" cellspacing="0">{}</table>'.format
    legend = table("".join(f"<tr>{row}<td></td></tr>" for row in rows))
    lines = wrap(text, CAPTION_WIDTH, SMALL_SIZE, appearance.font, most=8) if text else []
    parts = [legend] * bool(keys) + [coloured(line, appearance.theme.muted) for line in lines]
    left = "".join(f'<tr><td align="left">{part}</td></tr>' for part in parts)
    return Html(table(f'<tr><td height="8"></td></tr>{left}'))


def _ranks(names: Sequence[str], edges: Sequence[Edge]) -> dict[str, int]:
    """Longest paths, once the edges that close a cycle are left out."""
    heads: dict[str, list[str]] = {name: [] for name in names}
    for edge in edges:
        heads[edge.tail].append(edge.head)
    below: dict[str, list[str]] = {}

    def visit(name: str, path: frozenset[str]) -> None:
        below[name] = [head for head in heads[name] if head not in path]
        for head in below[name]:
            if head not in below:
                visit(head, path | {head})

    for name in heads:
        if name not in below:
            visit(name, frozenset({name}))
    order = list(TopologicalSorter(below).static_order())
    ranks = dict.fromkeys(heads, 0)
    for name in reversed(order):
        for head in below[name]:
            ranks[head] = max(ranks[head], ranks[name] + 1)
    for name in order:  # `dot` keeps edges short
        ranks[name] = min((ranks[head] - 1 for head in below[name]), default=ranks[name])
    return ranks


def _extent(
    ranks: dict[str, int],
    sizes: dict[str, Point],
    edges: Sequence[Edge],
    boxes: Sequence[Group],
    rankdir: str,
) -> Estimate:
    sideways = rankdir.upper() in ("LR", "RL")
    count = max(ranks.values()) + 1
    breadths, depths = np.zeros(count), np.zeros(count)
    boxed = {name for box in boxes for name in box.members}
    loose = [Group(None, [name]) for name in ranks if name not in boxed]
    for box in [*boxes, *loose]:
        rank = np.array([ranks[name] for name in box.members])
        broad, deep = np.array([sizes[name] for name in box.members]).T[:: -1 if sideways else 1]
        np.maximum.at(depths, rank, deep)
        breadth = np.bincount(rank, broad + NODE_GAP).max()
        if box.name:
            title = label_size(box.attributes)
            breadth = BOX_MARGIN + (breadth + title[1] if sideways else max(breadth, title[0]))
        breadths[rank.min() : rank.max() + 1] += breadth
    for edge in edges:  # an edge takes room in each rank that it passes
        first, last = sorted((ranks[edge.tail], ranks[edge.head]))
        breadths[first + 1 : last] += NODE_GAP
    labels = [label_size(edge.attributes)[not sideways] for edge in edges]
    depth = depths.sum() + count * (RANK_GAP + max(labels, default=0))
    if sideways:
        return Estimate(rankdir, depth, breadths.max())
    return Estimate(rankdir, breadths.max(), depth + TITLE_HEIGHT * min(len(boxes), count))
