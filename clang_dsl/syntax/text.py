"""DOT's two kinds of string. A plain `str` is neither: it is raw text that must be escaped."""

from __future__ import annotations

from collections.abc import Mapping


class DotText(str):
    """A string as Graphviz holds it after reading: `\\N`, `\\l` and `&amp;` keep their meaning."""

    __slots__ = ()


class Html(str):
    """An HTML label, without its outer angle brackets."""

    __slots__ = ()


Attributes = Mapping[str, str | float]
