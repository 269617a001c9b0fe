"""Puts parameters in place of `$name`, and makes the checks of expressions that need no data."""

from __future__ import annotations

import re
from collections.abc import Mapping, Set
from numbers import Integral, Real
from os import PathLike, fspath
from typing import Any

from clang_dsl.catalog.functions import FUNCTIONS
from clang_dsl.errors import CdotError, Source, Span, unknown
from clang_dsl.interpreter.plan import Bound, Foreign
from clang_dsl.limits import NESTING, TERMS
from clang_dsl.syntax import values as v
from clang_dsl.syntax.text import DotText, Html

FLAGS = {"true": True, "false": False}


class Parameters:
    """`overrides` (from -D or Python) beat what `let` has set."""

    def __init__(self, lets: Mapping[str, object], overrides: Mapping[str, object]) -> None:
        self.lets = dict(lets)
        self.overrides = overrides
        self.used: set[str] = set()
        self._terms_left = TERMS

    def let(self, name: str, value: v.Value) -> Bound:
        self.used.add(name)
        bound = self.lets[name] = self.bound(value)
        return bound

    def bound(self, value: v.Value) -> Bound:
        self._terms_left = TERMS
        if isinstance(value, v.Parameter):
            return self._look_up(value)
        if isinstance(value, v.Items):
            return value._replace(items=tuple(map(self._item, value.items)))
        if isinstance(value, v.Expression):
            return value._replace(term=self._term(value.term, 0))
        if isinstance(value, v.Template):
            return value._replace(parts=tuple(map(self._part, value.parts)))
        return value

    def attribute(self, parameter: v.Parameter) -> str:
        """A parameter in a DOT attribute."""
        text = dot_text(self._look_up(parameter))
        if text is None:
            message = f"${parameter.name} must be a word, a number or a string here"
            raise CdotError(message, parameter.span, ["to compute an attribute, use `style`"])
        return text

    def _look_up(self, parameter: v.Parameter) -> Bound:
        name = parameter.name
        self.used.add(name)
        for values in (self.overrides, self.lets):
            if name in values:
                return _from_python(values[name], name)
        hints = [f"set it first with `let {name} = …`, or run with -D {name}=…"]
        known = [known for known in (*self.lets, *self.overrides) if not known.startswith("_")]
        raise unknown("parameter", name, known, parameter.span, hints)

    def _item(self, item: v.Value | v.Assignment) -> v.Value | v.Assignment:
        value = self.bound(item.value if isinstance(item, v.Assignment) else item)
        if isinstance(value, Foreign):
            raise CdotError("a list cannot hold this Python object", item.span)
        if not isinstance(item, v.Assignment):
            return value
        key = item.key and item.key._replace(term=self._term(item.key.term, 0))
        return item._replace(value=value, key=key)

    def _part(self, part: str | v.Field) -> str | v.Field:
        if isinstance(part, str):
            return part
        if re.search(r"\d{4}", part.spec):
            raise CdotError(f"the format {part.spec} is too wide", part.term.span)
        return part._replace(term=self._term(part.term, 0))

    def _term(self, term: v.Term, depth: int) -> v.Term:
        # Parameters that each use the one before twice would double at every step.
        self._terms_left -= 1
        if self._terms_left < 0 or depth > 2 * NESTING:
            raise CdotError("this expression is too large once its parameters are in", term.span)
        if isinstance(term, v.Parameter):
            return self._term(_as_term(unboxed(self._look_up(term)), term.span), depth + 1)
        if isinstance(term, v.Operation):
            return term._replace(operands=tuple(self._term(t, depth + 1) for t in term.operands))
        if isinstance(term, v.Call):
            _check_call(term)
            return term._replace(arguments=tuple(self._term(t, depth + 1) for t in term.arguments))
        return term


def text_of(value: object) -> str | None:
    """A word, a string, or a number as it was typed."""
    if isinstance(value, v.Number):
        return value.span.text
    return value.text if isinstance(value, v.Word | v.String | v.Block) else None


def dot_text(value: Bound) -> str | None:
    if isinstance(value, v.Markup):
        return Html(value.text)
    text = text_of(value)
    return None if text is None else DotText(text)


def unboxed(value: Bound) -> Bound:
    """Turn a set, an array or a frame's columns into a list. Only `data` and `join` skip this."""
    if not isinstance(value, Foreign):
        return value
    content: Any = value.content
    if isinstance(content, Set):
        content = sorted(content, key=str)
    elif hasattr(content, "tolist"):
        content = content.tolist()
    return value if isinstance(plain := _from_python(content, value.name), Foreign) else plain


def _check_call(call: v.Call) -> None:
    function = FUNCTIONS.get(call.function)
    if function is None:
        raise unknown("function", call.function, FUNCTIONS, call.span)
    if not function.fewest <= len(call.arguments) <= function.most:
        message = f"{function.name} cannot take {len(call.arguments)} arguments"
        raise CdotError(message, call.span, [f"it is used as {function.usage}"])


def _as_term(value: object, span: Span) -> v.Term:
    if isinstance(value, v.Expression):
        return value.term
    if isinstance(value, v.Number):
        return v.Constant(value.value, span)
    if isinstance(value, v.Word):
        return v.Constant(FLAGS.get(value.text.lower(), value.text), span)
    if isinstance(value, v.String | v.Block):
        return v.Constant(value.text, span)
    if isinstance(value, v.Items):
        return v.Operation("list", tuple(_as_term(item, span) for item in value.items), span)
    raise CdotError(f"{span.text} cannot stand in an expression", span)


def _from_python(value: object, name: str) -> Bound:
    if isinstance(value, Bound):
        return value
    if isinstance(value, Real | str | PathLike):
        return _single(value, name)
    if isinstance(value, range) and value.step == 1:
        return v.Range(value.start, value.stop - 1, _spanning(str(value), name))
    span = _spanning(f"${name} = <{type(value).__name__}>", name)
    if isinstance(value, list | tuple) and all(isinstance(item, str | Real) for item in value):
        return v.Items(tuple(_single(item, name) for item in value), span)
    if isinstance(value, dict) and value and all(isinstance(item, str) for item in value.values()):
        pairs = (v.Assignment(str(key), v.String(text, span), span) for key, text in value.items())
        return v.Items(tuple(pairs), span)
    return Foreign(value, span, name)


def _single(value: Real | str | PathLike[str], name: str) -> v.Value:
    if isinstance(value, str | PathLike):
        text = fspath(value)
        return (v.Block if "\n" in text else v.String)(text, _spanning(text, name))
    span = _spanning(str(value), name)
    if isinstance(value, bool):
        return v.Word(span.text.lower(), span)
    return v.Number(int(value) if isinstance(value, Integral) else float(value), span)


def _spanning(text: str, name: str) -> Span:
    return Span(Source(f"<parameter {name}>", text), 0, len(text))
