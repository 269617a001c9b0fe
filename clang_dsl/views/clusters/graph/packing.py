"""Places a graph on a page: its boxes in columns, and the nodes of each box in rows.

Linked boxes lie near each other, and so do linked nodes. Directed edges mostly point down.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.render.geometry import Box, Point
from clang_dsl.views.layout.boxes import PADDING, WIDEST
from clang_dsl.views.layout.embedding import embed, turned
from clang_dsl.views.layout.spacing import spread

ASPECT = 1.35
ROOMY_AREA = 1_300_000.0  # nodes are moved closer until they and the titles take no more than this
GUTTER = 16.0
COLUMN_GAP = 26.0
USABLE = 0.85
MOST_COLUMNS = 12
MOST_STRETCH = 1.6
WITHOUT_AISLE = 1.7  # how much shorter a page must be, to be worth giving up the aisle


class Spacing(NamedTuple):
    across: float
    down: float
    fill: float  # the share of a row that is taken

    def area(self, sizes: Floats) -> float:
        return float((sizes + self[:2]).prod(axis=1).sum() / self.fill)


SPACINGS = (
    Spacing(22, 30, 0.62),
    Spacing(18, 24, 0.7),
    Spacing(14, 18, 0.78),
    Spacing(10, 13, 0.85),
    Spacing(8, 10, 0.9),
    Spacing(7, 7, 0.95),  # any closer, and Graphviz would not lead edges around them
)


class Arrangement(NamedTuple):
    boxes: list[Box]
    centres: Floats  # nodes × 2
    sides: Ints  # for each box: 0 left of the aisle, 1 right of it, -1 if there is none


class _BoxColumns(NamedTuple):
    boxes: list[Ints]  # of each column, from the top
    widths: Floats
    gap: float


class _BoxNodes(NamedTuple):
    nodes: Ints
    sizes: Floats
    title: Point
    spots: Floats  # complex: where each node would like to be
    spacing: Spacing

    @property
    def least_width(self) -> float:
        return max(self.title[0], float(self.sizes[:, 0].max())) + 2 * PADDING

    @property
    def area(self) -> float:
        return self.spacing.area(self.sizes) + self.least_width * (self.title[1] + 2 * PADDING)

    def rows(self, width: float) -> list[Ints]:
        """The nodes of each row, from the top. The rows are about equally full."""
        order = np.argsort(-self.spots.imag, kind="stable")
        widths = self.sizes[order, 0] + self.spacing.across
        room = width - 2 * PADDING + self.spacing.across
        count = math.ceil(widths.sum() / (self.spacing.fill * room))
        share = widths.sum() / count
        starts: list[int] = []
        used = before = 0.0
        for place, wide in enumerate(widths.tolist()):
            if used and (used + wide > room or before + wide / 2 > share * (len(starts) + 1)):
                starts.append(place)
                used = 0.0
            used, before = used + wide, before + wide
        return [order[a:b] for a, b in zip([0, *starts], [*starts, len(order)], strict=True)]

    def height(self, width: float) -> float:
        tall = [self.sizes[row, 1].max() for row in self.rows(width)]
        return sum(tall) + (len(tall) - 1) * self.spacing.down + self.title[1] + 2.5 * PADDING

    def centres_in(self, box: Box) -> Floats:
        rows, centres = self.rows(box.width), np.zeros((len(self.nodes), 2))
        across, x = self.spacing.across, self.spots.real
        left, right = box.left + PADDING - across / 2, box.right - PADDING + across / 2
        # Half by place and half by rank, so that a few strays leave no holes.
        shares = (x - x.min() + 1e-9) / (np.ptp(x) + 2e-9)
        shares = (shares + (np.argsort(np.argsort(x, kind="stable")) + 0.5) / len(x)) / 2
        air = max(box.height - self.height(box.width), 0) / (len(rows) + 1)
        top = box.top - self.title[1] - 1.25 * PADDING - air
        for unsorted in rows:
            row = unsorted[np.argsort(shares[unsorted], kind="stable")]
            wanted, tall = left + shares[row] * (right - left), self.sizes[row, 1].max()
            centres[row, 0] = spread(wanted, self.sizes[row, 0] + across, left, right)
            centres[row, 1] = top - tall / 2
            top -= tall + self.spacing.down + air
        return centres


def arrange(
    box_of: Ints,
    sizes: Floats,
    titles: Sequence[Point],
    edges: tuple[Ints, Ints],
    directed: bool,
    aisle: float,
    page: Point | None = None,
) -> Arrangement:
    """Place the boxes and the nodes. `box_of` gives each node's box, in ascending order.

    `aisle` is the gap wanted between two columns of boxes, for bundled edges; 0 for none.
    `page` is the size to fill, if one was asked for.
    """
    sources, targets = edges
    room = (usable_area(page, aisle) if page else ROOMY_AREA) - sum(map(title_area, titles))
    spacing = next((it for it in SPACINGS if it.area(sizes) <= room), SPACINGS[-1])
    tails, heads = box_of[sources], box_of[targets]
    contents = []
    for box, title in enumerate(titles):
        nodes, inner = np.flatnonzero(box_of == box), (tails == box) & (heads == box)
        spots = embed(len(nodes), sources[inner] - nodes[0], targets[inner] - nodes[0], directed)
        contents.append(_BoxNodes(nodes, sizes[nodes], title, spots, spacing))

    crossing = tails != heads
    plan = _plan(len(titles), tails[crossing], heads[crossing])
    counts = range(1, min(len(titles), MOST_COLUMNS) + 1)
    options = [_columns(contents, plan, count, aisle, page) for count in counts]
    columns = min(options, key=lambda option: _cost(contents, option, aisle, page))

    middles = _middles(_stacked(contents, columns))
    pulls = np.zeros(len(box_of), complex)
    towards = np.exp(1j * np.angle(middles[heads] - middles[tails]))[crossing]
    np.add.at(pulls, np.append(sources[crossing], targets[crossing]), np.append(towards, -towards))
    contents = [it._replace(spots=turned(it.spots, pulls[it.nodes], directed)) for it in contents]
    boxes = _stacked(contents, columns)
    centres = [each.centres_in(box) for each, box in zip(contents, boxes, strict=True)]
    sides = np.full(len(boxes), -1)
    for side, column in enumerate(columns.boxes if aisle and len(columns.boxes) == 2 else ()):
        sides[column] = side
    return Arrangement(boxes, np.concatenate(centres), sides)


def usable_area(page: Point, aisle: float) -> float:
    """What is left for nodes and titles, after the aisle and the boxes' sides."""
    return USABLE * (page[0] - (aisle or COLUMN_GAP) - 2 * PADDING) * page[1]


