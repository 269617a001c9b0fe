"""Matches one command's words, values and options with its catalog entry."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.entries import Entry, Option, Type
from clang_dsl.catalog.other_words import our_word
from clang_dsl.catalog.usage import describe, usage
from clang_dsl.errors import CdotError, Span, closest, listing, unknown
from clang_dsl.interpreter.options import typed
from clang_dsl.interpreter.parameters import Parameters, text_of
from clang_dsl.interpreter.plan import Bound, Step
from clang_dsl.syntax.values import Assignment, Command, Expression, Word


def step_for(written: Command, parameters: Parameters, fail: Callable[[CdotError], None]) -> Step:
    """A bad option goes to `fail`, so that the others are still checked."""
    command = COMMANDS[written.word.text]
    values = [parameters.bound(value) for value in written.values]
    word = (text_of(values[0]) if values and command.variants else None) or ""
    variant = _variant(command, values, written.span) if command.variants else None
    entries = [command, variant] if variant else [command]
    given: dict[str, Span] = {}
    declared = [option for entry in entries for option in entry.values]
    found = _values(declared, values, given, written.span, usage(command, variant))

    accepted = [option for entry in entries for option in entry.options]
    options = {option.name: option.default for option in accepted}
    for assignment in written.options:
        try:
            option = _option(assignment, accepted, command, entries[-1])
            if option.name in given:
                raise CdotError(f"{option.name} is given twice", assignment.span)
            given[option.name] = assignment.span
            options[option.name] = typed(option, parameters.bound(assignment.value))
        except CdotError as error:
            fail(error)
    for option in accepted:
        if option.instead_of and option.name in given:
            if option.instead_of in given:
                message = f"give {option.name}= or {option.instead_of}=, not both"
                raise CdotError(message, given[option.name])
            options[option.instead_of] = None
    if written.alias and not command.takes_alias:
        raise CdotError(
            f"{command.name} takes no `as`; only cluster and view do", written.alias.span
        )
    alias = written.alias.text if written.alias else None
    return Step(command, variant, found, options, given, alias, written.span, word)


def _variant(command: Entry, values: list[Bound], span: Span) -> Entry:
    names = [name for entry in command.variants.values() for name in (entry.name, *entry.synonyms)]
    word = text_of(values[0]) if values else None
    if word is None:
        hints = [f"choose from {listing(names, 40)}"]
        raise CdotError(f"{command.name} must be followed by a {command.noun}", span, hints)
    first = values.pop(0)
    if variant := command.variant(word):
        return variant
    ours = our_word(word)
    raise unknown(command.noun, word, names, first.span, [f"see `{ours}`"] if ours else [])


def _values(
    declared: Sequence[Option], values: list[Bound], given: dict[str, Span], span: Span, form: str
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    hints = [f"the form is: {form}"]
    for option in declared:
        found[option.name] = None
        if option.repeats:
            found[option.name] = [(name, v.span) for v in values for name in typed(option, v)]
            values = []
        elif _is_given(option, declared, values) and _take_lead(option, values):
            value = values.pop(0)
            given[option.name] = value.span
            is_bare = option.type is Type.EXPRESSION and isinstance(value, Word)
            if is_bare:
                raise CdotError("an expression goes in parentheses", value.span, hints)
            found[option.name] = typed(option, value)
        elif option.required:
            needed = f"`{option.lead}` and " * bool(option.lead) + describe(option)
            raise CdotError(f"{needed} must follow", values[0].span if values else span, hints)
    if values:
        raise CdotError(f"unexpected {values[0].span.text.splitlines()[0]}", values[0].span, hints)
    return found


def _is_given(option: Option, declared: Sequence[Option], values: Sequence[Bound]) -> bool:
    """Whether the next value may be for an optional one that others can follow."""
    if option.required or option is declared[-1]:
        return True
    if option.type is Type.CHOICE:  # `expect edges (…)`
        return len(values) > 1
    # In `mustlink where, b` the word is an id.
    return not declared[-1].repeats or any(isinstance(it, Expression) for it in values)


def _take_lead(option: Option, values: list[Bound]) -> bool:
    """Remove the option's lead word, such as `where`, and say whether its value comes next."""
    if not option.lead:
        return bool(values)
    if len(values) < 2 or not isinstance(values[0], Word) or values[0].text != option.lead:
        return False
    del values[0]
    return True


def _option(
    written: Assignment, accepted: Sequence[Option], command: Entry, entry: Entry
) -> Option:
    for option in accepted:
        if written.name in (option.name, option.synonym):
            return option
    if command.any_option:
        return command.any_option._replace(name=written.name)
    names = [option.name for option in accepted]
    owners = [
        other.title
        for other in command.variants.values()
        if any(written.name in (option.name, option.synonym) for option in other.options)
    ]
    hints = [f"{entry.title} takes {listing(names, 30) if names else 'no options'}"]
    if owners:
        hints.append(f"{written.name}= works with {listing(owners, 30)}")
        raise CdotError(f"{entry.title} has no option {written.name}", written.span, hints)
    from clang_dsl.catalog.attributes import ATTRIBUTES

    if written.name in ATTRIBUTES and "graph" in ATTRIBUTES[written.name].owners:
        hints.append(f"it is a graph attribute: put {written.span.text} on a line of its own")
    guess = closest(written.name, names)
    message = f'unknown option "{written.name}"' + (f"; did you mean {guess}?" if guess else "")
    raise CdotError(message, written.span, hints)
