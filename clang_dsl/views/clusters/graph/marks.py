"""How a clustered graph's nodes, edges and constraints look, wherever they are placed."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.errors import counted
from clang_dsl.render.scene import Edge, Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.clusters.graph.groups import strays
from clang_dsl.views.layout.text import SMALL_SIZE, TEXT_SIZE, text_width, wrap
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.inherited import readable_edge, readable_node
from clang_dsl.views.style.theme import translucent

WIDEST_NAME = 330.0
MOST_UNCROWDED = 40  # nodes; with more, names are shortened and hubs stand out
MOST_FULL_SIZE = 120  # nodes; with more, they are drawn smaller
SHADES = (0.15, 0.26, 0.38, 0.52)
SMALL_NODE: Attributes = {"fontsize": SMALL_SIZE, "height": 0.22, "margin": "0.05,0.02"}
MOST_CONSTRAINTS = 60
MOST_LABELLED = 8
HOLDS, BROKEN = "#8250df", "#e5232f"
CONSTRAINT = "constraint"  # the class of its edge
SEPARATORS = "./:\\"


class GraphMarks:
    """Makes the styled nodes and edges, and collects the `keys` and `notes` that explain them."""

    def __init__(self, appearance: Appearance) -> None:
        self.appearance = appearance
        self.clustering, self.look = appearance.clustering, appearance.look
        self.theme = appearance.theme
        self.graph = self.clustering.dataset.edges
        labels = self.clustering.labels
        self.crossing = labels[self.graph.sources] != labels[self.graph.targets]
        self.has_ports = any(key in self.graph.columns for key in ("headport", "tailport"))
        self.strays = strays(self.clustering)
        self.keys: list[Key] = []
        self.notes: list[str] = []
        self._text: Attributes = {
            "fontname": appearance.font,
            "fontsize": SMALL_SIZE,
            "fontcolor": self.theme.muted,
        }

    def nodes(self, rows: Ints) -> list[Node]:
        appearance, theme = self.appearance, self.theme
        names = [appearance.identity(row) for row in rows.tolist()]
        crowded = len(rows) > MOST_UNCROWDED
        prefix = _shared_prefix(names) if crowded else ""
        shades = self._shades(rows) if crowded else np.ones(len(rows), int)
        bases: dict[tuple[int, int], Attributes] = {}
        nodes, shortened, shaded = [], False, False
        for row, name, shade in zip(rows.tolist(), names, shades.tolist(), strict=True):
            number = int(self.clustering.labels[row])
            if (number, shade) not in bases:
                colour = appearance.colour(0 if number in self.strays else number)
                bases[number, shade] = {
                    **appearance.member(row),
                    "color": theme.tint(colour, 0.6),
                    "fillcolor": theme.tint(colour, SHADES[shade]),
                    **(SMALL_NODE if len(rows) > MOST_FULL_SIZE else {}),
                }
            base = {**bases[number, shade], "tooltip": appearance.tooltip(row)}
            if (label := self._label(name.removeprefix(prefix))) != name:
                base["label"] = label
            node = readable_node(appearance.member_node(row, base), base, theme)
            shortened |= bool(prefix) and node.attributes.get("label") is label
            shaded |= shade != shades[0] and node.attributes["fillcolor"] is base["fillcolor"]
            nodes.append(node)
        if shortened:
            self.notes.append(f"Names leave out “{prefix}”.")
        if shaded:
            self.notes.append("Nodes in stronger colour have more edges.")
        return nodes

    def edges(self, indices: Ints, opacity: float = 1.0) -> list[Edge]:
        """An edge inside a cluster has its colour. One between clusters is dark and dashed."""
        graph, theme = self.graph, self.theme
        crossing = self.crossing[indices]
        # Where the input has line styles of its own, they keep their meaning.
        dashed = "style" not in graph.columns
        shared = {**self._text, "arrowsize": round(0.3 + 0.35 * opacity, 2), "penwidth": 0.9}
        across = translucent(theme.muted, max(opacity, 0.6))
        bases = {-1: {**shared, "color": across, "style": "dashed" if dashed else "solid"}}
        for number in self.appearance.numbers:
            colour = translucent(theme.legible(self.appearance.colour(number)), opacity)
            bases[number] = {**shared, "color": colour}
        kinds = np.where(crossing, -1, self.clustering.labels[graph.sources[indices]])
        chosen = [bases[kind] for kind in kinds.tolist()]
        if widths := self._widths(indices):
            chosen = [{**it, "penwidth": width} for it, width in zip(chosen, widths, strict=True)]
        edges = list(map(self.edge, indices.tolist(), chosen))
        if widths and [edge.attributes["penwidth"] for edge in edges] == widths:
            self.notes.append("Heavier edges are thicker.")
        crossers = (edges[at].attributes for at in np.flatnonzero(crossing))
        if any(it["style"] == "dashed" if dashed else it["color"] is across for it in crossers):
            self.keys.append(Key("edge between clusters", theme.muted, _line(dashed)))
        return edges

    def edge(self, index: int, base: Attributes) -> Edge:
        return readable_edge(self.look.edge(index, base), base, self.theme)

    def constraints(self, rows: Ints) -> list[Edge]:
        """An edge for each constraint among `rows`, the broken ones first."""
        pairs, broken = self.clustering.pairs, set(self.clustering.broken())
        present = set(rows.tolist())
        places = [at for at, pair in enumerate(pairs) if pair.a in present and pair.b in present]
        places = sorted(places, key=lambda at: at not in broken)[:MOST_CONSTRAINTS]
        edges, keys = [], []
        for place in places:
            pair = pairs[place]
            kind, end = ("must link", "dot") if pair.together else ("cannot link", "tee")
            meaning = f"{kind}: {'broken' if place in broken else 'holds'}"
            colour = self.theme.legible(BROKEN if place in broken else HOLDS)
            attributes: dict[str, str | float] = {
                **self._text,
                **dict.fromkeys(("color", "fontcolor"), colour),
                **dict.fromkeys(("arrowhead", "arrowtail"), end),
                "style": "solid" if pair.together else "dashed",
                "penwidth": 2.4 if place in broken else 1.6,
                "dir": "both",
                "arrowsize": 0.6,
                "constraint": "false",
                "tooltip": meaning,
                "class": CONSTRAINT,
            }
            if place in broken and len(broken) <= MOST_LABELLED:
                attributes["xlabel"] = "broken"
            edges.append(Edge(self.look.name(pair.a), self.look.name(pair.b), attributes))
            keys.append(Key(meaning, colour, _line(not pair.together)))
        self.keys += sorted(set(keys), reverse=True)
        if len(places) < len(pairs):
            held = f"{len(pairs) - len(broken):,} of {counted(len(pairs), 'constraint')} hold"
            self.notes.append(f"{held}; {len(places):,} are drawn.")
        return edges

    def _label(self, name: str) -> str:
        font = self.appearance.font
        if len(name) * TEXT_SIZE <= WIDEST_NAME or text_width(name, font=font) <= WIDEST_NAME:
            return name
        return "\n".join(wrap(name, 0.8 * WIDEST_NAME, font=font))

    def _shades(self, rows: Ints) -> Ints:
        ends = np.append(self.graph.sources, self.graph.targets)
        degrees = np.bincount(ends, minlength=self.clustering.dataset.n)[rows]
        return np.digitize(degrees, max(np.median(degrees), 1) * np.array([1.5, 3, 6]))

    def _widths(self, indices: Ints) -> list[float]:
        """Pen widths by weight; an empty list if the weights are all equal."""
        weights = self.graph.weights[indices]
        if not len(weights) or not np.ptp(weights) or "penwidth" in self.graph.columns:
            return []
        thickest = np.interp(len(weights), [100, 1000], [2.8, 1.4])
        return list((0.5 + (thickest - 0.5) * weights / weights.max()).round(1))


def _line(dashed: bool) -> str:
    return "dashed" if dashed else "line"


def _shared_prefix(names: list[str]) -> str:
    """The package or folder that all the names are in, as `sklearn.`; one may be its own name."""
    ordered = sorted(names)
    first, last = ordered[ordered[-1].startswith(ordered[0])], ordered[-1]
    ends = [at + 1 for at, char in enumerate(first) if char in SEPARATORS]
    prefix = first[: max((end for end in ends if last.startswith(first[:end])), default=0)]
    distinct = len({name.removeprefix(prefix) for name in names} - {""}) == len(set(names))
    return prefix if distinct and len(prefix) > 3 else ""
