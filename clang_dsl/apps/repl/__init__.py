"""`cdot repl`: explore at a prompt, and leave with a script."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from clang_dsl.host import Host


def main(arguments: Sequence[str]) -> int:
    file = _file_among(arguments) if arguments else None
    if not sys.stdin.isatty():
        return _run_as_script(file)
    if file:
        Host().admit(Path(file))
    from clang_dsl.apps.repl.prompt import converse

    converse(file)
    return 0


def _file_among(arguments: Sequence[str]) -> str | None:
    import argparse

    parser = argparse.ArgumentParser(prog="cdot repl", description=__doc__)
    parser.add_argument("file", nargs="?", help="a data file or a script to start with")
    return parser.parse_args(arguments).file


def _run_as_script(file: str | None) -> int:
    from clang_dsl.apps.commands.draw import main as draw
    from clang_dsl.apps.commands.inputs import STANDARD_INPUT
    from clang_dsl.decoding import decode

    if file is None:
        return draw(["-"], {})
    statements = decode(sys.stdin.buffer.read(), STANDARD_INPUT).text
    return draw(["-e", f"\n{statements}", "--", file], {})
