"""A scene as DOT text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from clang_dsl.render import escape
from clang_dsl.render.items import UNMOVED
from clang_dsl.render.scene import Edge, Group, Node, Scene
from clang_dsl.render.xdot import Background
from clang_dsl.syntax.text import Attributes, DotText, Html
from clang_dsl.syntax.unparse import LONGEST_STRING, quote

RECORD_SHAPES = ("record", "Mrecord")
KEYWORDS = ("node", "edge", "graph", "digraph", "subgraph", "strict")
WORD = re.compile(r"[A-Za-z_][A-Za-z_0-9]{0,99}|[0-9]{1,9}(\.[0-9]{1,9})?")
LINE_ENDS = ("\\n", "\\l", "\\r")
SHORTEST_BLOCK = 3  # fewer statements than this are not worth their own defaults
#: What a box would otherwise inherit from the graph, where it means something else.
NOT_INHERITED = ("label", "tooltip", "URL", "href", "id")


class _Statement(NamedTuple):
    subject: str  # a node or an edge, already in DOT
    attributes: Attributes


class _Names(dict[str, str]):
    """A name is spelled as where it first appears, be it plain text or DOT."""

    def __missing__(self, name: str) -> str:
        self[name] = _identifier(name)
        return self[name]


def emit(scene: Scene) -> str:
    """Plain DOT, to be written as UTF-8. The same scene always gives the same text."""
    return "\n".join(_lines(scene))


def _lines(scene: Scene) -> Iterator[str]:
    names = _Names()
    kind, arrow = ("digraph", "->") if scene.directed else ("graph", "--")
    if scene.description:
        yield f"// {escape.setting(scene.description)}"
    yield f"{kind} {_identifier(scene.name or 'cdot')} {{"
    yield from (f"  {_setting(*item)}" for item in scene.attributes.items() if item[0] != "charset")
    yield from _blocks("node", [_node(node, names) for node in scene.nodes])
    cleared = {key: "" for key in NOT_INHERITED if key in scene.attributes}
    for group in scene.groups:
        yield from _subgraph(group._replace(attributes={**cleared, **group.attributes}), names)
    yield from _blocks("edge", [_edge(edge, arrow, names) for edge in scene.edges])
    outlined = Background()
    for text in scene.turned:
        outlined.spell_out(text, UNMOVED)
    if operations := [*scene.background, *outlined.operations]:
        yield f'  _background="{_continued(operations)}"'
    yield "}\n"


def _node(node: Node, names: _Names) -> _Statement:
    name, attributes = node
    if "URL" in attributes or "href" in attributes:
        attributes = with_safe_links(attributes, {"N": name})
    if attributes.get("shape") in RECORD_SHAPES:
        label = attributes.get("label", name)
        label = name if isinstance(label, DotText) and label == "\\N" else label
        if _is_plain(label):
            attributes = {**attributes, "label": escape.record_label(str(label))}
    return _Statement(names[name], attributes)


def _edge(edge: Edge, arrow: str, names: _Names) -> _Statement:
    tail, head, attributes = edge
    if any(map(escape.is_link, attributes)):
        attributes = with_safe_links(attributes, {"T": tail, "H": head, "E": tail + arrow + head})
    return _Statement(f"{names[tail]} {arrow} {names[head]}", attributes)


def _subgraph(group: Group, names: _Names) -> Iterator[str]:
    yield f"  subgraph {_identifier(group.name)} {{" if group.name else "  {"
    yield from (f"    {_setting(*item)}" for item in with_safe_links(group.attributes, {}).items())
    for start in range(0, len(group.members), 10):
        yield "    " + "; ".join(names[name] for name in group.members[start : start + 10])
    for inner in group.inner:
        yield from (f"  {line}" for line in _subgraph(inner, names))
    yield "  }"


def _blocks(kind: str, statements: Sequence[_Statement]) -> Iterator[str]:
    """In a run of statements with the same attributes, what all agree on becomes their defaults."""
    for keys, alike in groupby(statements, lambda statement: tuple(statement.attributes)):
        run = list(alike)
        shared = [key for key in keys if len(run) >= SHORTEST_BLOCK and _agree(run, key)]
        own = [key for key in keys if key not in shared]
        if shared:
            yield "  { " + _spell(run[0]._replace(subject=kind), shared)
            yield from ("    " + _spell(statement, own) for statement in run)
            yield "  }"
        else:
            yield from ("  " + _spell(statement, own) for statement in run)


def _agree(run: Sequence[_Statement], key: str) -> bool:
    first = run[0].attributes[key]
    values = (attributes[key] for _, attributes in run)
    # An edge's `key` is its name, and cannot be a default.
    return key != "key" and all(value == first and type(value) is type(first) for value in values)


def _spell(statement: _Statement, keys: Sequence[str]) -> str:
    settings = ", ".join([_setting(key, statement.attributes[key]) for key in keys])
    return f"{statement.subject} [{settings}]" if settings else statement.subject


def _setting(key: str, value: str | float) -> str:
    if not isinstance(value, str):
        value = str(value).lower() if isinstance(value, bool) else f"{value:.10g}"
    elif _is_plain(value):
        value = escape.for_attribute(key)(value)
    if key.endswith("label") and not isinstance(value, Html) and value.startswith(LINE_ENDS):
        value = DotText(f" {value}")  # Graphviz 14 crashes on a label whose first line is empty
    return f"{_key(key)}={_bare(value)}"


@lru_cache(maxsize=256)
def _key(key: str) -> str:
    return _bare(DotText(key))


def _bare(text: str) -> str:
    """Quoted only where DOT needs it."""
    if WORD.fullmatch(text) and not isinstance(text, Html) and text.lower() not in KEYWORDS:
        return text
    return quote(text)


def _identifier(name: str) -> str:
    return quote(escape.name(name) if _is_plain(name) else name)


def _is_plain(text: object) -> bool:
    return isinstance(text, str) and not isinstance(text, (DotText, Html))


def _continued(operations: Sequence[str]) -> str:
    """Joined by continued lines: Graphviz takes quadratic time over pieces joined by `+`."""
    lines = []
    for operation in operations:
        line = operation.replace("\\", "?").replace('"', "?") + " "
        lines += [line[at : at + LONGEST_STRING] for at in range(0, len(line), LONGEST_STRING)]
    return "\\\n".join(lines)


def with_safe_links(attributes: Attributes, names: Mapping[str, str]) -> Attributes:
    """Fill in `URL="wiki/\\N"` here, as Graphviz would paste the user's data into it unescaped."""
    texts = {"L": attributes.get("label", names.get("N")), **names}
    if isinstance(texts["L"], DotText) and texts["L"] == "\\N":
        texts["L"] = names.get("N")
    filled = dict(attributes)
    for key, link in attributes.items():
        if isinstance(link, DotText) and escape.is_link(key):
            for letter, text in texts.items():
                if _is_plain(text):
                    link = link.replace(f"\\{letter}", escape.url_part(str(text)))
            filled[key] = DotText(link)
    return filled
