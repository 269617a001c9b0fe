"""What a sheet holds: inferred where that is safe, and refused where it is not."""

from __future__ import annotations

from dataclasses import replace

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.readers.infer import matrices, pairlists, squares, tables
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.data.readers.texts.long_texts import long_texts
from clang_dsl.data.readers.texts.records import are_records
from clang_dsl.errors import CdotError

ROLE_OPTIONS = ("id", "columns", "ignore", "categorical")
MATRIX_KINDS = ("dissimilarity", "similarity")


def from_sheet(sheet: Sheet) -> Dataset:
    request = sheet.request
    kind = request.option("kind")
    if kind == "triples":
        hints = ["triples come from a file named .nt or .ttl, or from a block"]
        raise CdotError(f"{sheet.name} cannot be read as kind=triples", hints=hints)
    if kind == "documents" or request.option("text") is not None:
        named = None if request.option("text") is None else sheet.find(request.option("text"))
        if named is not None and (kind == "table" or (request.option("columns") and not kind)):
            return _titled(sheet, named)
        return _documents(sheet, named)
    if kind == "strings" or (kind is None and are_records(sheet)):
        request.refuse(["categorical"], "strings")
        return tables.to_strings(sheet, None)
    if kind is None and sheet.declared:
        kind = "table"
    if kind != "table" and (related := _pairs(sheet) or _matrix(sheet)):
        return related
    if kind is None and (found := long_texts(sheet)):
        return (_titled if found.are_embedded else _documents)(sheet, found.column)
    if kind is None and (column := tables.lone_text(sheet)) is not None:
        return tables.to_strings(sheet, column)
    return tables.require_features(tables.to_table(sheet))


def _titled(sheet: Sheet, column: int) -> Dataset:
    """A table whose texts only title its clusters."""
    from clang_dsl.data.readers.texts.documents import titled

    table = tables.require_features(tables.to_table(sheet, prose=[column]))
    return titled(table, sheet.request.with_options(text=sheet.names[column]))


def _documents(sheet: Sheet, column: int | None) -> Dataset:
    from clang_dsl.data.readers.texts.documents import from_table

    request = sheet.request
    request.require_kind(["documents"], "data with text=")
    request.refuse(["columns", "categorical"], "documents")
    if column is None and (column := tables.lone_text(sheet)) is None:
        column = found.column if (found := long_texts(sheet)) else None
    if column is not None:
        request = request.with_options(text=sheet.names[column])
    return from_table(tables.to_records(sheet, [] if column is None else [column]), request)


def _pairs(sheet: Sheet) -> Dataset | None:
    request = sheet.request
    kind = request.option("kind")
    if kind != "edges" and any(request.option(name) is not None for name in ROLE_OPTIONS):
        return None
    pairs = pairlists.named_pairs(sheet)
    if kind is None and request.option("weight") is not None and pairlists.looks_like_pairs(sheet):
        kind = "edges"
    if pairs is None and kind in (None, *MATRIX_KINDS) and not sheet.named_by("truth"):
        pairs = pairlists.all_against_all(sheet)
        if pairs and request.option("weight") is not None:
            pairs = pairlists.first_columns(sheet)
    if pairs is None and not _holds_pairs(sheet, kind):
        return None
    kind = kind or (pairs and pairs.kind)
    if kind is None:
        raise pairlists.ambiguous(sheet)
    request.refuse(ROLE_OPTIONS, "a list of pairs")
    if pairs is None:
        pairs = pairlists.first_columns(sheet)
    elif pairs.number is None and kind != "edges":
        pairs = pairs._replace(number=pairlists.first_columns(sheet).number)
    if kind == "counts":
        return pairlists.to_counts(sheet, pairs)
    if kind == "dissimilarity" or (kind == "similarity" and pairlists.is_complete(sheet, pairs)):
        return matrices.as_kind(pairlists.to_square(sheet, pairs), request)
    return pairlists.to_edges(sheet, pairs)


def _holds_pairs(sheet: Sheet, kind: str | None) -> bool:
    """For a sheet whose header does not say so."""
    if kind == "edges":
        square = sheet.width - sheet.n in (0, 1) and sheet.width > 3 and sheet.is_numeric(1, 2)
        return not square
    if kind in MATRIX_KINDS:
        if sheet.width > 3 and sheet.request.option("weight") is not None:
            return True
        return sheet.width == 3 and (sheet.n > 3 or not sheet.is_numeric(1))
    if kind == "counts" and sheet.width == 3 and not sheet.is_numeric(1):
        return True
    return not sheet.named_by("truth") and pairlists.looks_like_pairs(sheet)


def _matrix(sheet: Sheet) -> Dataset | None:
    kind = sheet.request.option("kind")
    if kind == "counts":
        return None
    square = squares.find_square(sheet, wanted=kind is not None)
    dataset = square and matrices.from_square(square, sheet.request)
    if not square or not dataset:
        return None
    sheet.request.refuse(["categorical", "weight"], "a matrix")
    beside = square.others if sheet.n == dataset.n else ()
    return replace(
        dataset,
        id_column=None if square.key is None else sheet.names[square.key],
        columns={sheet.names[column]: sheet.content(column).values for column in beside},
    )


def from_sparse(counts: Dataset, request: Request) -> Dataset:
    kind = request.option("kind")
    request.require_kind(["counts", "table", "similarity", "edges"], "a sparse matrix")
    if kind in ("similarity", "edges"):
        request.refuse(["column_names"], "a graph")
        return matrices.sparse_similarities(counts, request)
    if kind is None and counts.n == len(counts.features) and 2 * counts.values.size < counts.n**2:
        raise matrices.may_be_adjacency(counts.name, "mostly 0", "for counts, add kind=counts")
    return counts
