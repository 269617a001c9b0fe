"""The main job: run scripts, DOT or data files, and write what was asked for."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from clang_dsl import __version__
from clang_dsl.apps import console
from clang_dsl.apps.flags import Call, Output, parse_call
from clang_dsl.catalog.data import DATA_SUFFIXES
from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import Host, project_root
from clang_dsl.interpreter.formats import SOURCE, WRITERS, format_of, is_pure_dot
from clang_dsl.render import graphviz

if TYPE_CHECKING:
    from clang_dsl.interpreter.outputs import Started
    from clang_dsl.interpreter.plan import Plan, Program
    from clang_dsl.interpreter.state import State

STANDARD_INPUT = "<stdin>"


def main(arguments: Sequence[str], subcommands: Mapping[str, str]) -> int:
    call = parse_call(arguments, subcommands)
    if call.version:
        print(f"cdot {__version__}, with {graphviz.describe()}", file=sys.stderr)
        return 0
    listener = console.show_reports if call.quiet else console.show
    host = Host(listener, project_root(Path.cwd()) if call.untrusted else None)
    host.reserved.update(map(Path, call.files))
    with console.progress_bar(not call.quiet):
        counts: dict[Output, int] = {}
        for name in call.files or ["-"]:
            _Job(call, host, name, counts).run()
    return 0


def is_data(name: str) -> bool:
    return Path(name.lower().removesuffix(".gz")).suffix in DATA_SUFFIXES


class _Job:
    """One input file."""

    def __init__(self, call: Call, host: Host, name: str, counts: dict[Output, int]) -> None:
        self.call = call
        self.host = host
        self.name = name
        self.counts = counts  # how many figures each output has had
        self.folder = Path() if name == "-" or is_data(name) else Path(name).parent
        self.outputs = [self._completed(output) for output in call.outputs]

    def run(self) -> None:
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
            raw, plan = self._plan()
            if plan.verbatim and not call.untrusted and (only_drawn or not call.graphviz_flags):
                self._pass_through(raw)
                return
            from clang_dsl.api import run_plan

            results = run_plan(plan, self.host).graphs
            for program, result in zip(plan.programs, results, strict=True):
                for output in self.outputs or _unasked(program):
                    self._write(result.state, output, early if output is first else None)
                early = None

    def _plan(self) -> tuple[bytes, Plan]:
        from clang_dsl.api import require_used
        from clang_dsl.apps.scripts import brings_objects, clustered, defaults_source, overrides
        from clang_dsl.interpreter.check import check

        call = self.call
        extras = [Source("-e", text) for text in call.statements]
        if is_data(self.name):
            quoted = self.name.replace('"', '\\"')
            raw, source = b"", Source("<command line>", f'data "{quoted}"')
        elif not call.files and extras and (brings_objects(extras) or sys.stdin.isatty()):
            raw, source = b"", extras.pop(0)
        else:
            is_piped = self.name == "-"
            raw = sys.stdin.buffer.read() if is_piped else self.host.read_bytes(Path(self.name))
            name = STANDARD_INPUT if is_piped else self.name
            source = Source(name, decode(raw, name).text, self.folder)
        parameters = overrides(call.definitions)
        before = defaults_source(call)
        plan = check(source, self.host, parameters, before=before, after=extras)
        if len(call.files) < 2:
            require_used(parameters, plan)
        plan = plan._replace(verbatim=plan.verbatim and bool(raw))
        return raw, clustered(plan, self.host) if is_data(self.name) else plan

    def _completed(self, output: Output) -> Output:
        if self.call.beside_input:
            suffix = ".".join(reversed((output.format or "").split(":")))
            return output._replace(
                path=Path(f"{'noname.gv' if self.name == '-' else self.name}.{suffix}")
            )
        return output._replace(format=output.format or format_of(output.path or Path()))

    def _pass_through(self, dot: bytes) -> None:
        for output in self.outputs or [Output(SOURCE, None)]:
            if output.format in WRITERS:
                hints = ["add -e 'cluster leiden'"]
                raise CdotError(
                    f"{self.name} holds no commands, so there is no result", None, hints
                )
            flags, say = self.call.graphviz_flags, self.host.say
            content = dot
            if output.format != SOURCE:
                content = graphviz.render(dot, output.format or "", flags=flags, warn=say)
            with self._opened(output) as file:
                file.write(content)

    def _write(self, state: State, output: Output, early: Started | None) -> None:
        from clang_dsl.interpreter import outputs

        with self._opened(output) as file:
            outputs.write(state, output.format or "", file, self.call.layout_flags, early)

    @contextmanager
    def _opened(self, output: Output) -> Iterator[BinaryIO]:
        if output.path is None:
            try:
                yield sys.stdout.buffer
                sys.stdout.flush()
            except BrokenPipeError:
                raise
            except OSError as error:
                raise CdotError(f"cannot write the output: {error.strerror}") from None
            return
        path = output.path
        count = self.counts[output] = self.counts.get(output, 0) + 1
        if count > 1:
            path = path.with_name(f"{path.stem}.{count}{path.suffix}")
            self.host.say(f"figure {count} goes to {path}")
        with self.host.writing(path) as file:
            yield file


def _unasked(program: Program) -> list[Output]:
    """With no -T or -o the DOT is printed, unless the script saves something."""
    return [] if program.saves else [Output(SOURCE, None)]


def _is_drawn(output: Output) -> bool:
    return output.format != SOURCE and output.format not in WRITERS
