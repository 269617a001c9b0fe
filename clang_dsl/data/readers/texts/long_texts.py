"""A column of long texts, which says more about the rows than the few numbers beside it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from string import digits
from typing import NamedTuple

from clang_dsl.data.payloads import Column
from clang_dsl.data.readers.infer.measurements import Use, judge
from clang_dsl.data.readers.infer.strings import MOST_WORDS, have_structure
from clang_dsl.data.readers.sheet.cells import Holds
from clang_dsl.data.readers.sheet.sheet import Sheet

JUDGED_TEXTS = 500
FEWEST_WORDS = 7  # on average, in sentences; names and addresses have no stop words
WORDS_PER_NUMBER = 5  # a text outweighs one column of numbers for each so many words
MOST_NUMBERS = 5
LETTERS_PER_WORD = 2  # in Chinese and Japanese
FEWEST_DISTINCT = 0.2  # of the texts, or else they are the answers to a question
FEWEST_DIMENSIONS = 16  # of embeddings that come with the texts
#: With one of these, the user has said that it is a table.
TABLE_OPTIONS = ("columns", "categorical", "missing", "pivot", "transpose", "weight")


class LongTexts(NamedTuple):
    column: int
    are_embedded: bool  # other columns hold their vectors


def long_texts(sheet: Sheet) -> LongTexts | None:
    """The texts to cluster. If numbers outweigh them, a note offers them."""
    request = sheet.request
    if any(map(request.option, TABLE_OPTIONS)):
        return None
    aside = set(sheet.named_by("ignore", "truth"))
    held = {c: sheet.content(c).holds for c in range(sheet.width) if c not in aside}
    lengths = {c: prose_length(sheet.content(c).values) for c in held if held[c] is Holds.TEXT}
    if not any(lengths.values()):
        return None
    column = max(lengths, key=lengths.__getitem__)
    name, numeric = sheet.names[column], [c for c in held if held[c] is Holds.NUMBERS]
    if _are_vectors(sheet, numeric):
        return LongTexts(column, True)
    features = (c for c in numeric if judge(sheet, c)[0] is Use.FEATURE)
    count = len(list(islice(features, MOST_NUMBERS + 1)))
    if count > min(lengths[column] / WORDS_PER_NUMBER, MOST_NUMBERS):
        written = name if name.isidentifier() else f'"{name}"'
        request.notes.append(f"text={written} clusters those texts")
        return None
    if request.option("kind") is None:
        other = "table clusters the other columns" if len(held) > 1 else "strings compares letters"
        request.notes.append(f"texts from {name}; kind={other}")
    return LongTexts(column, False)


def _are_vectors(sheet: Sheet, numeric: Sequence[int]) -> bool:
    """Many columns that differ only in their numbers, as v_1 and v_2 do, with fractions below 0."""
    stems = Counter(sheet.names[c].rstrip(digits) for c in numeric)
    if max(stems.values(), default=0) < FEWEST_DIMENSIONS:
        return False
    starts = (sheet.content(c).values[:JUDGED_TEXTS] for c in numeric)
    return 2 * sum(bool((cells[cells < 0] % 1).any()) for cells in starts) > len(numeric)


def prose_length(column: Column | Sequence[str]) -> float:
    """The mean number of words in a column of prose; 0 for any other."""
    cells = column[:: len(column) // JUDGED_TEXTS + 1]
    texts = [cell for cell in cells if cell]
    is_varied = len(set(texts)) > FEWEST_DISTINCT * min(len(texts), JUDGED_TEXTS // 5)
    if 2 * len(texts) < len(cells) or not is_varied:
        return 0
    length = sum(map(_word_count, texts)) / len(texts)
    if length < FEWEST_WORDS or have_structure(texts):
        return 0
    return length if length > MOST_WORDS or _are_sentences(texts) else 0


def _word_count(text: str) -> float:
    unspaced = 0 if text.isascii() else sum("\u3040" <= char <= "\u9fff" for char in text)
    return len(text.split()) + unspaced / LETTERS_PER_WORD


def _are_sentences(texts: Sequence[str]) -> bool:
    from clang_dsl.data.readers.texts.stopwords import languages_of
    from clang_dsl.data.readers.texts.wordcounts import count_words

    return bool(languages_of(*count_words(texts), least_share=0.2))
