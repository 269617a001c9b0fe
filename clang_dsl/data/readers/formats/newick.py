"""Newick trees. Nothing here recurses, so a tree may be as deep as it likes."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from clang_dsl.core.trees.labels import LabelledTree
from clang_dsl.core.trees.prune import prune
from clang_dsl.core.trees.rooted import NO_PARENT, from_parents
from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.given_tree import GivenTree
from clang_dsl.data.readers.formats.lines import error_at
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError, counted
from clang_dsl.limits import require_memory

TOKEN = re.compile(
    r"""\[[^\[\]]*+\]|'(?:[^']|'')*+'|"[^"]*+"|[^\s(),:;\[\]'"][^(),:;\[\]]*+|\S""",
)
COUNTS = "0123456789 \t\r\n"  # PAML and PHYLIP put them before the trees
COMMENT = r"\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]"  # it may hold others
QUOTED = r"(?:'[^'\n]*+')++"
#: A command of NEXUS: its first word, and the rest.
COMMAND = re.compile(rf"(?:\s|{COMMENT})*+(\w*+)((?:[^;\[']++|{COMMENT}|{QUOTED}|[^;])*+);?")
NEXUS_WORD = re.compile(rf"{COMMENT}|({QUOTED}|[^\s,=\[]++|\S)")
#: In a comment: RAxML's [95], NHX's B=95, and the posterior of BEAST and MrBayes.
SUPPORT_COMMENT = re.compile(
    r"(?:^\[|:B=|[&,](?:posterior|prob)=)(\d[\d.]*(?:[eE][-+]?\d+)?)[\]:,]"
)
EXAMPLE = "a tree is like: ((a:1,b:2):1,c:3);"
QUOTE = "put a name that holds ( ) [ ] , : or ; in single quotes"


@dataclass
class _Written:
    """In the order that they open. `current` is the one that a name or a length would belong to."""

    parents: list[int] = field(default_factory=lambda: [NO_PARENT])
    names: dict[int, str] = field(default_factory=dict)
    lengths: dict[int, float] = field(default_factory=dict)
    current: int = 0

    def add(self, parent: int) -> None:
        self.current = len(self.parents)
        self.parents.append(parent)


def read_newick(text: str, request: Request) -> Dataset:
    nodes, end = _parsed(text, len(text) - len(text.lstrip(COUNTS)), request)
    marks = "".join(it[0] for it in TOKEN.finditer(text, end) if it[0] in "(),;")
    return _leaves(nodes, 1 + sum(map(bool, marks.split(";"))), request)


def read_nexus(text: str, request: Request) -> Dataset:
    """Its trees are Newick. A leaf may be a key of `translate`, or a number among `taxlabels`."""
    names: dict[str, str] = {}
    trees = []
    for command in COMMAND.finditer(text):
        if (word := command[1].lower()) in ("tree", "utree"):
            trees.append(command.span(2))
        elif word in ("taxlabels", "translate") and not trees:
            words = list(filter(None, NEXUS_WORD.findall(command[2])))
            names |= _numbered(words) if word == "taxlabels" else _translated(words)
    if not trees:
        hints = ["of NEXUS, only trees are read; save an alignment as FASTA"]
        raise CdotError(f"{request.name} holds no tree", hints=hints)
    equals = (it.end() for it in NEXUS_WORD.finditer(text, *trees[0]) if it[1] == "=")
    nodes, _ = _parsed(text, next(equals, trees[0][0]), request)
    for node in nodes.names.keys() - set(nodes.parents):
        nodes.names[node] = names.get(nodes.names[node], nodes.names[node])
    return _leaves(nodes, len(trees), request)


def _numbered(words: list[str]) -> dict[str, str]:
    taxa = list(map(_name, words))
    return {str(number): name for number, name in enumerate(taxa, 1)} | {it: it for it in taxa}


def _translated(words: list[str]) -> dict[str, str]:
    entries = (list(map(_name, it)) for is_comma, it in groupby(words, ",".__eq__) if not is_comma)
    return {key: " ".join(name) for key, *name in entries if name}


