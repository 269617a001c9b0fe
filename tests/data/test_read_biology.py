"""Alignments, trees and GCT, against Biopython and scikit-bio."""

import io
from pathlib import Path

import numpy as np
import pytest
import skbio
from Bio import AlignIO
from Bio.Align import MultipleSeqAlignment
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from clang_dsl import limits
from tests.data.reading import load, refusal, told, written

CASES = Path(__file__).parent.parent / "cases"


def case(name, **options):
    return load((CASES / name).read_bytes(), name, **options)


@pytest.mark.parametrize("length", [8, 50, 130])
@pytest.mark.parametrize("layout", ["clustal", "phylip", "phylip-relaxed", "phylip-sequential"])
def test_what_biopython_writes(layout, length):
    rng = np.random.default_rng(length)
    letters = rng.choice(list("ACGT"), length)
    rows = [np.where(rng.random(length) < 0.1, "-", letters) for _ in range(4)]
    sequences = {
        name: "".join(row)
        for name, row in zip(["CAT", "b_2", "tenletters", "7"], rows, strict=True)
    }
    file = io.StringIO()
    records = [SeqRecord(Seq(sites), id=name) for name, sites in sequences.items()]
    AlignIO.write(MultipleSeqAlignment(records), file, layout)
    for name in ("a.txt", "a.aln" if layout == "clustal" else "a.phy"):
        found = load(file.getvalue(), name)
        assert dict(zip(found.ids, found.strings, strict=True)) == sequences


def test_phylip_dots_and_long_names():
    found = load("2 8\nHomo sapiens 1 ACGTACGT\nPan ..A....C\n", "a.phy")
    assert list(found.ids) == ["Homo sapiens 1", "Pan"] and found.strings[1] == "ACATACGC"


def test_no_sequence_is_lost_or_lengthened_by_its_name():
    text = "CLUSTAL\n\nConsensus_B ACGT\nb ACGA\nConsensus_ss: hhhh\n"
    assert list(load(text, "a.aln").ids) == ["Consensus_B", "b"]
    assert list(load(">a one\u2028two\nACGT\n", "a.fa").strings) == ["ACGT"]


def test_the_cases():
    assert list(case("spaced-fasta.txt").strings) == ["ACGTACGT", "ACGTACGA", "TTTTACGA"]
    paths, spaced = case("paths.dist"), case("spaced-names.phy")
    assert paths.ids[0] == "./g/0.fna" and spaced.ids[5] == "Strain 6"
    assert paths.matrix[0, 1] == 1.200132 and np.array_equal(paths.matrix, spaced.matrix)
    assert list(load("3\n10\n20 1\n30 2 3\n", "d.dist").ids) == ["10", "20", "30"]


def test_gct():
    assert case("expr.gct").values.shape == (4, 4)
    table = case("metadata.gct")
    assert table.values.shape == (8, 4) and table.values[1, 1] == 0.9
    assert list(table.feature_columns["dose"]) == [0, 10, 100, 1000]
    assert list(case("metadata.gct", ignore=["S2"]).feature_columns["time"]) == [6, 24, 24]
    assert list(case("metadata.gct", ignore=["*2"]).feature_columns["time"]) == [6, 24, 24]
    twice = load("#1.3\n1\t2\t0\t2\nid\ta\tb\nt\tx\ty\nt\t1\t2\ng\t1\t2\n", "e.gct")
    assert list(twice.feature_columns) == ["t", "t_2"]
    samples = case("metadata.gct", transpose=True, truth="time")
    assert samples.truth == "time" and list(samples.columns["time"]) == [6, 6, 24, 24]


@pytest.mark.parametrize("seed", range(5))
def test_newick_paths_are_scikit_bios(seed):
    rng = np.random.default_rng(seed)
    nodes = [skbio.TreeNode(f"t'{leaf} (x)", rng.random()) for leaf in range(25)]
    while len(nodes) > 1:
        rng.shuffle(order := list(range(len(nodes))))
        count = int(rng.integers(1, 4))
        fork = skbio.TreeNode(length=rng.random(), children=[nodes[it] for it in order[:count]])
        nodes = [fork, *(nodes[it] for it in order[count:])]
    expected, found = nodes[0].cophenet(), load(str(nodes[0]), "t.txt")
    assert list(found.ids) == list(expected.ids)
    np.testing.assert_allclose(found.matrix, expected.data)


