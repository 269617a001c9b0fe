"""Keeps figures between builds.

The cache is in the user's own folder, not in the project, where a pull request could plant entries.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from clang_dsl import user_cache
from clang_dsl.embed.figures import INLINE, BlockFigure, draw, fingerprint
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import Host
from clang_dsl.messages import Table

LIFETIME = 30 * 24 * 3600  # seconds


def cached(source: Source, root: Path, format: str = INLINE) -> BlockFigure:
    """The figure of a block, drawn only if it or its files have changed. Errors are never kept."""
    key = repr((_toolchain(), root, source.folder.absolute(), source.text, format))
    path = _pruned(user_cache.folder() / "figures") / hashlib.sha256(key.encode()).hexdigest()
    if content := user_cache.read(path):
        with suppress(OSError, ValueError, CdotError):
            figure, host = _figure_in(content), Host(root=root)
            matched = {file for pattern in figure.patterns for file in host.glob(*pattern)}
            if fingerprint(source, sorted({*figure.inputs, *matched}), host) == figure.fingerprint:
                return figure
    figure = draw(source, root, format)
    user_cache.write(path, json.dumps(figure[1:], default=str).encode() + b"\n" + figure.picture)
    return figure


def _figure_in(content: bytes) -> BlockFigure:
    head, _, picture = content.partition(b"\n")
    description, tables, notes, cautions, inputs, patterns, digest = json.loads(head)
    return BlockFigure(
        picture,
        description,
        [Table(*table) for table in tables],
        notes,
        cautions,
        [Path(name) for name in inputs],
        [(Path(folder), pattern) for folder, pattern in patterns],
        digest,
    )


@cache
def _toolchain() -> object:
    """Changes whenever cdot or Graphviz does; an install from git keeps its version number."""
    files = list(Path(__file__).parents[1].rglob("*.py"))
    if dot := shutil.which("dot"):
        files.append(Path(dot))
    stamps = [file.stat().st_mtime_ns for file in files]
    return len(stamps), sum(stamps), os.environ.get("CDOT_GRAPHVIZ")


@cache
def _pruned(folder: Path) -> Path:
    with suppress(OSError):
        for entry in folder.iterdir():
            if entry.stat().st_mtime < time.time() - LIFETIME:
                entry.unlink()
    return folder
