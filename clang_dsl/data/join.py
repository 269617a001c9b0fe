"""Columns from another table, matched by id."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.columns import as_text, cells_at
from clang_dsl.data.dataset import Column, Dataset, find_column
from clang_dsl.data.readers import dispatch
from clang_dsl.data.readers.infer import roles, tables
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Sheet, distinct_names
from clang_dsl.errors import CdotError, closest, counted, listing
from clang_dsl.host import Host

KEY_CANDIDATES = 20  # columns that are tried for the ids


class JoinedAxis(NamedTuple):
    """The rows or the columns of the data: what is joined to."""

    noun: str
    ids: Sequence[str]
    columns: Mapping[str, Column]


def join(
    dataset: Dataset, origin: Origin, options: Mapping[str, Any], host: Host, folder: Path
) -> Dataset:
    request = Request(origin, {**options, "kind": "table"}, host, folder, [])
    by_columns = request.option("axis") == "columns"
    if by_columns and not dataset.features:
        raise CdotError(f"{dataset.name} has no columns to join to", hints=["remove axis=columns"])
    side = (
        JoinedAxis("column", dataset.features, dataset.feature_columns)
        if by_columns
        else JoinedAxis("row", dataset.ids.tolist(), dataset.columns)
    )
    request = request._replace(known_ids=set(side.ids))
    with np.errstate(all="ignore"):
        sheet = dispatch.read_sheet(request)
        key, ids = _keys(sheet, side, dataset.id_column)
        if not by_columns and dataset.given_ids is None and ids is side.ids:
            _refuse_positions(sheet, key, dataset.name)
        rows = _matching_rows(sheet, key, ids, side, dataset.name)
        added = tables.loaded_columns(sheet, key)
    for column in range(sheet.width):
        if column != key and (fault := sheet.content(column).fault):
            request.notes.append(f"{sheet.names[column]} is text, as {fault.problem} (see na=)")
    if not added:
        raise CdotError(f"{sheet.name} has no column to add beside its ids")
    taken = [*side.columns, *(() if by_columns else filter(None, [dataset.id_column]))]
    names = dict(zip(added, distinct_names([*taken, *added])[len(taken) :], strict=True))
    columns = {**side.columns, **{names[name]: cells_at(added[name], rows) for name in added}}
    asked = request.option("truth")
    truth = None if asked is None else find_column(asked, {**columns, **added})
    truth = names.get(truth, truth) if truth else None
    renamed = [old if old == new else f"{old} (as {new})" for old, new in names.items()]
    request.notes.insert(0, f"added {listing(renamed)} by {sheet.names[key]}")
    host.say(f"joined {sheet.name}: {'; '.join(request.notes)}")
    if by_columns:
        return dataset.with_features(annotations=columns, truth=truth or dataset.feature_truth)
    input_texts = [*dataset.input_texts, sheet.input_text(added, names).take(rows)]
    return replace(dataset, columns=columns, truth=truth or dataset.truth, input_texts=input_texts)


def _keys(sheet: Sheet, side: JoinedAxis, id_column: str | None) -> tuple[int, Sequence[str]]:
    """The sheet's key column, and what it is matched against: the ids, or a column both have."""
    on = sheet.request.option("on")
    if on is not None:
        key = sheet.find(on)
        shared = [name for name in side.columns if name.casefold() == sheet.names[key].casefold()]
        return key, list(map(as_text, side.columns[shared[0]].tolist())) if shared else side.ids
    known = set(side.ids)
    named = [
        c for c, name in enumerate(sheet.names) if name.casefold() == (id_column or "").casefold()
    ]
    if named and not sheet.has_blank_corner and known & set(sheet.text(named[0])):
        return named[0], side.ids
    own = roles.find_id(sheet) or 0
    # Measurements may equal numeric ids by chance.
    others = [c for c in range(min(sheet.width, KEY_CANDIDATES)) if not sheet.is_numeric(c)]
    return max([own, *others], key=lambda c: len(known & set(sheet.text(c)))), side.ids


def _refuse_positions(sheet: Sheet, key: int, name: str) -> None:
    """Unnamed rows are numbered from 1, and only a column that says so can mean those numbers."""
    meant = sheet.request.option("on") is not None or sheet.names[key].lower() in ("id", "row")
    if not meant or "0" in sheet.text(key):
        raise CdotError(
            f"the rows of {name} have no ids to match; they are only numbered from 1",
            hints=["name its id column with id=, or a column that both tables have with on="],
        )


def _matching_rows(sheet: Sheet, key: int, ids: Sequence[str], side: JoinedAxis, name: str) -> Ints:
    """For each id, its row in the sheet, or -1."""
    keys, wanted = sheet.text(key), set(ids) - {""}
    first: dict[str, int] = {}
    for row, cell in enumerate(keys):
        if cell in wanted and first.setdefault(cell, row) != row:
            _require_same(sheet, key, first[cell], row)
    if not first:
        raise _no_match(sheet, key, ids, side, name)
    missed = [id_ for id_ in ids if id_ not in first]
    if missed:
        count = f"{len(missed):,} of {counted(len(ids), side.noun)}"
        sheet.request.notes.append(f"no match for {count}: {listing(missed, 4)}")
    if unused := [cell for cell in keys if cell not in wanted]:
        count = counted(len(unused), "line")
        sheet.request.notes.append(f"{count} matched nothing: {listing(unused, 4)}")
    return np.array([first.get(id_, -1) for id_ in ids])


def _require_same(sheet: Sheet, key: int, first: int, again: int) -> None:
    for column in range(sheet.width):
        cells = sheet.cells[column]
        if as_text(cells[first]) != as_text(cells[again]):
            raise CdotError(
                f'{sheet.place(again)}: "{sheet.text(key)[again]}" comes a second time,'
                f" with another {sheet.names[column]}",
                hints=["keep one line for each id, or choose the key with on="],
            )


def _no_match(sheet: Sheet, key: int, ids: Sequence[str], side: JoinedAxis, name: str) -> CdotError:
    keys = sheet.text(key)
    theirs = closest(ids[0], keys[:10_000]) or keys[0]
    other_axis = "axis=columns" if side.noun == "row" else "axis=rows"
    return CdotError(
        f'no {side.noun} of {name} matches {sheet.name}: the data has "{ids[0]}",'
        f' and the column {sheet.names[key]} has "{theirs}"',
        hints=[f"spell the ids alike, choose the key with on=, or try {other_axis}"],
    )
