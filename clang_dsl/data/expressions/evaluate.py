"""Evaluates a term over a scope."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Bools, Ints
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Column, gaps, is_text
from clang_dsl.data.expressions.functions import AGGREGATES, ON_ANYTHING, ON_NUMBERS, aggregate
from clang_dsl.data.expressions.operands import each, numbers, operand, truths
from clang_dsl.data.expressions.scopes import Scope
from clang_dsl.errors import CdotError, at, unknown
from clang_dsl.syntax.values import Call, Constant, Field, Name, Operation, Template, Term

ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "%": np.mod,
    "**": np.power,
}
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def evaluate(term: Term, scope: Scope) -> Column:
    """A value for each entry of the scope."""
    return np.broadcast_to(_value(term, scope), scope.size)


def condition(term: Term, scope: Scope) -> Bools:
    return np.broadcast_to(_truth(term, scope), scope.size)


def surely(term: Term, scope: Scope) -> Bools:
    """Like `condition`, but false wherever the answer rests on a number that is undefined."""
    return np.broadcast_to(_decided(term, scope)[0], scope.size)


def _decided(term: Term, scope: Scope) -> tuple[Bools, Bools]:
    """Where a term is surely true, and where it is surely false (Kleene's logic)."""
    if isinstance(term, Operation) and term.operator == "not":
        return _decided(term.operands[0], scope)[::-1]
    if isinstance(term, Operation) and term.operator in ("and", "or"):
        (yes, no), (also, nor) = (_decided(it, scope) for it in term.operands)
        return (yes & also, no | nor) if term.operator == "and" else (yes | also, no & nor)
    truth, known = _truth(term, scope), ~_is_undefined(term, scope)
    return truth & known, ~truth & known


def _is_undefined(term: Term, scope: Scope) -> Any:
    if isinstance(term, Operation) and term.operator == "if":
        (yes, no), branches = _decided(term.operands[0], scope), term.operands[1:]
        return ~(yes & ~_is_undefined(branches[0], scope) | no & ~_is_undefined(branches[1], scope))
    if isinstance(term, Operation) and term.operator not in ARITHMETIC:
        return reduce(np.logical_or, (_is_undefined(it, scope) for it in term.operands), np.False_)
    value = _value(term, scope)
    return np.isnan(value) if value.dtype == float else np.False_


def with_aggregates_fixed(term: Term, scope: Scope) -> Term:
    """`mean(x)` and the like replaced by their values, so that new rows are treated as these."""
    if isinstance(term, Operation):
        return term._replace(operands=tuple(with_aggregates_fixed(t, scope) for t in term.operands))
    if not isinstance(term, Call):
        return term
    if term.function in AGGREGATES and len(term.arguments) == 1:
        return Constant(float(_value(term, scope)), term.span)
    return term._replace(arguments=tuple(with_aggregates_fixed(t, scope) for t in term.arguments))


def fill(template: Template, scope: Scope) -> Column:
    """The text of `f"…"` for each entry of the scope."""
    pieces = [
        operand(part) if isinstance(part, str) else _formatted(part, scope)
        for part in template.parts
    ]
    return np.broadcast_to(reduce(np.add, pieces, operand("")), scope.size).astype(object)


def _formatted(field: Field, scope: Scope) -> Column:
    def text(cell: Any) -> str:
        if not field.spec or cell != cell:
            return as_text(cell)
        is_whole = isinstance(cell, float) and cell.is_integer() and field.spec[-1] in "d,xXb"
        return format(int(cell) if is_whole else cell, field.spec)

    values = _value(field.term, scope)
    try:
        return each(text, values, gap="")
    except (ValueError, OverflowError) as error:
        message = f"the format {field.spec} does not suit {field.term.span.text}: {error}"
        raise CdotError(message, field.term.span) from None


def _value(term: Term, scope: Scope) -> Column:
    with at(term.span), np.errstate(all="ignore"):
        if isinstance(term, Constant):
            return operand(term.value)
        if isinstance(term, Name):
            return operand(_look_up(term, scope))
        if isinstance(term, Call):
            return operand(_call(term, scope))
        assert isinstance(term, Operation)  # the checker has replaced parameters
        return operand(_operate(term, scope))


def _number(term: Term, scope: Scope) -> Column:
    with at(term.span):
        return numbers(_value(term, scope), term.span.text)


def _truth(term: Term, scope: Scope) -> Bools:
    if end := _at_end(term, scope):
        return condition(*end[:2])[end[2]]
    if isinstance(term, Name) and not term.backticked and term.text in scope.conditions:
        return scope.conditions[term.text]()
    with at(term.span):
        return truths(_value(term, scope), term.span.text)


def _at_end(term: Term, scope: Scope) -> tuple[Name, Scope, Ints] | None:
    """For `source.NAME`: that name, the objects that have it, and each edge's row among them."""
    if not isinstance(term, Name) or term.backticked:
        return None
    end, _, name = term.text.partition(".")
    if not name or end not in scope.related or term.text in scope.columns:
        return None
    return Name(name.strip("`"), name.startswith("`"), term.span), *scope.related[end]


def _check_ids(holder: Term, typed: Iterable[Term], scope: Scope) -> None:
    """An id that does not exist is most likely mistyped."""
    holder, scope, *_ = _at_end(holder, scope) or (holder, scope)
    if isinstance(holder, Name) and (check := scope.ids.get(holder.text.casefold())):
        for term in typed:
            if isinstance(term, Constant) and isinstance(term.value, str):
                with at(term.span):
                    check(term.value)


def _look_up(name: Name, scope: Scope) -> Any:
    if end := _at_end(name, scope):
        return evaluate(*end[:2])[end[2]]
    text = name.text
    if not name.backticked and text in scope.builtins:
        return scope.builtins[text]()
    alike = [text] if text in scope.columns else _in_any_case(text, scope)
    if len(alike) == 1:
        return scope.columns[alike[0]]()
    if text in scope.absent and not name.backticked:
        raise CdotError(f"there is no {text} here", hints=[scope.absent[text]])
    if scope.members and (text in scope.members.builtins or _in_any_case(text, scope.members)):
        raise CdotError(
            f"{text} has a value for each object, and one in all is needed here",
            hints=[f"sum it up: mean({name.span.text})"],
        )
    for objects, _ in scope.related.values():
        if text in objects.builtins or _in_any_case(text, objects):
            hints = [f"write source.{name.span.text} or target.{name.span.text}"]
            raise CdotError(f"{text} belongs to an edge's ends, not to the edge", hints=hints)
    if name.backticked:
        raise unknown("column", text, scope.columns)
    hints = [f'text goes in quotes: "{text}"; a column with spaces goes in `backticks`']
    raise unknown("name", text, [*scope.builtins, *scope.columns], hints=hints)


def _in_any_case(text: str, scope: Scope) -> list[str]:
    return [column for column in scope.columns if column.casefold() == text.casefold()]


def _call(call: Call, scope: Scope) -> Any:
    name, arguments = call.function, call.arguments
    if name in AGGREGATES and len(arguments) == 1:
        members = scope.members or scope
        values = np.broadcast_to(_number(arguments[0], members), members.size)
        if scope.groups is None:
            return aggregate(name, values, np.zeros(members.size, np.intp), 1)[0]
        return aggregate(name, values, scope.groups, scope.size)
    if name in ON_NUMBERS:
        return ON_NUMBERS[name](*(_number(argument, scope) for argument in arguments))
    return ON_ANYTHING[name](*(_value(argument, scope) for argument in arguments))


def _operate(operation: Operation, scope: Scope) -> Any:
    sign, terms = operation.operator, operation.operands
    if sign in ("==", "!="):
        _check_ids(terms[0], terms[1:], scope)
        _check_ids(terms[1], terms[:1], scope)
    if sign in COMPARISONS:
        return _compare(sign, terms[0], terms[1], _value(terms[0], scope), _value(terms[1], scope))
    if sign in ("in", "not in"):
        return _contains(terms[0], terms[1], scope) ^ (sign == "not in")
    if sign in ("and", "or"):
        combine = np.logical_and if sign == "and" else np.logical_or
        return reduce(combine, (_truth(term, scope) for term in terms))
    if sign == "not":
        return ~_truth(terms[0], scope)
    if sign == "list":
        raise CdotError("a list can only follow `in`")
    if sign == "if":
        then, otherwise = _alike(_value(terms[1], scope), _value(terms[2], scope))
        return np.where(_truth(terms[0], scope), then, otherwise)
    if len(terms) == 1:
        return ARITHMETIC[sign](0, _number(terms[0], scope))
    values = [_value(term, scope) for term in terms]
    if sign == "+" and all(map(is_text, values)):
        return each(operator.add, *values)
    spelled = (term.span.text for term in terms)
    return ARITHMETIC[sign](*map(numbers, values, spelled))


def _alike(first: Column, second: Column) -> tuple[Column, Column]:
    if is_text(first) == is_text(second):
        return first, second
    return each(as_text, first), each(as_text, second)


def _compare(sign: str, left: Term, right: Term, first: Column, second: Column) -> Bools:
    """A gap is unequal to everything, and neither less nor greater."""
    compare = COMPARISONS[sign]
    if is_text(first) and is_text(second):
        return each(compare, first, second, gap=sign == "!=").astype(bool)
    try:
        return compare(numbers(first, ""), numbers(second, ""))
    except CdotError:
        text, number = (left, right) if is_text(first) else (right, left)
        hints = (
            [f'text goes in quotes: "{number.span.text}"'] if isinstance(number, Constant) else []
        )
        message = f"{text.span.text} is text and {number.span.text} is a number"
        raise CdotError(message, hints=hints) from None


def _contains(item: Term, container: Term, scope: Scope) -> Bools:
    value = _value(item, scope)
    if isinstance(container, Operation) and container.operator == "list":
        _check_ids(item, container.operands, scope)
        if is_text(value) and all(_is_string(term) for term in container.operands):
            wanted = {term.value for term in container.operands if isinstance(term, Constant)}
            return each(wanted.__contains__, value, gap=False).astype(bool)
        hits = (_compare("==", item, it, value, _value(it, scope)) for it in container.operands)
        return reduce(np.logical_or, hits, np.zeros_like(gaps(value)))
    whole = _value(container, scope)
    if not (is_text(value) and is_text(whole)):
        raise CdotError("`in` needs a list after it, or text on both sides")
    return each(operator.contains, whole, value, gap=False).astype(bool)


def _is_string(term: Term) -> bool:
    return isinstance(term, Constant) and isinstance(term.value, str)
