"""Where each object is in the figure, as data for the page. Units are the figure's own."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.labeling import Labeling
from clang_dsl.data.results.selection import Selection
from clang_dsl.interpreter.commands.figure import figure_of
from clang_dsl.interpreter.state import State
from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Guide
from clang_dsl.render.svg import parts_of
from clang_dsl.views.drawing.whereabouts import (
    CellValues,
    Region,
    Shown,
    Spots,
    Traces,
    Whereabouts,
    cluster_named,
)

STEPS = 20  # to a point; whole numbers pack far better than fractions
MOST_CORNERS = 1_500_000  # of the lines that are not drawn
CELL_DIGITS = 4


class DrawnNode(NamedTuple):
    name: str
    label: str
    box: Box
    place: int | None  # among the nodes of the DOT, unless the user gave it an `id`


class LaidOut(NamedTuple):
    """What Graphviz placed, as its picture tells."""

    nodes: list[DrawnNode]
    boxes: list[tuple[str, Box]]


def laid_out(root: Element, state: State) -> LaidOut:
    """It is empty for a view that places everything itself, as that gives its own guides."""
    if not state.is_plain and figure_of(state).scene.guides:
        return LaidOut([], [])
    nodes = []
    for group, box in parts_of(root, "node"):
        label = " ".join(it.text or "" for it in group.iter("text"))
        number = re.search(r"(?:^|_)node(\d+)$", group.get("id", ""))
        place = int(number[1]) - 1 if number else None
        nodes.append(DrawnNode(group.findtext("title", ""), label, box, place))
    return LaidOut(
        nodes, [(it.findtext("title", ""), box) for it, box in parts_of(root, "cluster")]
    )


def of_nodes(drawn: LaidOut) -> dict[str, Any]:
    """For a graph with no clustering, whose objects are the nodes that are drawn."""
    spots = _spots(list(enumerate(it.box for it in drawn.nodes)))
    return {"steps": STEPS, "spots": [_packed_spots(spots, spots.rows, (0, 0))], "clusters": {}}


Found = list[tuple[Guide, list[Whereabouts]]]  # for each panel


def found_in(state: State, drawn: LaidOut) -> Found:
    figure = figure_of(state)
    guides = figure.scene.guides or [Guide(figure.shown, [lambda: _read(drawn, state)])]
    return [(guide, [it for find in guide.finders for it in find()]) for guide in guides]


class _Panel(NamedTuple):
    guide: Guide
    found: list[Whereabouts]
    objects: Ints  # for each of its rows, the labeling's object; -1 if it has none


class Places:
    """Those of one clustering's objects, also in the panels of other clusterings."""

    def __init__(self, found: Found, labeling: Labeling) -> None:
        self._labeling = labeling
        self._panels = [_Panel(it, own, _objects(it.clustering, labeling)) for it, own in found]

    @property
    def drawn(self) -> Ints:
        """The objects that the figure shows one by one."""
        found = [
            panel.objects[it.rows]
            for panel in self._panels
            for it in panel.found
            if isinstance(it, Spots | Traces) and it.shown is Shown.ITSELF
        ]
        objects = np.concatenate([np.zeros(0, int), *found])
        return objects[objects >= 0]

    def packed(self, held: Ints, allowed: Container[str] | None) -> dict[str, Any]:
        """For the `held` objects. If only some columns are `allowed`, no other is given away."""
        index = np.full(len(self._labeling.rows) + 1, -1)  # the last is for objects that are gone
        index[held] = np.arange(len(held))
        packed: dict[str, list[Any]] = defaultdict(list)
        for guide, found, objects in self._panels:
            rows, offset = index[objects], guide.offset
            found = _affordable(found, rows, allowed is None, len(self._panels))
            is_own = guide.clustering.whole.fit is self._labeling.clustering.fit
            for it in [*found, *_by_cluster(found, guide.clustering.labels)]:
                if isinstance(it, Spots):
                    packed["spots"].append(
                        _packed_spots(it, rows[it.rows], offset) | {"own": is_own}
                    )
                elif isinstance(it, Traces):
                    packed["traces"].append(_packed_traces(it, rows, offset) | {"own": is_own})
                elif is_own and isinstance(it, CellValues):
                    packed["grids"].append(_packed_cells(it, allowed, offset))
                elif is_own and isinstance(it, Region):
                    corners = _steps(np.add(it.corners, offset))
                    packed["regions"].append({"cluster": it.number, "corners": corners})
        return {"steps": STEPS, **packed}


def _read(drawn: LaidOut, state: State) -> Iterator[Whereabouts]:
    """Graphviz respells some names, so a node is known by its number where it has one."""
    figure = figure_of(state)
    nodes, rows, boxes, objects = figure.scene.nodes, figure.look.rows, list(drawn.boxes), []
    for name, _, box, place in drawn.nodes:
        if place is not None and place < len(nodes) and "id" not in nodes[place].attributes:
            name = nodes[place].name
        if name in rows:
            objects.append((rows[name], box))
        else:
            boxes.append((name, box))
    yield _spots(objects)
    for name, box in boxes:
        if (number := cluster_named(name)) is not None:
            yield Region(number, box.corners)


