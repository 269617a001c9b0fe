import gzip
import random

import numpy as np
import pytest

from clang_dsl.data.readers.delimited import bulk, grid
from clang_dsl.data.readers.delimited import reader as delimited
from clang_dsl.data.readers.origin import Origin
from clang_dsl.errors import CdotError
from tests.data.reading import assert_same, load, refusal, told, written

pytestmark = pytest.mark.usefixtures("folder", "splitter")

CLEAN = "name,x,y\nZoé,1.5,-2000\nbob,2.25,4\ncy,-3,5.5\ndee,0.5,1234567\n"
VALUES = [[1.5, -2000], [2.25, 4], [-3, 5.5], [0.5, 1234567]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture(params=["small", "large", "wide"])
def splitter(request, monkeypatch):
    """Every case runs again as if its file were large, and as if it were wide too."""
    if request.param != "small":
        monkeypatch.setattr(delimited, "BULK_BYTES", 0)
    if request.param == "wide":
        monkeypatch.setattr(bulk, "WIDE", 1)
        monkeypatch.setattr(bulk, "PIECE_BYTES", 30)


FORMS = {
    "plain": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": SEMICOLONS,
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "spaces and decimal commas": SEMICOLONS.replace(";", " "),
    "spaces": CLEAN.replace(",", " "),
    "aligned": "".join("{:<6}{:>6}{:>10}\n".format(*r.split(",")) for r in CLEAN.split()),
    "sep line": "sep=;\n" + SEMICOLONS,
    "markdown": "|name|x|y|\n|---|---|---|\n"
    + "".join(f"|{r.replace(',', '|')}|\n" for r in BODY.split()),
    "all quoted": "".join('"' + row.replace(",", '","') + '"\n' for row in CLEAN.split()),
    "stray spaces": CLEAN.replace(",", " , "),
    "indented": "".join(f"\t{row}\n" for row in CLEAN.split()),
    "thousands": CLEAN.replace("-2000", '"-2,000"').replace("1234567", '"1,234,567"'),
    "thousands points": SEMICOLONS.replace("2000", "2.000").replace("1234567", "1.234.567"),
    "thousands spaces": SEMICOLONS.replace("1234567", "1\u202f234\u202f567"),
    "currency": CLEAN.replace("-2000", "($2000)").replace(",4", ",$4").replace("5.5", "$ 5.50"),
    "percent": "name,x,y\nZoé,1.5%,-2000\nbob,2.25 %,4\ncy,-3%,5.5\ndee,.5%,1234567\n",
    "unicode minus": CLEAN.replace("-", "−"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "decomposed accent": CLEAN.replace("é", "e\u0301"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "titles": "Survey of 2024\nBy Ann, for Bo\n\n" + CLEAN,
    "padded titles": "Survey,,\nYear,2024,\n,,\n" + CLEAN,
    "comments": "# made today\n# a,b,c\n" + CLEAN.replace("cy,", "# checked, twice, ok\ncy,"),
    "commented header": f"# {HEADER}\n{BODY}",
    "empty rows": CLEAN.replace("\ncy", "\n\n,,\ncy") + "\n\n",
    "empty column": CLEAN.replace(",", ",,"),
    "starts at B3": ",,,\n,,,\n" + "".join(f",{row}\n" for row in CLEAN.split()),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "R": "x,y\n" + BODY,
    "pandas": ",x,y\n" + BODY,
    "pandas row numbers": f",{HEADER}\n"
    + "".join(f"{i},{r}\n" for i, r in enumerate(BODY.split())),
    "dashes for units": f"{HEADER}\n,-,-\n{BODY}",
    "units": f"{HEADER}\n,cm,kg\n{BODY}",
    "total": CLEAN + "Total,1.25,1232576.5\n",
    "means": CLEAN + "Mean,0.31,308144.1\nSD,2.3,617616\n",
    "margin": CLEAN + "All,1.25,1232576.5\n",
    "total of unsaved formulas": CLEAN + "Total,,\n",
    "GEO": '!Sample_title,"a","b"\n!series_matrix_table_begin\n'
    + CLEAN
    + "!series_matrix_table_end\n",
    "Qualtrics": f"{HEADER}\nWho?,How?,Why?\n" + ",".join(['"{""ImportId"":1}"'] * 3) + f"\n{BODY}",
    "footnote": CLEAN + "\nSource: our own count\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_one_table_however_it_was_saved(form):
    table = load(FORMS[form], "Mes données.CSV")
    assert list(table.ids) == ["Zoé", "bob", "cy", "dee"]
    assert (table.kind, table.features, table.values.tolist()) == ("table", ["x", "y"], VALUES)


def test_columns_are_views_of_one_block():
    table = load("x,note,y\n1,a,2\n3,a,4\n9,b,7\n")
    assert table.given_ids is None and table.values.flags.c_contiguous
    assert list(table.columns) == ["x", "note", "y"]
    assert np.shares_memory(table.columns["y"], table.values)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,2,3\n4,5,6\n", [[1, 2, 3], [4, 5, 6]]),
        ("a,1,2\nb,3,5\nc,3,9\n", [[1, 2], [3, 5], [3, 9]]),
        ("1;;\n3,5;4;5\n1;7;2\n2;1;1\n", [[1, np.nan, np.nan], [3.5, 4, 5], [1, 7, 2], [2, 1, 1]]),
        ("0\n1\n2\n3\n4\n5\n", [[0], [1], [2], [3], [4], [5]]),
        ("x y\n1 234\n5 678\n9 100\n", [[1, 234], [5, 678], [9, 100]]),
        ("name,x\nSample 1,5\nSample 2,7\n", [[5], [7]]),
        ("Kansas City,1,2\nRome,3,1\nOslo,4,4\n", [[1, 2], [3, 1], [4, 4]]),
        ("x\n1,5\n2,25\n", [[1.5], [2.25]]),
        ("x,y\n1,5\n2,3\n3,8\n4,1\n5,1\n", [[1, 5], [2, 3], [3, 8], [4, 1], [5, 1]]),
        ("# x y\n1.0e+00 2.5e+00\n3.0e+00 4.0e+00\n5 1\n", [[1, 2.5], [3, 4], [5, 1]]),
        (
            "city      pop  area\nNew York  8.3   780\nRome      2.8  1285\nOslo      0.7   454\n",
            [[8.3, 780], [2.8, 1285], [0.7, 454]],
        ),
    ],
)
def test_no_row_or_column_is_lost(text, values):
    np.testing.assert_array_equal(load(text).values, values)


@pytest.mark.parametrize("header", ["country,2019,2020", "land,2019,2020", ",0,1", "gene,6,12"])
def test_numbers_can_be_a_header(header):
    table = load(header + "\na,1.5,2\nb,4,3.5\nc,1,1\n")
    assert (table.n, table.features) == (3, header.split(",")[1:])


def test_a_first_row_that_may_be_a_header_is_asked_about():
    text = "0,10,20\n1.5,0.2,0.7\n2.5,0.1,1.1\n0.3,0.9,0.2\n0.1,0.8,0.4\n"
    assert "header=true or header=false" in refusal(text)
    assert (load(text, header=True).n, load(text, header=False).n) == (4, 5)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("id", ["7", "3", "9"]),
        ("CustomerID", ["1007", "23", "512"]),
        ("patient", ["12", "40", "33"]),
        ("code", ["007", "010", "100"]),
        ("country", ["NA", "FR", "null"]),
        ("name", ["a", "a", "b"]),
        ("week", ["2024_01", "2024_02", "2024_03"]),
        ("day", ["2024-01-01", "2024-01-02", "2024-01-03"]),
        ("account", ["12345678901234567", "12345678901234568", "12345678901234569"]),
        ("nummer", ["1", "2", "3", "4", "5", "6"]),
    ],
)
def test_ids_stay_as_typed_and_are_no_feature(name, ids):
    table = load(f"{name},x\n" + "".join(f"{id_},{i * i}.5\n" for i, id_ in enumerate(ids)))
    assert (table.id_column, list(table.ids), table.features) == (name, ids, ["x"])


