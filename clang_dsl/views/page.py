"""The page step: puts a panel on paper, with its caption, and gives the scene."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render import escape
from clang_dsl.render.geometry import INCH
from clang_dsl.render.items import Translated
from clang_dsl.render.lower import lower
from clang_dsl.render.scene import Group, Node, Scene
from clang_dsl.syntax.text import Attributes, Html
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.caption import (
    MOST_LINES,
    Caption,
    Captioned,
    caption_of,
    draw_caption,
    notes_of,
)
from clang_dsl.views.drawing.panel import GraphPanel, Panel
from clang_dsl.views.layout.paper import MARGIN, PAGE_WIDTH
from clang_dsl.views.layout.text import SMALL_SIZE, wrap
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.theme import font_of, theme_of

CAPTION_WIDTH = 320.0
SAMPLES = {"line": "——", "dashed": "- - -"}
#: Has Graphviz shrink a figure that is wider than the page.
SHRINK_TO_FIT: Attributes = {"size": f"{(PAGE_WIDTH - 2 * MARGIN) / INCH:.1f},1000"}


def page(
    panel: Panel | GraphPanel, clustering: Clustering, look: Look, say: Callable[[str], None]
) -> Scene:
    """Paper that is as large as the panel."""
    said = [Captioned(clustering, panel.notes)]
    caption = caption_of(said, look)
    if isinstance(panel, Panel):
        scene = _placed(panel, caption, Canvas(clustering, look))
    else:
        scene = _left_to_graphviz(panel, caption, look)
    return finished(scene._replace(description=panel.description), said, look, say)


def finished(
    scene: Scene, said: Sequence[Captioned], look: Look, say: Callable[[str], None]
) -> Scene:
    if not look.is_on("caption") and (notes := notes_of(said)):
        say(f"for the caption: {notes}")
    attributes = {**_page_attributes(look), **scene.attributes}
    return look.finish(scene._replace(attributes=attributes), say)


def _page_attributes(look: Look) -> Attributes:
    """The paper, the margin, and the look of the title that the user's `label` gives."""
    theme = theme_of(look)
    return {
        "bgcolor": theme.paper,
        "pad": MARGIN / INCH,
        "fontname": font_of(look),
        "fontcolor": theme.ink,
        "outputorder": "edgesfirst",
        **({"labelloc": "t", "fontsize": 16} if "label" in look.graph else {}),
    }


def _placed(panel: Panel, caption: Caption, canvas: Canvas) -> Scene:
    canvas.include(panel)
    drawn = panel.bounds
    room = min(max(drawn.width, CAPTION_WIDTH), 760)
    draw_caption(canvas, caption, drawn.left, drawn.bottom - 10.75, room)
    if "label" in canvas.look.graph:
        canvas.rectangle(canvas.bounds.grown(4), None)  # air between the title and the figure
    scene = lower(Translated(canvas.items, directed=panel.directed), canvas.look.unused)
    size = SHRINK_TO_FIT if canvas.bounds.width > PAGE_WIDTH - 4 * MARGIN else {}
    return scene._replace(attributes={**scene.attributes, **size, **panel.settings})


def _left_to_graphviz(panel: GraphPanel, caption: Caption, look: Look) -> Scene:
    """The legend and the caption are one label, which Graphviz puts under the graph."""
    scene = panel.graph
    if "ratio" not in look.graph:  # which would stretch the figure to this size
        scene = scene._replace(attributes={**scene.attributes, **SHRINK_TO_FIT})
    if not (panel.keys or any(caption)):
        return scene
    footer: Attributes = {"label": _footer(look, panel.keys, caption), "fontsize": SMALL_SIZE}
    if "label" not in look.graph:
        return scene._replace(attributes={**scene.attributes, **footer, "labeljust": "l"})
    # The graph's label is the user's title, so a node carries the footer.
    font = {"fontname": font_of(look), "fontcolor": theme_of(look).ink}
    node = Node(look.unused("_legend"), {**footer, **font, "shape": "plain"})
    last = Group(None, [node.name], {"rank": "sink"})
    return scene._replace(nodes=[*scene.nodes, node], groups=[*scene.groups, last])


def _footer(look: Look, keys: Sequence[Key], caption: Caption) -> Html:
    cells = [
        f"<td><b>{escape.coloured_html(SAMPLES.get(key.shape, '■'), key.colour)} </b></td>"
        f'<td align="left">{escape.html(key.label)}   </td>'
        for key in keys
    ]
    across = 2 if len(keys) <= 8 else 4
    rows = ["".join(cells[start : start + across]) for start in range(0, len(cells), across)]
    table = '<table border="0" cellpadding="1" cellspacing="0">{}</table>'.format
    legend = table("".join(f"<tr>{row}<td></td></tr>" for row in rows))
    parts = [legend] * bool(keys) + [
        escape.coloured_html(line, colour)
        for text, colour in caption.paragraphs(theme_of(look))
        for line in wrap(text, CAPTION_WIDTH, SMALL_SIZE, font_of(look), most=MOST_LINES)
    ]
    left = "".join(f'<tr><td align="left">{part}</td></tr>' for part in parts)
    return Html(table(f'<tr><td height="8"></td></tr>{left}'))
