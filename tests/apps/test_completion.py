import random
import subprocess
import sys

import pytest

import clang_dsl
from clang_dsl.apps.editor.completion import MOST, complete
from clang_dsl.catalog.attributes import ATTRIBUTES
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.interpreter.commands.saving.table import table
from clang_dsl.render import graphviz

DATA = '''data """
name,body mass,height,degree,plan
Ann Lee,61,170,1,pro
"the ""big"" one",70,182,2,free
node,82,175,2,pro
back\\slash,55,160,1,free
007,90,190,3,pro
Bo,58,150,3,free
""" id=name'''
SCATTER = [f"{option.name}=" for option in COMMANDS["view"].variants["scatter"].options]
SCRIPT = f"let k = 2\n{DATA}\ncluster kmeans c=$k as first\n"


@pytest.fixture(scope="module")
def state():
    return clang_dsl.run(SCRIPT).state


def offered(text, state=None, **more):
    """The cursor is at `|`, or else at the end."""
    before, _, after = text.partition("|")
    return [it.text for it in complete(before + after, len(before), state, **more)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("clu", ["cluster"]),
        ("data iris; sca", ["scale"]),
        ("graph G <\n  data iris\n  clu|\n>", ["cluster"]),
        ("digraph {\n a -> b\n cluster lei|\n}", ["leiden"]),
        ("cluster ner", ["nerhcm", "nerfcm"]),
        ("cluster kmeans re", ["restarts=", "refine="]),
        ("cluster kmeans restarts=2 re", ["refine="]),
        ("cluster kmeans k=2 c", []),
        ("cluster kmeans c=", ["auto"]),
        ("cluster kmeans init=", ["plusplus", "random", "["]),
        ("cluster kmeans c=3 as ", []),
        ("view scatter as a; view panels [", ["a"]),
        ("cluster kmeans init=[1,\n 2] se", ["seed="]),
        ("cluster nonsense ", []),
        ("data ir", ["iris"]),
        ("data iris transpose=t", ["true"]),
        ("data iris decimal=", ['"."', '","']),
        ("keep top 5 ", ["by"]),
        ("keep top 5 by v", ["variance"]),
        ("view scatter ", ["as", "where", *SCATTER]),
        ("view scatter where ", ["("]),
        ("view scatter where (sil", ["silhouette"]),
        ("view scatter where (x > 1) ", ["as", *SCATTER]),
        ("keep where (sq", ["sqrt("]),
        ("style nodes ", ["where", "["]),
        ("style edges where (cr", ["crossing"]),
        ("style edges where (crossing) [arrowh", ["arrowhead="]),
        ("style nodes [color=red, shape=tri", ["triangle"]),
        ('style clusters [label=f"{si', ["size"]),
        ('style clusters [label=f"si', []),
        ("expect (ar", ["ari"]),
        ("let depth = 3\ncluster kmeans c=$", ["$depth"]),
        ("cluster ward c=2 as tree\nkeep where (tr", ["tree"]),
        ("node [sh", ["shape="]),
        ("edge [sh", []),
        ("a -> b [arrowh", ["arrowhead="]),
        ("graph [theme=", ["light", "dark"]),
        ("rankdir=L", ["LR"]),
        ("// clu", []),
        ('data """\nclu', []),
        ('data "x.csv"', []),
        ("view heatmap order=", ["data", "tree"]),
        ("view tree root=", ["midpoint"]),
        ('data "x.csv" weight=', ["none"]),
    ],
)
def test_the_context_decides(text, expected, folder):
    assert sorted(offered(text)) == sorted(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("view scatter x=b", ['"body mass"']),
        ('view scatter x="b|"', ['"body mass']),
        ("view heatmap annotate=[height, p", ["plan"]),
        ("view heatmap annotate=[fi", ["first"]),
        ("keep where (bo", ["`body mass`"]),
        ("keep where (`bo", ["`body mass`"]),
        ("keep where (deg", ["degree"]),
        ("keep where (fi", ["first"]),
        ('keep where (plan == "', ['"pro"', '"free"']),
        ("mustlink Bo, a", ['"Ann Lee"']),
        ("cluster kmeans names=[0", ["007"]),
        ("cluster kmeans names=[Bo=", []),
        ("cluster kmeans c=$", ["$k"]),
        ('data "other.csv" id=', []),
        (f"{DATA} ignore=[he", ["height"]),
    ],
)
def test_names_come_from_the_state(text, expected, state):
    assert offered(text, state) == expected


