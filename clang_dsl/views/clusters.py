"""`view clusters`: a titled box for each cluster, with its most typical members first."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.scene import Group, Node, Scene
from clang_dsl.views import member_links
from clang_dsl.views.boxes import PADDING, Contents, flow, pack
from clang_dsl.views.look import Look
from clang_dsl.views.parts.appearance import Appearance
from clang_dsl.views.parts.canvas import Canvas
from clang_dsl.views.parts.geometry import Box, Point
from clang_dsl.views.parts.measure import INCH, label_size, node_size
from clang_dsl.views.parts.memberships import fitted_fill, shared_fill
from clang_dsl.views.parts.sampling import fair_shares
from clang_dsl.views.parts.text import SMALL_SIZE, TEXT_SIZE

MOST_BOXES = 200
MOST_SINGLETONS = 20
#: While the members' boxes take no more room than this, in square points, all are drawn.
WHOLE_AREA = 620_000.0
ABRIDGED_AREA = 330_000.0
MOST_MEMBERS = 1000
MOST_LINKED = 160
LEAST_MEMBERS = 2
WIDEST_NAME = 260.0
WIDEST_TITLE = 320.0
GAP = (4.0, 4.0)
LINKED_GAP = (16.0, 14.0)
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
        from clang_dsl.views import graph_boxes

        return graph_boxes.draw(clustering, look)
    linked = edges not in (None, "none")
    canvas, appearance = Canvas(clustering, look), Appearance(clustering, look)
    numbers, notes = _boxed(appearance)
    quotas = _quotas(canvas, appearance, numbers, linked)
    shelves = [
        _shelf(canvas, appearance, number, quota, linked)
        for number, quota in zip(numbers, quotas.tolist(), strict=True)
    ]
    rows = np.concatenate([shelf.rows for shelf in shelves])
    links = member_links.among(clustering, rows, edges) if edges and linked else None
    for shelf, box in zip(shelves, pack([shelf.contents for shelf in shelves]), strict=True):
        _fill(canvas, appearance, shelf, box, links)

    abridged = any(shelf.more for shelf in shelves)
    if links:
        notes.append(links.draw(canvas, abridged))
    elif len(rows) > 2 * len(shelves) or abridged:
        notes.insert(0, "The most typical members come first.")
    if clustering.fit.memberships is not None:
        notes.append("Each member is shaded in proportion to its memberships.")
    scene = canvas.finish(f"{appearance.subject()}, each in a box with its members.", *notes)
    return scene._replace(attributes={**scene.attributes, "splines": "true"}) if links else scene


def _boxed(appearance: Appearance) -> tuple[list[int], list[str]]:
    """The clusters that get a box, and sentences that count the others."""
    clustering = appearance.clustering
    sizes, numbers, notes = clustering.sizes, clustering.numbers, []
    alone = [k for k in numbers if sizes[k] == 1 and k not in clustering.names]
    if len(alone) > MOST_SINGLETONS:
        uncounted = set(alone[MOST_SINGLETONS:] if len(alone) == len(numbers) else alone)
        numbers = [number for number in numbers if number not in uncounted]
        notes.append(f"Not drawn: {counted(len(uncounted), 'cluster')} of one object.")
    if rest := numbers[MOST_BOXES:]:
        objects = counted(int(sizes[rest].sum()), "object")
        notes.append(f"Not drawn: {counted(len(rest), 'more cluster')}, with {objects}.")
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
    total = min(int(ABRIDGED_AREA / each), most, 60 * len(numbers) + 120)
    quotas = np.maximum(fair_shares(sizes, total), np.minimum(sizes, LEAST_MEMBERS))
    return np.where(sizes == quotas + 1, sizes, quotas)  # "and 1 more" would take its place


def _member(canvas: Canvas, appearance: Appearance, row: int) -> Node:
    base = appearance.member(row)
    identity = appearance.identity(row)
    if canvas.width(identity) > WIDEST_NAME:
        base["label"] = "\n".join(canvas.wrap(identity, WIDEST_NAME))
    memberships, number = appearance.clustering.fit.memberships, appearance.clustering.labels[row]
    if memberships is None or not number:
        return canvas.look.node(row, base)

    def shade(number: int) -> str:
        return canvas.theme.tint(appearance.colour(number), 0.42)

    base.update(style="filled", fillcolor=shared_fill(memberships[row], shade) or shade(number))
    return fitted_fill(canvas.look.node(row, base))


def _shelf(canvas: Canvas, appearance: Appearance, number: int, quota: int, linked: bool) -> _Shelf:
    members = appearance.clustering.members(number)
    rows = members[:quota]
    nodes = [_member(canvas, appearance, row) for row in rows.tolist()]
    sizes = _evened([node_size(node) for node in nodes], always=linked)
    nodes = [_resized(node, size) for node, size in zip(nodes, sizes, strict=True)]
    items = sizes + sizes[: len(sizes) // 2] if linked else sizes  # spare cells let edges through
    more = f"and {len(members) - quota:,} more" if quota < len(members) else ""
    if more:
        items = [*items, (canvas.width(more, SMALL_SIZE) + 4, TEXT_SIZE + 7)]
    wide = label_size(appearance.box(number, WIDEST_TITLE))
    bare = label_size(appearance.box(number, WIDEST_TITLE, lines=0))
    least = max(bare[0], min(wide[0], 0.62 * wide[0] + 20))
    height = label_size(appearance.box(number, least))[1]
    contents = Contents(items, (wide[0], height), least, LINKED_GAP if linked else GAP)
    return _Shelf(number, rows, nodes, more, contents)


def _evened(sizes: list[Point], always: bool) -> list[Point]:
    """Members of nearly the same size get exactly the same, and so line up in columns."""
    widest, tallest = np.max(sizes, axis=0).tolist()
    if always or widest < 1.4 * np.mean(sizes, axis=0)[0]:
        return [(widest, tallest)] * len(sizes)
    return sizes


def _resized(node: Node, size: Point) -> Node:
    """Fix the measured size, unless the user chose one, so that the gaps come out even."""
    attributes = node.attributes
    chosen = any(isinstance(attributes[key], str) for key in ("width", "height"))
    if chosen or attributes["shape"] not in RESIZABLE or "peripheries" in attributes:
        return node
    inches = {"width": round(size[0] / INCH, 3), "height": round(size[1] / INCH, 3)}
    return Node(node.name, {**node.attributes, **inches})


def _fill(
    canvas: Canvas,
    appearance: Appearance,
    shelf: _Shelf,
    box: Box,
    links: member_links.Links | None,
) -> None:
    attributes = appearance.box(shelf.number, box.width - 2 * PADDING)
    cells = flow(shelf.contents, box.width)
    if shelf.more:
        last = cells.pop()
        x, y = box.left + last.left + 2, box.top + last.centre[1]
        canvas.text(x, y, shelf.more, size=SMALL_SIZE, colour=canvas.theme.muted)
    if links:
        cells = links.seats(shelf.rows, cells)
    for node, cell in zip(shelf.nodes, cells, strict=True):
        x, y = cell.centre
        canvas.place(node, box.left + x, box.top + y, (cell.width, cell.height))
    names = [node.name for node in shelf.nodes]
    canvas.enclose(Group(f"cluster_{shelf.number}", names, attributes), box)
