"""The LALR table that Lark compiles from the grammar.

Importing Lark and compiling take longer than all the rest of a small job, so the table is kept in
the user's cache folder, as plain data.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cdot_grammar

from clang_dsl.user_cache import derived

GRAMMAR = Path(cdot_grammar.__file__).with_name("cdot.lark")
STARTS = ["_script", "_lone_value"]
LAYOUT = 3  # the version of `ParseTable`'s format; part of the cache file's name

Row = dict[str, int]  # for each symbol, the next state, or ~i to reduce by rule i
ANY_TOKEN = ""


class ParseTable(NamedTuple):
    rows: list[Row]
    rules: list[tuple[str, int, str | None]]  # the symbol made, its length, its builder method
    starts: dict[str, int]
    valued: list[str]  # the kinds of token that builders receive; the rest is punctuation


@cache
def load_table() -> ParseTable:
    grammar = GRAMMAR.read_bytes()
    return ParseTable(
        *derived(f"grammar-{LAYOUT}", grammar, lambda: compile_table(grammar.decode()))
    )


def compile_table(grammar: str) -> ParseTable:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar, parser="lalr", lexer="basic", start=STARTS)
    compiled = lark.parse_interactive("", STARTS[0]).parser_state.parse_conf.parse_table
    literals = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    rows = [
        {
            literals.get(symbol, symbol): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in compiled.states[state].items()
        }
        for state in range(len(compiled.states))
    ]
    rules = []
    for rule in lark.rules:
        name = str(rule.origin.name)
        passes_on = name.startswith("_") or rule.options.expand1
        rules.append((name, len(rule.expansion), rule.alias or (None if passes_on else name)))
    valued = {symbol for row in rows for symbol in row if symbol.isupper() and symbol[0] != "_"}
    rule_names = {name for name, _, _ in rules}
    unit_rules = {
        ~i: name for i, (name, length, method) in enumerate(rules) if length == 1 and not method
    }
    rows = _without_unit_rules([_with_default(row, rule_names) for row in rows], unit_rules)
    return ParseTable(rows, rules, compiled.start_states, sorted(valued))


def _with_default(row: Row, rule_names: set[str]) -> Row:
    """Default reduction: a state with one rule to reduce does so on any token, even a wrong one."""
    after_rules = {symbol: state for symbol, state in row.items() if symbol in rule_names}
    actions = {action for symbol, action in row.items() if symbol not in rule_names}
    if len(actions) != 1 or min(actions) >= 0:
        return row
    return after_rules | {ANY_TOKEN: min(actions)}


def _without_unit_rules(rows: list[Row], unit_rules: dict[int, str]) -> list[Row]:
    """Unit-rule elimination: merge states to skip rules like `_end: node`, which build nothing."""

    def after(row: Row, symbol: str) -> Row:
        state = rows[row[symbol]]
        names = {unit_rules[action] for action in state.values() if action in unit_rules}
        if len(names) != 1:
            return state
        own = {key: action for key, action in state.items() if action not in unit_rules}
        following = after(row, names.pop())
        return state if own and ANY_TOKEN in following else following | own

    result = []
    for row in rows:  # `rows` grows as merged states are added
        merged = {symbol: after(row, symbol) for symbol, action in row.items() if action >= 0}
        for state in merged.values():
            if state not in rows:
                rows.append(state)
        result.append(row | {symbol: rows.index(state) for symbol, state in merged.items()})
    return result
