import pytest

from clang_dsl.syntax.lexing.lexer import tokens
from clang_dsl.syntax.parsing.parser import is_incomplete, parse_value
from clang_dsl.syntax.values import Command, Operation
from tests.syntax.scripts import WORDS, read, shape, statements


def kinds(text):
    return [type(statement).__name__ for statement in statements(text)]


def value(text):
    return shape(statements(f"let x = {text}")[0].options[0].value)


def spelled(term):
    if isinstance(term, Operation):
        return f"({term.operator} {' '.join(map(spelled, term.operands))})"
    return term.span.text


def test_both_bodies_and_no_header_read_alike():
    body = 'data "x.csv"; cluster nerhcm c=3; node [shape=box];'
    assert kinds(body) == ["Command", "Command", "Defaults"]
    for text in (f"graph G < {body} >", f"graph {{ {body} }}", f"graph<{body[:-1]}>"):
        assert shape(statements(text)) == shape(statements(body))


def test_headers():
    graphs = read('STRICT DiGraph "a" + "b" { x -> y } graph { }').graphs
    assert [graph[:4] for graph in graphs] == [("ab", True, True, False), (None, *[False] * 3)]
    assert read("graph <G> { }", pure_dot=True).graphs[0].name == "G"
    assert read("graph [rankdir=LR]; a -> b").graphs[0][:4] == (None, True, False, True)


@pytest.mark.parametrize("pure_dot", [False, True])
@pytest.mark.parametrize("text", ["", " \n", "// nothing", "\ufeff"])
def test_an_empty_script_is_one_empty_graph(text, pure_dot):
    (graph,) = read(text, pure_dot=pure_dot).graphs
    assert graph.headerless and graph.statements == ()


def test_a_command_has_values_options_and_an_alias():
    (command,) = statements("cluster by (x), 2 c = -1 [a=b; c=<<i>d</i>>] as first;")
    assert [type(each).__name__ for each in command.values] == [
        *("Word", "Expression", "Number", "Items")
    ]
    assert shape(command.options) == (("Assignment", "c", ("Number", -1), None),)
    assert command.values[3].items[1].value.text == "<i>d</i>"
    assert command.alias.text == "first"
    assert command.span.text.startswith("cluster") and command.span.text.endswith("first")


@pytest.mark.parametrize(
    "text",
    [
        "data -> model",
        "cluster=true",
        "cluster [shape=box]",
        'cluster ["shape" = box]',
        "cluster []",
        "data;",
        "data // x\n",
        '"data" x',
        "a data b",
        "data, view",
        "a ->\ndata b",
        "a [x=1\ndata = 2]",
        "subgraph\ncluster {a}",
        "{left right} -> {data1 data2}",
    ],
)
def test_what_stays_dot(text):
    whole = f"digraph {{ {text} }}"
    assert shape(read(whole)) == shape(read(whole, pure_dot=True))


@pytest.mark.parametrize(
    "text",
    [
        'data ["a", "b"]',
        'data [\n"a"\n]',
        'data"x"',
        "/* a */ data /* b */ iris",
        "mustlink a,\n b",
    ],
)
def test_what_is_one_command(text):
    assert kinds(text) == ["Command"]