def test_the_summary_says_what_was_left_out():
    text = (
        "name,store_id,day,ok,sort,x,y,void\n"
        "a,1,2024-01-01,TRUE,é,1,NA,\n"
        "b,1,2024-01-01,False,é,2,3,\n"
    )
    table, line = told(written(text.encode("cp1252")))
    assert line == (
        "read t.csv: a table of 2 rows; ids from name; 2 features: x, y; categories: ok, sort;"
        " 1 missing value; encoding cp1252; left out store_id (codes), day (dates), void (empty)"
    )
    assert list(table.columns["ok"]) == ["true", "false"]
    assert table.categories == ["ok", "sort"]


def test_a_wide_table_has_a_short_summary():
    rows = np.random.default_rng(0).random((3, 2000)).round(3).astype(str)
    text = "\n".join(map(",".join, [[f"g{i}" for i in range(2000)], *rows]))
    assert told(written(text))[1].endswith("2,000 features: g0, g1, g2, g3, g4 and 1,995 more")


def test_repeated_column_names_are_numbered():
    assert load("x,x,x_2\n1,2,3\n").features == ["x", "x_3", "x_2"]


def test_options_give_columns_their_roles_in_any_case():
    text = "Key,A,B,C,Class,Zone\n5,1,2,3,1,1\n6,4,5,9,2,1\n"
    table = load(text, id="key", ignore=["b"], truth="class", categorical=["ZONE"])
    assert (list(table.ids), table.features, table.truth) == (["5", "6"], ["A", "C"], "Class")
    assert (table.chosen_categories, list(table.columns["Zone"])) == (["Zone"], ["1", "1"])
    assert load(text, columns=["c", "a"]).values.tolist() == [[3, 1], [9, 4]]
    assert load(text, id="none").given_ids is None


