"""`report stability`."""

from __future__ import annotations

from clang_dsl.data.results.cautions import unstable
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Caution, Table, shown

#: Hennig's guide to the mean Jaccard index: the least value for each verdict.
VERDICTS = {0.85: "highly stable", 0.75: "stable", 0.6: "doubtful", 0: "unstable"}


def stability(state: State, *, resamples: int) -> Table:
    clustering = state.current.clustering
    found = clustering.resamples.stability(resamples)
    rows = [
        [
            number,
            clustering.name(number),
            int(clustering.sizes[number]),
            index := float(found.clusters[number - 1]),
            float(found.dissolved[number - 1]),
            next((verdict for least, verdict in VERDICTS.items() if index >= least), None),
        ]
        for number in clustering.numbers
    ]
    count = len(clustering.resamples.runs(resamples))
    title = f"stability {shown(found.mean)} (the mean Jaccard index over {count:,} resamples)"
    return Table(title, ["cluster", "name", "size", "stability", "dissolved", "verdict"], rows)


def cautions(state: State, *, resamples: int) -> list[Caution]:
    return unstable(state.current.clustering.resamples.stability(resamples))
