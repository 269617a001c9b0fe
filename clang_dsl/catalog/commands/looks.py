"""`view` and `style`. The views themselves are in `catalog/views.py`."""

from collections import ChainMap
from typing import Any

from clang_dsl.catalog.commands.common import RUN
from clang_dsl.catalog.entries import Entry, Option, Type, by_name
from clang_dsl.catalog.views import VIEWS

WHERE = Option("where", Type.EXPRESSION, "Only where this holds.", lead="where")
STYLE_TARGETS = by_name(
    Entry("nodes", "The objects."),
    Entry("edges", "A graph's edges, and those that a view adds."),
    Entry("clusters", "The clusters' boxes, hulls and titles."),
)

PANELS = Entry(
    "panels",
    "One figure of lettered panels, from views that were named with `as`.",
    values=(
        Option(
            "views",
            Type.NAMES,
            "The views, row by row. A repeated name spans its cells.",
            names="view",
            required=True,
        ),
    ),
    options=(Option("across", Type.INTEGER, "How many stand in a row.", least=1),),
    example="data iris; cluster ward c=3; view scatter as a; view scores as b; view panels [a, b]",
)

VIEW = Entry(
    "view",
    "Choose the picture.",
    f"{RUN}.looks:view",
    values=(WHERE,),
    variants=ChainMap[str, Any](by_name(PANELS), VIEWS),
    noun="view",
    takes_alias=True,
    example="data iris; cluster kmeans c=3; view scatter where (cluster != 2)",
)
STYLE = Entry(
    "style",
    "Set Graphviz attributes from data.",
    f"{RUN}.looks:style",
    values=(WHERE, Option("attributes", Type.ATTRIBUTES, "What to set.", required=True)),
    variants=STYLE_TARGETS,
    noun="thing to style",
    example="data iris; cluster kmeans c=3; style nodes where (silhouette < 0.2) [shape=box]",
)
