"""FASTA sequences and PHYLIP distances."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np

from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.readers.formats.alignments import NAME_WIDTH, read_phylip_alignment
from clang_dsl.data.readers.formats.lines import Line, filled_lines, line_error
from clang_dsl.data.readers.infer.squares import Square
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet.cells import GAPS
from clang_dsl.data.readers.sheet.numerals import is_number
from clang_dsl.data.sequences import Sequences
from clang_dsl.errors import CdotError, counted
from clang_dsl.limits import require_memory

Splitter = Callable[[str], tuple[str, list[str]]]
Columns = Callable[[int, int], range]
#: The columns that row i of n holds: the whole square, or a triangle without or with the diagonal.
SHAPES: tuple[Columns, ...] = (
    lambda i, n: range(n),
    lambda i, n: range(i),
    lambda i, n: range(i + 1),
    lambda i, n: range(i + 1, n),
    lambda i, n: range(i, n),
)


def read_fasta(text: str, request: Request) -> Dataset:
    """Lower case only marks repeats, so the sequences are put in upper case."""
    titles: list[Line] = []
    parts: list[list[str]] = []
    for number, line in filled_lines(text, request):
        if line.lstrip().startswith(">"):
            titles.append((number, line.strip()[1:]))
            parts.append([])
        elif line.lstrip()[0] in ";#":
            continue
        elif not titles:
            raise line_error(request, number, "a FASTA file starts with a line like >name")
        else:
            parts[-1] += line.upper().split()
    if not titles:
        raise CdotError(f"{request.name} holds no sequences")
    for (number, title), sequence in zip(titles, parts, strict=True):
        if not title.strip() or not sequence:
            raise line_error(
                request, number, f">{title} has no {'name' if sequence else 'sequence'}"
            )
    words = [[*title.split(maxsplit=1), None] for _, title in titles]
    descriptions = [title[1] for title in words]
    return Dataset(
        request.name,
        Sequences(texts(list(map("".join, parts)))),
        len(titles),
        texts([title[0] for title in words]),
        columns={"description": texts(descriptions)} if any(descriptions) else {},
    )


def read_phylip(text: str, request: Request) -> Square | Dataset:
    lines = filled_lines(text, request)
    title = lines[0][1].strip() if lines else ""
    if re.match(r"[0-9]{1,9}\s+[0-9]{1,9}(\s|$)", title):
        return read_phylip_alignment(text, request)  # its sites were too odd to recognise
    if not re.fullmatch("[0-9]{1,9}", title) or not int(title):
        raise CdotError(
            f"{request.name} does not start with the number of objects, as PHYLIP distances do",
            hints=["an alignment starts with two numbers: of its sequences and of its sites"],
        )
    n, body = int(title), lines[1:]
    if n > len(body):
        raise line_error(request, lines[0][0], f"{n:,} objects are announced, but fewer follow")
    require_memory(32 * n * n, f"the distances of {n:,} objects")
    furthest, fitting = 0, []
    for split in (_name_to_blank, _name_of_fixed_width, _name_to_tab):
        for shape in SHAPES:
            result = _matrix(body, n, split, shape)
            if not isinstance(result, Square):
                furthest = max(furthest, result)
            elif len(set(result.ids or ())) == n:
                return result
            else:  # "Strain 2" may have been read as "Strain", with a distance of 2
                fitting = [result]
    if fitting:
        return fitting[0]
    problem = f"this does not fit a square or triangular matrix of {counted(n, 'object')}"
    raise line_error(request, body[min(furthest, len(body) - 1)][0], problem)


def _matrix(lines: Sequence[Line], n: int, split: Splitter, shape: Columns) -> Square | int:
    """The matrix, or else the place of the first line that does not fit. Rows may wrap."""
    values = np.full((n, n), np.nan)
    ids, place = [], 0
    for row in range(n):
        if place == len(lines):
            return place
        columns = shape(row, n)
        name, cells = split(lines[place][1])
        while len(cells) < len(columns) and place + 1 < len(lines):
            more = lines[place + 1][1].split()
            if not _is_entry(more[0]):
                break
            cells += more
            place += 1
        try:
            numbers = np.array(["nan" if cell in GAPS else cell for cell in cells], dtype=float)
        except ValueError:
            return place
        if not name or len(cells) != len(columns) or np.isinf(numbers).any():
            return place
        values[row, columns.start : columns.stop] = numbers
        ids.append(name)
        place += 1
    return Square(values, ids, certain=True) if place == len(lines) else place


def _is_entry(word: str) -> bool:
    return is_number(word) or word in GAPS


def _name_to_tab(line: str) -> tuple[str, list[str]]:
    name, _, rest = line.strip().partition("\t")
    return name.strip(), rest.split()


def _name_to_blank(line: str) -> tuple[str, list[str]]:
    words = line.split()
    end = next((i for i in range(1, len(words)) if _is_entry(words[i])), len(words))
    return " ".join(words[:end]), words[end:]


def _name_of_fixed_width(line: str) -> tuple[str, list[str]]:
    return line[:NAME_WIDTH].strip(), line[NAME_WIDTH:].split()
