"""The main job: run scripts, DOT or data files, and write what was asked for."""

from __future__ import annotations

import io
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from clang_dsl import __version__
from clang_dsl.apps import console
from clang_dsl.apps.commands.data_files import is_data
from clang_dsl.apps.commands.flags import Destination, Invocation, parse_call
from clang_dsl.apps.commands.inputs import PIPED, STANDARD_INPUT, NamedScript, read_input
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import Host, project_root, screened
from clang_dsl.interpreter.formats import REPORT, SOURCE, WRITERS, format_of, is_pure_dot
from clang_dsl.render import graphviz

if TYPE_CHECKING:
    from clang_dsl.api import Result
    from clang_dsl.interpreter.outputs import Started
    from clang_dsl.interpreter.plan import Plan, Program

TERMINAL_PICTURES = ("kitty", "vt")  # Graphviz's formats that consist of escape sequences
FOR_OWN_LAYOUTS = ("-s", "-x")  # they would move or drop what a view has placed


def main(arguments: Sequence[str], subcommands: Mapping[str, str]) -> int:
    call = parse_call(arguments, subcommands)
    if call.version:
        print(f"cdot {__version__}, with {graphviz.describe()}", file=sys.stderr)
        return 0
    listener = console.show_essential if call.quiet else console.show
    host = Host(listener, project_root(Path.cwd()) if call.untrusted else None)
    host.reserved.update(map(Path, call.files))
    if not any(map(_is_drawn, call.outputs)) and not call.beside_input:
        for flag in (it for it in call.layout_flags if it.startswith("-") and it[1] != "K"):
            host.say(f"{flag} has no effect, as no -T or -o asks Graphviz for a picture")
    status = 0
    with console.progress_bar(not call.quiet):
        tally = _Tally(Counter(), set())
        names = call.files or [PIPED]
        for place, name in enumerate(names, 1):
            errors = host.broken_rules = list[CdotError]()
            try:
                _Job(call, host, name, tally).run(is_last=place == len(names) and not status)
            except CdotError as last:
                errors.append(last)
            for error in errors:
                if len(names) > 1 and not error.span and name not in error.message:
                    error.message = f"{name}: {error.message}"
                console.show_error(error)
                status = 1
    return status


class _Tally(NamedTuple):
    """The figures written and the parameters used, over all input files so far."""

    figures: Counter[Destination]
    parameters: set[str]


