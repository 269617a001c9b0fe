"""Help, written from the catalog: for `cdot help`, the REPL, editors and the reference."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clang_dsl.catalog.attributes import ATTRIBUTES
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.data import SAMPLES
from clang_dsl.catalog.entries import ConstraintSupport, Entry, Method, Option
from clang_dsl.catalog.functions import FUNCTIONS, NAMES
from clang_dsl.catalog.other_words import our_word
from clang_dsl.catalog.usage import describe, usage
from clang_dsl.errors import closest, listing, unknown
from clang_dsl.messages import CautionKind

Rows = Sequence[tuple[str, str]]
PLURALS = {"methods": "cluster", "views": "view", "distances": "distance", "reports": "report"}
CAUTIONS = {
    CautionKind.NO_STRUCTURE: "The clusters are slices of one cloud. Tested where cdot chooses.",
    CautionKind.UNSTABLE: "Another sample would give other clusters: see `report stability`.",
    CautionKind.DOMINANT_COLUMN: "One column decides the distances: see `scale zscore`.",
    CautionKind.OUTLIER_CLUSTERS: "A cluster is only a few outliers: see `keep` and `scale log`.",
    CautionKind.BROKEN_CONSTRAINT: "A mustlink or cannotlink that has a weight does not hold.",
    CautionKind.UNKNOWN_LANGUAGE: "The text model does not know the language: see `model`.",
}


class Topic(NamedTuple):
    title: str
    summary: str
    usage: str = ""
    lists: Sequence[tuple[str, Rows]] = ()  # each with its heading
    example: str = ""

    def __str__(self) -> str:
        lines = [f"{self.title}: {self.summary}"]
        if self.usage:
            lines += ["", f"  {self.usage}"]
        for heading, rows in self.lists:
            width = max(len(name) for name, _ in rows)
            lines += ["", f"{heading}:", *(f"  {name:{width}}  {text}" for name, text in rows)]
        if self.example:
            lines += ["", "Example:", *(f"  {line}" for line in self.example.splitlines())]
        return "\n".join(lines)


def explain(words: Sequence[str]) -> list[Topic]:
    """Everything that goes by this name. Two words name a variant: `view scores`."""
    if not words:
        return [overview()]
    query = " ".join(words).rstrip("=")
    query = PLURALS.get(query, query)
    index = list(_index())
    found = [topic for names, topic in index if query in names]
    # A word may be ours, and also another tool's word for something else of ours.
    known = [name for names, _ in index for name in names]
    if (ours := our_word(query, () if found else known)) and ours != query:
        found += [Topic(query, f"see `{ours}`."), *(it for names, it in index if ours in names)]
    if found:
        return found
    guess = closest(query, known)  # the topics are too many to list
    hints = ["help alone lists the commands; also try methods, views, distances or expressions"]
    raise unknown("topic", query, [guess] if guess else [], hints=hints)


def explain_in(command_words: Sequence[str], word: str) -> str | None:
    """Help for `word` where it stands, in the command that starts with `command_words`."""
    command = COMMANDS.get(command_words[0]) if command_words else None
    if command is None:
        return None
    variant = command.variant(command_words[-1])
    if word == command.name:
        return str(entry_topic(command))
    if variant and word == command_words[-1]:
        return str(entry_topic(command, variant))
    for option in (*command.options, *(variant.options if variant else ())):
        if word in (option.name, option.synonym):
            return f"{option.name}=: {_meaning(option)}"
    if word in FUNCTIONS:
        return f"{FUNCTIONS[word].usage}: {FUNCTIONS[word].summary}"
    return next((f"{word}: {names[word]}" for names in NAMES.values() if word in names), None)


def overview() -> Topic:
    commands = [(name, entry.summary) for name, entry in COMMANDS.items()]
    more = [
        ("methods, views, distances", "What may follow cluster, view and distance."),
        ("expressions, samples", "What goes in (…), and the bundled data."),
        ("cautions", "The reasons that cdot gives not to trust a result."),
        ("any word or option", "For example nerhcm, heatmap or truth."),
    ]
    lists = [("Commands", commands), ("More topics", more)]
    return Topic("cdot", "Graphviz that can cluster.", "", lists, COMMANDS["cluster"].example)


def entry_topic(command: Entry, variant: Entry | None = None) -> Topic:
    entry = variant or command
    entries = [command, variant] if variant else [command]
    lists = {
        "Choices": [(_names(it), it.summary) for it in entry.variants.values()],
        "Values": [(o.name, _meaning(o)) for it in entries for o in it.values],
        "Options": [(_spelled(o), _meaning(o)) for it in entries for o in it.options],
        "It": _facts(entry),
    }
    title = f"{command.name} {_names(variant)}" if variant else command.name
    filled = [(heading, rows) for heading, rows in lists.items() if rows]
    return Topic(title, entry.summary, usage(command, variant), filled, entry.example)


def expressions() -> Topic:
    lists = [(f"Names for {scope}", list(names.items())) for scope, names in NAMES.items()]
    lists.append(("Functions", [(it.usage, it.summary) for it in FUNCTIONS.values()]))
    summary = "Spelled as in Python. A bare name is a column or a built-in; `backticks` a column."
    operators = "+ - * / % **   == != < <= > >=   and or not in   x if c else y"
    return Topic("expressions", summary, operators, lists)


def samples() -> Topic:
    return Topic("samples", "Bundled data.", "data NAME", [("Samples", list(SAMPLES.items()))])


def cautions() -> Topic:
    summary = "Reasons not to trust a result. They are printed even with -q, and stand in figures."
    kinds = [(kind.value, meaning) for kind, meaning in CAUTIONS.items()]
    example = "data iris; cluster ward c=8; report stability"
    return Topic("cautions", summary, "", [("Kinds", kinds)], example)


def _index() -> Iterator[tuple[Sequence[str], Topic]]:
    yield (
        ["expressions", "functions", *FUNCTIONS.keys() - COMMANDS["scale"].variants.keys()],
        expressions(),
    )
    yield ["samples", *SAMPLES], samples()
    yield ["cautions", *(kind.value for kind in CAUTIONS)], cautions()
    for scope, meanings_by_name in NAMES.items():
        for name, meaning in meanings_by_name.items():
            if name not in COMMANDS:
                yield [name], Topic(name, meaning, f"a name for {scope}")
    uses: dict[str, dict[str, list[str]]] = {}
    for command in COMMANDS.values():
        for variant in (None, *command.variants.values()):
            entry = variant or command
            names = [entry.name, *entry.synonyms]
            if variant:
                names += [f"{command.name} {name}" for name in names]
            yield names, entry_topic(command, variant)
            for option in entry.options:
                for name in filter(None, (option.name, option.synonym)):
                    uses.setdefault(name, {}).setdefault(_meaning(option), []).append(entry.name)
    for name, meanings in uses.items():
        for meaning, owners in meanings.items():
            yield [name], Topic(f"{name}=", meaning, f"in {', '.join(owners)}")
    for name, attribute in ATTRIBUTES.items():
        where = f"an attribute for: {', '.join(sorted(attribute.owners))}"
        values = f" Such as {listing(list(attribute.values))}." if attribute.values else ""
        yield [name], Topic(f"{name}=", attribute.summary + values, where)


def _names(entry: Entry) -> str:
    return ", ".join([entry.name, *entry.synonyms])


def _spelled(option: Option) -> str:
    return ", ".join(f"{name}=" for name in (option.name, option.synonym) if name)


def _meaning(option: Option) -> str:
    accepted = describe(option)
    default = option.default
    if default is not None:
        accepted += f"; default {str(default).lower() if isinstance(default, bool) else default}"
    return f"{option.help} {accepted[0].upper()}{accepted[1:]}."


def _facts(entry: Entry) -> Rows:
    facts = {"needs": " or ".join(sorted(output.value for output in entry.needs))}
    if isinstance(entry, Method):
        facts["takes"] = entry.takes.value
        facts["gives"] = ", ".join(
            ["labels", *sorted(it.value for it in entry.gives), *entry.scores]
        )
        facts["honours"] = "" if entry.honours is ConstraintSupport.NONE else entry.honours.value
    return [(name, text) for name, text in facts.items() if text]
