"""`distance`. The distances themselves are in `catalog/distances.py`."""

from clang_dsl.catalog.commands.common import RUN
from clang_dsl.catalog.distances import DISTANCES
from clang_dsl.catalog.entries import Entry, Option, Type

DISTANCE = Entry(
    "distance",
    "Choose how unlike two objects are.",
    f"{RUN}.distance:distance",
    options=(
        Option("categorical", Type.NAMES, "The categories that count.", names="column"),
        Option("weights", Type.WEIGHTS, "A column of weight 2 counts twice.", names="column"),
    ),
    variants=DISTANCES,
    noun="distance",
    example="data iris; distance manhattan; cluster kmedoids c=3",
)
