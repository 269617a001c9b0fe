"""Columns to CSV or TSV.

Cells are laid out in arrays of four-byte words, padded with a byte that UTF-8 never uses, and
the padding is then dropped. That spares making a Python string of each number.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.threads import parallel_map, slices
from clang_dsl.data.dataset import Column, is_text
from clang_dsl.data.formulas import TRIGGERS, guarded
from clang_dsl.progress import track

PAD = 0xFF
CELLS_AT_ONCE = 100_000  # few enough to stay in the cache
LEAST_ROWS = 64
PARTS_AT_ONCE = 32
MOST_PADDED_BYTES = 1 << 25
PLACES = (0, 3, 7, 11)  # decimals that fill whole words, with the point
EXACT = 1e15  # up to here, a float keeps every digit


class Digits(NamedTuple):
    """Words of text, looked up by the number that they spell."""

    inner: Ints  # 0042
    leading: Ints  # 42, and nothing for 0
    units: Ints  # 42, and 0 for 0
    trailing: Ints  # 4200 as 42
    point: Ints  # .420
    last_point: Ints  # .42, and nothing for 0


def write_table(columns: Mapping[str, Column], file: BinaryIO, separator: str) -> None:
    """Numbers read back exactly, gaps are empty, and no text can run as a formula."""
    file.write(separator.join(_escaped(list(columns), separator)).encode(errors="replace"))
    arrays = list(columns.values())
    parts = slices(len(arrays[0]), max(LEAST_ROWS, CELLS_AT_ONCE // len(arrays)))

    def rows(part: slice) -> bytes:
        return _rows([array[part] for array in arrays], separator)

    for batch in track("writing the table", slices(len(parts), PARTS_AT_ONCE)):
        file.writelines(parallel_map(rows, parts[batch]))
    file.write(b"\n")


def _rows(columns: Sequence[Column], separator: str) -> bytes:
    """Each row starts with a line break, and each later cell with the separator."""
    n = len(columns[0])
    cells = [_escaped(c.tolist(), separator) if is_text(c) else c for c in columns]
    padded = n * sum(max(map(len, c)) for c in cells if isinstance(c, list))
    if padded > MOST_PADDED_BYTES and n > 1:
        halves = (slice(n // 2), slice(n // 2, n))
        return b"".join(_rows([column[half] for column in columns], separator) for half in halves)
    words = np.hstack(list(_words(cells, separator)))
    words.view(np.uint8)[:, 0] = ord("\n")
    return words.tobytes().translate(None, bytes([PAD]))


def _words(columns: Sequence[Any], separator: str) -> Iterator[Ints]:
    """Each of `columns` is a list of escaped texts, or an array of numbers."""
    for textual, group in groupby(columns, lambda column: isinstance(column, list)):
        run = list(group)
        if textual:
            yield from (_text_words(cells, separator) for cells in run)
            continue
        numbers = np.array(run, dtype=float)
        places = _places(numbers)
        for count, members in groupby(range(len(run)), places.__getitem__):
            alike = list(members)
            if count < 0:
                yield from (_text_words(_spelled(run[c]), separator) for c in alike)
            else:
                yield _decimal_words(numbers[alike[0] : alike[-1] + 1], count, separator)


def _escaped(cells: list[str | None], separator: str) -> list[str]:
    plain = [cell or "" for cell in cells]
    special = re.compile(f'["\r\n{re.escape(separator)},;\t]')  # spreadsheets split on any of these
    starts = {cell[:1] for cell in plain}
    if starts.isdisjoint([*TRIGGERS, "'"]) and not special.search("".join(plain)):
        return plain
    return [
        '"{}"'.format(cell.replace('"', '""')) if special.search(cell) else cell
        for cell in map(guarded, plain)
    ]


def _spelled(numbers: Column) -> list[str]:
    return [repr(x).removesuffix(".0") if x == x else "" for x in numbers.tolist()]


def _text_words(cells: Sequence[str], separator: str) -> Ints:
    text = separator + separator.join(cells)
    sized = cells if text.isascii() else [cell.encode(errors="replace") for cell in cells]
    lengths = np.fromiter(map(len, sized), np.intp, len(cells)) + 1
    padded = np.full((len(cells), (lengths.max() + 3) // 4 * 4), PAD, np.uint8)
    filled = np.arange(padded.shape[1]) < lengths[:, None]
    padded[filled] = np.frombuffer(text.encode(errors="replace"), np.uint8)
    return padded.view(np.uint32)


def _places(columns: Floats) -> list[int]:
    """For each column, decimals that spell all its numbers exactly; -1 if it takes too many."""
    places = np.full(len(columns), -1)
    sizes = np.abs(columns)
    sizes[np.isnan(sizes)] = 0
    largest = sizes.max(axis=1)

    def exact(numbers: Floats, scale: float) -> Column:
        return (np.rint(numbers * scale) / scale == numbers).all(axis=1)

    for count in PLACES:
        open_ = np.flatnonzero((places < 0) & (largest < EXACT / 10**count))
        open_ = open_[exact(sizes[open_, :16], 10.0**count)]  # most fail at once
        places[open_[exact(sizes[open_], 10.0**count)]] = count
    return places.tolist()


def _decimal_words(columns: Floats, places: int, separator: str) -> Ints:
    """Columns of numbers as rows of words: separator and sign, whole part, then decimals."""
    digits, absent = _digits(), np.isnan(columns)
    scaled = np.rint(np.abs(columns) * 10.0**places)
    scaled[absent] = 0
    whole, fraction = _cut(scaled.astype(np.int64), 10**places)
    words = []
    ended = np.ones(columns.shape, bool)  # whether only zeros follow
    for remaining in range(places, 0, -4):
        if remaining > 3:
            fraction, group = _cut(fraction, 10_000)
            words.append(np.where(ended, digits.trailing[group], digits.inner[group]))
            ended &= group == 0
        else:
            words.append(np.where(ended, digits.last_point[fraction], digits.point[fraction]))
    first = digits.units
    while whole.max() >= 100:
        whole, group = _cut(whole, 10_000)
        words.append(np.where(whole == 0, first[group], digits.inner[group]))
        first = digits.leading
    words.append(first[whole])  # at most two digits, which leaves room for the separator and sign
    cells = np.empty((*columns.T.shape, len(words)), np.uint32)
    for place, word in enumerate(reversed(words)):
        word[absent] = 0xFFFFFFFF
        cells[:, :, place] = word.T
    characters = cells.view(np.uint8)
    characters[:, :, 0] = ord(separator)
    characters[:, :, 1] = (PAD - (columns < 0) * np.uint8(PAD - ord("-"))).T
    return cells.reshape(len(cells), -1)


def _cut(numbers: Ints, divisor: int) -> tuple[Ints, Ints]:
    """numpy's own divmod is several times slower."""
    quotient = numbers // divisor
    return quotient, numbers - quotient * divisor


@cache
def _digits() -> Digits:
    figures = np.arange(10_000)[:, None] // [1000, 100, 10, 1] % 10
    inner = (figures + ord("0")).astype(np.uint8)
    begun, unfinished = figures.cumsum(axis=1) > 0, figures[:, ::-1].cumsum(axis=1)[:, ::-1] > 0
    point = inner[:1000].copy()
    point[:, 0] = ord(".")
    tables = (
        inner,
        np.where(begun, inner, PAD),
        np.where(begun | [False, False, False, True], inner, PAD),
        np.where(unfinished, inner, PAD),
        point,
        np.where(unfinished[:1000], point, PAD),
    )
    return Digits(*(np.ascontiguousarray(table).view(np.uint32).ravel() for table in tables))
