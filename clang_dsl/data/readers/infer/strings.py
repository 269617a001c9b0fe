"""Lines that are no names, although each is one cell: they have a structure of their own."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from clang_dsl.core.components import components
from clang_dsl.data.readers.rules import Rule, decide
from clang_dsl.errors import CdotError

JUDGED_LINES = 2000
MOST_WORDS = 12  # on average, in a text that is short
MARKUP = r"</?[A-Za-z?!][^<>@]*(?:>|$)"
TREE = r"[^\s(]{0,200}\(.*,.*\)[^\s()]*;$|\(\(|#NEXUS"
#: Two nodes, perhaps with an arrow or a kind of link between them, and attributes after them.
EDGE = r"(\S+)(?:\s*(?:->|--)\s*|\s+(?:\S+\s+)?)([^\s{]+)(?:\s+\{.*\})?"


def _mostly(pattern: str, lines: Sequence[str]) -> bool:
    return 2 * sum(bool(re.match(pattern, line)) for line in lines) > len(lines)


def _are_edges(lines: Sequence[str]) -> bool:
    """First words are also last words, and together they link most of the words."""
    matches = [re.fullmatch(EDGE, line[:500]) for line in lines]
    pairs = [match.groups() for match in matches if match]
    if len(pairs) < max(len(lines), 3):
        return False
    if all(re.search(r"\S\s*->|\s--\s|\{", line) for line in lines):
        return True
    words, ends = np.unique(pairs, return_inverse=True)
    tails, heads = ends.reshape(-1, 2).T
    shared = len(np.intersect1d(tails, heads)) / min(len(set(tails)), len(set(heads)))
    return shared >= 0.25 and np.bincount(components(len(words), tails, heads)).max() > 0.75 * len(
        words
    )


def _are_long(lines: Sequence[str]) -> bool:
    return sum(line.count(" ") + 1 for line in lines) > MOST_WORDS * len(lines)


def have_structure(lines: Sequence[str]) -> bool:
    """Whether they are lines of markup, a tree or a graph, and so no prose."""
    return decide(RULES, lines)[1].startswith("look like")


#: The verdict is what to do instead; nothing, for strings.
RULES: list[Rule[Sequence[str], str]] = [
    Rule("save its table as CSV", "look like markup", lambda lines: _mostly(MARKUP, lines)),
    Rule(
        "save one tree in Newick's format, as .nwk",
        "look like a tree",
        lambda lines: _mostly(TREE, lines) or lines[0] == "#NEXUS",
    ),
    Rule(
        "for a graph, write two nodes on each line and add kind=edges",
        "look like edges",
        _are_edges,
    ),
    Rule("add kind=documents to compare their words", "are long", _are_long),
    Rule("", "are names"),
]


def require_names(strings: Sequence[str], source: str) -> None:
    cure, problem, _ = decide(RULES, strings[:: len(strings) // JUDGED_LINES + 1])
    if cure:
        hints = [cure, "add kind=strings to compare their letters"]
        raise CdotError(f"the texts of {source} {problem}", hints=hints)
