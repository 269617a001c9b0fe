"""cdot: Graphviz that can cluster."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from clang_dsl.errors import CdotError

if TYPE_CHECKING:
    from clang_dsl.api import Result, run, run_file

__version__ = "0.2.0"
__all__ = ["CdotError", "Result", "run", "run_file"]


def __getattr__(name: str) -> Any:
    # Every submodule passes through this file, and most never need the interpreter.
    if name in __all__:
        from clang_dsl import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def load_ipython_extension(shell: Any) -> None:
    """Called by `%load_ext clang_dsl`."""
    from clang_dsl.embed.jupyter import register

    register(shell)
