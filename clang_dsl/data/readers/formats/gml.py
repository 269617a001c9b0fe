"""GML: keys, each with a number, a string, or a list of more keys in brackets."""

from __future__ import annotations

import html
import re
from typing import Any

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.readers.formats.lines import error_at
from clang_dsl.data.readers.formats.networks import NetworkLink, NetworkNode, is_true, network
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError

TOKEN = re.compile(r'#[^\r\n]*|("[^"]*"|[\[\]"]|[^\s\[\]"]+)')
ENTITY = re.compile(r"&#?\w{1,32};")  # HTML also reads some without their semicolon
STRUCTURAL = ("id", "source", "target")
DEEPEST = 2  # a node or an edge, in a graph; deeper lists say how to draw it
BRACKETS = "check the brackets and quotes before it; an edge is like: edge [ source 1 target 2 ]"
Pairs = list[tuple[Any, Any]]


def read_gml(text: str, request: Request) -> Dataset:
    if text.lstrip().startswith("<"):
        from clang_dsl.data.readers.formats.markup import read_xml

        return read_xml(text, request)
    graphs = _lists(_parsed(text, request), "graph")
    if not graphs:
        raise CdotError(f"{request.name} holds no graph", hints=["GML starts with: graph ["])
    if len(graphs) > 1:
        request.notes.append(f"only the first of {len(graphs)} graphs")
    directed = is_true(dict(graphs[0]).get("directed"))
    nodes, edges = (list(map(dict, _lists(graphs[0], key))) for key in ("node", "edge"))
    return network(
        [NetworkNode(own.pop("id", None), own) for own in nodes],
        [NetworkLink(own.pop("source", ""), own.pop("target", ""), own, directed) for own in edges],
        request,
    )


def _lists(pairs: Pairs, key: str) -> list[Pairs]:
    return [value for name, value in pairs if name == key and isinstance(value, list)]


def _parsed(text: str, request: Request) -> Pairs:
    open_lists: list[Pairs] = [[]]
    key = None
    for match in TOKEN.finditer(text):
        if (token := match[1]) is None:
            continue
        if key is None and token == "]" and len(open_lists) > 1:
            open_lists.pop()
        elif key is None and token[0] not in '[]"':
            key = token
        elif problem := _fault(key, token, open_lists):
            raise error_at(request, text, match.start(), problem, [BRACKETS])
        elif token == "[":
            inner: Pairs = []
            if len(open_lists) <= DEEPEST:
                open_lists[-1].append((key, inner))
            open_lists.append(inner)
            key = None
        else:
            value = token.strip('"')
            if "&" in value:
                value = ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
            open_lists[-1].append((key, value))
            key = None
    if key is not None or len(open_lists) > 1:
        raise error_at(request, text, len(text.rstrip()), "the file ends before its last ]")
    return open_lists[0]


def _fault(key: str | None, token: str, open_lists: list[Pairs]) -> str | None:
    """Why `token` cannot be the value of `key`. A bracket that is astray must lose no edge."""
    if key is None:
        return f"a key should come before {token[:20]}"
    if token in ("]", '"'):
        return f"{key[:20]} has no value"
    if token == "[" and key in ("node", "edge") and len(open_lists) != DEEPEST:
        return f"this {key} does not stand directly in the graph"
    if key in STRUCTURAL and len(open_lists) == DEEPEST + 1 and key in dict(open_lists[-1]):
        return f"a second {key} in one list"
    return None
