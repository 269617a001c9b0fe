"""`sample=`, and one table from many files. One seed picks the same rows from any source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.readers.infer import roles
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Cells, Sheet
from clang_dsl.data.streams import dask_frames, files
from clang_dsl.errors import CdotError, counted, listing
from clang_dsl.limits import require_memory

ROW_NUMBERS = "the row numbers"  # the name of the id column that a sample gets if it has none
BYTES_PER_CELL = 40
HEAD_ROWS = 1000  # consecutive ones, which show what a sample hides: that a column counts the rows


def gathered_sheet(request: Request) -> Sheet | None:
    """The table of a source that the usual readers cannot take; None for any other."""
    size = request.option("sample")
    if size is None and request.option("seed") is not None:
        raise CdotError("seed= picks the rows of sample=", hints=["add sample=, or remove seed="])
    if request.origin.form == "object" and dask_frames.is_dask(request.origin.content):
        return _from_dask(request)
    rows_are_objects = request.option("kind") in (None, "table", "strings", "documents")
    if not rows_are_objects or request.option("pivot") or request.option("transpose"):
        size, request = None, request.with_options(sample=None)  # `sampled` picks among the objects
    paths = files.table_files(request)
    if not paths:
        return None
    if files.is_one_file(request) and (size is None or paths[0].stat().st_size < files.LARGE_BYTES):
        return None
    return _from_files(request, paths)


def sampled(dataset: Dataset, request: Request) -> Dataset:
    """For data that was read whole."""
    if request.option("sample") is None or dataset.n <= request.option("sample"):
        return dataset
    rows = sample_rows(dataset.n, request)
    if dataset.given_ids is None:  # or `take` would first name every row
        names = np.empty(dataset.n, object)
        names[rows] = list(map(str, (rows + 1).tolist()))
        dataset = replace(dataset, given_ids=names, ids_are_rows=True)
    return dataset.take(rows)


def sample_rows(n: int, request: Request) -> Ints:
    size = request.option("sample")
    if size is None or size >= n:
        return np.arange(n)
    request.notes.append(f"sampled from {counted(n, 'row')}")
    rng = np.random.default_rng(request.option("seed") or 0)
    return np.sort(rng.choice(n, size, replace=False, shuffle=False))


def _from_dask(request: Request) -> Sheet:
    from clang_dsl.data.readers.sheet import frames

    frame = request.origin.content
    if request.option("sample") is None:
        raise CdotError(
            f"{request.name} is a Dask frame, whose rows stay on the workers",
            hints=["fit with sample=100000, and place every row with result.assign(frame)"],
        )
    lengths, top = dask_frames.survey(frame, HEAD_ROWS)
    rows = sample_rows(sum(lengths), request)
    sheet = frames.to_sheet(dask_frames.rows_at(frame, lengths, rows), request)
    return _with_roles_of(frames.to_sheet(top, request), sheet, rows, sum(lengths))


def _from_files(request: Request, paths: Sequence[Path]) -> Sheet:
    from clang_dsl.data.streams.batches import batches, count_rows

    quiet = request._replace(notes=[])
    total = sum(count_rows(quiet, path) for path in paths)
    if not total:
        raise CdotError(f"{request.name} has no rows of data")
    source = batches(request, paths, "reading")
    first = next(source)
    size = min(total, request.option("sample") or total)
    hints = ["fit on some with sample=100000, save the model, and place the rest with cluster like"]
    job = f"reading {size:,} rows of {request.name}"
    require_memory(BYTES_PER_CELL * size * first.rows.num_columns, job, hints)
    rows = sample_rows(total, request)

    def parts() -> Iterator[Sheet]:
        start = 0
        for batch in chain([first], source):
            stop = start + batch.rows.num_rows
            picked = rows[slice(*np.searchsorted(rows, [start, stop]))] - start
            if len(picked):
                yield (batch if len(picked) == stop - start else batch.take(picked)).sheet()
            start = stop

    sheet = _stacked(list(parts()), request, first.has_header)
    request.notes[:] = dict.fromkeys(request.notes)
    if len(paths) > 1:
        request.notes.insert(0, counted(len(paths), "file"))
    top = first._replace(rows=first.rows.slice(0, HEAD_ROWS)).sheet()
    return _with_roles_of(top, sheet, rows, total)


def _stacked(parts: Sequence[Sheet], request: Request, has_header: bool) -> Sheet:
    """Columns are matched by name."""
    first = parts[0]
    for part in parts:
        if differing := sorted(set(part.names) ^ set(first.names)):
            raise CdotError(
                f"{first.name} and {part.name} differ in the columns {listing(differing)}",
                hints=["the files of one table need the same columns"],
            )
        if part.spelling.mark and first.spelling.mark not in (None, part.spelling.mark):
            raise CdotError(f"{first.name} and {part.name} have different decimal marks")
    spelling = next((it.spelling for it in parts if it.spelling.mark), first.spelling)

    def typed(cells: Cells) -> Sequence[str]:
        if not isinstance(cells, np.ndarray):
            return cells
        return [as_text(it, exact=True).replace(".", spelling.mark or ".") for it in cells.tolist()]

    def column(name: str) -> Cells:
        pieces = [part.cells[part.names.index(name)] for part in parts]
        if all(isinstance(piece, np.ndarray) for piece in pieces):
            return np.concatenate(pieces)
        return list(chain.from_iterable(map(typed, pieces)))

    header = first.header if has_header else None
    return Sheet(request, header, list(map(column, first.names)), spelling, indexed=first.has_index)


def _with_roles_of(top: Sheet, sheet: Sheet, rows: Ints, total: int) -> Sheet:
    """A sample keeps the whole table's ids, or else its row numbers."""
    if len(rows) == total:
        return sheet
    request = sheet.request
    if request.option("columns") is None:
        taken = set(top.named_by("categorical", "truth", "text"))
        key = roles.find_id(top, taken)
        free = [it for it in range(top.width) if it not in taken and it != key]
        if counters := [top.names[it] for it in free if roles.identifies(top, it)]:
            request = request.with_options(ignore=[*(request.option("ignore") or ()), *counters])
    else:
        key = roles.find_id(top, _named_features(top))
    if key is not None:
        header, cells, request = sheet.header, sheet.cells, request.with_options(id=top.names[key])
        return Sheet(request, header, cells, sheet.spelling, indexed=sheet.has_index)
    numbers = list(map(str, (rows + 1).tolist()))
    header, cells = [ROW_NUMBERS, *sheet.names], [numbers, *sheet.cells]
    return Sheet(request.with_options(id=ROW_NUMBERS), header, cells, sheet.spelling)


def _named_features(top: Sheet) -> set[int]:
    try:
        return set(top.named_by("columns", "categorical", "truth", "text"))
    except CdotError:
        return set()  # whoever reads the columns says which is missing
