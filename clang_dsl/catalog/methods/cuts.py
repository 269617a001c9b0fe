"""Methods that cut a graph."""

from __future__ import annotations

from clang_dsl.catalog.entries import ConstraintSupport, Input, Method, Option, Type
from clang_dsl.catalog.methods.common import COMMON, C, restarts

NEIGHBORS = Option(
    "neighbors",
    Type.INTEGER,
    "For data that is not a graph: how many nearest objects each one is joined to.",
    10,
    least=1,
    for_fit=False,
)
RESOLUTION = Option(
    "resolution", Type.NUMBER, "Higher values give more and smaller clusters.", 1.0, above=0
)
BALANCE = Option(
    "balance",
    Type.BALANCE,
    "What a cluster's size is: its degrees, its members, or the sum of an expression.",
    "normalized",
    choices=("normalized", "ratio"),
    names="column",
)
TRIALS = Option(
    "restarts",
    Type.INTEGER,
    "Starts to try: from 10 on small graphs down to 1.",
    least=1,
    most=10_000,
)
HUBS = Option(
    "hubs",
    Type.INTEGER,
    'How many of the most connected nodes to set aside, as "Shared".',
    "none",
    choices=("auto", "none"),
    least=0,
)
BY_MODULARITY = "clang_dsl.core.graphs.choose:by_modularity"
CUT_SCORES = ("ncut", "modularity")

METHODS = (
    Method(
        "spectral",
        "Spectral clustering: k-means on the graph's leading eigenvectors.",
        run="clang_dsl.core.graphs.spectral:fit",
        options=(C, NEIGHBORS, restarts(10), *COMMON),
        example="data karate; cluster spectral c=2",
        takes=Input.GRAPH,
        chooser=BY_MODULARITY,
        scores=CUT_SCORES,
    ),
    Method(
        "cosc",
        "The smallest normalised cut that keeps must-links and cannot-links.",
        run="clang_dsl.core.graphs.cosc.method:fit",
        options=(C, BALANCE, NEIGHBORS, restarts(10), *COMMON),
        example="a -- b -- c -- d -- e -- f; cannotlink b, c; cluster cosc c=2",
        takes=Input.GRAPH,
        honours=ConstraintSupport.ALL,
        chooser=BY_MODULARITY,
        scores=(*CUT_SCORES, "violations"),
    ),
    Method(
        "leiden",
        "Communities of high modularity; it finds their number itself.",
        run="clang_dsl.core.graphs.leiden:fit",
        options=(RESOLUTION, HUBS, NEIGHBORS, TRIALS, *COMMON),
        example="data karate; cluster leiden",
        takes=Input.GRAPH,
        honours=ConstraintSupport.HARD,
        scores=CUT_SCORES,
    ),
)
