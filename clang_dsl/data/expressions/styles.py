"""`style` statements, evaluated into attributes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.columns import as_text
from clang_dsl.data.expressions.evaluate import condition, evaluate, fill
from clang_dsl.data.expressions.scopes import Scope
from clang_dsl.errors import Span
from clang_dsl.syntax.values import Expression, Template


class Style(NamedTuple):
    target: str  # nodes, edges or clusters
    where: Expression | None
    attributes: Mapping[str, str | Expression | Template]
    span: Span


class Styled:
    """What some styles set on each entry of a scope. Later styles win."""

    def __init__(self, styles: Sequence[Style], scope: Scope) -> None:
        self._rules = [
            (
                condition(style.where.term, scope) if style.where else None,
                {name: _values(value, scope) for name, value in style.attributes.items()},
            )
            for style in styles
        ]

    def picks(self) -> list[Ints]:
        """The entries that each `where` chose."""
        return [np.flatnonzero(chosen) for chosen, _ in self._rules if chosen is not None]

    def at(self, *indices: int) -> dict[str, str]:
        """Computed values are plain text, which is escaped; a gap sets nothing.

        Of several entries that are drawn as one, each style takes the first that it chose.
        """
        attributes: dict[str, str] = {}
        for chosen, settings in self._rules:
            index = next((it for it in indices if chosen is None or chosen[it]), None)
            if index is None:
                continue
            for name, values in settings.items():
                if isinstance(values, str):
                    attributes[name] = values
                elif (value := values[index]) is not None and value == value:
                    attributes[name] = as_text(value)
        return attributes


def _values(value: str | Expression | Template, scope: Scope) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, Template):
        return fill(value, scope)
    values = evaluate(value.term, scope)
    return np.where(np.isinf(values), np.nan, values) if values.dtype == float else values
