"""`view clusters`: a titled box for each cluster, with its most typical members first."""

from __future__ import annotations

from bisect import bisect_left
from itertools import islice
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.payloads import Edges, Records
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box, Point
from clang_dsl.render.scene import Group, Node
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import GraphPanel, Panel
from clang_dsl.views.drawing.sampling import fair_shares, further_clusters_note
from clang_dsl.views.drawing.ticks import Scale
from clang_dsl.views.layout.boxes import PADDING, Contents, Placed, flow, pack, pack_within
from clang_dsl.views.layout.measure import label_size, node_size, resized
from clang_dsl.views.layout.text import SMALL_SIZE, TEXT_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.memberships import fitted_fill, shared_fill

MOST_BOXES = 100
MOST_SINGLETONS = 20
#: While the members' boxes take no more room than this, in square points, all are drawn.
WHOLE_AREA = 620_000.0
ABRIDGED_AREA = 330_000.0
MOST_MEMBERS = 1000
MOST_LINKED = 100  # Graphviz takes cubic time to lead edges around nodes
LEAST_MEMBERS = 2
WIDEST_NAME = 260.0
WIDEST_TEXT = 300.0
WIDEST_TITLE = 320.0
NAME_SHARE = 0.6  # of the room's width
ALIKE = 1.4
MOST_STRETCH = 1.3
GAP = (4.0, 4.0)
LINKED_GAP = (20.0, 18.0)


class _ClusterBox(NamedTuple):
    """What one box holds."""

    number: int
    rows: Ints
    nodes: list[Node]
    more: str  # "and 12 more"
    contents: Contents
    lines: int  # of its title, for what sets it apart


def order(clustering: Clustering, *, edges: str | None = None) -> Ints:
    return clustering.typical_order


def draw(clustering: Clustering, look: Look, *, edges: str | None = None) -> Panel | GraphPanel:
    if edges is None and clustering.dataset.holds(Edges):
        from clang_dsl.views.clusters.graph import view as graph_boxes

        return graph_boxes.draw(clustering, look)
    linked = edges not in (None, "none")
    canvas, appearance = Canvas(clustering, look), Appearance(clustering, look)
    clusters, boxes = _arranged(canvas, appearance, linked)
    notes = _left_out(clustering, [cluster.number for cluster in clusters])
    rows = np.concatenate([cluster.rows for cluster in clusters])
    cells = [_frame(canvas, appearance, *pair) for pair in zip(clusters, boxes, strict=True)]
    links = None
    if edges and linked:
        from clang_dsl.views.clusters.member_links import among

        for cluster, placed in zip(clusters, boxes, strict=True):
            canvas.keep_clear(_title_box(cluster, placed))
        links = among(clustering, rows, edges)
        cells = links.assign_cells([cluster.rows for cluster in clusters], cells)
    for cluster, own in zip(clusters, cells, strict=True):
        for node, cell in zip(cluster.nodes, own, strict=True):
            size = cell.width, cell.height
            canvas.place(resized(node, width=cell.width, height=cell.height), *cell.centre, size)

    abridged = any(cluster.more for cluster in clusters)
    first = next((node for cluster in clusters for node in cluster.nodes), None)
    if links:
        notes.append(links.draw(canvas, len(rows) < clustering.dataset.n + clustering.hidden))
    elif first is None:
        notes.insert(0, "Members are not listed, as they have no ids.")
    elif len(rows) > 2 * len(clusters) or abridged:
        notes.insert(0, "The most typical members come first.")
    if first and _is_numbered(clustering, first):
        notes.insert(0, "Members go by their row numbers.")
    if first and clustering.fit.memberships is not None:
        notes.append("Each member is shaded in proportion to its memberships.")
    routed = links and len(rows) < 1.2 * MOST_LINKED
    description = f"{appearance.subject()}, each in a box with its members."
    return canvas.panel(description, *notes, settings={"splines": "true"} if routed else {})


