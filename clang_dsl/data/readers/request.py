"""A source to read, the options for it, and the notes made while reading it."""

from __future__ import annotations

from collections.abc import Collection, Container, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from clang_dsl.data.readers.origin import Origin
from clang_dsl.errors import CdotError
from clang_dsl.host import Host


class Request(NamedTuple):
    origin: Origin
    options: Mapping[str, Any]
    host: Host
    folder: Path
    notes: list[str]  # whatever was assumed or passed over, for the line that sums it up
    known_ids: Container[str] | None = None  # where the source refers to data that is loaded

    @property
    def name(self) -> str:
        return "the block" if self.origin.form == "block" else self.origin.name

    def option(self, name: str) -> Any:
        return self.options.get(name)

    def with_options(self, **options: Any) -> Request:
        return self._replace(options={**self.options, **options})

    def refuse(self, names: Collection[str], what: str) -> None:
        """Raise if one of these options was given: they mean nothing for `what`."""
        for name in names:
            value = self.option(name)
            if value is not None and (name, value) != ("transpose", False):
                raise CdotError(f"{name}= does not apply to {what}", hints=[f"remove {name}="])

    def require_kind(self, kinds: Collection[str], what: str) -> None:
        kind = self.option("kind")
        if kind is not None and kind not in kinds:
            hint = f"remove kind=, or use kind={' or kind='.join(kinds)}"
            raise CdotError(f"{what} cannot be read as kind={kind}", hints=[hint])
