"""The files that Graphviz itself would open, which an untrusted script must not choose freely."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from clang_dsl.errors import CdotError
from clang_dsl.render.scene import Scene
from clang_dsl.syntax.text import Html
from clang_dsl.syntax.tree import Attribute, EdgeStatement, Subgraph

Setting = tuple[str, object]
FILES = ("image", "shapefile")
SEARCH_PATHS = ("imagepath", "fontpath")
DRAWINGS = ("_background", "_draw_")  # xdot, whose `I` operation loads an image
INERT_PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF|BM|%PDF-"
INNER_LINK = r"#|data:image/(?:png|jpeg|gif|webp)[;,]"
OUTER_STYLE = r"""(?i)url\((?!\s*["']?(?:#|data:font/))|@import|\\"""
IMAGE_TAG = r"""<img((?:\s+\w+\s*=\s*(?:"[^"<&\\]*"|'[^'<&\\]*'))*)\s*/?>"""


def files_named(settings: Iterable[Setting]) -> Iterator[str]:
    """Whatever could name a file in a way that cannot be followed here is refused."""
    for name, value in settings:
        if not isinstance(value, str) or not value:
            continue
        is_font_file = name.endswith("fontname") and re.search(r"[/\\]", value)
        is_drawn_image = name in DRAWINGS and re.search(r"I\s*[-+.\dIiNn]", value)
        is_escaped = name in FILES and re.search(r"[&\\\"\x00-\x1f]", value)
        if name in SEARCH_PATHS or is_font_file or is_drawn_image or is_escaped:
            raise CdotError(
                f"this {name}= is not allowed in a documentation build",
                hints=["name a picture by its plain path from the page, with image="],
            )
        if name in FILES:
            yield value
        elif isinstance(value, Html):
            yield from _images_in(value)


def require_self_contained(name: str, picture: bytes) -> None:
    """Graphviz tells a picture's kind by its content. SVG and PostScript can read other files."""
    if not re.match(INERT_PICTURE, picture) and not _is_lone_svg(picture):
        raise CdotError(
            f"the picture {name} is not allowed in a documentation build",
            hints=["use PNG, JPEG, GIF, or an SVG that refers to no other file"],
        )


def _is_lone_svg(picture: bytes) -> bool:
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(picture)
    except (ElementTree.ParseError, LookupError, ValueError):
        return False
    for element in root.iter():
        tag = element.tag.rpartition("}")[2]
        links = [it for name, it in element.items() if name.endswith("href") and tag != "a"]
        styles = [it for name, it in element.items() if "}" not in name]
        styles += ["".join(element.itertext())] if tag == "style" else []
        if (
            tag == "include"
            or not all(re.match(INNER_LINK, it) for it in links)
            or any(re.search(OUTER_STYLE, it) for it in styles)
        ):
            return False
    return True


def scene_settings(scene: Scene) -> Iterator[Setting]:
    parts: list[Any] = [scene, *scene.nodes, *scene.edges, *scene.groups]
    for part in parts:
        yield from part.attributes.items()


def written_settings(parts: Iterable[object]) -> Iterator[Setting]:
    return ((it.name, it.value) for it in written_attributes(parts))


def written_attributes(parts: Iterable[object]) -> Iterator[Attribute]:
    """Of DOT statements, and of the subgraphs inside them."""
    for part in parts:
        yield from getattr(part, "attributes", ())
        if isinstance(part, Subgraph):
            yield from written_attributes(part.statements)
        elif isinstance(part, EdgeStatement):
            yield from written_attributes(part.ends)


def _images_in(label: str) -> Iterator[str]:
    tags = re.findall(IMAGE_TAG, label, re.IGNORECASE)
    if len(tags) != label.lower().count("<img"):
        raise CdotError("in a documentation build, an <IMG> must have a plain SRC path")
    for attributes in tags:
        for name, _, value in re.findall(r"""(\w+)\s*=\s*(["'])(.*?)\2""", attributes, re.DOTALL):
            if name.lower() == "src":
                yield value
