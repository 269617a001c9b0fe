"""Documents as counts of their words."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from clang_dsl.data.dataset import NO_FEATURES, Dataset, find_column, is_text, texts
from clang_dsl.data.payloads import Features
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sources import text_of
from clang_dsl.data.readers.texts.stopwords import ENGLISH
from clang_dsl.data.readers.texts.wordcounts import count_words
from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError, counted, listing
from clang_dsl.host import locate
from clang_dsl.progress import track

#: The default `min_count` rises by one at each of these totals of words: a few short notes need
#: every word, while in a large collection the rarest are mostly slips and numbers.
MIN_COUNT_STEPS = (1_000, 100_000, 300_000, 1_000_000)


def from_files(paths: Sequence[Path], request: Request) -> Dataset:
    """A document per file. Files from several folders get the column `folder`."""
    homes = {home: os.path.abspath(home) for home in {path.parent for path in paths}}
    top = os.path.commonpath(list(homes.values()))
    below = {home: Path(full).relative_to(top).as_posix() for home, full in homes.items()}
    folders = [below[path.parent] for path in paths]
    ids = [path.name for path in paths]
    if len(set(ids)) < len(ids):
        ids = [Path(home, file).as_posix() for home, file in zip(folders, ids, strict=True)]
    columns = {"folder": texts(folders)} if len(homes) > 1 else {}
    files = Dataset(
        request.name, NO_FEATURES, len(ids), texts(ids), None, columns, categories=[*columns]
    )
    return _with_words(files, _read(paths, ids, request), request)


def from_table(table: Dataset, request: Request) -> Dataset:
    """A document per row, from the column that `text=` names."""
    if request.option("text") is None:
        names = [name for name, column in table.columns.items() if is_text(column)]
        hint = f"choose from {listing(names)}" if names else "it needs a column of text"
        raise CdotError(f"add text= to name the documents' column in {table.name}", hints=[hint])
    name = find_column(request.option("text"), table.columns)
    column = table.columns[name]
    if not is_text(column):
        raise CdotError(f'the column "{name}" of {table.name} holds numbers, not text')
    categories = [other for other in table.categories if other != name]
    rows = replace(table, categories=categories, chosen_categories=())
    return _with_words(rows, (text or "" for text in column), request)


def _read(paths: Sequence[Path], ids: Sequence[str], request: Request) -> Iterator[str]:
    noted = defaultdict(list)
    for path, name in zip(track("reading", paths), ids, strict=True):
        file = request._replace(origin=Origin("path", str(path.absolute()), name), notes=[])
        yield text_of(file) if path.stat().st_size else ""
        for note in file.notes:
            noted[note].append(name)
    for note, names in noted.items():
        request.host.say(f"{note}: {listing(names)}")


def _with_words(dataset: Dataset, documents: Iterable[str], request: Request) -> Dataset:
    stopwords = _stopwords(request)
    counts, words = count_words(documents)
    uses = counts.sum(axis=0) * np.array([word not in stopwords for word in words])
    least = request.option("min_count") or 1 + sum(uses.sum() >= step for step in MIN_COUNT_STEPS)
    kept = sorted(np.flatnonzero(uses >= least).tolist(), key=words.__getitem__)
    if not kept:
        cure = "min_count=1 keeps rare words" if uses.any() else "stopwords=none keeps common words"
        raise CdotError(
            f"{dataset.name} has no words to count",
            hints=[cure if words else "numbers and single letters are not words"],
        )
    rare = int(np.count_nonzero(uses)) - len(kept)
    if rare and not request.option("min_count"):
        request.host.say(
            f"left out {counted(rare, 'word')} used fewer than {least} times;"
            " min_count=1 keeps them"
        )
    values = counts[:, kept]
    values.sort_indices()
    return replace(dataset, payload=Features([words[at] for at in kept], values, "documents"))


def _stopwords(request: Request) -> set[str]:
    given = request.option("stopwords")
    if given is None or isinstance(given, bool):
        given = "none" if given is False else "english"
    if not isinstance(given, str):
        text = " ".join(ENGLISH if word == "english" else str(word) for word in given)
    elif given.lower() in ("english", "none"):
        text = ENGLISH if given.lower() == "english" else ""
    else:
        text = decode(request.host.read_bytes(locate(request.folder, given)), given).text
    return set(count_words([text])[1])
