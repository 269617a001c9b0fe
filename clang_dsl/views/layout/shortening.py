"""Shortens a name so that it keeps what sets it apart from the names around it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from operator import itemgetter

from clang_dsl.views.layout.text import ELLIPSIS

#: A run of digits, or of letters up to the next capital. A long run counts as several words.
WORD = re.compile(r"\d{1,12}|[A-Z]{1,12}(?![a-z])|[^\W\d_][^\W\d_A-Z]{0,11}|.", re.DOTALL)
BRIDGED = 2  # a gap of so few characters is no longer than its ellipsis
MOST_WORDS = 200


class Siblings:
    """Names of one kind, such as the ids or the columns."""

    def __init__(self, names: Iterable[str]) -> None:
        self._sorted = sorted(set(names))

    def __contains__(self, name: str) -> bool:
        at = bisect_left(self._sorted, name)
        return self._sorted[at : at + 1] == [name]

    def shortened(self, name: str, plain: str, fits: Callable[[str], bool]) -> str:
        """`plain`, which is the name with its middle cut, unless that hides a difference."""
        forks, nearest = self._forks(name)
        head = _shared(name, plain)
        tail = len(name) - _shared(name[::-1], plain[::-1])
        if not any(head <= fork < tail for fork in forks):
            return plain
        words = [found.span() for found in WORD.finditer(name)]
        starts = [start for start, _ in words]
        telling = [bisect_right(starts, fork) - 1 for fork in forks]
        end = len(name) - _shared(name[::-1], nearest[::-1])
        after = range(telling[-1] + 1, bisect_left(starts, end))
        before = range(telling[-1] - 1, telling[0], -1)
        kept = [(forks[-1], forks[-1] + 1)]
        for wanted in (telling[::-1], after, before):
            for word in wanted[:MOST_WORDS]:
                if not fits(_spelled(name, [*kept, words[word]])):
                    break
                kept.append(words[word])
        return _spelled(name, kept) if fits(_spelled(name, kept)) else plain

    def _forks(self, name: str) -> tuple[list[int], str]:
        """The places at which other names part from this one, and the last of them to do so."""
        names, low, high = self._sorted, 0, len(self._sorted)
        forks, nearest = [], ""
        while high - low > 1:
            fork = _shared(names[low], names[high - 1])
            nearest = names[high - 1 if names[low] == name else low]
            forks.append(min(fork, len(name) - 1))
            character, own = itemgetter(slice(fork, fork + 1)), name[fork : fork + 1]
            low = bisect_left(names, own, low, high, key=character)
            high = bisect_right(names, own, low, high, key=character)
        return forks, nearest


def _shared(a: str, b: str) -> int:
    """The length of their common start."""
    pairs = enumerate(zip(a, b, strict=False))
    return next((at for at, (x, y) in pairs if x != y), min(len(a), len(b)))


def _spelled(name: str, spans: Iterable[tuple[int, int]]) -> str:
    """These parts of the name, with an ellipsis for each gap."""
    text, at = "", 0
    for start, end in [*sorted(spans), (len(name), len(name))]:
        text += ELLIPSIS if start - at > BRIDGED else name[at:start]
        text += name[max(start, at) : end]
        at = max(at, end)
    return text.replace("\n", " ")
