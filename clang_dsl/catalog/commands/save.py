"""`save`."""

from clang_dsl.catalog.commands.common import AXES
from clang_dsl.catalog.entries import Entry, Option, Type
from clang_dsl.catalog.functions import NAMES

#: What a saved table may hold besides the data's own columns, for completion.
SAVED_COLUMNS = {
    **{it: NAMES["objects"][it] for it in ("id", "cluster", "silhouette", "stability", "unusual")},
    "cluster_name": "Its cluster's name, if the clusters have names.",
    "order": "Its place in the figure.",
    "medoid": "The id of its cluster's most typical member.",
    "canonical": "For duplicates, the name that stands for its group.",
}

SAVE = Entry(
    "save",
    "Write the figure, a report to explore in a browser (.html), the table (.csv, .tsv, .parquet),"
    " a workbook (.xlsx), the result (.json), the tree (.nwk) or the model (.model).",
    "clang_dsl.interpreter.outputs:save",
    values=(Option("path", Type.PATH, "Its ending gives the format.", required=True),),
    options=(
        Option("axis", Type.CHOICE, "Save the rows, or the columns.", "rows", choices=AXES),
        Option("columns", Type.NAMES, "Save only these columns of the table.", names="column"),
    ),
    is_output=True,
)
