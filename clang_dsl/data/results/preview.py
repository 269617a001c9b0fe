"""Quick looks at data and clusterings, for someone waiting at a prompt."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats, is_sparse
from clang_dsl.core.validity.agreement import matched
from clang_dsl.core.validity.silhouette import cohesion
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, Dataset, gaps, is_text
from clang_dsl.data.geometry import naming_rows
from clang_dsl.data.payloads import Dissimilarities, Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.labeling import Labeling
from clang_dsl.data.results.scores import Scores, mean_of_known
from clang_dsl.errors import CdotError, counted
from clang_dsl.messages import Message, Table

ROWS = 3
MOST_COLUMNS = 16
MATRIX_COLUMNS = 4
CELL_WIDTH = 14
NAME_WIDTH = 28
NEIGHBOURS = 5
SILHOUETTE_SECONDS = 0.05  # as `Space.pairs_per_second` promises them
LEAST_SAMPLE = 200


def preview(dataset: Dataset) -> Table:
    """A line for each column, with its first few cells. The title says what is left out."""
    columns = list(_columns(dataset))
    count = min(ROWS, len(columns[0][2]))
    rows = [
        [_cut(name, NAME_WIDTH), _type(dataset, name, cells), role, int(gaps(cells).sum())]
        + [_cut(as_text(cell), CELL_WIDTH) for cell in cells[:count].tolist()]
        for name, role, cells in columns[:MOST_COLUMNS]
    ]
    header = ["column", "type", "use", "gaps", *(f"row {row + 1}" for row in range(count))]
    rest = len(columns) - len(rows)
    return Table(f"and {counted(rest, 'more column')}" if rest else "", header, rows)


def verdict(clustering: Clustering) -> list[str]:
    """The scores that say how good it is, less those that the method has said itself."""
    scores = Scores(clustering)
    names = [it for it in ("modularity", "ari") if it in scores and it not in clustering.fit.scores]
    parts = [f"{name} {scores[name]:.2f}" for name in names]
    if "ari" in names:
        parts[-1] += f" against {clustering.dataset.truth}"
    if not clustering.dataset.holds(Edges) and len(clustering.numbers) > 1:
        parts.insert(0, _silhouette(clustering))
    return parts


def moved(before: Labeling, after: Labeling) -> int | None:
    """How many objects changed cluster, whatever the numbering. None after a drill-down."""
    old, new = before.labels(), after.labels()
    if len(old) != len(new) or (np.ptp(old) == 0 and len(old) < before.clustering.dataset.n):
        return None
    return len(new) - matched(old, new)


def why(labeling: Labeling, dataset: Dataset, name: str) -> list[Message]:
    """An object's cluster, the runner-up, and its nearest neighbours."""
    clustering, row = labeling.clustering, int(labeling.rows[dataset.row_of(name)])
    if row < 0:
        raise CdotError(f"{name} has no values, so it is in no cluster")
    with naming_rows(clustering.dataset):
        distances = np.array(
            clustering.space.between(np.array([row]), slice(0, clustering.dataset.n))[0]
        )
    others = np.delete(np.arange(len(distances)), row)
    labels, own = clustering.labels, int(clustering.labels[row])
    means = {
        number: mean_of_known(distances[others[labels[others] == number]])
        for number in clustering.numbers
    }
    rivals = sorted(means.keys() - {own}, key=means.__getitem__)
    home = f"{name} is in {clustering.name(own)}" if own else f"{name} is in no cluster"
    if rivals:
        home += f"; the {'runner-up' if own else 'nearest'} is {clustering.name(rivals[0])}"
    ranked = {number: means[number] for number in filter(None, [own, *rivals[:1]])}
    nearest = others[np.argsort(distances[others], kind="stable")[:NEIGHBOURS]].tolist()
    rows = [
        [clustering.dataset.ids[it], clustering.name(labels[it]), distances[it]] for it in nearest
    ]
    neighbours = Table("nearest neighbours", ["id", "cluster", "distance"], rows)
    return [_candidates(home, clustering, row, ranked) if ranked else home, neighbours]


def _candidates(title: str, clustering: Clustering, row: int, means: dict[int, float]) -> Table:
    shares = clustering.fit.memberships
    rows = [
        [
            clustering.name(k),
            mean,
            *([] if shares is None else [shares[row, k - 1]]),
            clustering.top(k),
        ]
        for k, mean in means.items()
    ]
    header = ["cluster", "mean distance", *([] if shares is None else ["membership"]), "traits"]
    return Table(title, header, rows)


def _silhouette(clustering: Clustering) -> str:
    space, labels = clustering.space, clustering.fit.labels
    most = max(int((SILHOUETTE_SECONDS * space.pairs_per_second) ** 0.5), LEAST_SAMPLE)
    if space.n <= most:
        return f"silhouette {Scores(clustering)['silhouette']:.2f}"
    rows = np.sort(clustering.rng().choice(space.n, most, replace=False))
    found = cohesion(space.take(rows), labels[rows], clustering.rng())
    return f"silhouette {mean_of_known(found.silhouettes):.2f} on a sample of {most:,}"


def _columns(dataset: Dataset) -> Iterator[tuple[str, str, Column]]:
    """Each column's name, use and cells."""
    if isinstance(edges := dataset.payload, Edges):
        yield "source", "edge", dataset.ids[edges.sources]
        yield "target", "edge", dataset.ids[edges.targets]
        yield "weight", "edge", edges.weights
    if dataset.given_ids is not None or not dataset.columns:
        yield dataset.id_column or "id", "id", dataset.ids
    features = {*dataset.features, *dataset.chosen_categories}
    for name, cells in dataset.columns.items():
        use = "truth" if name == dataset.truth else "feature" if name in features else ""
        yield name, use, cells
    for place in range(min(dataset.n, MATRIX_COLUMNS) if dataset.holds(Dissimilarities) else 0):
        yield dataset.ids[place], "distance", _column(dataset.matrix, place)
    for place, name in enumerate(dataset.features[:MATRIX_COLUMNS]):
        if name not in dataset.columns:
            yield name, "feature", _column(dataset.values, place)


def _column(values: Any, place: int) -> Floats:
    cells = values[:, [place]]
    return (cells.toarray() if is_sparse(cells) else cells)[:, 0]


def _type(dataset: Dataset, name: str, cells: Column) -> str:
    return "category" if name in dataset.categories else "text" if is_text(cells) else "number"


def _cut(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 1] + "…"
