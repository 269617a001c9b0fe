"""A PNG picture as sixels, DEC's way to show pixels in a terminal."""

from __future__ import annotations

import io
import re

import numpy as np
from PIL import Image

COLOURS = 64
BAND = 6  # the rows of pixels that one character holds
BLANK = ord("?")
RUNS = re.compile(rb"\?\?\?\?\?\?\?\?+")  # only empty runs are long; a literal matches fastest


def sixels(png: bytes) -> bytes:
    picture = Image.open(io.BytesIO(png)).convert("RGBA")
    on_paper = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    indexed = on_paper.convert("RGB").quantize(COLOURS, Image.Quantize.FASTOCTREE)
    pixels = np.asarray(indexed)
    percents = np.rint(np.reshape(indexed.getpalette() or [], (-1, 3)) / 2.55).astype(int).tolist()
    palette = b"".join(b"#%d;2;%d;%d;%d" % (slot, *rgb) for slot, rgb in enumerate(percents))
    bands = [_band(pixels[top : top + BAND]) for top in range(0, len(pixels), BAND)]
    return b'\x1bP0;1q"1;1;%d;%d%b%b\x1b\\' % (*indexed.size, palette, b"-".join(bands))


def _band(pixels: np.ndarray) -> bytes:
    """One pass across the band for each colour in it."""
    width = pixels.shape[1]
    bits = np.zeros((COLOURS, width), np.uint8)
    for place, row in enumerate(pixels):
        bits[row, np.arange(width)] |= 1 << place
    slots = np.flatnonzero(np.bincount(pixels.ravel()))
    lines = (bits[slots] + BLANK).view(f"S{width}")[:, 0].tolist()
    passes = b"$".join(
        b"#%d%b" % (slot, line.rstrip(b"?"))
        for slot, line in zip(slots.tolist(), lines, strict=True)
    )
    return RUNS.sub(lambda run: b"!%d?" % len(run[0]), passes)
