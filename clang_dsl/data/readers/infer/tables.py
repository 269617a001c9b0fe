"""A sheet as a table of features, or as strings."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from clang_dsl.data.dataset import NO_FEATURES, Column, Dataset, gaps, is_text, texts
from clang_dsl.data.payloads import Features, Strings
from clang_dsl.data.readers.infer import codes, roles
from clang_dsl.data.readers.sheet.cells import Holds, text_column
from clang_dsl.data.readers.sheet.sheet import Sheet, column_views
from clang_dsl.errors import CdotError, counted, listing

MOST_WORDS = 12  # on average, in a text that is short
FEW_VALUES = 12  # in a category; a long table may have more


def to_table(sheet: Sheet) -> Dataset:
    """The table may turn out to have no features; the caller judges that."""
    chosen, categorical = sheet.named_by("columns"), sheet.named_by("categorical")
    aside = _set_aside(sheet)
    key = roles.find_id(sheet, {*chosen, *categorical, *sheet.named_by("truth")})
    _refuse_two_uses(sheet, [*chosen, *categorical], key, aside)
    columns = loaded_columns(sheet, key, as_words=categorical)
    if sheet.request.option("columns") is not None:
        numeric = [c for c in chosen if c not in categorical and _is_measure(sheet, c)]
        categorical = categories = [c for c in (*chosen, *categorical) if c not in numeric]
    else:
        places = set(codes.genome_places(sheet)) - {key, *categorical}
        left_out = dict.fromkeys(places, "places on a genome") | aside
        left_out |= dict.fromkeys(roles.saved_columns(sheet), "added by cdot")
        rest = [c for c in range(sheet.width) if c not in left_out and c != key]
        numeric = _features(sheet, [c for c in rest if c not in categorical], left_out)
        categories = [c for c in rest if c in categorical or _is_category(sheet, c)]
        _note_left_out(sheet, left_out | dict.fromkeys(() if numeric else categories, ""))
    features = [sheet.names[column] for column in numeric]
    values = sheet.block(numeric)
    columns |= column_views(features, values)
    return replace(
        _rows(sheet, key, columns),
        payload=Features(features, values),
        categories=[sheet.names[column] for column in dict.fromkeys(categories)],
        chosen_categories=[sheet.names[column] for column in dict.fromkeys(categorical)],
    )


def to_records(sheet: Sheet, prose: Collection[int]) -> Dataset:
    """The rows with their ids and columns, none of which is a feature."""
    key = roles.find_id(sheet, {*prose, *sheet.named_by("truth")})
    return _rows(sheet, key, loaded_columns(sheet, None if key in prose else key, as_words=prose))


def loaded_columns(
    sheet: Sheet, key: int | None, as_words: Collection[int] = ()
) -> dict[str, Column]:
    """Every column but the id."""
    return {
        name: text_column(sheet.text(column), sheet.spelling)
        if column in as_words and sheet.content(column).holds is not Holds.FLAGS
        else sheet.content(column).values
        for column, name in enumerate(sheet.names)
        if column != key
    }


def lone_text(sheet: Sheet) -> int | None:
    """The column of text, if the sheet holds nothing else but ids and classes."""
    if sheet.named_by("categorical"):
        return None
    left = _candidates(sheet)
    if len(left) == 2 and roles.find_id(sheet, left[1:]) == left[0]:
        left = _strings_among(sheet, *left)
    if len(left) == 1 and sheet.content(left[0]).holds in (Holds.TEXT, Holds.CODES):
        return left[0]
    return None


def to_strings(sheet: Sheet, column: int | None) -> Dataset:
    """With no `column`, the one that the options name, or else the first of text."""
    if column is None:
        column = _strings_column(sheet)
    elif sheet.request.option("kind") is None and _are_documents(sheet.text(column)):
        raise CdotError(
            f"the texts of {sheet.name} are long",
            hints=["add kind=documents to compare their words, or kind=strings their letters"],
        )
    strings = sheet.text(column)
    if "" in strings:
        sheet.request.notes.append(f"{counted(strings.count(''), 'empty string')}")
    key = roles.find_id(sheet, {column, *sheet.named_by("truth")})
    if sheet.request.option("id") is None and (key != 0 or sheet.has_blank_corner):
        key = None
    if key is None or key == column:
        own = texts(strings)
        name = sheet.names[column] if sheet.header else None
        columns = loaded_columns(sheet, column)
        return Dataset(sheet.name, Strings(own), sheet.n, own, name, columns)
    sheet.request.notes.append(f"strings from {sheet.names[column]}")
    columns = loaded_columns(sheet, key, as_words=[column])
    return replace(_rows(sheet, key, columns), payload=Strings(texts(strings)))


def require_features(table: Dataset) -> Dataset:
    if table.features or table.categories:
        return table
    found = listing([*filter(None, [table.id_column]), *table.columns])
    raise CdotError(
        f"{table.name} has no numeric column to cluster; its columns are {found}",
        hints=[
            "name the features with columns=[…] or categorical=[…]",
            "for names add kind=strings, for documents text=COLUMN, for links kind=edges",
            "if the columns were not told apart, name the separator with sep=",
        ],
    )


def _rows(sheet: Sheet, key: int | None, columns: dict[str, Column]) -> Dataset:
    if key is None:
        return Dataset(sheet.name, NO_FEATURES, sheet.n, columns=columns)
    return Dataset(
        sheet.name, NO_FEATURES, sheet.n, roles.ids_in(sheet, key), sheet.names[key], columns
    )


def _set_aside(sheet: Sheet) -> dict[int, str]:
    """The columns in ignore= and truth=. Their reason is empty, so the summary omits them."""
    return dict.fromkeys(sheet.named_by("ignore", "truth"), "")


def _candidates(sheet: Sheet) -> list[int]:
    """The columns in `columns=`, or else all that have no other use."""
    unused = {*_set_aside(sheet), *roles.saved_columns(sheet)}
    return sheet.named_by("columns") or [c for c in range(sheet.width) if c not in unused]


def _refuse_two_uses(
    sheet: Sheet, features: Iterable[int], key: int | None, aside: Collection[int]
) -> None:
    for column in features:
        if column == key or column in aside:
            raise CdotError(
                f"the column {sheet.names[column]} is named as a feature and as something else",
                hints=["a column in id=, truth= or ignore= is never a feature"],
            )


def _is_measure(sheet: Sheet, column: int) -> bool:
    holds = sheet.content(column).holds
    if holds is Holds.NOTHING:
        raise CdotError(f"the column {sheet.names[column]} of {sheet.name} is empty")
    return holds in (Holds.NUMBERS, Holds.CODES, Holds.FAULT)


def _features(sheet: Sheet, columns: Sequence[int], left_out: dict[int, str]) -> list[int]:
    """The columns of measurements. The others go into `left_out`, with the reason."""
    numeric, counters = [], []
    for column in columns:
        holds = sheet.content(column).holds
        if holds not in (Holds.NUMBERS, Holds.FAULT):
            left_out[column] = holds.value
        elif codes.is_code(sheet, column) or (holds is Holds.FAULT and roles.is_key(sheet, column)):
            left_out[column] = Holds.CODES.value
        elif codes.is_date(sheet, column):
            left_out[column] = Holds.DATES.value
        elif roles.identifies(sheet, column):
            counters.append(column)
        else:
            numeric.append(column)
    if not numeric and len(counters) == 1 and counters[0] and not roles.is_key(sheet, counters[0]):
        return counters  # the only numbers there are, so their order is a coincidence
    left_out |= dict.fromkeys(counters, "names or counts rows")
    return numeric


def _is_category(sheet: Sheet, column: int) -> bool:
    content = sheet.content(column)
    if content.holds is not Holds.TEXT:
        return content.holds is Holds.FLAGS
    present = content.values[~gaps(content.values)].tolist()
    return len(set(present)) <= min(len(present) - 1, max(FEW_VALUES, 2 * math.isqrt(sheet.n)))


def _note_left_out(sheet: Sheet, left_out: dict[int, str]) -> None:
    by_reason: dict[str, list[str]] = {}
    for column, reason in sorted(left_out.items()):
        if reason:
            by_reason.setdefault(reason, []).append(sheet.names[column])
    if by_reason:
        groups = (f"{listing(names, 4)} ({reason})" for reason, names in by_reason.items())
        sheet.request.notes.append(f"left out {', '.join(groups)}")


def _strings_among(sheet: Sheet, key: int, other: int) -> list[int]:
    """Texts beside their ids; or names beside one category, which is too little to cluster by."""
    keyed = roles.is_key(sheet, key) or sheet.content(key).holds is not Holds.TEXT
    content = sheet.content(other)
    is_remark = content.holds in (Holds.TEXT, Holds.NOTHING) and gaps(content.values).mean() > 0.5
    if not (is_remark or _is_category(sheet, other)) or (keyed and roles.is_label(sheet, other)):
        return [other]
    return [] if keyed else [key]


def _strings_column(sheet: Sheet) -> int:
    if len(sheet.named_by("columns")) > 1:
        raise CdotError("strings come from one column", hints=["name only one in columns="])
    left = _candidates(sheet)
    if len(left) > 1:
        left = [
            c for c in left if not roles.is_key(sheet, c) and c not in sheet.named_by("id")
        ] or left
    words = [column for column in left if is_text(sheet.content(column).values)]
    if not left:
        raise CdotError(f"{sheet.name} has no column left for the strings")
    if len(words) > 1:
        sheet.request.notes.append("columns=[…] chooses another column")
    return (words or left)[0]


def _are_documents(strings: Sequence[str]) -> bool:
    sample = strings[:200]
    return sum(text.count(" ") + 1 for text in sample) > MOST_WORDS * len(sample)
