"""`view bipartite`: clusters of rows on the left, of columns on the right, and links by weight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.clustering import Clustering
from clang_dsl.data.links import IRI
from clang_dsl.errors import counted
from clang_dsl.render import escape
from clang_dsl.render.scene import Group, Node, Scene
from clang_dsl.syntax.text import Attributes, Html
from clang_dsl.views.bipartite_blocks import Blocks, blocks_of
from clang_dsl.views.bipartite_links import draw_links
from clang_dsl.views.boxes import PADDING, Contents, Placed, flow
from clang_dsl.views.look import Look
from clang_dsl.views.parts.appearance import Appearance
from clang_dsl.views.parts.canvas import Canvas
from clang_dsl.views.parts.geometry import Box
from clang_dsl.views.parts.inherited import readable_node
from clang_dsl.views.parts.measure import label_size, node_size
from clang_dsl.views.parts.spacing import spread
from clang_dsl.views.parts.text import SMALL_SIZE, TEXT_SIZE, TITLE_SIZE

MOST_BOXES = 24  # on each side
MOST_MEMBERS = 30  # in a box
LINES = 18  # of members, shared among the boxes of a side
MOST_LINES = 4
WIDTHS = 150.0, 340.0, 470.0  # of a box: the least, the usual, and where there are many
WIDEST_NAME = 200.0
AISLE = 210.0
GAP = (4.0, 4.0)
GUTTER = 8.0
NOUNS = {"documents": ("document", "word"), "triples": ("link", "type")}


class _Shelf(NamedTuple):
    """A box before it is placed."""

    group: Group  # with no members yet
    nodes: list[Node]
    size: int  # all its members, drawn or not


def draw(clustering: Clustering, look: Look) -> Scene:
    columns = clustering.columns
    assert columns is not None
    canvas, appearance = Canvas(clustering, look), Appearance(clustering, look)
    row_noun, column_noun = NOUNS.get(clustering.dataset.kind, ("row", "column"))
    blocks = blocks_of(clustering, columns)
    lefts = clustering.numbers[:MOST_BOXES] + [0] * (0 in appearance.numbers)
    rights = _column_order(columns, blocks, lefts)
    many = max(len(lefts), len(rights)) > 10
    widest = WIDTHS[2] if many else WIDTHS[1]

    row_shelves = [_row_shelf(canvas, appearance, number, widest) for number in lefts]
    column_shelves = [
        _column_shelf(canvas, appearance, columns, blocks, number, column_noun) for number in rights
    ]
    left, right = _Side(canvas, row_shelves, widest), _Side(canvas, column_shelves, widest)
    if clustering.fit.paired and lefts == rights:
        left.heights = right.heights = np.maximum(left.heights, right.heights)
    shares = blocks.shares[np.ix_(lefts, rights)]
    pulls = shares * (blocks.lifts[np.ix_(lefts, rights)] > 1) + 1e-9
    if left.heights.sum() >= right.heights.sum():
        left_boxes = left.draw(0, np.zeros(len(lefts)))
        right_boxes = right.draw(left.width + AISLE, _facing(left_boxes, pulls.T))
    else:
        right_boxes = right.draw(left.width + AISLE, np.zeros(len(rights)))
        left_boxes = left.draw(0, _facing(right_boxes, pulls))
    for box, noun in ((left_boxes[0], row_noun), (right_boxes[0], column_noun)):
        canvas.text(box.left + 2, 14, f"{noun.capitalize()}s", size=TITLE_SIZE + 1, bold=True)

    sides = dict(zip(lefts, left_boxes, strict=True)), dict(zip(rights, right_boxes, strict=True))
    notes = [f"The most typical {row_noun}s and the most telling {column_noun}s come first."]
    notes.append(draw_links(canvas, appearance, blocks, *sides))
    if any(number and not blocks.owners[number] for number in rights):
        notes.append(f"Grey {column_noun}s belong with no one cluster.")
    for side, drawn, noun in ((clustering, lefts, row_noun), (columns, rights, column_noun)):
        if rest := [number for number in side.numbers if number not in drawn]:
            members = counted(int(side.sizes[rest].sum()), noun)
            notes.append(f"Not drawn: {counted(len(rest), 'more cluster')}, with {members}.")
    description = (
        f"{counted(clustering.dataset.n, row_noun)} in {counted(len(clustering.numbers), 'cluster')}"
        f", linked to {counted(columns.dataset.n, column_noun)} in {len(columns.numbers):,}."
    )
    return canvas.finish(description, *notes)


class _Side:
    """A column of equally wide boxes, each with the members that fit on a few lines."""

    def __init__(self, canvas: Canvas, shelves: list[_Shelf], widest: float) -> None:
        self._canvas, self._shelves = canvas, shelves
        sizes = [[node_size(node) for node in shelf.nodes] for shelf in shelves]
        titles = [label_size(shelf.group.attributes) for shelf in shelves]
        lines = int(np.clip(LINES // len(shelves), 1, MOST_LINES))
        whole = [
            Contents(each, GAP, title, title) for each, title in zip(sizes, titles, strict=True)
        ]
        wanted = max(sum(wide + GAP[0] for wide, _ in each) for each in sizes) / min(lines, 2)
        width = np.clip(wanted + 2 * PADDING + 1, WIDTHS[0], widest)
        self.width = max(float(width), *(each.least_width for each in whole))
        self._contents = [
            self._abridged(shelf, each, lines) for shelf, each in zip(shelves, whole, strict=True)
        ]
        self.heights = np.array([PADDING - self._cells(it)[-1].bottom for it in self._contents])

    def draw(self, left: float, wanted: Floats) -> list[Box]:
        """With the boxes' middles as near the `wanted` depths as they can be."""
        canvas, boxes = self._canvas, []
        depths = spread(np.maximum.accumulate(wanted), self.heights + GUTTER, low=0)
        for shelf, contents, depth, height in zip(
            self._shelves, self._contents, depths.tolist(), self.heights.tolist(), strict=True
        ):
            box = Box.around(left + self.width / 2, -depth, self.width, height)
            cells = self._cells(contents, box)
            if len(cells) != shelf.size or len(cells) > len(shelf.nodes):
                last = cells.pop()
                more = _more(shelf.size - len(cells))
                where = last.left + 2, last.centre[1]
                canvas.text(*where, more, size=SMALL_SIZE, colour=canvas.theme.muted)
            nodes = shelf.nodes[: len(cells)]
            for node, cell in zip(nodes, cells, strict=True):
                canvas.place(node, *cell.centre, (cell.width, cell.height))
            canvas.enclose(shelf.group._replace(members=[node.name for node in nodes]), box)
            boxes.append(box)
        return boxes

    def _abridged(self, shelf: _Shelf, whole: Contents, lines: int) -> Contents:
        for contents in self._shorter(shelf, whole):
            if len({round(cell.centre[1]) for cell in self._cells(contents)}) <= lines:
                break
        return contents

    def _shorter(self, shelf: _Shelf, whole: Contents) -> Iterator[Contents]:
        """With fewer and fewer members. The count of the rest is the last item."""
        if len(whole.items) == shelf.size:
            yield whole
        for count in range(min(len(whole.items), shelf.size - 2), 0, -1):
            more = self._canvas.width(_more(shelf.size - count), SMALL_SIZE) + 4, TEXT_SIZE + 7
            yield whole._replace(items=[*whole.items[:count], more])

    def _cells(self, contents: Contents, box: Box | None = None) -> list[Box]:
        heading = contents.title[1] - PADDING + 2
        return flow(contents, Placed(box or Box.below(0, 0, self.width, 0), heading))


