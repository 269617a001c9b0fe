"""`view clusters` for a graph: a titled box for each cluster, and the edges as they were written.

Graphviz lays out a small graph, if it has a direction or the user steers the layout.
"""

from __future__ import annotations

import numpy as np

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.emit import RECORD_SHAPES
from clang_dsl.render.scene import Edge, Scene
from clang_dsl.views.clusters.graph import placed as graph_placed
from clang_dsl.views.clusters.graph.groups import Boxed, box_group, boxed
from clang_dsl.views.clusters.graph.marks import CONSTRAINT, EDGE_LABELS, GraphMarks
from clang_dsl.views.clusters.graph.surroundings import Surroundings
from clang_dsl.views.clusters.graph.titles import with_clear_titles
from clang_dsl.views.drawing import layered
from clang_dsl.views.drawing.panel import GraphPanel, Panel
from clang_dsl.views.layout.measure import node_size
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.inherited import drop_old_frame, drop_unsuited
from clang_dsl.views.style.look import Look

MOST_LAYERED = 100, 200  # nodes and edges
MOST_FOR_AN_ENGINE = 500, 2000  # that the user names with layout=
MOST_SPACED = 12  # nodes, up to which there is room to keep boxes a rank apart
STEERED_OVERFLOW = 1.3  # a figure may be shrunk this much, to keep the user's layout
BOXING_ENGINES = ("dot", "fdp", "osage", "patchwork")
UNSEEN_BOX = {"style": "invis", "label": ""}
POSITIONED = ("nop", "nop1", "nop2")


def draw(clustering: Clustering, look: Look) -> Panel | GraphPanel:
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
    is_small = nodes <= most_nodes and edges <= most_edges
    around = look.once("surroundings", lambda: Surroundings(appearance))
    has_labels = any(key in marks.graph.columns for key in EDGE_LABELS)
    for bare in (False, True)[: (1 + has_labels) * (suits and is_small)]:
        trial = GraphMarks(appearance)
        if bare:
            trial.drop_edge_labels()
        if (around.are_few or engine) and (
            panel := _by_graphviz(trial, boxes, around, description)
        ):
            return panel
    return graph_placed.draw(marks, boxes, around, description)


def _by_graphviz(
    marks: GraphMarks, boxes: list[Boxed], around: Surroundings, description: str
) -> GraphPanel | None:
    """The graph for Graphviz to lay out. None if `dot` would overflow a page, or lose edges."""
    look, rows = marks.look, np.arange(marks.clustering.dataset.n)
    engine = look.graph.get("layout", "dot")
    nodes, edges = marks.nodes(rows), marks.edges(np.arange(len(marks.crossing)))
    nodes, edges = nodes + around.cards(), edges + around.edges()
    sizes = {node.name: node_size(node) for node in nodes}
    groups = []
    for box in boxes:
        widest = max(sizes[nodes[row].name][0] for row in box.rows.tolist())
        group = box_group(marks.appearance, box._replace(rows=np.sort(box.rows)), widest + 40)
        groups.append(group._replace(attributes={"margin": layered.BOX_MARGIN, **group.attributes}))
    records = {node.name for node in nodes if node.attributes["shape"] in RECORD_SHAPES}
    size = layered.estimate(sizes, edges, groups, _rankdirs(marks, bool(records or around.sides)))
    constraints = marks.constraints(rows)

    if engine == "dot":
        too_large = size.overflow > (STEERED_OVERFLOW if _is_steered(marks) else 1)
        if too_large or _has_flat_record_edge(marks, [*edges, *constraints], records):
            return None
        # Without newrank, a rank=same across two boxes would take nodes out of them.
        settings = {"rankdir": size.rankdir, "newrank": "true"}
        drop_unsuited(marks.clustering, look, "concentrate")  # with boxes, it makes `dot` fail
        for index in np.flatnonzero(marks.crossing).tolist() if len(rows) <= MOST_SPACED else ():
            edges[index] = edges[index]._replace(attributes={"minlen": 2, **edges[index][2]})
    else:
        settings = {"overlap": "false"}
    if engine not in BOXING_ENGINES:  # the others draw boxes over one another, or none
        groups = [it._replace(attributes=UNSEEN_BOX) for it in groups]
        marks.keys[:0] = marks.appearance.keys(with_top=False)
    scene = Scene(
        settings,
        nodes,
        [*edges, *constraints],
        [*groups, *look.subgraphs()],
        directed=marks.graph.directed,
    )
    notes = [*marks.notes, *around.notes]
    panel = layered.panel(marks.appearance, scene, size, description, notes, marks.keys)
    is_upright = engine == "dot" and size.rankdir.upper() not in ("LR", "RL")
    options = [panel]
    if is_upright and len(rows) <= MOST_LAYERED[0] and (marks.crossing.any() or around.sides):
        options.insert(0, with_clear_titles(panel, marks.appearance))
    fitting = (it for it in options if layered.fits(marks.appearance, it))
    return next(fitting, panel if "layout" in look.graph else None)


def _is_steered(marks: GraphMarks) -> bool:
    """Whether the input has anything that only Graphviz's layouts attend to."""
    asked = any(key in marks.look.graph for key in ("layout", "rankdir", "splines"))
    return asked or "label" in marks.graph.columns or _needs_top_down(marks)


def _needs_top_down(marks: GraphMarks) -> bool:
    return bool(_ranked(marks)) or marks.has_ports


def _ranked(marks: GraphMarks) -> set[str]:
    """The nodes that have a `rank=`."""
    return {name for it in marks.look.subgraphs() if "rank" in it.attributes for name in it.members}


def _rankdirs(marks: GraphMarks, is_upright: bool) -> list[str]:
    """The directions to try. LR keeps edges off the titles, but turns records and ranks."""
    if "rankdir" in marks.look.graph:
        return [marks.look.graph["rankdir"]]
    return ["TB"] if is_upright or _needs_top_down(marks) else ["LR", "TB"]


def _has_flat_record_edge(marks: GraphMarks, edges: list[Edge], records: set[str]) -> bool:
    """Whether an edge may join a record to a node of the same rank, on which `dot` fails."""
    ranked = _ranked(marks)
    return any(
        {tail, head} & records and ({tail, head} <= ranked or attributes.get("class") == CONSTRAINT)
        for tail, head, attributes in edges
    )
