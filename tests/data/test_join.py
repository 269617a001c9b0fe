from pathlib import Path

import pytest

from clang_dsl.data.join import join
from clang_dsl.data.readers.constraints import read_pairs
from clang_dsl.errors import CdotError
from clang_dsl.host import Host
from tests.data.reading import load, written

GENES = "gene,site,S1,S2,S3\n007,north,1,2,3\nNA,north,4,5,7\ng3,south,9,1,1\ng4,west,2,2,8\n"


def joined(text, data=GENES, **options):
    host = Host()
    return join(load(data), written(text, "j.csv"), options, host, Path()), host.messages[-1]


@pytest.mark.parametrize(
    "text",
    [
        "sample,sex\nS3,F\nS1,NA\nS2,M\n",
        "sex;sample\nF;S3\n;S1\nM;S2\n",
        "Sheet of samples\n\nsample\tsex\nS3 \tF\nS1\tNA\nS2\tM\nS2\tM\n",
    ],
)
def test_columns_are_matched_by_id(text):
    data, _ = joined(text, axis="columns", truth="Sex")
    assert list(data.feature_columns[data.feature_truth]) == [None, "M", "F"]


def test_misses_are_counted_and_shown():
    data, line = joined("gene,length\nNA,20\n007,10\n7,99\n")
    assert data.columns["length"][:2].tolist() == [10, 20] and data.features == ["S1", "S2", "S3"]
    assert line == (
        "joined j.csv: added length by gene; no match for 2 of 4 rows: g3, g4;"
        " 1 line matched nothing: 7"
    )


def test_a_file_with_no_header_keeps_its_first_line():
    assert list(joined("g3,u\ng4,v\n")[0].columns["column2"]) == [None, None, "u", "v"]


def test_on_a_column_that_both_have():
    data, line = joined("site,S1\nsouth,hot\nnorth,cold\n", on="site")
    assert list(data.columns["S1_2"]) == ["cold", "cold", "hot", None] and "S1 (as S1_2)" in line


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("sample,t\nS.2,a\nS.1,b\n", {"axis": "columns"}, 'has "S1", and .* has "S.1"'),
        ("gene,t\ng3,a\ng3,b\n", {}, 'line 3: "g3" comes a second time'),
        ("gene\ng3\n", {}, "no column to add"),
        (",t\n0,a\n1,b\n2,b\n", {"data": "x,y\n1,5\n7,2\n3,3\n"}, "no ids to match"),
    ],
)
def test_refusals(text, options, cause):
    with pytest.raises(CdotError, match=cause):
        joined(text, **options)


def pairs(text):
    return read_pairs(written(text), Host(), Path(), {"a", "b", "c", "1", "2", "007"})


def test_pairs_with_or_without_a_header():
    assert pairs("a,b\n\nb,c\n") == [("a", "b", None, 1), ("b", "c", None, 3)]
    assert pairs("left right\na b\n") == [("a", "b", None, 2)]
    assert pairs("1,2\n007,1\n") == [("1", "2", None, 1), ("007", "1", None, 2)]
    assert pairs("a;b;weight\na;b;0,5\nb;c;\n") == [("a", "b", 0.5, 2), ("b", "c", None, 3)]
    assert pairs("a,typo\nb,c\n")[0] == ("a", "typo", None, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\nb\n", "one column"),
        ("a,b\nc,\n", "line 2: a pair needs two ids"),
        ("a,b,-1\n", "weight is -1"),
        ("a,b,must\nb,c,cannot\n", "two sorts"),
    ],
)
def test_bad_pairs(text, cause):
    with pytest.raises(CdotError, match=cause):
        pairs(text)
