"""`data` and `join`."""

from clang_dsl.catalog.commands.common import AXES, RUN
from clang_dsl.catalog.data import DATA_OPTIONS, LAYOUT_OPTIONS
from clang_dsl.catalog.entries import Entry, Option, Type

DATA = Entry(
    "data",
    "Load the objects, and start afresh.",
    f"{RUN}.loading:data",
    values=(Option("source", Type.SOURCE, "Where they are.", required=True),),
    options=DATA_OPTIONS,
    starts_afresh=True,
    example='data ["Peter", "Piotr", "Pedro", "Pietro"]; cluster average c=2',
)
JOIN = Entry(
    "join",
    "Add columns that are not features, matched by id.",
    f"{RUN}.loading:join",
    values=(Option("source", Type.SOURCE, "The table to add.", required=True),),
    options=(
        Option("on", Type.TEXT, "The column to match on.", names="column"),
        Option("axis", Type.CHOICE, "What the table describes.", "rows", choices=AXES),
        Option("truth", Type.TEXT, "The column of known classes, for scores."),
        *LAYOUT_OPTIONS,
    ),
)
