"""Any source to a data set, with the options that act on it once it is read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Dataset, find_column, gaps
from clang_dsl.data.payloads import Dissimilarities, Edges, Features, LinkTypes
from clang_dsl.data.readers import dispatch
from clang_dsl.data.readers.infer import kinds, roles, weights
from clang_dsl.data.readers.infer.names import axis_names
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.cells import Spelling, read_cells
from clang_dsl.data.readers.sheet.sheet import Sheet, column_views, distinct_names
from clang_dsl.data.readers.summary import summary
from clang_dsl.data.streams.sampling import gathered_sheet, sampled
from clang_dsl.data.transforms.fitted import GapFill
from clang_dsl.errors import CdotError, counted
from clang_dsl.host import Host

SAMPLE_TRUTH = {"iris": "species", "karate": "club"}


def read(origin: Origin, options: Mapping[str, Any], host: Host, folder: Path) -> Dataset:
    request = Request(origin, options, host, folder, [])
    if origin.form == "sample" and not any(map(options.get, ("truth", "categorical", "transpose"))):
        truth = SAMPLE_TRUTH.get(origin.content)
        if truth not in (options.get("columns") or ()):
            request = request.with_options(truth=truth)
    # Infinities are refused by name; until then, arithmetic on them must not warn.
    with np.errstate(all="ignore"):
        dataset = _finished(request)
    host.say(summary(dataset, request.notes))
    return dataset


def _finished(request: Request) -> Dataset:
    if request.option("pivot") is None:
        request.refuse(["value"], "a table without pivot=")
    dataset, classes = _loaded(request)
    if dataset.n == 0:
        raise CdotError(f"{request.name} holds no objects")
    described = f"data of the kind {dataset.kind}"
    if dataset.prose is None:
        request.refuse(["stopwords", "min_count"], described)
    if dataset.holds(Edges):
        weights.note_negative(dataset, request)
    elif not dataset.holds(Dissimilarities):
        request.refuse(["weight"], f"{described}; for a list of edges, add kind=edges")
    if dataset.kind != "table":
        request.refuse(["missing"], described)
    if not dataset.holds(Features) or dataset.holds(LinkTypes):
        request.refuse(["transpose"], described)
    if request.option("transpose"):
        dataset = _transposed(dataset, classes, request)
    elif request.option("truth") is not None:
        dataset = replace(dataset, truth=find_column(request.option("truth"), dataset.columns))
    dataset = sampled(dataset, request)
    if request.option("missing"):
        dataset = _without_gaps(dataset, request)
    if request.option("kind") == "counts" and dataset.kind == "table":
        from clang_dsl.data.readers.infer.counts import from_table

        return from_table(dataset)
    return dataset


def _loaded(request: Request) -> tuple[Dataset, dict[str, str]]:
    """The data, and for a table to transpose, the row that `truth=` names."""
    source = gathered_sheet(request) or dispatch.load(request)
    if isinstance(source, Dataset):
        if source.kind == "edges":
            return weights.weighed(source, request), {}
        request.refuse(["weight"], f"data of the kind {source.kind}")
        return source, {}
    sheet = _named(source)
    classes: dict[str, str] = {}
    if request.option("pivot") is not None:
        from clang_dsl.data.readers.infer.pivot import widened

        sheet = widened(sheet)
    if request.option("transpose") and request.option("truth") is not None:
        sheet, classes = _without_truth_row(sheet)
    dataset = kinds.from_sheet(sheet)
    if (measure := sheet.request.option("value")) and dataset.holds(Features):
        dataset = dataset.with_features(measure=measure, across=sheet.request.option("pivot"))
    if not dataset.columns:
        return dataset, classes
    ignored = (sheet.names[column] for column in sheet.named_by("ignore"))
    outcomes = [name for name in (*ignored, *dataset.outcomes) if name in dataset.columns]
    texts = [sheet.input_text(dataset.columns)]
    return replace(dataset, outcomes=outcomes, input_texts=texts), classes


def _named(sheet: Sheet) -> Sheet:
    """With `row_names=` as its first column and `column_names=` as its header."""
    request = sheet.request
    rows = axis_names(request, "row_names", sheet.n)
    columns = axis_names(request, "column_names", sheet.width)
    if rows is None and columns is None:
        return sheet
    if sheet.header:
        request.refuse(["column_names"], "a table with a header")
    header = columns or sheet.header
    if rows is None:
        return Sheet(request, header, sheet.cells, sheet.spelling, sheet.line, sheet.text)
    request.refuse(["id"], "data with row_names=")
    if sheet.has_index:
        request.refuse(["row_names"], "data whose rows have names already")
    return Sheet(
        request.with_options(id="row_names"),
        ["row_names", *(header or sheet.names)],
        [rows, *sheet.cells],
        sheet.spelling,
        sheet.line,
        lambda column: sheet.text(column - 1),
    )


def _without_truth_row(sheet: Sheet) -> tuple[Sheet, dict[str, str]]:
    """When the objects are columns, their classes stand in a row."""
    request, truth = sheet.request, sheet.request.option("truth")
    if truth.casefold() in map(str.casefold, sheet.names):
        return sheet, {}
    key = roles.find_id(sheet) if request.option("id") else 0
    names = sheet.text(key or 0)
    row = names.index(find_column(truth, names))
    classes = {
        name: as_text(cells[row]) for name, cells in zip(sheet.names, sheet.cells, strict=True)
    }
    rest = [
        np.delete(cells, row)
        if isinstance(cells, np.ndarray)
        else [*cells[:row], *cells[row + 1 :]]
        for cells in sheet.cells
    ]
    lines = sheet.line
    line = (lambda place: lines(place + (place >= row))) if lines else None
    shorter = Sheet(request.with_options(truth=None), sheet.header, rest, sheet.spelling, line)
    return shorter, classes


def _transposed(dataset: Dataset, classes: Mapping[str, str], request: Request) -> Dataset:
    if not dataset.features:
        raise CdotError(f"{dataset.name} has no numeric column to transpose")
    features = set(dataset.features)
    flipped = dataset.transposed()
    names = distinct_names(flipped.features)
    values = flipped.values
    columns = column_views(names, values) if isinstance(values, np.ndarray) else {}
    about = {name: column for name, column in dataset.columns.items() if name not in features}
    annotations = flipped.columns  # those that the file has for its columns, as GCT does
    columns = {**annotations, **columns}
    flipped = replace(flipped, columns=columns).with_features(names=names, annotations=about)
    request.notes.insert(0, "transposed")
    if classes:
        truth = request.option("truth")
        column = read_cells([classes[name] for name in dataset.features], Spelling()).values
        return replace(flipped, columns={truth: column, **columns}, truth=truth)
    if request.option("truth") is not None:
        truth = find_column(request.option("truth"), [*annotations, *about])
        if truth in annotations:
            return replace(flipped, truth=truth)
        return flipped.with_features(truth=truth)
    return flipped


def _without_gaps(table: Dataset, request: Request) -> Dataset:
    values = table.values
    absent = np.isnan(values)
    if request.option("missing") == "mean":
        absent[absent.all(axis=1)] = False  # a row with no values stays out of every cluster
        fill = GapFill.of(values)
        request.notes.append(f"filled {counted(int(absent.sum()), 'gap')} with the column's mean")
        return table.with_features(values=np.where(absent, fill.means, values), filled=fill)
    used = table.chosen_categories or (() if table.features else table.categories)
    holed = np.any([absent.any(axis=1), *(gaps(table.columns[name]) for name in used)], axis=0)
    if holed.all():
        hint = "use missing=mean, or ignore= the columns with the most gaps"
        raise CdotError(f"every row of {table.name} has a gap", hints=[hint])
    request.notes.append(f"dropped {counted(int(holed.sum()), 'row')} with gaps")
    if not holed.any():
        return table
    rows, features = np.flatnonzero(~holed), set(table.features)
    others = {name: column for name, column in table.columns.items() if name not in features}
    kept = replace(table, columns=others).take(rows)
    columns = {**kept.columns, **column_views(table.features, kept.values)}
    return replace(kept, columns={name: columns[name] for name in table.columns})
