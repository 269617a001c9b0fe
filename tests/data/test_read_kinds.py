import networkx as nx
import numpy as np
import pytest
from sklearn.datasets import load_iris

from clang_dsl.data.readers.origin import Origin
from tests.data.reading import load, refusal, told, written

MATRIX = [[0, 1, 2, 7], [1, 0, 4, 5], [2, 4, 0, 6], [7, 5, 6, 0]]
SQUARE = ",a,b,c,d\na,0,1,2,7\nb,1,0,4,5\nc,2,4,0,6\nd,7,5,6,0\n"
NAMED = {
    "square": SQUARE,
    "corner": "city" + SQUARE,
    "no corner": SQUARE[1:],
    "title": "Distances in km\n\n" + SQUARE,
    "row names": SQUARE.split("\n", 1)[1],
    "column names": "a,b,c,d\n0,1,2,7\n1,0,4,5\n2,4,0,6\n7,5,6,0\n",
    "other order": ",d,a,c,b\na,7,0,2,1\nb,5,1,4,0\nc,6,2,0,4\nd,0,7,6,5\n",
    "names last": "d,c,b,a,city\n7,2,1,0,a\n5,4,0,1,b\n6,0,4,2,c\n0,6,5,7,d\n",
    "blank diagonal": SQUARE.replace("0", "-"),
    "lower": ",a,b,c,d\na,0,,,\nb,1,0,,\nc,2,4,0,\nd,7,5,6,0\n",
    "lower, ragged": ",a,b,c,d\na,0\nb,1,0\nc,2,4,0\nd,7,5,6,0\n",
    "lower, no corner": "a b c d\na 0\nb 1 0\nc 2 4 0\nd 7 5 6 0\n",
    "lower, strict": ",a,b,c,d\na,,,,\nb,1,,,\nc,2,4,,\nd,7,5,6,\n",
    "lower, no header": "a\nb,1\nc,2,4\nd,7,5,6\n",
    "lower, zero above": ",a,b,c,d\na,0,0,0,0\nb,1,0,0,0\nc,2,4,0,0\nd,7,5,6,0\n",
    "as R prints it": "  a b c\nb 1    \nc 2 4  \nd 7 5 6\n",
    "upper": ",a,b,c,d\na,0,1,2,7\nb,,0,4,5\nc,,,0,6\nd,,,,0\n",
    "upper, strict": ",a,b,c,d\na,,1,2,7\nb,,,4,5\nc,,,,6\nd,,,,\n",
    "upper, ragged": "a,0,1,2,7\nb,0,4,5\nc,0,6\nd,0\n",
    "lines": "p,q,distance\na,b,1\na,c,2\na,d,7\nb,c,4\nd,b,5\nc,d,6\n",
    "PHYLIP": " 4\na  0 1 2 7\nb  1 0 4 5\nc  2 4 0\n 6\nd  7 5 6 0\n",
    "PHYLIP, lower": "4\na\nb  1\nc  2 4\nd  7 5 6\n",
    "PHYLIP, upper": "4\na 1 2 7\nb 4 5\nc 6\nd\n",
}


@pytest.mark.parametrize("form", NAMED)
def test_one_matrix_however_it_was_saved(form):
    data = load(NAMED[form], "t.txt")
    assert (data.kind, list(data.ids), data.matrix.tolist()) == (
        "dissimilarity",
        list("abcd"),
        MATRIX,
    )


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2,7\n1,0,4,5\n2,4,0,6\n7,5,6,0\n",
        "0\n1 0\n2 4 0\n7 5 6 0\n",
        "1\n2,4\n7,5,6\n",
        ",1,2,3,4\n1,0,1,2,7\n2,1,0,4,5\n3,2,4,0,6\n4,7,5,6,0\n",
        "id,1,2,3,4\n1,0,1,2,7\n2,1,0,4,5\n3,2,4,0,6\n4,7,5,6,0\n",
        ",X1,X2,X3,X4\n1,0,1,2,7\n2,1,0,4,5\n3,2,4,0,6\n4,7,5,6,0\n",
        ",2,1,3,4\n1,1,0,2,7\n2,0,1,4,5\n3,4,2,0,6\n4,5,7,6,0\n",
    ],
)
def test_matrices_with_numbers_or_nothing_for_names(text):
    data = load(text)
    assert (list(data.ids), data.matrix.tolist()) == (list("1234"), MATRIX)


def test_points_on_a_line_keep_their_first_row_and_column():
    matrix = abs(np.subtract.outer(np.arange(14), np.arange(14)))
    text = "\n".join(",".join(map(str, row)) for row in matrix)
    np.testing.assert_array_equal(load(text).matrix, matrix)


