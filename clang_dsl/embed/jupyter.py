"""The cell magic `%%cdot`."""

from __future__ import annotations

import sys
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from uuid import uuid4

from IPython.display import display

from clang_dsl.embed.cache import cached
from clang_dsl.embed.figures import INLINE, draw
from clang_dsl.embed.html import figure_html, static_html
from clang_dsl.embed.options import LANGUAGE, options_from, settings_in
from clang_dsl.errors import CdotError, Source, harmless
from clang_dsl.host import project_root


class CellError(CdotError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return str(self).splitlines()


def register(shell: Any) -> None:
    shell.register_magic_function(partial(_run_cell, shell), "cell", LANGUAGE)


def _run_cell(shell: Any, line: str, cell: str) -> None:
    source, root = Source("<cell>", cell, first_line=2), project_root(Path.cwd())
    try:
        options = options_from(settings_in(line))
        # A variable can change while the cell stays the same.
        may_use_variables = "$" in cell or "include" in cell
        figure = (
            draw(source, root, INLINE, shell.user_ns) if may_use_variables else cached(source, root)
        )
    except CdotError as error:
        raise CellError(error.message, error.span, error.hints) from None
    for message in (*figure.notes, *figure.cautions):
        print(message, file=sys.stderr)
    listing = f"<pre>{escape(cell)}</pre>" if options.source else ""
    words = [options.alt or figure.description, *map(str, figure.tables)]
    styles = static_html(with_script=False)  # in a notebook, a click selects the cell
    bundle = {
        "text/html": listing + figure_html(figure, options, uuid4()) + styles,
        "image/svg+xml": figure.picture.decode(),
        "text/plain": harmless("\n".join(words)),
    }
    display(bundle, raw=True)
