"""A checked script: includes expanded, parameters bound, options typed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from clang_dsl.catalog.entries import Entry
from clang_dsl.errors import Span
from clang_dsl.syntax.tree import DotStatement
from clang_dsl.syntax.values import Value


class Foreign(NamedTuple):
    """A Python object given as a parameter, which only `data` and `join` take."""

    content: object
    span: Span
    name: str


Bound = Value | Foreign

ALIGNED = 50  # characters; a longer statement does not push the others' comments along


class Step(NamedTuple):
    """One command. `values` and `options` hold every name that the catalog declares for it."""

    command: Entry
    variant: Entry | None
    values: Mapping[str, Any]
    options: Mapping[str, Any]
    given: Mapping[str, Span]  # the values and options that were written
    alias: str | None
    span: Span
    word: str = ""  # the variant as it was written, which may be a synonym

    @property
    def entry(self) -> Entry:
        return self.variant or self.command

    @property
    def folder(self) -> Path:
        return self.span.source.folder

    @property
    def saves(self) -> bool:
        return self.command.is_output and bool(self.given.keys() & {"path", "to"})


class Let(NamedTuple):
    name: str
    value: Bound
    span: Span


class DotBlock(NamedTuple):
    """DOT statements that follow one another."""

    statements: tuple[DotStatement, ...]
    directed: bool | None  # as the header says; None with no header
    span: Span


Action = Step | Let | DotBlock


class Program(NamedTuple):
    """One graph of a script, which gives one figure."""

    name: str | None
    directed: bool
    strict: bool
    actions: tuple[Action, ...]
    span: Span

    @property
    def steps(self) -> list[Step]:
        return [action for action in self.actions if isinstance(action, Step)]

    @property
    def saves(self) -> bool:
        return any(step.saves for step in self.steps)

    @property
    def tail(self) -> list[Action]:
        """The actions after the last output. Only a figure drawn at the end depends on them."""
        found: list[Action] = []
        for action in self.actions:
            if isinstance(action, Step) and action.command.is_output:
                found.clear()
            elif not isinstance(action, Let):
                found.append(action)
        return found


class Plan(NamedTuple):
    programs: tuple[Program, ...]
    verbatim: bool  # the source is plain DOT, and can go to Graphviz as it is
    used: frozenset[str]  # the parameters that it sets or reads


class AutoChoice(NamedTuple):
    """The event of `cluster auto`: the steps that it chose. The last one is a `cluster`."""

    steps: Sequence[Step]
    reasons: Sequence[str]

    @property
    def is_essential(self) -> bool:
        return False

    def __str__(self) -> str:
        width = max((n for step in self.steps if (n := len(step.span.text)) <= ALIGNED), default=0)
        pairs = zip(self.steps, self.reasons, strict=True)
        lines = [f"  {step.span.text:{width}}  // {reason}" for step, reason in pairs]
        return "\n".join(["auto chose:", *lines])
