"""Headers of several rows: groups over their parts, and units."""

from __future__ import annotations

from clang_dsl.data.readers.delimited.headers import JUDGED_COLUMNS, YEARS, Row, Shape
from clang_dsl.data.readers.sheet.numerals import is_number, value_of


def spans(groups: Row, parts: Row, shape: Shape) -> bool:
    """Whether each name in `groups` spans some in `parts`, as Sales spans 2023 and 2024."""
    if len(groups) != len(parts):
        return False
    columns = [c for c in sorted(shape.numeric) if c < len(parts) and parts[c]]
    spread = _spread(groups)
    pairs = [(spread[c], parts[c]) for c in columns]
    spanning = [group for group, _ in pairs if group]
    if len(set(spanning)) == len(spanning) or len(set(pairs)) < len(pairs):
        return False
    labels = [part for group, part in pairs if group]
    if not any(map(is_number, labels)):
        return True
    recur = 2 * len(set(labels)) <= len(labels) and all(map(str.isdigit, labels))
    years = all(value_of(label) in YEARS for label in labels)
    if parts[0]:  # it may be a row of data
        return recur and years and not groups[0] and not is_number(parts[0])
    return recur or years


def joined(groups: Row, parts: Row) -> list[str]:
    cells = zip(groups, _spread(groups), parts, strict=True)
    return [f"{group} {part}".strip() if part else own for own, group, part in cells]


def names_index(row: Row) -> bool:
    """Under a header of two rows, pandas gives the name of the index a row of its own."""
    return bool(row[0]) and len(row) > 2 and not any(row[1:])


def _spread(groups: Row) -> list[str]:
    """A merged cell holds its text only in its first column. The corner spans nothing."""
    spread = list(groups)
    for column in range(2, len(spread)):
        spread[column] = spread[column] or spread[column - 1]
    return spread


def holds_units(row: Row, shape: Shape) -> bool:
    """Words over the columns of numbers, in a row that has no name."""
    units = shape.measures(row)
    if any(map(is_number, units)):
        return False
    if not units:  # dashes, for no unit
        if 0 in shape.numeric:
            return len(row) > 1 and set(row) == {"-"}
        return not row[0] and set(row) == {"", "-"}
    if all(cell[0] + cell[-1] in ("()", "[]") for cell in row if cell):
        return True
    others = [cell for c, cell in enumerate(row[:JUDGED_COLUMNS]) if c not in shape.numeric]
    return not any(others) and (len(set(units)) > 1 or bool(others))
