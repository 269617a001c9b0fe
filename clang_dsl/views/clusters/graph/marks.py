"""How a clustered graph's nodes and edges look, wherever they are placed."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.labels import as_read, shared_prefix, short_names
from clang_dsl.render.emit import RECORD_SHAPES
from clang_dsl.render.scene import Edge, Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.clusters.graph.groups import strays
from clang_dsl.views.layout.text import SMALL_SIZE, TEXT_SIZE, text_width, wrap
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.inherited import is_filled, readable_edge, readable_node
from clang_dsl.views.style.look import input_graph
from clang_dsl.views.style.theme import translucent

WIDEST_NAME = 330.0
MOST_UNCROWDED = 40  # nodes; with more, names are shortened and hubs stand out
MOST_FULL_SIZE = 120  # nodes; with more, they are drawn smaller
SHADES = (0.15, 0.26, 0.38, 0.52)
SMALL_NODE: Attributes = {"fontsize": SMALL_SIZE, "height": 0.22, "margin": "0.05,0.02"}
EDGE_LABELS = ("label", "xlabel", "headlabel", "taillabel")
PORTS = ("headport", "tailport")
NAMING = ("xlabel", "image", "peripheries", "margin")
DOT: Attributes = {
    "label": "",
    "shape": "circle",
    "style": "filled",
    "fixedsize": "true",
    **dict.fromkeys(("width", "height"), 0.07),
}


class GraphMarks:
    """Makes the styled nodes and edges, and collects the `keys` and `notes` that explain them."""

    def __init__(self, appearance: Appearance) -> None:
        self.appearance = appearance
        self.clustering, self.look = appearance.clustering, appearance.look
        self.theme = appearance.theme
        self.graph = self.clustering.dataset.edges
        labels = self.clustering.labels
        self.crossing = labels[self.graph.sources] != labels[self.graph.targets]
        self.has_ports = any(key in self.graph.columns for key in PORTS)
        self.strays = strays(self.clustering)
        self.keys: list[Key] = []
        #: Whether to leave out the labels that came with the input: of nodes, and of edges.
        self.names_alone = self.bare_edges = False
        self.has_dots = False
        self._written = input_graph(self.clustering.dataset)
        self._widest = min(WIDEST_NAME, 0.3 * self.look.room.width)
        self.notes: list[str] = []
        self.text: Attributes = {
            "fontname": appearance.font,
            "fontsize": SMALL_SIZE,
            "fontcolor": self.theme.muted,
        }

    @cached_property
    def picked(self) -> Ints:
        """The edges that a `style … where` chose."""
        picks = self.look.edge_styles(self.graph.weights).picks()
        return np.unique(np.concatenate([np.zeros(0, int), *picks]))

    def nodes(self, rows: Ints) -> list[Node]:
        appearance, theme = self.appearance, self.theme
        every_name = self.look.once("node names", lambda: short_names(self.clustering.dataset))
        names = [every_name[row] for row in rows.tolist()]
        crowded = len(rows) > MOST_UNCROWDED
        prefix = shared_prefix(names) if crowded or self.look.room.is_set else ""
        shades = self._shades(rows) if crowded else np.ones(len(rows), int)
        bases: dict[tuple[int, int], Attributes] = {}
        nodes, shortened, shaded, abridged = [], False, False, False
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
            if (label := self._label(name.removeprefix(prefix))) != appearance.identity(row):
                base["label"] = label
            node = appearance.member_node(row, base)
            if text := self._replaced_label(row, node, name):
                abridged |= self.names_alone and not name.endswith(text)
                node = _relabelled(node, label, text if self.names_alone else "")
            node = readable_node(node, base, theme)
            shortened |= bool(prefix) and node.attributes.get("label") is label
            has_shade = is_filled(node) and node.attributes["fillcolor"] is base["fillcolor"]
            shaded |= shade != shades[0] and has_shade
            nodes.append(node)
        if abridged:
            self.notes.append("Labels are cut to their names, as there is no room for the rest.")
        if shortened:
            self.notes.append(f"Names leave out “{prefix}”.")
        if shaded:
            self.notes.append("Nodes in stronger colour have more edges.")
        return nodes

    def dot(self, node: Node) -> Node:
        """The node without its name."""
        kept = {key: value for key, value in node.attributes.items() if key not in NAMING}
        return Node(node.name, {**kept, **DOT, "fillcolor": kept["color"]})

    def edges(self, indices: Ints, opacity: float = 1.0) -> list[Edge]:
        """An edge inside a cluster has its colour. One between clusters is dark and dashed."""
        graph, theme = self.graph, self.theme
        crossing = self.crossing[indices]
        # Where the input has line styles of its own, they keep their meaning.
        dashed = "style" not in graph.columns
        arrow, pen = (0.22, 0.5) if self.has_dots else (round(0.3 + 0.35 * opacity, 2), 0.9)
        shared = {**self.text, "arrowsize": arrow, "penwidth": pen}
        across = translucent(theme.muted, max(opacity, 0.6))
        bases = {-1: {**shared, "color": across, "style": "dashed" if dashed else "solid"}}
        for number in self.appearance.numbers:
            colour = translucent(theme.legible(self.appearance.colour(number)), opacity)
            bases[number] = {**shared, "color": colour}
        kinds = np.where(crossing, -1, self.clustering.labels[graph.sources[indices]])
        chosen = [bases[kind] for kind in kinds.tolist()]
        if widths := self._widths(indices):
            chosen = [{**it, "penwidth": width} for it, width in zip(chosen, widths, strict=True)]
        negative = graph.weights[indices] < 0
        if negative.any():
            against: Attributes = {"color": theme.ink, "style": "dotted", "penwidth": 1.4}
            chosen = [
                {**it, **against} if no else it for it, no in zip(chosen, negative, strict=True)
            ]
            self.keys.append(Key("negative weight (dotted)", theme.ink, "dashed"))
        edges = list(map(self.edge, indices.tolist(), chosen))
        if widths and [edge.attributes["penwidth"] for edge in edges] == widths:
            self.notes.append("Heavier edges are thicker.")
        crossers = (edges[at].attributes for at in np.flatnonzero(crossing))
        if any(it["style"] == "dashed" if dashed else it["color"] is across for it in crossers):
            self.keys.append(
                Key("edge between clusters", theme.muted, "dashed" if dashed else "line")
            )
        return edges

    def edge(self, index: int, base: Attributes) -> Edge:
        edge = self.look.edge(index, base)
        if self.bare_edges and (labels := self.input_labels(index, edge)):
            kept = {key: value for key, value in edge.attributes.items() if key not in labels}
            tooltip = " ".join(as_read(edge.attributes[key]) for key in labels)
            edge = edge._replace(attributes={"tooltip": tooltip, **kept})
        if self.names_alone and self.has_ports:  # which went with the labels
            kept = {key: value for key, value in edge.attributes.items() if key not in PORTS}
            edge = edge._replace(attributes=kept)
        return readable_edge(edge, base, self.theme)

    def input_labels(self, index: int, edge: Edge) -> list[str]:
        """Which of the edge's labels came with the graph, and not from a `style`."""
        if self.graph.written is None:
            return []
        written = self._written.edges[self.graph.written[index]]
        given = {**written.defaults, **written.own}
        return [it for it in EDGE_LABELS if given.get(it) and edge.attributes.get(it) is given[it]]

    def drop_edge_labels(self) -> None:
        self.bare_edges = True
        self.notes.append("There is no room for the edges’ labels.")

    def _replaced_label(self, row: int, node: Node, name: str) -> str:
        """The text of the input's label, if `name` is to stand in its place.

        It does if names stand alone, if the label is just the id, and if the label is the end of
        an id that it shares with others, as `index.mjs` is.
        """
        written = self._written.nodes.get(node.name)
        label = written and {**written.defaults, **written.own}.get("label")
        if not label or node.attributes.get("label") is not label:
            return ""
        identity = self.appearance.identity(row)
        text = as_read(label, identity)
        is_path = (
            identity.endswith(name) and name.endswith(text) and (name != text or name == identity)
        )
        return text if self.names_alone or (is_path and "<" not in label) else ""

    def _label(self, name: str) -> str:
        font = self.appearance.font
        if len(name) * TEXT_SIZE <= self._widest or text_width(name, font=font) <= self._widest:
            return name
        if self.look.room.is_set:
            return self.look.elide(name, self._widest, SMALL_SIZE, font, False)
        return "\n".join(wrap(name, 0.8 * WIDEST_NAME, font=font))

    def _shades(self, rows: Ints) -> Ints:
        ends = np.append(self.graph.sources, self.graph.targets)
        degrees = np.bincount(ends, minlength=self.clustering.dataset.n)[rows]
        return np.digitize(degrees, max(np.median(degrees), 1) * np.array([1.5, 3, 6]))

    def _widths(self, indices: Ints) -> list[float]:
        """Pen widths by weight; an empty list if the weights are all equal."""
        weights = np.abs(self.graph.weights[indices])
        if not len(weights) or not np.ptp(weights) or "penwidth" in self.graph.columns:
            return []
        thickest = np.interp(len(weights), [100, 1000], [2.8, 1.4])
        return list((0.5 + (thickest - 0.5) * weights / weights.max()).round(1))


def _relabelled(node: Node, label: str, tooltip: str) -> Node:
    """A record becomes a box. The label that it had may become its tooltip."""
    attributes = {**node.attributes, "label": label}
    if attributes["shape"] in RECORD_SHAPES:
        attributes["shape"] = "box"
    if tooltip and type(attributes["tooltip"]) is str:  # the view's own
        attributes["tooltip"] = tooltip
    return Node(node.name, attributes)
