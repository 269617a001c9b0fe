"""The formats that `data` reads, and how each is recognised. Any other text is delimited text."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

READERS = "clang_dsl.data.readers"
EDGE_LISTS = ".edgelist .edges"
START_BYTES = 4096  # what a sign may look at


class DataFormat(NamedTuple):
    """`reader` takes the content and a `Request`, and gives a `Dataset`, `Sheet` or `Square`.

    The content is unzipped, and is text unless `is_binary`.
    """

    title: str  # as messages call it
    reader: str
    endings: str
    sign: bytes = b""  # a regular expression for how the content starts
    kinds: tuple[str, ...] = ()  # what kind= may say; none for a table, which may be any kind
    options: tuple[str, ...] = ("encoding",)  # those of a file's layout or names that apply
    is_binary: bool = False
    save_as: str = ""  # for a format with no reader

    def starts(self, content: bytes) -> bool:
        start = content[:START_BYTES].removeprefix(b"\xef\xbb\xbf")
        return bool(self.sign and re.match(self.sign, start, re.MULTILINE))


DELIMITED = DataFormat(
    "delimited text",
    f"{READERS}.delimited.reader:read_delimited",
    ".csv .tsv .tab",
    options=("encoding", "sep", "decimal", "header", "skip", "na"),
)
DOT = DataFormat(
    "DOT",
    f"{READERS}.formats.graphs:read_dot",
    ".dot .gv",
    rb'\s*(strict +)?(di)?graph( +[\w"]+)? *\{',
    ("edges",),
)
TRIPLES = DataFormat(
    "triples",
    f"{READERS}.formats.triples:read_triples",
    ".nt .ttl",
    rb"\s*(@prefix|@base|<\w+:\S*> +<\w+:)",
    ("triples",),
)
NEWICK = DataFormat(
    "Newick",
    f"{READERS}.formats.newick:read_newick",
    ".nwk .newick .tre .tree .treefile .contree .nhx .dnd",
    # Unlike a list of points: a branch length, three brackets, or a semicolon after the last.
    rb"(?s)\s*+(\d+\s*)?+(\[[^\]]*\]\s*)*+\("
    rb"([\s(]*+[^(),:;]*:\s*[-.\d]|\s*\(\s*\(|(?=[^;,]*,)[^;]*\)[^\s(),;]*;\s*$)",
    ("dissimilarity",),
)
YAML = DataFormat(
    "YAML",
    "",
    ".yaml .yml",
    rb"\s*(#.*\s+)*+(%YAML |(---\s+)?(- +)?[\w-]+:( .*)?\r?\n( +|(?=- ))(- +)?[\w-]+:\s)",
    save_as="JSON or CSV",
)
#: These are recognised only so that they are not mistaken for a table or for strings.
UNREAD = (
    DataFormat("Stockholm", "", "", rb"(?i)\s*# STOCKHOLM \d", save_as="FASTA"),
    DataFormat("Pajek", "", "", rb"(?i)\s*\*(Vertices \d|Network )", save_as="GraphML"),
    DataFormat("ARFF", "", ".arff", rb"(?i)\s*(%.*\s+)*+@relation\s", save_as="CSV"),
    DataFormat(
        "libsvm",
        "",
        ".libsvm .svmlight",
        rb"\s*(#.*\s+)*+[-+\d.,]++( qid:\d+)?([ \t]++\d++:[-+\d.eE]++){2,}+[ \t]*+(#|\r|$)",
        save_as="Matrix Market or CSV",
    ),
    YAML,
)
#: Where two share an ending or a sign, the more particular one comes first.
FORMATS = (
    DataFormat(
        "a workbook",
        f"{READERS}.formats.typed:read_excel",
        ".xlsx .xlsm .xlsb .xls .ods",
        rb"(?s)PK\x03\x04.*(xl/|opendocument\.spreadsheet)|\xd0\xcf\x11\xe0",
        options=("sheet", "decimal", "header", "skip", "na"),
        is_binary=True,
    ),
    DataFormat(
        "Parquet",
        f"{READERS}.formats.typed:read_parquet",
        ".parquet .pq",
        rb"PAR1\x15",
        options=("decimal", "na"),
        is_binary=True,
    ),
    DataFormat(
        "a .npy array",
        f"{READERS}.formats.typed:read_npy",
        ".npy",
        rb"\x93NUMPY",
        options=("na",),
        is_binary=True,
    ),
    DataFormat(
        "Matrix Market",
        f"{READERS}.formats.matrix_market:read_matrix_market",
        ".mtx",
        rb"%%MatrixMarket",
        ("counts", "table", "similarity", "edges"),
        ("row_names", "column_names"),
        is_binary=True,
    ),
    DataFormat(
        "FASTA",
        f"{READERS}.formats.sequences:read_fasta",
        ".fa .fas .fasta .fna .faa .ffn .afa .mfa .aln",
        rb"\s*(;.*\s+)*+>[^\r\n]*[\r\n]+[A-Za-z*.? \t-]+(\r|$)",
        ("strings",),
    ),
    DataFormat(
        "Clustal",
        f"{READERS}.formats.alignments:read_clustal",
        ".aln .clustal .clw",
        rb"\s*(CLUSTAL|Kalign \(|(MUSCLE|MSAPROBS|PROBCONS) .*alignment)",
        ("strings",),
    ),
    DataFormat(
        "GCT",
        f"{READERS}.formats.gct:read_gct",
        ".gct",
        rb"\s*#1\.[23]\s+\d+\t\d",
        ("table", "counts"),
        ("encoding", "decimal", "na", "id", "columns", "ignore"),
    ),
    *UNREAD,
    DataFormat(
        "NEXUS",
        f"{READERS}.formats.newick:read_nexus",
        f".nex .nexus .trees {NEWICK.endings}",
        rb"(?i)\s*#NEXUS",
        NEWICK.kinds,
    ),
    NEWICK,
    DataFormat(
        "JSON",
        f"{READERS}.formats.typed:read_json",
        ".json .jsonl .ndjson",
        rb'\s*((\[\s*)?\{\s*"|\[\s*\[[^\]]*,[^\]]*\]\s*,)',
        options=("encoding", "decimal", "na"),
    ),
    TRIPLES,
    DOT,
    DataFormat(
        "GraphML or GEXF",
        f"{READERS}.formats.markup:read_xml",
        ".graphml .gexf .xml",
        rb"\s*<(\?xml|!--|(?i:!doctype|html|svg)\b|(\w+:)?graphml|gexf|\w+ xmlns)",
        ("edges",),
    ),
    DataFormat(
        "GML",
        f"{READERS}.formats.gml:read_gml",
        ".gml",
        rb'\s*((#|Creator\b|Version\b).*\s+)*+graph\s*\[\s*\w+(\s*\[|\s+["\d])',
        ("edges",),
    ),
    DataFormat(
        "an edge list",
        f"{READERS}.formats.edge_lists:read_edge_list",
        EDGE_LISTS,
        rb"\s*(% *(sym|asym|bip)\b|# *(Und|D)irected graph\b.*\s+#"
        rb"|(#.*\s+)*+(?!(strict|graph|digraph|subgraph)\b)"
        rb"[^\s{=]+[ \t,][^\r\n{=>;]+[ \t,]\{(\}|'\w+': ))",
        ("edges",),
    ),
    DataFormat(
        "an edge list",
        f"{READERS}.formats.edge_lists:read_plain_edges",
        EDGE_LISTS,
        kinds=("edges",),
        options=DELIMITED.options,
    ),
    DataFormat(
        "a PHYLIP alignment",
        f"{READERS}.formats.alignments:read_phylip_alignment",
        ".phy .phylip",
        rb"\s*\d{1,9}[ \t]+\d{1,9}([ \t]+[A-Z])*[ \t]*[\r\n]"
        rb"\s*[^\s,;][^\r\n,;]*?([A-Za-z?*-]{4}[A-Za-z?*. \t-]*+|[01?-]{10}\s*)(\r|$)",
        ("strings",),
    ),
    DataFormat(
        "PHYLIP",
        f"{READERS}.formats.sequences:read_phylip",
        ".phy .phylip",
        rb"\s*\d+[ \t]*[\r\n]\s*[^\s,;][^,;\r\n]*[\r\n]+[^,;\r\n]+[ \t](\d|NA\b)",
        ("dissimilarity", "similarity"),
    ),
)
#: Endings of data that leave its format to be found.
VAGUE_ENDINGS = ".txt .dat .data .dist"
#: A file with one of these endings, gzipped or not, is data when given in place of a script.
DATA_SUFFIXES = frozenset(
    " ".join(
        [VAGUE_ENDINGS, *(it.endings for it in (DELIMITED, *FORMATS) if it is not DOT)]
    ).split()
)


def suffix_of(name: str) -> str:
    return os.path.splitext(name.lower().removesuffix(".gz"))[1]


def recognise(
    name: str, content: bytes, kind: str | None = None, by_sign: bool = True
) -> DataFormat:
    """The first of these decides: a binary format's sign, the file's ending, any other sign.

    Among formats that share an ending the sign decides, and the last of them needs none.
    """
    named = [it for it in (*FORMATS, DELIMITED) if suffix_of(name) in it.endings.split()]
    if binary := [it for it in FORMATS if it.is_binary and it.starts(content)]:
        return binary[0]
    if named:
        return next((it for it in named[:-1] if it.starts(content)), named[-1])
    if kind == "triples":
        return TRIPLES
    return next((it for it in FORMATS if by_sign and it.starts(content)), DELIMITED)
