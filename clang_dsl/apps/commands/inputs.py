"""A script that a command line names: a file, or `-` for standard input."""

from __future__ import annotations

import sys
from codecs import BOM_UTF8
from pathlib import Path
from typing import NamedTuple

from clang_dsl.apps.commands.data_files import holds_data
from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import Host

PIPED = "-"
STANDARD_INPUT = "<stdin>"


class NamedScript(NamedTuple):
    source: Source
    content: bytes = b""
    encoding: str = "utf_8"

    @property
    def suits_graphviz(self) -> bool:
        """Whether Graphviz can read the bytes as they are."""
        is_foreign = self.encoding == "utf_16" or self.content.startswith(BOM_UTF8)
        return bool(self.content) and not is_foreign


def read_input(name: str, host: Host) -> NamedScript:
    path = Path(name)
    content = sys.stdin.buffer.read() if name == PIPED else host.read_bytes(path)
    shown = STANDARD_INPUT if name == PIPED else name
    if holds_data(content, only_if_plain=True):
        hint = "save it under a name such as table.csv, and run: cdot table.csv -o figure.svg"
        raise CdotError(f"{shown} holds data, not a script", hints=[hint])
    text, encoding = decode(content, shown)
    return NamedScript(Source(shown, text, path.parent), content, encoding)
