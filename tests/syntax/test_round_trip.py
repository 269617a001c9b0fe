"""`to_dot` and `format_script` must leave a graph's meaning to Graphviz as it was."""

import random
import shutil
import subprocess

import pygraphviz
import pytest

from clang_dsl.syntax.resolve import extend
from clang_dsl.syntax.text import DotText
from clang_dsl.syntax.unparse import quote, to_dot
from clang_dsl.syntax.written import WrittenGraph
from tests.syntax.scripts import check_any_text, formatted, random_dot, read, shape, statements


def rewritten(text):
    return "".join(
        to_dot(WrittenGraph(block.name, block.directed, block.strict), block.statements)
        for block in read(text, pure_dot=True).graphs
    )


def canon(text):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    # Latin-1 maps bytes to characters one to one, whatever the file's own encoding.
    run = subprocess.run(["dot", "-Tcanon"], input=text.encode("latin-1"), capture_output=True)
    assert run.stdout
    return run.stdout


def test_the_corpus_keeps_its_meaning(reference):
    paths = sorted((reference / "dot-corpus").glob("*.dot"))
    assert paths
    for path in paths:
        text = path.read_bytes().decode("latin-1")
        assert canon(rewritten(text)) == canon(text), path.name
        tidy = formatted(text, pure_dot=True)
        assert rewritten(tidy) == rewritten(text), path.name
        assert formatted(tidy, pure_dot=True) == tidy, path.name
        assert shape(read(text)) == shape(read(text, pure_dot=True)), path.name


def test_random_graphs_keep_their_meaning():
    rng = random.Random(0)
    for _ in range(100):
        text = random_dot(rng)
        assert shape(read(rewritten(text))) == shape(read(text))
        check_any_text(text)


def test_a_script_without_a_header_becomes_dot():
    body = statements("a -> b [label=<x>]")
    assert (
        to_dot(extend(WrittenGraph(), body), body) == 'digraph {\n  "a" -> "b" ["label"=<x>];\n}\n'
    )


@pytest.mark.parametrize(
    "text",
    ["", "node", 'a"b', "a\\\\", '\\\\"', "\\N\\l", "a\nb", "é" * 20_000, "x" + '\\\\"' * 9000],
    ids=range(9),
)
def test_graphviz_reads_a_quoted_string_back(text):
    dot = f"graph {{ a [x={quote(DotText(text))}] }}"
    assert statements(dot)[0].attributes[0].value == text
    graph = pygraphviz.AGraph(string=dot)
    assert graph.get_node("a").attr["x"] == text


def test_a_lone_backslash_cannot_swallow_the_quote():
    assert quote(DotText("a\\")) == '"a\\\\"'
