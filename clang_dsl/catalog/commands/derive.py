"""`derive`."""

from clang_dsl.catalog.commands.common import RUN
from clang_dsl.catalog.entries import Entry, Option, Type

DERIVE = Entry(
    "derive",
    "Add or replace a column. In a table, a numeric one is a feature.",
    f"{RUN}.derive:derive",
    any_option=Option("NAME", Type.EXPRESSION, "The column's value for each object."),
    example="data iris; derive ratio=(petal_length / petal_width); cluster kmeans c=3",
)
