"""`report`: prints a table, or saves it."""

from __future__ import annotations

import numpy as np

from clang_dsl.catalog.entries import load
from clang_dsl.catalog.usage import require_output
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, texts
from clang_dsl.errors import CdotError
from clang_dsl.host import locate
from clang_dsl.interpreter.commands.clustering.cluster import cautioned
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Table

SEPARATORS = {".csv": ",", ".tsv": "\t"}


def report(state: State, step: Step) -> State:
    if step.entry.needs:
        require_output(step.entry, state.current.clustering.method, step.span)
    options = {name: value for name, value in step.options.items() if name != "to"}
    table = load(step.entry.run)(state, **step.values, **options)
    if step.options["to"] is None:
        state.host.say(table)
    else:
        _save(table, state, step)
    if step.entry.cautions:
        return cautioned(state, *load(step.entry.cautions)(state, **options))
    return state


def _save(table: Table, state: State, step: Step) -> None:
    host = state.host
    path = locate(step.folder, step.options["to"])
    suffix = path.suffix.lower()
    if suffix not in (*SEPARATORS, ".txt"):
        raise CdotError("a report is saved as .csv, .tsv or .txt", step.given["to"])
    if host.admit_output(path, state.home):
        from clang_dsl.data.export import write_table

        with host.writing(path) as file:
            if suffix in SEPARATORS:
                write_table(_columns(table), file, SEPARATORS[suffix])
            else:
                file.write(f"{table}\n".encode(errors="replace"))
        host.say(f"saved {path}")


def _columns(table: Table) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for at, (name, numeric) in enumerate(zip(table.header, table.numeric(), strict=True)):
        cells = [row[at] for row in table.rows]
        columns[name] = np.array(cells, float) if numeric else texts(list(map(as_text, cells)))
    return columns