def test_gaps():
    text = "x,y\n1,NA\nn/a,-999.0\n3,4\n-,8\n"
    nan = np.nan
    np.testing.assert_array_equal(
        load(text, na=["-999"]).values, [[1, nan], [nan, nan], [3, 4], [nan, 8]]
    )
    filled = load(text, na=["-999"], missing="mean")
    np.testing.assert_array_equal(filled.values, [[1, 6], [nan, nan], [3, 4], [2, 8]])
    kept = load(text, na=["-999"], missing="drop")
    assert (list(kept.ids), kept.columns["y"].tolist()) == (["3"], [4])


def test_transposing_takes_classes_from_a_row():
    text = "gene,note,s1,s2\nclass,,ill,well\ng1,p,1,2\ng2,p,3,4\ng3,q,5,7\n"
    table = load(text, transpose=True, truth="class")
    assert (list(table.ids), table.features) == (["s1", "s2"], ["g1", "g2", "g3"])
    assert table.values.tolist() == [[1, 3, 5], [2, 4, 7]]
    assert list(table.columns[table.truth]) == ["ill", "well"]
    assert list(table.feature_columns["note"]) == ["p", "p", "q"]


def test_names_for_a_bare_matrix(folder):
    (folder / "rows.txt").write_text("p\nq\n")
    table = load("1,2,3\n4,5,7\n", row_names="rows.txt", column_names=["a", "b", "c"])
    assert (list(table.ids), table.features) == (["p", "q"], ["a", "b", "c"])
    assert "2 names for 3 columns" in refusal("1,2,3\n4,5,7\n", column_names=["a", "b"])


def test_what_cdot_added_to_a_saved_table_is_no_feature():
    text = "id,x,cluster,order,medoid,silhouette,membership_1\n1,5,1,2,1,0.5,1\n2,7,1,1,1,0.4,1\n"
    assert load(text).features == ["x"]


def test_categories_alone_load():
    table = load("colour,size\nred,S\nred,S\nblue,S\nblue,L\n")
    assert (table.values.shape, table.categories) == ((4, 0), ["colour", "size"])


def test_a_company_called_total_is_a_row():
    assert load("name,x\nBP,3\nShell,4\nTotal,5\n").n == 3


def test_thousands_or_decimals():
    table, line = told(written('name,pay\na,"52,000"\nb,"1,250"\n'))
    assert table.values.tolist() == [[52000], [1250]] and "52,000 read as 52000" in line
    assert "decimal=" in refusal("name;pay\na;52.000\nb;1.250\n")
    assert load("name;pay\na;52.000\nb;1.250\n", decimal=",").values.tolist() == [[52000], [1250]]


