"""Columns that hold numbers and yet measure nothing: codes, dates, years and places on a genome."""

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
YEARS, RECENT_YEARS = (1400, 2100), (1900, 2040)  # under a name that says so, and under none
LEAST_DATES = 5  # before numbers like 20240131 are no coincidence


def is_code(sheet: Sheet, column: int) -> bool:
    """A postal code, an account number or a phone number."""
    name, values = sheet.names[column], sheet.content(column).values
    is_phone = vocabulary.names_phone(name)
    if vocabulary.squeezed(name) in vocabulary.OWNERS and values.dtype != object:
        return _are_whole(values) and np.nanmax(values) > 1  # 0 and 1 say whether it is one
    if not (is_phone or vocabulary.names_code(name)):
        return False
    if values.dtype == object:
        return True
    return _are_whole(values) and not (is_phone and (values < LEAST_PHONE).mean() > 0.05)


def is_date(sheet: Sheet, column: int) -> bool:
    """A date that was saved as a count of days or seconds, or as 20240131; or its month."""
    values = sheet.content(column).values
    name = vocabulary.squeezed(sheet.names[column])
    if name == "day" and "month" in map(str.lower, sheet.names):
        name = "dayofmonth"
    if last := vocabulary.CALENDAR.get(name):
        return _are_whole(values) and np.nanmax(values) <= last and sheet.width > 1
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


def is_year(sheet: Sheet, column: int) -> bool:
    name, values = sheet.names[column], sheet.content(column).values
    if sheet.header is None:
        is_file = sheet.line is not None and sheet.n >= LEAST_DATES
        return is_file and _are_whole(values[:1]) and _are_among(values, RECENT_YEARS)
    if vocabulary.squeezed(name) in ("year", "yr", "modelyear", "birthyear"):
        return _are_whole(values)  # also 74 for 1974
    is_amount = "per" in vocabulary.words(name)
    if is_amount or not vocabulary.names_year(name) or values.dtype == object:
        return False
    return _are_among(values[values > 0], YEARS)  # 0 or -1 stands for "never"


def _are_among(values: Floats, years: tuple[int, int]) -> bool:
    outside = values[:1].size == 0 or values[0] < years[0] or values[0] > years[1]
    return not (outside or ((values < years[0]) | (values > years[1])).any()) and _are_whole(values)


def _are_whole(values: Floats) -> bool:
    return values.dtype != object and not (values % 1 > 0).any()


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
