"""The statements that a command line implies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from clang_dsl.apps.commands.flags import Invocation
from clang_dsl.catalog.commands import COMMANDS, INCLUDE
from clang_dsl.catalog.commands.cluster import CLUSTER
from clang_dsl.errors import Source
from clang_dsl.host import Host
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.plan import Action, DotBlock, Plan, Step
from clang_dsl.syntax.parsing.parser import parse, parse_value
from clang_dsl.syntax.text import DotText
from clang_dsl.syntax.tree import Defaults, DotStatement, EdgeStatement
from clang_dsl.syntax.unparse import quote
from clang_dsl.syntax.values import Command, quoted

COMMAND_LINE = "<command line>"


def overrides(definitions: Mapping[str, str]) -> dict[str, object]:
    return {name: parse_value(text) for name, text in definitions.items()}


def defaults_source(call: Invocation) -> list[Source]:
    """-G, -N, -E and -K as statements, so that they reach objects and spare axes and legends."""
    engines = [flag[2:] for flag in call.layout_flags if flag.startswith("-K")]
    settings = [*call.defaults, *(("graph", "layout", engine) for engine in engines)]
    lines = [
        f"{kind} [{quote(DotText(name))}={quote(DotText(value))}]" for kind, name, value in settings
    ]
    return [Source(COMMAND_LINE, "\n".join(lines))] if lines else []


def overruled(plan: Plan, call: Invocation) -> Plan:
    """As in dot, -G, -N and -E beat the defaults that a graph sets at its top level."""
    fixed = {(kind, name) for kind, name, _ in call.defaults}

    def statement(it: DotStatement) -> DotStatement:
        if not isinstance(it, Defaults) or it.span.source.name == COMMAND_LINE:
            return it
        kept = (setting for setting in it.attributes if (it.kind, setting.name) not in fixed)
        return it._replace(attributes=tuple(kept))

    def action(it: Action) -> Action:
        if not isinstance(it, DotBlock):
            return it
        return it._replace(statements=tuple(map(statement, it.statements)))

    programs = (it._replace(actions=tuple(map(action, it.actions))) for it in plan.programs)
    return plan._replace(programs=tuple(programs)) if fixed else plan


def data_source(path: str) -> Source:
    return Source(COMMAND_LINE, f"data {quoted(path)}")


def brings_objects(sources: Sequence[Source]) -> bool:
    """Whether the statements have data or a graph of their own, and so need no standard input."""
    for graph in (graph for source in sources for graph in parse(source, COMMANDS).graphs):
        if not graph.headerless:
            return True
        for statement in graph.statements:
            command = COMMANDS[statement.word.text] if isinstance(statement, Command) else None
            if isinstance(statement, EdgeStatement):
                return True
            if command and (command.starts_afresh or command is INCLUDE):
                return True
    return False


def clustered(plan: Plan, host: Host) -> Plan:
    """A data file with no `cluster` means `cluster auto`, just before a result is needed."""
    (program,) = plan.programs
    actions = program.actions
    commands = [action.command if isinstance(action, Step) else None for action in actions]
    if CLUSTER in commands:
        return plan
    place = next((at for at, it in enumerate(commands) if it and it.is_output), len(actions))
    auto = check(Source(COMMAND_LINE, "cluster auto"), host).programs[0].actions
    return plan._replace(
        programs=(program._replace(actions=actions[:place] + auto + actions[place:]),)
    )
