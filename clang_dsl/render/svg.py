"""Makes Graphviz's SVG safe for a page: only what is known to be inert is kept."""

from __future__ import annotations

import base64
import mimetypes
import re
from collections.abc import Callable, Container, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from clang_dsl.errors import CdotError
from clang_dsl.render.geometry import Box
from clang_dsl.render.items import ANCHORS

ELEMENTS = frozenset(
    "svg g a title text tspan textPath path polygon polyline ellipse image"
    " defs linearGradient radialGradient stop".split()
)
ATTRIBUTES = frozenset(
    "id class transform width height viewBox preserveAspectRatio x y x1 y1 x2 y2 cx cy r rx ry"
    " fx fy d dy points offset startOffset gradientUnits fill fill-opacity stroke stroke-width"
    " stroke-opacity stroke-dasharray text-anchor text-decoration baseline-shift font-family"
    " font-size font-weight font-style font-stretch".split()
)
MAP_ATTRIBUTES = frozenset("id name shape href title alt coords target".split())
SAFE_LINK = r"(?i)(?:https?:|mailto:|ftp:|[^:]*(?:[/?#]|$))"  # or one with no scheme
PAINT = r"[#\w]+|url\(#[\w-]+\)"
STOP_STYLE = r"(?:stop-(?:color|opacity):[#\w.]+;?)+"
NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
LETTER_WIDTH = 0.55  # roughly, in font sizes
OnUnsafe = Callable[[str], None]  # is told of a link that was left out


def cleaned(svg: bytes, read: Callable[[str], bytes], on_unsafe: OnUnsafe | None = None) -> Element:
    """Keep only safe elements, and embed the images. A bad link goes to `on_unsafe`, or fails."""
    root = _parsed(svg)
    for element in list(root.iter()):
        if on_unsafe and _local(element.tag) == "a":
            for name, link in list(element.items()):
                if _local(name) == "href" and not re.match(SAFE_LINK, link):
                    on_unsafe(element.attrib.pop(name))
        element[:] = [child for child in element if _local(child.tag) in ELEMENTS]
        element.tag = _local(element.tag)
        settings = (_kept(element.tag, _local(name), it, read) for name, it in element.items())
        element.attrib = dict(filter(None, settings))
    root.attrib |= NAMESPACES
    return root


def serialised(root: Element) -> bytes:
    return ElementTree.tostring(root, "utf-8") + b"\n"


def inert(picture: bytes, format: str, read: Callable[[str], bytes]) -> bytes:
    """What an untrusted script drew, in any format, with nothing that a browser would run."""
    kind = format.partition(":")[0].lower()
    if kind == "svg":
        return serialised(cleaned(picture, read))
    if kind in ("cmapx", "cmapx_np"):
        return serialised(_cleaned_map(picture))
    if kind.startswith("svg") or kind in ("cmap", "vml", "vmlz"):
        raise CdotError(f"an untrusted script cannot write {kind}", hints=["use svg or cmapx"])
    return picture


def parts_of(root: Element, kind: str) -> Iterator[tuple[Element, Box]]:
    """The group of each `node` or `cluster`, and its box in the graph's own units."""
    for group in root.iter("g"):
        if group.get("class", "").partition(" ")[0] == kind and (points := list(_points(group))):
            xs, ys = zip(*points, strict=True)
            yield group, Box(min(xs), -max(ys), max(xs), -min(ys))


def _points(group: Element) -> Iterator[tuple[float, float]]:
    for it in group.iter():
        pairs = re.findall(r"(-?[\d.]+),(-?[\d.]+)", it.get("points") or it.get("d") or "")
        yield from ((float(x), float(y)) for x, y in pairs)
        if it.tag == "ellipse":
            x, y, across, up = (float(it.get(name, 0)) for name in ("cx", "cy", "rx", "ry"))
            yield from ((x - across, y - up), (x + across, y + up))
        elif it.tag == "text" and group.find(".//*[@stroke]") is None:  # a node with no outline
            x, y, size = (float(it.get(name, 0)) for name in ("x", "y", "font-size"))
            width = LETTER_WIDTH * size * len(it.text or "")
            x -= width * ANCHORS.get(it.get("text-anchor", ""), 0)
            yield from ((x, y - size), (x + width, y + size / 3))


