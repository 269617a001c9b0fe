"""The boxes of `view bipartite`: what each holds, and a column of them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.links import IRI
from clang_dsl.data.payloads import LinkTypes
from clang_dsl.errors import counted
from clang_dsl.render import escape
from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Group, Node
from clang_dsl.syntax.text import Attributes, Html
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.layout.boxes import PADDING, Contents, Placed, flow
from clang_dsl.views.layout.measure import SLACK, label_size, node_size, resized
from clang_dsl.views.layout.spacing import spread
from clang_dsl.views.layout.text import SMALL_SIZE, TEXT_SIZE, TITLE_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.inherited import readable_node

MOST_MEMBERS = 30  # in a box
LINES = 20  # of members, shared among the boxes of a side
MOST_LINES = 4
NARROWEST, WIDE, WIDEST = 130.0, 340.0, 430.0  # the last is for boxes of one line
WIDEST_NAME = 220.0
GAP = (4.0, 4.0)
GUTTER = 8.0


class MemberBox(NamedTuple):
    """A box before it is placed."""

    group: Group  # with no members yet
    nodes: list[Node]  # the leading members
    size: int  # all its members, drawn or not


def row_box(canvas: Canvas, appearance: Appearance, number: int, width: float) -> MemberBox:
    """`width` is the most that the box may take."""
    clustering, dataset, nodes = appearance.clustering, appearance.clustering.dataset, []
    is_rdf = dataset.holds(LinkTypes)
    inner = min(WIDE, width) - 2 * PADDING
    for row in clustering.members(number)[:MOST_MEMBERS].tolist():
        base = appearance.member(row)
        base["label"] = canvas.elide(dataset.caption(row), _name_room(width))
        if is_rdf:
            base["tooltip"] = str(dataset.columns[IRI][row])
        node = appearance.member_node(row, base)
        if dataset.has_ids or dataset.prose or node.attributes["label"] is not base["label"]:
            nodes.append(readable_node(node, base, canvas.theme))  # a row number would say nothing
    attributes = appearance.box(number, inner, lines=1)
    name, size, top = appearance.title(number)
    if top and dataset.is_sparse and not is_rdf and number not in clustering.names:
        words = canvas.elide(top, (inner - 4) / SLACK, TITLE_SIZE, bold=True)
        aside = canvas.elide(f"{name}, {size}", (inner - 4) / SLACK, SMALL_SIZE)
        attributes = {**attributes, "label": _title(canvas, words, aside, below=True)}
    return MemberBox(
        Group(f"cluster_{number}", [], attributes), nodes, int(clustering.sizes[number])
    )


def column_box(
    canvas: Canvas,
    appearance: Appearance,
    number: int,
    members: Ints,
    colour: str,
    noun: str,
    width: float,
) -> MemberBox:
    """Columns are not objects, so `node […]` reaches them and `style` does not."""
    theme, dataset, look = canvas.theme, canvas.clustering.dataset, canvas.look
    is_rdf = dataset.holds(LinkTypes)
    name = f"{noun.capitalize()} cluster {number}" if number else "No cluster"
    size = f"  n = {len(members):,}"
    is_narrow = SLACK * canvas.width(name + size, bold=True) + 4 > width - 2 * PADDING
    box: Attributes = {
        "label": _title(canvas, name, size.strip() if is_narrow else size, below=is_narrow),
        "labeljust": "l",
        "labelloc": "t",
        "fontname": canvas.font,
        "fontsize": TEXT_SIZE,
        "fontcolor": theme.ink,
        "style": "filled,rounded",
        "color": colour,
        "fillcolor": theme.tint(colour, 0.07),
        "tooltip": f"{name}: {counted(len(members), noun)}",
    }
    fills = {"color": theme.tint(colour, 0.55), "fillcolor": theme.tint(colour, 0.22)}
    style, nodes = {**appearance.member(0), **fills}, []
    for column in members[:MOST_MEMBERS].tolist():
        feature = dataset.features[column]
        tooltip = str(dataset.feature_columns[IRI][column]) if is_rdf else feature
        base = {**style, "tooltip": tooltip}
        attributes = {
            **base,
            **look.node_defaults,
            "label": canvas.elide(feature, _name_room(width)),
        }
        node = Node(look.unused(f"column {column + 1}"), look.sized(attributes))
        nodes.append(readable_node(node, base, theme))
    return MemberBox(Group(f"cluster_columns_{number}", [], look.sized(box)), nodes, len(members))


class BoxStack:
    """A column of equally wide boxes, each with the members that fit on a few lines."""

    def __init__(
        self, canvas: Canvas, unplaced: list[MemberBox], width: float | None, most_lines: int
    ) -> None:
        """With no `width`, the boxes get one that suits their members."""
        self._canvas, self._unplaced = canvas, unplaced
        self.has_members = any(source.nodes for source in unplaced)
        lines = int(np.clip(LINES // len(unplaced), 1, most_lines))
        whole = [self._whole(source) for source in unplaced]
        wanted = max(sum(wide + GAP[0] for wide, _ in it.items) for it in whole) / min(lines, 2)
        suited = np.clip(wanted + 2 * PADDING + 1, NARROWEST, WIDE if lines > 1 else WIDEST)
        self.width = max(width or float(suited), *(each.least_width for each in whole))
        self._contents = [
            self._abridged(source, each, lines)
            for source, each in zip(unplaced, whole, strict=True)
        ]
        lowest = [
            min((cell.bottom for cell in self._cells(each)), default=-each.title[1])
            for each, _ in self._contents
        ]
        self.heights = 0.8 * PADDING - np.array(lowest)

    @property
    def length(self) -> float:
        return float((self.heights + GUTTER).sum())

    def draw(self, left: float, wanted: Floats, length: float) -> list[Box]:
        """Draw the boxes within `length`, with their middles as near as can be to `wanted`."""
        canvas, boxes = self._canvas, []
        depths = spread(np.maximum.accumulate(wanted), self.heights + GUTTER, 0, length)
        for source, (contents, count), depth, height in zip(
            self._unplaced, self._contents, depths.tolist(), self.heights.tolist(), strict=True
        ):
            box = Box.around(left + self.width / 2, -depth, self.width, height)
            cells = self._cells(contents, box)
            if len(cells) > count:
                last = cells.pop()
                where, more = (last.left + 2, last.centre[1]), _more(source.size - count)
                canvas.text(*where, more, size=SMALL_SIZE, colour=canvas.theme.muted)
            nodes = source.nodes[:count]
            for node, cell in zip(nodes, cells, strict=True):
                canvas.place(
                    resized(node, width=cell.width), *cell.centre, (cell.width, cell.height)
                )
            canvas.enclose(source.group._replace(members=[node.name for node in nodes]), box)
            boxes.append(box)
        return boxes

    def _whole(self, source: MemberBox) -> Contents:
        title = label_size(source.group.attributes)
        return Contents([node_size(node) for node in source.nodes], GAP, title, title)

    def _abridged(self, source: MemberBox, whole: Contents, lines: int) -> tuple[Contents, int]:
        """As many members as fit, then an item such as `and 12 more`. Also gives their count."""
        contents, count = whole, 0
        least = 2 if len(whole.items) == source.size == 2 else 1
        for count in range(len(whole.items), least - 1, -1):
            rest = source.size - count
            more = [(self._canvas.width(_more(rest), SMALL_SIZE), TEXT_SIZE + 7)] * bool(rest)
            contents = whole._replace(items=[*whole.items[:count], *more])
            used = len({round(cell.centre[1]) for cell in self._cells(contents)})
            if used <= lines and rest != 1:  # the last member takes no more room than a note
                break
        return contents, count

    def _cells(self, contents: Contents, box: Box | None = None) -> list[Box]:
        heading = contents.title[1] - PADDING + 3
        return flow(contents, Placed(box or Box.below(0, 0, self.width, 0), heading))


def _name_room(width: float) -> float:
    return min(WIDEST_NAME, (width - 2 * PADDING - 14) / SLACK)


def _title(canvas: Canvas, name: str, aside: str, below: bool = False) -> Html:
    font = f'<font point-size="{SMALL_SIZE:g}" color="{escape.html(canvas.theme.muted)}">'
    bold, muted = f"<b>{escape.html(name)}</b>", f"{font}{escape.html(aside)}</font>"
    lines = [bold, muted] if below else [bold + muted]
    rows = "".join(f'<tr><td align="left">{line}</td></tr>' for line in lines)
    air = '<tr><td height="3"></td></tr>'
    return Html(f'<table border="0" cellpadding="1" cellspacing="0">{air}{rows}</table>')


def _more(count: int) -> str:
    return f"and {count:,} more"