@pytest.mark.parametrize(
    "text",
    [
        "((a_1:1,Homo sapiens:2)95:1,c:3);",
        "[&R] (\n(a_1 : 1,\n'Homo sapiens':2):1[95], c:3[&x=(1,2);]):0.5",
        "3 1\n((a_1:1,Homo sapiens:2):1[&&NHX:S=x:B=95],c:3);\n((a,b),c);",
        "#NEXUS\nbegin trees;\ntranslate 1 a_1, 2 'Homo sapiens',\n3 c;\n"
        "tree t [&lnP=-1] = [&R] ((1:1,2:2)[&posterior=95]:1,3:3);\nend;",
        "#NEXUS\n[We translate; don't we]\nbegin trees;\ntranslate 1 a_1 [one, 2 x], [two]\n"
        "2 'Homo sapiens', 3 c;\n[\ntree old = [&R] (1,2);\n]\ntree 'k=1' = ((1:1,2:2)95:1,3:3);",
        "#NEXUS begin taxa; taxlabels a_1 'Homo sapiens' c; end;"
        " begin trees; tree t = ((1:1,2:2)95:1,c:3); end;",
    ],
)
def test_newick_dialects(text):
    found = load(text, "t.tre")
    assert list(found.ids) == ["a_1", "Homo sapiens", "c"]
    assert found.matrix.tolist() == [[0, 3, 5], [3, 0, 6], [5, 6, 0]]
    assert "95" in found.payload.labelled.on(found.payload.tree)


def test_a_tree_with_no_lengths_counts_its_branches():
    found, line = told(written("((a,b),c);", "t.txt"))
    assert found.matrix[0].tolist() == [0, 2, 3] and "each counts as 1" in line


def test_a_last_tree_with_no_semicolon_is_counted():
    assert "first of 2 trees" in told(written("((a,b),c);;\n((a,c),b)", "t.nwk"))[1]


def test_deep_trees(monkeypatch):
    deep = 100_000
    assert load("(" * deep + "a:1,b:1" + "):1" * deep + ";", "t.nwk").matrix[0, 1] == 2
    monkeypatch.setattr(limits, "memory_limit", lambda: 8e9)
    assert "100,001 leaves" in refusal("(" * deep + "a" + ",b)" * deep + ";", "t.nwk")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.nwk", "((a,b),\n(c,d);", "line 2: the tree ends before"),
        ("t.nwk", "(a,b));", ") is out of place, at character 6"),
        ("t.nwk", "(a:1,chr1:x);", '"x" is not a branch length'),
        ("t.nwk", "(a,b)(c,d);", "( is out of place"),
        ("t.nwk", "(a,'b);", "out of place"),
        ("t.nex", "#NEXUS\nbegin data;\nend;", "only trees"),
        ("a.aln", "CLUSTAL\n\na ACGT\nb ACGT\n\na AC\n", "line 6: some sequences"),
        ("a.aln", "CLUSTAL\n\na ACGT\nb ACG\n", "line 4: b is not as long"),
        ("a.phy", "3\x1f\n", "3 objects are announced"),
        ("a.phy", "3 4\na ACGT\nb ACGT\n", "announces 3 sequences"),
        ("e.gct", "#1.2\n3\t2\nName\tDescription\ta\tb\ng\tx\t1\t2\n", "line 2: this announces 3"),
        ("e.gct", "#1.2\n1\t3\nName\tDescription\ta\tb\ng\tx\t1\t2\n", "line 3: 4 columns"),
        ("e.gct", "#1.3\n2\t2\t0\t1\nid\ta\tb\nt\tx\ty\ng\t1\t2\nh\t1\tz\n", "line 6, column b"),
    ],
)
def test_refusals(name, text, cause):
    assert cause in refusal(text, name)
