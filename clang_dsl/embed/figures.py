"""Runs an untrusted block into a figure. Every documentation tool goes through here."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from clang_dsl.errors import CdotError, Source, Span, at
from clang_dsl.host import Host
from clang_dsl.messages import Table


class BlockFigure(NamedTuple):
    picture: bytes  # if SVG, it is safe to put on a page
    description: str
    tables: Sequence[Table]
    notes: Sequence[str]
    inputs: Sequence[Path]
    patterns: Sequence[tuple[Path, str]]
    fingerprint: str


def draw(
    source: Source,
    root: Path,
    format: str = "svg",
    variables: Mapping[str, object] = MappingProxyType({}),
) -> BlockFigure:
    """`variables` stand for the parameters that the block does not set itself."""
    # Imported here, so that a build whose figures are all cached stays light.
    from clang_dsl.api import run_plan
    from clang_dsl.embed.svg import cleaned
    from clang_dsl.interpreter.check import check
    from clang_dsl.interpreter.outputs import description_of

    host = Host(root=root)
    with at(Span(source, 0, len(source.text))):
        plan = check(source, host, lets=variables)
        if len(plan.programs) > 1:
            raise CdotError("a block holds one graph", plan.programs[1].span, ["split the block"])
        result = run_plan(plan, host)
        picture = result.render(format)
        if format == "svg":
            state = result.state
            is_dark = state.is_clustered and state.written.attributes.get("theme") == "dark"
            picture = cleaned(picture, lambda name: host.read_bytes(source.folder / name), is_dark)
        inputs = sorted(host.inputs)
        return BlockFigure(
            picture,
            description_of(result.state),
            [it for it in host.events if isinstance(it, Table) and it.is_essential],
            [str(it) for it in host.events if not isinstance(it, Table)],
            inputs,
            sorted(host.patterns),
            fingerprint(source, inputs, host),
        )


def fingerprint(source: Source, inputs: Sequence[Path], host: Host) -> str:
    """A hash of the block and the files that it read: the same on any machine or checkout."""
    parts = [source.text.encode()]
    names = {Path(os.path.relpath(path, source.folder)).as_posix(): path for path in inputs}
    for name, path in sorted(names.items()):
        parts += [os.fsencode(name), host.read_bytes(path)]
    # Git may change line endings on checkout.
    digests = (hashlib.sha256(part.replace(b"\r\n", b"\n")).digest() for part in parts)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:20]
