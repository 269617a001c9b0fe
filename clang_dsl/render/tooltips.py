"""Graphviz titles each part of an SVG by its name, and a browser shows that as a tooltip."""

from __future__ import annotations

import re
from collections.abc import Container


def only_for(names: Container[str], svg: bytes) -> bytes:
    """Without the titles of all but these nodes and the edges among them."""

    def kept(title: re.Match[bytes]) -> bytes:
        name = title[1].decode(errors="replace")
        if "&" in name:
            from html import unescape

            name = unescape(name)
        ends = [name] if name in names else re.split("--|->", name, maxsplit=1)
        return title[0] if all(end in names for end in ends) else b""

    return re.sub(rb"<title>([^<]*)</title>\r?\n?", kept, svg)
