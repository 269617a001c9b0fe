"""Standard streams that may be closed, full or no longer read."""

from __future__ import annotations

import io
import os
import sys
from typing import Any, TextIO

from clang_dsl.errors import CdotError


def guard() -> None:
    """Let the job run to its end whoever listens, so that its files and its status are right.

    Lost messages are no fault, and nor is a reader that has seen enough. Lost output is.
    """
    # A closed stream's number would go to the next file opened. Writing to this one fails.
    while (number := os.open(os.devnull, os.O_RDONLY)) <= 2:
        name, mode = ("stdin", "stdout", "stderr")[number], "w" if number else "r"
        setattr(sys, name, open(number, mode, closefd=False))  # noqa: SIM115
    os.close(number)
    sys.stdout = _guarded(sys.stdout, BrokenPipeError)
    sys.stderr = _guarded(sys.stderr, OSError)


def _guarded(stream: TextIO, forgiven: type[OSError]) -> TextIO:
    return io.TextIOWrapper(
        io.BufferedWriter(_Outlet(stream, forgiven)),
        stream.encoding,
        errors="backslashreplace",
        line_buffering=stream.isatty() or stream is sys.stderr,
    )


class _Outlet(io.RawIOBase):
    def __init__(self, stream: TextIO, forgiven: type[OSError]) -> None:
        self._stream = stream
        self._raw = getattr(stream.buffer, "raw", stream.buffer)  # python -u has no buffer
        self._forgiven = forgiven

    def write(self, content: Any) -> int:
        try:
            return self._raw.write(content)
        except self._forgiven:
            return len(content)
        except OSError as error:
            self._forgiven = OSError  # said once is enough
            raise CdotError(f"cannot write the output: {error.strerror}") from None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()
