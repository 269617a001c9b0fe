"""`cdot check`: every error in a script, without running it."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from clang_dsl.apps.commands.flags import add_definitions
from clang_dsl.apps.commands.inputs import PIPED, read_input
from clang_dsl.apps.commands.scripts import overrides
from clang_dsl.apps.console import show_error
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import Host
from clang_dsl.interpreter.check import check


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="cdot check", description=__doc__)
    parser.add_argument("files", metavar="FILE", nargs="*", help="scripts; else standard input")
    add_definitions(parser)
    found = parser.parse_args(arguments)
    errors: list[CdotError] = []
    for name in found.files or [PIPED]:
        try:
            errors += errors_in(read_input(name, Host()).source, overrides(dict(found.definitions)))
        except CdotError as error:
            errors.append(error)
    for problem in errors:
        show_error(problem)
    return 1 if errors else 0


def errors_in(
    source: Source, parameters: Mapping[str, object] = MappingProxyType({})
) -> list[CdotError]:
    """In the order of the text; those of included files come last."""
    errors: list[CdotError] = []
    check(source, Host(), parameters, errors=errors)

    def place(error: CdotError) -> tuple[bool, str, int]:
        span = error.span
        return (span.source is not source, span.source.name, span.start) if span else (True, "", 0)

    distinct = {(it.span, it.message, it.hints): it for it in errors}
    return sorted(distinct.values(), key=place)
