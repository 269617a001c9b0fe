import gzip
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.payloads import Features
from clang_dsl.data.readers.infer import counts
from clang_dsl.errors import CdotError
from tests.data.reading import load, load_value, refusal

BANNER = "%%MatrixMarket matrix "
GENERAL = BANNER + "coordinate real general\n"


def market(content, name="x.mtx", **options):
    return load(content, name, kind="counts", **options)


def table(values):
    columns = {"note": texts(["x", "y"])}
    return Dataset("t", Features(["u", "v"], np.array(values)), 2, texts(["a", "b"]), None, columns)


@pytest.mark.parametrize(
    "content",
    [
        GENERAL + "% a remark\n2 2 3\n1 1 1\n1 2 1\n2 1 1\n",
        (GENERAL + "2 2 5\n1 1 .5\n1 1 .5\n1 2 1\n2 1 1\n2 2 0").replace("\n", "\r\n"),
        "\ufeff" + BANNER + "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n",
        BANNER + "array integer general\n2 2\n1\n10e-1\n1.0\n0\n",
        gzip.compress((GENERAL + "2 2 3\n1 1 1\n1 2 1\n2 1 1\n").encode()),
    ],
)
def test_every_form_of_matrix_market_gives_one_matrix(folder, content):
    values = market(content).values
    assert values.toarray().tolist() == [[1, 1], [1, 0]] and values.nnz == 3


def test_names_come_from_lists_and_files(folder):
    Path("terms.txt").write_text("cat\ndog\n")
    named = market(GENERAL + "1 2 1\n1 2 7\n", row_names=["a"], column_names="terms.txt")
    assert (named.ids.tolist(), named.features) == (["a"], ["cat", "dog"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "not valid Matrix Market"),
        (GENERAL + "2 2 1\n3 1 1\n", "[Ll]ine 3"),
        (GENERAL + "2 2 2\n1 1 1\n1 2 x\n", "[Ll]ine 4"),
        (GENERAL + "2 2 1\n1 1 1,5\n", "[Ll]ine 3"),
        (GENERAL + "2 2 3\n1 1 1\n", "Truncated"),
        (GENERAL + "2 2 1\n2 1 1e999\n", 'row "2", column "1" is inf'),
        (GENERAL + "0 0 0\n", "with rows and columns"),
        (GENERAL + f"{10**12} 2 1\n1 1 1\n", "would need"),
        (GENERAL + f"2 2 {10**12}\n1 1 1\n", "would need"),
        (GENERAL + f"{10**30} 2 1\n1 1 1\n", "not valid Matrix Market"),
        (BANNER + "coordinate complex general\n1 1 1\n1 1 1 2\n", "real numbers"),
        (gzip.compress(GENERAL.encode())[:-9], "cannot unpack"),
    ],
)
def test_a_broken_file_is_refused(folder, content, message):
    with pytest.raises(CdotError, match=message):
        market(content)


def test_the_callers_matrix_is_not_changed():
    given = sparse.csr_matrix(([1.0, 2.0, 0.0], [1, 1, 0], [0, 2, 3]), shape=(2, 2))
    loaded = load_value(given, kind="counts")
    assert loaded.values.toarray().tolist() == [[0, 3], [0, 0]]
    assert given.data.tolist() == [1, 2, 0]


def test_a_table_becomes_sparse_and_keeps_its_columns():
    loaded = counts.from_table(table([[1.0, 0], [0, 2]]))
    assert (loaded.kind, loaded.values.nnz, list(loaded.columns)) == ("counts", 2, ["note"])


@pytest.mark.parametrize(("value", "said"), [(-2, "-2"), (np.inf, "inf"), (np.nan, "missing")])
def test_a_bad_count_names_its_cell(value, said):
    with pytest.raises(CdotError, match=f'row "b", column "u" is {said}'):
        counts.as_counts(table([[1.0, 0], [value, 2]]))


def test_entries_add_up_in_order_of_appearance(folder):
    loaded = load("doc,word,n\nb,u,1\na,v,1\nb,u,1\n", kind="counts")
    assert (loaded.ids.tolist(), loaded.features) == (["b", "a"], ["u", "v"])
    assert loaded.values.toarray().tolist() == [[2, 0], [0, 1]]


def test_a_sum_does_not_hide_a_negative_entry(folder):
    assert 'line 3, column n: "-1"' in refusal("doc,word,n\na,u,5\na,u,-1\n", kind="counts")


def test_an_entry_needs_both_names(folder):
    assert "line 3, column doc" in refusal("doc,word,n\na,u,5\n,u,1\n", kind="counts")
