"""`report profiles`: what sets each cluster apart, and how it fares in the outcomes."""

from __future__ import annotations

import math

from clang_dsl.data.results.profiles import MOST_TRAITS, Trait
from clang_dsl.errors import CdotError
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Table

HEADER = ["cluster", "trait", "measure", "in cluster", "overall", "effect"]
PRESENCE = ["present in cluster", "present elsewhere"]


def profiles(state: State, top: int | str | None = None) -> Table:
    clustering = state.current.clustering
    if not clustering.numbers:
        raise CdotError("no cluster was found, so there are no profiles")
    found, limit = clustering.profiles, top if isinstance(top, int) else None
    most = limit if top else MOST_TRAITS
    listed: list[tuple[int, str, Trait]] = []
    for number in clustering.numbers:
        listed += [(number, "", trait) for trait in found.markers(number, most)[:limit]]
        listed += [(number, "outcome ", trait) for trait in found.outcomes(number)]
    if not listed:
        raise CdotError(
            f"{clustering.dataset.name} has no columns or words that could set a cluster apart",
            hints=["`report clusters` and `report members` work on any data"],
        )
    has_presence = any(not math.isnan(trait.present[0]) for _, _, trait in listed)
    header = HEADER + PRESENCE * has_presence
    rows = [[number, *_cells(trait, role)][: len(header)] for number, role, trait in listed]
    legend = "effect: standard deviations from the other clusters"
    legend += "; present: the share of objects in which it is not 0" * has_presence
    return Table(f"profiles ({legend})", header, rows)


def _cells(trait: Trait, role: str) -> list[object]:
    measure = role + ("share" if trait.is_share else "mean")
    return [trait.text, measure, trait.inside, trait.overall, trait.effect, *trait.present]
