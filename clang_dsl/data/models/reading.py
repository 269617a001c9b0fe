"""New data, read with the roles that a model gives its columns. Nothing is guessed again."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from clang_dsl.catalog.data_formats import DELIMITED, suffix_of
from clang_dsl.data.dataset import Column, Dataset, find_column, is_text
from clang_dsl.data.embedding.distances import as_fitted
from clang_dsl.data.models.recipe import NUMBER, TEXT, Recipe, matched
from clang_dsl.data.payloads import Features
from clang_dsl.data.readers import dispatch
from clang_dsl.data.readers.infer import roles, tables
from clang_dsl.data.readers.read import SAMPLE_TRUTH, read
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.cells import text_column
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.data.readers.texts.documents import titled
from clang_dsl.data.streams.sampling import ROW_NUMBERS, gathered_sheet, sampled
from clang_dsl.errors import CdotError, counted, listing

#: The options of `data` that the model decides.
DECIDED = ("kind", "columns", "ignore", "categorical", "missing", "stopwords", "min_count")
PANDAS_INDEX = "__index_level_0__"  # in a Parquet file, the row names of a frame
RESHAPING = ("transpose", "pivot", "row_names", "column_names")
TABLE_ENDINGS = f"{DELIMITED.endings} .xlsx .xls .ods .parquet .pq .json .jsonl".split()


def request_for(recipe: Recipe, request: Request) -> Request:
    """The user's options for this file, and the model's for what its values mean."""
    if overruled := [f"{name}=" for name in DECIDED if request.option(name) is not None]:
        request.notes.append(f"the model takes the place of {listing(overruled)}")
    given = {k: v for k, v in request.options.items() if v is not None and k not in DECIDED}
    inherited = {k: v for k, v in recipe.options.items() if k != "missing" and not given.get(k)}
    if request.origin.form == "sample" or not recipe.has_columns:
        inherited.pop("na", None)
    if recipe.options.get("pivot") and recipe.id_column:
        given.setdefault("id", recipe.id_column)
    return request._replace(options=given | inherited)


def read_new(recipe: Recipe, request: Request) -> Dataset:
    request = request_for(recipe, request)
    # GCT has a reader of its own, and says itself which columns are measurements.
    is_gct = request.origin.form == "path" and suffix_of(request.origin.content) == ".gct"
    if recipe.has_columns and not (is_gct or any(map(request.option, RESHAPING))):
        with np.errstate(all="ignore"):
            dataset = sampled(_table(recipe, _sheet(recipe, request)), request)
        facts = [f"a table of {counted(dataset.n, 'row')}, with the model's roles", *request.notes]
        request.host.say(f"read {request.name}: {'; '.join(facts)}")
    else:
        options = {**request.options, **_kind_options(recipe, request)}
        dataset = read(request.origin, options, request.host, request.folder)
        for note in request.notes:
            request.host.say(note)
    return with_roles(recipe, _with_texts(recipe, dataset, request))


def _with_texts(recipe: Recipe, dataset: Dataset, request: Request) -> Dataset:
    """A table's texts title its clusters, if they are there; a distance may need their vectors."""
    if recipe.has_columns and recipe.text_column:
        present = matched([request.option("text") or recipe.text_column], dataset.columns)
        for name in present.values():
            if is_text(dataset.columns[name]):
                dataset = titled(dataset, request.with_options(text=name))
    return as_fitted(recipe.embedding, dataset, request) if recipe.embedding else dataset


def with_roles(recipe: Recipe, dataset: Dataset) -> Dataset:
    present = dataset.columns
    return replace(
        dataset,
        categories=list(matched(recipe.categories, present).values()),
        chosen_categories=(),
        outcomes=list(matched(recipe.outcomes, present).values()),
        truth=dataset.truth
        or matched(filter(None, [recipe.truth]), present).get(recipe.truth or ""),
    )


def id_column_of(recipe: Recipe, names: list[str], request: Request) -> str | None:
    given = request.option("id")
    if given is not None:
        return None if given == "none" and given not in names else find_column(given, names)
    found = matched(filter(None, [recipe.id_column, PANDAS_INDEX]), names)
    return next(iter(found.values()), None)


