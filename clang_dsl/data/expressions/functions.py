"""The functions that `catalog.functions` declares."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import reduce

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, gaps
from clang_dsl.data.expressions.operands import each
from clang_dsl.errors import CdotError


def _round(values: Floats, digits: Floats | int = 0) -> Floats:
    return np.round(values, max(-300, min(_whole(digits, "round's digits"), 300)))


def _matches(values: Column, pattern: Column) -> Column:
    try:
        found = each(
            lambda text, it: bool(re.search(it, text)), *_texts(values, pattern), gap=False
        )
    except (re.error, OverflowError, RecursionError) as error:
        raise CdotError(f"the pattern is not a regular expression: {error}") from None
    return found.astype(bool)


def _part(values: Column, separator: Column, place: Column) -> Column:
    number = _whole(place, "the last argument of part")
    if number == 0:
        raise CdotError("part counts from 1, or back from -1")
    index = number - 1 if number > 0 else number

    def piece(text: str, mark: str) -> str | None:
        pieces = text.split(mark) if mark else text
        return pieces[index] if -len(pieces) <= index < len(pieces) else None

    return each(piece, *_texts(values, separator))


def _texts(*values: Column) -> list[Column]:
    return [each(lambda cell: as_text(cell) if cell == cell else None, value) for value in values]


def _whole(value: Column | int, what: str) -> int:
    array = np.asarray(value)
    if array.size != 1 or array.dtype == object or array % 1 != 0:
        raise CdotError(f"{what} must be one whole number")
    return int(array.item())


ON_NUMBERS: dict[str, Callable[..., Column]] = {
    "abs": np.abs,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "round": _round,
    "floor": np.floor,
    "ceil": np.ceil,
    "min": lambda *values: reduce(np.fmin, values),
    "max": lambda *values: reduce(np.fmax, values),
}
ON_ANYTHING: dict[str, Callable[..., Column]] = {
    "lower": lambda value: each(str.lower, *_texts(value)),
    "upper": lambda value: each(str.upper, *_texts(value)),
    "len": lambda value: each(len, *_texts(value), gap=np.nan).astype(float),
    "matches": _matches,
    "part": _part,
    "missing": gaps,
}
AGGREGATES: dict[str, Callable[[Floats], float]] = {
    "min": np.min,
    "max": np.max,
    "mean": np.mean,
    "median": np.median,
    "sum": np.sum,
}


def aggregate(name: str, values: Floats, groups: Ints, count: int) -> Floats:
    """One figure for each of `count` groups, skipping gaps."""
    known = np.flatnonzero(~np.isnan(values))
    known = known[np.argsort(groups[known], kind="stable")]
    parts = np.split(values[known], np.cumsum(np.bincount(groups[known], minlength=count))[:-1])
    return np.array([AGGREGATES[name](part) if len(part) else np.nan for part in parts])
