"""Runs a script again from its first statement that has changed, or whose files have."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clang_dsl.api import require_used
from clang_dsl.apps import console
from clang_dsl.errors import CdotError
from clang_dsl.host import Host, matches
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.placing import foreseeing
from clang_dsl.interpreter.plan import Action, Plan, Program
from clang_dsl.interpreter.run import first_state, reserve_inputs, run_actions
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Event

if TYPE_CHECKING:
    from clang_dsl.interpreter.viewer.article import Article

DRAWING = "drawing the figure"
LONGEST_TASK = 80


@dataclass
class Readings:
    """How each file stood when it was read, so that an edit during a run is not missed."""

    stamps: dict[Path, object] = field(default_factory=dict)
    globs: dict[tuple[Path, str], list[Path]] = field(default_factory=dict)

    def have_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in list(self.stamps.items())) or any(
            matches(*pattern) != paths for pattern, paths in list(self.globs.items())
        )


class Inputs(Host):
    def __init__(self) -> None:
        super().__init__(console.show)
        self.readings = Readings()

    def admit(self, path: Path) -> Path:
        self.readings.stamps.setdefault(path, _stamp(path))
        return super().admit(path)

    def glob(self, folder: Path, pattern: str) -> list[Path]:
        return self.readings.globs.setdefault((folder, pattern), super().glob(folder, pattern))


@dataclass
class Done:
    """One statement, or the drawing after the last: what it read, said and gave."""

    key: object
    readings: Readings
    said: list[Event]
    result: Any


class Watched:
    """`on_task` is told of each statement that has to run."""

    def __init__(
        self,
        path: Path,
        parameters: Mapping[str, object],
        on_task: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._path, self._parameters, self._on_task = path, parameters, on_task
        self._host = Inputs()
        self._trails: dict[int, list[Done]] = {}  # for each graph
        self._used: list[Done] = []  # by the latest run, with the one that is under way
        self._scripts = Readings()  # as that run found them
        self._checked = self._scripts  # as `is_obsolete` last found them
        self._planned: list[object] = []  # the keys that those give
        self._has_drawn = False

    def has_changed(self) -> bool:
        return self._scripts.have_changed() or self._has_new_data()

    def is_obsolete(self) -> bool:
        """Whether the work under way is of no more use. An edit further down leaves it useful."""
        if not self._used:
            return False
        if self._checked.have_changed():
            scripts = Inputs()
            self._checked = scripts.readings
            self._planned = _keys(self._plan(scripts))
        keys = [it.key for it in self._used]
        return keys != self._planned[: len(keys)] or self._has_new_data()

    def draw(self) -> tuple[list[Article], list[Event]]:
        """An article for each graph, and all that the script says."""
        host, scripts = self._host, Inputs()
        self._used, self._scripts = [], scripts.readings
        plan = self._plan(scripts)
        self._checked, self._planned = self._scripts, _keys(plan)
        # What only an earlier version of the script read may be written now.
        host.inputs, host.reserved = set(), set(scripts.inputs)
        reserve_inputs(plan, host)
        articles = [self._run(number, program) for number, program in enumerate(plan.programs)]
        return articles, [event for it in self._used for event in it.said]

    def _has_new_data(self) -> bool:
        return any(it.readings.have_changed() for it in self._used)

    def _plan(self, scripts: Inputs) -> Plan:
        plan = check(scripts.read_script(self._path), scripts, self._parameters)
        require_used(self._parameters, plan)
        self._require_finished(plan)
        return plan

    def _run(self, number: int, program: Program) -> Article:
        trail, state = self._trails.setdefault(number, []), first_state(program, self._host)
        actions = foreseeing(program).actions
        for place, action in enumerate(actions):
            task = action.span.text.partition("\n")[0][:LONGEST_TASK]
            work = partial(run_actions, state, [action])
            state = self._reuse_or_do(trail, place, _key(program, action), task, work)
        drawing = partial(_article, state, number)
        article: Article = self._reuse_or_do(trail, len(actions), DRAWING, DRAWING, drawing)
        self._has_drawn = True
        return article

    def _reuse_or_do(
        self, trail: list[Done], place: int, key: object, task: str, work: Callable[[], Any]
    ) -> Any:
        host = self._host
        if (
            place < len(trail)
            and trail[place].key == key
            and not trail[place].readings.have_changed()
        ):
            self._used.append(trail[place])
            host.inputs.update(path.absolute() for path in trail[place].readings.stamps)
            return trail[place].result
        del trail[place:]
        done = Done(key, Readings(), [], None)
        host.readings, host.events = done.readings, done.said
        self._used.append(done)
        self._on_task(task)
        done.result = work()
        trail.append(done)
        return done.result

    def _require_finished(self, plan: Plan) -> None:
        """In DOT any word is a node, so a command that is half written can pass for a graph."""
        if not any(program.actions for program in plan.programs):
            raise CdotError(f"{self._path} is empty, so there is nothing to draw")
        program, *others = plan.programs
        texts = {action.span.source.text for action in program.actions}
        has_graph = others or any(re.search(r"[{\[]|--|->", text) for text in texts)
        if self._has_drawn and not (has_graph or program.steps):
            hints = ["it has no data, no edges and no braces"]
            raise CdotError(f"{self._path} has nothing to draw yet", hints=hints)


def _article(state: State, number: int) -> Article:
    from clang_dsl.interpreter.viewer.article import Article

    if state.is_plain and not state.written.nodes:
        raise CdotError("there is nothing to draw yet", hints=["the script has no data or nodes"])
    # A fresh state draws again, and so says its notes again.
    return Article(replace(state), adapts=False, number=number)


def _keys(plan: Plan) -> list[object]:
    return [
        key
        for program in plan.programs
        for key in (*(_key(program, it) for it in foreseeing(program).actions), DRAWING)
    ]


def _key(program: Program, action: Action) -> object:
    span, like = action.span, getattr(action, "values", {}).get("like")
    return program[:3], span.source.name, span.line, span.text, like and like.span.text


def _stamp(path: Path) -> object:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
