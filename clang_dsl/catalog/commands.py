"""Every command."""

from __future__ import annotations

from clang_dsl.catalog.data import DATA_OPTIONS, LAYOUT_OPTIONS
from clang_dsl.catalog.distances import DISTANCES
from clang_dsl.catalog.entries import Entry, Option, Output, Type, by_name
from clang_dsl.catalog.methods import METHODS
from clang_dsl.catalog.methods.common import COMMON, C
from clang_dsl.catalog.views import VIEWS

RUN = "clang_dsl.interpreter.commands"
SCALING = "clang_dsl.data.transforms.scaling"
REPORTS = "clang_dsl.interpreter.commands.reports"

WHERE = Option("where", Type.EXPRESSION, "Only where this holds.", lead="where")
CONDITION = Option("test", Type.EXPRESSION, "What must hold.", required=True)
AXES = ("rows", "columns")
SCALE_AXIS = Option("axis", Type.CHOICE, "Scale each of these.", "columns", choices=AXES)
SCALE_COLUMNS = Option("columns", Type.NAMES, "Scale only these.", names="column")
OFFSET = Option("offset", Type.NUMBER, "Added to each value first.", 0)
LOG_OPTIONS = (OFFSET, SCALE_AXIS._replace(help="Either gives the same logarithms."), SCALE_COLUMNS)
OBJECTS = Option("ids", Type.NAMES, "Two or more objects.", names="id", repeats=True)
CONSTRAINT_OPTIONS = (
    Option("weight", Type.NUMBER, "Makes it soft: the cost of breaking it, in edges.", above=0),
    Option("from", Type.PATH, "A file with a pair on each line."),
)

KEEPS = by_name(
    Entry(
        "where",
        "Keep the objects for which an expression holds.",
        f"{RUN}.shaping:where",
        values=(CONDITION,),
        example="data iris; keep where (petal_length > 2); cluster kmeans c=2",
    ),
    Entry(
        "top",
        "Keep the N objects with the largest values.",
        f"{RUN}.shaping:top",
        values=(
            Option("n", Type.INTEGER, "How many.", least=1, required=True),
            Option(
                "column",
                Type.MEASURE,
                "A column, variance, degree, or an expression.",
                choices=("variance", "degree"),
                names="column",
                lead="by",
                required=True,
            ),
        ),
        example="data iris; keep top 100 by variance; cluster ward c=3",
    ),
)
SCALINGS = by_name(
    Entry(
        "zscore",
        "Mean 0 and standard deviation 1.",
        f"{SCALING}:zscore",
        options=(SCALE_AXIS, SCALE_COLUMNS),
    ),
    Entry("minmax", "From 0 to 1.", f"{SCALING}:minmax", options=(SCALE_AXIS, SCALE_COLUMNS)),
    Entry("log", "The natural logarithm.", f"{SCALING}:log", options=LOG_OPTIONS),
    Entry("log2", "The logarithm to base 2.", f"{SCALING}:log2", options=LOG_OPTIONS),
    Entry("log10", "The logarithm to base 10.", f"{SCALING}:log10", options=LOG_OPTIONS),
    Entry("tfidf", "Weigh counts by their rarity; rows get length 1.", f"{SCALING}:tfidf"),
)
AUTO = Entry(
    "auto",
    "Pick a scaling, a distance and a method from the data, and say which.",
    f"{RUN}.auto:auto",
    options=(C, *COMMON),
    example="data iris; cluster auto",
)
BY = Entry(
    "by",
    "Use known groups, with every view and score.",
    f"{RUN}.cluster:by",
    values=(Option("groups", Type.MEASURE, "Each object's group.", names="column", required=True),),
    options=COMMON,
    example="data iris; cluster by (species)",
)
REPORT_KINDS = by_name(
    Entry("scores", "Every score of the clustering.", f"{REPORTS}:scores"),
    Entry("clusters", "Each cluster's size, medoid, silhouette and traits.", f"{REPORTS}:clusters"),
    Entry("members", "Each cluster's objects, most typical first.", f"{REPORTS}:members"),
    Entry("profiles", "The columns or words that set each cluster apart.", f"{REPORTS}:profiles"),
    Entry("links", "The edges between clusters.", f"{REPORTS}:links"),
    Entry(
        "steps",
        "The objective, moves and β by round.",
        f"{REPORTS}:steps",
        needs=frozenset({Output.STEPS}),
    ),
    Entry("comparison", "The clusterings named with `as`, side by side.", f"{REPORTS}:comparison"),
)
STYLE_TARGETS = by_name(
    Entry("nodes", "The objects."),
    Entry("edges", "A graph's edges, and those that a view adds."),
    Entry("clusters", "The clusters' boxes, hulls and titles."),
)

