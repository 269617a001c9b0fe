"""Text that a spreadsheet would run as a formula gets an apostrophe, which reading takes off."""

from __future__ import annotations

TRIGGERS = tuple("=+-@\t\r\n ＝＋－＠")


def guarded(text: str) -> str:
    # Text that only looks guarded is guarded too, so that it comes back as it was.
    return f"'{text}" if text.lstrip("'").startswith(TRIGGERS) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and text.lstrip("'").startswith(TRIGGERS) else text
