"""Several columns that together name a thing, such as a name and its address."""

from __future__ import annotations

from clang_dsl.data.payloads import Records
from clang_dsl.data.readers.infer.categories import is_category
from clang_dsl.data.readers.sheet.cells import Holds, text_column
from clang_dsl.data.readers.sheet.sheet import Sheet


def are_records(sheet: Sheet) -> bool:
    """Whether `columns=` starts with free text, and holds more text than numbers, all whole."""
    chosen, patterns = sheet.named_by("columns"), sheet.request.option("columns") or ()
    if len(chosen) < 2 or sheet.named_by("categorical") or any("*" in it for it in patterns):
        return False
    contents = [sheet.content(column) for column in chosen]
    numbers = [it.values for it in contents if it.holds is Holds.NUMBERS]
    if contents[0].holds is not Holds.TEXT or 2 * len(numbers) >= len(chosen):
        return False
    if any((it % 1 > 0).any() for it in numbers):
        return False
    words = [column for column in chosen if sheet.content(column).holds is Holds.TEXT]
    return any(_is_free_text(sheet, column) for column in words)


def _is_free_text(sheet: Sheet, column: int) -> bool:
    """In a short table, a few copies make any column look like a category."""
    if not is_category(sheet, column):
        return True
    spellings = sheet.distinct(column)
    return 2 * len(spellings) > sheet.n and 2 * sum(" " in it for it in spellings) > len(spellings)


def records_in(sheet: Sheet, columns: list[int]) -> Records:
    cells = {sheet.names[it]: text_column(sheet.text(it), sheet.spelling) for it in columns}
    return Records.of({name: [it or "" for it in own.tolist()] for name, own in cells.items()})
