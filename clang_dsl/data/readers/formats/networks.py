"""What GraphML, GEXF, GML, node-link JSON and edge lists have in common: nodes and links."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.readers.formats.graphs import from_links, given_weight
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError, counted

NAMING = ("label", "name")  # attributes that can name the nodes, in any case
COUNTER = r"[a-z]{0,4}_?\d+(\.0|(::n\d+)*)|[\da-f-]{16,}"  # an id that a program made up
OWN_ID = "node_id"  # the column that keeps such ids
OWN_IDS = "give each node an `id` of its own"


class NetworkNode(NamedTuple):
    id: Any
    attributes: Mapping[str, Any]


class NetworkLink(NamedTuple):
    source: Any
    target: Any
    attributes: Mapping[str, Any]
    directed: bool


def network(
    nodes: Sequence[NetworkNode], links: Sequence[NetworkLink], request: Request
) -> Dataset:
    """A node that only a link mentions is added."""
    declared: dict[str, Mapping[str, Any]] = {}
    for number, node in enumerate(nodes, 1):
        if not (name := as_text(node.id)):
            raise CdotError(f"{request.name}: node {number:,} has no id", hints=[OWN_IDS])
        if name in declared:
            raise CdotError(f'{request.name}: two nodes have the id "{name}"', hints=[OWN_IDS])
        declared[name] = node.attributes
    ends = [(as_text(link.source), as_text(link.target)) for link in links]
    for number, pair in enumerate(ends, 1):
        if not all(pair):
            raise CdotError(
                f"{request.name}: edge {number:,} lacks its source or its target",
                hints=["each edge needs a `source` and a `target`, with the ids of its nodes"],
            )
        for name in pair:
            declared.setdefault(name, {})
    if nodes and (added := len(declared) - len(nodes)):
        request.notes.append(f"added {counted(added, 'node')} that only edges mention")
    directed = sum(link.directed for link in links)
    if 0 < directed < len(links):
        request.notes.append(
            f"{counted(len(links) - directed, 'undirected edge')} given a direction"
        )
    weighed = sum(given_weight(link.attributes) is not None for link in links)
    if 0 < weighed < len(links):
        request.notes.append(f"{counted(len(links) - weighed, 'edge')} with no weight taken as 1")
    triples = [(*pair, link.attributes) for pair, link in zip(ends, links, strict=True)]
    return _named(from_links(declared, triples, directed > 0, request.name), declared)


def _named(graph: Dataset, nodes: Mapping[str, Mapping[str, Any]]) -> Dataset:
    """Labels take the place of made-up ids, if every node has its own."""
    if not all(re.fullmatch(COUNTER, name) for name in nodes):
        return graph
    for column in (name for word in NAMING for name in graph.columns if name.lower() == word):
        labels = [as_text(own.get(column)).strip() for own in nodes.values()]
        if all(labels) and len(set(labels)) == len(labels):
            others = {name: cells for name, cells in graph.columns.items() if name != column}
            columns = others if labels == list(nodes) else {OWN_ID: graph.ids, **others}
            return replace(graph, given_ids=texts(labels), id_column=column, columns=columns)
    return graph


def is_true(flag: Any) -> bool:
    return as_text(flag).lower() in ("true", "1")


def is_node_link(value: Any) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("nodes"), list):
        return False
    return isinstance(value.get("links", value.get("edges")), list)


def from_node_link(value: dict[str, Any], request: Request) -> Dataset:
    """As networkx, D3 and graphology write it. Links refer to nodes with no id by position."""
    request.require_kind(["edges"], "a graph")
    nodes = [node if isinstance(node, dict) else {"id": node} for node in value["nodes"]]
    links = value["links" if "links" in value else "edges"]
    if not all(isinstance(link, dict) for link in links):
        raise CdotError(f'{request.name}: each link must be like {{"source": "a", "target": "b"}}')
    key = next((key for key in ("id", "key") if any(key in node for node in nodes)), None)
    ends = [link.get(end) for link in links for end in ("source", "target")]
    # Once D3 has laid a graph out, its links hold the nodes themselves.
    ends = [end.get(key or "index") if isinstance(end, dict) else end for end in ends]
    are_numbers = all(isinstance(end, int) for end in ends)
    by_position = are_numbers and all(0 <= end < len(nodes) for end in ends)
    if key is None and not by_position:
        key = "name"
    ids = [node.get(key) for node in nodes] if key else list(range(len(nodes)))
    if nodes and are_numbers and set(map(as_text, ends)).isdisjoint(map(as_text, ids)):
        if not by_position:
            raise CdotError(
                f"{request.name}: the links hold {min(ends)} to {max(ends)}, not ids",
                hints=[f"give the nodes' ids, or their positions from 0 to {len(nodes) - 1}"],
            )
        ends = [ids[end] for end in ends]
    options = value.get("options")  # graphology's
    kind = options.get("type") if isinstance(options, dict) else None
    directed = is_true(value.get("directed")) or kind in ("directed", "mixed")
    return network(
        [NetworkNode(name, _own(node, key)) for name, node in zip(ids, nodes, strict=True)],
        [
            NetworkLink(
                source,
                target,
                _own(link, "source", "target", "undirected"),
                directed and not is_true(link.get("undirected")),
            )
            for source, target, link in zip(ends[::2], ends[1::2], links, strict=True)
        ],
        request,
    )


def _own(record: dict[str, Any], *structural: str | None) -> dict[str, Any]:
    own = {name: value for name, value in record.items() if name not in structural}
    if isinstance(own.get("attributes"), dict):
        own.update(own.pop("attributes"))
    return own
