"""C-means on objects and on relations, and k-medoids."""

from __future__ import annotations

from clang_dsl.catalog.entries import ConstraintSupport, Input, Method, Option, Output, Type
from clang_dsl.catalog.methods.common import BY_VARIANCE, COMMON, INIT, C, epsilon, restarts, rounds

REFINE = Option("refine", Type.FLAG, "Follow the rounds with exchange moves and relocation.", True)
SQUARE = Option("square", Type.FLAG, "Square the dissimilarities first.", False)
M = Option("m", Type.NUMBER, "Fuzziness: 2, or less if the memberships collapse.", above=1)
GAIN = epsilon(0, "a round's relative gain")
SIZE = Option("size", Type.BOUNDS, "Bounds on every cluster's number of members.")
HARD = (C, SIZE, INIT, restarts(10), rounds(100), GAIN, REFINE, *COMMON)
FUZZY = (C, M, INIT, restarts(10), rounds(1000), epsilon(1e-6, "every change"), *COMMON)
ISODATA = (
    C._replace(help="A first guess; the result has from half to twice as many clusters."),
    Option("split", Type.NUMBER, "Split a cluster whose spread is above this.", least=0),
    Option("merge", Type.NUMBER, "Merge centres that are nearer than this.", least=0),
    Option("min_size", Type.INTEGER, "Dissolve clusters that are smaller.", least=1),
    INIT,
    restarts(10),
    rounds(20)._replace(help="The most rounds of splitting or merging."),
    GAIN,
    *COMMON,
)
GENETIC = (
    C,
    INIT,
    restarts(20)._replace(help="The size of the population."),
    rounds(100)._replace(help="The most generations."),
    epsilon(1e-5, "the relative gain of ten generations"),
    *COMMON,
)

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
        honours=ConstraintSupport.HARD,
        chooser=BY_VARIANCE,
    ),
    Method(
        "fcm",
        "Fuzzy c-means: every object has a share in every cluster.",
        run="clang_dsl.core.cmeans.fuzzy:fcm",
        options=FUZZY,
        example="data iris; cluster fcm c=3 m=2",
        takes=Input.VECTORS,
        gives=frozenset({Output.MEMBERSHIPS, Output.CENTRES, Output.STEPS}),
        chooser=BY_VARIANCE,
        fuzzifier="m",
    ),
    Method(
        "isodata",
        "Hard c-means that splits wide clusters and merges close ones.",
        run="clang_dsl.core.cmeans.isodata:isodata",
        options=ISODATA,
        example="data iris; cluster isodata c=3",
        takes=Input.VECTORS,
        gives=frozenset({Output.CENTRES, Output.STEPS}),
        chooser=BY_VARIANCE,
    ),
    Method(
        "genetic",
        "Hard c-means by a genetic search for the centres.",
        run="clang_dsl.core.cmeans.genetic:genetic",
        options=GENETIC,
        example="data iris; cluster genetic c=3",
        takes=Input.VECTORS,
        gives=frozenset({Output.CENTRES, Output.STEPS}),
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
        honours=ConstraintSupport.HARD,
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
        honours=ConstraintSupport.HARD,
        chooser=BY_VARIANCE,
        scores=("beta",),
    ),
    Method(
        "rfcm",
        "Relational fuzzy c-means, for squared Euclidean distances.",
        run="clang_dsl.core.cmeans.fuzzy:rfcm",
        options=(*FUZZY, SQUARE),
        example="data iris; cluster rfcm c=3",
        takes=Input.RELATION,
        gives=frozenset({Output.MEMBERSHIPS, Output.STEPS}),
        chooser=BY_VARIANCE,
        fuzzifier="m",
    ),
    Method(
        "nerfcm",
        "Relational fuzzy c-means, for any dissimilarity.",
        run="clang_dsl.core.cmeans.fuzzy:nerfcm",
        options=(*FUZZY, SQUARE),
        example="data names; cluster nerfcm c=3 square=true",
        takes=Input.RELATION,
        gives=frozenset({Output.MEMBERSHIPS, Output.STEPS}),
        chooser=BY_VARIANCE,
        fuzzifier="m",
        scores=("beta",),
    ),
    Method(
        "kmedoids",
        "Clusters around real objects, for any dissimilarity.",
        run="clang_dsl.core.medoids:kmedoids",
        options=(C, INIT, restarts(10), rounds(100), GAIN, *COMMON),
        example="data names; cluster kmedoids c=3",
        takes=Input.DISTANCES,
        gives=frozenset({Output.STEPS}),
        chooser=BY_VARIANCE,
    ),
)
