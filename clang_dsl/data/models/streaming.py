"""Placing rows a batch at a time: from files, or in the partitions of a Dask frame."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.threads import one_blas_thread, streamed_map
from clang_dsl.data.columns import find_columns
from clang_dsl.data.dataset import NO_FEATURES, Column, Dataset, texts
from clang_dsl.data.export import to_arrow
from clang_dsl.data.models.model import Model, Placement, Tally
from clang_dsl.data.models.reading import id_column_of, needed_columns, read_new
from clang_dsl.data.models.recipe import NUMBER, TEXT, matched, require_columns
from clang_dsl.data.readers.infer import roles
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.request import Request
from clang_dsl.data.results.titles import titled
from clang_dsl.data.streams.batches import Batch, batches
from clang_dsl.errors import CdotError
from clang_dsl.host import Host

NEED_ALL_ROWS = ("order", "medoid", "silhouette", "stability")


def added_columns(model: Model, placed: Placement | None) -> dict[str, Column]:
    """What placing adds to a table. With nothing `placed`, they are empty."""
    labels = placed.labels + 1 if placed else np.zeros(0, int)
    added = {"cluster": labels}
    if model.is_soft:
        shares = placed.memberships if placed else np.zeros((0, model.c))
        assert shares is not None
        added |= {f"membership_{number}": it for number, it in enumerate(shares.T, 1)}
    added["unusual"] = placed.unusual if placed else np.zeros(0, bool)
    return added


class Stream(NamedTuple):
    """The rows of some files, and the model that places them."""

    model: Model
    request: Request
    paths: Sequence[Path]

    def parts(self, wanted: Sequence[str] | None) -> Iterator[tuple[dict[str, Any], Tally]]:
        """The table in parts, as Arrow arrays. The next batches are read while these are placed."""
        source = batches(
            self.request, self.paths, "placing rows", lambda *file: self._to_read(wanted, *file)
        )
        start = 0

        def numbered() -> Iterator[tuple[Batch, int]]:
            nonlocal start
            for batch in source:
                yield batch, start
                start += batch.rows.num_rows

        with one_blas_thread():
            yield from streamed_map(lambda it: self._part(*it, wanted), numbered())
        if not start:
            raise CdotError(f"{self.request.name} has no rows of data")

    @property
    def _added(self) -> list[str]:
        return [*added_columns(self.model, None), *["cluster_name"] * bool(self.model.names)]

    def _titles(self, wanted: Sequence[str] | None, names: Sequence[str]) -> dict[str, str | None]:
        """The table's titles, each with the file's column that it copies, if it copies one."""
        key = id_column_of(self.model.recipe, list(names), self.request)
        own: dict[str, str | None] = {"id": key, **dict.fromkeys(self._added)}
        if wanted is None:
            return own
        every = own | titled([name for name in names if name != key], own)
        if late := [name for name in wanted if name in NEED_ALL_ROWS and name not in every]:
            hints = ["leave it out, or place a part of the rows with sample= on `data`"]
            raise CdotError(f"{late[0]} needs all the rows at once, and these stream", hints=hints)
        return {title: every[title] for title in find_columns(wanted, every)}

    def _to_read(self, wanted: Sequence[str] | None, names: list[str], file: Request) -> set[str]:
        needed = require_columns(self.model.recipe, names, file.name).values()
        key = id_column_of(self.model.recipe, names, self.request)
        return {*needed, *filter(None, [key, *self._titles(wanted, names).values()])}

    def _part(
        self, batch: Batch, start: int, wanted: Sequence[str] | None
    ) -> tuple[dict[str, Any], Tally]:
        import pyarrow as pa

        model, rows, names = self.model, batch.rows, batch.rows.schema.names
        needed = matched(model.recipe.needs, names)
        numbers = {there for name, there in needed.items() if model.recipe.needs[name] == NUMBER}
        words = {there for name, there in needed.items() if model.recipe.needs[name] == TEXT}
        columns = needed_columns(model.recipe, batch.sheet(list(needed.values()), numbers, words))
        dataset = Dataset(batch.request.name, NO_FEATURES, rows.num_rows, columns=columns)
        key = id_column_of(model.recipe, names, self.request)
        if key and model.reads_ids:
            dataset = replace(dataset, given_ids=roles.ids_in(batch.sheet([key]), 0), id_column=key)
        try:
            placed = model.place(dataset, start)
        except CdotError:  # again, so that the error counts rows from the start of the file
            numbered = texts([str(batch.start + row + 1) for row in range(dataset.n)])
            model.place(replace(dataset, given_ids=numbered))
            raise
        added = {k: to_arrow(v, as_integers=False) for k, v in added_columns(model, placed).items()}
        added["id"] = to_arrow(np.arange(start + 1, start + 1 + dataset.n))
        if model.names:
            every_name = to_arrow(texts(list(map(model.name, range(model.c + 1)))))
            added["cluster_name"] = pa.DictionaryArray.from_arrays(added["cluster"], every_name)

        def copied(name: str) -> Any:
            # A CSV file's column has no type, and must have the same one in every part.
            if batch.is_text and name in numbers:
                return to_arrow(columns[name], as_integers=False)
            return rows.column(name).cast(pa.string()) if batch.is_text else rows.column(name)

        titles = self._titles(wanted, names).items()
        return {title: copied(it) if it else added[title] for title, it in titles}, placed.tally


def place_dask(model: Model, frame: Any, options: Mapping[str, Any]) -> Any:
    """A lazy frame with the added columns. A missing column is an error now, not on a worker."""
    names = list(map(str, frame.columns))
    require_columns(model.recipe, names, "the Dask frame")
    meta = _place_partition(frame._meta, model, options)
    return frame.map_partitions(_place_partition, model=_Whole(model), options=options, meta=meta)


class _Whole:
    """Keeps Dask from taking a model's tuples apart in search of tasks."""

    def __init__(self, model: Model) -> None:
        self.model = model


def _place_partition(part: Any, model: Model | _Whole, options: Mapping[str, Any]) -> Any:
    import pandas

    model = model.model if isinstance(model, _Whole) else model
    recipe, placed = model.recipe, None
    if len(part):
        read = [*recipe.needs, *filter(None, [recipe.text_column, recipe.id_column])]
        used = matched(read, list(map(str, part.columns))).values()
        rows = part[[name for name in part.columns if str(name) in used]] if used else part
        request = Request(Origin("object", rows, "the Dask frame"), options, Host(), Path(), [])
        placed = model.place(read_new(recipe, request))
    added: dict[str, Any] = added_columns(model, placed)
    if model.names:
        names = texts(list(map(model.name, range(model.c + 1))))[added["cluster"]]
        added["cluster_name"] = pandas.array(names, dtype="string")
    titles = {name: title for title, name in titled(list(part.columns), added).items()}
    return part.rename(columns=titles).assign(**added)
