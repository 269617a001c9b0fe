"""Distances between aligned sequences. Each pair is compared at the sites that both have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import dots
from clang_dsl.core.distances.mixed import GAP, differing_letters
from clang_dsl.core.distances.space import MeasuredSpace, Space
from clang_dsl.core.distances.strings import Strings
from clang_dsl.errors import CdotError, RowError, counted

ALIGNMENT_GAPS = "-."
UNKNOWN_BASES = "NX?~*"
AMBIGUOUS_BASES = "RYSWKMBDHV"
UNKNOWN_RESIDUES = "X?~"
RESIDUE_LETTERS = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZ*" + UNKNOWN_RESIDUES + ALIGNMENT_GAPS)
BASE_CODES = {"A": 1, "G": 2, "C": 3, "T": 4, "U": 4}  # the purines first
MOST_AMBIGUOUS = 0.1  # of the known letters; with more, they are amino acids or words
LONGEST_WORD = 20  # a longer run of capitals is a protein
JUDGED = 200  # strings enough to tell their alphabet

Correction = Callable[[Floats, Floats], Floats]  # from the shares of transitions and transversions


def are_nucleotides(strings: Sequence[str] | Strings) -> bool:
    text = "".join(strings[:JUDGED]).upper()
    if not set(text) <= {*BASE_CODES, *AMBIGUOUS_BASES, *UNKNOWN_BASES, *ALIGNMENT_GAPS}:
        return False
    bases, ambiguous = (sum(map(text.count, kind)) for kind in (BASE_CODES, AMBIGUOUS_BASES))
    return ambiguous < MOST_AMBIGUOUS * (bases + ambiguous)


def are_proteins(strings: Sequence[str] | Strings) -> bool:
    sample = strings[:JUDGED]
    return min(map(len, sample)) > LONGEST_WORD and set("".join(sample)) <= RESIDUE_LETTERS


def sites_of(strings: Strings) -> Ints:
    """A row of character codes for each string."""
    lengths = list(map(len, strings))
    usual = Counter(lengths).most_common(1)[0][0]
    if odd := [row for row, length in enumerate(lengths) if length != usual]:
        raise RowError(
            odd,
            f"this distance needs strings of one length, and most have"
            f" {counted(usual, 'character')}, not {lengths[odd[0]]:,}",
            ["align the sequences first, or use: distance edit"],
        )
    text = "".join(strings).encode("utf-32-le", "surrogatepass")
    return np.frombuffer(text, np.uint32).reshape(len(strings), usual)


def hamming(strings: Strings) -> Space:
    if are_nucleotides(strings):
        return differing_letters(_bases(strings))
    letters = sites_of(strings) + 1
    for gap in ALIGNMENT_GAPS + (UNKNOWN_RESIDUES if are_proteins(strings) else ""):
        letters[letters == ord(gap) + 1] = GAP
    return differing_letters(letters)


def jc69(strings: Strings) -> Space:
    """Jukes and Cantor (1969)."""
    return _corrected("jc69", strings, lambda p, q: -0.75 * np.log1p(-4 * (p + q) / 3))


def k2p(strings: Strings) -> Space:
    """Kimura (1980)."""
    return _corrected("k2p", strings, lambda p, q: -np.log1p(-2 * p - q) / 2 - np.log1p(-2 * q) / 4)


def _bases(strings: Strings) -> Ints:
    """`BASE_CODES`, with GAP for anything else."""
    codes = np.full(129, GAP, np.uint8)
    for letter, code in BASE_CODES.items():
        codes[ord(letter)] = codes[ord(letter.lower())] = code
    return codes.take(sites_of(strings), mode="clip")


def _corrected(name: str, strings: Strings, correction: Correction) -> Space:
    if not are_nucleotides(strings):
        hints = ["for proteins or other text, use: distance hamming"]
        raise CdotError(f"{name} is for DNA or RNA, and these strings are neither", hints=hints)
    bases = _bases(strings)

    def measure(rows: Ints, columns: Ints) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            p, q = _substitutions(bases[rows], bases[columns])
            block = correction(p, q) + 0.0  # not −0
        if not np.isfinite(block).all():
            i, j = np.argwhere(~np.isfinite(block))[0]
            raise _unmeasurable(name, sorted({int(rows[i]), int(columns[j])}), p[i, j] + q[i, j])
        return block

    # The objects are row numbers, so that an error can name the pair.
    return MeasuredSpace(np.arange(len(bases)), measure, 1 / (3e-8 + 2e-10 * bases.shape[1]))


def _substitutions(left: Ints, right: Ints) -> tuple[Floats, Floats]:
    """For each pair, the shares of their common sites with a transition and with a transversion."""

    def sites_where_both(*kinds: tuple[int, int]) -> Floats:
        def within(bases: Ints, low: int, high: int) -> Floats:
            return ((bases >= low) & (bases <= high)).astype(np.float32)

        counts = [dots(within(left, *kind), within(right, *kind)) for kind in kinds]
        return np.sum(counts, axis=0, dtype=float)

    known = sites_where_both((1, 4))
    same_class = sites_where_both((1, 2), (3, 4))
    same = sites_where_both((1, 1), (2, 2), (3, 3), (4, 4))
    return (same_class - same) / known, (known - same_class) / known


def _unmeasurable(name: str, rows: list[int], share: float) -> RowError:
    leave = f"leave {'one of them' if len(rows) > 1 else 'it'} out with `keep where`"
    if np.isnan(share):
        return RowError(rows, "no site has a known base to compare", [leave])
    return RowError(
        rows,
        f"they differ at {share:.0%} of their sites, which is too many for {name} to correct",
        [f"check the alignment, {leave}, or use: distance hamming"],
    )
