"""`dpi` is for bitmaps: it must not enlarge a vector figure, and a PNG must say what it is."""

from __future__ import annotations

import struct
import zlib

from clang_dsl.render.scene import Scene

KEYS = ("dpi", "resolution")
VECTORS = frozenset("svg svgz svg_inline pdf ps ps2 eps".split())
PNG_HEADER = 33  # the signature and the first chunk, in bytes
INCHES_PER_METRE = 1 / 0.0254


def without_dpi(scene: Scene) -> Scene:
    kept = {key: value for key, value in scene.attributes.items() if key not in KEYS}
    return scene._replace(attributes=kept)


def stamped(png: bytes, width: float) -> bytes:
    """The PNG with the resolution at which it is `width` inches wide. Graphviz records none."""
    (pixels,) = struct.unpack_from(">I", png, 16)
    per_metre = round(pixels / width * INCHES_PER_METRE)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    whole = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:PNG_HEADER] + whole + png[PNG_HEADER:]
