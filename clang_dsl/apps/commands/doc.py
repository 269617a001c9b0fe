"""`cdot doc`: draws the cdot blocks of Markdown files, and keeps a link after each."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from clang_dsl.apps.console import progress_bar, show, show_error
from clang_dsl.embed.markdown import changes
from clang_dsl.errors import CdotError
from clang_dsl.host import Host


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="cdot doc", description=__doc__)
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if stale")
    found = parser.parse_args(arguments)
    status = 0
    for path in found.files:
        try:
            with progress_bar():
                needed = changes(path)
            for change in needed:
                if found.check:
                    show(f"{change.reason} is stale; run: cdot doc {path}")
                    status = 1
                else:
                    Host().write(change.path, change.content)
                    show(f"wrote {change.path}")
        except CdotError as error:
            show_error(error)
            status = 1
    return status
