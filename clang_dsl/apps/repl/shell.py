"""What a typed line does: it runs statements, asks for help, or is a dot command."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from clang_dsl.apps import console
from clang_dsl.apps.commands.data_files import is_data
from clang_dsl.apps.repl.answers import answer, next_step, status
from clang_dsl.apps.repl.display import Display
from clang_dsl.apps.repl.lines import OWN_WORD, parts
from clang_dsl.apps.repl.output import FAINT, remark, say, wrapped
from clang_dsl.apps.repl.session import Session, Turn
from clang_dsl.apps.repl.terminal import checked
from clang_dsl.catalog.attributes import ATTRIBUTES
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.commands.looks import STYLE
from clang_dsl.catalog.data import SAMPLES
from clang_dsl.errors import CdotError, Source, unknown
from clang_dsl.host import Host, locate
from clang_dsl.interpreter.formats import is_pure_dot
from clang_dsl.interpreter.plan import Action, Let, Step
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.diagnostics.typos import node_hint
from clang_dsl.syntax.lexing.literals import command_text
from clang_dsl.syntax.values import quoted

PLACE = "<repl>"
SUFFIX = ".cdot"
QUESTION = re.compile(r"\s*\?([\w =.]*)|([\w =.]*)\?+\s*")


class Shell:
    def __init__(self, picture_mode: str | None, confirm: Callable[[str], bool]) -> None:
        self.host = Host(remark)
        self.session = Session(self.host)
        self.display = Display(picture_mode)
        self.confirm = confirm
        self._hinted: set[str] = set()
        self._line = 1  # lines are numbered through the session, as in one script

    def enter(self, text: str) -> None:
        """Raises EOFError to leave. Nothing else gets out, and no failure changes the state."""
        try:
            with console.progress_bar(), self.display.working(text):
                for part in parts(text):
                    self._do(part)
        except CdotError as error:
            console.show_error(error)
        except KeyboardInterrupt:
            console.show("interrupted; the state is as it was")
        except EOFError:
            raise
        except Exception as error:  # a fault of ours must not cost the user the session
            hints = ["this is a fault in cdot; the state is as it was"]
            console.show_error(CdotError(f"{type(error).__name__}: {error}", hints=hints))

    def _do(self, text: str) -> None:
        bare = text.strip()
        if own := OWN_WORD.fullmatch(text):
            name = own[1] or own[2] or "quit"
            if name not in WORDS and name != "exit":
                raise unknown("command", f".{name}", [f".{it}" for it in WORDS])
            word, argument = WORDS.get(name, WORDS["quit"]), _unquoted(own[4])
            if argument and not word.argument:
                raise CdotError(f".{name} takes nothing after it")
            if not argument and word.argument.isupper() and word.argument[0] != "[":
                raise CdotError(f"the form is: .{name} {word.argument}")
            word.run(self, argument)
        elif asked := QUESTION.fullmatch(text):
            self.help(asked[1] or asked[2] or "")
        elif bare in COMMANDS:
            self.help(bare)
        elif meant := _meant(bare):
            raise CdotError(f"did you mean {meant}?", hints=[node_hint(bare.split()[0])])
        elif _names_data(bare):  # typed, or dropped on the window
            self.load(_unquoted(bare))
        else:
            _refuse_idle(bare, self.session.state)
            self._run_typed(text)

    def _run_typed(self, text: str) -> None:
        source = Source(PLACE, text, first_line=self._line)
        self._line += text.count("\n") + 1
        self._run(source)

    def _run(self, source: Source) -> None:
        last = self.session.turns[-1]
        turn = self.session.attempt(source, answer)
        actions = [it.action for it in turn.fresh if not isinstance(it.action, Let)]
        if turn is not last and actions:
            _say_notes(last, turn)
            is_restyle = all(map(_spares_the_sketch, actions))
            self.display.show(turn, is_restyle and last.has_figure)
            if (turn.state.geometry or turn.has_figure) and not turn.problem:
                self._hint(next_step(turn))
        self.session.accept(turn)

    def _hint(self, text: str) -> None:
        if text not in self._hinted:
            self._hinted.add(text)
            say(text, FAINT)

    def help(self, topic: str) -> None:
        from clang_dsl.catalog.topics import Topic, explain

        own = [(f".{name} {word.argument}", word.summary) for name, word in WORDS.items()]
        if rows := [row for row in own if row[0].split()[0] in (topic, f".{topic}")]:
            say(": ".join(it.strip() for it in rows[0]))
            return
        topics: list[Topic] = explain(topic.split())
        if not topic:
            more = [*own, ("WORD?", "The same as .help WORD.")]
            topics = [it._replace(lists=[*it.lists, ("At this prompt", more)]) for it in topics]
        say(wrapped("\n\n".join(map(str, topics))))

    def undo(self, _: str) -> None:
        turns = self.session.turns
        if len(turns) == 1:
            raise CdotError("there is nothing to undo")
        first, *more = turns[-1].text.strip().splitlines()
        say(f"undid: {first[:60]}{' …' * bool(more or first[60:])}")
        say(f"back to {status(turns[-2])}", FAINT)
        self.display.show(turns[-2])
        turns.pop()

    def script(self, name: str) -> None:
        from clang_dsl.apps.repl.script import script_of

        path, turn = locate(Path(), name), self.session.turns[-1]
        if name and not path.suffix and not path.exists():
            path = path.with_suffix(SUFFIX)
        if name and (is_pure_dot(path.name) or is_data(path.name)):
            hints = [f"end a script's name in {SUFFIX}; `save` writes DOT and tables"]
            raise CdotError(f"{path} would not be read as a script", hints=hints)
        if turn.problem:
            raise turn.problem
        text = script_of(turn, path.parent)
        if not text:
            raise CdotError("there is nothing to write yet", hints=["try: data iris; cluster auto"])
        if not name:
            say(text.rstrip())
            say('.script "figure.cdot" writes this to a file', FAINT)
            return
        if path.exists() and not self.confirm(f"replace {path}?"):
            say(f"{path} stays as it was")
            return
        self.host.write(path, text.encode())
        say(f"wrote {path}")
        if turn.has_figure:
            say(f"draw it with: {shlex.join(['cdot', str(path), '-o', f'{path.stem}.svg'])}", FAINT)

    def load(self, name: str) -> None:
        if is_data(name):
            self._run_typed(f"data {quoted(name)}")
        else:
            self._run(self.host.read_script(locate(Path(), name)))

    def why(self, name: str) -> None:
        state = self.session.state
        labeling = state.current
        from clang_dsl.data.results.preview import why

        assert state.geometry
        say("\n".join(map(str, why(labeling, state.geometry.dataset, name))))

    def preview(self, _: str) -> None:
        say(f"the figure is at {self.display.open_preview(self.session.turns[-1])}")

    def pictures(self, mode: str) -> None:
        if mode:
            self.display.mode = checked(mode)
        say(f"pictures: {self.display.mode or 'text'}", FAINT)
        self.display.show(self.session.turns[-1])

    def quit(self, _: str) -> None:
        raise EOFError


class DotCommand(NamedTuple):
    argument: str  # in brackets if it may be left out
    summary: str
    run: Callable[[Shell, str], None]


WORDS = {
    "help": DotCommand("[WORD]", "Explain a command, method, view or option.", Shell.help),
    "undo": DotCommand("", "Take back the last line that changed anything.", Shell.undo),
    "script": DotCommand("[FILE]", "Show or write the statements behind the figure.", Shell.script),
    "load": DotCommand("FILE", "Run a script, or load a data file.", Shell.load),
    "why": DotCommand("ID", "An object's nearest neighbours and runner-up cluster.", Shell.why),
    "preview": DotCommand("", "Open a browser tab that follows each statement.", Shell.preview),
    "pictures": DotCommand(
        "[KIND]", "Draw again, or choose how the terminal draws.", Shell.pictures
    ),
    "quit": DotCommand("", "Leave; so does Ctrl-D.", Shell.quit),
}


def _meant(line: str) -> str | None:
    """The likely intent of `undo`, `iris` or `kmeans c=3`, which would otherwise parse as DOT."""
    if line in WORDS:
        return f".{line}"
    found = re.fullmatch(r"(\w+)(\s+\w+\s*=.*)?", line)
    if not found:
        return None
    owners = [name for name, command in COMMANDS.items() if command.variant(found[1])]
    owners += ["data"] * (found[1] in SAMPLES)
    return " or ".join(f"`{owner} {line}`" for owner in owners)


def _refuse_idle(line: str, state: State) -> None:
    """Beside data, a stray word or a lone `c=4` is valid DOT, but would do nothing."""
    if state.loaded and line.isidentifier():
        raise unknown("command", line, [*COMMANDS, *(f".{it}" for it in WORDS)])
    name, equals, _ = map(str.strip, line.partition("="))
    if not (state.geometry and equals) or name in ATTRIBUTES:
        return
    owners = [
        f"`{word}`"
        for word, command in COMMANDS.items()
        if any(
            name in (option.name, option.synonym)
            for entry in (command, *command.variants.values())
            for option in entry.options
        )
    ]
    if owners:
        message = f"{name}= is an option; write it on the line of {' or '.join(owners)}"
        raise CdotError(message, hints=[f"for Graphviz's attribute, write graph [{line}]"])


def _spares_the_sketch(action: Action) -> bool:
    """A text picture shows neither styles nor the cautions that a report adds."""
    return not isinstance(action, Step) or action.command is STYLE or action.command.is_output


def _names_data(line: str) -> bool:
    """In quotes, a path that leads to no file may be a node. A bare one is no DOT at all."""
    name = _unquoted(line)
    return is_data(name) and (
        os.path.isfile(os.path.expanduser(name)) or bool(re.fullmatch(r"[\w./~-]+", line))
    )


def _unquoted(argument: str) -> str:
    argument = argument.strip().removesuffix(";")
    is_quoted = len(argument) > 1 and argument[0] == argument[-1] and argument[0] in "\"'"
    return command_text(argument) if is_quoted else argument


def _say_notes(last: Turn, turn: Turn) -> None:
    for note in turn.notes:
        if note not in last.notes:
            remark(note)
    if turn.problem:
        hints = (f"hint: {it}" for it in ("choose another `view`, or .undo", *turn.problem.hints))
        remark("\n".join([f"no figure: {turn.problem.message}", *hints]))
    elif turn.state.ended and not last.state.ended:
        say("this ended the clustering; `cluster` again for a figure", FAINT)
