"""`cdot watch`: redraws a script in the browser when it, an include or its data changes."""

from __future__ import annotations

import argparse
import signal
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import FrameType

from clang_dsl.apps import console
from clang_dsl.apps.commands.flags import add_definitions
from clang_dsl.apps.commands.scripts import overrides
from clang_dsl.apps.preview.server import Obsolete, Preview
from clang_dsl.apps.preview.watched import Watched
from clang_dsl.errors import CdotError
from clang_dsl.host import Host

POLL = 0.03  # seconds
BUSY_POLL = 0.1  # during a run
CLEAN_UP = 2.0  # seconds that an abandoned run has for that, before it is told again


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="cdot watch", description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("--port", type=int, default=0, help="the default is a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_definitions(parser)
    found = parser.parse_args(arguments)
    script = Host().admit(found.script)
    parameters = overrides(dict(found.definitions))
    preview = Preview(script.name, str(script.resolve()), found.port)
    with closing(preview), suppress(KeyboardInterrupt):
        console.show(f"watching {script} at {preview.url} (Ctrl-C stops)")
        if not found.no_browser:
            preview.open_browser()
        watched = Watched(script, parameters, preview.work)
        while True:
            _run(watched, preview)
            while not watched.has_changed():
                time.sleep(POLL)
            time.sleep(POLL)  # an editor may save in two steps
    return 0


def _run(watched: Watched, preview: Preview) -> None:
    def fail(error: CdotError) -> None:
        console.show_error(error)
        preview.fail(str(error))

    def is_obsolete() -> bool:
        try:
            return watched.is_obsolete()
        except CdotError as error:  # a slip of the finger must not cost a long run
            fail(error)
            return False

    try:
        with console.progress_bar(), _abandoned_if(is_obsolete):
            articles, said = watched.draw()
        preview.show(articles, said)
    except Obsolete:
        console.show("the run is abandoned, as the script or its data has changed")
    except CdotError as error:
        fail(error)


@contextmanager
def _abandoned_if(is_obsolete: Callable[[], bool]) -> Iterator[None]:
    """A timer interrupts the work as Ctrl-C would, even while it waits for Graphviz."""
    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return

    def look(_: int, frame: FrameType | None) -> None:
        # A module that is stopped halfway through loading would stay broken.
        files = (it.f_code.co_filename for it, _ in traceback.walk_stack(frame))
        is_over = not any("importlib._bootstrap" in it for it in files) and is_obsolete()
        signal.setitimer(signal.ITIMER_REAL, CLEAN_UP if is_over else BUSY_POLL)
        if is_over:
            raise Obsolete

    before = signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, BUSY_POLL)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
