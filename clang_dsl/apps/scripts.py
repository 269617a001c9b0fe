"""The statements that a command line implies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from clang_dsl.apps.flags import Call
from clang_dsl.catalog.commands import CLUSTER, COMMANDS, INCLUDE
from clang_dsl.errors import Source
from clang_dsl.host import Host
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.plan import Plan, Step
from clang_dsl.syntax.parser import parse, parse_value
from clang_dsl.syntax.text import DotText
from clang_dsl.syntax.tree import EdgeStatement
from clang_dsl.syntax.unparse import quote
from clang_dsl.syntax.values import Command


def overrides(definitions: Mapping[str, str]) -> dict[str, object]:
    return {name: parse_value(text) for name, text in definitions.items()}


def defaults_source(call: Call) -> list[Source]:
    """-G, -N, -E and -K as statements, so that they reach objects and spare axes and legends."""
    engines = [flag[2:] for flag in call.layout_flags if flag.startswith("-K")]
    settings = [*call.defaults, *(("graph", "layout", engine) for engine in engines)]
    lines = [
        f"{kind} [{quote(DotText(name))}={quote(DotText(value))}]" for kind, name, value in settings
    ]
    return [Source("<command line>", "\n".join(lines))] if lines else []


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
    auto = check(Source("<command line>", "cluster auto"), host).programs[0].actions
    return plan._replace(
        programs=(program._replace(actions=actions[:place] + auto + actions[place:]),)
    )
