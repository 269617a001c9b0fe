"""The options of `data`."""

from __future__ import annotations

from clang_dsl.catalog.entries import Option, Type

KINDS = (
    "table",
    "dissimilarity",
    "similarity",
    "edges",
    "counts",
    "strings",
    "documents",
    "triples",
)
#: Those that completion offers for `stopwords=`; an unknown name lists them all.
COMMON_LANGUAGES = "dutch english french german italian polish portuguese russian spanish".split()
SAMPLES = {
    "iris": "150 flowers of three species, with four measurements.",
    "karate": "The friendships of 34 members of a club that split in two.",
    "names": "Eleven forms of the name Peter.",
}

#: How a file is laid out; `join` takes these too.
LAYOUT_OPTIONS = (
    Option("sheet", Type.TEXT, "The sheet of a workbook, by name or by number from 1."),
    Option("encoding", Type.TEXT, "The file's encoding, if not UTF-8, UTF-16 or Windows-1252."),
    Option("sep", Type.TEXT, "The separator between cells: a character, tab or space."),
    Option("decimal", Type.CHOICE, "The decimal mark.", choices=(".", ",")),
    Option("header", Type.FLAG, "Whether the first row names the columns."),
    Option("skip", Type.INTEGER, "Lines to pass over at the top.", least=0),
    Option("na", Type.NAMES, "More spellings of a missing value; [] says that -999 is real."),
)
DATA_OPTIONS = (
    Option("kind", Type.CHOICE, "What the data is, where that cannot be told.", choices=KINDS),
    Option("id", Type.TEXT, "The column that names the rows.", names="column"),
    Option("columns", Type.NAMES, 'Use only these as features; "Q*" is a pattern.', names="column"),
    Option("ignore", Type.NAMES, "Columns that are not features.", names="column"),
    Option("categorical", Type.NAMES, "Columns to use as categories.", names="column"),
    Option("truth", Type.TEXT, "The column of known classes, for scores.", names="column"),
    Option(
        "pivot",
        Type.TEXT,
        "In a long table, the column whose values become columns.",
        names="column",
    ),
    Option("value", Type.TEXT, "With pivot=, the column that fills the cells.", names="column"),
    Option(
        "weight",
        Type.TEXT,
        "For a graph, the column of weights, or none.",
        choices=("none",),
        names="column",
    ),
    Option("transpose", Type.FLAG, "Cluster the columns in place of the rows.", False),
    Option("missing", Type.CHOICE, "Drop rows with gaps, or fill them.", choices=("drop", "mean")),
    Option("sample", Type.INTEGER, "Read only so many rows, picked at random.", least=1),
    Option("seed", Type.INTEGER, "Picks the rows of sample=.", least=0),
    *LAYOUT_OPTIONS,
    Option("row_names", Type.LITERAL, "Names for a matrix's rows: a list, or a file of lines."),
    Option("column_names", Type.LITERAL, "Names for a matrix's columns, likewise."),
    Option(
        "text",
        Type.TEXT,
        "The column of texts; with columns=, they only title clusters.",
        names="column",
    ),
    Option(
        "stopwords",
        Type.LITERAL,
        "Words to leave out: a language, none, a list or a file.",
        choices=("none", *COMMON_LANGUAGES),
    ),
    Option("min_count", Type.INTEGER, "Leave out words used fewer times than this.", least=1),
)
