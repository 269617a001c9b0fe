"""Each view in characters, for a terminal that cannot show pictures.

A cluster is marked by its number as well as its colour, so a sketch can be read without colour.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from string import ascii_letters
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.catalog.entries import load
from clang_dsl.catalog.views import VIEWS
from clang_dsl.core.trees.rooted import Rooted, from_linkage
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.scores import mean_of_known
from clang_dsl.data.results.trees import MIDPOINT, given_tree, tree_of
from clang_dsl.errors import counted
from clang_dsl.messages import shown
from clang_dsl.views.drawing import ticks
from clang_dsl.views.heatmap.bands import Bands
from clang_dsl.views.scatter.maps import plane_of
from clang_dsl.views.style.theme import DARK
from clang_dsl.views.trees.clades import Clades

Line = list[tuple[str, str]]  # pieces of text, each after its colour or ""
MUTED = DARK.rule
MARKS = f"·123456789{ascii_letters}"
SHADES = "·░▒▓█"
BARS = "▁▂▃▄▅▆▇█"
MOST_NAMED = 40
GUTTER = 10
#: By whether a branch leaves upwards, downwards and to the right, and whether one comes in.
JOINTS = {
    (False, True, True, False): "┌",
    (True, False, True, False): "└",
    (True, True, False, False): "│",
    (True, True, True, False): "├",
    (True, True, False, True): "┤",
    (True, True, True, True): "┼",
    (False, True, True, True): "┬",
    (True, False, True, True): "┴",
}


class Room(NamedTuple):
    """In characters."""

    width: int
    height: int


def sketch(view: str, clustering: Clustering, options: Mapping[str, Any], room: Room) -> list[Line]:
    return load(VIEWS[view].sketch)(clustering, room, **options)


def mark(clustering: Clustering, number: int) -> tuple[str, str]:
    """The cluster's colour, from the palette that also reads on white, and its character."""
    return DARK.colour(clustering.colour_slot(number)), MARKS[number : number + 1] or "+"


def members(clustering: Clustering, room: Room, **_: Any) -> list[Line]:
    numbers = [*clustering.numbers, *([0] if clustering.sizes[0] else [])]
    lines = []
    for number in numbers[: room.height]:
        names = list(map(clustering.dataset.caption, clustering.members(number)[: room.width]))
        fitting = np.cumsum([len(name) + 2 for name in names]) <= room.width - 20
        count = max(int(fitting.sum()), 1)
        rest = int(clustering.sizes[number]) - count
        colour = mark(clustering, number)[0]
        more = f" and {rest:,} more" if rest else ""
        lines.append([(colour, f"{number:>2} ▌"), ("", ", ".join(names[:count])), (MUTED, more)])
    if left := len(numbers) - len(lines):
        lines.append([(MUTED, f"and {counted(left, 'more cluster')}")])
    return lines


def scatter(
    clustering: Clustering, room: Room, x: str | None, y: str | None, map: str | None, **_: Any
) -> list[Line]:
    plane = plane_of(clustering, lambda rows, most: rows[_spaced(len(rows), most)], x, y, map)
    rows = clustering.rng().permutation(plane.complete_rows)  # no cluster always lies on top
    points, width, height = plane.points[rows], room.width - GUTTER - 1, room.height - 3
    low, high = points.min(axis=0), points.max(axis=0)
    is_named = clustering.dataset.has_ids and len(rows) <= MOST_NAMED
    shares = (points / 2 - low / 2) / np.where(high > low, high / 2 - low / 2, 1)
    across, up = np.rint(shares * (width - 1 - 8 * is_named, height - 1)).astype(int).T
    seen = np.full((height, width), -1)
    seen[height - 1 - up, across] = rows
    grid = [
        [("", " ") if row < 0 else mark(clustering, clustering.labels[row]) for row in line]
        for line in seen.tolist()
    ]
    for top, left in np.argwhere(seen >= 0).tolist() if is_named else ():
        label = f":{clustering.dataset.ids[seen[top, left]]} "
        if grid[top][left + 1 : left + 1 + len(label)] == [("", " ")] * len(label):
            grid[top][left + 1 : left + 1 + len(label)] = [(MUTED, char) for char in label]
    if plane.degree or not plane.x_title:
        return grid
    ends = {0: ticks.number(high[1]), height - 1: ticks.number(low[1])} if plane.y_title else {}
    first, last = ticks.number(low[0]), ticks.number(high[0])
    title = plane.x_title.center(width - len(first + last))
    return [
        [(MUTED, " " * GUTTER + plane.y_title)],
        *([(MUTED, f"{ends.get(at, ''):>{GUTTER - 1}} │"), *it] for at, it in enumerate(grid)),
        [(MUTED, " " * GUTTER + "└" + "─" * width)],
        [(MUTED, " " * (GUTTER + 1) + first + title + last)],
    ]


