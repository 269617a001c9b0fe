"""A saved table gives the input's cells back as they were typed."""

import csv
from pathlib import Path

import numpy as np
import pytest

import clang_dsl
from clang_dsl.data.readers.delimited import reader as delimited
from tests.data.reading import load

TABLE = """name,x,version,share,code,ok,plan,cluster,change
"Ann, Jr.",1.0,1.10,12%,NA,TRUE,Pro,007,-5%
Bo,-2.50,1.1,N/A,FR,False,pro,1,+2%
Cy,1e2,NA,7%,ES,TRUE,null,2,-
Dee,+4,?,9.5%,NA,FALSE,free,3,1%
"""


@pytest.fixture(autouse=True, params=[0, 10**6], ids=["large", "small"])
def size(request, monkeypatch):
    monkeypatch.setattr(delimited, "BULK_BYTES", request.param)


def saved(text, statements=""):
    Path("t.csv").write_text(text)
    clang_dsl.run(f'data "t.csv"\n{statements}\ncluster kmeans c=2; save "out.csv"')
    return Path("out.csv").read_text()


def test_every_cell_keeps_its_text():
    header, *lines = saved(TABLE).splitlines()
    assert header.startswith("id,x,version,share,code,ok,plan,cluster_input,change,cluster,")
    for line, given in zip(lines, TABLE.splitlines()[1:], strict=True):
        assert line.startswith(f"{given},")


def test_after_keep_join_and_derive():
    Path("more.csv").write_text("name,fee,plan\nDee,2.50,N/A\nBo,1.0,x\n")
    steps = 'keep where (x != 1); join "more.csv"; derive version=(2 * x); keep where (x != 4)'
    rows = list(csv.DictReader(saved(TABLE, steps).splitlines()))
    assert [(row["x"], row["version"], row["fee"], row["plan_2"]) for row in rows] == [
        ("-2.50", "-5", "1.0", "x"),
        ("1e2", "200", "", ""),
    ]


def test_decimal_commas_read_back_as_the_same_numbers():
    text = "name;people;rain\na;12.400;0,82\nb;11.950;0,79\nc;71.700;1,41\n"
    np.testing.assert_array_equal(load(saved(text)).values, load(text).values)


def test_of_a_number_with_a_decimal_comma_only_the_mark_changes():
    text = "name;rain;fee;n\na;0,50;1.234,50 €;NA\nb;-1,00;2,00 €;2\nc;3;n.a.;3\n"
    rows = [line.split(",")[1:4] for line in saved(text).splitlines()[1:]]
    assert rows == [["0.50", "1234.50 €", "NA"], ["-1.00", "2.00 €", "2"], ["3", "n.a.", "3"]]


def test_a_formula_stays_text():
    assert ",'=1+1," in saved("name,x,note\na,1,=1+1\nb,2,c\nc,5,c\n")


@pytest.mark.parametrize("steps", ["", "keep where (x > 0);"])
def test_text_is_read_again_in_pieces_unless_the_file_has_changed(steps, monkeypatch):
    monkeypatch.setattr("clang_dsl.data.readers.delimited.bulk.PIECE_BYTES", 3000)
    monkeypatch.setattr("clang_dsl.data.export.CELLS_AT_ONCE", 1)
    cells = [f"{row % 97 + 1}.50" for row in range(1700)]
    Path("t.csv").write_text("x,y\n" + "".join(f"{x},{x}0\n" for x in cells))
    result = clang_dsl.run(f'data "t.csv"; {steps} cluster kmeans c=2; save "out.csv"')

    def column(name):
        return [row["x"] for row in csv.DictReader(Path(name).read_text().splitlines())]

    assert column("out.csv") == cells
    Path("t.csv").write_text(Path("t.csv").read_text().replace("5", "7"))
    result.save("again.csv")
    assert list(map(float, column("again.csv"))) == list(map(float, cells))
