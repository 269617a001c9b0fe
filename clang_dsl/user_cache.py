"""Entries in the user's cache folder. One that is missing or damaged is simply made again."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

from platformdirs import user_cache_path

from clang_dsl.errors import CdotError
from clang_dsl.host import Host


def folder() -> Path:
    return user_cache_path("cdot")


def read(path: Path) -> bytes | None:
    with suppress(OSError):
        checksum, _, content = path.read_bytes().partition(b"\n")
        if checksum == _checksum(content):
            return content
    return None


def write(path: Path, content: bytes) -> None:
    with suppress(CdotError):  # with no cache, the next run does the work again
        Host().write(path, _checksum(content) + b"\n" + content)


def derived(name: str, source: bytes, make: Callable[[], Any]) -> Any:
    """Plain data that `make` gets from `source`, with a library that is slow to import."""
    path = folder() / f"{name}-{crc32(source):08x}"
    if (content := read(path)) is None:
        write(path, content := json.dumps(make(), separators=(",", ":")).encode())
    return json.loads(content)


def _checksum(content: bytes) -> bytes:
    return b"%08x" % crc32(content)