def test_rounding_is_averaged_away():
    data, line = told(written(",a,b,c\na,0,1.234,2\nb,1.235,1e-9,4\nc,2,4,0\n"))
    assert data.matrix[0, 1] == data.matrix[1, 0] == pytest.approx(1.2345)
    assert data.matrix[1, 1] == 0 and "averaged" in line


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (SQUARE.replace("b,1", "b,3"), ["a to b is 1, but b to a is 3", "kind=table"]),
        (SQUARE.replace("7", "-7"), ["a to d is negative"]),
        (SQUARE.replace("7", ""), ["from a to d"]),
        (SQUARE.replace("0", "100"), ["diagonal", "kind=similarity"]),
        (SQUARE.replace("4,5", "four,5"), ["line 3, column c"]),
        (SQUARE.rsplit("d,", 1)[0], ["no row for d", "kind=table"]),
        (SQUARE.replace("\nd", "\ne"), ["no column for e"]),
        ("1,.5,.2\n.5,1,.3\n.2,.3,1\n", ["kind=similarity"]),
        ("1\n.5,1\n.2,.3,1\n", ["kind=similarity"]),
        ("0,5,9\n4,0,3\n8,7,0\n", ["not symmetric"]),
        ("0,1,1\n1,0,0\n1,0,0\n", ["all 0 and 1", "kind=similarity"]),
        ("0,3,0,0\n3,0,0,0\n0,0,0,2\n0,0,2,0\n", ["mostly 0", "kind=dissimilarity"]),
        ("p,q,r\na,b,1\nb,c,2\na,c,3\n", ["kind=edges", "kind=dissimilarity"]),
        ("from,to,km\na,b,1\nb,c,2\na,c,3\n", ["list of pairs"]),
        ("doc,word,n\nd1,u,1\nd1,v,2\nd2,u,3\nd2,w,1\n", ["kind=counts"]),
        ("1 2 .5\n1 3 .2\n2 3 .9\n3 4 .1\n4 5 .3\n2 5 .7\n", ["list of pairs"]),
        ("a,b\nb,c\nc,d\nd,a\n", ["kind=edges"]),
        ("p,q,distance\na,b,1\nb,c,2\n", ["from a to c"]),
        ("p,q,distance\na,b,1\nb,c,2\na,c,2\na,b,3\n", ["line 2", "another distance"]),
        ("source,target,weight\na,b,1\nb,c,inf\n", ["line 3, column weight"]),
        ("source,target,weight\na,b,1\nb,c,\n", ["line 3", "missing"]),
        ("source,target\na,b\n,c\nc,d\n", ["line 3, column source"]),
    ],
)
def test_near_misses_are_never_taken_for_tables(text, parts):
    message = refusal(text)
    assert all(part in message for part in parts), message


def test_one_column_of_long_texts_is_documents():
    assert (
        load("text\n" + "a long line of words " * 5 + "\n" + "more words " * 9).kind == "documents"
    )


def test_kind_settles_it():
    assert load(SQUARE, kind="table").values.tolist() == MATRIX
    assert load("0,1,1\n1,0,0\n1,0,0\n", kind="dissimilarity").matrix.sum() == 4
    assert load("a,b,1\na,c,2\nb,c,4\n", kind="dissimilarity").matrix.tolist() == [
        [0, 1, 2],
        [1, 0, 4],
        [2, 4, 0],
    ]
    counts = load("doc,word,n\nd1,u,1\nd1,v,2\nd2,u,3\n", kind="counts")
    assert counts.values.toarray().tolist() == [[1, 2], [3, 0]]
    assert load("doc,u,v\nd1,1,2\nd2,3,0\nd3,1,1\n", kind="counts").values.nnz == 5
    assert "not a square matrix" in refusal("a,b,c,d\n1,2,3,4\n5,6,7,8\n", kind="dissimilarity")


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n1,2,3\n4,9,6\n7,8,2\n",
        "source,x,target\nweb,1.5,0\napp,2.5,1\nweb,3.5,1\n",
        "name,group,x\na,u,1\nb,u,2\nc,v,5\n",
        "x,y\n1,2\n2,3\n3,1\n1,3\n",
    ],
)
def test_plain_tables_are_not_suspected(text):
    assert load(text).kind == "table"


def links(data):
    edges = data.edges
    return list(zip(data.ids[edges.sources], data.ids[edges.targets], edges.weights, strict=True))


def test_an_edge_list():
    data = load("Source,Target,Type,Weight\n007,NA,x,2\nNA,7,y,0.5\n7,7,y,1\nlone,,,\n")
    assert links(data) == [("007", "NA", 2), ("NA", "7", 0.5), ("7", "7", 1)]
    assert data.n == 4 and data.edges.directed and list(data.edges.columns["Type"]) == list("xyy")


@pytest.mark.parametrize(
    "text", ["a b\nb c\n", "gene1,gene2\na,b\nb,c\n", "# net\na\tb\t1\nb\tc\t1\n"]
)
def test_edges_with_any_header_or_none(text):
    data = load(text, kind="edges")
    assert links(data) == [("a", "b", 1), ("b", "c", 1)] and not data.edges.directed


