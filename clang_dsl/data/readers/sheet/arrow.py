"""Arrow's columns as numpy's. Arrow's own `to_numpy` would import pandas."""

from __future__ import annotations

from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats

BATCH_ROWS = 16384  # few enough to stay in the cache


def float_block(table: Any, out: Floats | None = None) -> Floats:
    """A table of numeric columns as one row-major block, with NaN for a gap."""
    block = np.empty((table.num_rows, table.num_columns)) if out is None else out
    start = 0
    for batch in table.to_batches(BATCH_ROWS) if table.num_columns else ():
        if batch.num_rows:
            block[start : start + batch.num_rows] = batch.to_tensor(null_to_nan=True).to_numpy()
            start += batch.num_rows
    return block
