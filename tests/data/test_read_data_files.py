"""A data file is never run as a script, and a script is never read as data."""

import gzip
from pathlib import Path

import pandas as pd
import pytest

from clang_dsl.apps.commands.data_files import holds_data, is_data
from tests.data.reading import load, refusal

ROOT = Path(__file__).parents[2]

DATA = [
    "1,12.1,2.5\n1,12.4,2.4\n",
    "1 2\n2 3\n",
    "# made today\nx;y\n1,5;2\n3;4,5\n",
    "cluster x y\n1 2.5 3\n2 4.5 6\n",
    "distance (km)\ttime\n1\t2\n3\t4\n",
    "sep=;\nx;y\n1;2\n3;4\n",
    "name,link\nAnn,http://a.example/?q=1\nBo,http://a.example/?q=2\n",
    "a -- 3\nb 2 4\nc 5 6\n",
    "red,small\nblue,large\nred,large\n",
    "Ann\nBo\nkeep calm\nCy\n",
    ">a\nACGT\n>b\nACGA\n",
    '[{"x": 1}, {"x": 2}]',
    "x,y\n1,2\n3,4\n".encode("utf-16"),
    gzip.compress(b"x,y\n1,2\n", mtime=0),
]
SCRIPTS = [
    "data iris\ncluster kmeans\n",
    "data iris; cluster auto",
    "dta iris\nclustr kmeans c=3\n",
    '// points\ndata """\n' + "1,2\n" * 2000 + '"""\ncluster kmeans c=2\n',
    "let first = [\n1,\n2,\n3,\n4]\n",
    "1 -- 2\n2 -- 3\n3 -- 1\ncluster leiden\n",
    "a\nb\nc\nd\na -> b\n",
    "a; b; c",
    "/* 1 2\n3 4\n5 6 */\ndigraph G\n{\n1\n2\n3\n}\n",
    "graph [label=x]\n1 [color=red]\n2 [color=blue]\n",
    "data iris\ncluster kmeans\n".encode("utf-16"),
    "",
]


@pytest.mark.parametrize("name", ["f", "f.out"])
@pytest.mark.parametrize("content", DATA + SCRIPTS, ids=range(len(DATA + SCRIPTS)))
def test_under_a_vague_ending_the_content_decides(content, name):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert is_data(name) == (content in DATA)


def test_the_examples_are_scripts_under_any_name():
    scripts = list((ROOT / "examples").glob("*.cdot"))
    assert scripts and not [path.name for path in scripts if holds_data(path.read_bytes())]


def test_published_dot_is_never_data(reference):
    graphs = [
        path for path in (reference / "dot-corpus").rglob("*") if path.suffix in (".dot", ".gv")
    ]
    assert graphs and not [path.name for path in graphs if holds_data(path.read_bytes())]


@pytest.mark.parametrize("name", ["t.pq", "t.bin", "t.csv"])
@pytest.mark.parametrize("writer", ["to_parquet", "to_excel"])
def test_a_binary_table_under_any_ending(writer, name):
    getattr(pd.DataFrame({"x": [1.5, 2.5], "y": [4, 9]}), writer)("t.xlsx", index=False)
    assert load(Path("t.xlsx").read_bytes(), name).values.tolist() == [[1.5, 4], [2.5, 9]]
    assert is_data(name)


@pytest.mark.parametrize("word", [b"Zurich", b"cities"])
def test_parquet_that_is_not_utf8(word):
    frame = pd.DataFrame({"cities": ["Zurich", "Bern"], "x": [1.5, 2]})
    content = frame.to_parquet(compression=None).replace(word, b"\xff" + word[1:])
    assert "cannot read t.parquet as Parquet" in refusal(content, "t.parquet")
