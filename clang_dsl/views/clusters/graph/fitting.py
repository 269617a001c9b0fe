"""How much of a graph there is room for: whole labels, names alone, dots, or only some nodes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.errors import counted
from clang_dsl.render.scene import Node
from clang_dsl.views.clusters.graph.groups import Boxed
from clang_dsl.views.clusters.graph.marks import GraphMarks
from clang_dsl.views.clusters.graph.packing import SPACINGS
from clang_dsl.views.drawing.sampling import fair_shares
from clang_dsl.views.layout.measure import node_size

MOST_NODES = 800
NEVER_ABRIDGED = 30  # nodes, however large they are
MOST_SINGLED = 200  # styled nodes, or ends of styled edges, that are drawn before all others
LARGEST_AREA = 2_000_000.0  # of the nodes, packed tight
DOTS_SHARE = 0.55  # of the room, which leaves some for names


class Fitted(NamedTuple):
    boxes: list[Boxed]
    nodes: list[Node]
    sizes: Floats

    @property
    def area(self) -> float:
        return SPACINGS[-1].area(self.sizes)


def fitted(marks: GraphMarks, boxes: list[Boxed], most_boxes: int, area: float) -> Fitted:
    """The most typical members that there is room for in `area`, and a note on the others."""
    chosen = _singled_out(marks)
    ranked = [box._replace(rows=_first(chosen, box.rows)) for box in boxes[:most_boxes]]
    singled = np.array([np.isin(box.rows, chosen).sum() for box in ranked])
    lengths, earlier = np.array([len(box.rows) for box in ranked]), list(marks.notes)

    def quotas(total: int) -> Ints:
        return np.maximum(fair_shares(lengths, total), singled)

    def made(most: int, named: int | None = None) -> Fitted:
        marks.notes = list(earlier)
        counts = np.maximum(quotas(most), 1)
        kept = [box._replace(rows=box.rows[:n]) for box, n in zip(ranked, counts, strict=True)]
        rows = np.concatenate([box.rows for box in kept])
        nodes = marks.nodes(rows)
        marks.has_dots = named is not None
        if named is not None:
            names = quotas(named) if named else 0 * counts
            ranks = np.concatenate([np.arange(n) - k for n, k in zip(counts, names, strict=True)])
            nodes = [it if at < 0 else marks.dot(it) for it, at in zip(nodes, ranks, strict=True)]
            marks.notes.append("The most typical nodes are named." if named else "A dot is a node.")
        return Fitted(kept, nodes, np.array([node_size(node) for node in nodes]))

    most, room = MOST_NODES, marks.look.room
    found = made(most)
    if found.area > area or found.sizes[:, 0].max() > 0.8 * room.width:
        marks.names_alone = True
        found = made(most)
    if found.area > area and room.is_set:
        while (found := made(most, 0)).area > DOTS_SHARE * area and most > len(ranked):
            most = int(0.95 * min(most, len(found.nodes)) * DOTS_SHARE * area / found.area)
        named = int(len(found.nodes) * (area - found.area) / made(most).area)
        while (found := made(most, named)).area > area and named:
            named = int(0.8 * named)
    while found.area > area and not room.is_set and most > max(len(ranked), NEVER_ABRIDGED):
        most = max(int(0.95 * min(most, len(found.nodes)) * area / found.area), NEVER_ABRIDGED)
        found = made(most)

    total, drawn = marks.clustering.dataset.n, len(found.nodes)
    if len(ranked) < len(boxes):
        marks.notes.insert(0, f"Not drawn: {counted(len(boxes) - len(ranked), 'more cluster')}.")
    if drawn < total:
        marks.notes.insert(0, f"Of {total:,} nodes, the {drawn:,} most typical are drawn.")
    return found


def _singled_out(marks: GraphMarks) -> Ints:
    """The few nodes that the user styled, or whose edges they did."""
    graph, rows = marks.graph, marks.look.singled_out(MOST_SINGLED)
    ends = np.union1d(graph.sources[marks.picked], graph.targets[marks.picked])
    return np.union1d(np.array(rows, int), ends if len(ends) <= MOST_SINGLED else ends[:0])


def _first(chosen: Ints, rows: Ints) -> Ints:
    return rows[np.argsort(~np.isin(rows, chosen), kind="stable")]
