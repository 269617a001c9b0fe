"""Must-links and cannot-links, as the methods take them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clang_dsl.errors import CdotError


class Pair(NamedTuple):
    a: int
    b: int
    together: bool
    weight: float | None = None  # None is hard


class Conflict(CdotError):
    """The constraints cannot be met. The caller lists `culprits` by name and line."""

    def __init__(self, message: str, culprits: Sequence[int], hints: Iterable[str] = ()) -> None:
        super().__init__(message, None, hints)
        self.culprits = culprits  # indices into the pairs given, in the order to list them
