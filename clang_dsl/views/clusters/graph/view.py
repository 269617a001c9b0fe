"""`view clusters` for a graph: a titled box for each cluster, and the edges as they were written.

Graphviz lays out a small graph, if it has a direction or the user steers the layout.
"""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.emit import RECORD_SHAPES
from clang_dsl.render.scene import Edge, Scene
from clang_dsl.views.clusters.graph import placed as graph_placed
from clang_dsl.views.clusters.graph.constraints import constraint_edges, with_constraints
from clang_dsl.views.clusters.graph.groups import Boxed, box_group, boxed
from clang_dsl.views.clusters.graph.marks import EDGE_LABELS, GraphMarks
from clang_dsl.views.clusters.graph.packing import SPACINGS
from clang_dsl.views.clusters.graph.surroundings import Surroundings
from clang_dsl.views.clusters.graph.titles import with_clear_titles
from clang_dsl.views.drawing import layered
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import GraphPanel, Panel
from clang_dsl.views.layout.measure import node_size
from clang_dsl.views.sheet.settled import settled
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.inherited import drop_old_frame, drop_unsuited
from clang_dsl.views.style.look import Look

MOST_LAYERED = 100, 200  # nodes and edges
MOST_FOR_AN_ENGINE = 500, 2000  # that the user names with layout=
MOST_SPACED = 12  # nodes, up to which there is room to keep boxes a rank apart
STEERED_OVERFLOW = 1.3  # a figure may be shrunk this much, to keep the user's layout
MOST_SPRAWL = 4  # times the area that the nodes need; `dot` spreads a tangled graph far wider
BOX_MARGIN = 12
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
) -> Panel | GraphPanel | None:
    """The graph for Graphviz to lay out. None if `dot` would overflow a page, or lose edges."""
    appearance, look = marks.appearance, marks.look
    rows, engine = np.arange(marks.clustering.dataset.n), look.graph.get("layout", "dot")
    nodes = marks.nodes(rows) + around.cards()
    edges = marks.edges(np.arange(len(marks.crossing))) + around.edges()
    constraints = constraint_edges(marks, rows)
    sizes = np.array([node_size(node) for node in nodes])
    groups = []
    for box in boxes:
        widest = sizes[box.rows, 0].max()
        group = box_group(appearance, box._replace(rows=np.sort(box.rows)), widest + 40)
        groups.append(group._replace(attributes={"margin": BOX_MARGIN, **group.attributes}))
    if engine not in BOXING_ENGINES:  # the others draw boxes over one another, or none
        groups = [it._replace(attributes=UNSEEN_BOX) for it in groups]
        marks.keys[:0] = appearance.keys(with_top=False)
    groups += look.subgraphs()
    notes = [*marks.notes, *around.notes]

    def panel(**settings: str) -> GraphPanel:
        scene = Scene(settings, nodes, edges, groups, directed=marks.graph.directed)
        return layered.panel(appearance, scene, description, notes, marks.keys)

    chosen: GraphPanel | None = panel(overlap="false")
    if engine == "dot":
        records = {node.name for node in nodes if node.attributes["shape"] in RECORD_SHAPES}
        if _has_flat_record_edge(marks, edges, records):
            return None
        drop_unsuited(marks.clustering, look, "concentrate")  # with boxes, it makes `dot` fail
        for index in np.flatnonzero(marks.crossing).tolist() if len(rows) <= MOST_SPACED else ():
            edges[index] = edges[index]._replace(attributes={"minlen": 2, **edges[index][2]})
        # Without newrank, a rank=same across two boxes would take nodes out of them.
        ways = _rankdirs(marks, bool(records or around.sides))
        chosen = _under_dot(marks, [panel(rankdir=it, newrank="true") for it in ways], sizes)
    if not chosen:
        return None
    chosen = layered.accepted(appearance, chosen)
    if not constraints:
        return chosen
    canvas = Canvas(marks.clustering, look)
    drawn = settled(chosen._replace(keys=()), canvas)
    look.drop(("ratio",))  # it has been applied
    graph_placed.draw_keys(canvas, marks.keys)
    drawn = canvas.panel(description, *notes, directed=drawn.directed, settings=drawn.settings)
    return with_constraints(drawn, constraints, look)


def _under_dot(marks: GraphMarks, panels: list[GraphPanel], sizes: Floats) -> GraphPanel | None:
    """The first that fits and is small, or else the one that fits best."""
    appearance, is_steered = marks.appearance, _is_steered(marks)
    most_overflow = STEERED_OVERFLOW if is_steered else 1
    if len(sizes) > MOST_LAYERED[0] and "layout" in marks.look.graph:
        return panels[0]  # too slow to try several times
    options = []
    for panel in panels:
        drawn = layered.laid_out(appearance, panel).bounds
        is_small = max(drawn.width, drawn.height) <= layered.NARROW
        is_sparse = drawn.width * drawn.height > MOST_SPRAWL * SPACINGS[0].area(sizes)
        if (is_small or is_steered or not is_sparse) and layered.fits(
            appearance, panel, most_overflow
        ):
            options.append((0 if is_small else layered.overflow(drawn), panel))
            if is_small:
                break
    if not options:
        return panels[0] if "layout" in marks.look.graph else None
    best = min(options, key=lambda it: it[0])[1]
    cleared, crossed = with_clear_titles(best, appearance)
    if (is_steered or not crossed) and layered.fits(appearance, cleared, most_overflow):
        return cleared
    return best if is_steered else None  # cdot's own layout leads edges around titles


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
    return any({tail, head} & records and {tail, head} <= ranked for tail, head, _ in edges)
