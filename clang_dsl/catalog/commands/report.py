"""`report` and its kinds."""

from clang_dsl.catalog.commands.common import RUN
from clang_dsl.catalog.entries import Entry, Option, Output, Type, by_name

TABLES = f"{RUN}.reporting.tables"

REPORT_KINDS = by_name(
    Entry("scores", "Every score of the clustering.", f"{TABLES}:scores"),
    Entry("clusters", "Each cluster's size, medoid, silhouette and traits.", f"{TABLES}:clusters"),
    Entry("members", "Each cluster's objects, most typical first.", f"{TABLES}:members"),
    Entry("profiles", "The columns or words that set each cluster apart.", f"{TABLES}:profiles"),
    Entry("links", "The edges between clusters.", f"{TABLES}:links"),
    Entry(
        "steps",
        "The objective, moves and β by round.",
        f"{TABLES}:steps",
        needs=frozenset({Output.STEPS}),
    ),
    Entry("comparison", "The clusterings named with `as`, side by side.", f"{TABLES}:comparison"),
)
REPORT = Entry(
    "report",
    "Print a table on standard error, or save it.",
    f"{RUN}.reporting.report:report",
    options=(Option("to", Type.PATH, "Save it here: .csv, .tsv or .txt."),),
    variants=REPORT_KINDS,
    noun="report",
    is_output=True,
    example="data iris; cluster kmeans c=3; report profiles",
)
