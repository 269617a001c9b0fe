"""A sheet as a table of features, or as strings."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from clang_dsl.data.dataset import NO_FEATURES, Column, Dataset, gaps, is_text, texts
from clang_dsl.data.payloads import Features, Strings
from clang_dsl.data.readers import vocabulary
from clang_dsl.data.readers.infer import codes, roles, sentinels
from clang_dsl.data.readers.infer.categories import in_one_case, is_category, most_categories
from clang_dsl.data.readers.infer.measurements import Use, judge
from clang_dsl.data.readers.infer.strings import require_names
from clang_dsl.data.readers.sheet.cells import Holds, text_column
from clang_dsl.data.readers.sheet.sheet import Declared, Sheet, column_views
from clang_dsl.data.readers.summary import short_listing
from clang_dsl.data.readers.texts.records import records_in
from clang_dsl.errors import CdotError, counted, listing

Judged = tuple[Use, str]  # with the reason
DECLARED_USES: dict[Declared, Judged] = {
    Declared.MEASUREMENT: (Use.FEATURE, ""),
    Declared.CATEGORY: (Use.CATEGORY, ""),
    Declared.CLASS: (Use.NONE, "to be predicted"),
    Declared.REMARK: (Use.NONE, "only describes the rows"),
}


def to_table(sheet: Sheet, prose: Collection[int] = ()) -> Dataset:
    """The table may turn out to have no features; the caller judges that."""
    aside = {*_set_aside(sheet), *prose}
    key = roles.find_id(sheet, {*prose, *_spelled_out(sheet), *sheet.named_by("truth")})
    _refuse_two_uses(sheet, _spelled_out(sheet), key, aside)
    chosen, categorical = (
        [c for c in sheet.named_by(option) if c != key and c not in aside]
        for option in ("columns", "categorical")
    )
    columns = loaded_columns(sheet, None if key in prose else key, [*categorical, *prose])
    truth, classes = None, []
    if sheet.request.option("columns") is not None:
        chosen = _usable(sheet, chosen)
        numeric = [c for c in chosen if c not in categorical and _is_measure(sheet, c)]
        categorical = categories = [c for c in (*chosen, *categorical) if c not in numeric]
    else:
        taken = {key, *aside, *categorical}
        uses = _uses(sheet, [c for c in range(sheet.width) if c not in taken])
        numeric = [c for c, (use, _) in uses.items() if use is Use.FEATURE]
        categories = sorted([*categorical, *(c for c in uses if uses[c][0] is Use.CATEGORY)])
        truth = _own_truth(sheet, uses)
        classes = [sheet.names[c] for c in uses if uses[c][0] is Use.CLASSES]
        _note_left_out(sheet, {c: uses[c] for c in uses if sheet.names[c] != truth})
    features = [sheet.names[column] for column in numeric]
    values = sheet.block(numeric)
    if not sheet.declared or sheet.line:  # a pivot has looked at its values already
        sentinels.refuse(sheet, numeric, values)
    columns |= column_views(features, values)
    return replace(
        _rows(sheet, key, columns),
        payload=Features(features, values),
        categories=[sheet.names[column] for column in dict.fromkeys(categories)],
        chosen_categories=[sheet.names[column] for column in dict.fromkeys(categorical)],
        truth=truth,
        outcomes=classes,
    )


def to_records(sheet: Sheet, prose: Collection[int]) -> Dataset:
    """The rows with their ids and columns, none of which is a feature."""
    key = roles.find_id(sheet, {*prose, *sheet.named_by("truth")})
    return _rows(sheet, key, loaded_columns(sheet, None if key in prose else key, as_words=prose))


def loaded_columns(
    sheet: Sheet, key: int | None, as_words: Collection[int] = ()
) -> dict[str, Column]:
    """Every column but the id."""

    def loaded(column: int) -> Column:
        content = sheet.content(column)
        if column in as_words and not is_text(content.values):
            return text_column(sheet.text(column), sheet.spelling)
        return in_one_case(sheet, column, content.values)

    return {name: loaded(column) for column, name in enumerate(sheet.names) if column != key}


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
    if column is None and len(chosen := sheet.named_by("columns")) > 1:
        _refuse_two_uses(sheet, chosen, None, _set_aside(sheet))
        sheet.request.notes.append(f"matched on {listing([sheet.names[c] for c in chosen], 12)}")
        return replace(to_records(sheet, chosen), payload=records_in(sheet, chosen))
    if column is None:
        column = _strings_column(sheet)
    elif sheet.request.option("kind") is None:
        require_names(sheet.text(column), sheet.name)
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
    sheet.request.notes.append(f"strings from {short_listing([sheet.names[column]], 1)}")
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
            "for duplicates, name the columns to match on: columns=[name, street, town]",
            "if the columns were not told apart, name the separator with sep=",
        ],
    )


def _rows(sheet: Sheet, key: int | None, columns: dict[str, Column]) -> Dataset:
    if key is None:
        return Dataset(sheet.name, NO_FEATURES, sheet.n, columns=columns)
    return Dataset(
        sheet.name, NO_FEATURES, sheet.n, roles.ids_in(sheet, key), sheet.names[key], columns
    )


def _set_aside(sheet: Sheet) -> set[int]:
    return set(sheet.named_by("ignore", "truth"))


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


def _spelled_out(sheet: Sheet) -> list[int]:
    """The columns that columns= and categorical= name outright, and not by a pattern."""
    given = [*(sheet.request.option("columns") or ()), *(sheet.request.option("categorical") or ())]
    return [sheet.find(name) for name in given if "*" not in name or name in sheet.names]


def _usable(sheet: Sheet, chosen: Sequence[int]) -> list[int]:
    """A pattern such as Q* also matches free text and empty columns, which are left out."""
    asked = {*_spelled_out(sheet), *sheet.named_by("categorical")}
    uses = {c: _use_of_text(sheet, c) for c in chosen if c not in asked}
    unusable = {c: use for c, use in uses.items() if use and use[0] is Use.NONE}
    _note_left_out(sheet, unusable)
    return [column for column in chosen if column not in unusable]


def _uses(sheet: Sheet, free: Sequence[int]) -> dict[int, Judged]:
    """The use for each column that no option names."""
    added = dict.fromkeys(codes.genome_places(sheet), "places on a genome")
    added |= dict.fromkeys(vocabulary.survey_columns(sheet.names), "added by the survey tool")
    if sheet.names[:3] == ["label", "Group", "numOtus"]:
        added |= dict.fromkeys([0, 2], "added by mothur")
    added |= dict.fromkeys(roles.saved_columns(sheet), "added by cdot")
    uses = {}
    for column in free:
        declared = sheet.declared.get(sheet.names[column])
        if column in added:
            uses[column] = Use.NONE, added[column]
        elif declared and sheet.content(column).holds is not Holds.NOTHING:
            uses[column] = DECLARED_USES[declared]
        else:
            uses[column] = _use_of_text(sheet, column) or judge(sheet, column)
    spare = [c for c in free if uses[c][0] is Use.LAST_RESORT]
    if len(spare) == 1 and all(use is not Use.FEATURE for use, _ in uses.values()):
        is_id = roles.is_key(sheet, spare[0]) or (spare[0] == 0 and sheet.width > 1)
        uses[spare[0]] = uses[spare[0]] if is_id else (Use.FEATURE, "the only numbers")
    return uses


def _use_of_text(sheet: Sheet, column: int) -> Judged | None:
    """None for a column of numbers."""
    holds = sheet.content(column).holds
    if holds in (Holds.NUMBERS, Holds.FAULT):
        return None
    if not is_category(sheet, column):
        return Use.NONE, holds.value
    return (Use.CLASSES, "classes") if _names_classes(sheet, column) else (Use.CATEGORY, "")


def _names_classes(sheet: Sheet, column: int) -> bool:
    """A category that is called class or species or, with no header, ends rows of numbers."""
    if sheet.header is not None:
        return vocabulary.names_classes(sheet.names[column]) and sheet.width > 2
    is_last = column == sheet.width - 1 > 1 and sheet.line is not None
    return is_last and sheet.is_numeric(*range(1, column))


def _own_truth(sheet: Sheet, uses: Mapping[int, Judged]) -> str | None:
    """The classes that the file declares, unless they are amounts to predict."""
    names = [sheet.names[c] for c in uses if sheet.declared.get(sheet.names[c]) is Declared.CLASS]
    if len(names) != 1 or sheet.named_by("truth") or sheet.request.option("transpose"):
        return None
    few = len(sheet.distinct(sheet.find(names[0]))) <= most_categories(sheet.n)
    return names[0] if few else None


def _note_left_out(sheet: Sheet, uses: Mapping[int, Judged]) -> None:
    by_reason: dict[str, list[str]] = {}
    for column, (use, reason) in uses.items():
        if use not in (Use.FEATURE, Use.CATEGORY):
            by_reason.setdefault(reason, []).append(sheet.names[column])
    if by_reason:
        groups = (f"{short_listing(names, 4)} ({reason})" for reason, names in by_reason.items())
        sheet.request.notes.append(f"left out {', '.join(groups)}")
    if (classes := by_reason.get("classes")) and not sheet.named_by("truth"):
        name = classes[0] if classes[0].isidentifier() else f'"{classes[0]}"'
        sheet.request.notes.append(f"truth={name} scores the clusters against it")


def _strings_among(sheet: Sheet, key: int, other: int) -> list[int]:
    """Texts beside their ids; or names beside one category, which is too little to cluster by."""
    keyed = roles.is_key(sheet, key) or sheet.content(key).holds is not Holds.TEXT
    content = sheet.content(other)
    is_remark = content.holds in (Holds.TEXT, Holds.NOTHING) and gaps(content.values).mean() > 0.5
    if not (is_remark or is_category(sheet, other)) or (keyed and roles.is_label(sheet, other)):
        return [other]
    return [] if keyed else [key]


def _strings_column(sheet: Sheet) -> int:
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
