"""`names=`: which cluster each name goes to."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.expressions.evaluate import condition
from clang_dsl.errors import CdotError, counted
from clang_dsl.interpreter.commands.objects import dataset_of, row_named, scope_of
from clang_dsl.interpreter.options import NameKey, naming_text
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.values import Expression, quoted

Names = Mapping[NameKey, str]
TELLING = 1.5  # times as common in its cluster as overall, for a condition to describe it


def require_members(given: Names, state: State) -> None:
    """A mistyped id fails before a long run, not after it."""
    for key in given:
        if isinstance(key, str) and not key.isdecimal():
            row_named(state, key)


def names_by_number(given: Names, state: State, labels: Ints) -> dict[int, str]:
    """`labels` are the new clustering's, for the objects of `state`."""
    names: dict[int, str] = {}
    say, count = state.host.say, int(labels.max())
    for key, name in _unambiguous(given, state, labels).items():
        if isinstance(key, int) and key > count:
            raise CdotError(
                f"there are {counted(len(given), 'name')} for {counted(count, 'cluster')}",
                hints=["remove the last names, or ask for more clusters"],
            )
        number = key if isinstance(key, int) else _commonest(labels[_rows(key, state)])
        member = f"most of {key.span.text}" if isinstance(key, Expression) else key
        if number == 0:
            say(f'{member} is in no cluster, so none is named "{name}"')
        elif names.setdefault(number, name) != name:
            say(f'{member} is in "{names[number]}", so that cluster has both names')
            names[number] += f" / {name}"
        if number and isinstance(key, Expression):
            holds = np.bincount(_rows(key, state), minlength=len(labels))
            here, overall = holds[labels == number].mean(), holds.mean()
            if holds.sum() > 1 and here <= min(0.5, TELLING * overall):
                shares = f"{here:.0%} of that cluster, and for {overall:.0%} of all"
                say(f'"{name}" may mislead: {key.span.text} holds for {shares}')
    return names


def _unambiguous(given: Names, state: State, labels: Ints) -> Names:
    """In `[1="Young", 2="Owners"]` the keys may be ids, or the clusters' numbers."""
    numbers = set(map(str, range(1, labels.max() + 1))) if given else set()
    if not given or not given.keys() <= numbers:
        return given
    by_number: dict[Any, str] = {int(str(key)): name for key, name in given.items()}
    if not given.keys() <= dataset_of(state).rows_by_id.keys():
        return by_number
    by_id = {key: int(labels[row_named(state, str(key))]) for key in by_number}
    if moved := [(key, number) for key, number in by_id.items() if key != number]:
        listed = [by_number.get(it, f"Cluster {it}") for it in range(1, max(by_number) + 1)]
        tests = (f'(id == "{key}")={quoted(name)}' for key, name in by_number.items())
        raise CdotError(
            "these keys could be cluster numbers or ids, and the object"
            f" {moved[0][0]} is in cluster {moved[0][1]}",
            hints=[
                f"for cluster numbers, write names={naming_text(dict(enumerate(listed, 1)))}",
                f"for the clusters of those objects, write names=[{', '.join(tests)}]",
            ],
        )
    return given


def _rows(key: str | Expression, state: State) -> Ints:
    if isinstance(key, str):
        return np.array([row_named(state, key)])
    rows = np.flatnonzero(condition(key.term, scope_of(state)))
    if len(rows) == 0:
        raise CdotError(f"{key.span.text} holds for no object, so it names no cluster", key.span)
    return rows


def _commonest(labels: Ints) -> int:
    """The cluster that holds most of them; 0 only if none is in a cluster."""
    return int(np.bincount(labels[labels > 0], minlength=1).argmax())
