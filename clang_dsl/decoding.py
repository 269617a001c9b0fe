"""Bytes to text."""

from __future__ import annotations

from typing import NamedTuple

from clang_dsl.errors import CdotError


class Decoded(NamedTuple):
    text: str
    encoding: str  # Python's name for it: utf_8, utf_16, cp1252, or the one asked for


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    import charset_normalizer

    candidates = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    # With no chunks to judge, the first candidate that decodes wins, however odd its text looks.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=candidates, preemptive_behaviour=False
    ).best()
    if match is None:
        raise CdotError(
            f"{name} is not text in {', '.join(candidates)}",
            hints=["save it as UTF-8, or for data name its encoding: encoding=cp1250"],
        )
    return Decoded(str(match), match.encoding)