def _arranged(
    canvas: Canvas, appearance: Appearance, linked: bool
) -> tuple[list[_ClusterBox], list[Placed]]:
    """The boxes and their places. Short of room, they lose members, then traits, then boxes."""
    clustering, room = appearance.clustering, canvas.room
    numbers = _boxed(clustering)
    quotas = _quotas(canvas, appearance, numbers, linked)
    members = [
        [_member(canvas, appearance, row) for row in clustering.members(number)[:quota].tolist()]
        for number, quota in zip(numbers, quotas.tolist(), strict=True)
    ]
    sizes = _sizes(members, linked)
    is_numbered = _is_numbered(clustering, members[0][0]) and not linked

    def filled(most: int, count: int) -> list[_ClusterBox]:
        """The first `count` boxes, with up to `most` members each."""
        if is_numbered and (np.minimum(quotas, most) < clustering.sizes[numbers]).any():
            most = 0  # a few row numbers say nothing about a cluster
        return [
            _cluster_box(canvas, appearance, number, nodes[:most], own[:most], linked, lines)
            for number, nodes, own in islice(zip(numbers, members, sizes, strict=True), count)
        ]

    most, count, lines = int(quotas.max()), len(numbers), 2
    clusters = filled(most, count)
    boxes = pack([cluster.contents for cluster in clusters])
    if not room.is_set:
        return clusters, boxes
    width = room.across(max(placed.box.right for placed in boxes))

    def packed(clusters: list[_ClusterBox]) -> list[Placed]:
        return pack_within([cluster.contents for cluster in clusters], width)

    height = room.down(-packed(clusters)[-1].box.bottom)

    def overflows(most: int, count: int) -> bool:
        return -packed(filled(most, count))[-1].box.bottom > height + 1e-6

    if overflows(most, count):
        lines = 0 if overflows(1, count) else lines
        most = max(bisect_left(range(1, most), True, key=lambda it: overflows(it, count)), 1)
        count = max(bisect_left(range(1, count + 1), True, key=lambda it: overflows(most, it)), 1)
        clusters = filled(most, count)
    return clusters, packed(clusters)


def _is_numbered(clustering: Clustering, member: Node) -> bool:
    return not clustering.dataset.has_ids and "label" not in member.attributes


def _singletons(clustering: Clustering) -> set[int]:
    """The clusters of one object, where there are too many to draw."""
    sizes, numbers = clustering.sizes, clustering.numbers
    alone = [k for k in numbers if sizes[k] == 1 and k not in clustering.names]
    if len(alone) <= MOST_SINGLETONS:
        return set()
    return set(alone[MOST_SINGLETONS:] if len(alone) == len(numbers) else alone)


def _boxed(clustering: Clustering) -> list[int]:
    singletons = _singletons(clustering)
    numbers = [number for number in clustering.numbers if number not in singletons]
    return numbers[:MOST_BOXES] + ([0] if clustering.sizes[0] else [])


def _left_out(clustering: Clustering, boxed: list[int]) -> list[str]:
    """Sentences that count the clusters without a box."""
    singletons, loose = _singletons(clustering), 0 if 0 in boxed else int(clustering.sizes[0])
    others = sorted(set(clustering.numbers) - singletons - set(boxed))
    return [
        f"Not drawn: {counted(len(singletons), 'cluster')} of one object." if singletons else "",
        further_clusters_note(clustering, others),
        f"Not drawn: {counted(loose, 'object')} in no cluster." if loose else "",
    ]


def _quotas(canvas: Canvas, appearance: Appearance, numbers: list[int], linked: bool) -> Ints:
    """How many members of each cluster there is room for, judging by a few of them."""
    clustering = appearance.clustering
    sizes = clustering.sizes[numbers]
    some = np.concatenate([clustering.members(number)[:4] for number in numbers[:10]])
    measured = np.array([node_size(_member(canvas, appearance, row)) for row in some.tolist()])
    each = float((measured + GAP).prod(axis=1).mean())
    most = MOST_LINKED if linked else MOST_MEMBERS
    if sizes.sum() <= min(WHOLE_AREA / each, most):
        return sizes
    total = min(int(ABRIDGED_AREA / each), most, 20 * len(numbers) + 80)
    quotas = np.maximum(fair_shares(sizes, total), np.minimum(sizes, LEAST_MEMBERS))
    return np.where(sizes == quotas + 1, sizes, quotas)  # "and 1 more" would take its place


