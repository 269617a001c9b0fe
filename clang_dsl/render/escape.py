"""Plain text as DOT strings, with one function for each way that Graphviz reads an attribute."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import quote as percent_encode

from clang_dsl.errors import CdotError
from clang_dsl.syntax.text import DotText, Html

LINK_SCHEMES = ("http", "https", "ftp", "mailto")
#: What ends a label's line, to align it by its start, middle or end.
LINE_ENDS = {"start": "\\l", "middle": "", "end": "\\r"}

# Characters that would break DOT or XML are shown as symbols. Spelling those as entities keeps
# the mapping one to one, which names rely on.
_UNPRINTABLE = {code: f"&#{0x2400 + code};" for code in range(32) if chr(code) not in "\t\n"}
_UNPRINTABLE |= {0x7F: "&#9249;", 0xFFFE: "&#65533;fffe", 0xFFFF: "&#65533;ffff"}
_ASCII = {code: chr(code) for code in range(128)}  # `translate` is slow on what a table lacks
_LABEL = _ASCII | _UNPRINTABLE | str.maketrans({"&": "&amp;", "\\": "\\\\", "\n": "\\n"})
_TOOLTIP = _LABEL | str.maketrans({"\\": "\\" * 4, "\n": "&#10;"})
_RECORD = _LABEL | str.maketrans({char: "\\" + char for char in "{}|<> "})
_SETTING = _LABEL | str.maketrans({"<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": " "})
_HTML = _SETTING | str.maketrans({"\n": "<br/>", "[": "&#91;", "]": "&#93;"})


def label(text: str) -> DotText:
    return DotText(_translate(text, _LABEL))


def record_label(text: str) -> DotText:
    return DotText(_translate(text, _RECORD))


def html(text: str) -> Html:
    """Text to put inside an HTML label."""
    return Html(_translate(text, _HTML))


def xml(text: str) -> str:
    """Text to put straight into an SVG."""
    return _translate(text, _SETTING | {ord("\\"): "\\"})


def coloured_html(text: str, colour: str) -> str:
    return f'<font color="{html(colour)}">{html(text)}</font>'


def tooltip(text: str) -> DotText:
    """Graphviz undoes a tooltip's backslashes twice."""
    return DotText(_translate(text, _TOOLTIP))


def name(text: str) -> DotText:
    """A name that reads as `text` under the default label. Graphviz would lose a leading %."""
    return DotText("&#37;" + label(text[1:])) if text.startswith("%") else label(text)


def url(text: str) -> DotText:
    """A link that can run no script."""
    link = percent_encode(text.strip(), safe="%/:?#[]@!$&()*+,;=", errors="replace")
    scheme, colon, _ = link.partition(":")
    if colon and not set(scheme) & set("/?#") and scheme.lower() not in LINK_SCHEMES:
        raise CdotError(
            f'"{link[:60]}" cannot be a link',
            hints=[f"a link made from data is relative, or uses {', '.join(LINK_SCHEMES)}"],
        )
    return DotText(link.replace("&", "&amp;"))


def url_part(text: str) -> str:
    """Text to put inside a link."""
    return percent_encode(text, safe="/", errors="replace")


@lru_cache(maxsize=1024)
def colour(text: str) -> DotText:
    """A colour, or a list of them. What no colour holds is replaced, and Graphviz warns of it."""
    return DotText(re.sub(r"[^#/.,;: 0-9A-Za-z]", "?", text))


def setting(text: str) -> DotText:
    """Any other value. Graphviz copies some, such as `fontname`, into SVG as they are."""
    return DotText(_translate(text, _SETTING))


def is_link(attribute: str) -> bool:
    return attribute.endswith(("URL", "href", "stylesheet"))


@lru_cache(maxsize=256)
def for_attribute(attribute: str) -> Callable[[str], DotText]:
    if attribute.endswith("label"):
        return label
    if attribute.endswith("color"):
        return colour
    if attribute.endswith("tooltip"):
        return tooltip
    if is_link(attribute):
        return url
    return setting


def _translate(text: str, table: dict[int, str]) -> str:
    escaped = text.translate(table)
    if escaped.isascii():
        return escaped
    return escaped.encode(errors="backslashreplace").decode()  # lone surrogates
