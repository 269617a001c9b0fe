"""Linkages, neighbor joining and HDBSCAN."""

from __future__ import annotations

from clang_dsl.catalog.entries import Input, Method, Option, Output, Type
from clang_dsl.catalog.methods.common import COMMON, C

BY_VARIANCE_OF_CUTS = "clang_dsl.core.validity.choose:by_variance_of_cuts"
HEIGHT = Option(
    "height", Type.NUMBER, "Cut the tree at this height, in place of c.", least=0, instead_of="c"
)
#: `cluster` runs the same method again, on the columns.
L = Option("l", Type.INTEGER, "How many clusters of columns.", least=1, for_fit=False)
MIN_SIZE = Option("min_size", Type.INTEGER, "Smaller groups go to cluster 0.", 1, least=1)
BOOTSTRAP = Option(
    "bootstrap",
    Type.INTEGER,
    "Resample the sites or columns this often, for each branch's support.",
    least=1,
    most=100_000,
    for_fit=False,
)


def _linkage(name: str, summary: str, options: str, takes: Input = Input.DISTANCES) -> Method:
    return Method(
        name,
        summary,
        run=f"clang_dsl.core.trees.linkage:{name}",
        options=(C, HEIGHT, L, MIN_SIZE, BOOTSTRAP, *COMMON),
        example=f"data iris; cluster {name} {options}",
        takes=takes,
        gives=frozenset({Output.LINKAGE}),
        chooser=BY_VARIANCE_OF_CUTS,
    )


METHODS: tuple[Method, ...] = (
    _linkage("single", "A tree that joins by the nearest members; follows chains.", "c=2"),
    _linkage("complete", "A tree that joins by the farthest members.", "height=3"),
    _linkage("average", "A tree that joins by the mean distance (UPGMA).", "c=3 min_size=10"),
    _linkage("weighted", "Like average, but both halves count alike (WPGMA).", "c=3"),
    _linkage("ward", "A tree that adds the least variance at each join.", "c=3", Input.EUCLIDEAN),
    _linkage("centroid", "A tree that joins the nearest means (UPGMC).", "c=3", Input.EUCLIDEAN),
    _linkage(
        "median", "Like centroid, but both halves count alike (WPGMC).", "c=3", Input.EUCLIDEAN
    ),
    Method(
        "nj",
        "Neighbor joining: an unrooted tree whose paths match the distances.",
        run="clang_dsl.core.trees.nj:fit",
        options=(C, L, MIN_SIZE, BOOTSTRAP, *COMMON),
        example="data names; cluster nj c=3",
        gives=frozenset({Output.PHYLOGENY}),
        chooser=BY_VARIANCE_OF_CUTS,
    ),
    Method(
        "hdbscan",
        "Dense regions of any shape; finds c, and leaves noise in cluster 0.",
        run="clang_dsl.core.hdbscan:fit",
        options=(Option("min_size", Type.INTEGER, "The smallest cluster.", 5, least=2), *COMMON),
        example="data iris; cluster hdbscan min_size=10",
    ),
)
