"""Options that methods of several families share."""

from __future__ import annotations

from clang_dsl.catalog.entries import Option, Type

C = Option("c", Type.COUNT, "How many clusters.", "auto", least=1, synonym="k")
NAMES = Option("names", Type.NAMING, "Names the clusters.", names="id", for_fit=False)
SEED = Option("seed", Type.INTEGER, "Seeds every random choice.", 0, least=0, for_fit=False)
COMMON = (NAMES, SEED)
INIT = Option(
    "init",
    Type.START,
    "The first centres or the first labels.",
    choices=("plusplus", "random"),
    names="id",
)
BY_VARIANCE = "clang_dsl.core.validity.choose:by_variance"


def restarts(default: int) -> Option:
    return Option("restarts", Type.INTEGER, "Starts to try; the best wins.", default, least=1)


def rounds(default: int) -> Option:
    return Option("rounds", Type.INTEGER, "The most rounds in a start.", default, least=1)


def epsilon(default: float, meaning: str) -> Option:
    return Option("epsilon", Type.NUMBER, f"Stop when {meaning} is below this.", default, least=0)