class _Job:
    """One input file."""

    def __init__(self, call: Invocation, host: Host, name: str, tally: _Tally) -> None:
        self.call = call
        self.host = host
        self.name = name
        self.tally = tally
        self.is_data = is_data(name)
        self.folder = Path() if self.is_data else Path(name).parent
        self.outputs = [self._completed(output) for output in call.outputs]

    def run(self, *, is_last: bool) -> None:
        call = self.call
        only_drawn = bool(self.outputs) and all(map(_is_drawn, self.outputs))
        untouched = not (call.statements or call.definitions or call.untrusted)
        if is_pure_dot(self.name) and only_drawn and untouched:
            self._pass_through(self.host.read_bytes(Path(self.name)))
            return
        with ExitStack() as stack:
            # Graphviz loads on the other core while the script runs.
            first = next(filter(_is_drawn, self.outputs), None)
            early = first and stack.enter_context(
                graphviz.prepared(first.format or "", call.layout_flags, self.folder)
            )
            from clang_dsl.api import require_used, run_plan

            script, plan = self._plan()
            self.tally.parameters.update(plan.used)
            if is_last:
                require_used(call.definitions, plan._replace(used=frozenset(self.tally.parameters)))
            as_written = plan.verbatim and script.suits_graphviz and not call.untrusted
            is_report = any(output.format == REPORT for output in self.outputs)
            if as_written and (only_drawn or not call.graphviz_flags) and not is_report:
                self._pass_through(script.content)
                return
            results = run_plan(plan, self.host).graphs
            for program, result in zip(plan.programs, results, strict=True):
                for output in self.outputs or self._default_outputs(program):
                    if _is_drawn(output) or not self.host.broken_rules:  # a picture shows why
                        self._write(result, output, early if output is first else None)
                early = None

    def _plan(self) -> tuple[NamedScript, Plan]:
        from clang_dsl.apps.commands import scripts
        from clang_dsl.interpreter.check import check

        call = self.call
        extras = [Source("-e", text) for text in call.statements]
        if self.is_data:
            script = NamedScript(scripts.data_source(self.name))
        elif not call.files and extras and (scripts.brings_objects(extras) or sys.stdin.isatty()):
            script = NamedScript(extras.pop(0))
        else:
            script = read_input(self.name, self.host)
        if not any(source.text.strip() for source in (script.source, *extras)):
            raise CdotError(f"{script.source.name} is empty, so there is nothing to draw")
        parameters, before = scripts.overrides(call.definitions), scripts.defaults_source(call)
        plan = check(script.source, self.host, parameters, before=before, after=extras)
        plan = scripts.overruled(plan, call)
        return script, scripts.clustered(plan, self.host) if self.is_data else plan

    def _default_outputs(self, program: Program) -> list[Destination]:
        """With no -T or -o the DOT is printed, unless the script saves something."""
        if not program.saves:
            return [Destination(SOURCE, None)]
        if tail := program.tail:
            place = tail[0].span.place
            self.host.say(f"{place}: nothing is saved after this, so it has no effect")
        return []

    def _completed(self, output: Destination) -> Destination:
        if self.call.beside_input:
            suffix = ".".join(reversed((output.format or "").split(":")))
            stem = "noname.gv" if self.name == PIPED else self.name
            return output._replace(path=Path(f"{stem}.{suffix}"))
        return output._replace(format=output.format or format_of(output.path or Path()))

    def _pass_through(self, dot: bytes) -> None:
        if any(output.format in WRITERS for output in self.outputs):
            name = STANDARD_INPUT if self.name == PIPED else self.name
            hints = ["add -e 'cluster leiden'"]
            raise CdotError(f"{name} holds no commands, so there is no result", None, hints)
        flags, say = self.call.graphviz_flags, self.host.say
        folder = None if is_pure_dot(self.name) else self.folder  # where `image=` starts
        for output in self.outputs or [Destination(SOURCE, None)]:
            content, format = dot, output.format or ""
            if format != SOURCE:
                content = graphviz.render(
                    dot, format, flags=flags, folder=folder, warn=say, like_dot=True
                )
            with self._opened(output) as file:
                file.write(content)

    def _write(self, result: Result, output: Destination, early: Started | None) -> None:
        format, flags, host = output.format or "", self.call.layout_flags, self.host
        unfit = [it for it in flags if it.startswith(FOR_OWN_LAYOUTS)]
        if unfit and not result.state.is_plain:
            hints = ['to scale the figure, use -Gsize="4,3"']
            raise CdotError(f"{unfit[0]} is for plain graphs, not for a clustering", hints=hints)
        with self._opened(output) as file:
            if not self.call.untrusted:
                result.write(format, file, flags, early)
                return
            from clang_dsl.render.svg import inert

            drawn = io.BytesIO()
            result.write(format, drawn, flags, early)
            content = drawn.getvalue()
            file.write(inert(content, format, lambda it: host.read_bytes(result.state.home / it)))

    @contextmanager
    def _opened(self, output: Destination) -> Iterator[BinaryIO]:
        if output.path is None:
            is_for_terminal = (output.format or "").startswith(TERMINAL_PICTURES)
            with (nullcontext if is_for_terminal else screened)(sys.stdout.buffer) as stream:
                yield stream
            sys.stdout.flush()
            return
        path = output.path
        self.tally.figures[output] += 1
        if (count := self.tally.figures[output]) > 1 and path.is_file():  # not /dev/null
            path = path.with_name(f"{path.stem}.{count}{path.suffix}")
            self.host.say(f"figure {count} goes to {path}")
        with self.host.writing(path) as file:
            yield file


def _is_drawn(output: Destination) -> bool:
    return output.format != SOURCE and output.format not in WRITERS
