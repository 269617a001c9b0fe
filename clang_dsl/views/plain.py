"""A graph that was kept or styled but not clustered, left to Graphviz to lay out."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from clang_dsl.catalog.entries import Entry
from clang_dsl.core.fit import NO_CLUSTER, Fit
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.expressions.scopes import Scope
from clang_dsl.data.expressions.styles import Style
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render.scene import PLAIN, Scene
from clang_dsl.syntax.written import WrittenGraph
from clang_dsl.views.style.look import Look


def draw(
    dataset: Dataset,
    script: WrittenGraph,
    styles: Sequence[Style],
    objects: Scope,
    script_is_data: bool,
    say: Callable[[str], None],
) -> Scene:
    geometry, fit = Geometry(dataset, say), Fit(np.full(dataset.n, NO_CLUSTER))
    unclustered = Clustering(geometry, fit, Entry("", ""), {}, geometry.space)
    look = Look(unclustered, script, styles, objects, script_is_data=script_is_data)
    scene = Scene(
        PLAIN,
        [look.node(row, PLAIN) for row in range(dataset.n)],
        [look.edge(index, PLAIN) for index in range(len(dataset.edges.weights))],
        look.subgraphs(boxes=True),
        directed=dataset.edges.directed,
        description=f"A graph of {dataset.n:,} nodes.",
    )
    return look.finish(scene, say)
