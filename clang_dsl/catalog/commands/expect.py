"""`expect`."""

from clang_dsl.catalog.commands.common import CONDITION, RUN
from clang_dsl.catalog.entries import Entry, Option, Type

EXPECT = Entry(
    "expect",
    "Fail the run unless an expression holds: of the scores, or of each node, edge or cluster.",
    f"{RUN}.expect:expect",
    values=(
        Option(
            "subject",
            Type.CHOICE,
            "Check each of these, and list the offenders.",
            choices=("nodes", "edges", "clusters"),
        ),
        CONDITION,
    ),
    is_output=True,
    example="data iris; cluster kmeans c=3; expect (ari > 0.7)",
)
