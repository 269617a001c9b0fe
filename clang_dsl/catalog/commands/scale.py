"""`scale` and its scalings."""

from clang_dsl.catalog.commands.common import AXES, RUN
from clang_dsl.catalog.entries import Entry, Option, Type, by_name

SCALING = "clang_dsl.data.transforms.scaling"
SCALE_AXIS = Option("axis", Type.CHOICE, "Scale each of these.", "columns", choices=AXES)
SCALE_COLUMNS = Option("columns", Type.NAMES, "Scale only these.", names="column")
OFFSET = Option("offset", Type.NUMBER, "Added to each value first.", 0)
LOG_OPTIONS = (OFFSET, SCALE_AXIS._replace(help="Either gives the same logarithms."), SCALE_COLUMNS)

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
    Entry(
        "pca",
        "Distances use the leading principal components; figures still show the columns.",
        "clang_dsl.data.transforms.components:pca",
        options=(
            Option("components", Type.INTEGER, "How many; if not given, up to 30.", least=1),
            SCALE_COLUMNS._replace(help="Replace only these by their components."),
        ),
        example="data iris; scale zscore; scale pca components=2; cluster kmeans c=3",
    ),
)
SCALE = Entry(
    "scale",
    "Rescale the features.",
    f"{RUN}.scale:scale",
    variants=SCALINGS,
    noun="scaling",
    example="data iris; scale zscore; cluster kmeans c=3",
)
