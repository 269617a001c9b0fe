"""Columns that hold numbers and yet measure nothing: codes, dates and places on a genome."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.readers import vocabulary
from clang_dsl.data.readers.sheet.sheet import Sheet

LEAST_PHONE = 1e6  # a smaller number under "phone" counts calls, or says yes or no
LEAST_DAY = 3654  # 1910, as spreadsheets count
RECENT_DAYS = (32_874, 51_136)  # 1990 to 2039
UNIX_TIMES = [
    (9e8 * 1000**step, 2.2e9 * 1000**step) for step in range(4)
]  # 1998 to 2039, in s to ns
LEAST_DATES = 5  # before numbers like 20240131 are no coincidence


def is_code(sheet: Sheet, column: int) -> bool:
    """A postal code, an account number or a phone number."""
    name, values = sheet.names[column], sheet.content(column).values
    is_phone = vocabulary.names_phone(name)
    if not (is_phone or vocabulary.names_code(name)):
        return False
    if values.dtype == object:
        return True
    return not (values % 1 > 0).any() and not (is_phone and (values < LEAST_PHONE).mean() > 0.05)


def is_date(sheet: Sheet, column: int) -> bool:
    """A date that was saved as a count of days or seconds, or as 20240131."""
    values = sheet.content(column).values
    if values.dtype == object or values[0] < LEAST_DAY:
        return False
    values = values[~np.isnan(values)]
    least, most = values.min(), values.max()
    words = set(vocabulary.words(sheet.names[column]))
    if words & vocabulary.MOMENTS and not words & vocabulary.SPANS:
        return bool(least >= LEAST_DAY)
    if words & vocabulary.TIMES and any(a < least and most < b for a, b in UNIX_TIMES):
        return True
    if words & vocabulary.EVENTS and RECENT_DAYS[0] < least and most < RECENT_DAYS[1]:
        return True
    return 1900e4 < least < most < 2100e4 and _are_calendar_days(values)


def genome_places(sheet: Sheet) -> list[int]:
    """The columns that say where each gene is, as beside the counts of featureCounts."""
    names = [name.lower() for name in sheet.names]
    if not {"start", "end"} <= set(names) or vocabulary.CHROMOSOMES.isdisjoint(names):
        return []
    return [column for column, name in enumerate(names) if name in vocabulary.GENOME_PLACES]


def _are_calendar_days(values: Floats) -> bool:
    months, days = np.divmod(values % 10_000, 100)
    valid = np.isin(months, range(1, 13)) & np.isin(days, range(1, 32))
    return len(values) >= LEAST_DATES and bool(valid.all())
