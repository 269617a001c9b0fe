"""A source's bytes, or its text."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path

from clang_dsl.data.readers.request import Request
from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError
from clang_dsl.host import locate
from clang_dsl.limits import require_memory

SAMPLES = Path(__file__).parent.parent / "samples"
GZIP_STEP = 1 << 26
COPIES = 3  # of a file's content, at the peak of reading it


def bytes_of(request: Request) -> bytes:
    if request.origin.form == "block":
        return request.origin.content.encode(errors="replace")
    path = request.host.admit(locate(request.folder, request.origin.content))
    require_memory(COPIES * path.stat().st_size, f"reading {request.name}")
    data = request.host.read_bytes(path)
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data, request.name)
    if not data:
        raise CdotError(f"{request.name} is empty")
    return data


def text_of(request: Request) -> str:
    return as_utf8(bytes_of(request), request).decode("utf-8-sig")


def as_utf8(data: bytes, request: Request) -> bytes:
    """The text with its accents composed, so that one name has one spelling."""
    if request.origin.form == "block":
        return unicodedata.normalize("NFC", data.decode()).encode()
    if re.match(rb"PK\x03\x04|\xd0\xcf\x11\xe0|PAR1\x15|\x93NUMPY|%PDF-", data):
        hint = "unpack a .zip first; from any other program, save a table as CSV"
        raise CdotError(f"{request.name} is not a text file", hints=[hint])
    text, encoding = decode(data, request.name, request.option("encoding"))
    if "\0" in text:
        hint = 'if it is UTF-16 with no byte-order mark, add encoding="utf-16-le"'
        line = text.count("\n", 0, text.index("\0")) + 1
        raise CdotError(f"{request.name}, line {line}: a NUL character is not text", hints=[hint])
    if encoding != "utf_8":
        request.notes.append(f"encoding {encoding.replace('_', '-')}")
    composed = unicodedata.normalize("NFC", text)
    return data if encoding == "utf_8" and composed is text else composed.encode(errors="replace")


def _unzipped(data: bytes, name: str) -> bytes:
    import gzip
    import io
    import zlib

    parts: list[bytes] = []
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while part := file.read(GZIP_STEP):
                parts.append(part)
                require_memory(COPIES * sum(map(len, parts)), f"unpacking {name}")
    except (OSError, EOFError, zlib.error) as error:
        raise CdotError(f"cannot unpack {name}: {error}") from None
    return b"".join(parts)