def hide_internal_names(root: Element, names: Container[str]) -> None:
    """Graphviz titles everything by its name. Only the user's `names` stay, as tooltips.

    A tooltip is an attribute, so unlike a title it stays out of a site's search.
    """
    for group in list(root.iter("g")):
        if (title := group.find("title")) is None:
            continue
        group.remove(title)
        name, kind = title.text or "", group.get("class", "").partition(" ")[0]
        ends = re.split("--|->", name, maxsplit=1) if kind == "edge" else [name]
        is_users = kind in ("node", "edge") and all(end in names for end in ends)
        if is_users and group.find(".//a") is None:
            tooltip = Element("a", {"xlink:title": name})
            tooltip[:], group[:] = group[:], [tooltip]


def inlined(svg: bytes, prefix: str, alt: str, width: str) -> str:
    """Cleaned SVG as part of a page. `prefix` keeps its ids apart from every other figure's."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = _local(element.tag)
        element.attrib = dict(_on_page(element.tag, *item, prefix) for item in element.items())
        if element.tag == "a" and "xlink:href" not in element.attrib:
            element.set("style", "text-decoration:none")  # a tooltip, which themes would underline
    sizing = f"max-width:100%;height:auto;border-radius:4px{f';width:{width}' if width else ''}"
    root.attrib |= NAMESPACES  # an EPUB's pages are XML
    root.attrib |= {"role": "img", "aria-label": alt, "style": f"{root.get('style')};{sizing}"}
    root.attrib |= {"class": f"cdot-picture {root.get('class', '')}".rstrip(), "tabindex": "0"}
    return ElementTree.tostring(root, "unicode")


def _parsed(markup: bytes) -> Element:
    try:
        return ElementTree.fromstring(markup)
    except ElementTree.ParseError as error:
        hints = ["look for quotes or angle brackets in a fontname, URL or colour"]
        raise CdotError(f"Graphviz wrote broken SVG: {error}", hints=hints) from None


def _cleaned_map(markup: bytes) -> Element:
    root = _parsed(markup)
    root[:] = root.findall("area")
    for element in (root, *root):
        element.attrib = {name: it for name, it in element.items() if name in MAP_ATTRIBUTES}
        _require_safe(element.get("href", ""))
    for area in root:
        area[:] = []
    return root


def _require_safe(link: str) -> None:
    if not re.match(SAFE_LINK, link):
        hints = ["use http, https, mailto or a relative link"]
        raise CdotError(f"the link {link} is not allowed on a page", hints=hints)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _kept(tag: str, name: str, value: str, read: Callable[[str], bytes]) -> tuple[str, str] | None:
    if name == "href" and tag == "image":
        kind = mimetypes.guess_type(value)[0] or "image/png"
        return "xlink:href", f"data:{kind};base64,{base64.b64encode(read(value)).decode()}"
    if name == "href":
        if tag == "a":
            _require_safe(value)
        return ("xlink:href", value) if tag == "a" or value.startswith("#") else None
    if name in ("title", "space"):
        return ("xlink:title" if name == "title" else "xml:space"), value
    patterns = {"fill": PAINT, "stroke": PAINT, "style": STOP_STYLE, "target": r"\w+"}
    is_safe = re.fullmatch(patterns[name], value) if name in patterns else name in ATTRIBUTES
    return (name, value) if is_safe else None


def _on_page(tag: str, qualified: str, value: str, prefix: str) -> tuple[str, str]:
    name = _local(qualified)
    if name == "id":
        value = f"{prefix}-{value}"
    elif name in ("fill", "stroke") and value.startswith("url("):
        value = value.replace("#", f"#{prefix}-")
    elif name == "href" and tag == "textPath":
        value = f"#{prefix}-{value[1:]}"
    if name != qualified:
        name = f"{'xml' if name == 'space' else 'xlink'}:{name}"
    return name, value
