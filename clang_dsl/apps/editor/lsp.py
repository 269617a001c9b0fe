"""`cdot lsp`."""

from __future__ import annotations

import argparse
import json
import signal
from collections.abc import Sequence
from importlib.util import find_spec

from clang_dsl.errors import missing_extra
from clang_dsl.host import ENDINGS


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="cdot lsp", description="Serve an editor.")
    parser.add_argument("--stdio", action="store_true", help="the default, and the only transport")
    parser.add_argument("--textmate", action="store_true", help="print a TextMate grammar instead")
    if parser.parse_args(arguments).textmate:
        from clang_dsl.apps.editor.textmate import grammar

        print(json.dumps(grammar(), indent=2))
        return 0
    if not find_spec("pygls"):
        raise missing_extra("the language server", "lsp")
    from clang_dsl.apps.editor.language_server import server, shut_down

    for number in ENDINGS:  # there is nothing to clean up, and pygls would wait for more input
        signal.signal(number, signal.SIG_DFL)
    server.start_io()
    return 0 if shut_down.is_set() else 1  # as the protocol asks
