"""The text that a table's cells had in their file, so that saving gives them back unchanged."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.payloads import Column


class LazyCells:
    """A column's cells, read when a range is asked for. They are None if the file has changed."""

    def __init__(self, read: Callable[[slice], Any]) -> None:
        self._read = read

    def __getitem__(self, rows: slice) -> Any:
        return self._read(rows)


class InputText(NamedTuple):
    loaded: Mapping[str, Column]  # the columns whose text is known, as they were read
    read: Callable[[Sequence[str]], Sequence[Any]]  # their cells, in lists or as `LazyCells`
    rows: Ints | None = None  # each object's row in the file, once some were dropped; -1 for none

    def take(self, rows: Ints) -> InputText:
        return self._replace(rows=rows if self.rows is None else self.rows[rows])

    def of(self, columns: Mapping[str, Column]) -> dict[str, Any]:
        """The cells of those `columns` that still hold what was read."""
        names = [name for name, column in columns.items() if self._is_unchanged(name, column)]
        found = zip(names, map(self._taken, self.read(names)), strict=True)
        return {name: cells for name, cells in found if cells is not None}

    def _is_unchanged(self, name: str, column: Column) -> bool:
        loaded = self.loaded.get(name)
        if loaded is None or loaded is column or loaded.dtype != column.dtype:
            return loaded is column
        if self.rows is not None:
            loaded, column = loaded[self.rows[self.rows >= 0]], column[self.rows >= 0]
        return np.array_equal(loaded, column, equal_nan=column.dtype != object)

    def _taken(self, cells: Any) -> Any:
        if self.rows is None:
            return cells
        if isinstance(cells, LazyCells) and (cells := cells[:]) is None:
            return None
        if not isinstance(cells, Sequence) and self.rows.min(initial=0) >= 0:
            import pyarrow as pa

            places = pa.py_buffer(self.rows.astype(np.int64))  # `pa.array` would import pandas
            return cells.take(pa.Array.from_buffers(pa.int64(), len(self.rows), [None, places]))
        listed = cells if isinstance(cells, Sequence) else cells.to_pylist()
        return [listed[row] if row >= 0 else "" for row in self.rows.tolist()]
