"""The command line of the main job: dot's flags, and a few more."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

EXAMPLES = """dot's other flags go to Graphviz: -n, -n2, -s[SCALE], -v, -x, -y, -L…

examples:
  cdot genes.cdot -o genes.svg
  cdot iris.csv -e 'cluster kmeans c=3' -o iris.png
  cdot deps.dot -e 'cluster leiden' | dot -Tpdf -o deps.pdf
  cdot customers.xlsx -o look.svg     (a data file alone means `cluster auto`)
"""
DEFAULTS = {"-G": "graph", "-N": "node", "-E": "edge"}
#: dot's flags whose value, if any, must be attached; argparse would take the next word for it.
PASSED_ON = r"-(?:n[12]?|s[\d.]*|v\d*|x|y|L[gOnUCT][\d.*]*)"
QUIET = r"-q\d*"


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
    layout_flags: list[str]  # -K, -n and the like, as Graphviz takes them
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
    end = arguments.index("--") if "--" in arguments else len(arguments)
    passed_on = [word for word in arguments[:end] if re.fullmatch(PASSED_ON, word)]
    own = [word for word in arguments[:end] if word not in passed_on and word != "-q0"]
    own = ["-q" if re.fullmatch(QUIET, word) else word for word in own]
    found = parser.parse_intermixed_args([*own, *arguments[end:]])
    formats, paths = found.formats, [Path(path) for path in found.paths]
    if found.beside_input and paths:
        parser.error("-O names its outputs by -T, and cannot go with -o")
    if found.beside_input and not formats:
        formats = ["dot"]
    libraries = [word for name in found.libraries for word in ("-l", _from_anywhere(name))]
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
        [f"-K{found.engine}"] * bool(found.engine) + passed_on + libraries,
        found.quiet,
        found.untrusted,
        found.version,
    )


def _from_anywhere(name: str) -> str:
    """Graphviz works in the script's folder."""
    return os.path.abspath(name) if os.path.isfile(name) else name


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
    listing("-T", "formats", "FORMAT", "svg, png, pdf or any of Graphviz's; csv, tsv, nwk, html")
    listing("-o", "paths", "FILE", "write here; its ending gives the format")
    add("-O", dest="beside_input", action="store_true", help="write to FILE.FORMAT")
    listing("-e", "statements", "STATEMENTS", "append statements to the script")
    add_definitions(parser)
    for flag, kind in DEFAULTS.items():
        listing(flag, kind, "NAME=VALUE", f"set a default {kind} attribute", type=_setting)
    add("-K", dest="engine", metavar="ENGINE", help="Graphviz's layout engine")
    listing("-l", "libraries", "FILE", "a library for Graphviz's PostScript")
    add("-q", dest="quiet", action="store_true", help="print only reports, cautions and errors")
    add("--untrusted", action="store_true", help="read no hidden or outside file; skip `save`")
    add("-V", "--version", action="store_true", help="print the versions of cdot and Graphviz")
    return parser
