"""C-means on objects and on relations, and k-medoids."""

from __future__ import annotations

from clang_dsl.catalog.entries import Honours, Input, Method, Option, Output, Type
from clang_dsl.catalog.methods.common import BY_VARIANCE, COMMON, INIT, C, epsilon, restarts, rounds

REFINE = Option("refine", Type.FLAG, "Finish with exchange moves.", True)
SQUARE = Option("square", Type.FLAG, "Square the dissimilarities first.", False)
M = Option("m", Type.NUMBER, "Fuzziness: 2, or less if the memberships collapse.", above=1)
HARD = (C, INIT, restarts(10), rounds(100), epsilon(0, "a round's relative gain"), REFINE, *COMMON)
FUZZY = (C, M, INIT, restarts(10), rounds(1000), epsilon(1e-6, "every change"), *COMMON)

METHODS = (
    Method(
        "hcm",
        "Hard c-means, or k-means.",
        run="clang_dsl.core.cmeans.hard:hcm",
        synonyms=("kmeans",),
        options=HARD,
        example="data iris; cluster kmeans c=3",
        takes=Input.VECTORS,
        gives=frozenset({Output.CENTRES, Output.STEPS}),
        honours=Honours.HARD,
        chooser=BY_VARIANCE,
    ),
    Method(
        "rhcm",
        "Relational hard c-means, for squared Euclidean distances.",
        run="clang_dsl.core.cmeans.hard:rhcm",
        options=(*HARD, SQUARE),
        example="data iris; cluster rhcm c=3",
        takes=Input.RELATION,
        gives=frozenset({Output.STEPS}),
        honours=Honours.HARD,
        chooser=BY_VARIANCE,
    ),
    Method(
        "nerhcm",
        "Relational hard c-means, for any dissimilarity.",
        run="clang_dsl.core.cmeans.hard:nerhcm",
        options=(*HARD, SQUARE),
        example="data names; cluster nerhcm c=3",
        takes=Input.RELATION,
        gives=frozenset({Output.STEPS}),
        honours=Honours.HARD,
        chooser=BY_VARIANCE,
        scores=("beta",),
    ),
)
