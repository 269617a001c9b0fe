"""Turns a written value into what its catalog option asks for."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from clang_dsl.catalog.data import SAMPLES
from clang_dsl.catalog.entries import Option, Type
from clang_dsl.catalog.usage import describe
from clang_dsl.errors import CdotError, Span, at, unknown
from clang_dsl.interpreter.parameters import FLAGS, dot_text, text_of, unboxed
from clang_dsl.interpreter.plan import Bound, Foreign
from clang_dsl.limits import RANGE
from clang_dsl.syntax import values as v
from clang_dsl.syntax.unparse import term_text

AUTO = "auto"
#: What a name in `names=` is given to: a cluster's number, a member's id, or a condition.
NameKey = int | str | v.Expression


class DataSource(NamedTuple):
    form: str  # as in `data.readers.origin.Origin`
    content: Any
    span: Span
    name: str = ""  # for a Python object, the parameter that holds it


def typed(option: Option, value: Bound) -> Any:
    with at(value.span):
        result = READERS[option.type](
            option, value if option.type is Type.SOURCE else unboxed(value)
        )
        if result is None:
            found = " ".join(value.span.text.split())
            shown = found if len(found) <= 40 else "this"
            raise CdotError(f"{option.name} must be {describe(option)}, not {shown}")
        return result


def _number(option: Option, value: Bound) -> float | None:
    if not isinstance(value, v.Number) or not abs(value.value) < 1e308:
        return None
    return value.value if _within(option, value.value) else None


def _within(option: Option, number: float) -> bool:
    low = -math.inf if option.least is None else option.least
    high = math.inf if option.most is None else option.most
    return low <= number <= high and (option.above is None or number > option.above)


def _integer(option: Option, value: Bound) -> int | None:
    number = _number(option, value)
    return None if number is None or number % 1 or abs(number) >= 2**63 else int(number)


def _interval(option: Option, value: Bound) -> list[float] | None:
    items: Any = value.items if isinstance(value, v.Items) else ()
    ends = [_number(option, item) for item in items]
    known = [end for end in ends if end is not None]
    return known if len(known) == len(ends) == 2 and known[0] < known[1] else None


def _colours(option: Option, value: Bound) -> list[str] | dict[str, str] | None:
    return _names(option, value) or _assignments(value, text_of) or None


def _integer_or_choice(option: Option, value: Bound) -> int | str | None:
    return text_of(value) if text_of(value) in option.choices else _integer(option, value)


def _bounds(option: Option, value: Bound) -> tuple[int, int] | None:
    if isinstance(value, v.Range):
        return (max(value.first, 1), value.last) if 0 <= value.first <= value.last > 0 else None
    exact = _integer(option._replace(least=1), value)
    return None if exact is None else (exact, exact)


def _weights(option: Option, value: Bound) -> dict[str, float] | None:
    weights = _assignments(value, lambda item: item.value if isinstance(item, v.Number) else None)
    return weights if weights and min(weights.values()) > 0 else None


def _flag(option: Option, value: Bound) -> bool | None:
    return FLAGS.get((text_of(value) or "").lower())


def _choice(option: Option, value: Bound) -> str | None:
    word = text_of(value)
    if isinstance(value, v.Word | v.String) and word not in option.choices:
        hints = [] if option.type is Type.CHOICE else [f"{option.name} takes {describe(option)}"]
        raise unknown(option.name, value.text, option.choices, hints=hints)
    return word if word in option.choices else None


def _text(option: Option, value: Bound) -> str | None:
    return text_of(value)


def _path(option: Option, value: Bound) -> str | None:
    if isinstance(value, v.Template):
        return _filled(value) or None
    return value.text or None if isinstance(value, v.String) else None


def _filled(template: v.Template) -> str:
    """`f"run_{$k}.svg"`. A path is fixed before any data is read."""
    from clang_dsl.data.expressions.evaluate import fill
    from clang_dsl.data.expressions.scopes import Scope

    try:
        return str(fill(template, Scope(1, {}))[0])
    except CdotError as error:
        hints = ['a path can hold only parameters, as in f"run_{$k}.svg"']
        raise CdotError(error.message, error.span, hints) from None


def _names(option: Option, value: Bound) -> list[str] | None:
    names = [text_of(item) for item in (value.items if isinstance(value, v.Items) else [value])]
    return None if None in names else [name or "" for name in names]


def _literal(option: Option, value: Bound) -> bool | list[str] | str | None:
    if isinstance(value, v.Items):
        return _names(option, value)
    return FLAGS.get(value.text, value.text) if isinstance(value, v.Word) else text_of(value)


def _expression(option: Option, value: Bound) -> v.Expression | None:
    return value if isinstance(value, v.Expression) else None


def _measure(option: Option, value: Bound) -> v.Expression | None:
    if (name := text_of(value)) is not None:
        is_column = not isinstance(value, v.Word) and name not in option.choices
        return v.Expression(v.Name(name, is_column, value.span), value.span)
    return _expression(option, value)


def _count(option: Option, value: Bound) -> int | range | str | None:
    if not isinstance(value, v.Range):
        return AUTO if text_of(value) == AUTO else _integer(option, value)
    if not 0 <= value.last - value.first < RANGE:
        raise CdotError(f"a range must go upwards, through at most {RANGE} values")
    return range(value.first, value.last + 1) if _within(option, value.first) else None


def _start(option: Option, value: Bound) -> Any:
    if isinstance(value, v.Items):
        return _names(option, value) or None
    return _balance(option, value)


def _balance(option: Option, value: Bound) -> Any:
    return _expression(option, value) or _choice(option, value)


def _assignments(value: Bound, read: Callable[[Any], Any], keyed: bool = False) -> Any:
    if not isinstance(value, v.Items):
        return None
    found: dict[Any, Any] = {}
    for item in value.items:
        if not isinstance(item, v.Assignment) or (result := read(item.value)) is None:
            raise CdotError("each item here must be name=value, with a single value", item.span)
        if item.key and not keyed:
            raise CdotError("a name must stand here, not an expression", item.key.span)
        found[item.key or item.name] = result
    return found


def _naming(option: Option, value: Bound) -> dict[NameKey, str] | None:
    if isinstance(value, v.Items) and (listed := _names(option, value)) is not None:
        return dict(enumerate(listed, 1))
    return _assignments(value, text_of, keyed=True)


def key_text(key: NameKey) -> str:
    return key.span.text if isinstance(key, v.Expression) else str(key)


def naming_text(names: Mapping[Any, str]) -> str:
    """The value of `names=`, as it is written in a script."""

    def key(it: NameKey) -> str:
        if isinstance(it, v.Expression):
            return f"({term_text(it.term)})="
        return f"{v.quoted(it)}=" if isinstance(it, str) else ""

    return f"[{', '.join(key(it) + v.quoted(name) for it, name in names.items())}]"


def _attributes(option: Option, value: Bound) -> dict[str, Any] | None:
    def read(item: Bound) -> Any:
        if isinstance(item, v.Template):
            return item._replace(parts=tuple(map(_unescaped, item.parts)))
        return item if isinstance(item, v.Expression) else dot_text(item)

    return _assignments(value, read)


def _unescaped(part: str | v.Field) -> str | v.Field:
    """A template gives plain text, so DOT's line breaks must become real ones."""
    if not isinstance(part, str):
        return part
    return re.sub(r"\\([nlr\\])", lambda found: "\\" if found[1] == "\\" else "\n", part)


