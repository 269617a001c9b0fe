"""Lists with a pair on each line: edges, distances or counts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.payloads import Edges
from clang_dsl.data.readers import vocabulary
from clang_dsl.data.readers.infer import weights
from clang_dsl.data.readers.infer.squares import Square
from clang_dsl.data.readers.sheet.cells import Holds
from clang_dsl.data.readers.sheet.sheet import Sheet
from clang_dsl.errors import CdotError
from clang_dsl.limits import require_memory

MOST_COLUMNS = 100
LEAST_NUMBERED = 6  # lines of whole numbers before they can look like pairs
FEW_NODES = 20  # so few that none of their numbers would be skipped


class PairList(NamedTuple):
    """The sheet's columns that hold the two ends, and the number that goes with them."""

    first: int
    second: int
    number: int | None
    kind: str | None = None  # where the header leaves no doubt


def named_pairs(sheet: Sheet) -> PairList | None:
    """The list of pairs that the header announces."""
    if not sheet.header or sheet.width > MOST_COLUMNS:
        return None
    names = [vocabulary.squeezed(name) for name in sheet.names]
    columns = range(int(sheet.has_index), sheet.width)
    distance = next((c for c in columns if names[c] in vocabulary.DISTANCES), None)
    for source, target in vocabulary.DIRECTED + vocabulary.UNDIRECTED:
        if source in names and target in names:
            ends = names.index(source), names.index(target)
            if not all(_holds_names(sheet, c) for c in ends) or not _may_link(sheet, ends):
                return None
            weight = _weight_column(sheet)
            if weight is None and len(columns) == 3 and sheet.request.option("weight") is None:
                (third,) = set(columns) - set(ends) or {columns[2]}
                if distance is not None:
                    return PairList(*ends, distance, "dissimilarity")
                if sheet.is_numeric(third) and _may_be_length(sheet.names[third]):
                    return PairList(*ends, third)
            return PairList(*ends, weight, "edges")
    if len(columns) == 3 and distance == columns[2] and _overlap(sheet, columns[0], columns[1]):
        return PairList(columns[0], columns[1], distance, "dissimilarity")
    return None


def first_columns(sheet: Sheet) -> PairList:
    """The pairs of a sheet that is said to hold some."""
    columns = list(range(int(sheet.has_index and sheet.width > 2), sheet.width))
    number = _weight_column(sheet)
    needs_number = len(columns) > 3 and sheet.request.option("kind") != "edges"
    if (
        number is None
        and (len(columns) == 3 or needs_number)
        and not weights.asks_for_none(sheet.request)
    ):
        is_text = sheet.content(columns[2]).holds in (Holds.TEXT, Holds.DATES, Holds.FLAGS)
        number = None if is_text else columns[2]
    ends = [column for column in columns if column != number]
    if len(ends) < 2:
        raise CdotError(
            f"{sheet.name} has one column of names, and a pair needs two",
            hints=["if the columns were not told apart, name the separator with sep="],
        )
    return PairList(ends[0], ends[1], number)


def all_against_all(sheet: Sheet) -> PairList | None:
    """Each object against itself and the others, as Mash, fastANI and BLAST list them."""
    if (
        not 3 <= sheet.width <= MOST_COLUMNS
        or sheet.n < 3
        or sheet.is_numeric(0)
        or not sheet.is_numeric(2)
    ):
        return None
    if sheet.is_numeric(1) or not _overlap(sheet, 0, 1):
        return None
    a, b = sheet.text(0), sheet.text(1)
    same = np.fromiter(map(str.__eq__, a, b), bool, sheet.n)
    has_selves = len(sheet.distinct(0)) <= 2 * same.sum() <= sheet.n + 1
    if not (has_selves or sheet.header is None) or len(set(zip(a, b, strict=True))) < sheet.n / 2:
        return None
    numbers = sheet.content(2).values
    are_distances = has_selves and not numbers[same].any() and (numbers[~same] > 0).mean() > 0.5
    return PairList(0, 1, 2, "dissimilarity" if are_distances else None)


def is_complete(sheet: Sheet, pairs: PairList) -> bool:
    """Whether it lists a matrix, and not a graph: each object with itself, or every pair."""
    names = sheet.distinct(pairs.first) | sheet.distinct(pairs.second)
    lines = set(map(frozenset, zip(sheet.text(pairs.first), sheet.text(pairs.second), strict=True)))
    selves = sum(len(line) == 1 for line in lines)
    is_whole = selves == len(names) or len(lines) - selves == math.comb(len(names), 2)
    return is_whole and pairs.number is not None


