"""Numbers such as -999 that stand for a gap, and would otherwise make a cluster of their own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from clang_dsl.core.arrays import Bools, Floats
from clang_dsl.data.columns import as_text
from clang_dsl.data.readers.sheet.numerals import is_number
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.errors import counted

_NINES = [float("9" * digits + end) for digits in range(2, 10) for end in ("", ".9", ".99", ".999")]
_NEIGHBOURS = [10**digits - step for digits in (2, 3, 4, 5) for step in (2, 3)]  # 98: "don't know"
_REPEATED = [digit * ones for digit in (7, 8) for ones in (11, 111, 1111)]
_USUAL = np.array([*_NINES, *_NEIGHBOURS, *_REPEATED])
SENTINELS = np.r_[_USUAL, -_USUAL, -9, -8, -7, -999.25, -32768, -32767, -(2**31), 1e20, -1e20]
#: Rasters and netCDF fill gaps with the ends of a float's range, printed to any number of digits.
FILLS = (1e30, 9.969e36, 3.403e38, 1.797e308)
#: How far from the rest, in widths of the rest. A lone high value may well be real.
FAR, FAR_ALONE = 3, 10
LEAST_ROWS, LEAST_ROWS_ALONE = 10, 20  # before a high value is more than an outlier typed by hand
WIDE = 100  # among so many columns, one has a high 99 by chance
FOLDED_CELLS = 4096


def refuse(sheet: Sheet, columns: Sequence[int], block: Floats) -> None:
    """`block` holds these `columns`. An empty `na=` says that every number is real."""
    given = sheet.request.option("na")
    if not block.size or (given is not None and not len(given)):
        return
    lows, highs = _extremes(block)
    has_high = _are_sentinels(highs) & (len(columns) <= WIDE or highs == highs.max())
    has_high &= not any(map(is_number, sheet.spelling.na))  # the user has thought of them
    suspects = np.flatnonzero(((lows < 0) & _are_sentinels(lows)) | has_high).tolist()
    found = [(p, value) for p in suspects for value in _far_values(block[:, p], has_high[p])]
    if not found:
        return
    place, value = found[0]
    rows = np.flatnonzero(block[:, place] == value)
    listed = [*map(_quoted, given or ()), *dict.fromkeys(as_text(value) for _, value in found)]
    raise sheet.error(
        int(rows[0]),
        columns[place],
        f"{as_text(value)} (in {counted(len(rows), 'row')}) is far from the other values,"
        " so it may stand for a gap",
        [f"if it does, add na=[{', '.join(listed)}]", "if every number is real, add na=[]"],
    )


def _far_values(column: Floats, may_be_high: bool) -> Iterator[float]:
    values, counts = np.unique(column[column == column], return_counts=True)
    is_suspect = np.isin(values, SENTINELS) | _are_fills(values)
    rest, rows = values[~is_suspect], counts.sum()
    if len(rest) < 2:
        return
    low, high = rest[0], rest[-1]
    is_sparse = 2 * counts[values == 0].sum() > rows  # counts of rare things have long tails
    for value, count in zip(values[is_suspect].tolist(), counts[is_suspect], strict=True):
        if value < min(low, 0):
            is_far = low - value > FAR * (high - low) or low >= 0
            if is_far and (value <= -99 or (count > 1 and rows >= LEAST_ROWS)):
                yield value
        elif may_be_high and value > 0 and not is_sparse:
            far, least = (FAR, LEAST_ROWS) if count > 1 else (FAR_ALONE, LEAST_ROWS_ALONE)
            if value - high > far * (high - low) and value > 2 * high and rows >= least:
                yield value


def _are_sentinels(values: Floats) -> Bools:
    """`np.isin` would import `numpy.ma`, which is a thirtieth of a small job."""
    known = set(SENTINELS.tolist())
    return np.array([value in known for value in values.tolist()], bool) | _are_fills(values)


def _are_fills(values: Floats) -> Bools:
    return np.any([abs(abs(values) / fill - 1) < 0.001 for fill in FILLS], axis=0)


def _extremes(block: Floats) -> tuple[Floats, Floats]:
    """Each column's least and greatest. numpy is slow on short rows, so they are joined first."""
    width = block.shape[1]
    joined = FOLDED_CELLS // width + 1
    end = len(block) - len(block) % joined
    long_rows = block[:end].reshape(-1, joined * width)
    low, high = (
        pick.reduce(np.r_[pick.reduce(long_rows, initial=np.nan).reshape(-1, width), block[end:]])
        for pick in (np.fmin, np.fmax)
    )
    return low, high


def _quoted(gap: object) -> str:
    return as_text(gap) if is_number(as_text(gap)) else f'"{gap}"'
