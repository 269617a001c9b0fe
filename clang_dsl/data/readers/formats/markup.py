"""The two XML formats of graphs: GraphML and GEXF. Namespaces, and so versions, are ignored."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.readers.formats.lines import error_at, line_error
from clang_dsl.data.readers.formats.networks import NetworkLink, NetworkNode, is_true, network
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError, counted
from clang_dsl.limits import require_memory

BYTES_PER_TAG = 600  # in the parsed tree
BYTES_PER_DEFAULT = 30  # each node or edge gets a copy
Defaults = dict[str, str]


def read_xml(text: str, request: Request) -> Dataset:
    root = _parsed(text, request)
    readers = {"graphml": _graphml, "gexf": _gexf}
    if root.tag not in readers:
        raise _no_graph(request)
    graphs = root.findall("graph")
    if not graphs:
        raise CdotError(f"{request.name} holds no graph", hints=["its root must hold a <graph>"])
    if len(graphs) > 1:
        request.notes.append(f"only the first of {len(graphs)} graphs")
    return readers[root.tag](root, graphs[0], request)


def _no_graph(request: Request) -> CdotError:
    return CdotError(
        f"{request.name} is markup, and of that cdot reads only GraphML and GEXF",
        hints=["save the data as CSV or JSON, or a tree as Newick"],
    )


def _parsed(text: str, request: Request) -> Element:
    if "<graphml" not in text and ":graphml" not in text and "<gexf" not in text:
        raise _no_graph(request)
    if "<!ENTITY" in text:  # a few lines of them can stand for gigabytes, or name other files
        hints = ["write out their text, and remove the DOCTYPE"]
        raise error_at(request, text, text.index("<!ENTITY"), "entities are not expanded", hints)
    per_tag = BYTES_PER_TAG + BYTES_PER_DEFAULT * text.count("<default")
    require_memory(per_tag * text.count("<"), f"reading {request.name}")
    body = text.lstrip()
    try:
        root = ElementTree.fromstring(body)
    except ElementTree.ParseError as error:
        line = request.origin.first_line + text.count("\n", 0, -len(body)) + error.position[0] - 1
        problem = str(error).rpartition(": line")[0]
        raise line_error(request, line, f"broken XML: {problem}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _graphml(root: Element, graph: Element, request: Request) -> Dataset:
    if graph.find(".//hyperedge") is not None:
        raise CdotError(f"{request.name} has hyperedges", hints=["give each pair an edge"])
    keys = root.findall("key")
    titles = {key.get("id"): key.get("attr.name") for key in keys}

    def defaults(kind: str) -> Defaults:
        given = (key for key in keys if key.get("for", "all") in (kind, "all"))
        pairs = ((key.get("attr.name"), key.findtext("default", "").strip()) for key in given)
        return {title: value for title, value in pairs if title and value}

    def attributes(element: Element, usual: Defaults) -> Defaults:
        own = usual | _inline(element)
        for data in element.iterfind("data"):
            key = data.get("key", "")
            if not len(data) and (value := (data.text or "").strip()):
                own[titles.get(key) or key] = value
            elif label := _drawn_label(data):
                own.setdefault("label", label)
        return own

    of_nodes, of_edges = defaults("node"), defaults("edge")
    nodes = [NetworkNode(it.get("id"), attributes(it, of_nodes)) for it in _nodes(graph, request)]
    usual = graph.get("edgedefault")
    directed = {
        edge: inner.get("edgedefault", usual) == "directed"
        for inner in graph.iter("graph")
        for edge in inner.iterfind("edge")
    }
    links = [
        _link(it, attributes(it, of_edges), is_true(it.get("directed", directed.get(it))))
        for it in graph.iter("edge")
    ]
    return network(nodes, links, request)


def _gexf(root: Element, graph: Element, request: Request) -> Dataset:
    def declared(kind: str) -> tuple[dict[str, str], Defaults]:
        found = graph.findall(f"attributes[@class='{kind}']/attribute")
        titles = {it.get("id", ""): it.get("title") or it.get("id", "") for it in found}
        usual = {titles[it.get("id", "")]: it.findtext("default", "").strip() for it in found}
        return titles, {title: value for title, value in usual.items() if value}

    def attributes(element: Element, titles: dict[str, str], usual: Defaults) -> Defaults:
        own = dict(usual)
        for value in element.iterfind("attvalues/attvalue"):
            key = value.get("for") or value.get("id", "")
            own[titles.get(key, key)] = value.get("value", "")
        return own | _inline(element)

    if graph.get("mode") == "dynamic":
        request.notes.append("all times together, with each attribute's last value")
    of_nodes, of_edges = declared("node"), declared("edge")
    usual = graph.get("defaultedgetype", "undirected")
    nodes = [NetworkNode(it.get("id"), attributes(it, *of_nodes)) for it in graph.iter("node")]
    links = [
        _link(it, attributes(it, *of_edges), it.get("type", usual) == "directed")
        for it in graph.iter("edge")
    ]
    return network(nodes, links, request)


def _inline(element: Element) -> Defaults:
    return {key: element.attrib[key] for key in ("label", "weight") if element.get(key)}


def _drawn_label(data: Element) -> str:
    """yEd's, of a node or of a group."""
    label = data.findtext("*/NodeLabel") or data.findtext("*/Realizers/*/NodeLabel") or ""
    return " ".join(label.split())


def _nodes(graph: Element, request: Request) -> Iterator[Element]:
    """A node that only holds a graph is a box around its members, unless an edge ends at it."""
    linked = {edge.get(end) for edge in graph.iter("edge") for end in ("source", "target")}
    boxes = 0
    for node in graph.iter("node"):
        if node.find("graph") is None or node.get("id") in linked:
            yield node
        else:
            boxes += 1
    if boxes:
        request.notes.append(f"opened {counted(boxes, 'group')} of nodes")


def _link(edge: Element, attributes: Defaults, directed: bool) -> NetworkLink:
    return NetworkLink(edge.get("source"), edge.get("target"), attributes, directed)
