"""What `cluster auto` proposes."""

from __future__ import annotations

from typing import NamedTuple


class Advice(NamedTuple):
    statement: str
    reason: str
