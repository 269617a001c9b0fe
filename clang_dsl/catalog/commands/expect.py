"""`expect`."""

from clang_dsl.catalog.commands.common import CONDITION, RUN
from clang_dsl.catalog.entries import Entry

EXPECT = Entry(
    "expect",
    "Fail the run unless an expression about the scores holds.",
    f"{RUN}.expect:expect",
    values=(CONDITION,),
    is_output=True,
    example="data iris; cluster kmeans c=3; expect (ari > 0.7)",
)
