"""Formats that are recognised only so that they are not mistaken for a table or for strings."""

from __future__ import annotations

from typing import NoReturn

from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError

#: By how they start: the format, and what to save it as.
UNREAD = {
    "# stockholm": ("Stockholm", "it as FASTA"),
    "*vertices": ("Pajek", "it as GraphML"),
    "*network": ("Pajek", "it as GraphML"),
}


def refuse(text: str, request: Request) -> NoReturn:
    start = text.lstrip()[:20].lower()
    name, cure = next(found for sign, found in UNREAD.items() if start.startswith(sign))
    raise CdotError(f"{request.name} is {name}, which cdot does not read", hints=[f"save {cure}"])
