"""`report` and its kinds."""

from clang_dsl.catalog.commands.common import RUN, WHERE
from clang_dsl.catalog.entries import Entry, Option, Output, Type, by_name

TABLES = f"{RUN}.reporting.tables"
GROUPS = f"{RUN}.reporting.groups"
BY = Option("by", Type.MEASURE, "Each object's known group; by default, truth=.", names="column")

RESAMPLES = Option("resamples", Type.INTEGER, "How many.", 100, least=1, most=10_000)

REPORT_KINDS = by_name(
    Entry("scores", "Every score of the clustering.", f"{TABLES}:scores"),
    Entry(
        "clusters",
        "Each cluster's size, medoid, silhouette and traits.",
        f"{TABLES}:clusters",
        values=(WHERE,),
    ),
    Entry(
        "members",
        "Each cluster's objects, most typical first.",
        f"{TABLES}:members",
        values=(WHERE,),
    ),
    Entry(
        "profiles",
        "The columns or words that set each cluster apart.",
        f"{RUN}.reporting.profiles:profiles",
        options=(
            Option(
                "top", Type.INTEGER, "How many traits each cluster gets.", choices=("all",), least=1
            ),
        ),
        example="data iris; cluster kmeans c=3; report profiles top=2",
    ),
    Entry("links", "The edges between clusters.", f"{TABLES}:links", values=(WHERE,)),
    Entry(
        "cycles",
        "The cycles among clusters, or else nodes, and the fewest edges found that break them.",
        f"{RUN}.reporting.cycles:cycles",
    ),
    Entry(
        "steps",
        "The objective, moves and β by round.",
        f"{TABLES}:steps",
        needs=frozenset({Output.STEPS}),
    ),
    Entry(
        "crosstab",
        "The clusters against known groups.",
        f"{GROUPS}:crosstab",
        options=(BY,),
        example="data iris; cluster kmeans c=3; report crosstab by=(species)",
    ),
    Entry(
        "misplaced",
        "Objects whose known group is not their cluster's commonest, the clearest first.",
        f"{GROUPS}:misplaced",
        options=(BY,),
        example="data karate; cluster leiden; report misplaced by=(club)",
    ),
    Entry(
        "stability",
        "How well each cluster survives resampling.",
        f"{RUN}.reporting.stability:stability",
        options=(RESAMPLES,),
        cautions=f"{RUN}.reporting.stability:cautions",
        example="data iris; cluster kmeans c=3; report stability resamples=20",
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
