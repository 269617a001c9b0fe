import csv
import io

import numpy as np
import pytest

from clang_dsl.data import export
from clang_dsl.data.dataset import texts
from tests.data.reading import load


def saved(columns, separator=","):
    export.write_table(columns, file := io.BytesIO(), separator)
    return file.getvalue().decode()


def test_whole_numbers_gaps_and_quotes():
    columns = {
        "id": np.array([1, 20000, 2**62]),
        "x": np.array([-0.5, np.nan, 100.0]),
        "say, what": texts(['a "b"', None, "é\nb"]),
    }
    assert saved(columns) == f'id,x,"say, what"\n1,-0.5,"a ""b"""\n20000,,\n{2**62},100,"é\nb"\n'


def test_numbers_are_the_shortest_that_read_back_exactly(monkeypatch):
    monkeypatch.setattr(export, "CELLS_AT_ONCE", 1)
    rng = np.random.default_rng(0)
    columns = {
        f"c{size}_{places}": (rng.normal(size=300) * 10.0**size).round(places)
        for size in (-3, 0, 2, 4, 6, 10, 14, 20, 280)
        for places in (0, 1, 3, 4, 7, 8, 11, 17)
    }
    _, *rows = csv.reader(io.StringIO(saved(columns)))
    for cells, numbers in zip(zip(*rows, strict=True), columns.values(), strict=True):
        assert list(map(float, cells)) == numbers.tolist()
        for cell, number in zip(cells, numbers + 0.0, strict=True):
            assert "e" in cell or cell in (np.format_float_positional(number, trim="-"), "-0")


@pytest.mark.parametrize("separator", ",\t")
def test_formulas_stay_text_and_come_back(folder, separator, monkeypatch):
    monkeypatch.setattr(export, "CELLS_AT_ONCE", 8)
    monkeypatch.setattr(export, "LEAST_ROWS", 2)
    names = ["=1+1", "+x", "-.-", "@SUM(A1)", "\t=1", " =1", "'=1", "''-", "'tis", "a;=1", '=a"b']
    text = saved({"id": texts(names), "=x": np.arange(11) / -2, "note": texts(names)}, separator)
    for row in csv.reader(io.StringIO(text), delimiter=separator):
        assert not row[0].lstrip().startswith(tuple("=+-@"))
    assert "'=x" in text
    table = load(text)
    assert list(table.ids) == list(table.columns["note"]) == names and table.features == ["=x"]