def test_pure_dot_has_no_commands():
    body = read("graph { data x\nclustr y }", pure_dot=True).graphs[0].statements
    assert len(body) == 4 and not any(isinstance(each, Command) for each in body)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1e-6", ("Number", 1e-6)),
        ("007", ("Number", 7)),
        ("-.5", ("Number", -0.5)),
        ("2..8", ("Range", 2, 8)),
        ("größe", ("Word", "größe")),
        ("utf-8", ("Word", "utf-8")),
        ("as", ("Word", "as")),
        ("$name", ("Parameter", "name")),
        (r'"C:\new\\a \"b\""', ("String", r'C:\new\\a "b"')),
        ("'it\\'s'", ("String", "it's")),
        ('"""\n    a,b\n      1,"2"\n    """', ("Block", 'a,b\n  1,"2"\n')),
        ('"""a,"b""""', ("Block", 'a,"b"')),
        ("[]", ("Items", ())),
        ('["a b"=1 2,]', ("Items", (("Assignment", "a b", ("Number", 1), None), ("Number", 2)))),
        (r'("\d\\.\n")', ("Expression", ("Constant", "\\d\\.\n"))),
        (r"(r'\n')", ("Expression", ("Constant", "\\n"))),
        ("(True)", ("Expression", ("Constant", True))),
        ("(`a b`)", ("Expression", ("Name", "a b", True))),
        ('f"{{{x:.2f}\\""', ("Template", ("{", ("Field", ("Name", "x", False), ".2f"), '"'))),
        ('f"{g(":")}"', ("Template", (("Field", ("Call", "g", (("Constant", ":"),)), ""),))),
    ],
)
def test_values(text, expected):
    assert value(text) == expected
    assert shape(parse_value(text)) == expected


@pytest.mark.parametrize("text", ["", "a b", "x.csv", "#ff0000", "a#b", "a;", "(", '"a', "1e999"])
def test_a_definition_that_is_not_one_value_is_a_string(text):
    assert shape(parse_value(text)) == ("String", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a + b * c - d", "(- (+ a (* b c)) d)"),
        ("-a ** -b ** c", "(- (** a (- (** b c))))"),
        ("not a == b or c and d", "(or (not (== a b)) (and c d))"),
        ("a < b <= c", "(and (< a b) (<= b c))"),
        ("(a < b) < c", "(< (< a b) c)"),
        ("a not in [1, 2,]", "(not in a (list 1 2))"),
        ("a in (1, 2)", "(in a (list 1 2))"),
        ("a if b else c if d else e", "(if b a (if d c e))"),
        ("a-1 // why\n % $n", "(- a (% 1 $n))"),
    ],
)
def test_expressions_group_as_in_python(text, expected):
    assert spelled(statements(f"graph < expect ({text}) >")[0].values[0].term) == expected


def test_dot_strings_are_kept_as_graphviz_keeps_them():
    (node,) = statements('"a\\"\\\\\\\nb" + "c":p:ne [label=<x>, l="\\l"]')
    assert node.nodes[0][:2] == ('a"\\\\bc', "p:ne")
    assert [type(each.value).__name__ for each in node.attributes] == ["Html", "DotText"]


def test_windows_files_read_alike():
    text = '#!/usr/bin/env cdot\ndata """\n a\n 1\n""" // x\nmustlink a,\n b\ndata -> b\n'
    assert shape(read("\ufeff" + text.replace("\n", "\r\n"))) == shape(read(text))


@pytest.mark.parametrize(
    "text",
    [
        "graph {",
        "graph G <",
        "a [x=1",
        "keep (x",
        'data "a',
        'data """\na',
        "/* a",
        "a -> // b",
        "mustlink a,",
        "a [label=<b",
        "data [1,\n2",
    ],
)
def test_incomplete_input(text):
    assert is_incomplete(text, WORDS)


@pytest.mark.parametrize(
    "text", ["", "a", "data", 'data "(" // [', "keep (a < b)", "a ]", "data 'a", 'save f"{a', "{}"]
)
def test_input_that_no_further_line_would_help(text):
    assert not is_incomplete(text, WORDS)


def test_tokens_for_highlighting():
    text = 'node [w=1] # a\ncluster k c=$n [x=(not y)] "open'
    assert [f"{text[start:end]}:{kind}" for kind, start, end in tokens(text, WORDS)] == [
        *"node:keyword [:punctuation w:attribute =:operator 1:number ]:punctuation".split(),
        "# a:comment",
        *"cluster:command k:word c:option =:operator $n:parameter [:punctuation".split(),
        *"x:attribute =:operator (:punctuation not:keyword y:word ):punctuation".split(),
        *']:punctuation "open:string'.split(),
    ]
