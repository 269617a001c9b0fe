"""Chooses the reader for a source."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from clang_dsl.catalog.data import DATA_SUFFIXES, LAYOUT_OPTIONS, SAMPLES
from clang_dsl.core.arrays import is_sparse
from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.payloads import Edges, Strings
from clang_dsl.data.readers import sources, tabular
from clang_dsl.data.readers.delimited.reader import read_delimited
from clang_dsl.data.readers.infer import kinds, matrices, tables
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.data.readers.tabular import Format
from clang_dsl.errors import CdotError, Source, unknown
from clang_dsl.host import locate

if TYPE_CHECKING:
    from clang_dsl.syntax.tree import DotStatement

LAYOUT = [option.name for option in LAYOUT_OPTIONS]
#: What only a sheet has a use for.
SHEET_ONLY = [*kinds.ROLE_OPTIONS, "text", *(name for name in LAYOUT if name != "encoding")]
#: What only a sheet or a sparse matrix has a use for.
TABULAR = [*SHEET_ONLY, "row_names", "column_names"]
SNIFFED_BYTES = 4096


def load(request: Request) -> Dataset | Sheet:
    """A sheet, where the source has columns whose roles are still to be found."""
    form = request.origin.form
    if form == "sample":
        return _sample(request)
    if form in ("list", "object"):
        return _value(request)
    if form == "path" and (documents := _documents(request)):
        return documents
    format_ = tabular.format_of(request)
    if format_ is Format.MATRIX_MARKET:
        from clang_dsl.data.readers.infer.counts import from_matrix_market

        request.refuse([*SHEET_ONLY, "encoding"], format_.value)
        return kinds.from_sparse(from_matrix_market(request), request)
    if format_ in tabular.SHEET_OPTIONS and format_ is not Format.TEXT:
        return tabular.read_sheet(request)
    data = sources.utf8_of(request)
    if format_ is Format.TEXT:
        format_ = _sniffed(data[:SNIFFED_BYTES].removeprefix(b"\xef\xbb\xbf"), request)
    tabular.refuse_layout(request, format_)
    if format_ is Format.TEXT:
        return read_delimited(data, request)
    return _structured(data.decode("utf-8-sig"), format_, request)


def _sniffed(start: bytes, request: Request) -> Format:
    """Blocks and files with a vague ending are known by how they start."""
    origin = request.origin
    if origin.form == "path" and sources.suffix_of(origin.content) in tabular.TABLE_SUFFIXES:
        return Format.TEXT
    if request.option("kind") == "triples":
        return Format.TRIPLES
    if any(request.option(name) is not None for name in ("sep", "header", "skip")):
        return Format.TEXT
    from clang_dsl.data.readers.formats.sequences import is_phylip

    signs = (
        (Format.FASTA, rb"\s*>.*[\r\n]+[A-Za-z*.-]+\s*$"),
        (Format.JSON, rb'\s*((\[\s*)?\{\s*"|\[\s*\[[^\]]*,[^\]]*\]\s*,)'),
        (Format.TRIPLES, rb"\s*(@prefix|@base|<\w+:\S*> +<\w+:)"),
        (Format.DOT, rb'\s*(strict +)?(di)?graph( +[\w"]+)? *\{'),
    )
    found = (format_ for format_, sign in signs if re.match(sign, start, re.MULTILINE))
    return next(found, Format.PHYLIP if is_phylip(start) else Format.TEXT)


def _structured(text: str, format_: Format, request: Request) -> Dataset | Sheet:
    if format_ is Format.JSON:
        from clang_dsl.data.readers.formats.typed import read_json

        return read_json(text, request)
    request.refuse(TABULAR, format_.value)
    if format_ is Format.DOT:
        return _dot(text, request)
    if format_ is Format.TRIPLES:
        from clang_dsl.data.readers.formats.triples import from_text

        request.require_kind(["triples"], format_.value)
        plain = request.origin.form == "path" and sources.suffix_of(request.origin.content) == ".nt"
        return from_text(text, request.name, "nt" if plain else "ttl", request.host)
    from clang_dsl.data.readers.formats import sequences

    if format_ is Format.FASTA:
        request.require_kind(["strings"], format_.value)
        return sequences.read_fasta(text, request)
    request.require_kind(kinds.MATRIX_KINDS, format_.value)
    kind = request.option("kind") or "dissimilarity"
    return matrices.as_kind(sequences.read_phylip(text, request), kind, request)


def _dot(text: str, request: Request) -> Dataset:
    from clang_dsl.data.readers.formats.graphs import from_written
    from clang_dsl.syntax.parsing.parser import parse
    from clang_dsl.syntax.resolve import extend
    from clang_dsl.syntax.written import WrittenGraph

    request.require_kind(["edges"], "DOT")
    origin = request.origin
    graphs = parse(
        Source(origin.name, text, request.folder, origin.first_line), (), pure_dot=True
    ).graphs
    if not graphs:
        raise CdotError(f"{request.name} holds no graph")
    if len(graphs) > 1:
        request.notes.append(f"only the first of {len(graphs)} graphs")
    graph = graphs[0]
    empty = WrittenGraph(graph.name, graph.directed, graph.strict)
    statements = cast("Sequence[DotStatement]", graph.statements)  # pure DOT has no commands
    return from_written(extend(empty, statements, graph.directed), request.name)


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
    request.refuse(TABULAR, "files of text")
    return from_files(paths, request)


def _holds_data(name: str) -> bool:
    return sources.suffix_of(name) in DATA_SUFFIXES - {".txt"}


def _value(request: Request) -> Dataset | Sheet:
    value = request.origin.content
    if is_sparse(value):
        from clang_dsl.data.readers.infer.counts import from_sparse

        request.refuse([*SHEET_ONLY, "encoding"], "a sparse matrix")
        return kinds.from_sparse(from_sparse(value, request), request)
    if hasattr(value, "is_multigraph"):
        from clang_dsl.data.readers.formats.graphs import from_networkx

        request.require_kind(["edges"], "a graph")
        request.refuse([*TABULAR, "encoding"], "a graph")
        return from_networkx(value, request.name)
    listed = isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    if listed and request.option("kind") in (None, "strings"):
        request.refuse([*TABULAR, "encoding"], "a list of strings")
        strings = texts(list(map(str, value)))
        return Dataset(request.name, Strings(strings), len(strings), strings)
    return tabular.read_sheet(request)


def _sample(request: Request) -> Dataset | Sheet:
    name = request.origin.content
    if name not in SAMPLES:
        raise unknown("sample", name, SAMPLES, hints=["a path goes in quotes"])
    request.refuse(LAYOUT, "a sample")
    if name != "karate":
        return read_delimited((sources.SAMPLES / f"{name}.csv").read_bytes(), request)
    request.require_kind(["edges"], "a graph")
    request.refuse(TABULAR, "a graph")
    members, ties = (
        read_delimited((sources.SAMPLES / file).read_bytes(), request._replace(options={}))
        for file in ("karate-members.csv", "karate.csv")
    )
    tails, heads = (ties.numbers(end).astype(np.intp) for end in (0, 1))
    edges = Edges(tails, heads, np.ones(ties.n), False, {})
    return replace(tables.to_records(members, ()), payload=edges, id_column=None)
