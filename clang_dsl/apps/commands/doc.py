"""`cdot doc`: draws the cdot blocks of Markdown files, and keeps a link after each."""

from __future__ import annotations

import argparse
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from clang_dsl.apps.console import progress_bar, show, show_error
from clang_dsl.embed.fences import OPENING
from clang_dsl.embed.markdown import changes
from clang_dsl.errors import CdotError
from clang_dsl.host import Host


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="cdot doc", description=__doc__)
    parser.add_argument("files", metavar="FILE", nargs="*", type=Path)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if stale")
    parser.add_argument("--all", action="store_true", help="also git's pages that have figures")
    found = parser.parse_args(arguments)
    if not (found.files or found.all):
        parser.error("name a FILE, or give --all")
    status = 0
    for path in dict.fromkeys([*found.files, *(_pages_with_figures() if found.all else [])]):
        try:
            with progress_bar():
                needed = changes(path, show)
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


def _pages_with_figures() -> list[Path]:
    command = ["git", "grep", "-lzF", OPENING, "--", "*.md", "*.markdown"]
    try:
        done = subprocess.run(command, capture_output=True)
    except OSError:
        raise CdotError("--all needs git", hints=["name the pages instead"]) from None
    if done.returncode > 1:  # 1 is for no match
        raise CdotError("--all needs a git repository", hints=["name the pages instead"])
    return [Path(os.fsdecode(name)) for name in done.stdout.split(b"\0") if name]
