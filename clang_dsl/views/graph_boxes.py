"""`view clusters` for a graph: a titled box for each cluster, and the edges as they were written.

Graphviz lays out a small graph, if it has a direction or the user steers the layout.
"""

from __future__ import annotations

import numpy as np

from clang_dsl.data.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.emit import RECORD_SHAPES
from clang_dsl.render.scene import Node, Scene
from clang_dsl.views import graph_placed
from clang_dsl.views.graph_groups import Boxed, box_group, boxed
from clang_dsl.views.graph_marks import GraphMarks
from clang_dsl.views.look import Look
from clang_dsl.views.parts.appearance import Appearance
from clang_dsl.views.parts.inherited import drop_old_frame
from clang_dsl.views.parts.measure import node_size

MOST_LAYERED = 100, 200  # nodes and edges
MOST_FOR_AN_ENGINE = 500, 2000  # that the user names with layout=
STEERED_OVERFLOW = 1.3  # a figure may be shrunk this much, to keep the user's layout
BOXING_ENGINES = ("dot", "fdp", "osage", "patchwork")
POSITIONED = ("nop", "nop1", "nop2")


def draw(clustering: Clustering, look: Look) -> Scene:
    appearance = Appearance(clustering, look)
    drop_old_frame(clustering, look)
    marks = GraphMarks(appearance)
    boxes = boxed(appearance)
    nodes, edges = clustering.dataset.n, len(marks.crossing)
    description = (
        f"A graph of {counted(nodes, 'node')} in {counted(len(clustering.numbers), 'cluster')},"
        f" with {marks.crossing.sum():,} of {counted(edges, 'edge')} between clusters."
    )
    engine = look.graph.get("layout")
    most_nodes, most_edges = MOST_FOR_AN_ENGINE if engine else MOST_LAYERED
    suits = (marks.graph.directed or _is_steered(marks)) and engine not in POSITIONED
    if suits and nodes <= most_nodes and edges <= most_edges:
        if scene := _by_graphviz(GraphMarks(appearance), boxes, description):
            return scene
    return graph_placed.draw(marks, boxes, description)


def _is_steered(marks: GraphMarks) -> bool:
    asked = any(key in marks.look.graph for key in ("layout", "rankdir", "splines"))
    return asked or "label" in marks.graph.columns or _is_upright(marks)


def _is_upright(marks: GraphMarks) -> bool:
    return _is_ranked(marks) or any(key in marks.graph.columns for key in ("headport", "tailport"))


def _is_ranked(marks: GraphMarks) -> bool:
    return any("rank" in group.attributes for group in marks.look.subgraphs())


def _ways(marks: GraphMarks, nodes: list[Node]) -> list[str]:
    """Sideways, edges keep clear of the titles; but records, ports and ranks need the input's way."""
    if "rankdir" in marks.look.graph:
        return [marks.look.graph["rankdir"]]
    has_records = any(node.attributes["shape"] in RECORD_SHAPES for node in nodes)
    return ["TB"] if has_records or _is_upright(marks) else ["LR", "TB"]


def _by_graphviz(marks: GraphMarks, boxes: list[Boxed], description: str) -> Scene | None:
    """None if it would not fit a page."""
    from clang_dsl.views.parts import layered

    look, rows = marks.look, np.arange(marks.clustering.dataset.n)
    engine = look.graph.get("layout", "dot")
    nodes = marks.nodes(rows)
    edges = marks.edges(np.arange(len(marks.crossing)))
    sizes = {node.name: node_size(node) for node in nodes}
    groups = []
    for box in boxes:
        widest = max(sizes[nodes[row].name][0] for row in box.rows.tolist())
        group = box_group(marks.appearance, box._replace(rows=np.sort(box.rows)), widest + 40)
        groups.append(group._replace(attributes={"margin": layered.BOX_MARGIN, **group.attributes}))
    settings: dict[str, str | float] = {"overlap": "false", "splines": "true"}
    if engine == "dot":
        size = layered.estimate(sizes, edges, groups, _ways(marks, nodes))
        if size.overflow > (STEERED_OVERFLOW if _is_steered(marks) else 1):
            return None
        # Without newrank, a rank=same across two boxes would take nodes out of them.
        settings = {"rankdir": size.rankdir, **({"newrank": "true"} if _is_ranked(marks) else {})}
    elif engine not in BOXING_ENGINES:
        # These would draw boxes over one another, or none.
        groups = [it._replace(attributes={**it.attributes, "style": "invis"}) for it in groups]
        marks.keys[:0] = marks.appearance.keys(with_top=False)
    if engine != "dot" and len(rows) > graph_placed.MOST_ROUTED[0]:
        del settings["splines"]
    edges += marks.constraints(rows)
    scene = Scene(
        settings,
        nodes,
        edges,
        [*groups, *look.subgraphs()],
        directed=marks.graph.directed,
        description=description,
    )
    return layered.finish(marks.appearance, scene, marks.keys, *marks.notes)