def tree(clustering: Clustering, room: Room, root: list[str] | None = None, **_: Any) -> list[Line]:
    """The top of the tree; each tip is an object or a folded subtree."""
    rooted, ids = _rooted(clustering, root), clustering.dataset.ids
    clades, depths = Clades(rooted, clustering.labels), rooted.depths()
    tips, forks = clades.folded(room.height)
    width = room.width * 3 // 5
    across = np.rint(depths / (depths.max() or 1) * (width - 2)).astype(int).tolist()
    down = {tip: place for place, tip in enumerate(tips)}
    for fork in reversed(forks):
        for child in rooted.children[fork]:
            across[child] = max(across[child], across[fork] + 1)
    grid = [[("", " ")] * (across[tip] + 1) for tip in tips]
    for fork in forks:
        ends = {down[child]: child for child in rooted.children[fork]}
        down[fork], left = (min(ends) + max(ends)) // 2, across[fork]
        for at in range(min(ends), max(ends) + 1):
            ways = at > min(ends), at < max(ends), at in ends, at == down[fork]
            grid[at][left] = _colour(clustering, clades, fork), JOINTS.get(ways, "─")
        for at, child in ends.items():
            stop = across[child] + (child in tips)
            grid[at][left + 1 : stop] = [(_colour(clustering, clades, child), "─")] * (
                stop - left - 1
            )
    longest = max(map(len, grid))
    for line, tip in zip(grid, tips, strict=True):
        line += [(MUTED, "┈")] * (longest - len(line))
        number, rest = int(clades.clusters[tip]), int(clades.sizes[tip]) - 1
        line += [("", " "), mark(clustering, number)] if number >= 0 else []
        line += [("", f" {ids[clades.rows(tip)[0]]}"), (MUTED, f" and {rest:,} more" * bool(rest))]
    return grid


def _rooted(clustering: Clustering, root: list[str] | None) -> Rooted:
    if root is None and clustering.fit.linkage is not None:
        return from_linkage(clustering.fit.linkage)
    return tree_of(clustering, root or (None if given_tree(clustering) else MIDPOINT))


def _colour(clustering: Clustering, clades: Clades, node: int) -> str:
    return mark(clustering, clades.owners[node])[0] if clades.owners[node] > 0 else MUTED


