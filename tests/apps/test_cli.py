import os
import shutil
import subprocess
import sys

import pytest

from clang_dsl.apps.cli import status_of
from tests.apps.command import CDOT, cdot

OPENING = 'graph G < data "x.csv"; cluster nerhcm c=3; node [shape=box]; >'
TABLE = "name,x,y\n" + "".join(f"p{i},{i % 3 * 10 + i / 10},{i % 3}\n" for i in range(12))
PNG = b"\x89PNG"
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs the system's Graphviz")


@pytest.fixture
def project(folder):
    (folder / "x.csv").write_text(TABLE)
    (folder / "x.cdot").write_text(OPENING)
    return folder


@pytest.mark.parametrize("graphviz", ["", "bundled"])
def test_the_opening_example(project, graphviz):
    cdot("x.cdot", "-o", "x.svg", env=os.environ | {"CDOT_GRAPHVIZ": graphviz})
    svg = (project / "x.svg").read_text()
    assert svg.count('class="cluster"') == 3
    assert all(f">p{i}<" in svg for i in range(12))


def test_with_no_graphviz_on_the_path(project):
    environment = os.environ | {"PATH": ""}
    assert cdot("x.cdot", "-Tpng", env=environment).stdout.startswith(PNG)
    assert b"bundled" in cdot("-V", env=environment).stderr


def test_the_same_script_gives_the_same_dot(project):
    runs = [cdot("x.cdot", env=os.environ | {"PYTHONHASHSEED": seed}).stdout for seed in "12"]
    assert runs[0] == runs[1]
    assert b"subgraph" in runs[0]


def test_a_data_file_alone_means_cluster_auto(project):
    done = cdot("x.csv", "-Tcsv")
    assert done.stdout.startswith(b"id,x,y,cluster,order,medoid,silhouette\np0,")
    assert b"auto chose" in done.stderr


def test_statements_definitions_and_quiet(project):
    done = cdot("x.csv", "-q", "-e", "cluster kmeans c=$k", "-e", "report scores", "-Dk=2", "-Ttsv")
    assert b"scores score value n 12 c 2" in b" ".join(done.stderr.split())
    assert b"read x.csv" not in done.stderr


def test_standard_input_is_read_unless_the_statements_bring_objects():
    piped = cdot("-e", "cluster leiden", "-Tcsv", stdin=b"digraph { a -> b }")
    assert piped.stdout.splitlines()[1].startswith(b"a,1")
    own = cdot("-e", "c -- d; cluster leiden", "-Tcsv", stdin=b"not ] a script")
    assert own.stdout.splitlines()[1].startswith(b"c,1")


def test_a_script_that_saves_prints_no_dot(project):
    assert cdot("x.cdot", "-e", 'save "out/x.png"').stdout == b""
    assert (project / "out/x.png").read_bytes().startswith(PNG)


def test_formats_pair_with_outputs_as_in_dot(project):
    cdot("-Tpng", "-oa.png", "-Tcmapx", "-oa.map", stdin=b'digraph g { a [URL="a.html"] }')
    assert (project / "a.png").read_bytes().startswith(PNG)
    assert "a.html" in (project / "a.map").read_text()
    cdot("x.cdot", "-Tsvg", "-O", "-Gtheme=dark", "-Nfontcolor=orange")
    assert (project / "x.cdot.svg").read_text().count('fill="orange"') == 12


def test_json_is_cdots_by_name_and_graphvizs_by_flag(project):
    cdot("x.cdot", "-o", "r.json")
    assert (project / "r.json").read_text().startswith('{"format": 1')
    assert b'"objects"' in cdot("x.cdot", "-Tjson").stdout


def test_several_graphs_get_a_file_each(project):
    cdot("-o", "g.svg", stdin=f"{OPENING} digraph {{ second }}".encode())
    assert "p0" in (project / "g.svg").read_text()
    assert "second" in (project / "g.2.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["x.cdt"], 1, 'no such file "x.cdt"; did you mean x.cdot?'),
        (["x.cdot", "-Tssvg"], 1, "did you mean svg?"),
        (["x.cdot", "-Tnwk"], 1, "gives no tree"),
        (["x.cdot", "-Dk=2"], 1, 'unknown parameter "k"'),
        (["x.cdot", "-Kdot", "-Tsvg"], 1, "layout= cannot apply"),
        (["x.cdot", "-Z"], 2, "unrecognized arguments"),
        (["x.cdot", "-O", "-oa.svg"], 2, "-O names its outputs"),
        (["help", "nerhmc"], 1, "did you mean nerhcm?"),
    ],
)
def test_wrong_calls(project, arguments, status, message):
    assert message in cdot(*arguments, status=status).stderr.decode()