def needed_columns(recipe: Recipe, sheet: Sheet) -> dict[str, Column]:
    """Those of the model's columns that the sheet has, each read as the model has it."""
    spelled = matched(recipe.needs, sheet.names)
    places = {there: sheet.find(there) for there in spelled.values()}
    columns = {}
    for name, there in spelled.items():
        place = places[there]
        if recipe.needs[name] == NUMBER:
            columns[there] = sheet.numbers(place, ["the model has numbers in this column"])
            if np.isinf(columns[there]).any():
                sheet.block([place])  # names the cell
        elif recipe.needs[name] == TEXT:
            columns[there] = _words(sheet, place)
        else:
            columns[there] = sheet.content(place).values
    return columns


def _words(sheet: Sheet, place: int) -> Column:
    if isinstance(sheet.cells[place], np.ndarray):
        sheet.content(place)  # turns the numbers in na= into gaps
    return text_column(sheet.text(place), sheet.spelling)


def require_same_width(recipe: Recipe, sheet: Sheet) -> None:
    """Columns without names are matched by their places, so one more would shift the others."""
    is_unnamed = all(re.fullmatch(r"column\d+", name) for name in recipe.needs)
    width = recipe.width + (recipe.id_column not in (None, ROW_NUMBERS))
    if is_unnamed and sheet.header is None and sheet.width != width:
        size = counted(sheet.width, "column")
        raise CdotError(f"{sheet.name} has {size} without names, and the model's data had {width}")


def _sheet(recipe: Recipe, request: Request) -> Sheet:
    # The reader knows a header by these names, even above a single row.
    expecting = request.with_options(columns=list(recipe.needs))
    if request.origin.form != "sample":
        return gathered_sheet(expecting) or dispatch.read_sheet(expecting)
    truth = request.option("truth") or SAMPLE_TRUTH.get(request.origin.content)
    source = dispatch.load(request.with_options(truth=None if truth in recipe.needs else truth))
    if not isinstance(source, Sheet):
        raise CdotError(f"the model is for tables, and {source.name} holds {source.kind}")
    return source


def _table(recipe: Recipe, sheet: Sheet) -> Dataset:
    request = sheet.request
    require_same_width(recipe, sheet)
    columns = needed_columns(recipe, sheet)
    key = id_column_of(recipe, sheet.names, request)
    if key is None and sheet.has_index and request.option("id") is None:
        key = None if sheet.names[0] in columns else sheet.names[0]
    had_ids = recipe.id_column not in (None, "column1", ROW_NUMBERS)
    if key is None and had_ids and request.option("id") is None:
        request.notes.append(f"no column {recipe.id_column}, so the rows are numbered")
    place = None if key is None else sheet.find(key)
    columns = tables.loaded_columns(sheet, None if key in columns else place) | columns
    ids = None if place is None else roles.ids_in(sheet, place)
    truth = request.option("truth") and find_column(request.option("truth"), columns)
    spelled = matched(recipe.needs, sheet.names)
    numeric = [there for name, there in spelled.items() if recipe.needs[name] == NUMBER]
    values = np.array([columns[name] for name in numeric]).reshape(len(numeric), sheet.n).T
    table = Dataset(sheet.name, Features(numeric, values), sheet.n, ids, key, columns, truth=truth)
    return replace(table, input_texts=[sheet.input_text(columns)])


def _kind_options(recipe: Recipe, request: Request) -> dict[str, object]:
    """For strings, documents, counts, and tables that are reshaped as they are read."""
    origin, column = request.origin, recipe.text_column
    if origin.form == "path":
        has_columns = suffix_of(origin.content) in TABLE_ENDINGS
    else:
        is_list = isinstance(origin.content, list | tuple | np.ndarray)
        has_columns = not is_list and getattr(origin.content, "ndim", 2) == 2
    column = column if has_columns else None
    if recipe.kind == "documents":  # the model's words are picked from all that there are
        text = request.option("text") or column
        return {"kind": "documents", "text": text, "stopwords": "none", "min_count": 1}
    if recipe.kind == "strings":
        return {"kind": "strings", "columns": list(recipe.record_columns) or (column and [column])}
    return {"kind": "table" if recipe.has_columns else "counts"}
