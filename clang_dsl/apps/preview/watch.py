"""`cdot watch`: redraws a script in the browser when it, an include or its data changes."""

from __future__ import annotations

import argparse
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from clang_dsl.api import Result, require_used
from clang_dsl.apps import console
from clang_dsl.apps.commands.flags import add_definitions
from clang_dsl.apps.commands.scripts import overrides
from clang_dsl.apps.preview.server import Preview
from clang_dsl.errors import CdotError
from clang_dsl.host import Host, matches
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.placing import foreseeing
from clang_dsl.interpreter.plan import Program
from clang_dsl.interpreter.run import first_state, reserve_inputs, run_actions
from clang_dsl.interpreter.state import State

POLL = 0.03  # seconds


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="cdot watch", description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("--port", type=int, default=0, help="the default is a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_definitions(parser)
    found = parser.parse_args(arguments)
    Host().admit(found.script)
    watched = Watched(found.script, overrides(dict(found.definitions)))
    with closing(Preview(found.port)) as preview, suppress(KeyboardInterrupt):
        console.show(f"watching {found.script} at {preview.url} (Ctrl-C stops)")
        if not found.no_browser:
            preview.open_browser()
        while True:
            try:
                with console.progress_bar():
                    preview.show(watched.draw())
            except CdotError as error:
                console.show_error(error)
                preview.fail(str(error))
            while not watched.has_changed():
                time.sleep(POLL)
    return 0


class Inputs(Host):
    """Notes how each file stood when it was read, so that an edit during a run is not missed."""

    def __init__(self) -> None:
        super().__init__(console.show)
        self._stamps: dict[Path, object] = {}
        self._matches: dict[tuple[Path, str], list[Path]] = {}

    def admit(self, path: Path) -> Path:
        self._stamps.setdefault(path, _stamp(path))
        return super().admit(path)

    def glob(self, folder: Path, pattern: str) -> list[Path]:
        return self._matches.setdefault((folder, pattern), super().glob(folder, pattern))

    def have_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items()) or any(
            matches(*pattern) != paths for pattern, paths in self._matches.items()
        )


class Watched:
    """Runs a script again from its first changed statement, so restyling never reclusters."""

    def __init__(self, path: Path, parameters: Mapping[str, object]) -> None:
        self._path = path
        self._parameters = parameters
        self._scripts, self._data = Inputs(), Inputs()
        self._trails: dict[int, list[tuple[object, State]]] = {}  # for each graph

    def has_changed(self) -> bool:
        return self._scripts.have_changed() or self._data.have_changed()

    def draw(self) -> bytes:
        if self._data.have_changed():
            self._data, self._trails = Inputs(), {}
        self._scripts = Inputs()
        plan = check(self._scripts.read_script(self._path), self._scripts, self._parameters)
        require_used(self._parameters, plan)
        self._data.reserved |= self._scripts.inputs
        reserve_inputs(plan, self._data)
        states = [self._run(number, program) for number, program in enumerate(plan.programs)]
        return b"".join(Result(state).render("svg") for state in states)

    def _run(self, number: int, program: Program) -> State:
        trail = self._trails.setdefault(number, [])
        state = first_state(program, self._data)
        for place, action in enumerate(foreseeing(program).actions):
            span, like = action.span, getattr(action, "values", {}).get("like")
            key = program[:3], span.source.name, span.line, span.text, like and like.span.text
            if place == len(trail) or trail[place][0] != key:
                del trail[place:]
                trail.append((key, run_actions(state, [action])))
            state = trail[place][1]
        return state


def _stamp(path: Path) -> object:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
