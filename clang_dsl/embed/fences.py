"""Finds the cdot blocks of a Markdown page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from clang_dsl.embed.options import LANGUAGE, Options, options_from, settings_in
from clang_dsl.errors import CdotError, Source, Span, at

# The braces are Pandoc's spelling.
INFO = rf"{LANGUAGE}(?:\s+(.*))?|(\{{\s*(?:#\S+\s+)?\.{LANGUAGE}(?:\s.*)?\}})"
VERBATIM_HTML = r"(?i)<(?:!--|(?:pre|script|style|textarea)\b)"
OPENING = "<!-- cdot figure"  # `cdot doc` keeps what lies between these two
CLOSING = "<!-- end of cdot figure -->"


class Fence(NamedTuple):
    source: Source
    info: str
    options: Options
    start: int  # the line of the opening fence, from 0
    end: int  # the line after the closing fence
    figure_end: int  # the line after what `cdot doc` wrote for it; else `end`
    margin: str  # what each line starts with, inside a list or a quote


def split_lines(text: str) -> list[str]:
    """With their endings. Markdown knows only these three, unlike `str.splitlines`."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def fences(page: Source, *, anywhere: bool = False) -> Iterator[Fence]:
    """`anywhere` is for dialects that also find a fence in indented text, or just after a tag."""
    if LANGUAGE not in page.text:
        return
    from markdown_it import MarkdownIt

    parser = MarkdownIt().disable(["inline", "code"] if anywhere else ["inline"])
    if anywhere:
        parser.block.ruler.at("html_block", _verbatim_html, {"alt": ["paragraph", "blockquote"]})
    lines = split_lines(page.text)
    for token in parser.parse(page.text.removeprefix("\ufeff")):
        info = re.fullmatch(INFO, token.info.strip()) if token.type == "fence" else None
        if not info or not token.map:
            continue
        start, end = token.map
        offset = sum(map(len, lines[:start]))
        with at(Span(page, offset, offset + len(lines[start]))):
            margin, closed, _ = lines[end - 1].partition(token.markup)
            if not closed or end - start < 2 or margin.strip(" \t>"):
                raise CdotError("this block is never closed", hints=[f"end it with {token.markup}"])
            options = options_from(settings_in(info[1] or info[2] or ""))
            figure_end = _figure_end(lines, end)
        source = page._replace(text=token.content, first_line=page.first_line + start + 1)
        yield Fence(source, info[0], options, start, end, figure_end, margin)


def _verbatim_html(state: Any, line: int, end: int, silent: bool) -> bool:
    from markdown_it.rules_block import html_block

    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    return bool(re.match(VERBATIM_HTML, text)) and html_block(state, line, end, silent)


def _figure_end(lines: list[str], end: int) -> int:
    bare = (line.lstrip(" \t>").rstrip() for line in lines[end:])
    filled = ((number, line) for number, line in enumerate(bare, end + 1) if line)
    if not next(filled, (0, ""))[1].startswith(OPENING):
        return end
    for number, line in filled:
        if line == CLOSING:
            return number
        if line.startswith((OPENING, "```", "~~~")):
            break  # that end mark would be another figure's, with the user's text before it
    raise CdotError(f"the figure after this block has lost its last line, {CLOSING}")
