"""HTML in which text stays text: a plain `str` is escaped, and only `SafeHtml` is not."""

from __future__ import annotations

from html import escape

from clang_dsl.errors import harmless


class SafeHtml(str):
    __slots__ = ()


def joined(*parts: str) -> SafeHtml:
    return SafeHtml(
        "".join(it if isinstance(it, SafeHtml) else escape(harmless(it)) for it in parts)
    )


def tag(name: str, *content: str, **attributes: object) -> SafeHtml:
    """`tag("p.note", "text", aria_label="…")`. The name may end in a class."""
    name, _, kind = name.partition(".")
    given = {"class": kind, **attributes} if kind else attributes
    written = "".join(f' {key.replace("_", "-")}="{joined(str(it))}"' for key, it in given.items())
    return SafeHtml(f"<{name}{written}>{joined(*content)}</{name}>")
