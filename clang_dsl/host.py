"""The one gateway for whatever a script reads, writes or says."""

from __future__ import annotations

import io
import os
import signal
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError, Source, closest, harmless
from clang_dsl.messages import Event, Message, Note

ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Host:
    """Files and messages for one run.

    With a `root`, the script is untrusted: it writes nothing, and reads only under that folder,
    where hidden files are out of bounds too.
    """

    def __init__(
        self, listener: Callable[[Event], None] | None = None, root: Path | None = None
    ) -> None:
        self.listener = listener
        self.root = root.resolve() if root else None
        self.events: list[Event] = []
        self.inputs: set[Path] = set()  # absolute paths, the missing ones too
        self.patterns: set[tuple[Path, str]] = set()  # each glob, with its folder
        self.reserved: set[Path] = set()  # inputs that are yet to be read
        #: Where this is a list, a failed `expect` goes there, and the run goes on until it saves.
        self.broken_rules: list[CdotError] | None = None

    def say(self, message: Message) -> None:
        """Record an event and pass it to the listener. Plain text is a `Note`."""
        event = Note(message) if isinstance(message, str) else message
        self.events.append(event)
        if self.listener:
            self.listener(event)

    @property
    def messages(self) -> list[str]:
        return [harmless(str(event)) for event in self.events]

    def admit(self, path: Path) -> Path:
        """Record `path` as an input, and check that it may and can be read."""
        self.confine(path)
        self.inputs.add(path.absolute())
        with _explained("read", path):
            if not path.exists():
                raise _no_such_file(path, with_hidden=not self.root)
            if path.is_dir():
                hint = f'for a folder of texts, use a pattern: "{path}/*.txt"'
                raise CdotError(f"{path} is a folder, not a file", hints=[hint])
        return path

    def read_bytes(self, path: Path) -> bytes:
        with _explained("read", path):
            return self.admit(path).read_bytes()

    def read_script(self, path: Path) -> Source:
        return Source(str(path), decode(self.read_bytes(path), str(path)).text, path.parent)

    def glob(self, folder: Path, pattern: str) -> list[Path]:
        self.confine(locate(folder, pattern))
        self.patterns.add((folder.absolute(), pattern))
        return [self.admit(path) for path in matches(folder, pattern)]

    def admit_output(self, path: Path, folder: Path) -> bool:
        """Whether to write `path`. It must lie under the script's `folder` or the working one."""
        if self.root:
            self.say(f"{path.name} is not written in a documentation build")
            return False
        with _explained("write", path):
            target = resolved(path)
        if not any(target.is_relative_to(home.resolve()) for home in (folder, Path.cwd())):
            raise CdotError(
                f"{path} is outside the script's folder and the working folder",
                hints=["a script writes only under those two; use -o to write anywhere"],
            )
        return True

    @contextmanager
    def writing(self, path: Path) -> Iterator[BinaryIO]:
        """A file that replaces `path` only once it is whole. Inputs are never replaced."""
        with _explained("write", path):
            exists = path.exists()
            if exists and not path.is_file():  # /dev/stdout or a pipe: there is nothing to lose
                with suppress(BrokenPipeError), path.open("wb") as pipe, screened(pipe) as stream:
                    yield stream
                return
            inputs = filter(os.path.exists, self.inputs | self.reserved)
            if exists and any(map(path.samefile, inputs)):
                raise CdotError(
                    f"{path} is an input of this run, and writing would destroy it",
                    hints=["choose another name"],
                )
            # Replacing asks only the folder for permission, and the superuser asks nobody.
            if exists and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
                hints = ["choose another name, or make it writable"]
                raise CdotError(f"{path} is read-only, so it is left alone", hints=hints)
            with _replacing(resolved(path)) as file:
                yield file

    def write(self, path: Path, content: bytes) -> None:
        with self.writing(path) as file:
            file.write(content)

    def confine(self, path: Path) -> None:
        if not self.root:
            return
        with _explained("read", path):
            target = resolved(path)
        if not target.is_relative_to(self.root):
            raise CdotError(
                f"{path} is outside the project",
                hints=["a documentation block reads only files under the project's root"],
            )
        if is_hidden(target, self.root):
            raise CdotError(
                f"{path} is hidden, and an untrusted script reads no hidden file or folder",
                hints=["they may hold secrets; move the data to a path with no leading dots"],
            )


def resolved(path: Path) -> Path:
    """Unlike `Path.resolve`, it leaves a circle of links for whoever opens it to report."""
    return Path(os.path.realpath(path))


def is_hidden(path: Path, root: Path) -> bool:
    """Whether a name on the way from `root` down to `path` starts with a dot."""
    return any(part.startswith(".") for part in path.relative_to(root).parts)


@contextmanager
def screened(stream: BinaryIO) -> Iterator[BinaryIO]:
    """`stream` itself, unless it is a terminal, which must get no commands from the data."""
    if not stream.isatty():
        yield stream
        return
    held = io.BytesIO()
    yield held
    text = held.getvalue().decode(errors="replace")
    stream.write(harmless(text.replace("\r\n", "\n")).encode())


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """For a program's `main`: on SIGTERM or SIGHUP, stop Graphviz and delete drafts, then die."""
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise SystemExit(128 + number)

    for number in ENDINGS:
        if signal.getsignal(number) is signal.SIG_DFL:  # nohup has it ignored
            signal.signal(number, unwind)
    try:
        yield
    finally:
        if received:
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])


def project_root(folder: Path) -> Path:
    """The git root above `folder`, else the working folder."""
    folder = folder.resolve()
    return next((it for it in (folder, *folder.parents) if (it / ".git").exists()), Path.cwd())


def matches(folder: Path, pattern: str) -> list[Path]:
    """The files that a glob stands for, sorted."""
    import glob

    names = sorted(glob.glob(os.path.expanduser(pattern), root_dir=folder, recursive=True))
    return [folder / name for name in names if (folder / name).is_file()]


def locate(folder: Path, name: str) -> Path:
    """The path that a script in `folder` means by `name`."""
    return folder / os.path.expanduser(name)


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".cdot-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _explained(action: str, path: Path) -> Iterator[None]:
    try:
        if "\0" in str(path):
            raise CdotError(f"cannot {action} {str(path)!r}: a path cannot hold a NUL character")
        yield
    except OSError as error:
        raise CdotError(f"cannot {action} {path}: {error.strerror or error}") from None


def _no_such_file(path: Path, *, with_hidden: bool) -> CdotError:
    neighbours = os.listdir(path.parent) if path.parent.is_dir() else []
    guess = closest(path.name, [it for it in neighbours if with_hidden or it[0] != "."])
    return CdotError(
        f'no such file "{path}"' + (f"; did you mean {path.with_name(guess)}?" if guess else ""),
        hints=[f"looked in {path.parent.absolute()}; a script's paths start at its own folder"],
    )
