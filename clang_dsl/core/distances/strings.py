"""Distances between strings, which come as an object array."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.distances.space import MeasuredSpace, Space

Strings: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"

#: Apostrophes are dropped. The letters are those that Unicode normalisation does not simplify.
RESPELLED = {"'": "", "’": "", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
ACCENTS = range(0x300, 0x370)
VARIATION_SELECTORS = range(0xFE00, 0xFE10)
SHARP = re.compile(r"(?<=[^\W\d])#(?! ?\w*\d)")  # as in C#, and not in Store#12


def edit(strings: Strings) -> Space:
    from rapidfuzz import distance, process

    def measure(left: Strings, right: Strings) -> Floats:
        return process.cdist(left, right, scorer=distance.Levenshtein.distance, dtype=np.float64)

    return MeasuredSpace(strings, measure, _speed(strings))


def fuzzy(strings: Strings) -> Space:
    """Normalised edit distance, with the words sorted or run together: whichever is less.

    Sorting alone would separate "Wal-Mart" from "Walmart", and two names if a typo reorders words.
    """
    from rapidfuzz import distance, process

    def measure(left: Strings, right: Strings) -> Floats:
        scorer = distance.OSA.normalized_distance
        in_order, run_together = (
            process.cdist(a, b, scorer=scorer, dtype=np.float64)
            for a, b in zip(left.T, right.T, strict=True)
        )
        return np.minimum(in_order, run_together)

    forms = [(" ".join(sorted(it)), "".join(it)) for it in map(str.split, plain_texts(strings))]
    return MeasuredSpace(np.array(forms, object), measure, _speed(strings) / 2)


def plain_texts(strings: Iterable[str]) -> list[str]:
    """Each string on one line, without case, accents, punctuation or invisible characters.

    A string of nothing but punctuation keeps it.
    """
    texts = [unicodedata.normalize("NFKD", it.replace("™", "")).casefold() for it in strings]
    table = {ord(char): _plain(char) for char in set("".join(texts))}
    unseen = {code: plain for code, plain in table.items() if not chr(code).isprintable()}
    marked = (SHARP.sub("♯", text) if "#" in text else text for text in texts)
    return [text.translate(table).strip() or text.translate(unseen).strip() for text in marked]


def _plain(char: str) -> str:
    category = unicodedata.category(char)
    if char.isspace() or char in "®©":
        return " "
    if category in ("Cf", "Cc") or any(ord(char) in it for it in (ACCENTS, VARIATION_SELECTORS)):
        return ""
    return RESPELLED.get(char, " " if category.startswith("P") else char)


def _speed(strings: Strings) -> float:
    """Estimate pairs per second. rapidfuzz handles 64 characters of one string in each step."""
    length = sum(map(len, strings)) / max(len(strings), 1)
    return 1 / (3e-9 + 2e-9 * length * max(length / 64, 0.25))
