"""What a graph's nodes are called: other tools number their nodes, and put the names in labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from clang_dsl.data.dataset import Dataset, is_text
from clang_dsl.data.payloads import Edges
from clang_dsl.syntax.text import DotText, Html
from clang_dsl.syntax.written import object_id

#: Ends each part of a name: `django.`, `std::`. The dots of a version end none.
DOTS = re.compile(r"::?|\.(?=\D)")
SLASHES = re.compile(r"[/\\]+")
#: A line under the name: a version, a percentage, an alias in brackets.
DETAIL = re.compile(r"v?\d|[(\[<]")
MOST_LINES = 6
DISTINCT = 0.9  # a column of labels with fewer distinct values than this holds classes, not names


def as_read(label: object, name: str = "") -> str:
    """A label as it will read, without escapes or markup. `name` is its node's."""
    if not isinstance(label, DotText | Html):
        return str(label)
    text: str = label
    if isinstance(label, Html):
        text = re.sub(r"(?i)<br[^>]*>|</tr>", "\\\\n", label.replace("\n", ""))
        text = re.sub(r"<[^>]*>", "", text)
    meanings = {"N": name, "n": "\n", "l": "\n", "r": "\n"}
    text = re.sub(r"\\(.)", lambda found: meanings.get(found[1], found[1]), text)
    if "&" in text:
        from html import unescape

        text = unescape(text)
    return text.removesuffix("\n")


def plain_names(dataset: Dataset) -> list[str]:
    """For each object the name in its label, on one line, or else its id. Some may be alike."""
    ids: list[str] = dataset.ids.tolist()
    if not dataset.holds(Edges) or (column := dataset.columns.get("label")) is None:
        return ids
    if dataset.edges.dot is None:
        if not is_text(column) or len(set(column.tolist())) < DISTINCT * dataset.n:
            return ids
        return [" ".join((it or own).split()) or own for it, own in zip(column, ids, strict=True)]
    names = {}
    for name, node in dataset.edges.dot.nodes.items():
        attributes, identity = {**node.defaults, **node.own}, object_id(name)
        if "label" in attributes:
            is_record = attributes.get("shape", "").endswith("record")
            names[identity] = _name_in(attributes["label"], identity, is_record)
    return [names.get(identity) or identity for identity in ids]


def short_names(dataset: Dataset) -> list[str]:
    """`plain_names`, told apart by as much of their ids as it takes: `cli/index.mjs`."""
    names, ids = plain_names(dataset), dataset.ids.tolist()
    uses = Counter(names)
    for name, rows in _rows_of_repeats(names, uses).items():
        for row, longer in zip(rows, _told_apart(name, [ids[row] for row in rows]), strict=True):
            names[row] = longer
    return names


def shared_prefix(names: Sequence[str]) -> str:
    """The package or folder that all the names are in, as `sklearn.`; one may be its own name."""
    ordered = sorted(names)
    if len(ordered) < 2:
        return ""
    first, last = ordered[ordered[-1].startswith(ordered[0])], ordered[-1]
    ends = (end for end in parts_end(first) if last.startswith(first[:end]))
    prefix = first[: max(ends, default=0)]
    distinct = len({name.removeprefix(prefix) for name in names} - {""}) == len(set(names))
    return prefix if distinct and len(prefix) > 3 else ""


def parts_end(path: str) -> list[int]:
    """Where each leading part of a path ends, with its separator."""
    separator = SLASHES if SLASHES.search(path) else DOTS
    return [found.end() for found in separator.finditer(path) if found.start()]


def _name_in(label: str, identity: str, is_record: bool) -> str:
    """The first field of a record or row of a table, or the lines before the details."""
    pieces = [label]
    if is_record:
        text = label if isinstance(label, Html) else re.sub(r"(?<!\\)<[^>]*>", "", label)
        pieces = re.split(r"(?<!\\)[|{}]", text)
    elif isinstance(label, Html):
        pieces = re.split("(?i)</tr>", label)
    texts = (as_read(type(label)(piece), identity).strip() for piece in pieces)
    name, *lines = next(filter(None, texts), "").split("\n")
    for line in lines[:MOST_LINES]:
        if DETAIL.match(line.strip()) and not name.endswith((".", "/")):
            break
        name += line if name.endswith((".", "/")) else f" {line}"
    return " ".join(name.split())


def _rows_of_repeats(names: Sequence[str], uses: Counter[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        if uses[name] > 1:
            rows.setdefault(name, []).append(row)
    return rows


def _told_apart(name: str, ids: Sequence[str]) -> list[str]:
    """For each id its shortest ending that no other has, or else the name with the id."""
    endings = [
        [it[end:] for end in [*reversed(parts_end(it)), 0] if len(it) - end > len(name)]
        if it.endswith(name)
        else []
        for it in ids
    ]
    uses = Counter(ending for each in endings for ending in each)
    return [
        next((it for it in each if uses[it] == 1), own if own.endswith(name) else f"{name} ({own})")
        for each, own in zip(endings, ids, strict=True)
    ]