def test_an_error_shows_its_place_underlined(project):
    (project / "bad.cdot").write_text("data iris\ncluster nerhmc c=3\n")
    assert cdot("bad.cdot", status=1).stderr.decode().splitlines() == [
        'bad.cdot:2:9: error: unknown method "nerhmc"; did you mean nerhcm?',
        " 2 | cluster nerhmc c=3",
        "   |         ^^^^^^",
    ]


def test_a_closed_pipe_ends_quietly():
    command = [*CDOT, "-q", "-e", "data iris; cluster kmeans c=3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_check_lists_every_error_and_reads_no_data(project):
    (project / "bad.cdot").write_text('data "absent.csv" foo=1\nclustr hcm\nview scater\n')
    lines = cdot("check", "bad.cdot", status=1).stderr.decode().splitlines()
    places = [line.split(": ")[0] for line in lines if "error" in line]
    assert places == ["bad.cdot:1:19", "bad.cdot:2:1", "bad.cdot:3:6"]
    assert cdot("check", "x.cdot").stderr == b""


def test_fmt_rewrites_in_place_and_check_only_tells(project):
    messy = 'digraph{a->b[label="caf\xe9"] // r\xe9sum\xe9\ncharset=latin1}'.encode("latin-1")
    (project / "g.dot").write_bytes(messy)
    cdot("fmt", "--check", "g.dot", status=1)
    assert (project / "g.dot").read_bytes() == messy
    cdot("fmt", "g.dot")
    assert b"a -> b" in (project / "g.dot").read_bytes()
    assert b"// r\xe9sum\xe9" in (project / "g.dot").read_bytes()
    cdot("fmt", "--check", "g.dot")


@pytest.mark.parametrize(
    "arguments", [["check", "x.cdot"], ["fmt", "x.cdot"], ["g.dot", "-Tsvg"], ["g.dot"], ["help"]]
)
def test_light_jobs_never_load_numpy(project, arguments):
    (project / "g.dot").write_text("digraph { a -> b }")
    code = (
        "import sys; from clang_dsl.apps.cli import status_of;"
        f"assert status_of({arguments}) == 0; assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@needs_dot
def test_the_corpus_passes_through_unchanged(reference, folder):
    def canon(path):
        return subprocess.run(["dot", "-Tcanon", path], capture_output=True).stdout

    paths = sorted((reference / "dot-corpus").glob("*.dot"))
    assert len(paths) > 100
    for path in paths:
        shutil.copy(path, "as-script.cdot")
        for name in (path, "as-script.cdot"):
            assert status_of([str(name), "-o", "out.dot"]) == 0
            assert (folder / "out.dot").read_bytes() == path.read_bytes()
        assert status_of([str(path), "-Tcanon", "-q", "-o", "out.dot"]) == 0
        assert (folder / "out.dot").read_bytes() == canon(path)


def test_default_flags_beat_the_graphs_own_defaults_as_in_dot(folder):
    graph = b"digraph { rankdir=TB; node [shape=oval, color=red]; a -> b; b [shape=egg] }"
    flags = ["-Grankdir=LR", "-Nshape=box", "-Tplain"]
    passed_on = cdot(*flags, stdin=graph).stdout
    assert b"box red" in passed_on and b"egg red" in passed_on
    assert cdot(*flags, "-e", "style edges [color=black]", stdin=graph).stdout == passed_on


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_with_no_commands_is_read_in_any_encoding(encoding):
    assert "node é" in cdot("-Tplain", stdin="digraph { é -> b }".encode(encoding)).stdout.decode()


def test_empty_input_replaces_no_figure(folder):
    (folder / "a.svg").write_text("old")
    assert b"<stdin> is empty" in cdot("-o", "a.svg", stdin=b"\n", status=1).stderr
    assert (folder / "a.svg").read_text() == "old"


def test_statements_after_the_last_save_are_pointed_out(folder):
    script = 'a -> b\nsave "a.dot"\nnode [shape=box]'
    assert b"-e:3:1: nothing is saved after this" in cdot("-e", script).stderr
    assert b"nothing is saved" not in cdot("-e", script, "-o", "b.dot").stderr


def test_a_definition_must_be_used_by_one_of_the_files(folder):
    (folder / "a.cdot").write_text("a [label=$text]")
    (folder / "b.cdot").write_text("b")
    assert b"hello" in cdot("a.cdot", "b.cdot", "-Dtext=hello").stdout
    said = cdot("a.cdot", "b.cdot", "-Dtext=hello", "-Dtxet=1", status=1).stderr
    assert b'unknown parameter "txet"' in said


def test_figures_sent_to_a_device_are_not_numbered(folder):
    (folder / "sink.dot").symlink_to(os.devnull)
    cdot("-o", "sink.dot", stdin=b"graph < a >\ngraph < b >")
    assert os.listdir() == ["sink.dot"]


def test_a_script_with_no_commands_finds_images_beside_itself(project):
    (project / "sub").mkdir()
    cdot("-e", "a", "-o", "sub/logo.png")
    (project / "sub/a.cdot").write_text('graph { a [image="logo.png"] }')
    assert b"<image" in cdot("sub/a.cdot", "-Tsvg").stdout


@needs_dot
@pytest.mark.parametrize(
    "flags", ["-y", "-Kneato -n -s144", "-s -Kneato", "-x -Kneato", "-q2", "-v", "-Kfdp -Ln20"]
)
def test_dots_other_flags_give_what_dot_gives(folder, flags):
    (folder / "g.dot").write_text('graph { a [pos="0,0"]; b [pos="99,9"]; c [pos="5,90"]; a -- b }')
    call = [*flags.split(), "g.dot", "-Tplain"]
    assert cdot(*call).stdout == subprocess.run(["dot", *call], capture_output=True).stdout


def test_a_library_and_a_bare_output_flag(folder):
    (folder / "sub").mkdir()
    (folder / "sub/g.cdot").write_text("graph { a }")
    (folder / "mine.ps").write_text("% my shapes\n")
    assert b"% my shapes" in cdot("sub/g.cdot", "-Tps", "-l", "mine.ps").stdout
    cdot("-O", "sub/g.cdot")
    assert "pos=" in (folder / "sub/g.cdot.dot").read_text()


def test_flags_that_cannot_apply_are_pointed_out(project):
    assert b"-x is for plain graphs" in cdot("x.cdot", "-x", "-Tsvg", status=1).stderr
    assert b"-y has no effect" in cdot("-y", stdin=b"graph { a }").stderr


def test_a_bad_file_is_named_and_the_rest_are_drawn(folder):
    for name, text in {"a.dot": "graph { a }", "b.dot": "graph { -- }", "c.cdot": "c"}.items():
        (folder / name).write_text(text)
    said = cdot("-Tsvg", "-O", "a.dot", "b.dot", "absent.dot", "c.cdot", status=1).stderr
    assert b"b.dot" in said and b"absent.dot" in said
    assert sorted(it.name for it in folder.glob("*.svg")) == ["a.dot.svg", "c.cdot.svg"]


def test_fmt_keeps_a_byte_order_mark():
    assert cdot("fmt", stdin="a->b\n".encode("utf-8-sig")).stdout == "a -> b\n".encode("utf-8-sig")


@pytest.mark.parametrize("format", ["svg", "cmapx"])
def test_untrusted_output_holds_nothing_that_a_browser_would_run(folder, format):
    def drawn(link, status=0):
        script = f'graph g {{ stylesheet="evil.css"; a [URL="{link}"] }}'
        return cdot("--untrusted", f"-T{format}", stdin=script.encode(), status=status)

    picture = drawn("a.html").stdout
    assert b'href="a.html"' in picture and b"evil.css" not in picture
    assert b"not allowed" in drawn("javascript:alert(1)", 1).stderr


def test_failed_rules_are_all_listed_and_only_the_picture_is_written(project):
    rules = "expect (c == 1); expect clusters (size > 99); view summary"
    errors = cdot("x.cdot", "-e", rules, "-o", "f.svg", "-o", "f.csv", status=1).stderr
    assert b"but c is 3" in errors and b"3 of 3 clusters" in errors
    assert "Bars show sizes" in (project / "f.svg").read_text() and not (project / "f.csv").exists()


def test_a_failed_rule_guards_what_is_saved(project):
    cdot("x.cdot", "-e", 'expect (c == 1); save "f.svg"', status=1)
    assert not (project / "f.svg").exists()
