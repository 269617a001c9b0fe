"""The command line of the main job: dot's flags, and a few more."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

EXAMPLES = """examples:
  cdot genes.cdot -o genes.svg
  cdot iris.csv -e 'cluster kmeans c=3' -o iris.png
  cdot deps.dot -e 'cluster leiden' | dot -Tpdf -o deps.pdf
  cdot customers.xlsx -o look.svg     (a data file alone means `cluster auto`)
"""
DEFAULTS = {"-G": "graph", "-N": "node", "-E": "edge"}


class Destination(NamedTuple):
    format: str | None
    path: Path | None


class Invocation(NamedTuple):
    files: list[str]
    outputs: list[Destination]
    beside_input: bool  # -O
    statements: list[str]  # -e
    definitions: dict[str, str]  # -D
    defaults: list[tuple[str, str, str]]  # kind, attribute, value
    layout_flags: list[str]  # -K and -n, as Graphviz takes them
    quiet: bool
    untrusted: bool
    version: bool

    @property
    def graphviz_flags(self) -> list[str]:
        flag = {kind: flag for flag, kind in DEFAULTS.items()}
        return self.layout_flags + [f"{flag[k]}{name}={value}" for k, name, value in self.defaults]


def definition(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.isidentifier():
        raise argparse.ArgumentTypeError(f"{text!r} is not name=value")
    return name, value


def add_definitions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-D",
        dest="definitions",
        metavar="NAME=VALUE",
        type=definition,
        action="append",
        default=[],
        help="set a parameter, overriding `let`",
    )


def parse_call(arguments: Sequence[str], subcommands: Mapping[str, str]) -> Invocation:
    parser = _parser(subcommands)
    found = parser.parse_intermixed_args(arguments)
    formats, paths = found.formats, [Path(path) for path in found.paths]
    if found.beside_input and (paths or not formats):
        parser.error("-O names its outputs by -T, and cannot go with -o")
    # As in dot, the first -T goes with the first -o, and so on.
    count = max(len(formats), len(paths))
    padded = ([*items, *[None] * (count - len(items))] for items in (formats, paths))
    return Invocation(
        found.files,
        list(map(Destination, *padded)),
        found.beside_input,
        found.statements,
        dict(found.definitions),
        [(kind, key, value) for kind in DEFAULTS.values() for key, value in getattr(found, kind)],
        [f"-K{found.engine}"] * bool(found.engine) + [found.placed] * bool(found.placed),
        found.quiet,
        found.untrusted,
        found.version,
    )


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"{text!r} names no attribute")
    return name, value if equals else "true"


def _parser(subcommands: Mapping[str, str]) -> argparse.ArgumentParser:
    listed = "".join(f"  {name:8}{text}\n" for name, text in subcommands.items())
    parser = argparse.ArgumentParser(
        prog="cdot",
        usage="cdot [flags] [FILE…]\n       cdot SUBCOMMAND …",
        description="Graphviz that can cluster. With no arguments, it starts the REPL.",
        epilog=f"subcommands:\n{listed}\n{EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )

    def listing(flag: str, dest: str, metavar: str, help: str, **more: Any) -> None:
        parser.add_argument(
            flag, dest=dest, metavar=metavar, action="append", default=[], help=help, **more
        )

    add = parser.add_argument
    add("files", metavar="FILE", nargs="*", help="scripts, DOT or data; else standard input")
    listing("-T", "formats", "FORMAT", "svg, png, pdf or any of Graphviz's; csv, tsv, nwk")
    listing("-o", "paths", "FILE", "write here; its ending gives the format")
    add("-O", dest="beside_input", action="store_true", help="write to FILE.FORMAT")
    listing("-e", "statements", "STATEMENTS", "append statements to the script")
    add_definitions(parser)
    for flag, kind in DEFAULTS.items():
        listing(flag, kind, "NAME=VALUE", f"set a default {kind} attribute", type=_setting)
    add("-K", dest="engine", metavar="ENGINE", help="Graphviz's layout engine")
    add("-n", "-n1", dest="placed", action="store_const", const="-n", help="keep node positions")
    add("-n2", dest="placed", action="store_const", const="-n2", help="keep edge positions too")
    add("-q", "-q1", dest="quiet", action="store_true", help="print only reports and errors")
    add("--untrusted", action="store_true", help="read only inside the project; skip `save`")
    add("-V", "--version", action="store_true", help="print the versions of cdot and Graphviz")
    return parser
