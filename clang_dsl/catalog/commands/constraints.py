"""`mustlink` and `cannotlink`."""

from clang_dsl.catalog.commands.common import RUN, WHERE
from clang_dsl.catalog.entries import Entry, Option, Type

OBJECTS = Option("ids", Type.NAMES, "Two or more objects.", names="id", repeats=True)
CONSTRAINT_OPTIONS = (
    Option("weight", Type.NUMBER, "Makes it soft: the cost of breaking it, in edges.", above=0),
    Option("from", Type.PATH, "A file with a pair on each line."),
)

MUSTLINK = Entry(
    "mustlink",
    "Keep objects together.",
    f"{RUN}.clustering.constraints:mustlink",
    values=(WHERE, OBJECTS),
    options=CONSTRAINT_OPTIONS,
    example="a -- b -- c -- d -- e -- f; mustlink c, d; cluster cosc c=2",
)
CANNOTLINK = Entry(
    "cannotlink",
    "Keep objects apart.",
    f"{RUN}.clustering.constraints:cannotlink",
    values=(WHERE, OBJECTS),
    options=CONSTRAINT_OPTIONS,
    example="a -- b -- c -- d -- e -- f; cannotlink b, c; cluster cosc c=2",
)
