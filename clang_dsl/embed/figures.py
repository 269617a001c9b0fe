"""Runs an untrusted block into a figure. Every documentation tool goes through here."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from clang_dsl.errors import CdotError, Source, Span, at, harmless
from clang_dsl.host import Host
from clang_dsl.messages import Caution, Table

INLINE = "inline"  # the format for an HTML page: SVG that can follow the page's dark mode


class BlockFigure(NamedTuple):
    picture: bytes  # if SVG, it is safe to put on a page
    description: str
    tables: Sequence[Table]
    notes: Sequence[str]
    cautions: Sequence[str]
    inputs: Sequence[Path]
    patterns: Sequence[tuple[Path, str]]
    fingerprint: str

    def cautions_at(self, source: Source) -> list[str]:
        """Lines for a build's log."""
        return [f"{source.name}:{source.first_line}: {caution}" for caution in self.cautions]


def draw(
    source: Source,
    root: Path,
    format: str = INLINE,
    variables: Mapping[str, object] = MappingProxyType({}),
) -> BlockFigure:
    """`variables` stand for the parameters that the block does not set itself."""
    # Imported here, so that a build whose figures are all cached stays light.
    from clang_dsl.api import run_plan
    from clang_dsl.interpreter.check import check
    from clang_dsl.interpreter.outputs import description_of
    from clang_dsl.interpreter.pictures import picture_of

    host = Host(root=root)
    with at(Span(source, 0, len(source.text))):
        plan = check(source, host, lets=variables)
        if len(plan.programs) > 1:
            raise CdotError("a block holds one graph", plan.programs[1].span, ["split the block"])
        result = run_plan(plan, host)
        is_svg = format in ("svg", INLINE)
        picture = (
            picture_of(result.state, adapts=format == INLINE) if is_svg else result.render(format)
        )
        inputs = sorted(host.inputs)
        return BlockFigure(
            picture,
            description_of(result.state),
            [it for it in host.events if isinstance(it, Table) and it.is_essential],
            [harmless(str(it)) for it in host.events if not isinstance(it, Table | Caution)],
            [harmless(str(it)) for it in host.events if isinstance(it, Caution)],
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
