"""Alignments in Clustal's and PHYLIP's formats."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from operator import eq

from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.readers.formats.lines import Line, filled_lines, line_error
from clang_dsl.data.readers.request import Request
from clang_dsl.data.sequences import Sequences
from clang_dsl.errors import CdotError

NAME_WIDTH = 10  # PHYLIP's own; other programs end a name at a blank
SITES = re.compile(r"[A-Z0-9?*~.-]*")
CLUSTAL_ROW = re.compile(r"\s*(\S+)\s+([A-Za-z?*~.-]+)(\s+\d+)?\s*")
CLUSTAL_REMARKS = ("Conservation:", "Consensus_aa:", "Consensus_ss:")  # PROMALS adds these rows
Records = list[tuple[str, str]]
NameEnd = Callable[[str], int]


def read_clustal(text: str, request: Request) -> Dataset:
    lines = filled_lines(text, request)
    if not lines or not re.search("(?i)clustal|alignment", lines[0][1]):
        raise CdotError(
            f"{request.name} starts neither with CLUSTAL nor, as FASTA does, with >",
            hints=["add the line CLUSTAL at the top, or save it as FASTA"],
        )
    blocks: list[Records] = []
    last = 0
    for number, line in lines[1:]:
        if not line.strip(" \t*:.") or line.startswith(CLUSTAL_REMARKS):
            continue
        if not (row := CLUSTAL_ROW.fullmatch(line)):
            raise line_error(request, number, "this is not a name and a piece of its sequence")
        if not blocks or (number > last + 1 and row[1] == blocks[0][0][0]):
            blocks.append([])
        place = len(blocks[-1])
        if len(blocks) > 1 and [row[1]] != [it for it, _ in blocks[0][place : place + 1]]:
            raise line_error(request, number, f"the first block does not have {row[1]} here")
        if blocks[-1] and len(row[2]) != len(blocks[-1][0][1]):
            raise line_error(request, number, f"{row[1]} is not as long as the sequences above it")
        blocks[-1].append((row[1], row[2].upper()))
        last = number
    if not blocks or any(len(block) < len(blocks[0]) for block in blocks):
        raise line_error(request, lines[-1][0], "some sequences are missing or cut short")
    joined = [(rows[0][0], "".join(it for _, it in rows)) for rows in zip(*blocks, strict=True)]
    return _alignment(joined, request)


def read_phylip_alignment(text: str, request: Request) -> Dataset:
    """The file does not say how it is laid out, so each layout is tried."""
    (start, title), *lines = filled_lines(text, request)
    count, length = map(int, title.split()[:2])
    titles = [place for place, (_, line) in enumerate(lines) if line.split() == title.split()]
    if titles:
        request.notes.append(f"only the first of {len(titles) + 1:,} alignments")
    body = lines[: titles[0]] if titles else lines
    if trees := [place for place, (_, line) in enumerate(body) if line.lstrip()[0] == "("]:
        request.notes.append("not the trees after the sequences")
        body = body[: trees[0] - body[trees[0] - 1][1].strip().isdigit()]  # they come with a count
    readings = [
        [(name.strip(), sites) for name, sites in records]
        for name_end in (_first_blank, lambda _: NAME_WIDTH, _last_blank)
        for records in (_interleaved(body, count, name_end), _sequential(body, length, name_end))
        if len(records) == count > 0
        and all(len(sites) == length and SITES.fullmatch(sites) for _, sites in records)
    ]
    if not readings:
        problem = f"this announces {count:,} sequences of {length:,} sites, which do not follow"
        raise line_error(request, start, problem, ["correct the numbers, or save it as FASTA"])
    return _alignment(_without_dots(max(readings, key=_agreement)), request)


def _first_blank(line: str) -> int:
    name = line.split(maxsplit=1)[0]
    return line.index(name) + len(name)


def _last_blank(line: str) -> int:
    """For a long name that holds blanks."""
    return line.rindex(line.rsplit(maxsplit=1)[-1])


def _sites(text: str) -> str:
    return "".join(text.split()).upper()


def _interleaved(lines: Sequence[Line], count: int, name_end: NameEnd) -> Records:
    if not 0 < count <= len(lines) or len(lines) % count:
        return []
    records = []
    for row, (_, first) in enumerate(lines[:count]):
        rest, end = (line for _, line in lines[row + count :: count]), name_end(first)
        records.append((first[:end], _sites("".join([first[end:], *rest]))))
    return records


def _sequential(lines: Sequence[Line], length: int, name_end: NameEnd) -> Records:
    names: list[str] = []
    parts: list[list[str]] = []
    wanted = 0
    for _, line in lines:
        if wanted <= 0:
            names.append(line[: name_end(line)])
            parts.append([])
            line, wanted = line[name_end(line) :], length
        parts[-1].append(_sites(line))
        wanted -= len(parts[-1][-1])
    return list(zip(names, map("".join, parts), strict=True))


def _agreement(records: Records) -> int:
    """Where two layouts fit, the wrong one shuffles the sites, and so agrees at fewer."""
    return sum(sum(map(eq, records[0][1], sites)) for _, sites in records[1:10])


def _without_dots(records: Records) -> Records:
    """A dot stands for the first sequence's letter."""
    first = records[0][1]

    def spelled(sites: str) -> str:
        return re.sub(r"\.+", lambda dots: first[dots.start() : dots.end()], sites)

    return records if "." in first else [(name, spelled(sites)) for name, sites in records]


def _alignment(records: Records, request: Request) -> Dataset:
    names, sequences = zip(*records, strict=True)
    return Dataset(request.name, Sequences(texts(sequences)), len(names), texts(names))
