"""Documents as counts of their words."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from clang_dsl.data.dataset import NO_FEATURES, Dataset, find_column, is_text, texts
from clang_dsl.data.embedding.prose import Prose
from clang_dsl.data.payloads import Features
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sources import text_of
from clang_dsl.data.readers.texts.stopwords import LANGUAGES, languages_of, listed
from clang_dsl.data.readers.texts.wordcounts import count_words
from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError, closest, counted, listing
from clang_dsl.host import Host, locate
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
    return _as_documents(files, prose_of(_read(paths, ids, request), None, request), request)


def from_table(table: Dataset, request: Request) -> Dataset:
    """A document per row, from the column that `text=` names."""
    if request.option("text") is None:
        names = [name for name, column in table.columns.items() if is_text(column)]
        hint = f"choose from {listing(names)}" if names else "it needs a column of text"
        raise CdotError(f"add text= to name the documents' column in {table.name}", hints=[hint])
    rows = titled(table, request)
    assert rows.prose is not None
    return _as_documents(replace(rows, chosen_categories=()), rows.prose, request)


def titled(table: Dataset, request: Request) -> Dataset:
    """The table with its own features, and the words of `text=` for its clusters' titles."""
    name = find_column(request.option("text"), table.columns)
    column = table.columns[name]
    if not is_text(column):
        raise CdotError(f'the column "{name}" of {table.name} holds numbers, not text')
    prose = prose_of((text or "" for text in column), name, request)
    return replace(table, categories=[it for it in table.categories if it != name], prose=prose)


def from_strings(strings: Dataset, host: Host, folder: Path) -> Dataset:
    """Strings as documents, for a distance that reads words."""
    request = Request(Origin("object", None, strings.name), {"min_count": 1}, host, folder, [])
    cells = [text or None for text in strings.strings.tolist()]
    holding = (name for name, column in strings.columns.items() if column.tolist() == cells)
    prose = prose_of(strings.strings, next(holding, strings.id_column), request)
    return _as_documents(strings, prose, request)


def prose_of(documents: Iterable[str], column: str | None, request: Request) -> Prose:
    items = texts(list(documents))
    counts, words = count_words(items)
    languages = languages_of(counts, words)
    ignored = _stopwords(request, languages)
    uses = counts.sum(axis=0) * np.array([word not in ignored for word in words])
    least = request.option("min_count") or 1
    kept = sorted(np.flatnonzero(uses >= least).tolist(), key=words.__getitem__)
    ignored.update(words[at] for at in np.flatnonzero(uses < least))
    counts = counts[:, kept]
    counts.sort_indices()
    return Prose(items, column, languages, [words[at] for at in kept], counts, ignored, ())


def _read(paths: Sequence[Path], ids: Sequence[str], request: Request) -> Iterator[str]:
    noted = defaultdict(list)
    for path, name in zip(track("reading", paths), ids, strict=True):
        file = request._replace(origin=Origin("path", str(path.absolute()), name), notes=[])
        yield text_of(file) if path.stat().st_size else ""
        for note in file.notes:
            noted[note].append(name)
    for note, names in noted.items():
        request.host.say(f"{note}: {listing(names)}")


def _as_documents(dataset: Dataset, prose: Prose, request: Request) -> Dataset:
    """With the words as features."""
    if not prose.words:
        hints = ["numbers, addresses and single letters are not words"]
        hints += ["min_count=1 keeps rare words"] * ((request.option("min_count") or 1) > 1)
        hints += ["stopwords=none keeps common words"]
        raise CdotError(f"{dataset.name} has no words to count", hints=hints)
    uses = prose.counts.sum(axis=0)
    least = request.option("min_count") or 1 + sum(uses.sum() >= step for step in MIN_COUNT_STEPS)
    kept = np.flatnonzero(uses >= min(least, uses.max())).tolist()
    if rare := len(uses) - len(kept):
        request.notes.append(
            f"no column for {counted(rare, 'word')} used fewer than {least} times (min_count=)"
        )
    common = [prose.words[at] for at in kept]
    features = Features(common, prose.counts[:, kept] if rare else prose.counts, "documents")
    return replace(dataset, payload=features, prose=replace(prose, common=common))


def _stopwords(request: Request, languages: Sequence[str]) -> set[str]:
    given = request.option("stopwords")
    if given is None or given is True:
        given = languages or ["english"]
        if list(given) != ["english"]:
            request.notes.append(f"{' and '.join(map(str.capitalize, given))} stop words")
    elif given is False or str(given).lower() == "none":
        given = []
    elif isinstance(given, str):
        given = [given.lower() if given.lower() in LANGUAGES else _read_stopwords(given, request)]
    parts = (" ".join(listed(it)) if it in LANGUAGES else str(it) for it in given)
    return set(count_words(parts)[1])


def _read_stopwords(name: str, request: Request) -> str:
    path = locate(request.folder, name)
    if name.isalpha() and not os.path.exists(path):
        guess = closest(name.lower(), LANGUAGES)
        raise CdotError(
            f"there are no stop words for {name}" + (f"; did you mean {guess}?" if guess else ""),
            hints=[f"choose from {', '.join(LANGUAGES)}", "or give a list of words, or a file"],
        )
    return decode(request.host.read_bytes(path), name).text
