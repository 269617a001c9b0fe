"""A source's bytes and format, and the sheet in it if the format is a tabular one."""

from __future__ import annotations

import os
import re
import unicodedata
from enum import Enum
from pathlib import Path

from clang_dsl.catalog.data import LAYOUT_OPTIONS
from clang_dsl.data.readers.delimited.headers import Known
from clang_dsl.data.readers.delimited.reader import read_delimited
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError
from clang_dsl.host import locate
from clang_dsl.limits import require_memory

SAMPLES = Path(__file__).parent.parent / "samples"
GZIP_STEP = 1 << 26
COPIES = 3  # of a file's content, at the peak of reading it


class Format(Enum):
    """The value is how messages call it."""

    TEXT = "delimited text"
    EXCEL = "a workbook"
    PARQUET = "Parquet"
    JSON = "JSON"
    NPY = "a .npy array"
    VALUE = "a Python value"
    MATRIX_MARKET = "Matrix Market"
    PHYLIP = "PHYLIP"
    FASTA = "FASTA"
    DOT = "DOT"
    TRIPLES = "triples"


_SUFFIXES = {
    Format.EXCEL: ".xlsx .xlsm .xlsb .xls .ods",
    Format.PARQUET: ".parquet .pq",
    Format.JSON: ".json .jsonl .ndjson",
    Format.NPY: ".npy",
    Format.MATRIX_MARKET: ".mtx",
    Format.PHYLIP: ".phy .phylip",
    Format.FASTA: ".fa .fas .fasta .fna .faa",
    Format.DOT: ".dot .gv",
    Format.TRIPLES: ".nt .ttl",
}
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
#: The formats that hold a sheet, each with the layout options that it has a use for.
SHEET_OPTIONS = {
    Format.TEXT: ("encoding", "sep", "decimal", "header", "skip", "na"),
    Format.EXCEL: ("sheet", "decimal", "header", "skip", "na"),
    Format.JSON: ("encoding", "decimal", "na"),
    Format.PARQUET: ("decimal", "na"),
    Format.VALUE: ("decimal", "na"),
    Format.NPY: ("na",),
}


def suffix_of(name: str) -> str:
    return os.path.splitext(name.lower().removesuffix(".gz"))[1]


def format_of(request: Request) -> Format:
    """By the file's name; `TEXT` may still turn out to be something else."""
    origin = request.origin
    if origin.form in ("object", "list"):
        return Format.VALUE
    suffix = suffix_of(origin.content) if origin.form == "path" else ""
    return next((f for f, suffixes in _SUFFIXES.items() if suffix in suffixes.split()), Format.TEXT)


def read_sheet(request: Request, known: Known = None) -> Sheet:
    format_ = format_of(request)
    if format_ not in SHEET_OPTIONS or request.origin.form == "sample":
        raise CdotError(f"{request.name} is not a table")
    refuse_layout(request, format_)
    if format_ is Format.TEXT:
        return read_delimited(utf8_of(request), request, known)
    from clang_dsl.data.readers.formats import typed
    from clang_dsl.data.readers.sheet import frames

    if format_ is Format.VALUE:
        return frames.to_sheet(request.origin.content, request)
    if format_ is Format.JSON:
        return typed.read_json(text_of(request), request)
    if format_ is Format.EXCEL:
        return typed.read_excel(bytes_of(request), request, known)
    reader = typed.read_parquet if format_ is Format.PARQUET else typed.read_npy
    return reader(bytes_of(request), request)


def refuse_layout(request: Request, format_: Format) -> None:
    usable = SHEET_OPTIONS.get(format_, ("encoding",))
    request.refuse([o.name for o in LAYOUT_OPTIONS if o.name not in usable], format_.value)
    if request.origin.form == "block":
        request.refuse(["encoding"], "a block")


def bytes_of(request: Request) -> bytes:
    path = request.host.admit(locate(request.folder, request.origin.content))
    require_memory(COPIES * path.stat().st_size, f"reading {request.name}")
    data = request.host.read_bytes(path)
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data, request.name)
    if not data:
        raise CdotError(f"{request.name} is empty")
    return data


def text_of(request: Request) -> str:
    return utf8_of(request).decode("utf-8-sig")


def utf8_of(request: Request) -> bytes:
    """The text with its accents composed, so that one name has one spelling."""
    if request.origin.form == "block":
        return unicodedata.normalize("NFC", request.origin.content).encode(errors="replace")
    data = bytes_of(request)
    if re.match(rb"PK\x03\x04|\xd0\xcf\x11\xe0|PAR1\x15|\x93NUMPY|%PDF-", data):
        hint = "a workbook, Parquet or .npy file needs its own ending; unpack a .zip first"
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
