"""Which columns name or count the rows."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np

from clang_dsl.data.dataset import Column, texts
from clang_dsl.data.readers import vocabulary
from clang_dsl.data.readers.infer.codes import is_code, is_year
from clang_dsl.data.readers.sheet.cells import Holds
from clang_dsl.data.readers.sheet.sheet import Declared, Sheet

MOSTLY = 0.75  # of the names in an id column are distinct
LONGEST_NAME = 100  # characters, on average
#: Rows needed before 1, 2, 3… is no coincidence: in the first column, and elsewhere or shuffled.
FIRST_COUNTER, ANY_COUNTER = 5, 12
LEAST_SERIAL, LEAST_YEAR = 100, 1000  # a run that starts lower may be ages or scores
SAVED = r"cluster|order|medoid|canonical|silhouette|unusual|cluster_name|stability|membership_\d+"


def find_id(sheet: Sheet, taken: Collection[int] = ()) -> int | None:
    """The column that names the rows. Those in `taken` have another use."""
    given = sheet.request.option("id")
    if given is not None:
        return None if given == "none" and given not in sheet.names else sheet.find(given)
    measured = {name for name, role in sheet.declared.items() if role is not Declared.REMARK}
    free = [c for c, name in enumerate(sheet.names) if c not in taken and name not in measured]
    if 0 in free and sheet.has_index and not (sheet.has_blank_corner and _is_serial(sheet, 0)):
        return 0  # but mere row numbers give way to a column of names
    if 0 in free and sheet.names[0].lower() == "id":
        return 0
    candidates = [(rank, column) for column in free if (rank := _rank(sheet, column)) is not None]
    return min(candidates)[1] if candidates else None


def ids_in(sheet: Sheet, column: int) -> Column:
    """A row with no name is called by its number."""
    names = sheet.text(column)
    return texts(
        names if all(names) else [name or f"row {row}" for row, name in enumerate(names, 1)]
    )


def identifies(sheet: Sheet, column: int) -> bool:
    """Whether a column of numbers names or counts things, and so measures nothing."""
    values = sheet.content(column).values
    if values.dtype == object or values[0] % 1 > 0:
        return False
    name, word = sheet.names[column], vocabulary.last_word(sheet.names[column])
    if word in vocabulary.KEYS or (column == 0 and sheet.has_index):
        return not (values % 1 > 0).any()
    if word in vocabulary.SERIALS or (column == 0 and word.endswith("id")):
        ordered = (np.diff(values) > 0).all()
        if _is_serial(sheet, column) and (ordered or (column == 0 and word in vocabulary.SERIALS)):
            return column == 0 or sheet.n >= FIRST_COUNTER
    bare_array = sheet.header is None and sheet.line is None
    if bare_array or sheet.width == 1 or vocabulary.is_coordinate(name):
        return False
    return _counts(sheet, column)


def is_key(sheet: Sheet, column: int) -> bool:
    return vocabulary.last_word(sheet.names[column]) in vocabulary.KEYS


def is_label(sheet: Sheet, column: int) -> bool:
    return vocabulary.last_word(sheet.names[column]) in vocabulary.LABELS


def saved_columns(sheet: Sheet) -> set[int]:
    """What cdot added, if it saved this table."""
    names = sheet.names
    if names[0] != "id" or not {"cluster", "order"} <= set(names):
        return set()
    return {column for column, name in enumerate(names) if re.fullmatch(SAVED, name)}


def _rank(sheet: Sheet, column: int) -> int | None:
    """How good an id the column makes: the lower the better, and None for not at all."""
    content = sheet.content(column)
    if content.holds is Holds.NUMBERS:
        if not (
            identifies(sheet, column) or (column == 0 and (is_code(sheet, 0) or is_year(sheet, 0)))
        ):
            return None
        if is_key(sheet, column):
            return 1 if _distinct_share(sheet, column) >= (MOSTLY if column == 0 else 1) else None
        return 4 if column == 0 and _distinct_share(sheet, column) >= MOSTLY else None
    if content.holds in (Holds.NOTHING, Holds.FLAGS):
        return None
    word = vocabulary.last_word(sheet.names[column])
    if content.holds is Holds.FAULT and word not in vocabulary.LABELS | vocabulary.SERIALS:
        return None
    first = column == int(sheet.has_index)
    needed = 0.5 if first and word in ("name", "gene", "id") else MOSTLY if first else 1
    if _distinct_share(sheet, column) < needed or _is_long(sheet, column):
        return None
    if first and content.holds is not Holds.DATES:
        return 0
    if word in vocabulary.KEYS:
        return 1
    if first or word in vocabulary.LABELS:
        return 2
    if content.holds is Holds.TEXT and sheet.n >= FIRST_COUNTER:
        return 3
    return 5 if content.holds is Holds.TEXT else None


def _distinct_share(sheet: Sheet, column: int) -> float:
    values = sheet.content(column).values
    distinct = sheet.distinct(column) if values.dtype == object else set(values.tolist())
    return (len(distinct) - ("" in distinct)) / sheet.n


def _is_long(sheet: Sheet, column: int) -> bool:
    sample = sheet.text(column)[:100]
    return sum(map(len, sample)) > LONGEST_NAME * len(sample)


def _is_serial(sheet: Sheet, column: int) -> bool:
    """Distinct whole numbers."""
    values = sheet.content(column).values
    if values.dtype == object or not np.isfinite(values).all() or (values % 1).any():
        return False
    return bool(np.diff(np.sort(values)).all())


def _counts(sheet: Sheet, column: int) -> bool:
    """Whether the numbers run through a range, each one once."""
    values, n = sheet.content(column).values, sheet.n
    points = sheet.header is None and sheet.width == 2  # x and y, as typed by hand
    if (
        n < (ANY_COUNTER if column or points else FIRST_COUNTER)
        or not 0 < abs(values[1] - values[0]) < n
    ):
        return False
    if np.ptp(values) != n - 1 or not _is_serial(sheet, column):
        return False
    in_order = bool((np.diff(values) == 1).all())
    if values.min() in (0, 1):
        return in_order or n >= ANY_COUNTER
    return column == 0 and values.min() >= (LEAST_SERIAL if n >= ANY_COUNTER else LEAST_YEAR)
