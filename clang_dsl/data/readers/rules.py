"""Guesses about a file, as lists of rules. The first rule that applies gives the verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

Evidence = TypeVar("Evidence")
Verdict = TypeVar("Verdict")


class Rule(NamedTuple, Generic[Evidence, Verdict]):
    verdict: Verdict
    reason: str  # as a message words it
    applies: Callable[[Evidence], object] = lambda _: True


def decide(rules: Iterable[Rule[Evidence, Verdict]], evidence: Evidence) -> Rule[Evidence, Verdict]:
    """The last of the `rules` must always apply."""
    return next(rule for rule in rules if rule.applies(evidence))
