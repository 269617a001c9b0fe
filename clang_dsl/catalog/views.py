"""Every view."""

from __future__ import annotations

from clang_dsl.catalog.colormaps import COLORMAP_NAMES
from clang_dsl.catalog.entries import Option, Output, Type, View, by_name

THEMES = ("light", "dark")
COLOURS = (
    Option("colors", Type.COLOURS, "Colours for categories or clusters: by name, or in turn."),
    Option(
        "colormap",
        Type.NAMES,
        "The colours for numbers: a map's name, or a list from low to high.",
        choices=COLORMAP_NAMES,
    ),
    Option("limits", Type.INTERVAL, "The values at the ends of the colour bar."),
)
ANNOTATE = Option("annotate", Type.NAMES, "Columns to show as strips, with keys.", names="column")

VIEWS: dict[str, View] = by_name(
    View(
        "clusters",
        "A titled box per cluster, most typical members first; for a graph, with its edges.",
        run="clang_dsl.views.clusters.view:draw",
        order="clang_dsl.views.clusters.view:order",
        options=(Option("edges", Type.CHOICE, "Edges to draw.", choices=("none", "mst", "knn")),),
        example="data names; cluster average c=3; view clusters edges=mst",
    ),
    View(
        "duplicates",
        "A line per group, with its least certain member; lone objects are only counted.",
        run="clang_dsl.views.clusters.duplicates:draw",
        order="clang_dsl.views.clusters.duplicates:order",
        example="data names; distance names; cluster average height=0.4; view duplicates",
    ),
    View(
        "scatter",
        "The objects in the plane, with hulls and centres; memberships as wedges.",
        run="clang_dsl.views.scatter.view:draw",
        sketch="clang_dsl.views.terminal.sketch:scatter",
        options=(
            Option("x", Type.TEXT, "The column along the bottom.", names="column"),
            Option("y", Type.TEXT, "The column up the side.", names="column"),
            Option(
                "map",
                Type.CHOICE,
                "How objects get their places. By default, tsne where pca would hide the clusters.",
                choices=("pca", "mds", "tsne", "geo"),
            ),
            Option("color", Type.TEXT, "Colour the objects by this column.", names="column"),
            *COLOURS,
        ),
        example="data iris; cluster kmeans c=3; view scatter x=petal_length y=petal_width",
    ),
    View(
        "lines",
        "A panel per cluster: its members' values across the columns, and their mean.",
        run="clang_dsl.views.lines.view:draw",
        column_order="clang_dsl.views.lines.curves:column_order",
        sketch="clang_dsl.views.terminal.sketch:lines",
        options=COLOURS[:1],
        example="data iris; cluster kmeans c=3; view lines",
    ),
    View(
        "dendrogram",
        "The tree with heights to scale, and the cut.",
        run="clang_dsl.views.trees.dendrogram:draw",
        sketch="clang_dsl.views.terminal.sketch:tree",
        needs=frozenset({Output.LINKAGE}),
        example="data names; cluster average c=3; view dendrogram",
    ),
    View(
        "tree",
        "The tree with branch lengths to scale, unrooted or rooted.",
        run="clang_dsl.views.trees.phylogeny:draw",
        sketch="clang_dsl.views.terminal.sketch:tree",
        order="clang_dsl.views.trees.phylogeny:order",
        options=(
            Option(
                "root",
                Type.NAMES,
                "midpoint, or the ids of the outgroup.",
                choices=("midpoint",),
                names="id",
            ),
            ANNOTATE,
            COLOURS[0],
        ),
        needs=frozenset({Output.LINKAGE, Output.PHYLOGENY}),
        example="data names; cluster nj c=3; view tree root=midpoint",
    ),
    View(
        "heatmap",
        "The reordered matrix, with its trees or blocks and a colour bar.",
        run="clang_dsl.views.heatmap.view:draw",
        order="clang_dsl.views.heatmap.view:row_order",
        column_order="clang_dsl.views.heatmap.grid:column_order",
        sketch="clang_dsl.views.terminal.sketch:heatmap",
        options=(
            ANNOTATE,
            Option(
                "order",
                Type.CHOICE,
                "The columns' order. By default a series keeps its own, and others get a tree.",
                choices=("data", "tree"),
            ),
            Option(
                "cells",
                Type.CHOICE,
                "What cells show: the data, or how often two objects share a cluster in resamples.",
                choices=("data", "consensus"),
            ),
            *COLOURS,
        ),
        example="data iris; scale zscore; cluster ward c=3; view heatmap annotate=[species]",
    ),
    View(
        "bipartite",
        "The leading rows and columns of each co-cluster, and the links between them.",
        run="clang_dsl.views.bipartite.view:draw",
        needs=frozenset({Output.COLUMNS}),
    ),
    View(
        "summary",
        "A node per cluster: size, typical members, what sets it apart, and counted links.",
        run="clang_dsl.views.summary.view:draw",
        example="data karate; cluster leiden; view summary",
    ),
    View(
        "steps",
        "A panel for each round of the method.",
        run="clang_dsl.views.scatter.steps:draw",
        sketch="clang_dsl.views.terminal.sketch:steps",
        needs=frozenset({Output.STEPS}),
        example="data iris; cluster kmeans init=[1, 2, 3]; view steps",
    ),
    View(
        "scores",
        "The silhouette plot, or the score against c when c was chosen.",
        run="clang_dsl.views.scores.view:draw",
        sketch="clang_dsl.views.terminal.sketch:scores",
        example="data iris; cluster kmeans c=2..8; view scores",
    ),
)
