"""Lines, undo and `.script`, without a terminal."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

import clang_dsl
from clang_dsl.apps.repl.script import script_of
from clang_dsl.apps.repl.session import Session
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import Host
from clang_dsl.interpreter.outputs import dot_of

FILES = {
    "in/t.csv": "id,x,y,kind\n"
    + "".join(f"p{n},{n * 7 % 24},{100 * (n * n % 17)},{'ab'[n % 2]}\n" for n in range(24)),
    "in/more.csv": "id,extra\n" + "".join(f"p{n},{n % 5}\n" for n in range(24)),
    "in/pairs.csv": "p1,p2\n",
    "in/start.cdot": 'let k = 3\ndata "t.csv"\ncluster ward c=2\ncluster kmeans c=$k as km\n',
    "in/whole.cdot": 'digraph "W" < data "t.csv"; cluster average c=3; p1 -> p2 >',
    "in/g.dot": "digraph G { node [shape=box]; data x; a -> b -> c -> a -> x -> y -> data -> x }",
}
TABLE_LINES = """data "in/t.csv"
data $file ignore=[kind]
let file = "in/t.csv"
include "in/start.cdot"
.load in/start.cdot
.load in/whole.cdot
join "in/more.csv"
mustlink from="in/pairs.csv"
scale minmax
distance manhattan
distance euclidean
keep where (cluster != 1); cluster ward c=2
keep where $test
keep top 18 by silhouette
let test = (km != 2)
let k = 2 shape = box
let k = 4
let j = $k
cluster kmeans c=$k as km
cluster kmeans c=$j init=random restarts=1 seed=3
cluster kmeans init=(cluster)
cluster ward c=3
cluster kmedoids c=2 as km
cluster by (km)
cluster auto c=2
cluster nonsense
view dendrogram
view clusters
view scatter where (km == 1)
view scatter color=km
style nodes where (km == 1) [color=red]
style nodes [color=blue]
style nodes [label=f"{extra}"]
node [shape=$shape]
node [shape=circle]; p3 [color=green]
p1 -- p2
nobody [color=red]
label="a title"
report clusters
.undo
.undo""".splitlines()
GRAPH_LINES = """a -> b -> c -> a; c -> d -> e -> f -> d
f -> g [weight=2]
.load in/g.dot
include "in/g.dot"
strict digraph S { a -> b -> c -> d -> a -> c }
cluster spectral c=2
cluster spectral c=3 as first
cluster cosc c=2
cannotlink a, b
keep where (degree > 1)
node [color=red]
a [shape=star]
edge [color=blue]
style nodes where (first == 1) [shape=box]
style edges [penwidth=(weight)]
view scatter
.undo""".splitlines()


def run(*lines, session=None):
    session = session or Session(Host())
    for line in lines:
        if line == ".undo":
            del session.turns[max(len(session.turns) - 1, 1) :]
        elif line.startswith(".load "):
            session.accept(session.attempt(session.host.read_script(Path(line[6:]))))
        else:
            session.accept(session.attempt(Source("<repl>", line)))
    return session


def script(*lines):
    return script_of(run(*lines).turns[-1], Path()).splitlines()


@pytest.fixture
def files(folder):
    (folder / "in").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)


@pytest.mark.parametrize("seed", range(18))
def test_the_script_draws_what_the_session_drew(seed, files):
    rng = random.Random(seed)
    lines = TABLE_LINES if seed % 3 else GRAPH_LINES
    typed = [lines[0], *rng.choices(lines, k=rng.randrange(5, 25))]
    session = Session(Host())
    for line in typed:
        with suppress(CdotError):
            run(line, session=session)
    turn = next((it for it in reversed(session.turns) if it.has_figure), None)
    turn = turn or run(lines[0], "cluster auto c=2").turns[-1]
    path = Path(rng.choice([".", "in", "out/deep"]), "written.cdot")
    Host().write(path, script_of(turn, path.parent).encode())
    assert clang_dsl.run_file(path).dot == dot_of(turn.state), typed


def test_dead_ends_are_left_out():
    assert script(
        "let k = 2",
        "data names; cluster average c=2",
        "data iris",
        "let k = 3; let unused = 1",
        "distance manhattan",
        "distance euclidean",
        "cluster ward c=4; view dendrogram",
        "cluster kmeans c=$k",
        "view scatter",
        "style nodes [width=(petal_width / 5)]",
        "style nodes [width=(petal_width / 9)]",
        "node [shape=box]",
        "node [shape=diamond]",
        "report scores",
        "scale zscore",
        ".undo",
    ) == [
        "data iris",
        "let k = 3",
        "distance euclidean",
        "cluster kmeans c=$k",
        "view scatter",
        "style nodes [width=(petal_width / 9)]",
        "node [shape=diamond]",
    ]


def test_a_drill_down_keeps_the_clustering_that_it_reads():
    lines = ["data iris", "cluster kmeans c=2", "keep where (cluster == 1)", "cluster ward c=2"]
    assert script(lines[0], "cluster ward c=5", *lines[1:]) == lines


def test_a_clustering_that_colours_the_view_is_kept():
    lines = ["data iris", "cluster ward c=2 as km", "cluster kmeans c=3", "view scatter color=KM"]
    assert script(*lines) == lines


def test_a_replaced_auto_leaves_only_its_scaling(files):
    lines = script('data "in/t.csv" ignore=[kind]', "cluster auto", "cluster ward c=2")
    assert lines[1:] == ["scale zscore", "cluster ward c=2"]


def test_a_dot_file_stays_included(files):
    assert script(".load in/g.dot", "cluster spectral c=2") == [
        'digraph "G" {',
        '  include "in/g.dot"',
        "  cluster spectral c=2",
        "}",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "view dendrogram",
        "view scatter x=nothing",
        "style nodes [label=(nothing)]",
        "nobody [color=red]",
        "theme=purple",
        "scale zscore; cluster kmeans c=1000",
    ],
)
def test_a_line_that_cannot_be_drawn_fails_at_once(line):
    session = run("data iris; cluster kmeans c=3")
    before = session.state
    with pytest.raises(CdotError) as caught:
        run(line, session=session)
    assert session.state is before
    assert caught.value.span.source.text == line


def test_an_unknown_node_fails_even_before_clustering():
    with pytest.raises(CdotError, match='unknown id "nobody"'):
        run("data names", "nobody [color=red]")


def test_a_clustering_that_does_not_suit_the_view_succeeds():
    session = run("data iris; cluster ward c=3; view dendrogram", "cluster kmeans c=3")
    assert "dendrogram needs a tree" in session.turns[-1].problem.message
    assert run("view scatter", session=session).turns[-1].has_figure


def test_restyling_never_reclusters():
    session = run("data iris; cluster kmeans c=3")
    clustering = session.state.current.clustering
    run("node [shape=box]", "view heatmap", "style nodes [color=red]", ".undo", session=session)
    assert session.state.current.clustering is clustering


@pytest.mark.parametrize(
    "typed",
    [
        "view dendrogram; cluster auto; view scatter",
        "view dendrogram; cluster auto; view scatter; cluster auto; view summary",
        "cluster kmeans c=2 as km; cluster ward c=3; view heatmap annotate=[km]",
    ],
)
def test_the_script_keeps_what_auto_and_annotations_read(typed):
    turn = run("data iris", *typed.split("; ")).turns[-1]
    assert clang_dsl.run(script_of(turn, Path())).dot == dot_of(turn.state)
