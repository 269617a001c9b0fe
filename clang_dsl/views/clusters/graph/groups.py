"""Which of a graph's nodes share a box, and the box's title."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render.scene import Group
from clang_dsl.syntax.text import Attributes, Html
from clang_dsl.views.layout.measure import SLACK
from clang_dsl.views.layout.text import SMALL_SIZE, TITLE_SIZE, text_width
from clang_dsl.views.style.appearance import Appearance

MOST_STRAYS = 3  # clusters of one node without edges that still get a box each
STRAYS = -1  # in place of a cluster's number
WIDEST_TITLE = 260.0
WIDEST_SUBTITLE = 210.0
SMALL_GRAPH = 40  # nodes


class Boxed(NamedTuple):
    number: int
    rows: Ints  # most typical first


def strays(clustering: Clustering) -> set[int]:
    """The clusters of one node without an edge, if they are too many to draw one by one."""
    if not clustering.dataset.holds(Edges):
        return set()
    edges = clustering.dataset.edges
    joined = set(clustering.labels[np.append(edges.sources, edges.targets)].tolist())
    alone = {
        number
        for number in clustering.numbers
        if clustering.sizes[number] == 1 and number not in joined and number not in clustering.names
    }
    return alone if MOST_STRAYS < len(alone) < len(clustering.numbers) else set()


def boxed(appearance: Appearance) -> list[Boxed]:
    clustering = appearance.clustering
    alone = strays(clustering)
    numbers = sorted(set(appearance.numbers) - alone, key=lambda k: (k == 0, k))
    boxes = [Boxed(number, clustering.members(number)) for number in numbers]
    if alone:
        boxes.append(Boxed(STRAYS, np.flatnonzero(np.isin(clustering.labels, list(alone)))))
    return boxes


def box_group(appearance: Appearance, box: Boxed, width: float, lines: int = 1) -> Group:
    name = "cluster_strays" if box.number == STRAYS else f"cluster_{box.number}"
    members = [appearance.look.name(row) for row in box.rows.tolist()]
    return Group(name, members, box_attributes(appearance, box.number, width, lines))


def box_attributes(appearance: Appearance, number: int, width: float, lines: int) -> Attributes:
    """The box's attributes. Its title is at most `width` wide, unless its name needs more."""
    if number == STRAYS:
        theme, is_narrow = appearance.theme, appearance.look.room.width < 500
        return {
            "label": Html("<b> No edges</b>" if is_narrow else "<b> No edges:</b> a cluster each"),
            "labeljust": "l",
            "labelloc": "t",
            "fontname": appearance.font,
            "fontsize": appearance.look.room.font_size(TITLE_SIZE),
            "fontcolor": theme.ink,
            "style": "filled,rounded",
            "color": theme.grey,
            "fillcolor": theme.tint(theme.grey, 0.07),
        }
    name, size, _ = appearance.title(number, with_top=False)
    room = appearance.look.room
    needed = SLACK * text_width(
        f"{name}  {size}", room.font_size(TITLE_SIZE), appearance.font, True
    )
    widest = min(WIDEST_TITLE, max(0.3 * room.width, 100))
    if lines := lines * _has_subtitle(appearance.clustering, number):
        first = appearance.title(number).top.split(", ")[0]
        below = SLACK * text_width(f"{first}, … ", SMALL_SIZE, appearance.font) + 4
        needed = max(needed, min(below, WIDEST_SUBTITLE))
    return appearance.box(number, max(width, min(needed, widest)), lines)


def _has_subtitle(clustering: Clustering, number: int) -> bool:
    """Whether to add a line to the title. `around node7` only helps in a large graph."""
    if clustering.profiles.headline(number):
        return True
    if number in clustering.names:
        return False
    return clustering.whole.dataset.n > SMALL_GRAPH or clustering.top(number).startswith("in ")