def heatmap(
    clustering: Clustering, room: Room, cells: str | None = None, order: str | None = None, **_: Any
) -> list[Line]:
    """The real heat map, with its rows pooled further, and evenly spaced columns."""
    from clang_dsl.views.heatmap.grid import grid_of

    grid = grid_of(clustering, DARK, cells, order)
    labels = grid.rows.labels[grid.rows.starts[:-1]]
    bands = Bands.of(np.arange(len(labels)), labels, room.height - 2)
    rows = _spaced(len(bands.sizes), room.height - 2)
    columns = _spaced(grid.values.shape[1], room.width - 3)
    each = min((room.width - 3) // len(columns), 16)
    levels = grid.colours.levels(bands.means(grid.values)[np.ix_(rows, columns)])
    shades = np.where(levels < 0, -1, levels * len(SHADES) // len(grid.colours.colours))
    lines: list[Line] = []
    if each > 3 and not grid.columns.is_pooled:
        dataset = clustering.dataset
        names = dataset.ids if grid.column_clustering is clustering else dataset.features
        heads = (f"{names[at][: each - 1]:{each}}" for at in grid.columns.order[columns])
        lines.append([(MUTED, "   " + "".join(heads))])
    for number, line in zip(labels[bands.starts[rows]], shades, strict=True):
        cells = "".join(f"{SHADES} "[shade] * each for shade in line)
        lines.append([("", " "), mark(clustering, number), ("", f" {cells}")])
    low, high = grid.colours.low, grid.colours.high
    return [
        *lines,
        [(MUTED, f"   {grid.title}: {ticks.number(low)} {SHADES} {ticks.number(high)}")],
    ]


def lines(clustering: Clustering, room: Room, **_: Any) -> list[Line]:
    """Each cluster's mean, as a line of bars on one scale."""
    from clang_dsl.views.lines.curves import Curves

    curves, numbers = Curves(clustering), (clustering.numbers or [0])[: room.height - 2]
    means = np.array([curves.summary(np.flatnonzero(clustering.labels == k)).mean for k in numbers])
    means = means[:, _spaced(means.shape[1], room.width - 3)]
    low, high = np.fmin.reduce(means, None), np.fmax.reduce(means, None)
    heights = np.rint(ticks.Scale(low, high, 0, len(BARS) - 1)(means))
    each = min((room.width - 3) // means.shape[1], 6)
    drawn: list[Line] = []
    for number, line in zip(numbers, np.nan_to_num(heights, nan=-1).astype(int), strict=True):
        colour, character = mark(clustering, number)
        drawn.append([(colour, f" {character} " + "".join(f"{BARS} "[it] * each for it in line))])
    span = f"{curves.names[0]} to {curves.names[-1]}"
    scale = f"{ticks.number(low)} {BARS} {ticks.number(high)}"
    return [*drawn, [(MUTED, f"   mean {curves.title}, {span}: {scale}")]]


def steps(clustering: Clustering, room: Room, **_: Any) -> list[Line]:
    bars = [
        ("", f"{count} {step.phase}", float(step.objective))
        for count, step in enumerate(clustering.steps)
    ]
    return _bars("objective by round", bars, room)


def scores(clustering: Clustering, room: Room, **_: Any) -> list[Line]:
    if choice := clustering.fit.choice:
        by_c, chosen = choice.scores[choice.criterion], clustering.options["c"]
        bars = [("" if c == chosen else MUTED, f"c={c}", by_c[c]) for c in sorted(by_c)]
        return _bars(f"{choice.criterion} by c", bars, room)
    silhouettes = clustering.cohesion.silhouettes
    bars = [
        (
            mark(clustering, k)[0],
            clustering.name(k),
            mean_of_known(silhouettes[clustering.labels == k]),
        )
        for k in clustering.numbers
    ]
    return _bars("mean silhouette", bars, room)


def _bars(title: str, bars: Sequence[tuple[str, str, float]], room: Room) -> list[Line]:
    """Each bar has a colour, a name and a value."""
    bars = [bars[at] for at in _spaced(len(bars), room.height - 1)]
    lengths = np.nan_to_num([max(value, 0) for _, _, value in bars], posinf=0)
    gutter = max((len(name) for _, name, _ in bars), default=0)
    lengths = lengths / (lengths.max(initial=0) or 1) * (room.width - gutter - 16)
    lines = [
        [("", f"{name:{gutter}} "), (colour, "█" * round(length)), ("", f" {shown(float(value))}")]
        for (colour, name, value), length in zip(bars, lengths.tolist(), strict=True)
    ]
    return [[(MUTED, title)], *lines]


def _spaced(count: int, most: int) -> list[int]:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