@pytest.mark.parametrize("form", ["cluster kmeans init=[|]", "Bo -- |", "cannotlink Bo, |"])
def test_every_id_is_spelled_so_that_it_runs(form, state):
    ids = [it for it in offered(form, state) if it != "Bo"]
    assert len(ids) == 5
    for text in ids:
        assert clang_dsl.run(f"{SCRIPT}{form.replace('|', text)}\ncluster kmeans c=2").dot


def test_paths(tmp_path):
    (tmp_path / "my data").mkdir()
    for name in ("my data/a.csv", "notes.md", "z.csv", ".hidden"):
        (tmp_path / name).touch()
    assert offered('data "', folder=tmp_path) == ['"z.csv"', '"notes.md"', '"my data/']
    assert offered('data "my data/', folder=tmp_path) == ['"my data/a.csv"']
    assert offered("include no", folder=tmp_path) == ['"notes.md"']
    assert offered('data "nowhere/', folder=tmp_path) == []
    (tmp_path / "z.model").touch()
    assert offered('cluster like "', folder=tmp_path)[0] == '"z.model"'


def test_many_ids_are_narrowed_by_typing():
    state = clang_dsl.run("data $x", x=[[float(n)] for n in range(3000)]).state
    assert len(offered("mustlink 1, ", state)) == MOST
    assert offered("mustlink 1, 2999", state) == ["2999"]


def test_every_command_and_variant_is_offered_with_its_summary():
    assert COMMANDS.keys() <= set(offered(""))
    for name, command in COMMANDS.items():
        found = {it.text: it.description for it in complete(f"{name} ", len(name) + 1)}
        assert all(found[word] == it.summary for word, it in command.variants.items())


def test_any_text_and_cursor_will_do(state):
    rng = random.Random(0)
    pieces = [*COMMANDS, *'kmeans nodes where top by as graph node -> f" $k c 3 // /*'.split()]
    pieces += [*" \n\"'`()[]{}<>=,;:$\\", " ", " ", " "]
    for _ in range(3000):
        text = "".join(rng.choice(pieces) + rng.choice(["", " "]) for _ in range(rng.randrange(9)))
        cursor = rng.randint(0, len(text))
        assert all(0 <= it.start <= cursor for it in complete(text, cursor, state)), text


def test_graphviz_knows_the_shapes_arrows_and_colours():
    nodes = [f"{it} [shape={it}]" for it in ATTRIBUTES["shape"].values]
    edges = [
        f"a -> b [{key}={it}]" for key in ("arrowhead", "color") for it in ATTRIBUTES[key].values
    ]
    warnings = []
    graphviz.render(f"digraph {{{';'.join(nodes + edges)}}}".encode(), "svg", warn=warnings.append)
    assert warnings == []


def test_it_needs_neither_numpy_nor_prompt_toolkit():
    code = (
        "import sys, clang_dsl.apps.editor.completion as c;"
        " c.complete('cluster ', 8); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "prompt_toolkit"} & set(loaded)


def test_save_offers_the_columns_of_the_saved_table(state):
    names = [it.strip('"') for it in offered('save "x.csv" columns=[', state)]
    assert {*table(state), "stability"} <= set(names)
    assert set(names) - set(table(state)) == {"stability", "cluster_name", "unusual", "canonical"}
