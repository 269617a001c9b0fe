import random

import pytest

from clang_dsl import limits
from clang_dsl.errors import CdotError
from tests.syntax.scripts import SAMPLES, check_any_text, random_text, read

# The script, the text that is underlined, and a part of the message or its hints.
MISTAKES = [
    ("clustr kmeans c=3", "clustr", "did you mean cluster?"),
    ("graph { Data 'x' }", "Data", "did you mean data?"),
    ("graph { kepe where (x > 1) }", "kepe", "did you mean keep?"),
    ("graph { { clustr kmeans c=3 } }", "clustr", "did you mean cluster?"),
    ("load x.csv", "load", "the commands are"),
    ('graph { subgraph { data "x" } }', "data", "inside a subgraph"),
    ("a; cluster", "cluster", "needs an argument"),
    ('data: "x.csv"', 'data: "x.csv"', "needs an argument"),
    ("data :x", "data :x", "needs an argument"),
    ("a b", "a", "side by side"),
    ("graph { data iris; label=My title }", "title", "side by side"),
    ('a [x=1] data "x"', "data", "must start a line"),
    ("data x.csv", "x.csv", '"x.csv"'),
    ("data texts/*.txt", "texts/*.txt", '"texts/*.txt"'),
    ("data “x.csv”", "“x.csv”", "straight quotes"),
    ('data\xa0"x"', "data\xa0", "no-break space"),
    ('data "a\nsave "b.svg"', '"a\nsave "', "never closed"),
    ('a [label="x]\nb [label="y"]', '"x]\nb [label="', "never closed"),
    ('data "C:\\x\\"', '"C:\\x\\"', "backslash"),
    ('data """\na', '"""\na', "block is never closed"),
    ("// a\rdata iris\r", "", "LF or CRLF"),
    ("a /* b", "/* b", "comment is never closed"),
    ("a [label=<b]", "<b]", "HTML label"),
    ("graph { a", "{", "never closed"),
    ("graph {\n  a -- b\n", "{", "never closed"),
    ("graph { a { b", "{", "never closed"),
    ("keep where (x > 1\nview tree", "(", "never closed"),
    ('save f"a', 'f"', "template is never closed"),
    ("a [color=#ff0000]", "#ff0000", "quote the colour"),
    ("graph { a -> b }", "->", "take --"),
    ("a -> b; {c -- d}", "--", "take ->"),
    ("a <- b", "<- b", "dir=back"),
    ("a - b", "-", "-> or --"),
    ("my-node", "-", "double quotes"),
    ("a -> node", "node", "keyword"),
    ("a [color]", "]", "expected ="),
    ("$a -> b", "$a", "value of an attribute"),
    ("a }", "}", "closes nothing"),
    ("let x = 1\ngraph { a }", "graph", "inside another"),
    ('graph { a }\nsave "x"', "save", "outside the graph"),
    ("digraph a-b { }", "-", "open the graph's body"),
    ("keep where (a = 1)", "=", "=="),
    ("keep where (a && b)", "&&", "`and`"),
    ("keep where (a. b > 1)", ".", "backticks"),
    ("keep where (a >)", ")", "expected a value"),
    ("keep where (a if b)", ")", "else"),
    ("keep where a > 1", ">", "parentheses"),
    ("graph < keep where a > 1 >", "1", "parentheses"),
    ("cluster k c=2-8", "2-8", "2..8"),
    ("cluster k c=1e999", "1e999", "too large"),
    ("cluster k c=", "", "expected a value"),
    ("cluster k as a as b", "b", "only one"),
    ("let $x = 1", "=", "takes no $"),
    ("data a -> b", "->", "starts a command"),
]


@pytest.mark.parametrize(("text", "underlined", "said"), MISTAKES)
def test_a_mistake_gets_one_clear_error(text, underlined, said):
    errors = []
    read(text, errors=errors)
    assert [error.span.text for error in errors] == [underlined]
    assert said in " ".join([errors[0].message, *errors[0].hints])
    with pytest.raises(CdotError) as raised:
        read(text)
    assert str(raised.value) == str(errors[0])


def test_pure_dot_needs_a_header():
    with pytest.raises(CdotError, match="expected `graph` or `digraph`"):
        read("a -> b", pure_dot=True)


def test_every_error_is_found_and_the_rest_is_read():
    text = """digraph {
      let n = 3
      clustr kmeans
      a -> b
      data x.csv; view tree
      c [color=red
      keep where (a = 1)
      subgraph { d -> ; e }
      f -- g
      style nodes [a=b,
        c=d.e,
        f=g]
      save "x"
    """
    errors = []
    (graph,) = read(text, errors=errors).graphs
    assert [error.span.line for error in errors] == [1, 3, 5, 6, 7, 8, 9, 11]
    kept = [statement.span.text.split()[0] for statement in graph.statements]
    assert kept == ["let", "a", "view", "subgraph", "f", "save"]


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: "{" * n + "a" + "}" * n,
        lambda n: "a -> {" * n + "a" + "}" * n,
        lambda n: "data " + "[" * n + "]" * n,
        lambda n: "keep " + "(" * n + "1" + ")" * n,
        lambda n: "keep (" + "1 + " * (n - 1) + "1)",
        lambda n: 'save f"{' + "- " * (n - 1) + '1}"',
    ],
)
def test_nesting_is_limited(nest):
    read(nest(limits.NESTING))
    check_any_text(nest(limits.NESTING))
    for depth in (limits.NESTING + 1, 3000):
        with pytest.raises(CdotError, match="too deeply nested"):
            read(nest(depth))


def test_chained_comparisons_cannot_multiply_the_work():
    with pytest.raises(CdotError, match="too deeply nested"):
        read("keep " + "(0 < " * 40 + "x" + " < 1)" * 40)


@pytest.mark.parametrize("seed", range(4))
def test_any_text_is_read_or_refused_and_formats_faithfully(seed):
    rng = random.Random(seed)
    for text in [*SAMPLES, *(random_text(rng) for _ in range(500))]:
        check_any_text(text, pure_dot=rng.random() < 0.2)
