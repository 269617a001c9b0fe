"""An expression's values: arrays of numbers, of text, or of truth. One value is a 0-d array."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Bools, Floats
from clang_dsl.data.dataset import Column, gaps, is_text
from clang_dsl.errors import CdotError

YES = frozenset({"true", "yes"})
NO = frozenset({"false", "no"})


def operand(value: Any) -> Column:
    # numpy would keep a whole number beyond 64 bits as an object, which here means text.
    value = float(value) if type(value) is int else value
    array = np.asarray(value, dtype=object if isinstance(value, str) else None)
    return array if array.dtype.kind in "Ob" else array.astype(float, copy=False)


def numbers(value: Column, spelled: str) -> Floats:
    if not is_text(value):
        return value.astype(float, copy=False)
    if not _is_yes_or_no(value):
        raise CdotError(f"{spelled} is text, and a number is needed here")
    return np.where(gaps(value), np.nan, truths(value, spelled))


def truths(value: Column, spelled: str) -> Bools:
    """A gap is false."""
    if not is_text(value):
        return np.nan_to_num(value) != 0
    if not _is_yes_or_no(value):
        hint = f'compare it with something: {spelled} == "…"'
        raise CdotError(f"{spelled} is text, and a condition is needed here", hints=[hint])
    return each(lambda text: text.lower() in YES, value, gap=False).astype(bool)


def each(function: Callable[..., object], *values: Column, gap: object = None) -> Column:
    """Apply a function of single values; where any is a missing text, the answer is `gap`."""
    apply = np.frompyfunc(lambda *cells: gap if None in cells else function(*cells), len(values), 1)
    with np.errstate(invalid="ignore"):
        return np.asarray(apply(*values), dtype=object)


def _is_yes_or_no(value: Column) -> bool:
    return all(cell is None or cell.lower() in YES | NO for cell in set(value.ravel().tolist()))
