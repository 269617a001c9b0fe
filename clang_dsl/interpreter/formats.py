"""What a file's name says about its format."""

from __future__ import annotations

from pathlib import Path

from clang_dsl.catalog.data_formats import DATA_SUFFIXES
from clang_dsl.errors import CdotError

SAVING = "clang_dsl.interpreter.commands.saving"
RESULT = "result"  # cdot's JSON; the format "json" is Graphviz's
SOURCE = "source"  # cdot's DOT; the format "dot" is Graphviz's, laid out
REPORT = "html"
#: The formats that cdot writes itself.
WRITERS = {
    "csv": f"{SAVING}.table:write_csv",
    "tsv": f"{SAVING}.table:write_tsv",
    "parquet": f"{SAVING}.table:write_parquet",
    "xlsx": f"{SAVING}.workbook:write_workbook",
    REPORT: "clang_dsl.interpreter.viewer.document:write_html",
    "model": "clang_dsl.interpreter.commands.clustering.like:write_model",
    "nwk": f"{SAVING}.result:write_newick",
    RESULT: f"{SAVING}.result:write_json",
}
BY_SUFFIX = {
    "json": RESULT,
    "dot": SOURCE,
    "gv": SOURCE,
    "": SOURCE,
    "htm": REPORT,
    "newick": "nwk",
    "pq": "parquet",
}


def format_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    format = BY_SUFFIX.get(suffix, suffix)
    if format not in (*WRITERS, SOURCE) and f".{format}" in (*DATA_SUFFIXES, ".gz"):
        hints = ["a table is saved as .csv, .tsv, .parquet or .xlsx"]
        raise CdotError(f"cdot does not write .{suffix}", hints=hints)
    return format


def is_pure_dot(name: str) -> bool:
    return name.lower().endswith((".dot", ".gv"))