def looks_like_pairs(sheet: Sheet) -> bool:
    """Whether two columns of names, perhaps with a number, list each pair once."""
    first = int(sheet.has_index and sheet.width == 4)
    if sheet.width - first not in (2, 3) or sheet.n < 2:
        return False
    numbered = sheet.width - first == 3
    if numbered and sheet.content(first + 2).holds is not Holds.NUMBERS:
        return False
    if not (_holds_names(sheet, first) and _holds_names(sheet, first + 1)):
        return False
    announced = bool(sheet.header) and vocabulary.names_pair(sheet.names[first : first + 2])
    numeric_ends = sheet.is_numeric(first) or sheet.is_numeric(first + 1)
    if numeric_ends and not _may_be_numbered(sheet, first, announced):
        return False
    a, b = sheet.text(first), sheet.text(first + 1)
    if len(set(zip(a, b, strict=True))) < 0.9 * sheet.n:
        return False
    if _overlap(sheet, first, first + 1) and sum(map(str.__eq__, a, b)) <= sheet.n / 2:
        return True
    repeats = max(len(sheet.distinct(first)), len(sheet.distinct(first + 1))) <= 0.8 * sheet.n
    return numbered and repeats


def ambiguous(sheet: Sheet) -> CdotError:
    return CdotError(
        f"{sheet.name} looks like a list of pairs, which can mean several things",
        hints=[
            "add kind=edges for links, kind=dissimilarity for distances, or kind=similarity",
            "add kind=counts for the cells of a table of counts, or kind=table for plain rows",
        ],
    )


def to_edges(sheet: Sheet, pairs: PairList) -> Dataset:
    ids, sources, targets = _numbered(sheet, pairs, lone_nodes=True)
    note_lookalikes(sheet, ids, "nodes")
    linked = np.flatnonzero(targets >= 0)
    strengths, is_length = _strengths(sheet, pairs, linked)
    used = pairs[:2] if is_length or sheet.request.option("weight") else pairs[:3]
    others = sorted(set(range(int(sheet.has_index), sheet.width)) - set(used))
    others = [c for c in others if c != pairs.number or sheet.names[c].lower() != weights.OWN]
    columns = {_beside_weight(sheet.names[c]): sheet.content(c).values[linked] for c in others}
    numeric = [c for c in others if sheet.content(c).holds is Holds.NUMBERS]
    if pairs.number is None and numeric and sheet.request.option("weight") is None:
        sheet.request.notes.append(weights.unweighted_note([sheet.names[c] for c in numeric]))
    ends = tuple(vocabulary.squeezed(sheet.names[c]) for c in pairs[:2])
    undirected = "Type" in columns and set(columns["Type"]) == {"Undirected"}  # as Gephi writes it
    directed = ends in vocabulary.DIRECTED and not undirected
    edges = Edges(sources[linked], targets[linked], strengths, directed, columns)
    return Dataset(sheet.name, edges, len(ids), texts(ids))


def _strengths(sheet: Sheet, pairs: PairList, linked: Ints) -> tuple[Floats, bool]:
    """The weights, and whether they are the reciprocals of lengths."""
    if pairs.number is None:
        return np.ones(len(linked)), False
    name, request = sheet.names[pairs.number], sheet.request
    is_asked = request.option("weight") is not None
    if vocabulary.names_length(name) and (is_asked or request.option("kind") == "edges"):
        lengths = _amounts(sheet, pairs.number, "a length", linked)
        return weights.from_lengths(lengths[linked], name, request), True
    if _may_be_length(name) and not is_asked:
        raise CdotError(
            f"{name} in {sheet.name} may be a length, and a weight is larger for closer nodes",
            hints=[
                f'if more means closer, add weight="{name}"; to leave it out, weight=none',
                "if it is a length, call the column length and add kind=edges",
            ],
        )
    request.notes.append(weights.note(name))
    return _amounts(sheet, pairs.number, "a weight", linked, least=-np.inf)[linked], False


def _may_be_length(name: str) -> bool:
    return vocabulary.names_length(name) or not vocabulary.EFFORTS.isdisjoint(
        vocabulary.words(name)
    )


def _beside_weight(name: str) -> str:
    """In expressions, `weight` must be the weight that is in use."""
    return f"{name}_input" if name.lower() == weights.OWN else name


def to_square(sheet: Sheet, pairs: PairList) -> Square:
    ids, rows, columns = _numbered(sheet, pairs)
    column = _number_column(sheet, pairs)
    is_similarity = sheet.request.option("kind") == "similarity"
    what, least = ("a similarity", -np.inf) if is_similarity else ("a distance", 0)
    numbers = _amounts(sheet, column, what, np.arange(sheet.n), least)
    if sheet.width > 3:
        sheet.request.notes.append(f"numbers from {sheet.names[column]} (weight= names another)")
    n = len(ids)
    hint = "if only some pairs are linked, and larger means more alike, use kind=edges"
    require_memory(24 * n * n, f"the distances of {n:,} objects", [hint])
    values = np.full((n, n), np.nan)
    values[rows, columns] = numbers
    if len(clashes := np.flatnonzero(values[rows, columns] != numbers)):
        row = clashes[0]
        pair = f"{ids[rows[row]]} to {ids[columns[row]]}"
        raise CdotError(f"{sheet.place(row)}: {pair} is given again later, with another {what[2:]}")
    return Square(values, ids, certain=True)


