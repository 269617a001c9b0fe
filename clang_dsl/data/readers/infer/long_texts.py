"""A column of long texts, which says more about the rows than the few numbers beside it."""

from __future__ import annotations

from collections.abc import Sequence

from clang_dsl.data.readers.infer.measurements import Use, judge
from clang_dsl.data.readers.infer.strings import MOST_WORDS, have_structure
from clang_dsl.data.readers.sheet.cells import Holds
from clang_dsl.data.readers.sheet.sheet import Sheet

JUDGED_TEXTS = 500
FEWEST_WORDS = 7  # on average, in sentences; names and addresses have no stop words
WORDS_PER_NUMBER = 5  # a text outweighs one column of numbers for each so many words
MOST_NUMBERS = 5
LETTERS_PER_WORD = 3  # in Chinese and Japanese
FEWEST_DISTINCT = 0.2  # of the texts, or else they are the answers to a question
#: With one of these, the user has said that it is a table.
TABLE_OPTIONS = ("columns", "categorical", "missing", "pivot", "transpose", "weight")


def long_texts(sheet: Sheet) -> int | None:
    """The column to cluster as documents. If numbers outweigh it, a note offers it."""
    request = sheet.request
    if any(map(request.option, TABLE_OPTIONS)):
        return None
    aside = set(sheet.named_by("ignore", "truth"))
    held = {c: sheet.content(c).holds for c in range(sheet.width) if c not in aside}
    lengths = {c: _length(sheet, c) for c in held if held[c] is Holds.TEXT}
    if not any(lengths.values()):
        return None
    column = max(lengths, key=lengths.__getitem__)
    numeric = (c for c in held if held[c] is Holds.NUMBERS)
    numbers = sum(judge(sheet, c)[0] is Use.FEATURE for c in numeric)
    name = sheet.names[column]
    if numbers > min(lengths[column] / WORDS_PER_NUMBER, MOST_NUMBERS):
        if request.option("id") is None or column not in sheet.named_by("id"):
            written = name if name.isidentifier() else f'"{name}"'
            request.notes.append(f"text={written} clusters those texts")
        return None
    if len(held) > 1:
        request.notes.append(f"texts from {name}; kind=table clusters the other columns")
    return column


def _length(sheet: Sheet, column: int) -> float:
    """The mean number of words in a column of prose; 0 for any other."""
    cells = sheet.content(column).values[:: sheet.n // JUDGED_TEXTS + 1].tolist()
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
