"""Runs Graphviz: the system's `dot` if there is one, else the libraries in pygraphviz's wheel.

Both are child processes with the same arguments. The graphviz package is not used to start them,
as it can neither pass -G, -N and -E nor start a child ahead of its input.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from clang_dsl.errors import CdotError, unknown
from clang_dsl.render.font import font_environment

Warn = Callable[[str], None]

BITMAP_DPI = 192
BITMAPS = frozenset("bmp gd gd2 gif ico jpe jpeg jpg png tif tiff wbmp webp".split())
MAPS = frozenset("cmap cmapx cmapx_np imap imap_np ismap".split())  # of the links in a bitmap
VECTORS = frozenset("eps pdf ps ps2 svg svgz".split())
MAY_BE_EMPTY = ("cmap", "ismap")  # bare lists of links
HARMLESS = ("Fontconfig warning", "No writable cache directories", "remove_overlap")
INSTALL_HINT = "install Graphviz from https://graphviz.org/download/, so that `dot` is on PATH"


def render(
    dot: bytes,
    format: str,
    *,
    flags: Sequence[str] = (),
    folder: Path | None = None,
    warn: Warn,
    like_dot: bool = False,
) -> bytes:
    """Draw every graph in `dot`. `flags` are dot's own; `image=` paths start at `folder`.

    With `like_dot`, the result is `dot`'s own, in its fonts and with its reading of `dpi`.
    """
    with prepared(format, flags, folder, like_dot) as finish:
        return finish(dot, warn)


@contextmanager
def prepared(
    format: str, flags: Sequence[str] = (), folder: Path | None = None, like_dot: bool = False
) -> Iterator[Callable[[bytes, Warn], bytes]]:
    """Start Graphviz, which loads while the caller works. Call `finish(dot, warn)` at most once."""
    if not like_dot and format.partition(":")[0].lower() in VECTORS:
        flags = [*flags, "-Gdpi=72"]  # Graphviz would enlarge the page by the graph's `dpi`
    with (
        _environment(like_dot) as environment,
        _child([f"-T{format}", *flags], folder, environment) as child,
    ):

        def finish(dot: bytes, warn: Warn) -> bytes:
            picture, said = child.communicate(_a_line_for_each_graph(dot))
            _review(said.decode(errors="replace"), child.returncode, warn)
            if not picture and format not in MAY_BE_EMPTY:
                raise CdotError("Graphviz drew nothing", hints=["the input holds no graph"])
            return picture

        yield finish


def bitmap_flags(format: str) -> list[str]:
    """Print resolution for bitmaps, and for the maps that must match them."""
    return [f"-Gdpi={BITMAP_DPI}"] if format.partition(":")[0].lower() in BITMAPS | MAPS else []


def describe() -> str:
    """Which Graphviz draws the figures: `Graphviz 2.43.0 (/usr/bin/dot)`."""
    if program := _system_dot():
        import graphviz

        try:
            version = ".".join(map(str, graphviz.version()))
        except (OSError, RuntimeError, subprocess.CalledProcessError):
            version = "of unknown version"
        return f"Graphviz {version} ({program})"
    try:
        import pygraphviz
    except ImportError as error:
        return f"no Graphviz ({error})"
    return f"Graphviz {pygraphviz.__graphviz_version__} (bundled)"


def _system_dot() -> str | None:
    choice = os.environ.get("CDOT_GRAPHVIZ", "")
    if choice not in ("", "bundled"):
        raise unknown("CDOT_GRAPHVIZ value", choice, ["bundled"])
    found = None if choice else shutil.which("dot")
    return found and os.path.abspath(found)


def _program() -> list[str]:
    if program := _system_dot():
        return [program]
    from importlib.util import find_spec

    package = find_spec("pygraphviz")
    if package is None or package.origin is None:
        raise CdotError("there is no Graphviz to draw with", hints=[INSTALL_HINT])
    script = Path(__file__).with_name("bundled.py")
    # -I: the child works in the script's folder, and must import nothing from there.
    return [sys.executable, "-I", "-S", str(script), str(Path(package.origin).parents[1])]


@contextmanager
def _environment(like_dot: bool) -> Iterator[dict[str, str]]:
    environment = dict(os.environ)
    has_arial = sys.platform in ("win32", "darwin")
    with ExitStack() as stack:
        if not has_arial and not (like_dot and _system_dot()):
            with suppress(OSError):  # with nowhere to write, the machine's fonts must do
                environment |= stack.enter_context(font_environment())
        yield environment


@contextmanager
def _child(
    arguments: Sequence[str], folder: Path | None, environment: dict[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    pipe = subprocess.PIPE
    try:
        command = [*_program(), *arguments]
        child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment
        )
    except (OSError, ValueError) as error:
        raise CdotError(f"cannot start Graphviz: {error}") from None
    with child:
        try:
            yield child
        finally:
            child.kill()
            child.wait()


def _a_line_for_each_graph(dot: bytes) -> bytes:
    """Graphviz 14 silently skips a graph that starts on the line where another ends."""
    end = rb"\}(?=(?i:[ \t]*(?:strict|digraph|graph)\b(?!\s*\[)))"
    if not re.search(end, dot):
        return dot
    return re.sub(
        rb'(?s)"(?:\\.|[^"\\])*+"|' + end, lambda at: at[0] + b"\n" * (at[0] == b"}"), dot
    )


def _review(said: str, status: int, warn: Warn) -> None:
    """Raise if Graphviz failed, which it may do with status 0. Pass on its warnings."""
    _reject_unknown_names(said)
    if "Traceback (most recent call last)" in said:
        raise CdotError(
            f"the bundled Graphviz cannot load: {said.splitlines()[-1]}",
            hints=[INSTALL_HINT, "or, on Debian: apt install libglib2.0-0 libxrender1 libxext6"],
        )
    lines = [line.strip() for line in said.splitlines()]
    lines = [line for line in lines if line and not any(text in line for text in HARMLESS)]
    lines = list(dict.fromkeys(lines))
    if errors := [line for line in lines if line.startswith("Error")]:
        others = [line for line in lines if line != errors[0]]
        cause = errors[0].removeprefix("Error: ").replace("<stdin>: ", "")
        raise CdotError(f"Graphviz failed: {cause}", hints=others[:3])
    if status and not (status == 1 and "Error: remove_overlap" in said):
        how = f"crashed (signal {-status})" if status < 0 else f"failed (status {status})"
        raise CdotError(f"Graphviz {how}", hints=lines[:3])
    for line in lines:
        warn(f"Graphviz: {line.removeprefix('Warning: ')}")


def _reject_unknown_names(said: str) -> None:
    if "Use one of:" not in said:
        return
    pattern = r'(Format|Layout type|layout engine support for):? "(.*?)".*?Use one of:([^\n]*)'
    if found := re.search(pattern, said, re.DOTALL):
        what = "format" if found[1] == "Format" else "layout engine"
        raise unknown(what, found[2], found[3].split())
