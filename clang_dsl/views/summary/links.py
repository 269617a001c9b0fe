"""The counted links between the clusters of a graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Edge, Node
from clang_dsl.views.drawing.curves import inside, label_places
from clang_dsl.views.drawing.layered import UPWARD
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance

ALL_DRAWN = 16  # links; beyond these, a few for each cluster
ALL_UPWARD = 32  # likewise, as a graph that has many more is not in layers at all
LINKS_EACH = 2
THINNEST = 0.8
THINNEST_UPWARD = 1.2
FULL_COUNT = 12  # fewer edges than this never make the thickest link


class Link(NamedTuple):
    """All the edges from one cluster to another, which go by their numbers."""

    tail: int
    head: int
    edges: Ints
    picked: int  # how many of them a `style … where` chose
    is_upward: bool
    is_implied: bool  # by a longer path of links
    is_negative: bool

    @property
    def is_needed(self) -> bool:
        return self.is_upward or self.picked > 0

    @property
    def label(self) -> str:
        count = len(self.edges)
        return f"{self.picked:,} of {count:,}" if 0 < self.picked < count else f"{count:,}"


class ClusterLinks:
    """Every link, the heaviest first. A view draws the `main` ones."""

    def __init__(self, appearance: Appearance) -> None:
        self._appearance = appearance
        clustering = appearance.clustering
        graph, count = clustering.dataset.edges, len(clustering.sizes)
        self.directed = graph.directed
        ends = clustering.labels[np.array([graph.sources, graph.targets])]
        ends = ends if graph.directed else np.sort(ends, axis=0)
        pairs, pair_of, counts = np.unique(
            ends[0] * count + ends[1], return_inverse=True, return_counts=True
        )
        tails, heads = pairs // count, pairs % count
        weights = np.bincount(pair_of, graph.weights, len(pairs))
        self._styled = appearance.look.edge_styles(weights[pair_of])
        chosen = np.unique(np.concatenate([pair_of[:0], *self._styled.picks()]))
        picked = np.bincount(pair_of[chosen], minlength=len(pairs))
        members = np.split(np.argsort(pair_of, kind="stable"), np.cumsum(counts)[:-1])
        columns = picked, *self._directions(tails, heads), weights < 0
        links = map(Link, tails.tolist(), heads.tolist(), members, *(it.tolist() for it in columns))
        self.all = sorted((it for it in links if it.tail != it.head), key=lambda it: -len(it.edges))

    def main(self, numbers: Sequence[int], each: int = LINKS_EACH) -> list[Link]:
        """The links to draw among these clusters: those that are needed, and `each` for a cluster.

        Each cluster's heaviest comes first, then those that no other path implies. Where upward
        links are too many to follow, the heaviest stand for them.
        """
        drawn = set(numbers)
        links = [it for it in self.all if it.tail in drawn and it.head in drawn]
        upward = [at for at, it in enumerate(links) if it.is_upward and not it.picked]
        if len(upward) <= max(ALL_UPWARD, LINKS_EACH * len(drawn)):
            upward = []
        rest = [at for at, it in enumerate(links) if not it.is_needed]
        heaviest = {end: at for at in reversed(rest) for end in links[at][:2]}
        firsts = set(heaviest.values())
        rest.sort(key=lambda at: (at not in firsts, links[at].is_implied))
        most = max(ALL_DRAWN * each // LINKS_EACH, each * len(heaviest))
        dropped = {*rest[most:], *upward[most // 2 :]}
        return [it for at, it in enumerate(links) if at not in dropped]

    def edges(self, links: Sequence[Link], cards: dict[int, Node], thickest: float) -> list[Edge]:
        appearance, look = self._appearance, self._appearance.look
        theme, name = appearance.theme, appearance.clustering.name
        fullest = max([FULL_COUNT, *(len(link.edges) for link in links)])
        red, edges = theme.legible(UPWARD), []
        for link in links:
            ends = name(link.tail), "to" if self.directed else "and", name(link.head)
            width = THINNEST + (thickest - THINNEST) * len(link.edges) / fullest
            strength = 0.75 if link.tail and link.head else 0.45
            attributes: dict[str, str | float] = {
                "label": link.label,
                "color": red if link.is_upward else theme.tint(theme.rule, strength),
                "penwidth": round(max(width, THINNEST_UPWARD * link.is_upward), 1),
                "arrowsize": 0.6,
                "fontname": appearance.font,
                "fontsize": SMALL_SIZE,
                "fontcolor": red if link.is_upward else theme.ink,
                "tooltip": f"{' '.join(ends)}: {counted(len(link.edges), 'edge')}",
                **({"class": "upward", "constraint": "false"} if link.is_upward else {}),
                **({"style": "dotted"} if link.is_negative else {}),
                **look.edge_defaults,
                **self._styled.at(*link.edges.tolist()),
            }
            edges.append(Edge(cards[link.tail].name, cards[link.head].name, look.sized(attributes)))
        return edges

    def notes(self, drawn: Sequence[Link]) -> list[str]:
        if not self.all:
            return []
        notes = ["Numbers count the edges between clusters."]
        if any(0 < link.picked < len(link.edges) for link in drawn):
            notes.append("Where there are two, the first counts those that a style picks out.")
        if upward := [link for link in self.all if link.is_upward]:
            missing = len(upward) - sum(link.is_upward for link in drawn)
            notes.append(
                f"Red links run against the layers: {counted(_edges_in(upward), 'edge')} in"
                f" {counted(len(upward), 'link')}"
                + (f", of which {missing:,} are not drawn." if missing else ".")
            )
        if self.directed and any(0 in link[:2] for link in drawn):
            notes.append(f"“{self._appearance.clustering.name(0)}” is outside the layers.")
        if any(link.is_negative for link in drawn):
            notes.append("Dotted links have a negative total weight.")
        if len(drawn) < len(self.all):
            share = min(_edges_in(drawn) / _edges_in(self.all), 0.99)
            notes.append(
                f"Of {len(self.all):,} links, the {len(drawn):,} main ones are drawn, with"
                f" {share:.0%} of all {_edges_in(self.all):,} edges between clusters."
            )
        return notes

    def _directions(self, tails: Ints, heads: Ints) -> tuple[Bools, Bools]:
        """Whether each link is upward, and whether it is implied, in the whole clustering."""
        if not self.directed:
            return np.zeros(len(tails), bool), np.zeros(len(tails), bool)
        layering = self._appearance.clustering.whole.layering
        implied = layering.is_implied(tails, heads) | (tails == 0) | (heads == 0)
        return layering.is_cut(tails, heads), implied


def label_box(edge: Edge, curve: Floats, taken: Sequence[Box], others: Floats) -> Box:
    """A place for the count beside its link, as clear as can be of all else."""
    options = label_places(edge, curve)
    reachable = Box(*np.min(options, axis=0)[:2], *np.max(options, axis=0)[2:]).grown(9)
    taken, others = [it for it in taken if _meet(it, reachable)], others[inside(others, reachable)]

    def clutter(box: Box) -> float:
        near = sum(inside(others, box.grown(by)).any() for by in (-2, 0, 4, 9))
        return float(10 * sum(_meet(it, box) for it in taken) + near)

    return min(options, key=clutter)


def _meet(a: Box, b: Box) -> bool:
    return a.left < b.right and b.left < a.right and a.bottom < b.top and b.bottom < a.top


def _edges_in(links: Sequence[Link]) -> int:
    return sum(len(link.edges) for link in links)
