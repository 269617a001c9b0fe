"""The HTML file: one page that holds its own styles, code, figure and data."""

from __future__ import annotations

import base64
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from clang_dsl.errors import CdotError
from clang_dsl.interpreter.state import State
from clang_dsl.interpreter.viewer.markup import tag

STATIC = Path(__file__).with_name("static")
#: In an order in which each needs only those before it.
MODULES = [
    STATIC / f"{it}.js"
    for it in "basics objects places stage table why search viewer article".split()
]
STYLES = [STATIC / "viewer.css"]


def write_html(
    state: State, file: BinaryIO, axis: str = "rows", columns: Sequence[str] | None = None
) -> None:
    from clang_dsl.interpreter.viewer.article import Article  # a preview opens before numpy loads

    if axis != "rows":
        raise CdotError("a report lists the objects, not the columns", hints=["remove axis="])
    article = Article(state, adapts=True, columns=columns)
    whole, holds = article.whole()
    file.write(document(article.title, whole).encode(errors="replace"))
    state.host.say(holds)


def document(
    title: str,
    body: str,
    modules: Sequence[Path] = MODULES,
    styles: Sequence[Path] = STYLES,
    connects: str = "'none'",
) -> str:
    """Its policy lets the page run only its own code, and load nothing."""
    # Joined into one module, the files need not import one another.
    code = re.sub(r"(?m)^import [^;]+;\n", "", _joined(modules))
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline';"
        f" img-src data:; connect-src {connects}; base-uri 'none'; form-action 'none'"
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
{tag("title", title)}
<style>{_joined(styles)}</style>
<main>{body}</main>
<script type="module">{code}</script>
</html>
"""


def _joined(paths: Sequence[Path]) -> str:
    return "".join(path.read_text("utf-8") for path in paths)
