"""Texts to counts of words."""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np

from clang_dsl.core.arrays import Sparse

#: Chinese and Japanese put no spaces between words; pairs of characters stand in for them.
UNSPACED = ("CJK", "HIRAGANA", "KATAKANA")
JOINERS = "\u200c\u200d"
NO_WORDS = re.compile(
    r"""
      (?: \b(?:https?|ftps?|file)://  | \bwww\. | \bmailto: ) [!-~]*       # web addresses
    | (?<![\w.+-]) [\w.+-]+ (?: @[\w-]+\.[\w.-]+                           # mail addresses
                              | \.(?:com|org|edu|gov)\b (?:/[!-~]*)? )     # bare domains
    | </?(?:br|p|div|span|li|ul|em|strong)\b | &(?:amp|quot|nbsp|lt|gt);   # left over from HTML
    """,
    re.VERBOSE | re.ASCII,
)
#: French and Italian articles and pronouns, as in l'eau.
ELIDED = re.compile(r"\b(?:[cdjlmnst]|qu|un|(?:a|da|de|ne|su)ll)'(?=\w\w)")


def count_words(documents: Iterable[str]) -> tuple[Sparse, list[str]]:
    """A row of counts for each document, and the word of each column."""
    # Splitting at spaces is cheap. Only the distinct pieces need the slower search for words.
    by_piece, pieces = tally(document.split() for document in documents)
    by_word, words = tally(_words_of(pieces))
    return by_piece @ by_word, words


def _words_of(pieces: list[str]) -> Iterator[list[str]]:
    text = unicodedata.normalize("NFC", "\n".join(pieces).casefold())
    text = text.replace("’", "'").replace("ʼ", "'").replace("\N{SOFT HYPHEN}", "")
    text = ELIDED.sub("", NO_WORDS.sub(" ", text))
    used = "".join(set(text))
    # \w leaves out the combining marks, on which scripts such as Devanagari depend.
    marks = JOINERS + "".join(char for char in used if unicodedata.category(char)[0] == "M")
    unspaced = "".join(char for char in used if unicodedata.name(char, "").startswith(UNSPACED))
    letter = rf"[^\W_{unspaced}]"
    word = re.compile(rf"{letter}+(?:[{marks}]+{letter}*|'(?!s\b){letter}+)*")
    pair = re.compile(rf"(?=((?:\w(?<!{letter})(?<!_)){{2}}))")
    for piece in text.split("\n") if pieces else ():
        words = [found for found in word.findall(piece) if len(found) > 1 and not found.isnumeric()]
        yield words + pair.findall(piece) if unspaced else words


def tally(rows: Iterable[list[str]]) -> tuple[Sparse, list[str]]:
    """How often each row holds each item, and the items in order of appearance."""
    from scipy.sparse import csr_array

    place: dict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), array("q", [0])
    for row in rows:
        columns.extend(map(place.__getitem__, row))
        ends.append(len(columns))
    shape = (len(ends) - 1, len(place))
    index = np.int32 if len(columns) < 2**31 else np.int64
    parts = np.ones(len(columns)), np.asarray(columns, index), np.asarray(ends, index)
    return csr_array(parts, shape=shape), list(place)
