"""Graphviz titles each part of an SVG by its name, and a browser shows that as a tooltip."""

from __future__ import annotations

import html
import re
from collections.abc import Container


def only_for(names: Container[str], svg: bytes) -> bytes:
    """Without the titles of all but these nodes and the edges among them."""

    def kept(title: re.Match[bytes]) -> bytes:
        name = html.unescape(title[1].decode(errors="replace"))
        ends = [name] if name in names else re.split("--|->", name, maxsplit=1)
        return title[0] if all(end in names for end in ends) else b""

    return re.sub(rb"<title>([^<]*)</title>\r?\n?", kept, svg)
