"""What a format can do better than plain DOT can say, such as text that is turned."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Sequence

from clang_dsl.render import escape, graphviz
from clang_dsl.render.emit import emit
from clang_dsl.render.geometry import Box
from clang_dsl.render.items import Translated
from clang_dsl.render.lower import UNSEEN, lower
from clang_dsl.render.outlines import HALF_CAPITAL
from clang_dsl.render.scene import Scene, Text
from clang_dsl.render.xdot import CLEAR
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.style.theme import LIGHT, as_hex, mix

FAINT = 0.11  # an opacity below which a wash is better left out than made solid


def picture_of(scene: Scene, format: str, draw: Callable[[bytes], bytes]) -> bytes:
    """The picture, which `draw` makes from DOT."""

    def drawn(scene: Scene) -> bytes:
        return draw(emit(scene).encode(errors="xmlcharrefreplace"))

    def solid(colour: str) -> str:
        opacity = int(colour[7:], 16) / 255
        paper = as_hex(str(scene.attributes.get("bgcolor"))) or LIGHT.paper
        return CLEAR if opacity < FAINT else mix(paper, colour, opacity) + "ff"

    if format == "svg" and scene.turned:
        return _with_svg_text(drawn(scene._replace(turned=())), scene.turned)
    if format == "pdf":  # where a hotspot has no tooltip, and is in an editor's way
        scene = _recoloured(scene, lambda it: CLEAR if it == UNSEEN["color"] else it)
        if scene.turned and scene.width:
            return _with_pdf_text(drawn(scene._replace(turned=())), scene)
    if format in ("ps", "eps") and scene.positioned:  # which make pixels of what is translucent
        scene = _recoloured(scene, solid)
    return drawn(scene)


def _with_svg_text(svg: bytes, texts: Sequence[Text]) -> bytes:
    """It goes under the nodes, which have its tooltips."""
    elements = "".join(
        f'<text transform="rotate({-it.angle:g} {it.at[0]:.2f} {-it.at[1]:.2f})"'
        f' x="{it.at[0]:.2f}" y="{HALF_CAPITAL * it.size - it.at[1]:.2f}"'
        f' text-anchor="{it.anchor}" font-family="{escape.xml(it.font)}"'
        f' font-size="{it.size:.2f}" fill="{escape.colour(it.colour)}" xml:space="preserve">'
        f"{escape.xml(it.text)}</text>\n"
        for it in texts
    )
    return re.sub(rb'(?=<g [^>]*class="node)', lambda _: elements.encode(), svg, count=1)


def _with_pdf_text(pdf: bytes, scene: Scene) -> bytes:
    """Graphviz sets the text level on a clear page, which is then turned and laid over."""
    from pypdf import PdfReader, PdfWriter

    width, height, scale, x, y = map(float, str(scene.attributes["viewport"]).split(","))
    paper = Box.around(x, y, width / scale, height / scale)
    # Graphviz rounds a page to whole points, and keeps its top left corner in place.
    side = round(max(width, height)) + 1
    level = [
        it._replace(at=(it.at[1] - paper.top, paper.left - it.at[0]), angle=0)
        for it in scene.turned
    ]
    sheet, half = lower(Translated(level), str), side / scale / 2
    viewport = f"{side},{side},{scale},{-half},{-half}"
    clear: Attributes = {"bgcolor": CLEAR, "pad": 0, "viewport": viewport}
    dot = emit(sheet._replace(attributes={**sheet.attributes, **clear})).encode()
    overlay = PdfReader(io.BytesIO(graphviz.render(dot, "pdf", warn=lambda _: None)))
    writer, out = PdfWriter(clone_from=io.BytesIO(pdf)), io.BytesIO()
    page = writer.pages[0]
    page.merge_transformed_page(overlay.pages[0], (0, 1, -1, 0, side, page.mediabox.top - side))
    page.compress_content_streams()
    writer.compress_identical_objects()  # which drops the page's old content
    writer.write(out)
    return out.getvalue()


def _recoloured(scene: Scene, change: Callable[[str], str]) -> Scene:
    """With each `#rrggbbaa` changed into another."""

    def within(text: str) -> str:
        return type(text)(re.sub(r"#[0-9a-fA-F]{8}\b", lambda found: change(found[0]), text))

    def changed(attributes: Attributes) -> Attributes:
        return {
            key: within(value) if key.endswith("color") and isinstance(value, str) else value
            for key, value in attributes.items()
        }

    return scene._replace(
        nodes=[it._replace(attributes=changed(it.attributes)) for it in scene.nodes],
        edges=[it._replace(attributes=changed(it.attributes)) for it in scene.edges],
        background=list(map(within, scene.background)),
    )
