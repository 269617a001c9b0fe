"""Edge lists with no header: those of networkx, KONECT and SNAP."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from typing import Any

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.readers.delimited.reader import read_delimited
from clang_dsl.data.readers.formats.lines import filled_lines, line_error
from clang_dsl.data.readers.formats.networks import NetworkLink, network
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.sheet import Sheet

FURTHER_COLUMNS = ("weight", "time")
DIRECTED = r"\s*(% *asym|# *Directed graph)"
BIPARTITE = r"\s*% *bip"  # the two columns number different things
#: Two names and perhaps a number. A mark that stands alone is a separator, not a name.
PLAIN_EDGE = re.compile(r'( *+(?![|,;:<>-]++ )[^\s"]++){2}( ++[-+.\d][-+.\deE]*+)? *')
JUDGED = 10_000  # characters that tell the layout
OTHER_NAMES = "for such names, save the graph as GraphML"
LONGEST_ATTRIBUTES = 10_000  # Python's parser cannot take any length


def read_edge_list(text: str, request: Request) -> Dataset:
    directed, bipartite = (bool(re.match(sign, text)) for sign in (DIRECTED, BIPARTITE))
    if bipartite:
        request.notes.append('two kinds of node, named "left 1" and "right 1"')
    links = []
    for number, line in filled_lines(text, request):
        if line.lstrip()[0] in "%#":
            if re.fullmatch(r"[%#]\w[^{]*\{.*\}", line.strip()):
                problem = f"this may be a remark, or an edge from {line.split()[0]}"
                hints = [f"for a remark, put a blank after {line.lstrip()[0]}", OTHER_NAMES]
                raise line_error(request, number, problem, hints)
            continue
        start, brace, rest = line.partition("{")
        cells = _cells(start.strip(), is_named=bool(brace))
        if not 2 <= len(cells) <= (2 if brace else 2 + len(FURTHER_COLUMNS)):
            hint = 'if names hold spaces, write the list with tabs: delimiter="\\t"'
            raise line_error(request, number, "an edge starts with two names", [hint])
        further = zip(FURTHER_COLUMNS, cells[2:], strict=False)
        own = _attributes(brace + rest) if brace else {key: cell for key, cell in further if cell}
        if own is None:
            problem = "the edge's attributes are not like {'weight': 2}"
            hint = f"they hold numbers and quoted texts, in up to {LONGEST_ATTRIBUTES:,} characters"
            raise line_error(request, number, problem, [hint])
        source, target = (f"left {cells[0]}", f"right {cells[1]}") if bipartite else cells[:2]
        links.append(NetworkLink(source, target, own, directed))
    return network([], links, request)


def read_plain_edges(text: str, request: Request) -> Sheet | Dataset:
    """Delimited text whose ending says that it lists edges."""
    if all(request.option(name) is None for name in ("sep", "header", "skip", "na", "decimal")):
        lines = [line for _, line in filled_lines(text[:JUDGED], request)]
        lines = [line for line in lines[: -1 if len(text) > JUDGED else None] if line[0] != "#"]
        if lines and all(re.search(r"\{('.*)?\}\s*$", line) for line in lines):
            return read_edge_list(text, request)
        request = request.with_options(**_plain_layout(lines))
    return read_delimited(text.encode(), request.with_options(kind="edges"))


def _plain_layout(lines: list[str]) -> dict[str, object]:
    """Lines such as `a b 4` are parted by blanks, whatever marks their names hold."""
    if all(re.search("[,;]", line) for line in lines) or not all(map(PLAIN_EDGE.fullmatch, lines)):
        return {}
    first, *others = (line.split() for line in lines)
    recurs = any(name in row[:2] for name in first[:2] for row in others)
    return {"sep": "space"} | ({"header": False} if recurs or len(first) > 2 else {})


def _cells(text: str, *, is_named: bool) -> list[str]:
    """An empty cell after the names keeps its place. Among blanks, a comma may be a decimal one."""
    if is_named:
        mark = "\t" if "\t" in text else "," if text.endswith(",") or " " not in text else None
        return [cell.strip() for cell in text.split(mark) if cell.strip()]
    marks = "\t," if re.match(r"[^\s,]*+\s*+,", text) else "\t"
    cells = re.split(rf" *+[{marks}] *+| ++", text)
    return cells if all(cells[:2]) else list(filter(None, cells))


@lru_cache(1024)
def _attributes(written: str) -> dict[str, Any] | None:
    plain = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", written[:LONGEST_ATTRIBUTES].strip())
    plain = re.sub(r"(?<=': )(?:nan|np\.(True|False)_)(?=[,}])", lambda it: str(it[1]), plain)
    try:
        found = ast.literal_eval(plain)
        str(found)  # Python reads longer whole numbers than it can write
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return found if isinstance(found, dict) else None
