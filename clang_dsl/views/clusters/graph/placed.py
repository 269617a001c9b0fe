"""`view clusters` for a graph that cdot lays out itself, so that it fits a page at any size."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from clang_dsl.core.arrays import Bools, Ints
from clang_dsl.render.geometry import INCH, Box, Point
from clang_dsl.render.items import Connector, Enclosure, Marker
from clang_dsl.render.scene import PLAIN, Group, Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.clusters.graph.bundles import OPACITY, Bundles, Link
from clang_dsl.views.clusters.graph.constraints import constraint_edges, with_constraints
from clang_dsl.views.clusters.graph.fitting import LARGEST_AREA, fitted
from clang_dsl.views.clusters.graph.groups import STRAYS, Boxed, box_attributes, box_group
from clang_dsl.views.clusters.graph.marks import EDGE_LABELS, GraphMarks
from clang_dsl.views.clusters.graph.packing import Arrangement, arrange, title_area, usable_area
from clang_dsl.views.clusters.graph.surroundings import Surroundings
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.curves import between_rims, unit, with_arrows
from clang_dsl.views.drawing.legends import key_line, legend
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.sampling import heaviest_edges
from clang_dsl.views.layout.boxes import PADDING, WIDEST
from clang_dsl.views.layout.measure import label_size
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.style.inherited import drop_steering, opaque_node
from clang_dsl.views.style.theme import translucent

MOST_EDGES = 5000
MOST_BOXES = 200
TALLEST = 2600.0
MOST_CROSSING = 70  # edges that can be followed one by one
MOST_LABELLED = 24  # edges; more labels would bury the nodes
MOST_ROUTED = 80, 300  # nodes and edges; Graphviz takes cubic time to lead edges around nodes
AISLE = 250.0
SHAPES = 0.75, 1.35  # of a page that has only a width: its height, by the width, at least and most
TITLES_SHARE = 0.55  # of a page of a set size
BOW = 22.0
MARKING = frozenset({"color", "penwidth", "label", "style"})


def draw(marks: GraphMarks, boxes: list[Boxed], around: Surroundings, description: str) -> Panel:
    clustering, graph = marks.clustering, marks.graph
    canvas = Canvas(clustering, marks.look)
    lines = int(len(boxes) <= 40 and canvas.room.width > 60 * len(boxes))
    titles = [
        label_size(box_attributes(marks.appearance, it.number, 0, lines))
        for it in boxes[:MOST_BOXES]
    ]
    aisle = float(np.clip(0.25 * canvas.room.width, 84, AISLE))
    aisle *= _links(marks, boxes[:MOST_BOXES])[1].sum() > MOST_CROSSING
    paper = _paper(canvas)
    most, area = MOST_BOXES, LARGEST_AREA
    if paper:
        taken, area = np.cumsum([title_area(it) for it in titles]), usable_area(paper, aisle)
        most = max(int((taken <= TITLES_SHARE * paper[0] * paper[1]).sum()), 1)
        area = max(area - taken[most - 1], 0.15 * area)
    boxes, nodes, sizes = fitted(marks, boxes, most, area)
    rows = np.concatenate([box.rows for box in boxes])
    box_of = np.repeat(np.arange(len(boxes)), [len(box.rows) for box in boxes])
    place = np.full(clustering.dataset.n, -1)
    place[rows] = np.arange(len(rows))
    shown = _shown_edges(marks, rows)
    ends = place[graph.sources[shown]], place[graph.targets[shown]]
    crossing = box_of[ends[0]] != box_of[ends[1]]

    page = arrange(box_of, sizes, titles[: len(boxes)], ends, graph.directed, aisle, paper)
    routed = len(rows) <= MOST_ROUTED[0] and len(shown) <= MOST_ROUTED[1]
    routed &= not (marks.has_ports or marks.has_dots)
    for box, frame in zip(boxes, page.boxes, strict=True):
        group = box_group(marks.appearance, box, frame.width - 2 * PADDING, lines)
        canvas.enclose(group, frame)
        if routed and (crossing.any() or around.sides):
            _keep_edges_off_title(canvas, group, frame)
    for node, (x, y), size in zip(nodes, page.centres.tolist(), sizes.tolist(), strict=True):
        canvas.place(node if routed else opaque_node(node, marks.theme), x, y, size)

    if page.sides.min() >= 0:
        shown = np.append(shown[~crossing], _bundle(canvas, marks, page, boxes, shown[crossing]))
    opacity = float(np.interp(len(shown), [80, 250, 600, 1500], [0.85, 0.6, 0.42, 0.26]))
    canvas.connectors += map(Connector, marks.edges(shown, opacity))
    if routed:
        canvas.connectors = list(_with_repeats_bowed(canvas, graph.directed))
    constraints = constraint_edges(marks, rows)
    around.draw(canvas, page.boxes[0], with_edges=len(rows) == clustering.dataset.n)

    drawn = canvas.bounds
    draw_keys(canvas, marks.keys)
    drop_steering(clustering, marks.look, drawn)
    canvas.items += map(Enclosure, _subgraphs(marks, nodes))
    settings = {"splines": str(routed).lower()}
    if drawn.height > TALLEST and not paper:  # only a giant node makes it so
        settings["size"] = f"{WIDEST / INCH:.1f},{TALLEST / INCH:.1f}"
    notes = *marks.notes, *around.notes
    panel = canvas.panel(description, *notes, directed=graph.directed, settings=settings)
    return with_constraints(panel, constraints, marks.look)


def _paper(canvas: Canvas) -> Point | None:
    """The room for the boxes, if a width or a height was asked for."""
    room = canvas.room
    if math.isinf(room.width) and math.isinf(room.height):
        return None
    width = room.across(min(room.width, 1.5 * room.height))
    shape = np.interp(canvas.clustering.dataset.n * 4000 / width**2, [1, 4], SHAPES)
    return width, room.down(float(shape) * width)


def _shown_edges(marks: GraphMarks, rows: Ints) -> Ints:
    """The heaviest edges among these nodes, and the few that a style picks out."""
    graph = marks.graph
    shown = heaviest_edges(marks.clustering, rows, MOST_EDGES)
    among = np.isin(graph.sources, rows) & np.isin(graph.targets, rows)
    picked = marks.picked[among[marks.picked]]
    shown = np.union1d(shown, picked[:MOST_EDGES])
    if len(shown) < len(graph.weights):
        marks.notes.append(f"Of {len(graph.weights):,} edges, {len(shown):,} are drawn.")
    if any(key in graph.columns for key in EDGE_LABELS):
        labelled = (marks.input_labels(it, marks.look.edge(it, PLAIN)) for it in shown.tolist())
        if sum(map(bool, labelled)) > MOST_LABELLED * min(marks.look.room.width / 700, 1):
            marks.drop_edge_labels()
    return shown


def _links(marks: GraphMarks, boxes: list[Boxed]) -> tuple[Ints, Bools]:
    """For every edge, drawn or not: its two boxes, and whether it runs between two of these."""
    graph, clustering = marks.graph, marks.clustering
    box_of = np.full(len(clustering.sizes), -1)
    for at, box in enumerate(boxes):
        box_of[list(marks.strays) if box.number == STRAYS else box.number] = at
    links = box_of[clustering.labels[np.c_[graph.sources, graph.targets]]]
    between = (links[:, 0] != links[:, 1]) & (links.min(axis=1, initial=0) >= 0)
    return links if graph.directed else np.sort(links, axis=1), between


def _keep_edges_off_title(canvas: Canvas, group: Group, frame: Box) -> None:
    """Graphviz leads edges around a node, even an unseen one, but straight through a title."""
    width, height = label_size(group.attributes)
    title = Box.below(
        frame.left + PADDING,
        frame.top - 6,
        min(0.94 * width, frame.width - 2 * PADDING) - 4,
        height - 10,
    )
    canvas.keep_clear(title)


def _with_repeats_bowed(canvas: Canvas, directed: bool) -> Iterator[Connector]:
    """Give each parallel edge a curve of its own, as Graphviz can crash when it routes one."""
    nodes = (it for it in canvas.items if isinstance(it, Marker))
    rims = {it.node.name: Box.around(*it.centre, *it.size) for it in nodes}
    seen: Counter[frozenset[str]] = Counter()
    for connector in canvas.connectors:
        edge = connector.edge
        pair = frozenset(edge[:2])
        earlier = seen[pair]
        seen[pair] += 1
        if not earlier or len(pair) == 1 or connector.controls:
            yield connector
            continue
        start, end = (complex(*rims[name].centre) for name in edge[:2])
        side = 1j * unit(end - start) * (-1) ** (earlier + (edge.tail < edge.head))
        bow = BOW * math.sqrt((earlier + 1) // 2) * side
        cubic = np.linspace(start, end, 4) + bow * np.array([0, 1, 1, 0])
        yield with_arrows(edge, between_rims(cubic, rims[edge.tail], rims[edge.head]), directed)


def draw_keys(canvas: Canvas, keys: Sequence[Key]) -> None:
    """Draw the keys well apart, as Graphviz stops routing edges if any two nodes touch."""
    drawn = canvas.bounds
    x, y = drawn.left, drawn.bottom - 10
    if canvas.defers_legends:
        key_line(canvas, x, y, keys, "Lines", drawn.width)
        return
    for key in keys:
        if x > drawn.left and x + canvas.width(key.label) > drawn.right:
            x, y = drawn.left, y - 23
        x = legend(canvas, x, y, [key]).right + 18


def _bundle(
    canvas: Canvas, marks: GraphMarks, page: Arrangement, boxes: list[Boxed], indices: Ints
) -> Ints:
    """Draws the bands. Gives the few edges that the user marked, which must reach their nodes."""
    directed, picked = marks.graph.directed, np.isin(indices, marks.picked)
    given = (marks.look.edge(index, PLAIN).attributes for index in indices.tolist())
    marked = np.array([not MARKING.isdisjoint(attributes) for attributes in given], bool)
    for choice in (marked, picked, np.zeros_like(picked)):
        if (marked := choice).sum() <= min(MOST_CROSSING, len(indices) / 2):
            break
    links, banded = _links(marks, boxes)
    banded[indices[marked]] = False
    counts = Counter(map(tuple, links[banded].tolist()))
    members: dict[Link, list[int]] = defaultdict(list)
    for index in indices[~marked][np.argsort(picked[~marked], kind="stable")].tolist():
        members[tuple(links[index].tolist())].append(index)
    if not counts:
        return indices
    bundles = Bundles(page, counts, directed)
    for link, _ in counts.most_common():
        colour = marks.appearance.colour(boxes[link[0]].number) if directed else marks.theme.rule
        pen = bundles.strands(link, len(members[link]))[1]
        base: Attributes = {"color": translucent(colour, OPACITY), "penwidth": pen}
        bundles.draw(canvas, link, [marks.edge(index, base) for index in members[link]], colour)
    total, count = int(marks.crossing.sum()), counts.total()
    edges = f"{total:,} edges between clusters"
    which = f"The {edges}" if count == total else f"Of the {edges}, {count:,}"
    marks.notes.insert(0, f"{which} run from box to box: a band's width and number count them.")
    return indices[marked]


def _subgraphs(marks: GraphMarks, nodes: list[Node]) -> list[Group]:
    drawn = {node.name for node in nodes}
    return [
        group._replace(members=[name for name in group.members if name in drawn])
        for group in marks.look.subgraphs()
    ]
