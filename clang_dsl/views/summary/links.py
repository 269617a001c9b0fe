"""The counted links between the clusters of a graph."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.errors import counted
from clang_dsl.render.scene import Edge, Node
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance

ALL_DRAWN = 16  # links; beyond these, a few for each cluster
LINKS_EACH = 2
THINNEST = 0.8
FULL_COUNT = 12  # fewer edges than this never make the thickest link


class ClusterLinks(NamedTuple):
    """The links, heaviest first. `tails` and `heads` are indices into `numbers`."""

    numbers: list[int]  # the clusters that are drawn
    tails: Ints
    heads: Ints
    counts: Ints
    weights: Floats
    directed: bool
    note: str

    @property
    def mutual(self) -> int:
        """How many have a link in the opposite direction."""
        pairs = set(zip(self.tails.tolist(), self.heads.tolist(), strict=True))
        return sum((head, tail) in pairs for tail, head in pairs)

    def edges(self, appearance: Appearance, cards: list[Node], thickest: float) -> list[Edge]:
        numbers = self.numbers
        theme, name = appearance.theme, appearance.clustering.name
        shares = self.counts / max(self.counts.max(initial=0), FULL_COUNT)
        edges = []
        for tail, head, count, share in zip(
            self.tails, self.heads, self.counts.tolist(), shares.tolist(), strict=True
        ):
            colour = theme.legible(appearance.colour(numbers[tail]))
            ends = name(numbers[tail]), "to" if self.directed else "and", name(numbers[head])
            width = THINNEST + (thickest - THINNEST) * share
            attributes: dict[str, str | float] = {
                "label": f"{count:,}",
                "color": theme.tint(colour if self.directed else theme.rule, 0.75),
                "penwidth": round(width, 1),
                "arrowsize": 0.7,
                "fontname": appearance.font,
                "fontsize": SMALL_SIZE,
                "fontcolor": theme.ink,
                "tooltip": f"{' '.join(ends)}: {counted(count, 'edge')}",
            }
            edges.append(Edge(cards[tail].name, cards[head].name, attributes))
        return appearance.look.links(edges, self.weights, True)


def links_among(appearance: Appearance, numbers: list[int]) -> ClusterLinks:
    """The links to draw. Of too many, each cluster's heaviest, then the heaviest of the rest."""
    clustering, count = appearance.clustering, len(numbers)
    graph = clustering.dataset.edges
    place = np.full(len(clustering.sizes), -1)
    place[numbers] = np.arange(count)
    ends = place[clustering.labels[np.array([graph.sources, graph.targets])]]
    crossing = (ends[0] != ends[1]) & (ends.min(axis=0) >= 0)
    ends = (ends if graph.directed else np.sort(ends, axis=0))[:, crossing]
    pairs, pair_of, counts = np.unique(
        ends[0] * count + ends[1], return_inverse=True, return_counts=True
    )
    weights = np.bincount(pair_of, graph.weights[crossing], len(pairs))
    order = np.argsort(-counts, kind="stable")
    both = np.c_[pairs // count, pairs % count][order]
    needed = np.zeros(len(order), bool)
    needed[np.unique(both, return_index=True)[1] // 2] = True
    most = max(ALL_DRAWN, LINKS_EACH * len(np.unique(both)))
    kept = np.sort(np.argsort(~needed, kind="stable")[:most])
    shown = order[kept]
    note = "Numbers count the edges between clusters." if len(pairs) else ""
    if len(shown) < len(pairs):
        share = counts[shown].sum() / counts.sum()
        note += (
            f" Of {len(pairs):,} links, the {len(shown)} main ones are drawn, with"
            f" {min(share, 0.99):.0%} of those edges."
        )
    tails, heads = both[kept].T
    return ClusterLinks(numbers, tails, heads, counts[shown], weights[shown], graph.directed, note)
