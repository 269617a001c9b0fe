"""A scene as DOT text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from clang_dsl.render import escape
from clang_dsl.render.scene import Edge, Group, Node, Scene
from clang_dsl.syntax.text import Attributes, DotText, Html
from clang_dsl.syntax.unparse import LONGEST_STRING, quote

RECORD_SHAPES = ("record", "Mrecord")
SHORTEST_BLOCK = 3  # fewer statements than this are not worth their own defaults
#: What a box would otherwise inherit from the graph, where it means something else.
NOT_INHERITED = ("label", "tooltip", "URL", "href", "id")

_WORD = re.compile(
    r'"(?!(?i:node|edge|graph|digraph|subgraph|strict)")(?a:[A-Za-z_]\w*|[0-9]+\.?[0-9]*)"'
)

Statement = tuple[str, list[str]]  # a node or an edge, and its `name=value` settings


def emit(scene: Scene) -> str:
    """Plain DOT, in UTF-8. The same scene always gives the same text."""
    return "\n".join(_Writer(scene).lines())


class _Writer:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.names: dict[str, str] = {}
        self.settings: dict[tuple[str, object, type, bool], str] = {}

    def lines(self) -> Iterator[str]:
        scene = self.scene
        if scene.description:
            yield f"// {escape.setting(scene.description)}"
        kind = "digraph" if scene.directed else "graph"
        yield f"{kind} {_identifier(scene.name or 'cdot')} {{"
        attributes = {key: value for key, value in scene.attributes.items() if key != "charset"}
        yield from (f"  {setting}" for setting in self.spell(attributes))
        for _, nodes in groupby(scene.nodes, _attribute_names):
            yield from _block("node", [self.node(node) for node in nodes])
        for group in scene.groups:
            yield from self.group(group)
        for _, edges in groupby(scene.edges, _attribute_names):
            yield from _block("edge", [self.edge(edge) for edge in edges])
        if scene.background:
            yield f'  _background="{_continued(scene.background)}"'
        yield "}\n"

    def node(self, node: Node) -> Statement:
        name, attributes = node
        in_record = attributes.get("shape") in RECORD_SHAPES
        if in_record and _is_plain(name) and attributes.get("label", "\\N") == "\\N":
            attributes = {**attributes, "label": name}
        if "URL" in attributes or "href" in attributes:
            attributes = _with_safe_links(attributes, {"N": name})
        return self.name(name), self.spell(attributes, in_record)

    def edge(self, edge: Edge) -> Statement:
        tail, head, attributes = edge
        arrow = "->" if self.scene.directed else "--"
        if any(key.endswith(("URL", "href")) for key in attributes):
            attributes = _with_safe_links(
                attributes, {"T": tail, "H": head, "E": tail + arrow + head}
            )
        return f"{self.name(tail)} {arrow} {self.name(head)}", self.spell(attributes)

    def group(self, group: Group) -> Iterator[str]:
        yield f"  subgraph {_identifier(group.name)} {{" if group.name else "  {"
        cleared = {key: "" for key in NOT_INHERITED if key in self.scene.attributes}
        attributes = _with_safe_links({**cleared, **group.attributes}, {})
        yield from (f"    {setting}" for setting in self.spell(attributes))
        for start in range(0, len(group.members), 10):
            yield "    " + "; ".join(map(self.name, group.members[start : start + 10]))
        yield "  }"

    def name(self, name: str) -> str:
        if name not in self.names:
            self.names[name] = _identifier(name)
        return self.names[name]

    def spell(self, attributes: Attributes, in_record: bool = False) -> list[str]:
        spelled = []
        for key, value in attributes.items():
            identity = (key, value, type(value), in_record)
            if (setting := self.settings.get(identity)) is None:
                setting = f"{_bare(self.name(key))}={_bare(_value(key, value, in_record))}"
                self.settings[identity] = setting
            spelled.append(setting)
        return spelled


def _block(kind: str, statements: Sequence[Statement]) -> Iterator[str]:
    """Statements that set the same attributes; what they all agree on becomes their defaults."""
    shared: set[str] = set()
    if len(statements) >= SHORTEST_BLOCK:
        shared = set(statements[0][1]).intersection(*(settings for _, settings in statements))
        shared -= {setting for setting in shared if setting.startswith("key=")}  # never a default
    if not shared:
        yield from (f"  {_statement(*statement)}" for statement in statements)
        return
    yield "  { " + _statement(kind, (each for each in statements[0][1] if each in shared))
    for subject, settings in statements:
        yield "    " + _statement(subject, [each for each in settings if each not in shared])
    yield "  }"


def _statement(subject: str, settings: Iterable[str]) -> str:
    listed = ", ".join(settings)
    return f"{subject} [{listed}]" if listed else subject


def _continued(operations: Sequence[str]) -> str:
    """Joined by continued lines: Graphviz takes quadratic time over pieces joined by `+`."""
    lines = []
    for operation in operations:
        line = operation.replace("\\", "?").replace('"', "?") + " "
        lines += [line[at : at + LONGEST_STRING] for at in range(0, len(line), LONGEST_STRING)]
    return "\\\n".join(lines)


def _attribute_names(item: Node | Edge) -> Iterable[str]:
    return item.attributes.keys()


def _is_plain(text: object) -> bool:
    return isinstance(text, str) and not isinstance(text, DotText | Html)


def _identifier(name: str) -> str:
    return quote(escape.name(name) if _is_plain(name) else name)


def _bare(quoted: str) -> str:
    """Without its quotes, where DOT needs none."""
    return quoted[1:-1] if _WORD.fullmatch(quoted) else quoted


def _value(key: str, value: str | float, in_record: bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return quote(DotText(f"{value:.10g}"))
    return quote(escape.for_attribute(key, in_record)(value) if _is_plain(value) else value)


def _with_safe_links(attributes: Attributes, names: Mapping[str, str]) -> Attributes:
    """Fill in `URL="wiki/\\N"` here, as Graphviz would paste the user's data into it unescaped."""
    texts = {"L": attributes.get("label", names.get("N")), **names}
    filled = dict(attributes)
    for key, link in attributes.items():
        if isinstance(link, DotText) and key.endswith(("URL", "href")):
            for letter, text in texts.items():
                if _is_plain(text):
                    link = link.replace(f"\\{letter}", escape.url_part(str(text)))
            filled[key] = DotText(link)
    return filled
