"""The one gateway for whatever a script reads, writes or says."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError, Source, closest
from clang_dsl.messages import Event, Message, Note


class Host:
    """Files and messages for one run.

    With a `root`, the script is untrusted: it reads only under that folder and writes nothing.
    """

    def __init__(
        self, listener: Callable[[Event], None] | None = None, root: Path | None = None
    ) -> None:
        self.listener = listener
        self.root = root.resolve() if root else None
        self.events: list[Event] = []
        self.inputs: set[Path] = (
            set()
        )  # absolute paths, including those that turned out to be missing
        self.patterns: set[tuple[Path, str]] = set()  # each glob, with its folder
        self.reserved: set[Path] = set()  # inputs that are yet to be read

    def say(self, message: Message) -> None:
        """Record an event and pass it to the listener. Plain text is a `Note`."""
        event = Note(message) if isinstance(message, str) else message
        self.events.append(event)
        if self.listener:
            self.listener(event)

    @property
    def messages(self) -> list[str]:
        return [str(event) for event in self.events]

    def admit(self, path: Path) -> Path:
        """Record `path` as an input, and check that it may and can be read."""
        self._confine(path)
        self.inputs.add(path.absolute())
        with _explained("read", path):
            if not path.exists():
                raise _no_such_file(path)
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
        self._confine(locate(folder, pattern))
        self.patterns.add((folder.absolute(), pattern))
        return [self.admit(path) for path in matches(folder, pattern)]

    def admit_output(self, path: Path, folder: Path) -> bool:
        """Whether to write `path`. It must lie under the script's `folder` or the working one."""
        if self.root:
            self.say(f"{path.name} is not written in a documentation build")
            return False
        with _explained("write", path):
            target = path.resolve()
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
                with path.open("wb") as stream:
                    yield stream
                return
            inputs = filter(os.path.exists, self.inputs | self.reserved)
            if exists and any(map(path.samefile, inputs)):
                raise CdotError(
                    f"{path} is an input of this run, and writing would destroy it",
                    hints=["choose another name"],
                )
            with _replacing(path.resolve()) as file:
                yield file

    def write(self, path: Path, content: bytes) -> None:
        with self.writing(path) as file:
            file.write(content)

    def _confine(self, path: Path) -> None:
        with _explained("read", path):
            outside = self.root and not path.resolve().is_relative_to(self.root)
        if outside:
            raise CdotError(
                f"{path} is outside the project",
                hints=["a documentation block reads only files under the project's root"],
            )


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
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CdotError(f"cannot {action} {path}: {error.strerror or error}") from None


def _no_such_file(path: Path) -> CdotError:
    neighbours = os.listdir(path.parent) if path.parent.is_dir() else []
    guess = closest(path.name, neighbours)
    return CdotError(
        f'no such file "{path}"' + (f"; did you mean {path.with_name(guess)}?" if guess else ""),
        hints=[f"looked in {path.parent.absolute()}; a script's paths start at its own folder"],
    )
