"""The graph that DOT statements describe, with DOT's rule for defaults applied."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from clang_dsl.errors import Span
from clang_dsl.syntax.text import Html

Settings = Mapping[str, str]  # each value is a DotText or an Html
NONE: Settings = MappingProxyType({})
SubgraphPath = tuple[str | int, ...]  # names from the top level down; a number where there is none
EdgeIdentity = tuple[str, str, str | None]  # tail, head and `key`


class WrittenNode(NamedTuple):
    name: str  # a DotText or an Html
    defaults: Settings  # those in force where it was first named
    own: Settings
    span: Span
    place: int = 0  # in the order of first mention


class WrittenEdge(NamedTuple):
    tail: str
    head: str
    defaults: Settings
    own: Settings  # ports are here, as `tailport` and `headport`
    span: Span


class WrittenSubgraph(NamedTuple):
    """A named subgraph, or one that sets attributes such as `rank=same`."""

    name: str | None
    attributes: Settings
    nodes: Sequence[str]  # those of its own subgraphs too
    path: SubgraphPath = ()
    node_defaults: Settings = NONE  # only those that it sets itself
    edge_defaults: Settings = NONE

    @property
    def title(self) -> str | None:
        """Its label as plain text on one line, or else its name."""
        label = self.attributes.get("label", "")
        if isinstance(label, Html):
            from html import unescape

            label = unescape(re.sub(r"<[^<>]*>", " ", label))
        label = re.sub(r"\\[nlr]", " ", label).replace("\\G", self.name or "")
        return " ".join(label.split()) or (self.name and str(self.name))

    @property
    def is_box(self) -> bool:
        named = (self.name or "").lower().startswith("cluster")
        return named or self.attributes.get("cluster", "").lower() == "true"


class WrittenGraph(NamedTuple):
    name: str | None = None
    directed: bool = False
    strict: bool = False
    attributes: Settings = NONE
    node_defaults: Settings = NONE  # as they stand at the end, at the top level
    edge_defaults: Settings = NONE
    nodes: Mapping[str, WrittenNode] = MappingProxyType({})  # in order of first mention
    edges: Sequence[WrittenEdge] = ()
    subgraphs: Sequence[WrittenSubgraph] = ()  # each before those inside it
    has_direction: bool = False  # whether a header or an edge has settled `directed`
    edge_places: Mapping[EdgeIdentity, int] = MappingProxyType(
        {}
    )  # indices of strict or keyed edges


def object_id(name: str) -> str:
    """The id that a written node stands for: DOT spells a backslash twice."""
    return name.replace("\\\\", "\\")
