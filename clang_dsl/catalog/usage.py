"""What the catalog implies: how a command is written, and which entries go together."""

from __future__ import annotations

from clang_dsl.catalog.entries import Entry, Method, Option, Type
from clang_dsl.catalog.methods import METHODS
from clang_dsl.errors import CdotError, Span, listing

PLACEHOLDERS = {Type.EXPRESSION: "(EXPR)", Type.PATH: '"PATH"', Type.ATTRIBUTES: "[attribute=…]"}


def usage(command: Entry, variant: Entry | None = None) -> str:
    """`keep top N by COLUMN`."""
    words = [command.name]
    if command.variants:
        words.append(variant.name if variant else "NAME")
    words += map(_placeholder, (*command.values, *(variant.values if variant else ())))
    if command.any_option:
        words.append(f"{command.any_option.name}=(EXPR)")
    if command.options or (variant and variant.options):
        words.append("option=…")
    return " ".join([*words, "[as NAME]"] if command.takes_alias else words)


def describe(option: Option) -> str:
    """What the option accepts, for errors and help."""
    if option.type is Type.CHOICE:
        return "one of " + ", ".join(c if c.isalnum() else f'"{c}"' for c in option.choices)
    bounds = {"at least": option.least, "above": option.above, "at most": option.most}
    limits = [f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None]
    words = f", or {' or '.join(option.choices)}" * (
        option.type is Type.INTEGER and bool(option.choices)
    )
    return option.type.value + (f" ({', '.join(limits)})" if limits else "") + words


def require_output(consumer: Entry, method: Entry, span: Span | None) -> None:
    """Refuse a view or report that needs what the method does not give."""
    gives = method.gives if isinstance(method, Method) else frozenset()
    if consumer.needs and not consumer.needs & gives:
        needed = " or ".join(sorted(output.value for output in consumer.needs))
        able = [other.title for other in METHODS.values() if consumer.needs & other.gives]
        raise CdotError(
            f"{consumer.name} needs {needed}, which `cluster {method.title}` does not give",
            span,
            [f"cluster with {listing(able, 20)}"],
        )


def _placeholder(option: Option) -> str:
    text = f"{option.lead} {PLACEHOLDERS.get(option.type, option.name.upper())}".strip()
    if option.type is Type.CHOICE:
        text = "|".join(option.choices)
    if option.repeats:
        return "ID, ID, …"
    return text if option.required else f"[{text}]"
