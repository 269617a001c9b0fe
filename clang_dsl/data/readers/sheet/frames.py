"""Python's own tables as sheets: data frames, arrays, records and dictionaries of columns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.threads import parallel_map, slices
from clang_dsl.data.columns import as_text
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Cells, Sheet
from clang_dsl.errors import CdotError
from clang_dsl.limits import NESTING

Named = Iterator[tuple[str, Cells]]
EXACT = 2**53  # whole numbers beyond this do not survive as floats
COPIED_AT_ONCE = 1 << 22  # cells; the cores share the cost of clearing a large copy's pages


def to_sheet(value: Any, request: Request) -> Sheet:
    package = type(value).__module__.partition(".")[0]
    if package == "pandas" and hasattr(value, "iloc"):
        frame = value.to_frame(value.name or "value") if value.ndim == 1 else value
        return _sheet(_from_pandas(frame), request, indexed=_has_index(frame))
    if package == "polars" and hasattr(value, "to_arrow"):
        value = (value.to_frame() if hasattr(value, "to_frame") else value).to_arrow()
    if hasattr(value, "__arrow_c_stream__") and hasattr(value, "schema"):
        index = (getattr(value.schema, "pandas_metadata", None) or {}).get("index_columns", [])
        key = index[0] if len(index) == 1 and index[0] in value.schema.names else None
        return _sheet(_from_arrow(value, key), request, indexed=key is not None)
    if isinstance(value, Mapping):
        return _sheet((c for name, v in value.items() for c in _column(str(name), v)), request)
    if hasattr(value, "__array__"):
        return _from_array(np.ma.asarray(value), request)
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return _from_items(value, request)
    raise CdotError(
        f"{request.name} is of the type {type(value).__name__}, which is not data",
        hints=[
            "pass a data frame, an array, a list, a dict of columns, a sparse matrix or a graph"
        ],
    )


def _sheet(
    columns: Iterable[tuple[str, Cells]],
    request: Request,
    named: bool = True,
    indexed: bool = False,
) -> Sheet:
    pairs = list(columns)
    for name, cells in pairs:
        if len(cells) != len(pairs[0][1]):
            first = f"{pairs[0][0]} has {len(pairs[0][1]):,}"
            raise CdotError(f"{request.name}: the column {name} has {len(cells):,} values; {first}")
    header = [name.strip() for name, _ in pairs] if named else None
    return Sheet(request, header, [cells for _, cells in pairs], indexed=indexed)


def _from_pandas(frame: Any) -> Named:
    if _has_index(frame):
        yield as_text(frame.index.name), [_label(key) for key in frame.index.tolist()]
    for name, series in frame.items():
        if series.dtype.kind not in "iuf" or not isinstance(series.dtype, np.dtype):
            series = series.astype(object).where(series.notna(), None)
        yield from _column(_label(name), series.to_numpy())


def _has_index(frame: Any) -> bool:
    """Whether the index says more than 0, 1, 2…"""
    index = frame.index
    counting = index.dtype.kind == "i" and np.array_equal(index, np.arange(len(index)))
    return index.name is not None or not counting


def _label(key: object) -> str:
    return " ".join(map(as_text, key)).strip() if isinstance(key, tuple) else as_text(key)


def _from_arrow(source: Any, key: str | None) -> Named:
    """`key` is the column that was the index of a pandas frame."""
    import pyarrow as pa

    from clang_dsl.data.readers.sheet.arrow import float_block

    table = pa.table(source)
    types, names = table.schema.types, table.column_names
    floats = (pa.float32(), pa.float64())
    numeric = [c for c, type_ in enumerate(types) if type_ in floats or pa.types.is_integer(type_)]
    numbers: dict[int, Floats] = dict(
        zip(numeric, float_block(table.select(numeric)).T, strict=True)
    )
    if key is not None:
        name = "" if key.startswith("__index") else key
        yield name, list(map(as_text, table.column(key).to_pylist()))
    for column, name in enumerate(names):
        if name == key:
            continue
        if column in numbers and not (
            pa.types.is_integer(types[column]) and _is_huge(numbers[column])
        ):
            yield name, numbers[column]
        else:
            yield from _column(name, table.column(column).to_pylist())


def _from_array(array: Any, request: Request) -> Sheet:
    if array.dtype.names:
        return to_sheet({name: array[name] for name in array.dtype.names}, request)
    if array.ndim not in (1, 2) or array.dtype.kind == "c":
        raise CdotError(
            f"{request.name} is an array of {array.dtype} with the shape {array.shape}",
            hints=["an array holds real numbers, with a row for each object"],
        )
    if array.dtype.kind not in "biuf":
        return _from_items(array.tolist(), request)
    block = np.empty((len(array), array.shape[1] if array.ndim == 2 else 1))
    given = np.asarray(array.data).reshape(block.shape)
    # A copy: the caller's array is never changed.
    parts = slices(len(block), COPIED_AT_ONCE // max(block.shape[1], 1))
    parallel_map(lambda rows: np.copyto(block[rows], given[rows]), parts)
    if np.ma.is_masked(array):
        block[array.mask.reshape(block.shape)] = np.nan
    return Sheet(request, None, list(block.T))


def _from_items(items: Sequence[Any], request: Request) -> Sheet:
    if items and all(isinstance(item, Mapping) for item in items):
        return _sheet(_fields("", items, 0), request)
    if not items or not all(map(is_list, items)):
        return _sheet(_column("", items), request, named=False)
    for row, item in enumerate(items):
        if len(item) != len(items[0]):
            lengths = f"{len(item):,} values, and the first has {len(items[0]):,}"
            raise CdotError(f"{request.name}: row {row + 1} has {lengths}")
    headed = len(items) > 1 and all(isinstance(cell, str) for cell in items[0])
    headed = headed and not all(isinstance(cell, str) for cell in items[1])
    names = items[0] if headed else [""] * len(items[0])
    columns = zip(names, zip(*items[headed:], strict=True), strict=True)
    return _sheet((c for name, cells in columns for c in _column(name, cells)), request, headed)


def _fields(prefix: str, records: Sequence[Mapping[Any, Any] | None], depth: int) -> Named:
    for key in dict.fromkeys(key for record in records for key in record or ()):
        values = [record.get(key) if record else None for record in records]
        yield from _column(f"{prefix}{key}", values, depth + 1)


def _column(name: str, values: Any, depth: int = 0) -> Named:
    """One column; or several, if each value is a record or a vector."""
    if depth > NESTING:
        raise CdotError(f"records are nested more than {NESTING} deep")
    if not (is_list(values) or hasattr(values, "__array__")):
        raise CdotError(f"the column {name} is of the type {type(values).__name__}, not a list")
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        exact = array.dtype.kind == "f" or (array.dtype.kind in "iu" and not _is_huge(array))
        if array.ndim == 1 and exact:
            yield name, array.astype(float)
            return
        values = list(array) if array.dtype.kind in "mM" else np.atleast_1d(array).tolist()
    present = [value for value in values if value is not None]
    types = set(map(type, present))
    if types <= {float} or (types <= {int, float} and all(abs(v) < EXACT for v in present)):
        yield name, np.array(values, dtype=float)
    elif all(issubclass(type_, Mapping) for type_ in types):
        yield from _fields(f"{name}.", values, depth)
    elif _are_vectors(present):
        for place in range(len(present[0])):
            parts = [None if value is None else value[place] for value in values]
            yield from _column(f"{name}_{place + 1}", parts, depth + 1)
    else:
        yield name, [as_text(value, exact=True).strip() for value in values]


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def _are_vectors(values: Sequence[Any]) -> bool:
    if not all(map(is_list, values)) or len(set(map(len, values))) != 1 or not len(values[0]):
        return False
    return isinstance(values[0][0], int | float | np.number)


def _is_huge(numbers: Any) -> bool:
    return bool((np.abs(numbers) >= EXACT).any())
