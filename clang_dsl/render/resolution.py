"""Records in a PNG how large it is meant to be."""

from __future__ import annotations

import struct
import zlib

PNG_HEADER = 33  # the signature and the first chunk, in bytes
INCHES_PER_METRE = 1 / 0.0254


def stamped(png: bytes, width: float) -> bytes:
    """The PNG with the resolution at which it is `width` inches wide. Graphviz records none."""
    (pixels,) = struct.unpack_from(">I", png, 16)
    per_metre = round(pixels / width * INCHES_PER_METRE)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    whole = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:PNG_HEADER] + whole + png[PNG_HEADER:]
