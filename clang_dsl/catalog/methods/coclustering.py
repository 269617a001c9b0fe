"""Methods that cluster rows and columns together."""

from __future__ import annotations

from clang_dsl.catalog.entries import Input, Method, Option, Output, Type
from clang_dsl.catalog.methods.common import COMMON, INIT, C, epsilon, restarts, rounds

BY_MODULARITY = "clang_dsl.core.coclustering.choose:by_modularity"
GPCC = "clang_dsl.core.coclustering.gpcc:fit"

L = Option("l", Type.INTEGER, "How many column clusters; c if not given.", least=1)
ALPHA = Option(
    "alpha",
    Type.NUMBER,
    "The weight of the class hierarchy; the property hierarchy has the rest.",
    0.5,
    least=0,
    most=1,
    for_fit=False,
)
SIDE = Option(
    "side",
    Type.CHOICE,
    "The end of a link whose types count.",
    "object",
    ("object", "subject"),
    for_fit=False,
)

METHODS = (
    Method(
        "itcc",
        "Information-theoretic co-clustering of counts, such as documents by words.",
        run="clang_dsl.core.coclustering.itcc:fit",
        options=(C, L, INIT, restarts(10), rounds(100), epsilon(1e-6, "a round's gain"), *COMMON),
        example='data "notes/*.txt"; cluster itcc c=5 l=20',
        takes=Input.COUNTS,
        gives=frozenset({Output.COLUMNS, Output.STEPS}),
        chooser=BY_MODULARITY,
        scores=("information",),
    ),
    Method(
        "gpcc",
        "Spectral co-clustering: a normalised cut of the graph of rows and columns.",
        run=GPCC,
        options=(C, restarts(6), *COMMON),
        example='data "counts.mtx"; cluster gpcc c=3',
        takes=Input.COUNTS,
        gives=frozenset({Output.COLUMNS}),
        chooser=BY_MODULARITY,
        scores=("ncut", "modularity"),
    ),
    Method(
        "linktype",
        "Co-clustering of RDF links with the types of the entities that they reach.",
        run=GPCC,
        options=(C, ALPHA, SIDE, restarts(6), *COMMON),
        example='data "graph.ttl"; cluster linktype c=4 side=subject',
        takes=Input.LINKS,
        gives=frozenset({Output.COLUMNS}),
        chooser=BY_MODULARITY,
        scores=("ncut", "modularity"),
    ),
)
