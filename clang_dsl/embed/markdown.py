"""`cdot doc`: an SVG file for each block of a Markdown page, and a link to it after the block."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from clang_dsl.decoding import decode
from clang_dsl.embed.cache import cached
from clang_dsl.embed.fences import CLOSING, OPENING, Fence, fences, split_lines
from clang_dsl.embed.figures import BlockFigure
from clang_dsl.errors import CdotError, Source, Span, at
from clang_dsl.host import Host, is_hidden, project_root, resolved

STAMP = "<!-- cdot {} -->\n"  # an SVG's last line; a file without one is not ours to replace


class Change(NamedTuple):
    path: Path
    content: bytes
    reason: str


def changes(path: Path, say: Callable[[str], None]) -> list[Change]:
    """What must be written to bring a page and its figures up to date. Every block is run."""
    content = Host().read_bytes(path)
    text, encoding = decode(content, str(path))
    page, root = Source(str(path), text, path.parent), project_root(path.parent)
    lines, found, stale = split_lines(text), [], []
    targets: set[Path] = set()
    drawn = [(fence, cached(fence.source, root, "svg")) for fence in fences(page)]
    for fence, figure in drawn:
        for caution in figure.cautions_at(fence.source):
            say(caution)
    for number, (fence, figure) in reversed(list(enumerate(drawn, 1))):
        name = fence.options.file or f"{path.stem}-figure-{number}.svg"
        place = f"{path}:{fence.start + 1}"
        with at(Span(fence.source, 0, 0)):
            old = _old_picture(path.parent, name, root, targets)
        stamp = STAMP.format(figure.fingerprint).encode()
        if not old.rstrip().endswith(stamp.rstrip()):
            found.append(Change(path.parent / name, figure.picture + stamp, f"{place}: {name}"))
        digest = hashlib.sha256(_inputs_of(figure, name, fence).encode())
        opening = f"{OPENING} {digest.hexdigest()[:12]} -->"
        kept = "".join(lines[fence.end : fence.figure_end])
        if opening not in kept or quote(name) not in kept:
            _set_figure(lines, fence, ["", opening, *_markdown(figure, fence, name), "", CLOSING])
            stale.append(place)
    if stale:
        mark = content[: content.find(text[:1].encode(encoding))] if encoding == "utf_8" else b""
        new = mark + "".join(lines).encode(encoding, "xmlcharrefreplace")
        found.insert(0, Change(path, new, f"{', '.join(reversed(stale))}: the link"))
    return found[::-1]


def _inputs_of(figure: BlockFigure, name: str, fence: Fence) -> str:
    """Pages store a hash of this text, so it must stay the same for the same block."""
    caption, alt, width, source, file, *placing = fence.options
    options = f"Options({caption=}, {alt=}, {width=}, {source=}, {file=})"
    return f"({figure.fingerprint!r}, {name!r}, {options})" + "|".join(placing) * any(placing)


def _old_picture(folder: Path, name: str, root: Path, taken: set[Path]) -> bytes:
    target = folder / name
    place = resolved(target)
    if place.suffix != ".svg" or not place.is_relative_to(root.resolve()) or place in taken:
        raise CdotError(f"{target} must be an .svg inside the project, and this block's alone")
    # A page that lies in a hidden folder, such as .github, keeps its figures beside it.
    if is_hidden(place, Path(os.path.commonpath([resolved(folder), place]))):
        raise CdotError(f"{target} is hidden, and a block writes to no hidden file or folder")
    taken.add(place)
    old = Host().read_bytes(target) if target.exists() else b""
    if old and STAMP.partition("{")[0].encode() not in old[-80:]:
        hints = ['choose another name: ```cdot file="other.svg"']
        raise CdotError(f"{target} was not written by cdot doc, so it is left alone", hints=hints)
    return old


def _set_figure(lines: list[str], fence: Fence, new: list[str]) -> None:
    ending = lines[fence.start][len(lines[fence.start].rstrip("\r\n")) :]
    if not lines[fence.end - 1].endswith(ending):
        lines[fence.end - 1] += ending
    lines[fence.end : fence.figure_end] = [(fence.margin + it).rstrip() + ending for it in new]


def _markdown(figure: BlockFigure, fence: Fence, name: str) -> Iterator[str]:
    options = fence.options
    alt = " ".join((options.alt or figure.description).split())
    size = ""
    if width := options.width:
        pixels = width.removesuffix("px")
        size = f' width="{pixels}"' if width[-1] in "x%" else f' style="width:{width}"'
    image = f'<img src="{quote(name)}" alt="{escape(alt)}"{size}>'
    if options.name:
        yield from ["", f'<a id="{escape(options.name)}"></a>']
    if options.align:
        yield from ["", f'<p align="{options.align}">{image}</p>']
    else:
        yield from ["", image if size else f"![{_literal(alt)}]({quote(name)})"]
    if options.caption:
        yield from ["", f"*{_literal(options.caption)}*"]
    for table in figure.tables:
        rule = ["---:" if numeric else "---" for numeric in table.numeric()]
        header, *rows = ([_literal(cell) for cell in row] for row in (table.header, *table.cells()))
        yield from ["", f"{_literal(table.title)}:", ""]
        yield from (f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _literal(text: str) -> str:
    """Escape text with character references, which all Markdown dialects read alike."""
    return re.sub(
        r"[][<>&*`|\\~${}]|\b_|_\b", lambda it: f"&#{ord(it[0])};", " ".join(text.split())
    )
