"""GCT 1.2 and 1.3: a table of expression, with notes on its rows and its columns."""

from __future__ import annotations

import io
from typing import NamedTuple

from clang_dsl.data.columns import find_columns
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.readers.delimited.reader import read_delimited
from clang_dsl.data.readers.formats.lines import line_error
from clang_dsl.data.readers.infer import tables
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.cells import Spelling, read_cells
from clang_dsl.data.readers.sheet.sheet import distinct_names
from clang_dsl.errors import counted, listing

NO_NOTE = frozenset({"na", "-666"})  # GCT's own spellings of a gap


class _Shape(NamedTuple):
    rows: int
    samples: int
    row_notes: int = 1  # version 1.2 has a description
    column_notes: int = 0


def read_gct(text: str, request: Request) -> Dataset:
    body = text.lstrip()
    first = request.origin.first_line + text.count("\n", 0, len(text) - len(body))
    file = io.StringIO(body, newline=None)
    shape = _shape(file.readline(), file.readline(), request, first)
    header, lead = file.readline(), 1 + shape.row_notes
    names = distinct_names(_cells(header.rstrip()))
    if len(names) != lead + shape.samples:
        found = counted(len(names), "column")
        problem = f"{found}, where the line above announces {lead + shape.samples:,}"
        raise line_error(request, first + 2, problem, ["GCT's cells are separated by tabs"])
    notes = [_cells(line) for _, line in zip(range(shape.column_notes), file, strict=False)]
    for line, cells in enumerate(notes, first + 3):
        if len(cells) < len(names) or any(cells[len(names) :]):
            problem = f"{counted(len(cells), 'cell')}, under {counted(len(names), 'name')}"
            raise line_error(request, line, problem)

    ignored = set(find_columns(request.option("ignore") or (), names))
    as_table = request._replace(origin=request.origin._replace(first_line=first + 2)).with_options(
        sep="tab",
        header=True,
        id=request.option("id") or names[0],
        columns=request.option("columns") or [it for it in names[lead:] if it not in ignored],
        truth=None,
    )
    # Blank lines stand in for the notes, so that errors have the file's line numbers.
    sheet = read_delimited((header + "\n" * len(notes) + file.read()).encode(), as_table)
    if sheet.n != shape.rows:
        problem = f"this announces {counted(shape.rows, 'row')}, but there are {sheet.n:,}"
        raise line_error(request, first + 1, problem, ["if the file is whole, correct the number"])
    table = tables.to_table(sheet)
    place = {name: column for column, name in enumerate(names)}
    spelling = Spelling(NO_NOTE, mark=".", given=True)
    annotations = {
        title: read_cells([cells[place[name]] for name in table.features], spelling).values
        for title, cells in zip(distinct_names([it[0] for it in notes]), notes, strict=True)
    }
    if annotations:
        request.notes.append(f"annotations of the columns: {listing(list(annotations))}")
    return table.with_features(annotations=annotations)


def _shape(version: str, sizes: str, request: Request, line: int) -> _Shape:
    wanted = {"#1.2": 2, "#1.3": 4}.get(version.strip(' \t\n"'))
    if wanted is None:
        raise line_error(request, line, "a GCT file starts with #1.2 or #1.3")
    numbers = sizes.replace('"', "").split()
    if len(numbers) not in (2, wanted) or not all(
        it.isdecimal() and len(it) < 12 for it in numbers
    ):
        raise line_error(request, line + 1, "this line should count the rows and the samples")
    counts = list(map(int, numbers))
    return _Shape(*counts) if len(counts) == wanted else _Shape(counts[0], counts[1], 0)


def _cells(line: str) -> list[str]:
    return [cell.strip().strip('"') for cell in line.split("\t")]
