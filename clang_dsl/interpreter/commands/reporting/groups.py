"""Reports that set the clusters against known groups."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.validity.agreement import adjusted_rand
from clang_dsl.data.columns import Levels
from clang_dsl.data.payloads import Edges
from clang_dsl.errors import CdotError, counted
from clang_dsl.interpreter.commands.objects import dataset_of, groups_of, labels_of
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Table
from clang_dsl.syntax.values import Expression

MOST_CELLS = 1_000_000
MOST_NUMBERS = 100  # that head a crosstab, unless the clusters are about as many


def crosstab(state: State, *, by: Expression | None) -> Table:
    (names, codes), what = _known(state, by)
    labeling = state.current
    is_measure = all(name.lstrip("-").replace(".", "", 1).isdecimal() for name in names)
    if is_measure and len(names) > max(MOST_NUMBERS, 2 * len(labeling.clustering.numbers)):
        hints = [f"to group numbers, compare or round them: by=({what} > median({what}))"]
        raise CdotError(
            f"{what} has {len(names):,} values, too many for a column each", hints=hints
        )
    labels, counts = labeling.labels(), _counts(labeling.labels(), codes, len(names))
    # Each group stands under the cluster that holds most of it, so that agreement is a diagonal.
    order = np.argsort(counts[1:, :-1].argmax(axis=0) if len(counts) > 1 else names, kind="stable")
    columns = [*order.tolist(), *([-1] if (codes < 0).any() else [])]
    header = ["cluster", "name", "size"]
    for title in ([*names, "unknown"][it] for it in columns):
        while title in header:
            title += "_"
        header.append(title)
    rows = [
        [number, labeling.clustering.name(number), int(row.sum()), *row[columns].tolist()]
        for number in [*range(1, len(counts)), 0]
        if (row := counts[number]).any()
    ]
    agreement = adjusted_rand(labels[codes >= 0], codes[codes >= 0])
    return Table(f"clusters by {what} (ari {agreement:.2f})", header, rows)


def misplaced(state: State, *, by: Expression | None) -> Table:
    (names, codes), what = _known(state, by)
    labeling, dataset = state.current, dataset_of(state)
    labels = labeling.labels()
    counts = _counts(labels, codes, len(names))[:, :-1]
    usual = counts.argmax(axis=1)[labels]
    is_odd = (labels > 0) & (codes >= 0) & (counts[labels, codes] < counts[labels, usual])
    measure, evidence = _evidence(state, codes)
    rows = np.flatnonzero(is_odd)
    rows = rows[np.argsort(-evidence[rows].round(9), kind="stable")]
    name = labeling.clustering.name
    cells = [
        [
            dataset.ids[row],
            names[codes[row]],
            int(labels[row]),
            name(labels[row]),
            names[usual[row]],
            float(evidence[row]),
        ]
        for row in rows.tolist()
    ]
    title = f"misplaced by {what}: {len(rows):,} of {counted(dataset.n, 'object')}"
    header = ["id", "group", "cluster", "name", "usual group", measure]
    if (called := labels_of(dataset)) is None:
        return Table(title, header, cells)
    return Table(
        title, [*header, "label"], [[*it, called[row]] for it, row in zip(cells, rows, strict=True)]
    )


def _evidence(state: State, codes: Ints) -> tuple[str, Floats]:
    """How clearly each object belongs to its cluster.

    In a graph, the pull is its edges' weight to its cluster, less that to its own group.
    """
    dataset, labeling = dataset_of(state), state.current
    if not dataset.holds(Edges):
        return "silhouette", labeling.silhouettes()
    edges, labels = dataset.edges, labeling.labels()
    a, b = edges.sources, edges.targets
    pull = edges.weights * ((labels[a] == labels[b]).astype(float) - (codes[a] == codes[b]))
    return "pull", np.bincount(a, pull, dataset.n) + np.bincount(b, pull, dataset.n)


def _known(state: State, by: Expression | None) -> tuple[Levels, str]:
    dataset = dataset_of(state)
    if by is None and dataset.truth is None:
        hints = ["add by=(COLUMN), or name a column with truth= in `data`"]
        raise CdotError("this report needs the known groups", hints=hints)
    groups = groups_of(by or dataset.truth or "", state)
    if not groups.names:
        raise CdotError("every object's group is missing")
    return groups, by.term.span.text if by else dataset.truth or ""


def _counts(labels: Ints, codes: Ints, groups: int) -> Ints:
    """Clusters by groups. The last column counts the objects of no known group."""
    shape = int(labels.max()) + 1, groups + 1
    if shape[0] * shape[1] > MOST_CELLS:
        raise CdotError(
            f"{shape[0] - 1:,} clusters by {groups:,} groups make over {MOST_CELLS:,} cells",
            hints=["by= takes a column of a few repeated values"],
        )
    counts = np.zeros(shape, np.intp)
    np.add.at(counts, (labels, codes), 1)
    return counts
