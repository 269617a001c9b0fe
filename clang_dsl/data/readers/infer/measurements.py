"""Which columns of numbers are measurements. Only those are features by default."""

from __future__ import annotations

from enum import Enum
from functools import cached_property

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.readers import vocabulary
from clang_dsl.data.readers.infer import codes, roles
from clang_dsl.data.readers.infer.categories import FEW_VALUES, most_categories
from clang_dsl.data.readers.rules import Rule, decide
from clang_dsl.data.readers.sheet.cells import Holds
from clang_dsl.data.readers.sheet.sheet import Sheet

LEAST_CLASS_SIZE = 3  # on average, before a column with no name is taken for classes
LARGEST_CLASS_NUMBER = 100
MOST_SHUFFLED_CLASSES = 3  # with more, the column may be a rating
MOST_FLAG_VALUES = 4
TOP_RATING = 10
LEAST_SHUFFLED_ROWS = 30
LEAST_ACCOUNT = 1000  # a smaller number is too likely a count
LEAST_LONE_ACCOUNT = 100_000  # where the numbers do not repeat
TOWERING = 1000  # times the other columns


class Use(Enum):
    FEATURE = "feature"
    CATEGORY = "category"
    CLASSES = "classes"  # left out, and offered as the truth
    LAST_RESORT = "last resort"  # a feature only if the table has no other numbers
    NONE = "none"


class NumberColumn:
    """A column of numbers, with the evidence that the rules ask for."""

    def __init__(self, sheet: Sheet, column: int) -> None:
        self.sheet, self.column, self.name = sheet, column, sheet.names[column]
        self.values = sheet.content(column).values
        # A Python array is taken as it is: whoever built it chose its columns.
        self.is_unnamed = sheet.header is None and sheet.line is not None

    @cached_property
    def whole(self) -> Floats:
        """The different values, in order, if all are whole numbers; else none."""
        values = self.values
        if values.dtype == object or (values[:100] % 1 > 0).any():
            return np.zeros(0)
        distinct = np.unique(values[np.isfinite(values)])
        return distinct[:0] if (distinct % 1).any() else distinct

    def has_few_values(self) -> bool:
        most = (
            most_categories(self.sheet.n) if len(vocabulary.words(self.name)) == 1 else FEW_VALUES
        )
        return 0 < len(self.whole) <= min(most, self.sheet.n - 1)

    def is_rating(self) -> bool:
        """Variety or Brand, after Price and Service and on the same short scale."""
        if vocabulary.last_word(self.name) not in vocabulary.RATED or self.column < 2:
            return False
        before = (NumberColumn(self.sheet, self.column - step).whole for step in (1, 2))
        scale = self.whole
        is_short = len(scale) > 2 and scale[-1] <= TOP_RATING
        return is_short and all(len(it) > 2 and it[-1] == scale[-1] for it in before)

    def is_named_class(self) -> bool:
        return vocabulary.names_kind(self.name, vocabulary.CLASSES) and self.has_few_values()

    def is_named_category(self) -> bool:
        """But not a count that is mostly 0, such as that of the word "sex" in texts."""
        if not (vocabulary.names_kind(self.name, vocabulary.CATEGORIES) and self.has_few_values()):
            return False
        return len(self.whole) <= MOST_FLAG_VALUES or (self.values == 0).mean() <= 0.5

    def is_code(self) -> bool:
        has_stray = self.sheet.content(self.column).holds is Holds.FAULT
        return codes.is_code(self.sheet, self.column) or (
            has_stray and roles.is_key(self.sheet, self.column)
        )

    def is_unnamed_class(self) -> bool:
        """First or last among richer columns: in blocks, or else last with very few values."""
        n, last = self.sheet.n, self.sheet.width - 1
        if not self.is_unnamed or self.column not in (0, last):
            return False
        count = len(self.whole)
        if not 1 < count <= n / LEAST_CLASS_SIZE or abs(self.whole).max() > LARGEST_CLASS_NUMBER:
            return False
        others = [len(np.unique(values[:1000])) for values in self._other_numbers()]
        if len(others) < 2 or np.median(others) <= count:
            return False
        is_poorest = (
            self.column == last and sum(other <= count for other in others) <= len(others) / 4
        )
        is_few = count <= MOST_SHUFFLED_CLASSES and n >= LEAST_SHUFFLED_ROWS
        return self._blocks() == count or (is_poorest and is_few)

    def is_unnamed_account(self) -> bool:
        """First, large and not round: repeated far beyond chance, or towering over the rest."""
        if not self.is_unnamed or self.column or len(self.whole) < FEW_VALUES // 2:
            return False
        numbers, others = self.whole, self._other_numbers()
        if numbers[0] < LEAST_ACCOUNT or (numbers % 5 == 0).mean() > 0.5 or len(others) < 2:
            return False
        repeats = 2 * len(numbers) <= self.sheet.n and np.ptp(numbers) > 20 * len(numbers)
        towers = max(TOWERING * max(np.nanmax(abs(v)) for v in others), LEAST_LONE_ACCOUNT)
        return bool(
            repeats
            or self._blocks() == len(numbers) <= self.sheet.n / 2
            or np.median(numbers) > towers
        )

    def _blocks(self) -> int:
        """The number of runs of equal values."""
        return 1 + int(np.count_nonzero(np.diff(self.values)))

    def _other_numbers(self) -> list[Floats]:
        columns = (self.sheet.content(c) for c in range(self.sheet.width) if c != self.column)
        return [content.values for content in columns if content.holds is Holds.NUMBERS]


NumberRule = Rule[NumberColumn, Use]
DATES: NumberRule = Rule(Use.NONE, "dates", lambda it: codes.is_date(it.sheet, it.column))
COUNTERS: NumberRule = Rule(
    Use.LAST_RESORT, "names or counts rows", lambda it: roles.identifies(it.sheet, it.column)
)
MEASUREMENTS: NumberRule = Rule(Use.FEATURE, "measurements")
RULES: list[NumberRule] = [
    Rule(Use.FEATURE, "ratings", NumberColumn.is_rating),
    Rule(Use.CLASSES, "classes", NumberColumn.is_named_class),
    Rule(Use.CATEGORY, "categories", NumberColumn.is_named_category),
    Rule(Use.NONE, "codes", NumberColumn.is_code),
    DATES,
    Rule(Use.LAST_RESORT, "years", lambda it: codes.is_year(it.sheet, it.column)),
    COUNTERS,
    Rule(Use.CLASSES, "classes", NumberColumn.is_unnamed_class),
    Rule(Use.NONE, "codes", NumberColumn.is_unnamed_account),
    MEASUREMENTS,
]


def judge(sheet: Sheet, column: int) -> tuple[Use, str]:
    """The use for a column of numbers, and the reason."""
    # A table may have 20,000 genes, so rules that cannot apply are not tried.
    first = sheet.content(column).values[0]
    if isinstance(first, float) and first % 1 > 0 and first < codes.LEAST_DAY:
        return MEASUREMENTS[:2]  # the others ask for whole numbers, or dates
    is_plain = sheet.header is not None and not vocabulary.may_name_role(sheet.names[column])
    return decide(
        [DATES, COUNTERS, MEASUREMENTS] if is_plain else RULES, NumberColumn(sheet, column)
    )[:2]