def title_area(title: Point) -> float:
    return (title[0] + 2 * PADDING) * (title[1] + 2 * PADDING + GUTTER)


def _plan(count: int, tails: Ints, heads: Ints) -> Floats:
    """A rough place for each box, by its strongest links. Those with none lie at the bottom."""
    links = np.bincount(tails * count + heads, minlength=count**2).reshape(count, count)
    links = links + links.T
    linked = np.flatnonzero(links.any(axis=1))
    order = np.arange(count)
    plan = (order * 0.618 % 1 - 0.5) * 4 - 1j * (count + order)
    if len(linked):
        among = links[np.ix_(linked, linked)]
        strong = among >= 0.5 * among.max(axis=1, keepdims=True)
        ends = np.nonzero(strong)
        spots = embed(len(linked), ends[0], ends[1])
        first = np.zeros(len(linked), complex)
        first[0] = -1 + 0.5j  # the largest box goes to the top left
        plan[linked] = turned(spots, first, upright=False)
    return plan


def _columns(
    contents: Sequence[_BoxNodes], plan: Floats, count: int, aisle: float, page: Point | None
) -> _BoxColumns:
    """Share the boxes among `count` columns, with widths that make them about equally high."""
    areas = np.array([each.area for each in contents])
    order = np.argsort(plan.real, kind="stable")
    column_of = (np.cumsum(areas[order]) - areas[order] / 2) * count // areas.sum()
    columns = [order[column_of == column] for column in range(count) if column in column_of]
    columns = [column[np.argsort(-plan.imag[column], kind="stable")] for column in columns]
    least = np.array([max(contents[box].least_width for box in column) for column in columns])
    shares = np.array([areas[column].sum() for column in columns]) / areas.sum()
    gap = aisle if aisle and len(columns) == 2 else COLUMN_GAP
    room = (page[0] if page else WIDEST) - gap * (len(columns) - 1)
    wish = room if page else min(math.sqrt(ASPECT * areas.sum()), room)
    widths = np.maximum(shares * wish, least)
    spare = widths - least
    excess = np.clip(widths.sum() - room, 0, spare.sum())
    return _BoxColumns(columns, widths - spare * excess / (spare.sum() or 1), gap)


def _cost(
    contents: Sequence[_BoxNodes], columns: _BoxColumns, aisle: float, page: Point | None
) -> float:
    """The length of the page, roughly, with a penalty for flat or narrow boxes."""
    heights, flatness, weights = [], [], []
    for column, width in zip(columns.boxes, columns.widths.tolist(), strict=True):
        tall = np.array([contents[box].area / width + contents[box].title[1] for box in column])
        heights.append((tall + GUTTER).sum())
        flatness += np.abs(np.log(width / tall / ASPECT)).tolist()
        weights += np.sqrt(width * tall).tolist()
    width = columns.widths.sum() + columns.gap * (len(heights) - 1)
    if aisle:
        penalty = 1 if len(heights) == 2 else WITHOUT_AISLE
    else:
        penalty = 1 + float(np.average(flatness, weights=weights)) / 2
    if page:  # whatever else, it must not be too wide
        return float(max(heights) * penalty + 1e4 * max(width - page[0] - 0.01, 0))
    return float(max(width, max(heights)) * penalty * (10 if width > WIDEST + 1 else 1))


def _stacked(contents: Sequence[_BoxNodes], columns: _BoxColumns) -> list[Box]:
    """Boxes grow a little, where that makes the columns end level."""
    widths = columns.widths.tolist()
    heights = [
        np.array([contents[box].height(width) for box in column])
        for column, width in zip(columns.boxes, widths, strict=True)
    ]
    tallest = max(each.sum() + GUTTER * len(each) for each in heights)
    boxes, left = {}, 0.0
    for column, tall, width in zip(columns.boxes, heights, widths, strict=True):
        top, stretch = 0.0, min((tallest - GUTTER * len(tall)) / tall.sum(), MOST_STRETCH)
        for box, height in zip(column.tolist(), (stretch * tall).tolist(), strict=True):
            boxes[box] = Box.below(left, top, width, height)
            top -= height + GUTTER
        left += width + columns.gap
    return [boxes[box] for box in range(len(contents))]


def _middles(boxes: Sequence[Box]) -> Floats:
    return np.array([complex(*box.centre) for box in boxes])
