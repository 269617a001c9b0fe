"""Checks a script and turns it into a plan. It reads included scripts, but no data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import is_
from pathlib import Path
from types import MappingProxyType

from clang_dsl.catalog.commands import COMMANDS, INCLUDE, LET
from clang_dsl.catalog.commands.cluster import CLUSTER
from clang_dsl.catalog.commands.looks import VIEW
from clang_dsl.catalog.data_formats import DELIMITED, suffix_of
from clang_dsl.catalog.entries import Method
from clang_dsl.catalog.functions import OF_CLUSTERING
from clang_dsl.catalog.usage import require_output
from clang_dsl.errors import CdotError, Source, Span, at
from clang_dsl.host import Host, locate
from clang_dsl.interpreter.arguments import step_for
from clang_dsl.interpreter.formats import is_pure_dot
from clang_dsl.interpreter.parameters import Parameters
from clang_dsl.interpreter.plan import Action, DotBlock, Let, Plan, Program, Step
from clang_dsl.limits import INCLUDE_DEPTH, INCLUDES
from clang_dsl.syntax.parsing.parser import parse
from clang_dsl.syntax.resolve import bind
from clang_dsl.syntax.tree import Defaults, DotStatement, GraphBlock
from clang_dsl.syntax.values import Command

#: Options that share their name with an attribute of a graph.
ALSO_ATTRIBUTES = ("color", "epsilon", "height", "id", "model", "resolution", "root", "sep", "size")


def check(
    source: Source,
    host: Host,
    overrides: Mapping[str, object] = MappingProxyType({}),
    *,
    lets: Mapping[str, object] = MappingProxyType({}),
    before: Sequence[Source] = (),
    after: Sequence[Source] = (),
    errors: list[CdotError] | None = None,
) -> Plan:
    """`before` and `after` are added to each graph of `source`. `lets` are parameters already set.

    With `errors`, every error is put there and the plan must not be run; else the first is raised.
    """
    checker = _Checker(host, Parameters(lets, overrides), errors)
    programs, verbatim = [], True
    for graph in checker.graphs(source):
        actions = [action for extra in before for action in checker.spliced(extra, ())]
        own = list(checker.actions(graph, (Path(source.name),)))
        verbatim &= _is_unchanged(graph, own)
        actions += own
        actions += [action for extra in after for action in checker.spliced(extra, ())]
        program = Program(graph.name, graph.directed, graph.strict, tuple(actions), graph.span)
        checker.check_outputs(program.steps)
        programs.append(program)
    return Plan(tuple(programs), verbatim and not after, frozenset(checker.parameters.used))


def _is_unchanged(graph: GraphBlock, actions: Sequence[Action]) -> bool:
    """Whether the graph is plain DOT: a header, braces, and no command or parameter."""
    if graph.headerless or graph.span.text.endswith(">"):
        return False
    written = [it for action in actions if isinstance(action, DotBlock) for it in action.statements]
    return len(written) == len(graph.statements) and all(map(is_, written, graph.statements))


def _may_load_a_tree(data: Step) -> bool:
    """A tree that comes as data can be drawn after any method."""
    source = data.values.get("source")
    if source is None or source.form not in ("path", "block"):
        return False
    return source.form == "block" or suffix_of(source.content) not in DELIMITED.endings.split()


class _Checker:
    def __init__(self, host: Host, parameters: Parameters, errors: list[CdotError] | None) -> None:
        self.host = host
        self.parameters = parameters
        self.errors = errors
        self.includes = 0

    def fail(self, error: CdotError) -> None:
        if self.errors is None:
            raise error
        self.errors.append(error)

    def graphs(self, source: Source) -> Sequence[GraphBlock]:
        return parse(source, COMMANDS, pure_dot=is_pure_dot(source.name), errors=self.errors).graphs

    def actions(self, graph: GraphBlock, trail: tuple[Path, ...]) -> Iterator[Action]:
        """`trail` holds the files that are being included, the outermost first."""
        last: Action | None = None
        for _, alike in groupby(graph.statements, lambda it: isinstance(it, Command)):
            run = list(alike)
            if isinstance(last, Step) and isinstance(run[0], Defaults):
                self._refuse_stray_option(last, run[0])
            if written := tuple(self._bound(it) for it in run if not isinstance(it, Command)):
                span = Span(graph.span.source, written[0].span.start, written[-1].span.end)
                yield DotBlock(written, None if graph.headerless else graph.directed, span)
            for command in (it for it in run if isinstance(it, Command)):
                last = None
                try:
                    with at(command.span):
                        for last in self._command(command, trail):
                            yield last
                except CdotError as error:
                    self.fail(error)

    def spliced(self, source: Source, trail: tuple[Path, ...]) -> Iterator[Action]:
        first, *others = self.graphs(source)
        if others:
            message = "a second graph cannot be added to the one being built"
            self.fail(CdotError(message, others[0].span, ["give each graph a file of its own"]))
        return self.actions(first, trail)

    def check_outputs(self, steps: Sequence[Step]) -> None:
        """Reject a view or report that the method cannot supply, before any data is read."""
        method = view = data = None
        for step in steps:
            if step.command is CLUSTER:
                method = step.variant
            elif step.command is VIEW:
                view = None if step.alias else step  # a named one is matched as it runs
                if step.entry.name == "tree" and data and _may_load_a_tree(data):
                    view = None
            elif step.command.is_output:
                self._match(step, method)
            elif step.command.starts_afresh:
                method, view, data = None, None, step
        self._match(view, method)

    def _refuse_stray_option(self, step: Step, setting: Defaults) -> None:
        """Under `cluster`, a line `c=4` is valid DOT, but would do nothing."""
        options = (*step.command.options, *step.entry.options)
        is_bare = setting.attributes and setting.attributes[0].span.start == setting.span.start
        name = setting.attributes[0].name if is_bare else None
        if not any(name in (it.name, it.synonym) for it in options if name):
            return
        is_indented = setting.span.line > step.span.line and setting.span.column > step.span.column
        if is_indented or name not in ALSO_ATTRIBUTES:
            message = f"{name}= is an option of `{step.command.name}`, which ended before it"
            hints = [
                "put it on the command's line, or end that line with a comma",
                f"for a graph attribute, write graph [{setting.span.text}]",
            ]
            self.fail(CdotError(message, setting.span, hints))

    def _match(self, consumer: Step | None, method: object) -> None:
        if consumer and isinstance(method, Method):
            try:
                require_output(consumer.entry, method, consumer.span)
            except CdotError as error:
                self.fail(error)

    def _bound(self, statement: DotStatement) -> DotStatement:
        try:
            return bind(statement, self.parameters.attribute)
        except CdotError as error:
            self.fail(error)
            return statement

    def _command(self, command: Command, trail: tuple[Path, ...]) -> Iterator[Action]:
        if command.word.text == LET.name:
            if command.values or command.alias or not command.options:
                raise CdotError("let takes name = value", hints=["put text with spaces in quotes"])
            for name, value, *_ in command.options:
                yield Let(name, self.parameters.let(name, value), command.span)
            return
        step = step_for(command, self.parameters, self.fail)
        if step.command is CLUSTER and step.alias in ("id", *OF_CLUSTERING):
            raise CdotError(f"{step.alias} is a built-in name", hints=["choose another after `as`"])
        if step.command is INCLUDE:
            yield from self._include(locate(step.folder, step.values["path"]), trail)
        else:
            yield step

    def _include(self, path: Path, trail: tuple[Path, ...]) -> Iterator[Action]:
        source = self.host.read_script(path)
        if any(path.resolve() == outer.resolve() for outer in trail):
            cycle = " → ".join(it.name for it in (*trail, path))
            raise CdotError(f"{path.name} includes itself: {cycle}", hints=["remove one include"])
        self.includes += 1
        if len(trail) > INCLUDE_DEPTH or self.includes > INCLUDES:
            raise CdotError(f"includes are limited to {INCLUDE_DEPTH} deep and {INCLUDES:,} in all")
        return self.spliced(source, (*trail, path))
