"""`report profiles`."""

from __future__ import annotations

from clang_dsl.errors import CdotError
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Table


def profiles(state: State) -> Table:
    clustering = state.current.clustering
    rows = [
        [k, it.text, "share" if it.is_share else "mean", it.inside, it.overall, it.effect]
        for k in clustering.numbers
        for it in clustering.profiles.traits(k)
    ]
    if not clustering.numbers:
        raise CdotError("no cluster was found, so there are no profiles")
    if not rows:
        raise CdotError(
            f"{clustering.dataset.name} has no columns or words that could set a cluster apart",
            hints=["`report clusters` and `report members` work on any data"],
        )
    header = ["cluster", "trait", "measure", "in cluster", "overall", "effect"]
    if clustering.profiles.are_words:  # they are ranked, and have no effect size
        return Table("profiles", header[:-1], [row[:-1] for row in rows])
    return Table("profiles (effect: standard deviations from the other clusters)", header, rows)
