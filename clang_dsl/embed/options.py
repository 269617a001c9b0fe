"""How a block is to be shown. The options are the same in every documentation tool."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from clang_dsl.errors import CdotError, unknown

LANGUAGE = "cdot"
ALIGNMENTS = ("left", "center", "right")
YES, NO = ("true", "yes", ""), ("false", "no")


class Options(NamedTuple):
    caption: str = ""
    alt: str = ""
    width: str = ""  # with its unit
    source: bool | None = None  # None: as the site is configured
    file: str = ""  # where `cdot doc` keeps the SVG
    name: str = ""  # what links and cross-references call it
    align: str = ""

    def shows_source(self, by_default: bool) -> bool:
        return by_default if self.source is None else self.source


def settings_in(text: str) -> dict[str, str]:
    """The settings in `caption="Three species" source`. `#x` and `{#x}` stand for `name=x`."""
    words = shlex.shlex(re.sub(r"^\s*\{(.*)\}\s*$", r"\1", text), posix=True)
    words.whitespace_split, words.commenters = True, ""
    try:
        spelled = [re.sub(r"^(?:#(.*)|\{#(.*)\})$", r"name=\1\2", word) for word in words]
    except ValueError:
        raise CdotError("a quote in the block's options is never closed") from None
    pairs = (word.partition("=") for word in spelled if word != f".{LANGUAGE}")
    return {name: value for name, _, value in pairs}


def options_from(settings: Mapping[str, str | None]) -> Options:
    given = {name: value or "" for name, value in settings.items()}
    for name in given:
        if name not in Options._fields:
            hints = ['a value with spaces goes in quotes: caption="Three species"']
            raise unknown("block option", name, Options._fields, hints=hints)
    source = given.pop("source", None)
    if source is not None and source.lower() not in YES + NO:
        raise CdotError(f"source must be true or false, not {source}")
    if given.get("align", "left") not in ALIGNMENTS:
        raise unknown("alignment", given["align"], ALIGNMENTS)
    if width := given.get("width"):
        if not (found := re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?(px|%|em|pt|cm|mm|in|)", width)):
            raise CdotError(f"width must be a length such as 400px or 60%, not {width}")
        given["width"] = found[1] + (found[2] or "px")
    return Options(**given, source=None if source is None else source.lower() in YES)
