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
