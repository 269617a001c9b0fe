"""Tables as R, pandas, other programs and people write them."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from tests.data.reading import load, load_value, refusal, told, written

PLACES = ["New York", "Rome", "San Luis Obispo", "Oslo", "Bern", "Riga"]
NUMBERS = np.random.default_rng(0).random((6, 4)).round(3)
FRAME = pd.DataFrame(NUMBERS, PLACES, ["Life Exp", "x", "y", "z"])


def beside(name, values):
    """The features of a table that has this column between two measurements."""
    frame = pd.DataFrame({"x": NUMBERS[:, 0], name: values, "y": NUMBERS[:, 1]})
    return load(frame.to_csv(index=False)).features


def steps(start, step=7):
    return [start + step * place for place in (3, 0, 5, 1, 1, 2)]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, steps(10115)) for name in ("Zip Code", "postal_code", "InvoiceNo", "customerid")),
        *((name, steps(4155550100)) for name in ("Phone", "phone_number", "account number")),
        ("id_store", steps(1)),
        ("Unnamed: 0", steps(1)),
        ("date_joined", steps(44000)),
        ("joined", steps(44000)),
        ("DOB", steps(15000)),
        ("created_at", steps(1_700_000_000_000)),
        ("first visit", steps(20240101, 100)),
    ],
)
def test_codes_and_dates_are_no_features(name, values):
    assert beside(name, values) == ["x", "y"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("phone", [0, 1, 1, 0, 1, 1]),
        ("phone_calls", steps(3)),
        ("copy number", steps(1)),
        ("lines of code", steps(1000)),
        ("sales to date", steps(44000)),
        ("start", steps(44000)),
        ("population", steps(20_240_199, 1000)),
        ("paid", [3, 8, 20, 41, 77, 90]),
    ],
)
def test_amounts_with_like_names_are_features(name, values):
    assert beside(name, values) == ["x", name, "y"]


def test_places_on_a_genome_are_no_features():
    rows = [f"{7157 - i * i}\t1\t{'1;5' if i == 2 else i}\t9\t+\t{i}\t{i}\t4\n" for i in range(4)]
    table = load("Geneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\n" + "".join(rows))
    assert (table.id_column, table.features, table.categories) == ("Geneid", ["a", "b"], [])


def test_many_words_among_numbers_are_text():
    rows = [f"{i % 7},{f'PC {i}' if i % 4 == 0 else 1000 + i}\n" for i in range(60)]
    assert load("age,ticket\n" + "".join(rows)).features == ["age"]


@pytest.mark.parametrize("parts", [["Q1", "Q2"], [2023, 2024]])
@pytest.mark.parametrize("index", [None, "city"])
@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_header_of_two_rows(parts, index, name):
    columns = pd.MultiIndex.from_product([["Sales", "Cost"], parts])
    frame = FRAME.set_axis(columns, axis=1).rename_axis(index)
    (frame.to_csv if name == "t.csv" else frame.to_excel)(name)
    with open(name, "rb") as file:
        table = load(file.read(), name)
    assert table.features == [f"{group} {part}" for group, part in columns]
    assert (list(table.ids), table.values.tolist()) == (PLACES, NUMBERS.tolist())


@pytest.mark.parametrize("row", ["a,1990,2000", ",1.5,2.5", "0,1990,2000"])
def test_a_row_under_repeated_names_is_no_header(row):
    assert load(f",x,x\n{row}\nb,1991,2003\nc,1995,2001\nd,1992,2000\n").n == 4


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_string(),
        FRAME.reset_index(names="city").to_string(index=False),
        FRAME.assign(note="a").to_json(),
        FRAME.assign(note="a").to_json(orient="index"),
        '"Life Exp" "x" "y" "z"\n' + FRAME.to_csv(sep=" ", header=False, quoting=2),
    ],
)
def test_names_with_blanks_however_they_were_printed(text):
    table = load(text, "t.txt")
    assert (list(table.ids), table.features) == (PLACES, list(FRAME))
    np.testing.assert_array_equal(table.values, NUMBERS)


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ('"a" "b" "n"\n"1" "p" "q" 0\n"2" "p" "r" 5\n"3" "p" "q" 2\n', ["n"]),
        ('"x"\n"Africa" 11\n"New Guinea" 3\n"Asia" 16\n', ["x"]),
        ("area\nAfrica\t11\nJava\t3\nAsia\t16\n", ["area"]),
        ("name colour size\nAnn red S\nBo red L\nCy blue L\n", []),
        ("name,x,y\na,1,2\nb,2,\nc,,\n", ["x", "y"]),
        ("n,x,b\na,1.5,true\nb,2,false\nc,3,\n", ["x"]),
        ("0,1,2\n0.7,0.8,0.1\n0.6,0.1,0.4\n0.2,0.9,0.3\n", ["0", "1", "2"]),
    ],
)
def test_three_rows_under_a_header(text, features):
    table = load(text, "t.txt")
    assert (table.kind, table.n, table.features) == ("table", 3, features)


POINTS = [[1, 10], [2, 5], [3, 4], [4, 8], [5, 5], [6, 4], [7, 2]]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(f"{x} {y}" for x, y in POINTS),
        "\n".join(f"({x}, {y})" for x, y in POINTS),
        "\n".join(f"[{x}, {y}]," for x, y in POINTS),
        str(POINTS),
        str(np.array(POINTS)),
    ],
)
def test_points_typed_by_hand(text):
    assert load(text, "t.txt").values.tolist() == POINTS


def test_an_upper_triangle_typed_by_hand():
    matrix = load("  a b c\na 0 1 2\nb   0 4\nc     0\n", "t.txt")
    assert (list(matrix.ids), squareform(matrix.matrix).tolist()) == (list("abc"), [1, 2, 4])


def test_condensed_distances():
    matrix = load_value(pdist(NUMBERS), kind="dissimilarity").matrix
    np.testing.assert_array_equal(matrix, squareform(pdist(NUMBERS)))


@pytest.mark.parametrize(
    ("text", "n"),
    [
        ("Fruit\napple\napples\npear\npears\nplum\n", 5),
        ("Peter\npeter\npete\npiotr\npedro\npiet\n", 6),
        ("Job Title\nEngineer\nSr Engineer\n", 2),
        ("12 High St, Leeds, UK\n14 High St, Leeds, UK\n4 Elm Rd, York, UK\n", 3),
        ("Smith, John, Jr.\nSmith, John\nDoe, Jane\n", 3),
        ("Smith,John\nSmith,Jon\nDoe,Jane\nDoe,Jan\n", 4),
    ],
)
def test_no_name_is_lost_or_added(text, n):
    assert load(text).n == n


def test_a_header_that_passes_for_a_name_is_pointed_out():
    assert 'if "Brewer" is one, add header=true' in told(written("Brewer\nAcme\nBolt\n"))[1]


@pytest.mark.parametrize("others", [["US", "US", "UK", "UK"], ["", "check", "", ""]])
def test_names_beside_one_other_column_are_the_strings(others):
    names = ["Acme", "Acme Inc", "Bolt", "Bolt Ltd"]
    loaded = load(pd.DataFrame({"Company": names, "Country": others}).to_csv(index=False))
    assert (list(loaded.strings), list(loaded.columns)) == (names, ["Country"])


def test_nodes_that_differ_only_in_case_are_pointed_out():
    assert '"ann" and "ANN" are different' in told(written("from,to\nann,bo\nbo,ANN\n"))[1]


def test_a_rating_called_average_is_a_row():
    assert load("rating,x,y\nGood,3,9\nPoor,1,2\nAverage,2,7\n").n == 3


def test_edge_lists_of_other_programs():
    assert "list of pairs" in refusal("ann bo 1\nbo cy 8\ncy ann 2\nann dee 1\n", "t.txt")
    assert not load("Source,Target,Type\na,b,Undirected\nb,c,Undirected\n").edges.directed
