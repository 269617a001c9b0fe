"""The ways in which terminals show pictures, and which of them this one knows."""

from __future__ import annotations

import base64
import os
import re
import shutil
import struct
import sys
from collections.abc import Callable, Mapping
from typing import NamedTuple

from clang_dsl.errors import unknown

TEXT, OFF = "text", "off"
#: Every terminal answers this with what it can do, as `ESC [ ? 62 ; 4 ; 22 c`.
QUESTION = "\x1b[c"
HAS_SIXELS = re.compile(r"\x1b\[\?[\d;]*;4(;[\d;]*)?c")
USUAL_CELL = 9, 18
KITTY_CHUNK = 4096


class Window(NamedTuple):
    columns: int
    rows: int
    cell_width: float  # in pixels
    cell_height: float


def window() -> Window:
    columns, rows = shutil.get_terminal_size()
    width = height = 0
    if sys.platform != "win32":
        import fcntl
        import termios

        _, _, width, height = struct.unpack("4H", fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8)))
    return Window(columns, rows, width / columns or USUAL_CELL[0], height / rows or USUAL_CELL[1])


def checked(mode: str) -> str:
    if mode not in MODES:
        raise unknown("kind of picture", mode, MODES)
    return mode


def announced(environment: Mapping[str, str]) -> str | None:
    """The way to draw, if the environment settles it; else the terminal has to be asked."""
    if chosen := environment.get("CDOT_PICTURES"):
        return checked(chosen)
    term, program = environment.get("TERM", ""), environment.get("TERM_PROGRAM", "")
    # A multiplexer inherits the variables of a terminal whose pictures it does not pass on.
    if term.startswith(("dumb", "unknown", "screen", "tmux")) or "TMUX" in environment:
        return TEXT
    if "kitty" in term or "ghostty" in term:
        return "kitty"
    if program in ("iTerm.app", "WezTerm", "mintty"):
        return "iterm2"
    return "iterm2" if not program and environment.get("LC_TERMINAL") == "iTerm2" else None


def send(content: bytes) -> None:
    stream = sys.stdout if sys.stdout.isatty() else sys.stderr
    try:
        stream.buffer.write(content + b"\n")
        stream.flush()
    except KeyboardInterrupt:
        os.write(stream.fileno(), b"\x1b\\")  # or the terminal would wait for the picture's end
        raise


def _kitty(png: bytes, columns: int) -> bytes:
    text = base64.b64encode(png)
    chunks = []
    for start in range(0, len(text), KITTY_CHUNK):
        stop = start + KITTY_CHUNK
        first = b"" if start else b"a=T,f=100,c=%d," % columns
        chunks.append(b"\x1b_G%bq=2,m=%d;%b\x1b\\" % (first, stop < len(text), text[start:stop]))
    return b"".join(chunks)


def _iterm2(png: bytes, columns: int) -> bytes:
    return b"\x1b]1337;File=inline=1;size=%d;width=%d:%b\a" % (
        len(png),
        columns,
        base64.b64encode(png),
    )


def _sixel(png: bytes, columns: int) -> bytes:
    from clang_dsl.apps.repl.sixel import sixels

    return sixels(png)


#: Each encodes a PNG picture for the terminal, at a given width in columns.
PROTOCOLS: dict[str, Callable[[bytes, int], bytes]] = {
    "kitty": _kitty,
    "iterm2": _iterm2,
    "sixel": _sixel,
}
MODES = (*PROTOCOLS, TEXT, OFF)