def test_a_dot_file():
    text = 'digraph { node [size=2]; a -> "b\\\\" [weight=3, color=red]; c [kind=x]; a -> c }'
    data = load(text, "g.gv", truth="kind")
    assert links(data) == [("a", "b\\", 3), ("a", "c", 1)] and data.edges.directed
    assert list(data.edges.columns["color"]) == ["red", None]
    assert (data.columns["size"].tolist(), list(data.columns[data.truth])) == (
        [2] * 3,
        [None, None, "x"],
    )
    assert len(data.edges.dot.edges) == 2
    assert 'weight "heavy"' in refusal("graph { a -- b [weight=heavy] }", "g.dot")
    assert "id= does not apply" in refusal("graph { a }", "g.dot", id="x")


@pytest.mark.parametrize(
    "strings",
    [
        ["John Smith", "Smith, John", "JOHN SMITH", "IBM", "NA"],
        ["Apollo 11", "Route 66 East", "Ann", "Bo"],
        ["12 Main St", "14 Main St", "3 High Rd"],
        ["Acme", "Acme Company", "Bolt, Inc.", "Core, Ltd"],
    ],
)
@pytest.mark.parametrize("header", ["", "name\n", "Company Name\n"])
def test_one_column_is_strings(strings, header):
    data = load(header + "\n".join(strings))
    assert (data.kind, list(data.strings), list(data.ids)) == ("strings", strings, strings)


def test_strings_beside_other_columns():
    data = load("id,name\n7,Ann\n9,Anne\n")
    assert (list(data.ids), list(data.strings)) == (["7", "9"], ["Ann", "Anne"])
    data = load("age,name,town\n30,Ann,A\n30,Bo,B\n", kind="strings", columns=["town"])
    assert list(data.strings) == ["A", "B"] and list(data.columns) == ["age", "name"]
    assert list(load("Smith, John\nDoe, Jane\n").strings) == ["Smith, John", "Doe, Jane"]
    assert list(load('name\n"two\nlines"\none\n').strings) == ["two\nlines", "one"]


def test_fasta():
    data = load(">s1 first one\nAC-T\nac\n\n>s2\r\nACGA\r\n", "x.FA")
    assert (list(data.ids), list(data.strings)) == (["s1", "s2"], ["AC-TAC", "ACGA"])
    assert list(data.columns["description"]) == ["first one", None]
    assert "line 1: >a has no sequence" in refusal(">a\n>b\nAC\n", "x.fa")


def test_phylip_names_of_fixed_width():
    data = load("3\nMouse 1   \nLongername1.5\nRat 2     2.5 3.5\n", "x.phy")
    assert list(data.ids) == ["Mouse 1", "Longername", "Rat 2"]
    assert data.matrix[np.tril_indices(3, -1)].tolist() == [1.5, 2.5, 3.5]
    assert "line 4" in refusal("3\na 0 1 2\nb 1 0 4\nc 2 4\n", "x.phy")


def test_documents_are_handed_over(folder):
    for name in "ab":
        (folder / f"{name}.txt").write_text(f"apples and pears {name}x")
    assert told(Origin("path", "*.txt", "*.txt"))[0].kind == "documents"
    data = load("id,body,year\np,red apples,1\nq,green apples,2\n", text="body")
    assert (data.kind, list(data.ids), "apples" in data.features) == ("documents", ["p", "q"], True)


def sample(name, **options):
    return told(Origin("sample", name, name), **options)[0]


def test_samples():
    iris, karate = sample("iris"), sample("karate")
    np.testing.assert_array_equal(iris.values, load_iris().data)
    assert (iris.truth, iris.given_ids, karate.truth) == ("species", None, "club")
    club = nx.karate_club_graph()
    assert links(karate) == [(str(a), str(b), 1) for a, b in club.edges]
    assert list(karate.columns["club"]) == [name for _, name in club.nodes(data="club")]
    assert len(sample("names").strings) == 11
    assert sample("iris", transpose=True).n == 4


@pytest.mark.parametrize(
    ("name", "kind", "n"),
    [
        ("eurodist.csv", "dissimilarity", 21),
        ("morse.csv", "dissimilarity", 36),
        ("protein.csv.gz", "dissimilarity", 213),
        ("primates7.phy", "dissimilarity", 7),
        ("primates14.phy", "dissimilarity", 14),
        ("golub.tsv.gz", "table", 3051),
        ("srbct.csv.gz", "table", 83),
        ("cstr.mtx.gz", "counts", 475),
    ],
)
def test_published_data(reference, name, kind, n):
    data = told(Origin("path", str(reference / "data" / name), name))[0]
    assert (data.kind, data.n) == (kind, n)