def _leaves(nodes: _Written, trees: int, request: Request) -> Dataset:
    if trees > 1:
        request.notes.append(f"only the first of {trees:,} trees")
    parents = np.array(nodes.parents)
    is_fork = np.isin(np.arange(len(parents)), parents)
    order = np.argsort(is_fork, kind="stable")  # leaves have the first numbers
    n = int((~is_fork).sum())
    hint = "cut the tree down to the leaves that matter"
    require_memory(24 * n * n, f"the distances between {n:,} leaves", [hint])

    number = np.append(np.argsort(order), NO_PARENT)
    lengths = np.array([nodes.lengths.get(node, 0) for node in order.tolist()], float)
    has_lengths = bool(nodes.lengths.keys() - {0})
    if not has_lengths:
        lengths[:] = 1
        request.notes.append("no branch has a length, so each counts as 1")
    elif absent := len(parents) - 1 - len(nodes.lengths.keys() - {0}):
        request.notes.append(f"{counted(absent, 'branch', 'branches')} with no length taken as 0")
    lengths[number[0]] = 0
    tree = from_parents(number[parents[order]], lengths, n, number[:-1])
    names = [nodes.names.get(node, "") for node in order.tolist()]
    labelled = LabelledTree.of(tree, [""] * n + names[n:])
    ids = texts([name or f"leaf {row}" for row, name in enumerate(names[:n], 1)])
    tree = prune(tree, np.arange(n))  # a fork with one child is only a point on a branch
    return Dataset(
        request.name, GivenTree(tree.path_lengths(), tree, labelled, has_lengths), n, ids
    )


def _parsed(text: str, start: int, request: Request) -> tuple[_Written, int]:
    """The first tree after `start`, and where it ends."""
    nodes, last, end = _Written(), ";", len(text)
    for match in TOKEN.finditer(text, start):
        token = match[0]
        if token[0] == "[" and len(token) > 1:
            is_fork = nodes.current < len(nodes.parents) - 1
            if is_fork and (support := SUPPORT_COMMENT.search(token)):
                with suppress(ValueError):
                    nodes.names.setdefault(nodes.current, f"{round(float(support[1]), 2):g}")
            continue
        try:
            last = _step(nodes, token, last)
        except CdotError as error:
            column = match.start() - text.rfind("\n", 0, match.start())
            problem = f"{error.message}, at character {column:,}"
            raise error_at(request, text, match.start(), problem, error.hints) from None
        if last == ";":
            end = match.end()
            break
    if nodes.current or last == ":":
        raise error_at(request, text, len(text[:end].rstrip()), "the tree ends before its last )")
    if len(nodes.parents) == 1:
        raise CdotError(f"{request.name} holds no tree", hints=[EXAMPLE])
    return nodes, end


def _step(nodes: _Written, token: str, last: str) -> str:
    """Take one token. Gives its kind: the mark itself, `name` or `length`."""
    is_word = token not in ("(", ")", ",", ":", ";", "[", "]", "'", '"')
    if last == ":":
        nodes.lengths[nodes.current] = _length(token)
        return "length"
    if last == ";" and token != "(":
        raise CdotError("a Newick tree starts with (", hints=[EXAMPLE])
    if is_word and last in ("(", ",", ")"):
        nodes.names[nodes.current] = _name(token)
        return "name"
    if token == "(" and last in ("(", ",", ";"):
        nodes.add(nodes.current)
    elif token == "," and nodes.current:
        nodes.add(nodes.parents[nodes.current])
    elif token == ")" and nodes.current:
        nodes.current = nodes.parents[nodes.current]
    elif token != ";" and (token != ":" or last == "length"):
        raise CdotError(f"{token[:20].strip()} is out of place", hints=[QUOTE])
    return token


def _name(token: str) -> str:
    if token[0] in "'\"":
        token = token[1:-1].replace(token[0] * 2, token[0])
    return re.sub(r"[\r\n]", "", token).strip()


def _length(token: str) -> float:
    try:
        length = float(_name(token).partition("#")[0])  # PAML marks branches with #1
    except ValueError:
        length = math.nan
    if not abs(length) < 1e100:
        raise CdotError(f'"{token[:20].strip()}" is not a branch length', hints=[QUOTE])
    return length
