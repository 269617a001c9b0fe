"""A large file's numbers as they were typed. They are read again, piece by piece, when saved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import pyarrow as pa

from clang_dsl.data.input_text import LazyCells
from clang_dsl.data.readers.request import Request
from clang_dsl.host import locate

COMPARED = 1 << 16  # bytes; they show whether the content is the file's own
HELD = 2  # pieces of text in memory at a time


class TypedNumbers:
    """`parse(piece, columns)` gives Arrow's table of text, and `tidy` one column as a list."""

    def __init__(
        self,
        pieces: Sequence[memoryview],
        counts: Sequence[int],
        parse: Callable[[Any, Sequence[int]], Any],
        tidy: Callable[[Any], list[str]],
        request: Request,
    ) -> None:
        self._piece = _from_file(pieces, request) or pieces.__getitem__
        self._starts = np.cumsum([0, *counts])
        self._parse, self._tidy = parse, tidy

    def columns(self, wanted: Sequence[int]) -> list[LazyCells]:
        lock = Lock()

        @lru_cache(HELD)
        def parsed(place: int) -> tuple[Any, list[bool]] | None:
            if (piece := self._piece(place)) is None:
                return None
            table = self._parse(piece, wanted)
            return table, list(map(_is_bare, table.columns))

        @lru_cache(2 * HELD)
        def between(start: int, stop: int) -> list[Any]:
            first = self._starts.searchsorted(start, "right") - 1
            found = [parsed(place) for place in range(first, self._starts.searchsorted(stop))]
            if not all(found):
                return [None] * len(wanted)
            tables, bare = zip(*filter(None, found), strict=True)
            table = pa.concat_tables(tables).slice(start - self._starts[first], stop - start)
            pairs = zip(table.columns, np.all(bare, axis=0), strict=True)
            return [column if is_bare else self._tidy(column) for column, is_bare in pairs]

        def cells(place: int, rows: slice) -> Any:
            with lock:
                return between(*rows.indices(self._starts[-1])[:2])[place]

        return [LazyCells(partial(cells, place)) for place in range(len(wanted))]


def _is_bare(column: Any) -> bool:
    """Whether there are no blanks or words to attend to."""
    parts = (bytes(chunk.buffers()[2] or b"") for chunk in column.chunks)
    return not any(part.translate(None, b"0123456789.eE+-NA") for part in parts)


def _from_file(
    pieces: Sequence[memoryview], request: Request
) -> Callable[[int], bytes | None] | None:
    """What reads a piece again, or gives None once the file has changed.

    None where the pieces are not a file's own bytes: it was unpacked or recoded, or was a pipe.
    """
    if request.origin.form != "path":
        return None
    path, content = locate(request.folder, request.origin.content), memoryview(pieces[0].obj)
    if (stamp := _stamp(path)) is None or stamp[0] != len(content):
        return None
    path = request.host.admit(path).resolve()
    sizes = [len(piece) for piece in pieces]
    starts = len(content) - sum(sizes) + np.cumsum([0, *sizes])

    def read(start: int, size: int) -> bytes | None:
        try:
            with path.open("rb") as file:
                file.seek(start)
                found = file.read(size)
        except OSError:
            return None
        return found if _stamp(path) == stamp else None

    if read(0, COMPARED) != content[:COMPARED]:
        return None
    return lambda place: read(starts[place], sizes[place])


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
