"""Where data comes from."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple


class Origin(NamedTuple):
    """`content` is a path as typed, a block's text, strings, a sample's name or a Python value."""

    form: Literal["path", "block", "list", "sample", "object"]
    content: Any
    name: str  # for messages; for a block, the script that holds it
    first_line: int = 1  # of a block, in that script
