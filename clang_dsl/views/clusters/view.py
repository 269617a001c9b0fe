"""`view clusters`: a titled box for each cluster, with its most typical members first."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.scene import Group, Node, Scene
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.geometry import Box, Point
from clang_dsl.views.drawing.measure import INCH, label_size, node_size
from clang_dsl.views.drawing.text import SMALL_SIZE, TEXT_SIZE
from clang_dsl.views.drawing.ticks import Scale
from clang_dsl.views.layout.boxes import PADDING, Contents, Placed, flow, pack
from clang_dsl.views.layout.sampling import fair_shares, further_clusters_note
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
WIDEST_TITLE = 320.0
ALIKE = 1.4
MOST_STRETCH = 1.3
GAP = (4.0, 4.0)
LINKED_GAP = (20.0, 18.0)
RESIZABLE = ("box", "rect", "rectangle", "ellipse", "oval", "circle")


class _Shelf(NamedTuple):
    """What one box holds."""

    number: int
    rows: Ints
    nodes: list[Node]
    more: str  # "and 12 more"
    contents: Contents


def order(clustering: Clustering, *, edges: str | None = None) -> Ints:
    return clustering.typical_order


def draw(clustering: Clustering, look: Look, *, edges: str | None = None) -> Scene:
    if edges is None and clustering.dataset.edges is not None:
        from clang_dsl.views.clusters.graph import view as graph_boxes

        return graph_boxes.draw(clustering, look)
    linked = edges not in (None, "none")
    canvas, appearance = Canvas(clustering, look), Appearance(clustering, look)
    numbers, notes = _boxed(appearance)
    quotas = _quotas(canvas, appearance, numbers, linked)
    members = [
        [_member(canvas, appearance, row) for row in clustering.members(number)[:quota].tolist()]
        for number, quota in zip(numbers, quotas.tolist(), strict=True)
    ]
    shelves = [
        _shelf(canvas, appearance, number, nodes, sizes, linked)
        for number, nodes, sizes in zip(numbers, members, _sizes(members, linked), strict=True)
    ]
    rows = np.concatenate([shelf.rows for shelf in shelves])
    boxes = pack([shelf.contents for shelf in shelves])
    cells = [_frame(canvas, appearance, *pair) for pair in zip(shelves, boxes, strict=True)]
    links = None
    if edges and linked:
        from clang_dsl.views.clusters.member_links import among

        for shelf, placed in zip(shelves, boxes, strict=True):
            canvas.keep_clear(_title_box(shelf, placed))
        links = among(clustering, rows, edges)
        cells = links.seats([shelf.rows for shelf in shelves], cells)
    for shelf, seats in zip(shelves, cells, strict=True):
        for node, seat in zip(shelf.nodes, seats, strict=True):
            size = seat.width, seat.height
            canvas.place(_resized(node, size), *seat.centre, size)

    abridged = any(shelf.more for shelf in shelves)
    if links:
        notes.append(links.draw(canvas, abridged))
    elif len(rows) > 2 * len(shelves) or abridged:
        notes.insert(0, "The most typical members come first.")
    if clustering.dataset.given_ids is None and "label" not in members[0][0].attributes:
        notes.insert(0, "Members go by their row numbers.")
    if clustering.fit.memberships is not None:
        notes.append("Each member is shaded in proportion to its memberships.")
    routed = links and len(rows) < 1.2 * MOST_LINKED
    scene = canvas.finish(f"{appearance.subject()}, each in a box with its members.", *notes)
    return scene._replace(attributes={**scene.attributes, "splines": "true"}) if routed else scene


def _boxed(appearance: Appearance) -> tuple[list[int], list[str]]:
    """The clusters that get a box, and sentences that count the others."""
    clustering = appearance.clustering
    sizes, numbers, notes = clustering.sizes, clustering.numbers, []
    alone = [k for k in numbers if sizes[k] == 1 and k not in clustering.names]
    if len(alone) > MOST_SINGLETONS:
        uncounted = set(alone[MOST_SINGLETONS:] if len(alone) == len(numbers) else alone)
        numbers = [number for number in numbers if number not in uncounted]
        notes.append(f"Not drawn: {counted(len(uncounted), 'cluster')} of one object.")
    notes.append(further_clusters_note(clustering, numbers[MOST_BOXES:]))
    return numbers[:MOST_BOXES] + ([0] if sizes[0] else []), notes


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
    identity = appearance.identity(row)
    if canvas.width(identity) > WIDEST_NAME:
        base["label"] = "\n".join(canvas.wrap(identity, WIDEST_NAME))
    memberships, number = appearance.clustering.fit.memberships, appearance.clustering.labels[row]
    if memberships is None or not number:
        return appearance.member_node(row, base)

    def shade(number: int) -> str:
        return canvas.theme.tint(appearance.colour(number), 0.42)

    base.update(style="filled", fillcolor=shared_fill(memberships[row], shade) or shade(number))
    return fitted_fill(canvas.look.node(row, base))


def _sizes(members: list[list[Node]], linked: bool) -> list[list[Point]]:
    """Members of nearly the same size get exactly the same, and so line up in columns."""

    def evened(sizes: list[Point], always: bool = False) -> list[Point]:
        largest = np.max(sizes, axis=0)
        alike = (largest < ALIKE * np.mean(sizes, axis=0)).all()
        return [tuple(largest.tolist())] * len(sizes) if alike or always else sizes

    everywhere = iter(evened([node_size(node) for nodes in members for node in nodes]))
    return [evened(list(islice(everywhere, len(nodes))), linked) for nodes in members]


def _shelf(
    canvas: Canvas,
    appearance: Appearance,
    number: int,
    nodes: list[Node],
    sizes: list[Point],
    linked: bool,
) -> _Shelf:
    members = appearance.clustering.members(number)
    items = sizes + sizes[: len(sizes) // 3] if linked else sizes  # spare cells let edges through
    more = f"and {len(members) - len(nodes):,} more" if len(nodes) < len(members) else ""
    if more:
        items = [*items, (canvas.width(more, SMALL_SIZE) + 4, TEXT_SIZE + 7)]
    title = label_size(appearance.box(number, WIDEST_TITLE))
    bare = label_size(appearance.box(number, WIDEST_TITLE, lines=0))
    least = max(bare[0], min(title[0], 0.62 * title[0] + 20))
    wrapped = least, label_size(appearance.box(number, least))[1]
    contents = Contents(items, LINKED_GAP if linked else GAP, title, wrapped)
    return _Shelf(number, members[: len(nodes)], nodes, more, contents)


def _resized(node: Node, size: Point) -> Node:
    """Fix the measured size, unless the user chose one, so that the gaps come out even."""
    attributes = node.attributes
    chosen = any(isinstance(attributes[key], str) for key in ("width", "height"))
    if chosen or attributes["shape"] not in RESIZABLE or "peripheries" in attributes:
        return node
    inches = {"width": round(size[0] / INCH, 3), "height": round(size[1] / INCH, 3)}
    return Node(node.name, {**node.attributes, **inches})


def _frame(canvas: Canvas, appearance: Appearance, shelf: _Shelf, placed: Placed) -> list[Box]:
    """Draw the box, and give the cells that are free for its members."""
    attributes = appearance.box(shelf.number, placed.box.width - 2 * PADDING)
    names = [node.name for node in shelf.nodes]
    canvas.enclose(Group(f"cluster_{shelf.number}", names, attributes), placed.box)
    cells = _justified(flow(shelf.contents, placed), placed.box, len(shelf.nodes))
    if shelf.more:
        last = cells.pop()
        where = last.left + 2, last.centre[1]
        canvas.text(*where, shelf.more, size=SMALL_SIZE, colour=canvas.theme.muted)
    return cells


def _title_box(shelf: _Shelf, placed: Placed) -> Box:
    box = placed.box
    width = min(shelf.contents.title[0], box.width - 2 * PADDING)
    return Box.below(box.left + PADDING, box.top - 4, width, placed.heading - 6)


def _justified(cells: list[Box], box: Box, members: int) -> list[Box]:
    """Columns of equal members are widened to fill their box, if a little will do."""
    left = box.left + PADDING
    stretch = (box.width - 2 * PADDING) / (max(cell.right for cell in cells) - left)
    if stretch > MOST_STRETCH or np.ptp([cell.width for cell in cells[:members]]) > 0.01:
        return cells
    across = Scale(left, left + 1, left, left + stretch)
    return [cell._replace(left=across(cell.left), right=across(cell.right)) for cell in cells]
