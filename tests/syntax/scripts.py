"""Scripts for the syntax tests, written and generated, and what must hold for any text."""

from clang_dsl.errors import CdotError, Source, Span
from clang_dsl.syntax.format import format_script
from clang_dsl.syntax.lexing.lexer import tokens
from clang_dsl.syntax.parsing.parser import is_incomplete, parse, parse_value

WORDS = (
    "data join keep scale distance mustlink cannotlink cluster view style report expect save let"
    " include"
).split()

SAMPLES = [
    'graph G < data "x.csv"; cluster nerhcm c=3; node [shape=box]; >',
    '#!/usr/bin/env cdot\nlet n = -1e3 // why\ndata """\n  a,b\n  1,2\n""" kind = table\n',
    'digraph {\n a:p:n -> {b c} -> d, e [label=<<b>x</b>>; w=$n]\n mustlink a,\n  "b" /* c */\n}',
    "style nodes where (1 < x <= 2 and not `a b` in [1, 'c']) [label=f\"{f(-x) ** 2:.1f} {{\"]",
    'cluster k c=2..8 names=[a="b", 007=c] init=(1 if x else 2) as first; save "a\\"b"\n',
    'strict graph "a" + "b" { subgraph s { rank=same\n a -- b } edge [x=1][y=.5] } graph { 1a }',
]
PIECES = [
    *WORDS[:8],
    *'{ } [ ] ( ) < > ; , = : + - * ** -> -- // /* */ # $ $x .. . \\ ` \' " f" """ == &&'.split(),
    *"graph digraph strict subgraph node edge as if else not in or a b 1 007 1e9 é clustr".split(),
    *["\n", "\n", " ", " ", "\r\n", "\t", "\0", "\ufeff", "\xa0", "“", "\r", '"s"', "/* c */"],
]


def read(text, **options):
    return parse(Source("test.cdot", text), WORDS, **options)


def statements(text):
    return read(text).graphs[0].statements


def formatted(text, **options):
    return format_script(Source("test.cdot", text), WORDS, **options)


def shape(node):
    """A tree as nested tuples of type names and fields, without its spans."""
    if isinstance(node, tuple):
        fields = tuple(shape(part) for part in node if not isinstance(part, Span | Source))
        return fields if type(node) is tuple else (type(node).__name__, *fields)
    return node if type(node).__name__ != "Html" else ("Html", node)


def random_text(rng, samples=SAMPLES):
    """A sample with a few slips, or a heap of tokens."""
    if rng.random() < 0.2:
        return rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randint(1, 12)))
    text = rng.choice(samples)
    for _ in range(rng.choice([1, 1, 2, 4])):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 1, 3, 10])
        text = text[:start] + rng.choice(["", *PIECES]) + text[end:]
    return text


def random_dot(rng):
    """A valid graph that leans on scoping, reopening, lists, ports and merging."""
    directed = rng.random() < 0.5

    def attributes(*names):
        return f"[{rng.choice(names)}={rng.choice('123')}]"

    def end(depth):
        if depth < 3 and rng.random() < 0.3:
            return f"{rng.choice(['', 'subgraph s', 'subgraph t'])} {{ {body(depth + 1)} }}"
        nodes = rng.choices("abcdefg", k=rng.choice([1, 1, 2]))
        return ", ".join(node + rng.choice(["", "", "", ":p", ":q:n"]) for node in nodes)

    def statement(depth):
        if rng.random() < 0.3:
            return f"{rng.choice(['graph', 'node', 'edge'])} {attributes('x', 'y')}"
        ends = [end(depth) for _ in range(rng.choice([1, 2, 2, 3]))]
        names = ("x", "y", "key") if len(ends) > 1 and not strict else ("x", "y")
        return (" -> " if directed else " -- ").join(ends) + rng.choice(["", attributes(*names)])

    def body(depth):
        return "; ".join(statement(depth) for _ in range(rng.randint(0, 3 if depth else 8)))

    strict = rng.choice(["", "strict "])
    return f"{strict}{'digraph' if directed else 'graph'} {{ {body(0)} }}"


def check_any_text(text, pure_dot=False):
    end = 0
    for _, start, token_end in tokens(text, WORDS):
        assert end <= start < token_end and not text[end:start].replace("\ufeff", "").strip()
        end = token_end
    assert not text[end:].replace("\ufeff", "").strip()
    parse_value(text)
    is_incomplete(text, WORDS)

    errors = []
    script = read(text, pure_dot=pure_dot, errors=errors)
    assert all(isinstance(error, CdotError) and error.span and str(error) for error in errors)
    if errors:
        return
    tidy = formatted(text, pure_dot=pure_dot)
    assert shape(read(tidy, pure_dot=pure_dot)) == shape(script)
    assert formatted(tidy, pure_dot=pure_dot) == tidy
    assert pure_dot or comments(tidy) == comments(text)


def comments(text):
    found = tokens(text, WORDS)
    return [text[start:end].rstrip() for kind, start, end in found if kind == "comment"]
