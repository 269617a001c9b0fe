"""The `cdot` command: picks the front end, and turns errors into exit statuses."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from clang_dsl.apps import streams
from clang_dsl.catalog.entries import load
from clang_dsl.errors import CdotError
from clang_dsl.host import ending_cleanly

APPS = "clang_dsl.apps"
#: Each is `main(arguments) -> status`.
SUBCOMMANDS = {
    "repl": (f"{APPS}.repl:main", "explore at a prompt"),
    "watch": (f"{APPS}.preview.watch:main", "redraw a script in the browser as it changes"),
    "check": (f"{APPS}.commands.check:main", "list every error in scripts, without reading data"),
    "fmt": (f"{APPS}.commands.fmt:main", "format scripts in place"),
    "doc": (f"{APPS}.commands.doc:main", "draw the cdot blocks of Markdown files"),
    "model": (f"{APPS}.commands.model:main", "download a text model for `distance semantic`"),
    "lsp": (f"{APPS}.editor.lsp:main", "serve an editor"),
    "help": (f"{APPS}.commands.help:main", "explain a command, method, view or option"),
}
INTERRUPTED = 130


def main() -> NoReturn:
    # A small job is mostly start-up. Imports make many objects and no garbage; BLAS threads that
    # spin while idle take the core that Graphviz could use; and tearing modules down gains nothing.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    streams.guard()
    with ending_cleanly():
        try:
            status = status_of(sys.argv[1:])
        except SystemExit as stop:  # from argparse
            status = int(stop.code or 0)
    os._exit(status)


def status_of(arguments: Sequence[str]) -> int:
    try:
        try:
            return _run(arguments)
        finally:
            if not sys.stdout.closed:  # the language server closes it
                sys.stdout.flush()
    except CdotError as error:
        from clang_dsl.apps.console import show_error

        show_error(error)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(arguments: Sequence[str]) -> int:
    if not arguments and sys.stdin.isatty():
        arguments = ["repl"]
    if arguments and arguments[0] in SUBCOMMANDS:
        return load(SUBCOMMANDS[arguments[0]][0])(arguments[1:])
    from clang_dsl.apps.commands.draw import main as draw

    return draw(arguments, {name: text for name, (_, text) in SUBCOMMANDS.items()})