@pytest.mark.parametrize(
    ("text", "options", "parts"),
    [
        ("", {}, ["t.csv is empty"]),
        ("x,y\n", {}, ["no rows"]),
        ("x,y\n1,2\n\n3,oops\n4,5\n", {}, ["line 4, column y", '"oops"', 'na=["oops"]']),
        ("x,y\n1,<2\n3,<2\n4,5\n", {}, ['"<2" is not a number']),
        ("x,y\n1,2\n3,4\n\nx,y\n5,6\n", {}, ["line 5, column x"]),
        ("x,y\n1,2\n3,inf\n4,5\n", {}, ["line 3, column y", "not a finite"]),
        ("x,y\n1,2\n3,1e999\n4,5\n", {}, ['"1e999" is not a finite']),
        ("x,y\n1,5%\n3,0.1\n4,7%\n", {}, ["same unit"]),
        ("x;y\n1;2,5\n3;0.1\n4;7,5\n", {}, ['"0.1"', "decimal mark"]),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", {}, ["line 3: 2 cells, where the header has 3"]),
        ("x,y\n1,2\n4,5,6\n6,7\n", {}, ["line 3: 3 cells"]),
        (CLEAN + "Total,1,25,1232576.5\n", {}, ["line 6: 4 cells"]),
        ("x,y\n1,2\n4,5\n6", {}, ["line 4: 1 cell"]),
        ('x,y\n1,a\n2,"b\n3,c\n4,d\n', {}, ["line 3", "quote"]),
        ("a,b,c\np,q,r\ns,t,u\n", {}, ["no numeric column"]),
        ("x,y\n1,\0\n", {}, ["line 2", "NUL"]),
        (b"PK\x03\x04rest", {}, ["not a text file"]),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], {}, ["cannot unpack"]),
        (CLEAN, {"id": "nmae"}, ["did you mean name?"]),
        (CLEAN, {"columns": ["x"], "truth": "x"}, ["as a feature and as something else"]),
        (CLEAN, {"sheet": "a"}, ["sheet= does not apply"]),
        (CLEAN, {"min_count": 2}, ["min_count= does not apply"]),
        (CLEAN, {"sep": "::"}, ["cannot be a separator"]),
        (CLEAN, {"encoding": "klingon"}, ["klingon"]),
    ],
)
def test_refusals(text, options, parts):
    message = refusal(text, **options)
    assert all(part in message for part in parts), message


def test_a_fault_far_below_the_head_is_found():
    text = "x,y\n" + "1.5,2.5\n" * 500 + "3.5,n.d.\n" + "1.5,2.5\n"
    assert 'line 502, column y: "n.d."' in refusal(text)
    assert np.isnan(load(text, na=["n.d."]).values).sum() == 1
    assert load(text.replace("n.d.", '"1,234.5"')).values[500, 1] == 1234.5


def test_a_large_file_with_remarks_is_not_read_cell_by_cell(monkeypatch):
    monkeypatch.setattr(delimited, "BULK_BYTES", 0)
    monkeypatch.delattr(grid, "to_sheet")
    rows = [f"r{i},{i}.5,2\n" for i in range(300)]
    rows[250:250] = ["# checked\n", ",,\n"]
    text = "name,x,y\n" + "".join(rows) + "Total,45000,600\n\nSource: our own count\n"
    table, line = told(written(text))
    assert table.values.tolist() == [[i + 0.5, 2] for i in range(300)]
    assert "passed over lines 252, 304, 306" in line
    assert "line 303, column y" in refusal(
        text.replace("299.5,2", "299.5,inf").replace("Total", "t")
    )


def test_a_block_reports_the_scripts_lines():
    with pytest.raises(CdotError, match=r"a\.cdot, line 12, column y"):
        told(Origin("block", "x,y\n1,2\n3,?!\n5,6", "a.cdot", 10))


def test_layout_options_overrule():
    assert_same(load("1:2\n3:4\n" + SEMICOLONS.replace(";", ":"), skip=2, sep=":"), load(CLEAN))
    assert load("name,x\nŁódź,1\nb,2\n".encode("cp1250"), encoding="cp1250").ids[0] == "Łódź"


def test_damaged_text_raises_nothing_but_our_error():
    rng = random.Random(0)
    texts = [form for form in FORMS.values() if isinstance(form, str)]
    outcomes = set()
    for _ in range(300):
        text = list(rng.choice(texts))
        for _ in range(rng.randrange(1, 5)):
            at = rng.randrange(len(text))
            text[at : at + rng.randrange(4)] = rng.choice(',;\t \n"#0.-e')
        try:
            outcomes.add(load("".join(text)).kind)
        except CdotError:
            outcomes.add("refused")
    assert {"table", "refused"} <= outcomes
