"""The LALR parsing loop: it shifts tokens and reduces rules as Lark's table says."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from clang_dsl.errors import Span
from clang_dsl.syntax.lexing.lexemes import Token, new
from clang_dsl.syntax.parsing.builder import Builder
from clang_dsl.syntax.parsing.table import ANY_TOKEN, Row, load_table


class ShiftReduceParser:
    """A shift-reduce parser that keeps its stack after an unexpected token, so it can resume."""

    def __init__(self, builder: Builder, start: str) -> None:
        table = load_table()
        self.source = builder.source
        self.rows = table.rows
        self.valued = frozenset(table.valued)
        self.rules = [
            (symbol, length, getattr(builder, method) if method else None)
            for symbol, length, method in table.rules
        ]
        self.values: list[Any] = []
        # For each symbol read: the state after it, where its text starts, where its values start.
        self.stack: list[tuple[Row, int, int]] = [(self.rows[table.starts[start]], 0, 0)]
        self.end = 0  # of the last token taken

    def feed(self, tokens: Iterable[Token]) -> Token | None:
        """Consume tokens. Return the first unexpected one, or None if all were accepted."""
        source, rows, rules, valued = self.source, self.rows, self.rules, self.valued
        stack, values, end = self.stack, self.values, self.end
        row = stack[-1][0]
        for token in tokens:
            kind, _, token_start, token_end = token
            if kind == "COMMENT":
                continue
            while (action := row.get(kind)) is None or action < 0:
                if action is None and (action := row.get(ANY_TOKEN)) is None:
                    self.end = end
                    return token
                symbol, length, build = rules[~action]
                if length > 1:
                    del stack[1 - length :]
                elif not length:
                    stack.append((row, end, len(values)))
                _, start, height = stack[-1]
                if build:
                    values[height:] = (build(new(Span, (source, start, end)), *values[height:]),)
                row = rows[stack[-2][0][symbol]]
                stack[-1] = row, start, height
            row = rows[action]
            stack.append((row, token_start, len(values)))
            end = token_end
            if kind in valued:
                values.append(token)
        self.end = end
        return None

    @property
    def expected(self) -> Row:
        return self.stack[-1][0]

    def open_bodies(self) -> list[int]:
        """The offset of each unfinished graph's or subgraph's opener, outermost first."""
        return [self.stack[level - 1][1] for level in self._body_levels()]

    def drop_statement(self) -> int | None:
        """Forget the unfinished statement of the innermost body, and say where it began."""
        kept = self._body_levels()[-1] + 1
        if kept == len(self.stack):
            return None
        _, start, height = self.stack[kept]
        del self.stack[kept:], self.values[height:]
        return start

    def _body_levels(self) -> list[int]:
        return [level for level, (row, _, _) in enumerate(self.stack) if "_statement" in row]
