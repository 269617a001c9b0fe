"""A source's format, and the sheet in it if the format is a tabular one."""

from __future__ import annotations

from enum import Enum

from clang_dsl.catalog.data import LAYOUT_OPTIONS
from clang_dsl.data.readers.delimited.headers import Known
from clang_dsl.data.readers.delimited.reader import read_delimited
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.data.readers.sources import bytes_of, suffix_of, text_of, utf8_of
from clang_dsl.errors import CdotError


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
