"""Advice for names, records and sequences."""

from __future__ import annotations

from clang_dsl.data.geometry import Geometry
from clang_dsl.data.payloads import Records, Strings
from clang_dsl.data.sequences import is_alignment
from clang_dsl.interpreter.commands.clustering.auto.advice import Advice

FEW_NAMES = 50  # up to here single words are grouped; beyond, duplicates are sought
SEQUENCE_LETTERS = 28
NAMES = Advice("distance names", "rare words count most; legal forms, case and word order do not")
TREE = Advice("cluster average", "a tree of the strings")


def for_spelling(geometry: Geometry, wants_count: bool) -> list[Advice]:
    """The distance for strings that have been given none."""
    dataset = geometry.dataset
    if geometry.distance or not dataset.holds(Strings):
        return []
    if dataset.holds(Records):
        return [NAMES]
    strings = dataset.strings.tolist()
    letters, lengths = set("".join(strings[:FEW_NAMES])), {len(string) for string in strings}
    is_sequence = min(lengths) > 20 and len(letters) <= SEQUENCE_LETTERS and " " not in letters
    if is_alignment(dataset) or (is_sequence and len(lengths) == 1):
        return [Advice("distance hamming", "aligned sequences")]
    if is_sequence or (len(strings) <= FEW_NAMES and " " not in letters):
        return [Advice("distance edit", "single words or sequences")]
    if wants_count:
        return [Advice("distance fuzzy", "names, whatever their case and word order")]
    return [NAMES]


def for_duplicates(geometry: Geometry) -> Advice | None:
    """The tree with its cut, once the distance is `names`."""
    if not geometry.matches_names:
        return None
    from clang_dsl.core.matching.height import best_cut

    cut = best_cut(geometry.usable[1].names_space())
    reason = "a cautious cut, as few match: raise it to join more typos"
    if cut.is_estimated:
        reason = "higher up, too many joins could be false"
    return Advice(f"cluster {cut.linkage} height={cut.height:g}", f"joins duplicates; {reason}")