def _member(canvas: Canvas, appearance: Appearance, row: int) -> Node:
    base = appearance.member(row)
    identity = appearance.clustering.dataset.caption(row)
    widest = min(WIDEST_NAME, NAME_SHARE * canvas.room.width)
    if appearance.clustering.dataset.prose:
        base["label"] = canvas.elide(identity, min(WIDEST_TEXT, canvas.room.width - 4 * PADDING))
    elif canvas.width(identity) > widest or appearance.clustering.dataset.holds(Records):
        base["label"] = "\n".join(canvas.wrap(identity, widest))
    memberships, number = appearance.clustering.fit.memberships, appearance.clustering.labels[row]
    if memberships is None or not number:
        return appearance.member_node(row, base)

    def shade(number: int) -> str:
        return canvas.theme.tint(appearance.colour(number), 0.42)

    base.update(style="filled", fillcolor=shared_fill(memberships[row], shade) or shade(number))
    return fitted_fill(canvas.look.node(row, base))


def _sizes(members: list[list[Node]], linked: bool) -> list[list[Point]]:
    """Each member's size. Sizes that are nearly equal are made equal, so that columns line up."""

    def evened(sizes: list[Point], always: bool = False) -> list[Point]:
        largest = np.max(sizes, axis=0)
        alike = (largest < ALIKE * np.mean(sizes, axis=0)).all()
        return [tuple(largest.tolist())] * len(sizes) if alike or always else sizes

    everywhere = iter(evened([node_size(node) for nodes in members for node in nodes]))
    return [evened(list(islice(everywhere, len(nodes))), linked) for nodes in members]


def _cluster_box(
    canvas: Canvas,
    appearance: Appearance,
    number: int,
    nodes: list[Node],
    sizes: list[Point],
    linked: bool,
    lines: int,
) -> _ClusterBox:
    members = appearance.clustering.members(number)
    items = sizes + sizes[: len(sizes) // 3] if linked else sizes  # spare cells let edges through
    more = f"and {len(members) - len(nodes):,} more" if len(nodes) < len(members) else ""
    if not nodes:
        more = counted(len(members), "member")
    if more:
        items = [*items, (canvas.width(more, SMALL_SIZE) + 4, TEXT_SIZE + 7)]
    widest = min(WIDEST_TITLE, canvas.room.width - 3 * PADDING)
    title = label_size(appearance.box(number, widest, lines))
    bare = label_size(appearance.box(number, widest, lines=0))
    least = max(bare[0], min(title[0], 0.62 * title[0] + 20))
    wrapped = least, label_size(appearance.box(number, least, lines))[1]
    contents = Contents(items, LINKED_GAP if linked else GAP, title, wrapped)
    return _ClusterBox(number, members[: len(nodes)], nodes, more, contents, lines)


def _frame(
    canvas: Canvas, appearance: Appearance, cluster: _ClusterBox, placed: Placed
) -> list[Box]:
    """Draw the box, and give the cells that are free for its members."""
    attributes = appearance.box(cluster.number, placed.box.width - 2 * PADDING, cluster.lines)
    names = [node.name for node in cluster.nodes]
    canvas.enclose(Group(f"cluster_{cluster.number}", names, attributes), placed.box)
    cells = _justified(flow(cluster.contents, placed), placed.box, len(cluster.nodes))
    if cluster.more:
        last = cells.pop()
        where = last.left + 2, last.centre[1]
        canvas.text(*where, cluster.more, size=SMALL_SIZE, colour=canvas.theme.muted)
    return cells


def _title_box(cluster: _ClusterBox, placed: Placed) -> Box:
    box = placed.box
    width = min(cluster.contents.title[0], box.width - 2 * PADDING)
    return Box.below(box.left + PADDING, box.top - 4, width, placed.heading - 6)


def _justified(cells: list[Box], box: Box, members: int) -> list[Box]:
    """Widen equal cells to fill their box, unless that would stretch them much."""
    left = box.left + PADDING
    stretch = (box.width - 2 * PADDING) / (max(cell.right for cell in cells) - left)
    if (
        not members
        or stretch > MOST_STRETCH
        or np.ptp([cell.width for cell in cells[:members]]) > 0.01
    ):
        return cells
    across = Scale(left, left + 1, left, left + stretch)
    return [cell._replace(left=across(cell.left), right=across(cell.right)) for cell in cells]
