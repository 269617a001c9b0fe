"""Chooses the reader for a source."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from clang_dsl.catalog import entries
from clang_dsl.catalog.data import LAYOUT_OPTIONS, SAMPLES
from clang_dsl.catalog.data_formats import (
    DATA_SUFFIXES,
    DELIMITED,
    YAML,
    DataFormat,
    recognise,
    suffix_of,
)
from clang_dsl.core.arrays import is_sparse
from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.payloads import Edges, Strings
from clang_dsl.data.readers import sources
from clang_dsl.data.readers.delimited.reader import read_delimited
from clang_dsl.data.readers.infer import kinds, matrices, tables
from clang_dsl.data.readers.infer.squares import Square
from clang_dsl.data.readers.infer.strings import MOST_WORDS
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.data.readers.texts.long_texts import prose_length
from clang_dsl.errors import CdotError, unknown
from clang_dsl.host import locate

LAYOUT = [option.name for option in LAYOUT_OPTIONS]
#: The options that only a table has a use for.
TABLE_OPTIONS = [*kinds.ROLE_OPTIONS, "pivot", "value", "text", "row_names", "column_names"]


def load(request: Request) -> Dataset | Sheet:
    """A sheet, where the source has columns whose roles are still to be found."""
    form = request.origin.form
    if form == "sample":
        return _sample(request)
    if form in ("list", "object"):
        return _value(request)
    if form == "path" and (documents := _documents(request)):
        return documents
    return _read(*_recognised(request), request)


def read_sheet(request: Request) -> Sheet:
    """For a source that must be a table."""
    if request.origin.form in ("list", "object"):
        from clang_dsl.data.readers.sheet import frames

        _refuse_options(request, "a Python value", ["decimal", "na", *TABLE_OPTIONS])
        return frames.to_sheet(request.origin.content, request)
    if request.origin.form != "sample":
        content, format_ = _recognised(request)
        if not format_.kinds and isinstance(sheet := _read(content, format_, request), Sheet):
            return sheet
    raise CdotError(f"{request.name} is not a table")


def _recognised(request: Request) -> tuple[bytes, DataFormat]:
    """The content, in UTF-8 unless its format is a binary one."""
    name = request.origin.content if request.origin.form == "path" else ""
    content = sources.bytes_of(request)
    if (format_ := recognise(name, content)).is_binary:
        return content, format_
    content = sources.as_utf8(content, request)
    if b"\n" not in content:  # the line ends of old Macs
        content = content.replace(b"\r", b"\n")
    laid_out = any(request.option(option) is not None for option in ("sep", "header", "skip"))
    return content, recognise(name, content, request.option("kind"), by_sign=not laid_out)


def _read(content: bytes, format_: DataFormat, request: Request) -> Dataset | Sheet:
    if format_.save_as:
        raise CdotError(
            f"{request.name} is {format_.title}, which cdot does not read",
            hints=[f"save it as {format_.save_as}"],
        )
    _refuse_options(
        request, format_.title, [*format_.options, *TABLE_OPTIONS * (not format_.kinds)]
    )
    if request.origin.form == "block":
        request.refuse(["encoding"], "a block")
    if format_.kinds:
        request.require_kind(format_.kinds, format_.title)
    as_bytes = format_.is_binary or format_ is DELIMITED
    found = entries.load(format_.reader)(
        content if as_bytes else content.decode("utf-8-sig"), request
    )
    return matrices.as_kind(found, request) if isinstance(found, Square) else found


def _refuse_options(request: Request, what: str, usable: Collection[str] = ()) -> None:
    request.refuse([name for name in (*LAYOUT, *TABLE_OPTIONS) if name not in usable], what)


def _documents(request: Request) -> Dataset | None:
    """The files that a pattern matches, or one file of prose."""
    typed = request.origin.content
    path = locate(request.folder, typed)
    asked = request.option("kind") == "documents"
    if re.search(r"[*?]|\[.+\]", typed) and not os.path.lexists(path):
        paths = request.host.glob(request.folder, typed)
        if not paths:
            raise CdotError(
                f'no file matches "{typed}"', hints=[f"looked in {request.folder.absolute()}"]
            )
        if not asked and any(_holds_data(path.name) for path in paths):
            raise CdotError(
                f'"{typed}" matches data files, and a pattern reads each file as one document',
                hints=["name one file, or add kind=documents to compare the files by their words"],
            )
    elif asked and not _holds_data(typed) and request.option("text") is None:
        paths = [request.host.admit(path)]
    else:
        return None
    from clang_dsl.data.readers.texts.documents import from_files

    request.require_kind(["documents"], "a pattern of files")
    _refuse_options(request, "files of text", ["encoding"])
    return from_files(paths, request)


def _holds_data(name: str) -> bool:
    return suffix_of(name) in DATA_SUFFIXES - {".txt", *YAML.endings.split()}


def _value(request: Request) -> Dataset | Sheet:
    value = request.origin.content
    if is_sparse(value):
        from clang_dsl.data.readers.infer.counts import from_sparse

        _refuse_options(request, "a sparse matrix", ["row_names", "column_names"])
        return kinds.from_sparse(from_sparse(value, request), request)
    if hasattr(value, "is_multigraph"):
        from clang_dsl.data.readers.formats.graphs import from_networkx

        request.require_kind(["edges"], "a graph")
        _refuse_options(request, "a graph")
        return from_networkx(value, request.name)
    if any(kind.__module__.startswith("graphviz.") for kind in type(value).__mro__):
        from clang_dsl.data.readers.formats.graphs import from_graphviz

        request.require_kind(["edges"], "a graph")
        _refuse_options(request, "a graph")
        return from_graphviz(value, request)
    listed = isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    if listed and request.option("kind") is None and prose_length(value) > MOST_WORDS:
        return read_sheet(request.with_options(kind="documents"))
    if listed and request.option("kind") in (None, "strings"):
        _refuse_options(request, "a list of strings")
        strings = texts(list(map(str, value)))
        return Dataset(request.name, Strings(strings), len(strings), strings)
    return read_sheet(request)


def _sample(request: Request) -> Dataset | Sheet:
    name = request.origin.content
    if name not in SAMPLES:
        raise unknown("sample", name, SAMPLES, hints=["a path goes in quotes"])
    request.refuse(LAYOUT, "a sample")
    if name != "karate":
        return read_delimited((sources.SAMPLES / f"{name}.csv").read_bytes(), request)
    request.require_kind(["edges"], "a graph")
    _refuse_options(request, "a graph")
    members, ties = (
        read_delimited((sources.SAMPLES / file).read_bytes(), request._replace(options={}))
        for file in ("karate-members.csv", "karate.csv")
    )
    tails, heads = (ties.numbers(end).astype(np.intp) for end in (0, 1))
    edges = Edges(tails, heads, np.ones(ties.n), False, {})
    return replace(tables.to_records(members, ()), payload=edges, id_column=None)
