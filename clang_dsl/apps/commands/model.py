"""`cdot model get`: downloads a text model for `distance semantic`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from clang_dsl.apps.console import show
from clang_dsl.catalog.text_distances import USUAL_MODEL


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="cdot model", description=__doc__)
    parser.add_argument("action", choices=["get"], help="download it from Hugging Face")
    parser.add_argument("name", nargs="?", default=USUAL_MODEL, help="if not given, %(default)s")
    name = parser.parse_args(arguments).name
    from clang_dsl.data.embedding.store import download

    show(f"{name} is in {download(name).tokenizer.parent}")
    return 0