LET = Entry(
    "let",
    "Set a parameter, used as $name; -D name=value overrides it.",
    example="let k = 3; data iris; cluster kmeans c=$k",
)
INCLUDE = Entry(
    "include",
    "Run another file's statements here.",
    values=(Option("path", Type.PATH, "The script or DOT file.", required=True),),
)
CLUSTER = Entry(
    "cluster",
    "Cluster the objects.",
    f"{RUN}.cluster:cluster",
    variants={**METHODS, **by_name(AUTO, BY)},
    noun="method",
    takes_alias=True,
    example="data iris; cluster kmeans c=3",
)
VIEW = Entry(
    "view",
    "Choose the picture.",
    f"{RUN}.looks:view",
    values=(WHERE,),
    variants=VIEWS,
    noun="view",
    example="data iris; cluster kmeans c=3; view scatter where (cluster != 2)",
)
SAVE = Entry(
    "save",
    "Write the figure, the table (.csv, .tsv), the result (.json) or the tree (.nwk).",
    "clang_dsl.interpreter.outputs:save",
    values=(Option("path", Type.PATH, "Its ending gives the format.", required=True),),
    options=(
        Option("axis", Type.CHOICE, "Save the rows, or the columns.", "rows", choices=AXES),
        Option("columns", Type.NAMES, "Save only these columns of the table.", names="column"),
    ),
    is_output=True,
)

COMMANDS: dict[str, Entry] = by_name(
    Entry(
        "data",
        "Load the objects, and start afresh.",
        f"{RUN}.loading:data",
        values=(Option("source", Type.SOURCE, "Where they are.", required=True),),
        options=DATA_OPTIONS,
        starts_afresh=True,
        example='data ["Peter", "Piotr", "Pedro", "Pietro"]; cluster average c=2',
    ),
    Entry(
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
    ),
    Entry("keep", "Keep some objects.", f"{RUN}.shaping:keep", variants=KEEPS, noun="form of keep"),
    Entry(
        "scale",
        "Rescale the features.",
        f"{RUN}.shaping:scale",
        variants=SCALINGS,
        noun="scaling",
        example="data iris; scale zscore; cluster kmeans c=3",
    ),
    Entry(
        "distance",
        "Choose how unlike two objects are.",
        f"{RUN}.shaping:distance",
        options=(Option("categorical", Type.NAMES, "The categories that count.", names="column"),),
        variants=DISTANCES,
        noun="distance",
        example="data iris; distance manhattan; cluster kmedoids c=3",
    ),
    Entry(
        "mustlink",
        "Keep objects together.",
        f"{RUN}.constraints:mustlink",
        values=(OBJECTS,),
        options=CONSTRAINT_OPTIONS,
        example="a -- b -- c -- d -- e -- f; mustlink c, d; cluster cosc c=2",
    ),
    Entry(
        "cannotlink",
        "Keep objects apart.",
        f"{RUN}.constraints:cannotlink",
        values=(OBJECTS,),
        options=CONSTRAINT_OPTIONS,
        example="a -- b -- c -- d -- e -- f; cannotlink b, c; cluster cosc c=2",
    ),
    CLUSTER,
    VIEW,
    Entry(
        "style",
        "Set Graphviz attributes from data.",
        f"{RUN}.looks:style",
        values=(WHERE, Option("attributes", Type.ATTRIBUTES, "What to set.", required=True)),
        variants=STYLE_TARGETS,
        noun="thing to style",
        example="data iris; cluster kmeans c=3; style nodes where (silhouette < 0.2) [shape=box]",
    ),
    Entry(
        "report",
        "Print a table on standard error, or save it.",
        f"{REPORTS}:report",
        options=(Option("to", Type.PATH, "Save it here: .csv, .tsv or .txt."),),
        variants=REPORT_KINDS,
        noun="report",
        is_output=True,
        example="data iris; cluster kmeans c=3; report profiles",
    ),
    Entry(
        "expect",
        "Fail the run unless an expression about the scores holds.",
        f"{RUN}.expect:expect",
        values=(CONDITION,),
        is_output=True,
        example="data iris; cluster kmeans c=3; expect (ari > 0.7)",
    ),
    SAVE,
    LET,
    INCLUDE,
)
