"""Columns of text with a few repeated values."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from clang_dsl.data.dataset import Column, texts
from clang_dsl.data.readers.sheet.cells import GAPS, Holds
from clang_dsl.data.readers.sheet.sheet import Sheet

FEW_VALUES = 12  # a long table may have more
CASES = 4  # pro plan, Pro plan, Pro Plan and PRO PLAN


def most_categories(rows: int) -> int:
    return max(FEW_VALUES, 2 * math.isqrt(rows))


def is_category(sheet: Sheet, column: int) -> bool:
    content = sheet.content(column)
    if content.holds is not Holds.TEXT:
        return content.holds is Holds.FLAGS
    most = most_categories(sheet.n)
    if len(set(sheet.text(column)[: 10 * CASES * most])) > CASES * most:
        return False  # without a look at the rest of a long column of names
    spellings = sheet.distinct(column) - GAPS - sheet.spelling.na
    count = len(spellings) - len(_in_other_case(spellings))
    return count <= most and _has_repeats(content.values, count)


def _has_repeats(values: Column, distinct: int) -> bool:
    present = (value for value in values if value is not None)
    return next(islice(present, distinct, None), None) is not None


def _in_other_case(spellings: Iterable[str]) -> dict[str, str]:
    """Pro and PRO are pro, if that comes first. Genotypes such as Aa and AaBb stay apart."""
    groups: dict[str, list[str]] = {}
    for spelling in spellings:
        groups.setdefault(spelling.lower(), []).append(spelling)
    return {
        other: first
        for word, (first, *others) in groups.items()
        if len(set(word)) > 1 or word in ("m", "f", "y", "n")
        if {first, *others} <= {word, word.upper(), word.title(), word.capitalize()}
        for other in others
    }


def in_one_case(sheet: Sheet, column: int, values: Column) -> Column:
    """A category, with each value in its commonest letter case."""
    if sheet.content(column).holds is not Holds.TEXT or not is_category(sheet, column):
        return values
    if not _in_other_case(sheet.distinct(column)):
        return values
    cells = values.tolist()
    usual = _in_other_case(cell for cell, _ in Counter(cells).most_common() if cell)
    for other, first in list(usual.items())[:1]:
        sheet.request.notes.append(
            f'letter case ignored in {sheet.names[column]} ("{other}" is "{first}")'
        )
    return texts([usual.get(cell, cell) for cell in cells])
