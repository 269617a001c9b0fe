"""`cluster`, and its forms that are not methods. The methods are in `catalog/methods/`."""

from collections import ChainMap
from typing import Any

from clang_dsl.catalog.commands.common import RUN
from clang_dsl.catalog.entries import Entry, Option, Type, by_name
from clang_dsl.catalog.methods import METHODS
from clang_dsl.catalog.methods.common import COMMON, C

AUTO = Entry(
    "auto",
    "Pick a scaling, a distance and a method from the data, and say which.",
    f"{RUN}.clustering.auto.command:auto",
    options=(C, *COMMON),
    example="data iris; cluster auto",
)
BY = Entry(
    "by",
    "Use known groups, with every view and score.",
    f"{RUN}.clustering.cluster:by",
    values=(Option("groups", Type.MEASURE, "Each object's group.", names="column", required=True),),
    options=COMMON,
    example="data iris; cluster by (species)",
)
LIKE = Entry(
    "like",
    "Put the objects into the clusters of a saved model, and mark the unusual ones.",
    f"{RUN}.clustering.like:like",
    values=(Option("path", Type.PATH, "A file that `save` wrote as .model.", required=True),),
    options=COMMON,
)
CLUSTER = Entry(
    "cluster",
    "Cluster the objects.",
    f"{RUN}.clustering.cluster:cluster",
    variants=ChainMap[str, Any](
        by_name(AUTO, BY, LIKE), METHODS
    ),  # sees methods that are added later
    noun="method",
    takes_alias=True,
    example="data iris; cluster kmeans c=3",
)
