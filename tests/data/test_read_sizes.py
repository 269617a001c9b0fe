"""A large file is split by Arrow, and must give what a small one gives."""

import numpy as np
import pytest

from clang_dsl.data.readers.delimited import bulk, grid
from clang_dsl.data.readers.delimited import reader as delimited
from clang_dsl.errors import CdotError
from tests.data.reading import load, told, written

ODD_CELLS = [
    *"01763 007 92.139 1,234 1,5 2.5 12345678901234567 1_000 0x1F +4 1e3 inf 5% (3)".split(),
    *('" 012"', " 012", "", "NA", "n.d.", "2024-01-02", "true"),
]
ODD_ROWS = [
    *("# a,b,c", "## a,1,2", "#1,1,2", "!Series_a,1,2", "!a,1,2", "```,1,2", " # a,1,2", "# a"),
    *("---,---,---", "===,---,---", "+--,---,---", "───,,", ",---,---", ",,", "NA,NA,NA"),
    *("Total,1,2", "Mean,149.5,2", "Source: us,,", "r,1", "r,1,2,3"),
]


def outcome(text):
    try:
        table, line = told(written(text))
    except CdotError as error:
        return str(error)
    return line, list(table.ids), {name: repr(c.tolist()) for name, c in table.columns.items()}


def assert_paths_agree(text, monkeypatch):
    small = outcome(text)
    monkeypatch.setattr(delimited, "BULK_BYTES", 0)
    assert outcome(text) == small
    monkeypatch.setattr(bulk, "WIDE", 1)
    assert outcome(text) == small


def rows(count=300):
    return "name,x,y\n" + "".join(f"r{i},{i * 7 % count},2\n" for i in range(count))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("cell", ODD_CELLS)
def test_an_odd_cell_in_the_last_row(cell, separator, monkeypatch):
    quoted = f'"{cell}"' if separator in cell else cell
    assert_paths_agree(f"{rows()}r 01,5,".replace(",", separator) + quoted, monkeypatch)


@pytest.mark.parametrize("after", ["", "last,1,2\n"])
@pytest.mark.parametrize("row", ODD_ROWS)
def test_an_odd_row_at_the_end(row, after, monkeypatch):
    assert_paths_agree(f"{rows()}{row}\n{after}", monkeypatch)


def test_a_late_cell_in_an_unnamed_column(monkeypatch):
    assert_paths_agree(rows().replace("\n", ",\n") + "r,1,2,NA\n", monkeypatch)


def test_late_codes_and_thousands_in_a_large_file(monkeypatch):
    monkeypatch.delattr(grid, "to_sheet")
    text = rows(40_000)
    assert load(text + "r,5,01763\n").columns["y"][-1] == "01763"
    german = (text + "r,5,92.139\n").replace(",", ";")
    with pytest.raises(CdotError, match=r'line 40002, column y: "92\.139" may have'):
        load(german)
    assert load(german, decimal=",").values[-1, 1] == 92139


def test_a_late_word_among_flags_makes_them_text():
    table = load("x,ok\n" + "1.5,True\n2.5,False\n" * 2000 + "1,True\n2,Perhaps\n")
    assert np.unique(table.columns["ok"]).tolist() == ["False", "Perhaps", "True"]
