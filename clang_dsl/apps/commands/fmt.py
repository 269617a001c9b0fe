"""`cdot fmt`: formats scripts and DOT files in place."""

from __future__ import annotations

import argparse
import sys
from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path

from clang_dsl.apps.commands.inputs import PIPED, read_input
from clang_dsl.apps.console import show, show_error
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import Host, screened
from clang_dsl.interpreter.formats import is_pure_dot
from clang_dsl.syntax.format import format_script


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="cdot fmt", description=__doc__)
    parser.add_argument("files", metavar="FILE", nargs="*", help="else standard input to output")
    parser.add_argument("--check", action="store_true", help="change nothing; exit 1 if it would")
    found = parser.parse_args(arguments)
    status = 0
    for name in found.files or [PIPED]:
        try:
            status |= _format_file(name, only_check=found.check)
        except CdotError as error:
            show_error(error)
            status = 1
    return status


def formatted(source: Source) -> str:
    return format_script(source, COMMANDS, pure_dot=is_pure_dot(source.name))


def _format_file(name: str, *, only_check: bool) -> int:
    source, old, encoding = read_input(name, Host())
    text, new_text = source.text, formatted(source)
    if only_check:
        if new_text != text:
            show(f"{source.name} would be reformatted")
        return new_text != text
    content = BOM_UTF8 * old.startswith(BOM_UTF8) + new_text.encode(encoding)
    if name == PIPED:
        with screened(sys.stdout.buffer) as stream:
            stream.write(content)
    elif new_text != text:
        Host().write(Path(name), content)
        show(f"reformatted {name}")
    return 0
