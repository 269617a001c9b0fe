"""A command, and the values and expressions that it holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from clang_dsl.errors import Span


class Number(NamedTuple):
    value: int | float
    span: Span  # its text is the number as typed: `007` may be an id


class Word(NamedTuple):
    text: str
    span: Span


class String(NamedTuple):
    """`text` is what stands between the quotes, with only `\\"` undone."""

    text: str
    span: Span


class Markup(NamedTuple):
    """`<…>`: an HTML label among a command's attributes, without the outer brackets."""

    text: str
    span: Span


class Block(NamedTuple):
    """A triple-quoted block, dedented."""

    text: str
    span: Span


class Range(NamedTuple):
    first: int
    last: int
    span: Span


class Parameter(NamedTuple):
    name: str
    span: Span


class Assignment(NamedTuple):
    """`name=value`, in a command or in a list. In a list the name may be quoted."""

    name: str
    value: Value
    span: Span
    key: Expression | None = None  # in `(EXPR)=value`


class Items(NamedTuple):
    """`[…]`. A list of assignments is a command's attributes, or a map such as `names=`."""

    items: tuple[Value | Assignment, ...]
    span: Span


class Expression(NamedTuple):
    """`(EXPR)`."""

    term: Term
    span: Span


class Field(NamedTuple):
    """`{EXPR:.2f}` in a template."""

    term: Term
    spec: str


class Template(NamedTuple):
    """`f"…{EXPR}…"`."""

    parts: tuple[str | Field, ...]
    span: Span


class Constant(NamedTuple):
    value: float | int | str | bool  # `true` and `True` alike
    span: Span


class Name(NamedTuple):
    text: str
    backticked: bool
    span: Span


class Operation(NamedTuple):
    """An operator, as spelled, with its operands.

    One operand: `-`, `not`. Two: `+ - * / % **`, `== != < <= > >=`, `in`, `not in`, `and`, `or`.
    `if` has (condition, then, otherwise). `list` has the items of `[…]`.
    A chain `a < b < c` is `a < b and b < c`.
    """

    operator: str
    operands: tuple[Term, ...]
    span: Span


class Call(NamedTuple):
    function: str
    arguments: tuple[Term, ...]
    span: Span


class Command(NamedTuple):
    """`word values name=value… [attributes] as NAME`; the attributes are among the values."""

    word: Word
    values: tuple[Value, ...]
    options: tuple[Assignment, ...]
    alias: Word | None
    span: Span


def names_in(term: Term) -> Iterator[Name]:
    if isinstance(term, Name):
        yield term
    elif isinstance(term, Operation | Call):
        for part in term.operands if isinstance(term, Operation) else term.arguments:
            yield from names_in(part)


def quoted(text: str) -> str:
    """As a string in a command."""
    return '"' + text.replace('"', '\\"') + '"'


Term: TypeAlias = Constant | Name | Parameter | Operation | Call
Value: TypeAlias = (
    Number | Word | String | Markup | Block | Range | Parameter | Items | Expression | Template
)
