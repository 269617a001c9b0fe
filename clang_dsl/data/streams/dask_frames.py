"""Dask frames. Dask schedules the work, and only a sample of the rows leaves the workers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.errors import CdotError


def is_dask(value: object) -> bool:
    return hasattr(value, "map_partitions") and hasattr(value, "columns")


def survey(frame: Any, head_rows: int) -> tuple[list[int], Any]:
    """The length of each partition, and the first rows."""
    lengths = frame.map_partitions(len).compute().tolist()
    if not any(lengths):
        raise CdotError("the Dask frame has no rows")
    first = next(filter(None, lengths))
    return lengths, rows_at(frame, lengths, np.arange(min(head_rows, first)))


def rows_at(frame: Any, lengths: Sequence[int], rows: Ints) -> Any:
    """These rows, counted through all the partitions, as a pandas frame."""
    import dask
    import pandas

    starts = np.cumsum([0, *lengths])
    shares = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    picks = [
        dask.delayed(pandas.DataFrame.take)(part, share - start)
        for part, share, start in zip(frame.to_delayed(), shares, starts, strict=False)
        if len(share)
    ]
    # An index without a name starts again in each partition, so it names no row.
    return pandas.concat(dask.compute(*picks), ignore_index=frame.index.name is None)
