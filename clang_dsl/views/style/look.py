"""How the user wants things to look. Views make every object, cluster and edge through this.

From weakest to strongest: the view's own `base` attributes, DOT defaults, `style`, and the
attributes of a node that the script names. Those in a file of data count as defaults. Axes, cells
and legends never pass through here.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from clang_dsl.catalog.views import THEMES
from clang_dsl.core.arrays import Bools, Floats
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, Dataset
from clang_dsl.data.expressions.operands import each
from clang_dsl.data.expressions.scopes import Scope, cluster_scope, edge_scope, link_scope
from clang_dsl.data.expressions.styles import Style, Styled
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError, counted, listing, unknown
from clang_dsl.render.scene import Edge, Group, Node, Scene
from clang_dsl.syntax.text import Attributes
from clang_dsl.syntax.written import (
    NONE,
    Settings,
    SubgraphPath,
    WrittenGraph,
    WrittenNode,
    object_id,
)
from clang_dsl.views.layout.measure import numeric
from clang_dsl.views.layout.paper import SettingError, ViewRoom, paper_of
from clang_dsl.views.layout.shortening import Siblings
from clang_dsl.views.layout.text import ELLIPSIS, FONT, SMALL_SIZE, elide, text_width, wrap

WIDEST_COLUMN = 20  # of a column's name in a phrase, in font sizes
WIDEST_LABEL = 24  # of a computed label, likewise
LABEL_SHARE = 0.3  # of the room's width
MOST_LABEL_LINES = 40
T = TypeVar("T")
SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def input_graph(dataset: Dataset) -> WrittenGraph:
    """The DOT that the data was read from; an empty graph for any other data."""
    return (dataset.edges.dot if dataset.holds(Edges) else None) or WrittenGraph()


class Look:
    """`row` and `index` count among the objects and edges of the clustering being drawn."""

    def __init__(
        self,
        clustering: Clustering,
        script: WrittenGraph,
        styles: Sequence[Style],
        objects: Scope,
        *,
        script_is_data: bool,
        labelings: Sequence[str] = (),
        lay_out: Callable[[Scene], bytes] | None = None,
    ) -> None:
        self._clustering = clustering
        self._dataset = clustering.dataset
        self._styles = styles
        self._styled_targets: set[str] = set()
        self._objects = objects
        self._labelings = labelings
        # The data's own DOT, if any, and the statements that are laid over it.
        self._data = script if script_is_data else input_graph(self._dataset)
        self._script = WrittenGraph() if script_is_data else script
        self._script_is_data = script_is_data
        self._name = script.name or self._data.name
        #: The user's graph attributes; `finish` applies them.
        self.graph: Settings = {**self._data.attributes, **script.attributes}
        #: What `node […]` and `edge […]` set for generated things, such as a tree's branches.
        self.node_defaults = script.node_defaults
        self.edge_defaults = script.edge_defaults
        #: The row of each object that `node` has made, by its node's name.
        self.rows: dict[str, int] = {}
        self.theme = str(self.graph.get("theme", THEMES[0]))
        if self.theme not in THEMES:
            raise unknown("theme", self.theme, THEMES)
        self.lay_out = lay_out  # has Graphviz place a scene, and gives its JSON
        self.is_settled = False  # whether Graphviz has placed the view, by the user's `layout`
        #: The size that the script asks for, and the part of it that the view may fill.
        self.paper = paper_of(script.attributes)
        self.room = ViewRoom()
        #: Each column's colours so far, by category. The panels of a figure share them.
        self.painted: dict[str, dict[str, str]] = {}
        self._kept: dict[Hashable, Any] = {}

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What is slow and needs no room, such as a map. A view is drawn several times to fit."""
        if key not in self._kept:
            self._kept[key] = compute()
        kept: T = self._kept[key]
        return kept

    def is_on(self, switch: str) -> bool:
        """A graph attribute that is true unless it is set."""
        value = self.graph.get(switch, "true").lower()
        if value not in SWITCHES:
            raise SettingError(switch, f"{switch}= is true or false, not {value}")
        return SWITCHES[value]

    def sized(self, attributes: Attributes) -> Attributes:
        """On a page of a set size, a view's text has one size, and the user's is in points."""
        size = attributes.get("fontsize")
        if size is None or not self.room.is_set:
            return attributes
        if not isinstance(size, str):  # the user's values are text
            return {**attributes, "fontsize": self.room.font_size(size)}
        scale = self.paper.scale if self.paper else 1
        return {**attributes, "fontsize": f"{numeric(attributes, 'fontsize', 14) / scale:.4g}"}

    def elide(self, text: str, room: float, size: float, font: str, bold: bool = False) -> str:
        """One line that fits. An id or a column's name keeps what sets it apart from the others."""
        plain = elide(text, room, size, font, bold)
        if len(plain) == len(text) and ELLIPSIS not in plain:
            return plain
        for siblings in (*self._column_names, self._ids):
            if text in siblings:
                return siblings.shortened(
                    text, plain, lambda short: text_width(short, size, font, bold) <= room
                )
        return elide(text, room, size, font, bold, is_prose=True) if self._dataset.prose else plain

    def brief(self, text: str) -> str:
        """A phrase, such as a cluster's traits, with the long names of columns in it shortened."""
        for name in self._long_columns:
            if name in text:
                text = text.replace(name, self.elide(name, WIDEST_COLUMN, 1, FONT))
        return text

    def settings(self) -> Settings:
        """The user's graph attributes that are meant for Graphviz."""
        return {key: value for key, value in self.graph.items() if key not in NOT_CARRIED}

    def label_columns(self) -> dict[str, Column]:
        """`cluster` and each name given with `as`, as categories, unless a column has that name."""
        dataset, builtins = self._dataset, self._objects.builtins
        taken = {name.casefold() for name in (*dataset.columns, *dataset.feature_columns)}
        names = [name for name in self._labelings if name.casefold() not in taken]
        return {name: each(as_text, builtins[name]()) for name in names}

    def name(self, row: int) -> str:
        """The object's node name: its id, unless an earlier row has the same."""
        if self._dataset.given_ids is None:
            return str(row + 1)
        return self._repeats.get(row) or self._node_name(self._dataset.ids[row])

    def unused(self, name: str) -> str:
        """`name`, or a variant that is no object's id. It must not be all digits."""
        while name in self._taken:
            name += "_"
        return name

    def node(self, row: int, base: Attributes) -> Node:
        name = self.name(row)
        self.rows[name] = row
        attributes = dict(base)
        identity = self._dataset.ids[row] if self._dataset.given_ids is not None else name
        if row in self._repeats:
            attributes.setdefault("label", identity)
        written, named = self._data_nodes.get(identity), self._named_nodes.get(identity)
        attributes.update(written.defaults if written else NONE)
        attributes.update(self._script.node_defaults)
        attributes.update(named.defaults if named else NONE)
        attributes.update(self._layered(written.own if written else NONE, self._node_styles, row))
        attributes.update(named.own if named else NONE)
        return Node(name, self.sized(attributes))

    def singled_out(self, most: int) -> list[int]:
        """The rows of named nodes, and of each `style … where` that picks no more than `most`."""
        ids = self._dataset.rows_by_id if self._named_nodes else {}
        named = [row for identity in self._named_nodes for row in ids.get(identity, ())]
        picks = (rows for rows in self._node_styles.picks() if len(rows) <= most)
        return named + [row for rows in picks for row in rows.tolist()]

    def cluster(self, number: int, base: Attributes) -> Attributes:
        """The attributes of a cluster's box, hull or title."""
        return self.sized({**base, **self._wrapped(self._cluster_styles.at(number))})

    def cluster_node(self, number: int, base: Attributes) -> Node:
        """A node that stands for a whole cluster."""
        attributes = self.cluster(number, {**base, **self.node_defaults})
        return Node(self.unused(f"cluster_{number}"), attributes)

    def edge(self, index: int, base: Attributes) -> Edge:
        """Edge `index` of `dataset.edges`, with all that was written on it."""
        edges = self._dataset.edges
        written = None if edges.written is None else self._data.edges[edges.written[index]]
        attributes = {
            **base,
            **(written.defaults if written else NONE),
            **self._script.edge_defaults,
            **self._layered(written.own if written else NONE, self._edge_styles, index),
        }
        tail, head = int(edges.sources[index]), int(edges.targets[index])
        return Edge(self.name(tail), self.name(head), self.sized(attributes))

    def links(
        self, edges: Sequence[Edge], weights: Floats | Sequence[float], crossing: Bools | bool
    ) -> list[Edge]:
        """Style edges that the view made: spanning trees, neighbours, links between clusters."""
        ends = [edge.tail for edge in edges], [edge.head for edge in edges]
        styled = self._styled("edges", link_scope(*ends, np.asarray(weights, float), crossing))
        return [
            edge._replace(
                attributes=self.sized(
                    {**edge.attributes, **self.edge_defaults, **self._wrapped(styled.at(index))}
                )
            )
            for index, edge in enumerate(edges)
        ]

    def edge_styles(self, weights: Floats) -> Styled:
        """The styles of the data's edges, for a view that adds them up and gives their `weight`."""
        scope = self._edge_scope
        columns = {name: read for name, read in scope.columns.items() if name != "weight"}
        builtins = {**scope.builtins, "weight": lambda: weights}
        return self._styled("edges", scope._replace(builtins=builtins, columns=columns))

    def drop(self, keys: Sequence[str]) -> list[str]:
        """Leave out those graph attributes that came with the data, and say which there were."""
        return self.withdraw([key for key in keys if self.is_inherited(key)])

    def is_inherited(self, key: str) -> bool:
        """Whether this graph attribute came with the data."""
        return key in self.graph and self.graph[key] == self._data.attributes.get(key)

    def withdraw(self, keys: Sequence[str]) -> list[str]:
        """Leave out these graph attributes, whoever set them, and say which there were."""
        found = [key for key in keys if key in self.graph]
        self.graph = {key: value for key, value in self.graph.items() if key not in found}
        return found

    def subgraphs(self, boxes: bool = False) -> list[Group]:
        """The data's written subgraphs (`rank=same`), among the objects here."""
        shown = self._dataset.rows_by_id
        inside: dict[SubgraphPath, list[Group]] = {(): []}
        for it in sorted(self._data.subgraphs, key=lambda subgraph: len(subgraph.path)):
            members = [name for name in it.nodes if object_id(name) in shown]
            if members and (boxes or not it.is_box):
                above = (it.path[:end] for end in reversed(range(len(it.path))))
                parent = next(path for path in above if path in inside) if boxes else ()
                inner = inside[it.path] = []
                inside[parent].append(Group(it.name, members, it.attributes, inner))
        return inside[()]

    def speak_for(self, panels: Sequence[Look]) -> None:
        """Before `finish`: a style has its use if any of the figure's panels uses it."""
        self._styled_targets.update(*(look._styled_targets for look in panels))
        self.is_settled = any(look.is_settled for look in panels)

    def finish(self, scene: Scene, say: Callable[[str], None]) -> Scene:
        """Add the graph attributes and the edges that the user wrote beside the data."""
        for style in self._styles:
            if style.target not in self._styled_targets:
                say(f"this view has no {style.target} for the style on line {style.span.line}")
        if self._named_nodes and "nodes" not in self._styled_targets:
            say(f"this view draws no objects, so not {listing(list(self._named_nodes))} either")
        settings = dict(self.settings())
        if scene.positioned and "layout" in settings:
            del settings["layout"]  # it has been used, or was meant for the input's own picture
            if "layout" in self._script.attributes and not self.is_settled:
                raise CdotError(
                    "this view places everything itself, so layout= cannot apply",
                    hints=["remove layout=, or -K"],
                )
        scene = scene._replace(attributes={**scene.attributes, **settings}, name=self._name)
        return self._with_written_edges(scene, say) if self._script.edges else scene

    def _with_written_edges(self, scene: Scene, say: Callable[[str], None]) -> Scene:
        drawn = {node.name for node in scene.nodes}
        arrows = {"dir": "forward" if self._script.directed else "none"}
        written = [
            Edge(
                self._node_name(object_id(edge.tail)),
                self._node_name(object_id(edge.head)),
                {**arrows, **edge.defaults, **edge.own},
            )
            for edge in self._script.edges
        ]
        added = [edge for edge in written if edge.tail in drawn and edge.head in drawn]
        if lost := len(written) - len(added):
            say(f"this view lacks the ends of {counted(lost, 'written edge')}")
        if self._dataset.holds(Edges):
            say("edges written beside `data` are drawn, but do not count in the clustering")
        return scene._replace(edges=[*scene.edges, *added])

    def _wrapped(self, styled: Attributes) -> Attributes:
        """A long label that was computed goes on several lines. A written one stays as it is."""
        label = styled.get("label")
        if type(label) is not str or not (" " in label or self.room.is_set):
            return styled
        ems = min(WIDEST_LABEL, max(LABEL_SHARE * self.room.width / SMALL_SIZE, WIDEST_LABEL / 2))
        if text_width(label, 1) <= ems:
            return styled
        return {**styled, "label": "\n".join(wrap(label, ems, 1, most=MOST_LABEL_LINES))}

    def _layered(self, own: Attributes, styled: Styled, index: int) -> Attributes:
        """`style` beats what a file says of a node or edge, but not what the script says."""
        computed = self._wrapped(styled.at(index))
        return {**computed, **own} if self._script_is_data else {**own, **computed}

    def _node_name(self, identity: str) -> str:
        written = self._data_nodes.get(identity)
        return written.name if written else identity

    @cached_property
    def _data_nodes(self) -> Mapping[str, WrittenNode]:
        return {object_id(name): node for name, node in self._data.nodes.items()}

    @cached_property
    def _named_nodes(self) -> Mapping[str, WrittenNode]:
        return {object_id(name): node for name, node in self._script.nodes.items()}

    @cached_property
    def _column_names(self) -> list[Siblings]:
        return [Siblings(self._dataset.features), Siblings(self._dataset.columns)]

    @cached_property
    def _long_columns(self) -> list[str]:
        names = (it for it in self._dataset.features if len(it) > WIDEST_COLUMN)
        return sorted(names, key=len, reverse=True)

    @cached_property
    def _ids(self) -> Siblings:
        return Siblings(self._taken)

    @cached_property
    def _taken(self) -> set[str]:
        ids = self._dataset.given_ids
        return set() if ids is None else set(ids.tolist())

    @cached_property
    def _repeats(self) -> dict[int, str]:
        """Names for the rows whose id an earlier row has."""
        if self._dataset.given_ids is None or len(self._taken) == self._dataset.n:
            return {}
        return {
            row: self.unused(f"{identity} #{count}")
            for identity, rows in self._dataset.rows_by_id.items()
            for count, row in enumerate(rows[1:], 2)
        }

    def _styled(self, target: str, scope: Scope) -> Styled:
        self._styled_targets.add(target)
        return Styled([style for style in self._styles if style.target == target], scope)

    @cached_property
    def _node_styles(self) -> Styled:
        return self._styled("nodes", self._objects)

    @cached_property
    def _cluster_styles(self) -> Styled:
        return self._styled("clusters", cluster_scope(self._clustering, self._objects))

    @cached_property
    def _edge_styles(self) -> Styled:
        return self._styled("edges", self._edge_scope)

    @cached_property
    def _edge_scope(self) -> Scope:
        return edge_scope(self._dataset, self._objects)


#: Ours alone, or true only of the text or the layout that the input had.
NOT_CARRIED = frozenset(
    "theme width height textsize caption cautions".split()
    + "charset bb lp lwidth lheight _draw_ _ldraw_".split()
)
