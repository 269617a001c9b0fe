"""Whether a file that was given in place of a script holds data."""

from __future__ import annotations

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from clang_dsl.catalog.data_formats import (
    DATA_SUFFIXES,
    DELIMITED,
    DOT,
    START_BYTES,
    recognise,
    suffix_of,
)

SCRIPT_SUFFIXES = (".cdot", *DOT.endings.split())
NOT_STATEMENTS = r'(?ms)""".*?(?:"""|\Z)|^\s*/\*.*?(?:\*/|\Z)|^[ \t]*(?:#|//)[^\n]*'
NAME = r'(?:[\w.:$-]+|"[^"]*")'
GRAPH = rf"(?i)(?:strict\s+)?(?:di)?graph\b\s*{NAME}?\s*(?:[{{<]|$)"
#: An edge, attributes, an option or a brace.
SYNTAX = rf"{NAME}(?:[,; ] *{NAME})* *(?:->|-- *[^-\s]|\[.*=|\[$|= *[^\s;,|]|\{{)|[{{}}]"
NUMBER = r"(?<![^\s,;|])[-+]?\.?\d[\d.eE+-]*(?![^\s,;|])"


def is_data(name: str) -> bool:
    """By its ending; or, if that is neither a script's nor data's, by how it starts."""
    if suffix_of(name) in DATA_SUFFIXES or name.lower().endswith(".gz"):
        return True
    path = Path(name).expanduser()
    try:
        if name != "-" and path.is_dir():  # of tables
            return True
        if suffix_of(name) in SCRIPT_SUFFIXES or not path.is_file():  # a pipe is read only once
            return False
        with path.open("rb") as file:
            return holds_data(file.read(START_BYTES))
    except OSError:
        return False  # reading it as a script will say why


def holds_data(content: bytes, *, only_if_plain: bool = False) -> bool:
    """With `only_if_plain`, lines of bare names are a script's nodes, and not a list of strings."""
    start = content[:START_BYTES]
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        start = start.decode("utf-16", errors="ignore").encode()
    if start.startswith(b"\x1f\x8b") or recognise("", start) not in (DELIMITED, DOT):
        return True
    text = re.sub(NOT_STATEMENTS, '""', start.decode("utf-8-sig", errors="replace"))
    lines = [line for line in map(str.strip, text.splitlines()) if line not in ("", '""')]
    if not lines or re.match(GRAPH, lines[0]):
        return False
    from clang_dsl.catalog.commands import COMMANDS

    command = rf"(?:{'|'.join(COMMANDS)}) +"
    if re.match(rf'{command}.*[=("\[$]', lines[0]) and not re.search(r"\t", lines[0]):
        return False
    others = [line for line in lines if not re.match(f"{SYNTAX}|{command}", line)]
    rows = [line for line in others if re.search(NUMBER, line)]
    if 2 * len(rows) > len(lines) > 1:
        return True
    has_syntax = any(re.match(SYNTAX, line) for line in lines)
    is_script = has_syntax or len(lines) == 1 or 3 * len(others) <= 2 * len(lines)
    return not (is_script or only_if_plain)