def _spots(boxes: list[tuple[int, Box]]) -> Spots:
    listed = [(row, *box.centre, box.width, box.height) for row, box in boxes]
    rows, x, y, width, height = np.reshape(listed, (-1, 5)).T
    return Spots(rows.astype(int), x, y, width, height)


def _objects(shown: Clustering, labeling: Labeling) -> Ints:
    """A panel may show another clustering, of other data. Then ids tell the objects."""
    ours, theirs = labeling.clustering.dataset, shown.whole.dataset
    if ours is theirs or (ours.name == theirs.name and np.array_equal(ours.ids, theirs.ids)):
        rows = np.arange(ours.n)
    elif ours.name == theirs.name or (ours.id_column and ours.id_column == theirs.id_column):
        rows = np.array([ours.rows_by_id.get(it, [-1])[0] for it in theirs.ids.tolist()])
    else:
        rows = np.full(theirs.n, -1)
    objects = np.full(ours.n + 1, -1)
    objects[labeling.rows] = np.arange(len(labeling.rows))
    objects[-1] = -1
    return objects[rows[shown.rows] if isinstance(shown, Selection) else rows]


def _affordable(
    found: list[Whereabouts], rows: Ints, may_tell: bool, panels: int
) -> list[Whereabouts]:
    """Places that are not drawn are data, and there may be no leave or no room for them."""
    unseen = [it for it in found if isinstance(it, Traces) and it.shown is Shown.SAMPLED_OUT]
    corners = sum(len(it.xs) * int((rows[it.rows] >= 0).sum()) for it in unseen)
    dropped: tuple[type, ...] = (Traces,) if corners * panels > MOST_CORNERS else ()
    dropped = dropped if may_tell else (Spots, Traces)
    return [
        it
        for it in found
        if not (isinstance(it, dropped) and getattr(it, "shown", None) is Shown.SAMPLED_OUT)
    ]


def _by_cluster(found: list[Whereabouts], labels: Ints) -> Iterator[Spots]:
    """An object with no place gets its cluster's region, or else the span of the members shown."""
    is_placed = np.zeros(len(labels), bool)
    lows, highs = (np.full((labels.max() + 1, 2), it) for it in (np.inf, -np.inf))
    for it in found:
        if isinstance(it, Spots | Traces):
            is_placed[it.rows] = True
    if is_placed.all():
        return
    for it in found:
        if isinstance(it, Spots):
            x, y, width, height, _ = np.broadcast_arrays(*it[1:5], it.rows)
            np.minimum.at(lows, labels[it.rows], np.c_[x - width / 2, y - height / 2])
            np.maximum.at(highs, labels[it.rows], np.c_[x + width / 2, y + height / 2])
    for it in found:
        if isinstance(it, Region) and it.number < len(lows):
            lows[it.number], highs[it.number] = np.min(it.corners, 0), np.max(it.corners, 0)
    rows = np.flatnonzero(~is_placed & np.isfinite(lows[labels, 0]))
    low, high = lows[labels[rows]].T, highs[labels[rows]].T
    (x, y), (width, height) = (low + high) / 2, high - low
    yield Spots(rows, x, y, width, height, Shown.BY_CLUSTER)


def _packed_spots(spots: Spots, rows: Ints, offset: tuple[float, float]) -> dict[str, Any]:
    """In the table's order, so that the rows can be given as small steps."""
    order = np.flatnonzero(rows >= 0)
    order = order[np.argsort(rows[order], kind="stable")]
    sides = spots.x + offset[0], spots.y + offset[1], spots.width, spots.height
    box = [_steps(it[order] if np.ndim(it) else it) for it in sides]
    return {"shown": spots.shown, "rows": np.diff(rows[order], prepend=0).tolist(), "box": box}


def _packed_traces(traces: Traces, index: Ints, offset: tuple[float, float]) -> dict[str, Any]:
    own = traces.rows[index[traces.rows] >= 0]
    own = own[np.argsort(index[own])]
    ys = traces.ys(own) + offset[1] if len(own) else np.zeros(0)
    if traces.shown is not Shown.ITSELF:
        ys = np.rint(2 * ys) / 2  # which packs better, and half a point hardly shows
    steps = np.array(_steps(np.nan_to_num(ys)), object)
    steps[np.isnan(ys)] = None
    return {
        "shown": traces.shown,
        "rows": np.diff(index[own], prepend=0).tolist(),
        "xs": _steps(traces.xs + offset[0]),
        "ys": steps.tolist(),
    }


def _packed_cells(
    cells: CellValues, allowed: Container[str] | None, offset: tuple[float, float]
) -> dict[str, Any]:
    def listed(values: Floats) -> list[float | None]:
        return [
            float(f"{it:.{CELL_DIGITS}g}") if np.isfinite(it) else None for it in values.tolist()
        ]

    columns = zip(cells.names, cells.values.T, strict=True)
    return {
        "title": cells.title,
        "names": cells.names,
        "across": _steps(np.add(cells.across, offset[0])),
        "down": _steps(np.add(cells.down, offset[1])),
        "sizes": cells.sizes.tolist(),
        "values": [listed(it) if allowed is None or name in allowed else 0 for name, it in columns],
    }


def _steps(lengths: Any) -> Any:
    return np.rint(np.multiply(lengths, STEPS)).astype(np.int64).tolist()
