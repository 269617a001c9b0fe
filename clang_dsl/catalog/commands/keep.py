"""`keep` and its forms."""

from clang_dsl.catalog.commands.common import AXES, CONDITION, RUN, WHERE
from clang_dsl.catalog.entries import Entry, Option, Type, by_name

KEEPS = by_name(
    Entry(
        "where",
        "Keep the objects for which an expression holds.",
        f"{RUN}.keep:where",
        values=(CONDITION,),
        example="data iris; keep where (petal_length > 2); cluster kmeans c=2",
    ),
    Entry(
        "top",
        "Keep the N objects with the largest values.",
        f"{RUN}.keep:top",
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
        options=(
            Option(
                "axis",
                Type.CHOICE,
                "columns keeps features in place of objects.",
                "rows",
                choices=AXES,
            ),
        ),
        example="data iris; keep top 100 by variance; cluster ward c=3",
    ),
    Entry(
        "edges",
        "Keep the edges for which an expression holds. Every node stays.",
        f"{RUN}.keep:edges",
        values=(WHERE._replace(required=True),),
        example="data karate; keep edges where (source.club == target.club); cluster leiden",
    ),
)
KEEP = Entry(
    "keep",
    "Keep some objects, edges or features.",
    f"{RUN}.keep:keep",
    variants=KEEPS,
    noun="form of keep",
)
