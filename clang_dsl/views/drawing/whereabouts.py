"""What a view says of where its objects are, so that a reader can search and point at them.

None of this is drawn. Rows count in the clustering that is drawn.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.render.geometry import Box
from clang_dsl.render.items import Enclosure, Item, Marker


class Shown(IntEnum):
    """How an object stands in its place."""

    ITSELF = 0
    BINNED = 1
    FOLDED = 2
    SAMPLED_OUT = 3
    BY_NEIGHBOUR = 4  # it has no place, so it gets that of an object like it
    BY_CLUSTER = 5


class Spots(NamedTuple):
    """A box for each row. Each of the four is a number or an array; `x` and `y` are centres."""

    rows: Ints
    x: Any
    y: Any
    width: Any
    height: Any
    shown: Shown = Shown.ITSELF

    @classmethod
    def within(cls, box: Box, rows: Ints, shown: Shown) -> Spots:
        return cls(rows, *box.centre, box.width, box.height, shown)


class Traces(NamedTuple):
    """A line for each row, over the same `xs`. `ys` gives those of some rows."""

    rows: Ints
    xs: Floats
    ys: Callable[[Ints], Floats]
    shown: Shown = Shown.ITSELF


class Region(NamedTuple):
    """A cluster's part of the figure. It is also the place of members that have no other."""

    number: int
    corners: Any  # of a polygon


class CellValues(NamedTuple):
    """A heat map's cells. Each axis has the low and the high edge of every band."""

    across: tuple[Floats, Floats]
    down: tuple[Floats, Floats]
    values: Floats
    title: str
    names: Sequence[str]  # of the bands across
    sizes: Ints  # the number of objects in each band down


Whereabouts = Spots | Traces | Region | CellValues
#: Called only for a report or a preview, so that other figures pay nothing for it.
Finder = Callable[[], Iterable[Whereabouts]]


def cluster_named(name: str) -> int | None:
    """The cluster that a box or a card of this name stands for."""
    found = re.fullmatch(r"cluster_(\d+)_*", name)
    return int(found[1]) if found else None


def of_items(items: Sequence[Item]) -> Iterator[Whereabouts]:
    """What every view tells without trying: its objects' markers, its boxes and its cards."""
    markers = [it for it in items if isinstance(it, Marker)]
    if objects := [(it.row, *it.centre, *it.size) for it in markers if it.row is not None]:
        rows, x, y, width, height = np.array(objects).T
        yield Spots(rows.astype(int), x, y, width, height)
    boxes = [(it.node.name, Box.around(*it.centre, *it.size)) for it in markers if it.row is None]
    boxes += [(it.group.name or "", it.box) for it in items if isinstance(it, Enclosure) and it.box]
    for name, box in boxes:
        if (number := cluster_named(name)) is not None:
            yield Region(number, box.corners)
