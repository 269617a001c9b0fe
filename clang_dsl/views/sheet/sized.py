"""The page step for paper of a set size."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import listing
from clang_dsl.render.items import Translated
from clang_dsl.render.lower import lower
from clang_dsl.render.scene import Scene
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import GraphPanel, Panel
from clang_dsl.views.layout.paper import MARGIN, PRINT_TEXT, Paper, paper_within
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.page import finished
from clang_dsl.views.sheet.compose import composed
from clang_dsl.views.sheet.fitting import Part
from clang_dsl.views.sheet.settled import settled
from clang_dsl.views.style.inherited import drop_cramped_size
from clang_dsl.views.style.look import Look

#: These would change the size of a page.
FRAMING = ("ratio", "pad", "margin", "viewport", "page", "rotate", "landscape", "orientation")
DRAWN = ("size", "label")  # on a page of a set size, these are not left to Graphviz


def cramped_paper(panel: Panel | GraphPanel, clustering: Clustering, look: Look) -> Paper | None:
    """The paper for a `size` to which Graphviz would shrink the text beyond reading."""
    if look.is_inherited("size"):
        if isinstance(panel, Panel):
            drop_cramped_size(clustering, look, panel.bounds.width, panel.bounds.height)
        return None
    if not (size := look.graph.get("size")):
        return None
    paper = paper_within(size)
    assert paper.width and paper.height
    if isinstance(panel, GraphPanel):
        panel = settled(panel, Canvas(clustering, look))
    drawn = panel.bounds.grown(MARGIN)
    scale = min(paper.width / drawn.width, paper.height / drawn.height)
    return paper if scale * SMALL_SIZE < PRINT_TEXT else None


def sized_page(parts: Sequence[Part], paper: Paper, say: Callable[[str], None]) -> Scene:
    """Paper of a given size, for which the views are laid out."""
    for part in parts:
        part.look.paper = paper
    (panel, said), look = composed(parts, paper), parts[0].look
    is_overruled = paper.exact and (paper.width or paper.height) and not look.is_inherited("size")
    if unused := look.withdraw(("size", *FRAMING) if is_overruled else FRAMING):
        say(f"a figure of a set size is drawn without {listing(unused)}")
    look.withdraw(DRAWN)
    scene = lower(Translated(panel.items, directed=panel.directed), look.unused)
    box, scale = panel.bounds, paper.scale
    viewport = ",".join(
        f"{it:.6g}" for it in (scale * box.width, scale * box.height, scale, *box.centre)
    )
    attributes = {**scene.attributes, **panel.settings, "pad": 0, "viewport": viewport}
    scene = scene._replace(
        attributes=attributes, description=panel.description, width=scale * box.width
    )
    look.speak_for([part.look for part in parts])
    return finished(scene, said, look, say)
