"""The Parquet or CSV files that a path, a pattern or a folder stands for."""

from __future__ import annotations

import glob
import os
import re
from pathlib import Path

from clang_dsl.catalog.data_formats import DELIMITED, suffix_of
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError
from clang_dsl.host import locate

PARQUET = (".parquet", ".pq")
ENDINGS = (*PARQUET, *DELIMITED.endings.split())
LARGE_BYTES = 16 << 20  # a file that takes this much on disk may not fit in memory once it is read


def table_files(request: Request) -> list[Path]:
    """In order of name; none if the source is of another kind."""
    typed, folder = request.origin.content, request.folder
    if request.origin.form != "path" or "\0" in typed:
        return []
    path = locate(folder, typed)
    as_documents = request.option("kind") == "documents" and request.option("text") is None
    if os.path.isfile(path):
        return [request.host.admit(path)] if suffix_of(typed) in ENDINGS else []
    if as_documents:
        return []
    if os.path.isdir(path):
        return _in_folder(path, request)
    if not re.search(r"[*?]|\[.+\]", typed):
        return []
    found = request.host.glob(folder, typed)
    return found if all(suffix_of(it.name) in ENDINGS for it in found) else []


def is_one_file(request: Request) -> bool:
    return os.path.isfile(locate(request.folder, request.origin.content))


def request_for_file(request: Request, path: Path) -> Request:
    name = request.name if is_one_file(request) else str(path)
    return request._replace(origin=Origin("path", str(path.absolute()), name))


def partition_values(request: Request, path: Path) -> dict[str, str]:
    """Spark and Hive leave a column out of the files, and name folders by it: `month=2026-01`."""
    from urllib.parse import unquote

    fixed = locate(request.folder, request.origin.content).parts
    folders = [it for it in path.parts[:-1] if "=" in it[1:] and it not in fixed]
    pairs = (unquote(it).split("=", 1) for it in folders)
    return {name: "" if value == "__HIVE_DEFAULT_PARTITION__" else value for name, value in pairs}


def _in_folder(path: Path, request: Request) -> list[Path]:
    """Files that start with _ are the writer's own records."""
    everything = os.path.join(glob.escape(request.origin.content), "**", "*")
    found = [
        it
        for it in request.host.glob(request.folder, everything)
        if suffix_of(it.name) in ENDINGS
        and not any(part.startswith("_") for part in it.relative_to(path).parts)
    ]
    if len({suffix_of(it.name) in PARQUET for it in found}) > 1:
        hint = f'choose with a pattern: "{request.name.rstrip("/")}/*.parquet"'
        raise CdotError(f"{request.name} holds both Parquet and CSV files", hints=[hint])
    return found
