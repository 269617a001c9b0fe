"""Matrices of counts, kept sparse."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints, Sparse
from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.payloads import Features
from clang_dsl.data.readers.infer.names import axis_names
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError, counted
from clang_dsl.limits import require_memory

BYTES_PER_NAME = 100
BYTES_PER_ENTRY = 40


def from_sparse(matrix: Sparse, request: Request) -> Dataset:
    name = request.name
    if matrix.ndim != 2 or 0 in matrix.shape or matrix.dtype.kind == "c":
        raise CdotError(f"{name} must be a matrix of real numbers, with rows and columns")
    n, width = matrix.shape
    require_room(name, n, width, matrix.size)
    ids = axis_names(request, "row_names", n)
    features = axis_names(request, "column_names", width)
    names = features or list(map(str, range(1, width + 1)))
    counts = Features(names, _compressed(matrix), "counts")
    dataset = Dataset(name, counts, n, None if ids is None else texts(ids))
    # A negative entry is fine for k-means, so it is refused only where counts are needed.
    _refuse(dataset, dataset.values, ~np.isfinite(dataset.values.data))
    return dataset


def from_table(table: Dataset) -> Dataset:
    return table.with_features(kind="counts", values=as_counts(table))


def from_entries(rows: Sequence[str], columns: Sequence[str], counts: Floats, name: str) -> Dataset:
    """`row,column,count` lines. The counts of a repeated pair add up."""
    from scipy.sparse import coo_array

    (ids, row_codes), (features, column_codes) = _coded(rows), _coded(columns)
    entries = coo_array((counts, (row_codes, column_codes)), shape=(len(ids), len(features)))
    return Dataset(name, Features(features, _compressed(entries), "counts"), len(ids), texts(ids))


def as_counts(dataset: Dataset) -> Sparse:
    """The values as a sparse matrix, each finite and not negative."""
    counts = _compressed(dataset.values)
    _refuse(dataset, counts, ~np.isfinite(counts.data) | (counts.data < 0))
    return counts


def _compressed(matrix: Floats | Sparse) -> Sparse:
    """Float rows with no repeated or zero entry. The caller's matrix is left as it is."""
    from scipy.sparse import csr_array

    rows = csr_array(matrix.astype(float, copy=False))
    if not (rows.has_canonical_format and rows.data.all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    return rows


def _coded(names: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct names in order of appearance, and each entry's place among them."""
    place: dict[str, int] = {}
    codes = np.array([place.setdefault(name, len(place)) for name in names], np.int32)
    return list(place), codes


def _refuse(dataset: Dataset, matrix: Sparse, wrong: Bools) -> None:
    """Name the first of the matrix's stored entries that is `wrong`, if any is."""
    if not wrong.any():
        return
    entries, first, others = matrix.tocoo(), wrong.argmax(), int(wrong.sum()) - 1
    row, column = dataset.ids[entries.row[first]], dataset.features[entries.col[first]]
    value = entries.data[first]
    if np.isnan(value):
        problem, hint = "is missing", "write 0 where nothing was counted"
    else:
        problem, hint = f"is {value:g}", "a count is finite and not negative"
    if dataset.scalings:
        hint += f"; this is the value after `scale {dataset.scalings[-1]}`"
    raise CdotError(
        f'{dataset.name}: the count in row "{row}", column "{column}" {problem}'
        + (f", and {counted(others, 'other')} cannot be used either" if others else ""),
        hints=[hint],
    )


def require_room(name: str, rows: int, columns: int, entries: int) -> None:
    size = f"{rows:,} rows, {columns:,} columns and {counted(entries, 'entry', 'entries')}"
    require_memory(
        BYTES_PER_NAME * (rows + columns) + BYTES_PER_ENTRY * entries,
        f"{name}, with {size},",
        ["check the size that it declares, or leave out its empty rows and columns"],
    )