def _source(option: Option, value: Bound) -> DataSource | None:
    if isinstance(value, Foreign):
        return DataSource("object", value.content, value.span, f"${value.name}")
    if isinstance(value, v.Word):
        if value.text not in SAMPLES:
            hints = [f'a path goes in quotes: "{value.text}.csv"']
            raise unknown("sample", value.text, SAMPLES, hints=hints)
        return DataSource("sample", value.text, value.span)
    if isinstance(value, v.Items) and value.items:
        numbers = [item.value for item in value.items if isinstance(item, v.Number)]
        if len(numbers) == len(value.items):
            return DataSource("object", [[number] for number in numbers], value.span)
        names = _names(option, value)
        return DataSource("list", names, value.span) if names else None
    if isinstance(value, v.Block):
        return DataSource("block", value.text, value.span)
    path = _path(option, value)
    return DataSource("path", path, value.span) if path else None


READERS: dict[Type, Callable[[Option, Bound], Any]] = {
    Type.NUMBER: _number,
    Type.INTEGER: _integer_or_choice,
    Type.BOUNDS: _bounds,
    Type.WEIGHTS: _weights,
    Type.INTERVAL: _interval,
    Type.COLOURS: _colours,
    Type.FLAG: _flag,
    Type.CHOICE: _choice,
    Type.TEXT: _text,
    Type.PATH: _path,
    Type.NAMES: _names,
    Type.LITERAL: _literal,
    Type.EXPRESSION: _expression,
    Type.MEASURE: _measure,
    Type.COUNT: _count,
    Type.START: _start,
    Type.BALANCE: _balance,
    Type.NAMING: _naming,
    Type.ATTRIBUTES: _attributes,
    Type.SOURCE: _source,
}
