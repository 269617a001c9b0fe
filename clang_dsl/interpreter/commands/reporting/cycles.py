"""`report cycles`."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.layers.layering import Layering
from clang_dsl.data.labels import short_names
from clang_dsl.data.payloads import Edges
from clang_dsl.errors import CdotError, counted
from clang_dsl.interpreter.commands.objects import dataset_of
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Table


def cycles(state: State) -> Table:
    """A row for each edge to cut. A cycle's first row also lists its members."""
    clustering = state.current.clustering if state.labelings else None
    dataset = clustering.dataset if clustering else dataset_of(state)
    if not (dataset.holds(Edges) and dataset.edges.directed):
        raise CdotError(
            f"cycles need a directed graph, and {dataset.name} is not one",
            hints=["write edges with ->, or load an edge list with columns source and target"],
        )
    nodes, sources, targets = short_names(dataset), dataset.edges.sources, dataset.edges.targets
    if clustering:
        layering, group = clustering.layering, clustering.labels
        names = [clustering.name(number) for number in range(len(clustering.sizes))]
    else:
        layering, group, names = Layering(dataset.n, sources, targets), np.arange(dataset.n), nodes
    tails, heads = group[sources], group[targets]
    cut = np.flatnonzero(layering.is_cut(tails, heads))
    cut = cut[np.lexsort((heads[cut], tails[cut], layering.cycle_of[tails[cut]]))]
    members = {
        cycle: ", ".join(names[it] for it in each.tolist())
        for cycle, each in enumerate(layering.cycles)
    }
    columns = layering.cycle_of[tails], sources, targets, tails, heads
    rows = [
        [cycle + 1, nodes[source], nodes[target]]
        + ([names[tail], names[head]] if clustering else [])
        + [members.pop(cycle, None)]
        for cycle, source, target, tail, head in zip(
            *(column[cut].tolist() for column in columns), strict=True
        )
    ]
    header = ["cycle", "source", "target", *(["from", "to"] if clustering else []), "members"]
    title = _title(layering, "cluster" if clustering else "node", len(rows))
    if clustering and (aside := int(clustering.sizes[0])):
        title += f'; cycles through "{names[0]}" ({counted(aside, "node")}) are not counted'
    return Table(title, header, rows)


def _title(layering: Layering, noun: str, cut: int) -> str:
    if not layering.cycles:
        return f"cycles: none among the {noun}s"
    count, among = len(layering.cycles), counted(sum(map(len, layering.cycles)), noun)
    fewest = "no fewer would" if layering.is_exact else "the fewest found"
    return (
        f"cycles: {count:,}, among {among}; cutting {counted(cut, 'edge')} would break"
        f" {'it' if count == 1 else 'them'} ({fewest})"
    )
