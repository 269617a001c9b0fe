"""The two kinds of string in DOT. A plain `str` is neither: it is text, still to be escaped."""

from __future__ import annotations

from collections.abc import Mapping


class DotText(str):
    """A string as Graphviz holds it after reading: `\\N`, `\\l` and `&amp;` keep their meaning."""

    __slots__ = ()


class Html(str):
    """An HTML label, without its outer angle brackets."""

    __slots__ = ()


Attributes = Mapping[str, str | float]