def to_counts(sheet: Sheet, pairs: PairList) -> Dataset:
    from clang_dsl.data.readers.infer.counts import from_entries

    numbers = _amounts(sheet, _number_column(sheet, pairs), "a count", np.arange(sheet.n))
    return from_entries(
        _names(sheet, pairs.first), _names(sheet, pairs.second), numbers, sheet.name
    )


def _holds_names(sheet: Sheet, column: int) -> bool:
    content = sheet.content(column)
    if content.holds is Holds.NUMBERS:
        return not (content.values[:1000] % 1 > 0).any()
    return content.holds not in (Holds.DATES, Holds.FLAGS)


def _may_link(sheet: Sheet, ends: Sequence[int]) -> bool:
    """A table may happen to have a `source` and a `target` among its columns."""
    alike = sheet.width <= 3 or sheet.is_numeric(ends[0]) == sheet.is_numeric(ends[1])
    adjacent = abs(ends[0] - ends[1]) == 1 and min(ends) <= 1
    few = sheet.width <= 4 and not any(map(sheet.is_numeric, ends))
    return (alike and adjacent) or few or _overlap(sheet, *ends)


def _overlap(sheet: Sheet, first: int, second: int) -> bool:
    a, b = sheet.distinct(first), sheet.distinct(second)
    return len(a & b - {""}) >= max(1, min(len(a), len(b)) / 4)


def _may_be_numbered(sheet: Sheet, first: int, announced: bool) -> bool:
    """Whether whole numbers may be node numbers, and not measurements."""
    if announced:
        return not all(map(vocabulary.is_coordinate, sheet.names[first : first + 2]))
    a, b = sheet.content(first).values, sheet.content(first + 1).values
    if sheet.header or sheet.n < LEAST_NUMBERED or a.dtype != b.dtype:
        return False
    nodes = np.union1d(a, b)
    dense = nodes[0] in (0, 1) and nodes[-1] <= len(nodes) * (1.2 if len(nodes) > FEW_NODES else 1)
    return bool(dense and (a == b).mean() < 0.1)


def _weight_column(sheet: Sheet) -> int | None:
    if sheet.request.option("weight") is not None:
        return None if weights.asks_for_none(sheet.request) else sheet.named_by("weight")[0]
    names = [vocabulary.squeezed(name) for name in sheet.names]
    if "weight" in names:
        return names.index("weight")
    alike = [c for c, name in enumerate(names) if name in vocabulary.WEIGHTS]
    numeric = [c for c in alike if sheet.content(c).holds in (Holds.NUMBERS, Holds.FAULT)]
    if sheet.request.option("kind") == "dissimilarity":
        numeric = [
            c for c, name in enumerate(sheet.names) if vocabulary.names_length(name)
        ] or numeric
    return numeric[0] if len(numeric) == 1 else None


def _number_column(sheet: Sheet, pairs: PairList) -> int:
    if pairs.number is None:
        raise CdotError(f"{sheet.name} needs three columns: two names and a number")
    return pairs.number


def _numbered(
    sheet: Sheet, pairs: PairList, lone_nodes: bool = False
) -> tuple[list[str], Ints, Ints]:
    """The names in order of first mention, and each line's ends; -1 where a node stands alone."""
    firsts = _names(sheet, pairs.first)
    seconds = sheet.text(pairs.second) if lone_nodes else _names(sheet, pairs.second)
    place: dict[str, int] = {"": -1}
    names = (name for pair in zip(firsts, seconds, strict=True) for name in pair)
    ends = np.array([place.setdefault(name, len(place) - 1) for name in names], dtype=np.intp)
    return list(place)[1:], ends[0::2], ends[1::2]


def note_lookalikes(sheet: Sheet, ids: Sequence[str], what: str) -> None:
    first: dict[str, str] = {}
    for name in ids:
        if (other := first.setdefault(name.casefold().rstrip("."), name)) != name:
            sheet.request.notes.append(f'"{other}" and "{name}" are different {what}')
            return


def _names(sheet: Sheet, column: int) -> Sequence[str]:
    names = sheet.text(column)
    if "" in names:
        raise sheet.error(names.index(""), column, "the name is missing")
    return names


def _amounts(sheet: Sheet, column: int, what: str, rows: Ints, least: float = 0) -> Floats:
    """The column's numbers, which in `rows` must be finite and not under `least`."""
    numbers = sheet.numbers(column)
    wrong = rows[~((numbers[rows] >= least) & np.isfinite(numbers[rows]))]
    if len(wrong):
        cell = sheet.text(column)[wrong[0]]
        problem = f'"{cell}" is not {what}' if cell else f"{what} is missing"
        raise sheet.error(
            wrong[0], column, problem, [f"{what} is a finite number{', 0 or more' * (least == 0)}"]
        )
    return numbers