def _column_order(columns: Clustering, blocks: Blocks, lefts: list[int]) -> list[int]:
    """The heaviest column clusters, beside their owners. Shared ones follow their weight."""
    weights = blocks.shares[lefts].sum(axis=0)
    present = [k for k in columns.numbers if weights[k] > 0 or blocks.owners[k] in lefts]
    ranked = sorted(present, key=lambda k: (blocks.owners[k] not in lefts, -weights[k]))

    def place(number: int) -> tuple[float, float]:
        owner, shares = int(blocks.owners[number]), blocks.shares[lefts, number] + 1e-12
        middle = float(np.average(np.arange(len(lefts)), weights=shares))
        if owner and owner in lefts:
            return lefts.index(owner), middle
        return min(int(middle), len(lefts) - 2) + 0.5, middle

    return sorted(ranked[:MOST_BOXES], key=place) + [0] * bool(columns.sizes[0])


def _row_shelf(canvas: Canvas, appearance: Appearance, number: int, width: float) -> _Shelf:
    clustering, nodes = appearance.clustering, []
    iris = clustering.dataset.columns.get(IRI)
    for row in clustering.members(number)[:MOST_MEMBERS].tolist():
        base = appearance.member(row)
        base["label"] = canvas.elide(appearance.identity(row), WIDEST_NAME)
        if iris is not None:
            base["tooltip"] = str(iris[row])
        nodes.append(readable_node(appearance.member_node(row, base), base, canvas.theme))
    group = Group(f"cluster_{number}", [], appearance.box(number, width - 2 * PADDING, lines=1))
    return _Shelf(group, nodes, int(clustering.sizes[number]))


