"""The titles of the input's columns in a saved table."""

from __future__ import annotations

from collections.abc import Collection


def titled(inputs: Collection[str], taken: Collection[str]) -> dict[str, str]:
    """The input's columns by their titles in the table. One that clashes becomes NAME_input."""
    titles: dict[str, str] = {}
    for name in inputs:
        title = name
        while title in titles or title in taken or (title != name and title in inputs):
            title += "_input"
        titles[title] = name
    return titles
