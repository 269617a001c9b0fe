"""`view heatmap` for a directed graph: who depends on whom, in the order of the layers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Ints
from clang_dsl.core.layers.layering import Layering
from clang_dsl.data.labels import shared_prefix, short_names
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.layered import UPWARD
from clang_dsl.views.drawing.legends import key_line
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.ticks import number
from clang_dsl.views.drawing.titles import cluster_titles, run_starts, runs_of
from clang_dsl.views.drawing.whereabouts import Region, Shown, Spots, Whereabouts
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.theme import text_on

MOST_NODES = 70  # a larger graph of several clusters has a row for each cluster
MOST_NAMED = 120  # rows
MOST_ROWS = 250  # beyond these, neighbours share a row
MOST_TOOLTIPS = 800
SIDE = 1100.0
NAME_PITCH = 11.0
WIDEST_NAME = 220.0
BAR = 4.0
LEAST_TINT = 0.22


class _Rows(NamedTuple):
    """The rows from the top, which are also the columns from the left."""

    of_node: Ints
    names: list[str]
    clusters: Ints
    blocks: Ints  # neighbours with one value are a layer, or a cluster's nodes
    is_upward: Bools  # for each edge
    noun: str
    note: str = ""


def order(clustering: Clustering) -> Ints:
    return np.argsort(_rows(clustering).of_node, kind="stable")


def draw(clustering: Clustering, look: Look) -> Panel:
    canvas, appearance = Canvas(clustering, look), Appearance(clustering, look)
    rows, room = look.once("matrix", lambda: _rows(clustering)), canvas.room
    names = rows.names
    if rows.noun == "cluster":
        names = [appearance.title(it, with_top=False).name for it in rows.clusters.tolist()]
    count = len(names)
    wish = min(count * (30.0 if rows.noun == "cluster" else 17.0), SIDE)
    if count <= MOST_NAMED:
        wish = max(wish, count * NAME_PITCH + 1)
    width = room.across(wish)
    height = room.down(width)
    across, down = width / count, height / count

    cells = _Cells(canvas, rows, width, height)
    notes = cells.draw()
    canvas.finders.append(partial(_whereabouts, rows, width, down))
    starts = run_starts(rows.blocks).tolist()
    for start, end in pairwise(starts):
        own = rows.noun == "node"
        colour = appearance.colour(int(rows.clusters[start])) if own else canvas.theme.rule
        block = Box(start * across, -end * down, end * across, -start * down)
        canvas.rectangle(block, None, colour, 1.2 if min(across, down) > 6 else 0.6)
    edges = np.arange(count + 1) * down
    runs = runs_of(rows.clusters, edges[:-1], edges[1:])
    for run in runs:
        colour, scale = appearance.colour(run.number), across / down
        canvas.rectangle(Box(-2 - BAR, -run.high, -2, -run.low), colour)
        canvas.rectangle(Box(run.low * scale, 2, run.high * scale, 2 + BAR), colour)
    notes.append(_draw_names(canvas, names, across, down) or rows.note)
    if rows.noun == "node" and len(runs) > 1:
        notes.append(cluster_titles(canvas, appearance, runs, width + 5))
    key_line(canvas, 0, canvas.bounds.bottom - 8, cells.keys(), "A row’s edges", max(width, 380))
    boxed = "a cluster" if rows.noun == "node" else "a layer"
    first = f"Each row is a {rows.noun}, and depends on the columns. A frame is {boxed}."
    description = f"The dependency matrix of {appearance.subject()}."
    return canvas.panel(description, first, *notes)


def _whereabouts(rows: _Rows, width: float, down: float) -> Iterator[Whereabouts]:
    edges = np.arange(len(rows.names) + 1) * down
    for run in runs_of(rows.clusters, edges[:-1], edges[1:]):
        yield Region(run.number, Box(0, -run.high, width, -run.low).corners)
    if rows.noun == "node":
        shown = Shown.BINNED if len(rows.names) > MOST_ROWS else Shown.ITSELF
        ys = -(rows.of_node + 0.5) * down
        yield Spots(np.arange(len(ys)), width / 2, ys, width, down, shown)


class _Cells:
    def __init__(self, canvas: Canvas, rows: _Rows, width: float, height: float) -> None:
        self._canvas, self._rows = canvas, rows
        graph, total = canvas.clustering.dataset.edges, len(rows.names)
        self._count = count = min(total, MOST_ROWS)
        self._size = width / count, height / count
        slots = rows.of_node * count // total
        keys = slots[graph.sources] * count + slots[graph.targets]
        self._keys, cell_of = np.unique(keys, return_inverse=True)
        self._values = np.bincount(cell_of, graph.weights)
        self._upward = np.bincount(cell_of, rows.is_upward) > 0
        self._is_weighted = bool((graph.weights != 1).any())
        self._down, self._up = canvas.theme.palette[0], canvas.theme.legible(UPWARD)

    def keys(self) -> list[Key]:
        keys = [Key("down the layers", self._down), Key("against them", self._up)]
        return keys[: 1 + bool(self._upward.any())]

    def draw(self) -> list[str]:
        """Gives sentences for the caption."""
        canvas, theme, count = self._canvas, self._canvas.theme, self._count
        across, down = self._size
        canvas.rectangle(Box(0, -count * down, count * across, 0), None, theme.grid)
        for step in range(1, count) if min(self._size) >= 7 else ():
            canvas.line([(0, -step * down), (count * across, -step * down)], theme.grid, 0.5)
            canvas.line([(step * across, 0), (step * across, -count * down)], theme.grid, 0.5)
        sizes = np.abs(self._values)
        levels = np.log(np.maximum(sizes / sizes[sizes > 0].min(initial=math.inf), 1))
        shares = levels / levels.max() if levels.any() else np.full(len(levels), 0.8)
        is_varied, unwritten = len(np.unique(self._values)) > 1, 0
        columns = (it.tolist() for it in (self._keys, self._values, shares, self._upward))
        for key, value, share, is_upward in zip(*columns, strict=True):
            row, column = divmod(key, count)
            colour = self._up if is_upward else theme.grey if row >= column else self._down
            least = 2 * LEAST_TINT if is_upward or min(self._size) < 7 else LEAST_TINT
            fill = theme.tint(colour, least + (1 - least) * share)
            cell = Box.below(column * across, -row * down, across, down)
            canvas.rectangle(cell, fill)
            text = number(value) if self._is_weighted else f"{value:,.0f}"
            if is_varied and canvas.width(text, SMALL_SIZE) < across and down >= NAME_PITCH:
                ink = text_on(fill)
                canvas.text(*cell.centre, text, size=SMALL_SIZE, anchor="middle", colour=ink)
            else:
                unwritten += is_varied
            if len(sizes) <= MOST_TOOLTIPS and count == len(names := self._rows.names):
                canvas.hotspot(cell, f"{names[row]} to {names[column]}: {text}")
        return self._notes(is_varied, unwritten)

    def _notes(self, is_varied: bool, unwritten: int) -> list[str]:
        notes, what = [], "total weight" if self._is_weighted else "count of edges"
        if is_varied:
            low, high = (number(float(it)) for it in (self._values.min(), self._values.max()))
            notes.append(f"A cell has the {what}, from {low} in the faintest to {high}.")
        if 0 < unwritten < len(self._values):
            notes.append("Numbers that do not fit are left out.")
        if upward := int(self._rows.is_upward.sum()):
            cycle = "cycle of clusters" if self._rows.noun == "cluster" else "cycle"
            notes.append(f"Cutting the {counted(upward, 'edge')} in red would break every {cycle}.")
        if self._count < (total := len(self._rows.names)):
            notes.append(f"The {total:,} {self._rows.noun}s are pooled into {self._count} rows.")
        return notes


def _draw_names(canvas: Canvas, names: list[str], across: float, down: float) -> str:
    """Gives a note if there is no room for them."""
    if down < NAME_PITCH:
        return "There is no room for the rows’ names."
    widest = min(WIDEST_NAME, 0.3 * canvas.room.width)
    tallest = min(WIDEST_NAME, 0.3 * canvas.room.width, 0.25 * canvas.room.height)
    for at, name in enumerate(names):
        canvas.text(-BAR - 6, -(at + 0.5) * down, name, size=SMALL_SIZE, anchor="end", room=widest)
        if across >= NAME_PITCH:
            canvas.rotated_text((at + 0.5) * across, BAR + 6, name, size=SMALL_SIZE, room=tallest)
    return "" if across >= NAME_PITCH else "The columns are in the order of the rows."


def _rows(clustering: Clustering) -> _Rows:
    dataset, labels = clustering.dataset, clustering.labels
    sources, targets = dataset.edges.sources, dataset.edges.targets
    layering = clustering.whole.layering
    layers = np.r_[-1, layering.layers[1:]]
    is_upward = layering.is_cut(labels[sources], labels[targets])
    numbers = np.flatnonzero(clustering.sizes)
    numbers = numbers[np.argsort(-layers[numbers], kind="stable")]
    place = np.zeros(len(layers), int)
    place[numbers] = np.arange(len(numbers))
    if dataset.n > MOST_NODES and len(numbers) > 1:
        names = [clustering.name(it) for it in numbers.tolist()]
        return _Rows(place[labels], names, numbers, layers[numbers], is_upward, "cluster")
    inner = labels[sources] == labels[targets]
    within = Layering(dataset.n, sources[inner], targets[inner])
    nodes = np.lexsort((-within.layers, place[labels]))
    names = short_names(dataset)
    prefix = shared_prefix(names)
    return _Rows(
        np.argsort(nodes),
        [names[node].removeprefix(prefix) for node in nodes.tolist()],
        labels[nodes],
        labels[nodes],
        is_upward | within.is_cut(sources, targets),
        "node",
        f"Names leave out “{prefix}”." if prefix else "",
    )