def _column_shelf(
    canvas: Canvas,
    appearance: Appearance,
    columns: Clustering,
    blocks: Blocks,
    number: int,
    noun: str,
) -> _Shelf:
    """In its owner's colour. Columns are not objects, so of the styles only defaults reach them."""
    theme, owner, size = canvas.theme, int(blocks.owners[number]), int(columns.sizes[number])
    colour = appearance.colour(owner) if owner else theme.grey
    name = f"{noun.capitalize()} cluster {number}" if number else "No cluster"
    muted = f'<font point-size="{SMALL_SIZE:g}" color="{escape.html(theme.muted)}">'
    box: Attributes = {
        "label": Html(f"<b>{name}</b>{muted}  n = {size:,}</font>"),
        "labeljust": "l",
        "labelloc": "t",
        "fontname": canvas.font,
        "fontsize": SMALL_SIZE,
        "fontcolor": theme.ink,
        "style": "filled,rounded",
        "color": colour,
        "fillcolor": theme.tint(colour, 0.07),
        "tooltip": f"{name}: {counted(size, noun)}",
    }
    members = np.flatnonzero(columns.labels == number)
    leading = members[np.argsort(-blocks.strengths[members], kind="stable")][:MOST_MEMBERS]
    fills = {"color": theme.tint(colour, 0.55), "fillcolor": theme.tint(colour, 0.22)}
    nodes = list(_column_nodes(canvas, {**appearance.member(0), **fills}, leading))
    return _Shelf(Group(f"cluster_columns_{number}", [], box), nodes, size)


def _column_nodes(canvas: Canvas, style: Attributes, columns: Ints) -> Iterator[Node]:
    dataset, look = canvas.clustering.dataset, canvas.look
    iris = dataset.feature_columns.get(IRI)
    for column in columns.tolist():
        name = dataset.features[column]
        base = {**style, "tooltip": name if iris is None else str(iris[column])}
        attributes = {**base, **look.node_defaults}
        node = Node(look.unused(f"column {column + 1}"), attributes)
        node = readable_node(node, base, canvas.theme)
        yield Node(node.name, {**node.attributes, "label": canvas.elide(name, WIDEST_NAME)})


def _facing(boxes: Sequence[Box], pulls: Floats) -> Floats:
    """For each row of `pulls`, the mean depth of the boxes that it is linked to."""
    return pulls @ np.array([-box.centre[1] for box in boxes]) / pulls.sum(axis=1)


def _more(count: int) -> str:
    return f"and {count:,} more"
