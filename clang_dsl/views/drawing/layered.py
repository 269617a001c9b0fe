"""A figure that Graphviz lays out, and whether it will fit a page."""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from clang_dsl.render.geometry import INCH, Point
from clang_dsl.render.scene import Edge, Group, Scene
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import GraphPanel, caption_notes
from clang_dsl.views.layout.measure import label_size
from clang_dsl.views.layout.paper import PAGE_WIDTH
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.inherited import drop_cramped_size

NODE_GAP = 22.0
RANK_GAP = 34.0
BOX_MARGIN = 12.0
TITLE_HEIGHT = 36.0
ASPECT = 1.3
UPWARD = "#e5232f"  # the colour of what runs against the layers
NARROW = 900.0  # up to this length a figure may have any shape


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
    """The size under the first `rankdir` in `ways`, or under the best if that one is large."""
    ranks = _ranks(list(sizes), edges)
    options = [_extent(ranks, sizes, edges, boxes, way) for way in ways]
    first = options[0]
    return first if max(first[1:]) <= NARROW else min(options, key=lambda it: it.overflow)


def panel(
    appearance: Appearance,
    graph: Scene,
    size: Estimate,
    description: str,
    notes: Sequence[str],
    keys: Sequence[Key] = (),
) -> GraphPanel:
    """The graph, with the gaps that `estimate` assumed."""
    drop_cramped_size(appearance.clustering, appearance.look, size.width, size.height)
    gaps = {"nodesep": round(NODE_GAP / INCH, 2), "ranksep": round(RANK_GAP / INCH, 2)}
    graph = graph._replace(attributes={**gaps, **graph.attributes})
    return GraphPanel(graph, description, caption_notes(appearance.clustering, notes), keys)


def fits(appearance: Appearance, panel: GraphPanel) -> bool:
    """Whether the graph, as Graphviz lays it out, is within the size that was asked for."""
    room = appearance.look.room
    if not room.is_set:
        return True
    from clang_dsl.views.sheet.settled import settled

    drawn = settled(panel, Canvas(appearance.clustering, appearance.look)).bounds
    return drawn.width <= room.across(room.width) and drawn.height <= room.down(room.height)


def _ranks(names: Sequence[str], edges: Sequence[Edge]) -> dict[str, int]:
    """Each node's rank, by longest paths, ignoring the edges that close a cycle."""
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
